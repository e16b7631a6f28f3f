//! Reads asciicast, and has the codes and labels that our recordings are written with.
//!
//! Versions 2 and 3 are a header line and then an event a line. Times count from the start in v2,
//! and from the event before in v3. Version 1 is one JSON object, whose `stdout` lists each output
//! after its delay. That list is read an entry at a time, so that memory does not grow with it.

use std::io::{self, BufRead, ErrorKind, Read, Take};
use std::time::Duration;

use memchr::memmem;
use serde::Deserialize;
use serde_json::{Value, from_value};

use super::event::{Event, Events, Fault, Format, LONGEST_RECORD, Source, Timed, until_fault};
use super::header::{FORMAT_VERSION, Header};
use crate::conversation::Marker;
use crate::text::excerpt;

pub(super) const OUTPUT: char = 'o';
pub(super) const INPUT: char = 'i';
pub(super) const MARKER: char = 'm';
/// Our own code, for output that is not UTF-8 and so fits no JSON string. Its data is hex.
pub(super) const BINARY_OUTPUT: char = 'b';

/// Reads the header of a file that begins with `head`.
pub fn open(head: &[u8], mut source: Source) -> Result<(Format, Option<Header>, Events), Fault> {
    if let Some(start) = start_of_v1_list(head) {
        source.read_exact(&mut vec![0; start])?;
        return Ok((Format::Asciicast { version: 1 }, None, v1_events(source)));
    }
    let source = source.take(LONGEST_RECORD + 1);
    let mut cast = Cast { source, line: Vec::new(), line_number: 0, elapsed: None };
    cast.read_line()?;
    let Some((format, header)) = cast.parse_header(0)? else {
        let found = excerpt(String::from_utf8_lossy(&cast.line).trim());
        return Err(Fault::Refused(format!("{} is no asciicast header: {found}", cast.place())));
    };
    // A line that cannot be read ends the file. One that cannot be parsed is passed over.
    let lines = until_fault(move || Ok(cast.read_line()?.then(|| cast.parse_line())));
    let events = lines.filter_map(|line| line.flatten().transpose());
    Ok((format, header, Box::new(events)))
}

/// An event's seconds, code and data.
type Line = (f64, String, String);

/// A file of version 2 or 3, and the line that was read last.
struct Cast {
    /// Lines that are passed over count towards the limit of the next event's, so that endless
    /// padding is refused quickly.
    source: Take<Source>,
    line: Vec<u8>,
    line_number: u64,
    /// The sum of the intervals so far, if times are intervals.
    elapsed: Option<Duration>,
}

impl Cast {
    /// Reads the next line that is neither blank nor a comment. Returns false at the end.
    fn read_line(&mut self) -> Result<bool, Fault> {
        loop {
            self.line.clear();
            self.line_number += 1;
            let read = self.source.read_until(b'\n', &mut self.line);
            let length = read.map_err(|error| Fault::unreadable(self.place(), error))?;
            if self.source.limit() == 0 {
                let (place, limit) = (self.place(), LONGEST_RECORD >> 20);
                return Err(Fault::Refused(format!("{place} is past the limit of {limit} MiB")));
            }
            if length == 0 || !matches!(self.line.trim_ascii_start(), [] | [b'#', ..]) {
                return Ok(length > 0);
            }
        }
    }

    /// Returns `None` if no header begins at `start` of the line.
    fn parse_header(&mut self, start: usize) -> Result<Option<(Format, Option<Header>)>, Fault> {
        let header: Value = serde_json::from_slice(&self.line[start..]).unwrap_or_default();
        let Some(version @ (2 | 3)) = header["version"].as_u64() else { return Ok(None) };
        self.elapsed = (version == 3).then_some(Duration::ZERO);
        let ours = header.get("mazebot").map(parse_ours).transpose()?;
        Ok(Some((Format::Asciicast { version }, ours)))
    }

    /// Returns `None` for an event of a kind that does not matter here, such as a resize.
    fn parse_line(&mut self) -> Result<Option<Timed>, Fault> {
        let (seconds, code, data) = match serde_json::from_slice::<Line>(&self.line) {
            Ok(event) => event,
            Err(error) => return self.parse_restart(&error).map(Some),
        };
        let time = self.elapsed.unwrap_or_default().saturating_add(duration(seconds));
        self.elapsed = self.elapsed.and(Some(time));
        let not_hex = |_| Fault::damaged(self.place(), "not hex");
        let event = match code.parse() {
            Ok(OUTPUT) => Event::Output(data.into()),
            Ok(INPUT) => Event::Input(data.into()),
            Ok(BINARY_OUTPUT) => Event::Output(hex::decode(data).map_err(not_hex)?),
            Ok(MARKER) if let Some(marker) = parse_label(&data) => Event::Marker(marker),
            _ => return Ok(None),
        };
        self.source.set_limit(LONGEST_RECORD + 1);
        Ok(Some((Some(time), event)))
    }

    /// A line that is no event may hold the header of a cast that was joined to this one, even in
    /// the middle of a line that was cut. Otherwise `error` stands.
    fn parse_restart(&mut self, error: &serde_json::Error) -> Result<Timed, Fault> {
        // In an event's string, the quote would be escaped.
        let start = memmem::find(&self.line, b"{\"").unwrap_or(0);
        match self.parse_header(start)? {
            Some((format, header)) => Ok((None, Event::Restart(format, header.map(Box::new)))),
            None if error.is_eof() => Err(Fault::damaged(self.place(), "it is cut off")),
            None => Err(Fault::damaged(self.place(), "not an event")),
        }
    }

