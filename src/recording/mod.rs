//! Reads and writes recordings. Every format that we accept decodes to one lazy stream of events.

mod asciicast;
mod capture;
mod clock;
mod dump;
mod event;
mod header;
mod record;
pub(crate) mod replay;
mod writer;

use std::io::{self, BufReader, Cursor, Read};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::compression;
pub use clock::Counts;
pub(crate) use clock::{Awaited, SHORTEST_PAUSE, Wait};
pub use event::{Event, Fault, Format};
use event::{Events, Source};

pub use header::{BuiltInGame, GameKind, Header};
pub(crate) use record::Progress;
pub use record::Record;
pub use replay::{Replay, Verification};
pub use writer::Tape;

/// Enough of a file to tell its format by.
const HEAD_SIZE: u64 = 4096;
/// A file that is damaged in more places than this is not worth reading on.
const MOST_FAULTS: usize = 10_000;
/// Hundreds of times the largest frame, and room for whatever else a terminal session showed.
const MOST_MIB_WITHOUT_PROGRESS: usize = 32;

/// An open recording: an iterator over its events, in constant memory.
///
/// A [`Fault`] means that something is missing at that point. More events may follow it.
///
/// A small file may expand without end. So reading stops after 32 MiB of events in which the reader
/// has [noted no progress](Self::note_progress).
pub struct Recording {
    /// The kind of file, as of the last [restart](Event::Restart).
    pub format: Format,
    /// Present in the recordings that mazebot made.
    pub header: Option<Header>,
    /// When the event last returned happened, since the start. It runs backwards only at a
    /// [restart](Event::Restart), and is `None` for a format without times.
    pub time: Option<Duration>,
    events: Events,
    faults: usize,
    bytes_without_progress: usize,
}

impl Recording {
    /// Tells the compression and the format by content, and reads little more than the header.
    pub fn open(file: impl Read + Send + 'static) -> Result<Self, Fault> {
        let (head, source) = peek(compression::decoder(file)?)?;
        if capture::is_capture(&head) {
            return Ok(Self::new(Format::PacketCapture, None, capture::events(source)));
        }
        if dump::is_ttyrec(&head) {
            return Ok(Self::new(Format::Ttyrec, None, dump::ttyrec_events(source)));
        }
        // A Windows shell saves what it redirects as UTF-16, with a byte-order mark.
        let mut text = DecodeReaderBytesBuilder::new();
        let (head, source) = peek(text.utf8_passthru(true).strip_bom(true).build(source))?;
        if head.trim_ascii_start().starts_with(b"{") {
            let (format, header, events) = asciicast::open(&head, source)?;
            return Ok(Self::new(format, header, events));
        }
        let (format, events) = dump::open(&head, source);
        Ok(Self::new(format, None, events))
    }

    fn new(format: Format, header: Option<Header>, events: Events) -> Self {
        Self { format, header, events, time: None, faults: 0, bytes_without_progress: 0 }
    }

    /// Says that the events so far have made a frame or a puzzle, so the file is worth reading on.
    pub fn note_progress(&mut self) {
        self.bytes_without_progress = 0;
    }

    fn stop(&mut self, when: String) -> Fault {
        self.events = Box::new(std::iter::empty());
        Fault::damaged("the rest", format!("reading stops {when}"))
    }
}

impl Iterator for Recording {
    type Item = Result<Event, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.events.next()?;
        self.faults += usize::from(next.is_err());
        if self.faults == MOST_FAULTS {
            return Some(Err(self.stop(format!("after {MOST_FAULTS} faults"))));
        }
        if self.bytes_without_progress > MOST_MIB_WITHOUT_PROGRESS << 20 {
            let when = format!("at the limit of {MOST_MIB_WITHOUT_PROGRESS} MiB with no frame");
            return Some(Err(self.stop(when)));
        }
        Some(next.map(|(time, event)| {
            self.time = self.time.max(time);
            self.bytes_without_progress += event.size();
            if let Event::Restart(format, header) = &event {
                self.format = format.clone();
                self.header = header.as_deref().cloned();
                self.time = None;
            }
            event
        }))
    }
}

/// The first bytes of `source`, and a reader that starts again from them.
fn peek(mut source: impl Read + Send + 'static) -> Result<(Vec<u8>, Source), Fault> {
    let mut head = Vec::new();
    let error = match source.by_ref().take(HEAD_SIZE).read_to_end(&mut head).err() {
        Some(error) if head.is_empty() => return Err(Fault::unreadable("the start", error)),
        error => HeldError(error),
    };
    Ok((head.clone(), Box::new(BufReader::new(Cursor::new(head).chain(error).chain(source)))))
}

/// Keeps an error back until the bytes before it have been read.
struct HeldError(Option<io::Error>);

impl Read for HeldError {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

#[cfg(test)]
mod tests;
