//! MazeReaper: puzzles of rooms, keys and doors, solved exactly.
//!
//! ```
//! use mazebot::reaper::{Solver, parse};
//!
//! // Three rooms in a row. The exit, room 2, has door A; its key lies in room 0.
//! let puzzle = parse("3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A").next().unwrap()?;
//! let route = Solver::default().solve(&puzzle)?.expect("there is a way");
//! let rooms: Vec<_> = route.steps().iter().map(|step| step.room()).collect();
//! assert_eq!((route.moves(), rooms), (3, vec![1, 0, 1, 2]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decoder;
mod grid;
mod keys;
mod parse;
mod parse_error;
mod player;
mod puzzle;
mod report;
mod route;
pub mod sim;
pub mod solution;
mod solve;
mod verdict;

pub use decoder::{Decoder, Message};
pub use grid::KeyGrid;
pub use parse::parse;
pub use parse_error::ParseError;
pub use player::Player;
pub use puzzle::Puzzle;
pub use puzzle::Room;
pub use report::{Outcome, Report};
pub use route::answer;
pub use route::{Route, Step};
pub use solve::{AnswerBounds, Obstacles, Unfinished};
pub use solve::{Method, SolveError, Solver};

#[cfg(test)]
mod tests;
