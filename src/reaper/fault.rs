//! What can be wrong with a puzzle's text.

/// A fault in a puzzle's text, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: Fault,
}

/// The cause of a [`ParseError`]. What it quotes is short, and safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A puzzle's first line is not four counts.
    #[error("expected the counts of rooms, corridors, keys and doors, found `{0}`")]
    BadCounts(String),
    /// A count is past its limit.
    #[error("{count} {what} are more than the limit of {limit}")]
    #[non_exhaustive]
    TooMany {
        /// The count as written.
        count: String,
        /// What it counts.
        what: &'static str,
        /// The most that is accepted.
        limit: u32,
    },
    /// The count of rooms is 0.
    #[error("a puzzle needs at least one room")]
    NoRooms,
    /// A line is not what the counts call for.
    #[error("expected {expected}, found `{found}`")]
    #[non_exhaustive]
    Unexpected {
        /// What was due.
        expected: String,
        /// The line.
        found: String,
    },
    /// A room's number is negative or above the count.
    #[error("room {room} is out of range: the puzzle has {rooms} rooms")]
    #[non_exhaustive]
    NoSuchRoom {
        /// The number as written.
        room: String,
        /// The count of rooms.
        rooms: u32,
    },
    /// The rooms are numbered neither from 0 nor from 1.
    #[error("room 0 or room {rooms} is out of range: a puzzle of {rooms} rooms cannot have both")]
    #[non_exhaustive]
    MixedNumbering {
        /// The count of rooms.
        rooms: u32,
    },
    /// The text ends before the counts are met.
    #[error("the puzzle ends before {0}")]
    CutShort(String),
    /// A corridor, key or door that no count covers.
    #[error("`{0}` is outside any puzzle: the counts before it are too low, or missing")]
    Surplus(String),
}
