//! What a command tells its user: a result on stdout, all else on stderr, and an exit status.
//!
//! A closed pipe on either stream is no error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;

use mazebot::text::printable;
use mazebot::transport::signals;

static QUIET: AtomicBool = AtomicBool::new(false);

/// `RUST_LOG` overrides the `level` that the flags ask for.
pub fn start_logging(level: LevelFilter) {
    QUIET.store(level < LevelFilter::WARN, Ordering::Relaxed);
    let filter = EnvFilter::builder().with_default_directive(level.into()).from_env_lossy();
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    let logger = logger.log_internal_errors(false).without_time().with_target(false);
    // Left alone, the logger colours its lines unless `NO_COLOR` is set.
    if io::stderr().is_terminal() { logger.init() } else { logger.with_ansi(false).init() }
}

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

/// Prints a summary or a warning, unless the user asked for quiet.
pub fn remark(words: &str) {
    if !QUIET.load(Ordering::Relaxed) {
        let _ = writeln!(io::stderr(), "{}", printable_lines(words));
    }
}

/// Prints an error.
pub fn complain(words: &str) {
    let _ = writeln!(io::stderr(), "error: {}", printable_lines(words));
}

/// A bar over `length` steps, or a spinner. It shows only on a terminal.
pub fn progress(length: Option<u64>) -> ProgressBar {
    if QUIET.load(Ordering::Relaxed) {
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

/// How a command ends. An error means [`Status::Failed`] unless it is marked [`BadInput`].
pub type Ending = anyhow::Result<Status>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Interrupted = 130,
}

/// Bad usage, or an input file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl BadInput {
    /// A fault in the file at `path`.
    pub fn in_file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

pub fn exit_code(ending: Ending) -> ExitCode {
    let status = ending.unwrap_or_else(|error| {
        complain(&format!("{error:#}"));
        if error.is::<BadInput>() { Status::BadInput } else { Status::Failed }
    });
    if status == Status::Interrupted || signals::is_interrupted() {
        signals::resend();
    }
    ExitCode::from(status as u8)
}

const GAP: usize = 3;

/// `rows` as lines of columns, each as wide as its widest cell. The first column is flush left, and
/// the others are flush right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let pad = |(column, cell): (usize, &String)| match column {
        0 => format!("{cell:<0$}", width(0)),
        _ => format!("{cell:>0$}", GAP + width(column)),
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// A row of a `label` and its `cells`.
pub fn row(label: &str, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [label.to_owned()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_is_as_wide_as_its_widest_cell() {
        let rows = [row("", ["a", "b"]), row("÷ 2", [1000, 7]), row("x", [""])];
        assert_eq!(aligned(&rows), "         a   b\n÷ 2   1000   7\nx");
    }
}
