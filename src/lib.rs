//! Plays a first-person maze game by reading its screen.
//!
//! [`Bot`] plays "Lost in Maze", and [`reaper::Player`] plays MazeReaper. Each is a
//! [`Conversation`]: a state machine that takes the server's bytes and hands back its own. Neither
//! does any I/O, so any transport can carry them:
//!
//! ```no_run
#![doc = include_str!("../examples/own_transport.rs")]
//! ```

mod bench;
mod bot;
mod cli;
mod conversation;
mod dice;
mod explore;
#[cfg(fuzzing)]
pub mod fuzz;
mod geometry;
mod link;
mod map;
mod pilot;
pub mod reaper;
mod recording;
mod retrace;
mod screen;
mod sense;
mod sim;
#[cfg(test)]
mod testing;
mod text;
mod tune;
mod view;

pub use bot::{Bot, Outcome, Report, Settings};
#[doc(hidden)]
pub use cli::run_command_line;
pub use conversation::{Conversation, Hangup, Phase};
pub use geometry::{BadSize, ScreenSize};
pub use pilot::{BadParams, Params, PilotKind};
