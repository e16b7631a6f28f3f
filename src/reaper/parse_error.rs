//! What can be wrong with a puzzle's text.

/// A fault in a puzzle's text. It displays as the line and the cause, and is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    pub(super) cause: ParseCause,
}

/// The cause of a [`ParseError`]. What it quotes is short, and safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum ParseCause {
    #[error("expected the counts of rooms, corridors, keys and doors, found `{0}`")]
    BadCounts(String),
    #[error("{count} {what} are more than the limit of {limit}")]
    TooMany { count: String, what: &'static str, limit: u32 },
    #[error("a puzzle needs at least one room")]
    NoRooms,
    #[error("expected {expected}, found `{found}`")]
    Unexpected { expected: String, found: String },
    #[error("room {room} is out of range: the puzzle has {rooms} rooms")]
    NoSuchRoom { room: String, rooms: u32 },
    #[error("room 0 or room {rooms} is out of range: a puzzle of {rooms} rooms cannot have both")]
    MixedNumbering { rooms: u32 },
    #[error("the puzzle ends before {0}")]
    CutShort(String),
    #[error("`{0}` is outside any puzzle: the counts before it are too low, or missing")]
    Surplus(String),
    #[error("column {column} has `{found}`, but a grid is made of `#`, `.`, `@` and letters")]
    NoSuchCell { column: usize, found: String },
    #[error("this row has {found} cells, but the grid's first has {width}")]
    Ragged { found: usize, width: usize },
    #[error("`{0}` looks like a title: remove it, or put a row of `#` outside it if it is a row")]
    Title(String),
    #[error("the grid has no `@` to start from")]
    NoStart,
    #[error(
        "a second `@`: only one grid a file, with one start, can be solved (not part two's four robots)"
    )]
    SecondStart,
    #[error("the grid has more open cells than the limit of {0}")]
    TooManyCells(u32),
}
