//! Reads asciicast v2 and v3. Times count from the start in v2, and from the event before in v3.

use std::io::{BufRead, Read};
use std::time::Duration;

use serde_json::Value;

use super::{Event, Fault, Format, Header, Timed};
use crate::text::excerpt;

pub const OUTPUT: char = 'o';
pub const INPUT: char = 'i';
pub const MARKER: char = 'm';
/// Our own code, for output that is not UTF-8 and so fits no JSON string. Its data is hex.
pub const BINARY_OUTPUT: char = 'b';
/// Starts the label of the marker that closes a recording of ours.
pub const OUTCOME_PREFIX: &str = "outcome: ";

pub const LONGEST_LINE: u64 = 16 << 20;

/// Reads the header line, and gives the asciicast version, our part of the header and the events.
pub fn open<R: BufRead>(source: R) -> Result<(u64, Option<Header>, Events<R>), Fault> {
    let mut events =
        Events { source, line: Vec::new(), line_number: 0, elapsed: None, failed: false };
    events.read_line()?;
    let Some((version, header)) = events.take_header(0)? else {
        return Err(Fault::Refused(format!(
            "line {} is no asciicast header: {}",
            events.line_number,
            excerpt(String::from_utf8_lossy(&events.line).trim())
        )));
    };
    Ok((version, header, events))
}

/// A time or an interval as a file gives it. One that is negative or absurd counts as none.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

pub struct Events<R> {
    source: R,
    line: Vec<u8>,
    line_number: u64,
    /// The sum of the intervals so far, if times are intervals.
    elapsed: Option<Duration>,
    failed: bool,
}

impl<R: BufRead> Events<R> {
    /// Reads the next line that is neither blank nor a comment; false at the end of the file.
    fn read_line(&mut self) -> Result<bool, Fault> {
        loop {
            self.line.clear();
            self.line_number += 1;
            let read = (&mut self.source).take(LONGEST_LINE + 1).read_until(b'\n', &mut self.line);
            let length = read.map_err(|error| Fault::unreadable(self.place(), error))?;
            if length as u64 > LONGEST_LINE {
                let (place, limit) = (self.place(), LONGEST_LINE >> 20);
                return Err(Fault::Refused(format!("{place} is past the limit of {limit} MiB")));
            }
            if length == 0 || !matches!(self.line.trim_ascii_start(), [] | [b'#', ..]) {
                return Ok(length > 0);
            }
        }
    }

    /// The version and our part of the header that begins at `start` of the current line, if one does.
    fn take_header(&mut self, start: usize) -> Result<Option<(u64, Option<Header>)>, Fault> {
        let header: Value = serde_json::from_slice(&self.line[start..]).unwrap_or_default();
        let Some(version @ (2 | 3)) = header["version"].as_u64() else { return Ok(None) };
        self.elapsed = (version == 3).then_some(Duration::ZERO);
        Ok(Some((version, header.get("mazebot").map(Header::parse).transpose()?)))
    }

    /// The header of a cast that was joined to this one, perhaps in the middle of a cut line.
    fn parse_joined_header(&mut self) -> Result<Option<Timed>, Fault> {
        // In an event's string, the quote would be escaped.
        let start = memchr::memmem::find(&self.line, b"{\"").unwrap_or(0);
        Ok(self.take_header(start)?.map(|(version, header)| {
            (None, Event::Restart(Format::Asciicast { version }, header.map(Box::new)))
        }))
    }

    /// The current line's event, unless it is of a kind that does not matter here.
    fn parse_line(&mut self) -> Result<Option<Timed>, Fault> {
        let line_number = self.line_number;
        let damaged = |cause| Fault::damaged(format!("line {line_number}"), cause);
        let (seconds, code, data): (f64, String, String) = serde_json::from_slice(&self.line)
            .map_err(|error| {
                damaged(if error.is_eof() { "it is cut off" } else { "not an event" })
            })?;
        let mut time = duration(seconds);
        if let Some(elapsed) = &mut self.elapsed {
            time = elapsed.saturating_add(time);
            *elapsed = time;
        }
        let event = match code.parse() {
            Ok(OUTPUT) => Event::Output(data.into()),
            Ok(INPUT) => Event::Input(data.into()),
            Ok(BINARY_OUTPUT) => Event::Output(hex::decode(data).map_err(|_| damaged("not hex"))?),
            Ok(MARKER) => match data.strip_prefix(OUTCOME_PREFIX) {
                Some(outcome) => Event::Outcome(outcome.to_owned()),
                None => Event::Marker(data),
            },
            _ => return Ok(None),
        };
        Ok(Some((Some(time), event)))
    }

    fn place(&self) -> String {
        format!("line {}", self.line_number)
    }
}

impl<R: BufRead> Iterator for Events<R> {
    type Item = Result<Timed, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.failed {
            match self.read_line() {
                Ok(false) => break,
                Ok(true) => match self.parse_line().transpose() {
                    None => continue,
                    Some(Err(damage)) => {
                        return self.parse_joined_header().transpose().or(Some(Err(damage)));
                    }
                    event => return event,
                },
                Err(fault) => {
                    self.failed = true;
                    return Some(Err(fault));
                }
            }
        }
        None
    }
}
