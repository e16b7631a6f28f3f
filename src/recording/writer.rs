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

use super::asciicast::{BINARY_OUTPUT, INPUT, MARKER, OUTCOME_PREFIX, OUTPUT};
use super::event::Timed;
use super::{Event, Format, Header, Recording, label};
use crate::compression::Encoder;
use crate::conversation::{Marker, Traffic};
use crate::maze::geometry::ScreenSize;

/// A live replay that is further behind than this holds its run back.
const MOST_EVENTS_BEHIND: usize = 4096;

/// Writes asciicast v3, one flushed event at a time, so that a file cut anywhere still opens.
///
/// Each event comes with its time since the start of the run, and keeps its milliseconds.
pub struct Writer<W: Write> {
    sink: Encoder<W>,
    scribe: Scribe,
    /// The sum of the intervals written, so that their rounding errors do not add up.
    millis_written: u128,
}

impl<W: Write> Writer<W> {
    /// Starts a recording of a terminal with that many columns and rows.
    pub fn new(
        sink: Encoder<W>,
        (columns, rows): (usize, usize),
        header: &Header,
    ) -> io::Result<Self> {
        let mut writer = Self { sink, scribe: Scribe::default(), millis_written: 0 };
        let term = json!({ "cols": columns, "rows": rows });
        let ours = serde_json::to_string(header)?;
        writer.write_line(format!(r#"{{"version":3,"term":{term},"mazebot":{ours}}}"#))?;
        Ok(writer)
    }

    /// Adds what has just happened.
    pub fn note(&mut self, time: Duration, traffic: Traffic) -> io::Result<()> {
        self.scribe.events(traffic).into_iter().try_for_each(|event| self.write(time, event))
    }

    /// Closes the recording with the run's `outcome`, and the `reason` if it was lost.
    pub fn finish(mut self, time: Duration, outcome: &str, reason: Option<&str>) -> io::Result<W> {
        for event in self.scribe.last_events(outcome, reason) {
            self.write(time, event)?;
        }
        self.sink.finish()
    }

    fn write(&mut self, time: Duration, event: Event) -> io::Result<()> {
        let (code, data) = match event {
            Event::Output(bytes) => match String::from_utf8(bytes) {
                Ok(text) => (OUTPUT, text),
                Err(binary) => (BINARY_OUTPUT, hex::encode(binary.as_bytes())),
            },
            Event::Input(keys) => (INPUT, String::from_utf8_lossy(&keys).into_owned()),
            Event::Marker(marker) => (MARKER, label::of(&marker)),
            Event::Outcome(name) => (MARKER, format!("{OUTCOME_PREFIX}{name}")),
            Event::Restart(..) => unreachable!("a run is one recording"),
        };
        let interval = time.as_millis().saturating_sub(self.millis_written);
        self.millis_written += interval;
        self.write_line(serde_json::to_string(&(interval as f64 / 1000.0, code, data))?)
    }

    fn write_line(&mut self, line: String) -> io::Result<()> {
        self.sink.write_all((line + "\n").as_bytes())?;
        self.sink.flush()
    }
}

/// A recording in the making. A failure to write, such as a full disk, stops it but never the run.
pub struct Tape {
    path: PathBuf,
    writer: io::Result<Writer<File>>,
}

impl Tape {
    /// Writes to `file`, which was opened at `path`, for a `terminal` of so many columns and rows.
    pub fn new(
        path: &Path,
        file: io::Result<File>,
        terminal: (usize, usize),
        header: &Header,
    ) -> Self {
        let begin = |file| Writer::new(Encoder::new(path, file)?, terminal, header);
        Self { path: path.to_owned(), writer: file.and_then(begin) }
    }

    /// For a player that has yet to choose its screen, so the terminal is the largest.
    pub fn for_any_screen(path: &Path, file: io::Result<File>, header: &Header) -> Self {
        let ScreenSize { width, height } = ScreenSize::LARGEST;
        Self::new(path, file, (width, height), header)
    }

    /// See [`Writer::note`].
    pub fn note(&mut self, time: Duration, traffic: Traffic) {
        if let Ok(writer) = &mut self.writer
            && let Err(error) = writer.note(time, traffic)
        {
            self.writer = Err(error);
        }
    }

    /// See [`Writer::finish`]. Returns the recording's path, or the first failure.
    pub fn finish(
        self,
        time: Duration,
        outcome: &str,
        reason: Option<&str>,
    ) -> io::Result<PathBuf> {
        if let Err(cause) = self.writer.and_then(|writer| writer.finish(time, outcome, reason)) {
            let words = format!("the recording {} stops short: {cause}", self.path.display());
            return Err(io::Error::new(cause.kind(), words));
        }
        Ok(self.path)
    }
}

/// The writing end of a recording that another thread reads as it is made. It keeps no bytes.
pub struct Feed {
    sender: SyncSender<Timed>,
    scribe: Scribe,
}

impl Feed {
    /// A feed, and the recording that it fills. That ends when the feed is dropped.
    pub fn new(header: Header) -> (Self, Recording) {
        let (sender, receiver) = mpsc::sync_channel(MOST_EVENTS_BEHIND);
        let events = Box::new(receiver.into_iter().map(Ok));
        let recording = Recording::new(Format::Asciicast { version: 3 }, Some(header), events);
        (Self { sender, scribe: Scribe::default() }, recording)
    }

    /// See [`Writer::note`].
    pub fn note(&mut self, time: Duration, traffic: Traffic) {
        self.scribe.events(traffic).into_iter().for_each(|event| self.send(time, event));
    }

    /// See [`Writer::finish`].
    pub fn finish(mut self, time: Duration, outcome: &str, reason: Option<&str>) {
        let events = self.scribe.last_events(outcome, reason);
        events.into_iter().for_each(|event| self.send(time, event));
    }

    fn send(&self, time: Duration, event: Event) {
        // A reader that has stopped at one of its limits does not stop the run.
        let _ = self.sender.send((Some(Duration::from_millis(time.as_millis() as u64)), event));
    }
}

/// Cuts the server's output between characters, so that an asciicast can hold it as text.
#[derive(Default)]
struct Scribe {
    /// The start of a character that a read has split.
    held_back: Vec<u8>,
}

impl Scribe {
    fn events(&mut self, traffic: Traffic) -> Vec<Event> {
        let bytes = match traffic {
            Traffic::Received(bytes) => bytes,
            Traffic::Sent(keys) => return self.after_held_back(Event::Input(keys.to_vec())),
            Traffic::Marked(marker) => return self.after_held_back(Event::Marker(marker.clone())),
        };
        let mut bytes = [&mem::take(&mut self.held_back), bytes].concat();
        if let Err(error) = str::from_utf8(&bytes)
            && error.error_len().is_none()
        {
            self.held_back = bytes.split_off(error.valid_up_to());
        }
        if bytes.is_empty() { Vec::new() } else { vec![Event::Output(bytes)] }
    }

    fn last_events(&mut self, outcome: &str, reason: Option<&str>) -> Vec<Event> {
        let mut events = self.after_held_back(Event::Outcome(outcome.to_owned()));
        if let Some(reason) = reason {
            events.insert(events.len() - 1, Event::Marker(Marker::Defeat(reason.to_owned())));
        }
        events
    }

    /// Keeps events in their true order, even in the middle of a character.
    fn after_held_back(&mut self, event: Event) -> Vec<Event> {
        let bytes = mem::take(&mut self.held_back);
        if bytes.is_empty() { vec![event] } else { vec![Event::Output(bytes), event] }
    }
}
