//! Writes asciicast v3, one flushed event at a time, so that a file cut anywhere still opens.

use std::io::{self, Write};
use std::mem;
use std::time::Duration;

use serde_json::json;

use super::Header;
use super::asciicast::{BINARY_OUTPUT, INPUT, MARKER, OUTCOME_PREFIX, OUTPUT};
use crate::compression::{Compression, Encoder};
use crate::conversation::Marker;

/// Each event comes with its time since the start of the run.
pub struct Writer<W: Write> {
    sink: Encoder<W>,
    /// The sum of the intervals written, so that their rounding errors do not add up.
    millis_written: u128,
    /// The start of a character that a read has split.
    held_back: Vec<u8>,
}

impl<W: Write> Writer<W> {
    /// Starts a recording of a terminal with that many columns and rows.
    pub fn new(
        file: W,
        compression: Compression,
        (columns, rows): (usize, usize),
        header: &Header,
    ) -> io::Result<Self> {
        let sink = compression.encoder(file)?;
        let mut writer = Self { sink, millis_written: 0, held_back: Vec::new() };
        let (term, ours) =
            (json!({ "cols": columns, "rows": rows }), serde_json::to_string(header)?);
        writer.write_line(format!(r#"{{"version":3,"term":{term},"mazebot":{ours}}}"#))?;
        Ok(writer)
    }

    pub fn output(&mut self, time: Duration, bytes: &[u8]) -> io::Result<()> {
        let mut bytes = [&mem::take(&mut self.held_back), bytes].concat();
        if let Err(error) = str::from_utf8(&bytes)
            && error.error_len().is_none()
        {
            self.held_back = bytes.split_off(error.valid_up_to());
        }
        self.write_output(time, &bytes)
    }

    pub fn input(&mut self, time: Duration, keys: &[u8]) -> io::Result<()> {
        self.release_held_back(time)?;
        self.write_event(time, INPUT, &String::from_utf8_lossy(keys))
    }

    pub fn marker(&mut self, time: Duration, marker: &Marker) -> io::Result<()> {
        self.release_held_back(time)?;
        self.write_event(time, MARKER, &super::label::of(marker))
    }

    /// Closes the recording with how the run ended.
    pub fn finish(mut self, time: Duration, outcome: &str) -> io::Result<W> {
        self.release_held_back(time)?;
        self.write_event(time, MARKER, &format!("{OUTCOME_PREFIX}{outcome}"))?;
        self.sink.finish()
    }

    /// Keeps events in their true order, even in the middle of a character.
    fn release_held_back(&mut self, time: Duration) -> io::Result<()> {
        let bytes = mem::take(&mut self.held_back);
        self.write_output(time, &bytes)
    }

    fn write_output(&mut self, time: Duration, bytes: &[u8]) -> io::Result<()> {
        match str::from_utf8(bytes) {
            Ok("") => Ok(()),
            Ok(text) => self.write_event(time, OUTPUT, text),
            Err(_) => self.write_event(time, BINARY_OUTPUT, &hex::encode(bytes)),
        }
    }

    fn write_event(&mut self, time: Duration, code: char, data: &str) -> io::Result<()> {
        let interval = time.as_millis().saturating_sub(self.millis_written);
        self.millis_written += interval;
        self.write_line(serde_json::to_string(&(interval as f64 / 1000.0, code, data))?)
    }

    fn write_line(&mut self, line: String) -> io::Result<()> {
        self.sink.write_all((line + "\n").as_bytes())?;
        self.sink.flush()
    }
}
