//! "Lost in Maze": from the server's screen to the bot's keys, and the built-in game.
//!
//! The rest of the crate takes the main types from here. The modules take them from each other, so
//! that their imports show which rests on which.

pub mod atlas;
pub mod bot;
pub mod explore;
pub mod file;
pub mod geometry;
pub mod map;
pub mod mapper;
pub mod perception;
pub mod pilot;
pub mod sim;
pub mod tracking;

pub use atlas::{Atlas, Entry};
pub use bot::{Bot, Decision, Decisions, Settings};
pub use explore::{Explorer, ExplorerKind, Leg};
pub use file::{BadMap, Drawing, MazeFile};
pub use geometry::{BadSize, Cell, Direction, Grid, Key, Motion, Pose, ScreenSize, Stride};
pub use map::{Map, Terrain};
pub use mapper::{FrameEvent, Mapper, Stretch};
pub use perception::{Camera, ScreenEvent, Silhouette};
pub use pilot::{Alignment, Assignment, Batch, ParamSpec, Params, Pilot, PilotKind};
pub use sim::{Family, Layout, Maze, MazeGame};
