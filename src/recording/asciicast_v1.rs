//! Reads asciicast v1: one JSON object, whose `stdout` lists each output after its delay.
//!
//! The list is taken an entry at a time, so that memory does not grow with it.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use serde::Deserialize;

use super::asciicast::{LONGEST_LINE, duration};
use super::{Event, Fault, Timed};

/// Where the list's first entry may begin. Within a JSON string, these quotes would be escaped.
pub fn start_of_output(head: &[u8]) -> Option<usize> {
    const KEY: &[u8] = b"\"stdout\"";
    let after_key = &head[memchr::memmem::find(head, KEY)? + KEY.len()..];
    let list =
        after_key.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start().strip_prefix(b"[")?;
    Some(head.len() - list.len())
}

/// `source` stands at the [`start_of_output`]. The first fault ends the events.
pub fn events(mut source: impl BufRead) -> impl Iterator<Item = Result<Timed, Fault>> {
    let (mut elapsed, mut count, mut failed) = (Duration::ZERO, 0, false);
    std::iter::from_fn(move || {
        count += 1;
        let entry = (!failed).then(|| read_entry(&mut source))?.transpose()?;
        failed = entry.is_err();
        let entry =
            entry.map_err(|error| Fault::unreadable(format!("entry {count} of `stdout`"), error));
        Some(entry.map(|(delay, output)| {
            elapsed = elapsed.saturating_add(duration(delay));
            (Some(elapsed), Event::Output(output.into()))
        }))
    })
}

fn read_entry(source: &mut impl BufRead) -> io::Result<Option<(f64, String)>> {
    loop {
        match source.fill_buf()?.first().copied() {
            Some(b']') if !skip_to_another_list(source)? => return Ok(None),
            Some(b']') => {}
            Some(b',' | b' ' | b'\t' | b'\r' | b'\n') => source.consume(1),
            _ => break,
        }
    }
    let mut json = serde_json::Deserializer::from_reader(source.take(LONGEST_LINE));
    Deserialize::deserialize(&mut json).map(Some).map_err(|error| match error.classify() {
        serde_json::error::Category::Io => error.into(),
        serde_json::error::Category::Eof => {
            io::Error::other("it is cut off, or longer than 16 MiB")
        }
        _ => io::Error::other("not a delay and a text"),
    })
}

/// Goes on to the output of a cast that was joined to this one, and says whether there is one.
fn skip_to_another_list(source: &mut impl BufRead) -> io::Result<bool> {
    let mut text = Vec::new();
    while start_of_output(&text).is_none() {
        text.clear();
        if source.take(LONGEST_LINE).read_until(b'[', &mut text)? == 0 {
            return Ok(false);
        }
    }
    Ok(true)
}
