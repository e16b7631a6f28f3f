//! Reads and writes recordings. Every format that we accept decodes to one lazy stream of events.

mod asciicast;
mod asciicast_v1;
mod capture;
pub mod clock;
mod dump;
mod expand;
mod fault;
mod header;
mod lookahead;
pub mod replay;
mod tape;
mod ttyrec;
mod writer;

use std::fmt;
use std::io::{self, BufReader, Cursor, Read};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use expand::{Expander, FrameCount};
pub use fault::Fault;
pub use header::{BuiltInGame, GameKind, Header};
pub use tape::Tape;
pub use writer::Writer;

/// Enough of a file to tell its format by.
const HEAD_SIZE: u64 = 4096;
const READ_SIZE: usize = 1 << 16;
/// A file that is damaged in more places than this is not worth reading on.
const MOST_FAULTS: usize = 10_000;

/// Starts the label of the marker that says why a run was lost.
const DEFEAT_PREFIX: &str = "defeat: ";

/// Something that happened in a recorded run.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Bytes from the server, split anywhere.
    Output(Vec<u8>),
    /// Bytes from the player.
    Input(Vec<u8>),
    /// A notable moment, such as `won`.
    Marker(String),
    /// How the run ended, as its report put it. Only our own recordings say.
    Outcome(String),
    /// Another recording follows in the same file, or another connection in the same capture.
    Restart(Format, Option<Box<Header>>),
}

/// What kind of file a recording is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    Asciicast {
        version: u64,
    },
    PacketCapture,
    Ttyrec,
    Typescript,
    /// Anything else is taken for the server's bare output.
    Dump {
        looks_like: String,
    },
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Asciicast { version } => write!(f, "asciicast v{version}"),
            Self::PacketCapture => f.write_str("packet capture"),
            Self::Ttyrec => f.write_str("ttyrec"),
            Self::Typescript => f.write_str("typescript"),
            Self::Dump { .. } => f.write_str("raw dump"),
        }
    }
}

type Source = Box<dyn Read + Send>;
/// An event and its time since the start, if the format has times.
type Timed = (Option<Duration>, Event);
type Events = Box<dyn Iterator<Item = Result<Timed, Fault>> + Send>;

/// An open recording: an iterator over its events, in constant memory.
///
/// A [`Fault`] means that something is missing at that point. More events may follow it.
pub struct Recording {
    pub format: Format,
    /// Present in the recordings that mazebot made.
    pub header: Option<Header>,
    events: Events,
    time: Option<Duration>,
    faults: usize,
    frames: FrameCount,
}

impl Recording {
    /// Tells the format by content, and reads no further than the header.
    pub fn open(source: impl Read + Send + 'static) -> Result<Self, Fault> {
        let frames = FrameCount::default();
        let (head, source) = peek(Box::new(Expander::new(source, frames.clone())?))?;
        let buffered = |source| BufReader::with_capacity(READ_SIZE, source);
        let (format, header, events): (_, _, Events) = if capture::is_capture(&head) {
            (Format::PacketCapture, None, Box::new(capture::Events::open(buffered(source))?))
        } else if ttyrec::is_ttyrec(&head) {
            (Format::Ttyrec, None, Box::new(ttyrec::events(buffered(source))))
        } else {
            // A Windows shell saves what it redirects as UTF-16, with a byte-order mark.
            let text =
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
            let (head, source) = peek(Box::new(text))?;
            open_text(&head, buffered(source))?
        };
        Ok(Self { format, header, events, time: None, faults: 0, frames })
    }

    /// Says that a frame was found, for which a compressed file may expand further.
    pub fn allow_for_a_frame(&self) {
        self.frames.add_one();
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
        let event = (self.faults < MOST_FAULTS).then(|| self.events.next())??;
        self.faults += usize::from(event.is_err());
        if self.faults == MOST_FAULTS {
            let cause = format!("reading stops after {MOST_FAULTS} faults");
            return Some(Err(Fault::damaged("the rest", cause)));
        }
        Some(event.map(|(time, event)| {
            self.time = self.time.max(time);
            if let Event::Restart(format, header) = &event {
                (self.format, self.header) = (format.clone(), header.as_deref().cloned());
                self.time = None;
            }
            event
        }))
    }
}

fn open_text(
    head: &[u8],
    mut source: BufReader<Source>,
) -> Result<(Format, Option<Header>, Events), Fault> {
    let is_json = head.trim_ascii_start().starts_with(b"{");
    Ok(if is_json && let Some(start) = asciicast_v1::start_of_output(head) {
        source.read_exact(&mut vec![0; start])?;
        (Format::Asciicast { version: 1 }, None, Box::new(asciicast_v1::events(source)))
    } else if is_json {
        let (version, header, events) = asciicast::open(source)?;
        (
            Format::Asciicast { version },
            header,
            lookahead::with_atlas_entries_early(Box::new(events)),
        )
    } else if dump::is_typescript(head) {
        (Format::Typescript, None, Box::new(dump::typescript_events(source)))
    } else {
        (Format::Dump { looks_like: dump::describe(head) }, None, Box::new(dump::events(source)))
    })
}

/// The first bytes of `source`, and a reader that starts again from them.
fn peek(mut source: Source) -> io::Result<(Vec<u8>, Source)> {
    let mut head = Vec::new();
    let failure = source.by_ref().take(HEAD_SIZE).read_to_end(&mut head).err();
    let again = Cursor::new(head.clone());
    match failure {
        None => Ok((head, Box::new(again.chain(source)))),
        Some(error) if head.is_empty() => Err(error),
        Some(error) => Ok((head, Box::new(again.chain(FailsWith(Some(error)))))),
    }
}

/// Keeps an error back until the bytes before it have been read.
struct FailsWith(Option<io::Error>);

impl Read for FailsWith {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

#[cfg(test)]
mod tests;