    fn place(&self) -> String {
        format!("line {}", self.line_number)
    }
}

/// A time or an interval as a file gives it. One that is negative or absurd counts as zero.
fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

/// The offset after `"stdout": [`. Within a JSON string, those quotes would be escaped.
fn start_of_v1_list(text: &[u8]) -> Option<usize> {
    const KEY: &[u8] = b"\"stdout\"";
    let after_key = &text[memmem::find(text, KEY)? + KEY.len()..];
    let value = after_key.trim_ascii_start().strip_prefix(b":")?;
    Some(text.len() - value.trim_ascii_start().strip_prefix(b"[")?.len())
}

/// `source` stands at the start of the list.
fn v1_events(mut source: Source) -> Events {
    let (mut elapsed, mut count) = (Duration::ZERO, 0);
    Box::new(until_fault(move || {
        count += 1;
        let entry = read_v1_entry(&mut (&mut source).take(LONGEST_RECORD))
            .map_err(|error| Fault::unreadable(format!("entry {count} of `stdout`"), error))?;
        Ok(entry.map(|(delay, output)| {
            elapsed = elapsed.saturating_add(duration(delay));
            (Some(elapsed), Event::Output(output.into()))
        }))
    }))
}

/// At the end of a list, this goes on to that of a cast that was joined to this one.
fn read_v1_entry(source: &mut impl BufRead) -> io::Result<Option<(f64, String)>> {
    loop {
        match source.fill_buf()?.first() {
            Some(b',' | b' ' | b'\t' | b'\r' | b'\n') => source.consume(1),
            Some(b']') => {
                let mut text = Vec::new();
                while start_of_v1_list(&text).is_none() {
                    text.clear();
                    if source.read_until(b'[', &mut text)? == 0 {
                        return Ok(None);
                    }
                }
            }
            _ => break,
        }
    }
    let entry = Deserialize::deserialize(&mut serde_json::Deserializer::from_reader(source));
    entry.map(Some).map_err(|error| match io::Error::from(error) {
        error if error.kind() == ErrorKind::InvalidData => io::Error::other("not an event"),
        error => error,
    })
}

fn parse_ours(json: &Value) -> Result<Header, Fault> {
    match json["format"].as_u64() {
        Some(newer) if newer > FORMAT_VERSION => Err(Fault::Refused(format!(
            "recorded in format {newer} by a newer mazebot; this one reads up to format \
                 {FORMAT_VERSION}"
        ))),
        _ => Header::deserialize(json).map_err(|cause| Fault::damaged("the header", cause)),
    }
}

const PLAIN: [(Marker, &str); 7] = [
    (Marker::Quiet, "quiet"),
    (Marker::Holding, "holding"),
    (Marker::Busy, "busy"),
    (Marker::CameraOnly, "camera only"),
    (Marker::NewMap, "new map"),
    (Marker::Reopened, "reopened"),
    (Marker::Won, "won"),
];

/// A marker as the label that a recording holds.
pub fn label_of(marker: &Marker) -> String {
    match marker {
        Marker::Reason(reason) if reason.is_recovery() => format!("recovery: {reason}"),
        Marker::Reason(reason) => format!("reason: {reason}"),
        Marker::Atlas(entry) => format!("atlas: {entry}"),
        Marker::Price(keys) => format!("price: {keys}"),
        Marker::Blind(keys) => format!("blind: {keys}"),
        Marker::Round(number) => format!("round {number}"),
        Marker::Defeat(words) => format!("defeat: {words}"),
        Marker::Outcome(outcome) => format!("outcome: {outcome}"),
        _ => PLAIN.iter().filter(|(plain, _)| plain == marker).map(|(_, label)| *label).collect(),
    }
}

/// Returns `None` for a label that is not ours, such as a chapter mark of asciinema's.
fn parse_label(label: &str) -> Option<Marker> {
    match label.split_once(' ').unwrap_or_default() {
        ("reason:" | "recovery:", name) => from_value(name.into()).ok().map(Marker::Reason),
        ("outcome:", name) => from_value(name.into()).ok().map(Marker::Outcome),
        ("atlas:", entry) => Some(Marker::Atlas(entry.to_owned())),
        ("price:", keys) => keys.parse().ok().map(Marker::Price),
        ("blind:", keys) => keys.parse().ok().map(Marker::Blind),
        ("round", number) => number.parse().ok().map(Marker::Round),
        ("defeat:", words) => Some(Marker::Defeat(words.to_owned())),
        _ => PLAIN.into_iter().find(|(_, plain)| *plain == label).map(|(marker, _)| marker),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conversation::Reason;

    #[test]
    fn every_kind_of_marker_is_read_as_it_was_written() {
        let with_values = [
            Marker::Reason(Reason::Explore),
            Marker::Reason(Reason::VeryDrunk),
            Marker::Atlas("a b\n###".into()),
            Marker::Price(1700),
            Marker::Blind(40),
            Marker::Round(3),
            Marker::Defeat("it hung up".into()),
        ];
        for marker in PLAIN.map(|(marker, _)| marker).into_iter().chain(with_values) {
            assert_eq!(parse_label(&label_of(&marker)), Some(marker));
        }
    }

    #[test]
    fn an_old_spelling_is_read_and_a_foreign_label_is_not() {
        assert_eq!(parse_label("recovery: very drunk"), Some(Marker::Reason(Reason::VeryDrunk)));
        assert_eq!(parse_label("round the corner"), None);
    }
}
