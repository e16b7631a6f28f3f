//! Turns a run's traffic into events, for a file and for a replay that follows the run live.
//!
//! Both get the same events at the same times, so both come to the same figures.

use std::fs::File;
use std::io::{self, Write};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use serde_json::json;

use super::asciicast::{BINARY_OUTPUT, INPUT, MARKER, OUTPUT, label_of};
use super::clock::{Counts, HANDSHAKE_WRITES};
use super::event::Timed;
use super::{Event, Format, Header, Recording};
use crate::compression::Encoder;
use crate::conversation::{Marker, Report, Traffic};
use crate::maze::ScreenSize;

/// A live replay that is further behind than this holds its run back.
const MOST_EVENTS_BEHIND: usize = 4096;

/// A recording in the making. It goes to a file, to a live replay, to both or to neither.
///
/// Each event comes with its time since the start of the run, and keeps its milliseconds. A failure
/// to write, such as a full disk, stops the file but never the run.
#[derive(Default)]
pub struct Tape {
    /// The traffic so far, as a replay would count it.
    pub counts: Counts,
    file: Option<(PathBuf, io::Result<Writer>)>,
    feed: Option<SyncSender<Timed>>,
    /// The start of a character that a read has split. An asciicast holds whole ones as text.
    held_back: Vec<u8>,
}

impl Tape {
    /// This tape, but it writes all that follows to `file`, which was opened at `path`.
    pub fn to_file(self, path: &Path, file: io::Result<File>, header: &Header) -> Self {
        let begin = |file| Writer::new(Encoder::new(path, file)?, header);
        Self { file: Some((path.to_owned(), file.and_then(begin))), ..self }
    }

    /// All that follows, for another thread to read as it is made. It ends with the tape.
    pub fn follow(&mut self, header: Header) -> Recording {
        let (sender, receiver) = mpsc::sync_channel(MOST_EVENTS_BEHIND);
        self.feed = Some(sender);
        let events = Box::new(receiver.into_iter().map(Ok));
        Recording::new(Format::Asciicast { version: 3 }, Some(header), events)
    }

    /// Adds what has just happened.
    pub fn note(&mut self, time: Duration, traffic: Traffic) {
        self.counts.add(traffic, self.counts.round_trips >= HANDSHAKE_WRITES);
        match traffic {
            _ if self.file.is_none() && self.feed.is_none() => {}
            Traffic::Received(bytes) => {
                self.held_back.extend(bytes);
                let whole = match str::from_utf8(&self.held_back) {
                    Err(error) if error.error_len().is_none() => error.valid_up_to(),
                    _ => self.held_back.len(),
                };
                self.release(time, whole);
            }
            Traffic::Sent(keys) => self.add(time, Event::Input(keys.to_vec())),
            Traffic::Marked(marker) => self.add(time, Event::Marker(marker.clone())),
        }
    }

    /// Ends the tape with the outcome of the `report`, and the reason if the run was lost. If it
    /// has a file, this returns the path, or the first failure.
    pub fn finish(mut self, time: Duration, report: &Report) -> Option<io::Result<PathBuf>> {
        let defeat = report.reason.clone().map(Marker::Defeat);
        for marker in defeat.into_iter().chain(report.outcome.map(Marker::Outcome)) {
            self.add(time, Event::Marker(marker));
        }
        let (path, writer) = self.file?;
        if let Err(cause) = writer.and_then(|writer| writer.sink.finish()) {
            let words = format!("the recording {} stops short: {cause}", path.display());
            return Some(Err(io::Error::new(cause.kind(), words)));
        }
        Some(Ok(path))
    }

    /// Keeps events in their true order, even in the middle of a character.
    fn add(&mut self, time: Duration, event: Event) {
        self.release(time, self.held_back.len());
        self.emit(time, event);
    }

    /// Passes on the first `count` bytes that were held back.
    fn release(&mut self, time: Duration, count: usize) {
        if count > 0 {
            let rest = self.held_back.split_off(count);
            let bytes = mem::replace(&mut self.held_back, rest);
            self.emit(time, Event::Output(bytes));
        }
    }

    fn emit(&mut self, time: Duration, event: Event) {
        let millis = time.as_millis() as u64;
        if let Some((_, state)) = &mut self.file
            && let Ok(writer) = state
            && let Err(error) = writer.write(millis, &event)
        {
            *state = Err(error);
        }
        if let Some(feed) = &self.feed {
            // A reader that has stopped at one of its limits does not stop the run.
            let _ = feed.send((Some(Duration::from_millis(millis)), event));
        }
    }
}

/// Writes asciicast v3, one flushed event at a time, so that a file cut anywhere still opens.
struct Writer {
    sink: Encoder<File>,
    /// The sum of the intervals written, so that their rounding errors do not add up.
    millis_written: u64,
}

impl Writer {
    fn new(sink: Encoder<File>, header: &Header) -> io::Result<Self> {
        // Any other player may choose any screen.
        let terminal = header.bot().map_or(ScreenSize::LARGEST, |bot| bot.size);
        let mut writer = Self { sink, millis_written: 0 };
        let term = json!({ "cols": terminal.width, "rows": terminal.height });
        let ours = serde_json::to_string(header)?;
        writer.write_line(format!(r#"{{"version":3,"term":{term},"mazebot":{ours}}}"#))?;
        Ok(writer)
    }

    fn write(&mut self, millis: u64, event: &Event) -> io::Result<()> {
        let (code, data) = match event {
            Event::Output(bytes) => match str::from_utf8(bytes) {
                Ok(text) => (OUTPUT, text.to_owned()),
                Err(_) => (BINARY_OUTPUT, hex::encode(bytes)),
            },
            Event::Input(keys) => (INPUT, String::from_utf8_lossy(keys).into_owned()),
            Event::Marker(marker) => (MARKER, label_of(marker)),
            Event::Restart(..) => unreachable!("a run is one recording"),
        };
        let interval = millis.saturating_sub(self.millis_written);
        self.millis_written += interval;
        self.write_line(serde_json::to_string(&(interval as f64 / 1000.0, code, data))?)
    }

    fn write_line(&mut self, line: String) -> io::Result<()> {
        self.sink.write_all((line + "\n").as_bytes())?;
        self.sink.flush()
    }
}
