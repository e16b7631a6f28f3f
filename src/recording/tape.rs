//! A recording in the making. A failure to write, such as a full disk, stops it but never the run.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Header, Writer};
use crate::compression::Compression;
use crate::conversation::{Marker, Traffic};
use crate::maze::geometry::ScreenSize;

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
        let begin = |file| Writer::new(file, Compression::for_name(path)?, terminal, header);
        Self { path: path.to_owned(), writer: file.and_then(begin) }
    }

    /// For a player that has yet to choose its screen, so the terminal is the largest.
    pub fn for_any_screen(path: &Path, file: io::Result<File>, header: &Header) -> Self {
        let ScreenSize { width, height } = ScreenSize::LARGEST;
        Self::new(path, file, (width, height), header)
    }

    pub fn note(&mut self, time: Duration, traffic: Traffic) {
        let Ok(writer) = &mut self.writer else { return };
        let written = match traffic {
            Traffic::Received(bytes) => writer.output(time, bytes),
            Traffic::Sent(keys) => writer.input(time, keys),
            Traffic::Marked(marker) => writer.marker(time, marker),
        };
        if let Err(error) = written {
            self.writer = Err(error);
        }
    }

    /// Closes the recording with the run's `outcome`, and the `reason` if it was lost. Returns its
    /// path, or the first failure.
    pub fn finish(
        mut self,
        time: Duration,
        outcome: &str,
        reason: Option<&str>,
    ) -> io::Result<PathBuf> {
        if let Some(reason) = reason {
            self.note(time, Traffic::Marked(&Marker::Defeat(reason.to_owned())));
        }
        match self.writer.and_then(|writer| writer.finish(time, outcome)) {
            Ok(_) => Ok(self.path),
            Err(cause) => {
                let words = format!("the recording {} stops short: {cause}", self.path.display());
                Err(io::Error::new(cause.kind(), words))
            }
        }
    }
}
