//! Reads and writes recordings. Every format that we accept decodes to one lazy stream of events.

mod asciicast;
mod capture;
mod clock;
mod dump;
mod event;
mod fault;
mod header;
mod label;
mod record;
pub(crate) mod replay;
mod writer;

use std::io::{self, BufReader, Cursor, Read};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::compression;
pub use clock::Counts;
pub(crate) use clock::{Awaited, SHORTEST_PAUSE, Wait};
use event::Events;
pub use event::{Event, Format};
pub use fault::Fault;
pub use header::{BuiltInGame, GameKind, Header};
pub(crate) use record::Progress;
pub use record::Record;
pub use replay::{Choice, Replay, Verification};
pub use writer::{Feed, Tape, Writer};

/// Enough of a file to tell its format by.
const HEAD_SIZE: u64 = 4096;
/// A file that is damaged in more places than this is not worth reading on.
const MOST_FAULTS: usize = 10_000;

/// An open recording: an iterator over its events, in constant memory.
///
/// A [`Fault`] means that something is missing at that point. More events may follow it.
pub struct Recording {
    /// The kind of file, as of the last [restart](Event::Restart).
    pub format: Format,
    /// Present in the recordings that mazebot made.
    pub header: Option<Header>,
    events: Events,
    time: Option<Duration>,
    faults: usize,
}

impl Recording {
    /// Tells the compression and the format by content, and reads little more than the header.
    pub fn open(file: impl Read + Send + 'static) -> Result<Self, Fault> {
        let (head, source) = peek(compression::decoder(file)?)?;
        let (format, header, events) = if capture::is_capture(&head) {
            (Format::PacketCapture, None, capture::events(BufReader::new(source)))
        } else if dump::is_ttyrec(&head) {
            (Format::Ttyrec, None, dump::ttyrec_events(BufReader::new(source)))
        } else {
            open_text(source)?
        };
        Ok(Self { format, header, events, time: None, faults: 0 })
    }

    /// When the event last returned happened, since the start. It runs backwards only at a
    /// [restart](Event::Restart), and is `None` for a format without times.
    pub fn time(&self) -> Option<Duration> {
        self.time
    }
}

impl Iterator for Recording {
    type Item = Result<Event, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.faults == MOST_FAULTS {
            return None;
        }
        let event = self.events.next()?;
        self.faults += usize::from(event.is_err());
        if self.faults == MOST_FAULTS {
            let cause = format!("reading stops after {MOST_FAULTS} faults");
            return Some(Err(Fault::damaged("the rest", cause)));
        }
        Some(event.map(|(time, event)| {
            self.time = self.time.max(time);
            if let Event::Restart(format, header) = &event {
                self.format = format.clone();
                self.header = header.as_deref().cloned();
                self.time = None;
            }
            event
        }))
    }
}

fn open_text(file: impl Read + Send + 'static) -> Result<(Format, Option<Header>, Events), Fault> {
    // A Windows shell saves what it redirects as UTF-16, with a byte-order mark.
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let (head, source) = peek(text)?;
    let source = BufReader::new(source);
    if head.trim_ascii_start().starts_with(b"{") {
        return asciicast::open(&head, source);
    }
    let (format, events) = dump::open(&head, source);
    Ok((format, None, events))
}

/// The first bytes of `source`, and a reader that starts again from them.
fn peek(mut source: impl Read) -> Result<(Vec<u8>, impl Read), Fault> {
    let mut head = Vec::new();
    match source.by_ref().take(HEAD_SIZE).read_to_end(&mut head).err() {
        Some(error) if head.is_empty() => Err(Fault::unreadable("the start", error)),
        error => Ok((head.clone(), Cursor::new(head).chain(HeldError(error)).chain(source))),
    }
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
