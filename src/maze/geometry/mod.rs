//! The game's world: cells, poses, how a key moves a pose, and what the camera makes of a wall.

mod cell;
mod grid;
mod motion;
mod pose;
pub mod projection;
mod ray;
mod size;

pub use cell::Shift;
pub use cell::{Cell, Direction};
pub use grid::Grid;
pub use motion::Motion;
pub use pose::{Key, Pose, Stride};
pub use ray::Point;
pub use size::{BadSize, ScreenSize};
