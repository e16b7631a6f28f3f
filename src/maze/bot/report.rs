//! How a run went.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::conversation::Hangup;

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
    pub(crate) fn named(name: &str) -> Option<Self> {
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

/// How a run has gone so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How it ended, once it has.
    pub outcome: Option<Outcome>,
    /// The line after the win message, if one came.
    pub flag: Option<String>,
    /// The bot's cell, as x and y.
    pub position: Option<[i32; 2]>,
    /// Keys sent.
    pub keys: u64,
    /// Times that the bot sent something and waited, the two of the handshake included.
    pub round_trips: u64,
    /// Steps from a cell to its neighbour.
    pub cells_walked: u64,
    /// Times that a move went wrong and the pilot had to get back on course.
    pub recoveries: u64,
    /// Why the bot gave up, in words, if it was the one to give up.
    pub reason: Option<String>,
}
