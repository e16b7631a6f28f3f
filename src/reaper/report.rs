//! How a game of MazeReaper went.

use std::fmt;

use serde::Serialize;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The server announced the flag.
    Won,
    /// The server refused an answer.
    Rejected,
    /// The server fell silent or said that time was up, or the run took too long.
    Timeout,
    /// The server closed the connection, or could not be reached.
    Closed,
    /// The server sent a broken puzzle, or went past a limit.
    BadScreen,
    /// A puzzle needed more memory than the solver was allowed.
    MemoryLimit,
    /// The user asked to stop.
    Interrupted,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Where a game stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// `None` while the game is undecided.
    pub outcome: Option<Outcome>,
    /// Why it was lost, in words that are safe to print, if the player knows.
    pub reason: Option<String>,
    /// The flag, exactly as the server wrote it.
    pub flag: Option<String>,
    /// How many puzzles were answered.
    pub rounds: u32,
}
