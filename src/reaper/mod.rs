//! MazeReaper: puzzles of rooms, keys and doors, solved exactly.
//!
//! ```
//! use mazebot::reaper::{Solver, parse};
//!
//! // Three rooms in a row. The exit, room 2, has door A; its key lies in room 0.
//! let puzzle = parse("3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A").next().unwrap()?;
//! let solver = Solver::default();
//! assert_eq!(solver.solve(&puzzle)?, 3);
//! assert_eq!(solver.search(&puzzle, |_, _| ()).best, Some(vec![1, 0, 1, 2]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decoder;
mod families;
mod game;
mod grid;
mod parse;
mod player;
mod puzzle;
mod solution;
mod solve;

pub use decoder::{Decoder, Message};
pub use families::PuzzleFamily;
pub use game::ReaperGame;
pub use grid::parse_grid;
pub use parse::{ParseError, parse};
pub use player::Player;
pub use puzzle::Puzzle;
pub use solution::Solution;
pub use solve::{Method, Search, SolveError, Solver};

#[cfg(test)]
mod tests;
