//! Results go to stdout, and all else to stderr. A closed pipe on either is no error.

use std::io::{self, ErrorKind, Write};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::flags::logging;
use mazebot::text::printable;

/// Prints a result and a line end.
pub fn print(result: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", printable_lines(result)) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

/// Prints a result as one line of JSON.
pub fn print_json(result: &impl Serialize) -> anyhow::Result<()> {
    // JSON lets some control characters through; a terminal would act on them.
    let escaped = |c: char| match printable(c.encode_utf8(&mut [0; 4])) {
        same if same.starts_with(c) => same,
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    print(&serde_json::to_string(result)?.chars().map(escaped).collect::<String>())
}

/// Prints the result of a game: all of its `summary` as JSON, or else just its `flag`.
pub fn print_flag_or_json(
    flag: Option<&str>,
    summary: &impl Serialize,
    as_json: bool,
) -> anyhow::Result<()> {
    if as_json { print_json(summary) } else { flag.map_or(Ok(()), print) }
}

/// Prints a summary or a warning, unless the user asked for quiet.
pub fn remark(words: &str) {
    if !logging::is_quiet() {
        let _ = writeln!(io::stderr(), "{}", printable_lines(words));
    }
}

/// Prints an error.
pub fn complain(words: &str) {
    let _ = writeln!(io::stderr(), "error: {}", printable_lines(words));
}

/// A bar over `length` steps, or a spinner. It shows only on a terminal.
pub fn progress(length: Option<u64>) -> ProgressBar {
    if logging::is_quiet() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:24} {pos}/{len} {elapsed} {wide_msg}"),
        None => (ProgressBar::new_spinner(), "{spinner} {elapsed} {wide_msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}
