//! The built-in "Lost in Maze": the original's physics, handshake and frames.

mod families;
mod game;
mod gps_box;
mod layout;
mod render;

pub use families::Family;
pub use game::{ANSWER_READ, Maze, MazeGame};
pub use layout::Layout;

#[cfg(test)]
mod reference_tests;
