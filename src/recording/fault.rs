//! What can be wrong with a recording.

use std::fmt::Display;
use std::io::{self, ErrorKind};

/// Why a recording, or a part of it, cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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

    pub(super) fn damaged(place: impl Display, cause: impl Display) -> Self {
        Self::Damaged { place: place.to_string(), cause: cause.to_string() }
    }

    /// A read that failed at `place`.
    pub(super) fn unreadable(place: impl Display, error: io::Error) -> Self {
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
