//! How a run went.

use serde::Serialize;

pub use crate::conversation::Outcome;

/// How a run has gone so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// How it ended, once it has.
    pub outcome: Option<Outcome>,
    /// The reward's first word of the form `NAME{…}`, or else its one line of text.
    pub flag: Option<String>,
    /// All that the server said after the win, without escape sequences.
    pub reward: Option<String>,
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
