//! What the players and servers of both games have in common: bytes in, bytes out, and no I/O.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Marks that the time since the last traffic was not spent waiting for the server.
pub const BUSY_MARKER: &str = "busy";

/// A player's side of a game, as a state machine that any transport can carry.
///
/// It holds no socket and no clock. What it sends depends on the bytes and silences that it has
/// been told of, and never on how the bytes were split into reads.
/// Any method that is added later will have a default.
pub trait Conversation {
    /// Takes the server's next bytes.
    fn receive(&mut self, bytes: &[u8]);

    /// Hands over what is waiting to be sent; empty while it is the server's turn.
    fn take_reply(&mut self) -> Vec<u8>;

    /// Hands over labels for the notable moments since the last call, such as `won`.
    fn take_markers(&mut self) -> Vec<String>;

    /// How far the conversation has come.
    fn phase(&self) -> Phase;

    /// What the player is waiting for, as in "the first frame", or `None` if it waits for a person.
    fn awaiting(&self) -> Option<String> {
        Some("an answer".to_owned())
    }

    /// Says that nothing has come for longer than the link takes to answer: about a second will do.
    /// The player may then have a reply. Without this, a key that the link drops stalls the run.
    fn quiet(&mut self) {}

    /// Whether the link has been seen to drop or double keys. It then pays to call
    /// [`quiet`](Self::quiet) as soon as a round trip has passed.
    fn has_unreliable_link(&self) -> bool {
        false
    }

    /// Whether the keys in flight may have won already. Bytes that reach a server that has closed
    /// reset the connection and lose the flag, so call [`quiet`](Self::quiet) only as a last resort.
    fn may_have_won(&self) -> bool {
        false
    }

    /// Says that no more bytes will come. A game that is already decided keeps its outcome.
    fn hang_up(&mut self, why: Hangup);

    /// If the player has given up: with what outcome, and why, in words.
    fn defeat(&self) -> Option<(Outcome, String)> {
        None
    }
}

/// How far a [`Conversation`] has come. Carry it on in any phase but [`Phase::Over`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The game is undecided.
    Playing,
    /// The game is won. The flag should follow at once, but may never come: wait only briefly.
    AwaitingFlag,
    /// There is nothing more to read or send.
    Over,
}

/// Why a transport stopped carrying a [`Conversation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hangup {
    /// The server closed or reset the connection, or could not be reached.
    Closed,
    /// The server fell silent, or the run took too long.
    Timeout,
    /// The user asked to stop.
    Interrupted,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The bot reached the exit.
    Won,
    /// Walls stand between the bot and the exit.
    NoRoute,
    /// The server fell silent, or the run took too long.
    Timeout,
    /// The server closed the connection, or could not be reached.
    Closed,
    /// The server's screen is not this game's, or cannot be believed.
    BadScreen,
    /// The user asked to stop.
    Interrupted,
}

impl Outcome {
    /// The outcome that is displayed as `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(serde_json::Value::from(name)).ok()
    }
}

impl From<Hangup> for Outcome {
    fn from(why: Hangup) -> Self {
        match why {
            Hangup::Closed => Self::Closed,
            Hangup::Timeout => Self::Timeout,
            Hangup::Interrupted => Self::Interrupted,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something that has just happened on the link, in the player's terms.
#[derive(Clone, Copy, Debug)]
pub enum Traffic<'a> {
    Received(&'a [u8]),
    Sent(&'a [u8]),
    Marked(&'a str),
}

/// A server's side of one session, free of I/O. Any method that is added later will have a default.
pub trait Game: Send {
    /// Writes what a client sees on connecting.
    fn greet(&mut self, output: &mut Vec<u8>);

    /// Consumes at least one byte of a read, and writes the answer to it.
    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>);

    /// Whether the server has said its last word.
    fn is_over(&self) -> bool;

    /// How long the whole session may last.
    fn time_limit(&self) -> Duration;

    /// Writes what a client sees on running out of time.
    fn time_up(&mut self, _output: &mut Vec<u8>) {}
}
