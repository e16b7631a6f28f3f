//! What every format decodes to: events, and faults where something is wrong.

use std::fmt;
use std::io::{self, BufRead, ErrorKind};
use std::iter;
use std::time::Duration;

use strum::Display;

use super::header::Header;
use crate::conversation::Marker;

/// The longest line, record or packet. Each is read whole, so this bounds a reader's memory.
pub(super) const LONGEST_RECORD: u64 = 16 << 20;
/// About what a reader sets up for each game, before it knows whether there is one.
const GAME_SIZE: usize = 4 << 10;

/// Something that happened in a recorded run.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Bytes from the server, split anywhere.
    Output(Vec<u8>),
    /// Bytes from the player.
    Input(Vec<u8>),
    /// A notable moment, such as `won`.
    Marker(Marker),
    /// Another recording follows in the same file, or another connection in the same capture.
    Restart(Format, Option<Box<Header>>),
}

impl Event {
    /// About the memory that it takes. An empty one counts too, so that no flood is free.
    pub(super) fn size(&self) -> usize {
        let data = match self {
            Self::Output(bytes) | Self::Input(bytes) => bytes.len(),
            Self::Marker(Marker::Atlas(text) | Marker::Defeat(text)) => text.len(),
            Self::Marker(_) => 0,
            Self::Restart(..) => GAME_SIZE,
        };
        size_of::<Self>() + data
    }
}

/// What kind of file a recording is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// What asciinema and mazebot write.
    #[strum(to_string = "asciicast v{version}")]
    Asciicast {
        /// 1, 2 or 3.
        version: u64,
    },
    /// pcap or pcapng.
    #[strum(to_string = "packet capture")]
    PacketCapture,
    /// What `ttyrec` writes.
    Ttyrec,
    /// What `script` writes.
    #[default]
    Typescript,
    /// Anything else is taken for the server's bare output.
    #[strum(to_string = "raw dump")]
    Dump {
        /// What the file seems to be, for when it turns out to hold no frame.
        looks_like: String,
    },
}

/// An event, after its time since the start if the format has times.
pub(super) type Timed = (Option<Duration>, Event);

/// What a format's reader is given.
pub(super) type Source = Box<dyn BufRead + Send>;

/// What a format's reader returns.
pub(super) type Events = Box<dyn Iterator<Item = Result<Timed, Fault>> + Send>;

/// Yields what `read` returns, up to its first `None` or its first fault.
pub(super) fn until_fault<T>(
    mut read: impl FnMut() -> Result<Option<T>, Fault>,
) -> impl Iterator<Item = Result<T, Fault>> {
    let mut has_failed = false;
    iter::from_fn(move || {
        let next = if has_failed { None } else { read().transpose() };
        next.inspect(|result| has_failed = result.is_err())
    })
}

/// Why a recording, or a part of it, cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// Something is cut off, garbled or missing. What came before it is good.
    #[error("{place}: {cause}")]
    Damaged {
        /// Where in the file, in words.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The file is past one of our limits, or of a kind that we do not read.
    #[error("{0}")]
    Refused(String),
}

impl Fault {
    /// The `wanted` game is not among a file's `games`.
    pub fn no_such_game(wanted: Option<u64>, games: u64) -> Self {
        let (wanted, games) = (wanted.unwrap_or(1), crate::text::counted(games, "game"));
        Self::Refused(format!("there is no game {wanted}: the file holds {games}"))
    }

    pub(super) fn damaged(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::Damaged { place: place.to_string(), cause: cause.to_string() }
    }

    /// A read that failed at `place`.
    pub(super) fn unreadable(place: impl fmt::Display, error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::UnexpectedEof => Self::damaged(place, "it is cut off"),
            _ => Self::damaged(place, error),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Refused(error.to_string())
    }
}
