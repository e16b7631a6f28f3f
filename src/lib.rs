//! Plays a first-person maze game by reading its screen.
//!
//! [`Bot`] plays "Lost in Maze", and [`reaper::Player`] plays MazeReaper. Each is a
//! [`Conversation`]: a state machine that takes the server's bytes and hands back its own. Neither
//! does any I/O, so any transport can carry them:
//!
//! ```no_run
#![doc = include_str!("../examples/own_transport.rs")]
//! ```

// From the server's bytes to the bot's keys, in the order that they flow.
mod screen; // bytes to pixels

mod sense; // pixels to a GPS fix and a camera's view

mod map; // fixes to one global grid

mod explore; // the grid to a route

mod pilot; // a route to keys

mod bot; // all five in one conversation

// The other game.
pub mod reaper;

// What a conversation is, what carries it, and the built-in games at its other end.
mod conversation;
mod link;
mod sim;

// A run kept, followed again and shown.
mod recording;
mod retrace;
mod view;

// Many runs, measured and improved.
mod bench;
mod tune;

// The commands, which join all of the above.
mod cli;

// What every part may use.
mod dice;
mod geometry;
mod text;

#[cfg(fuzzing)]
pub mod fuzz;
#[cfg(test)]
mod testing;

pub use bot::{Bot, Outcome, Report, Settings};
#[doc(hidden)]
pub use cli::run_command_line;
pub use conversation::{Conversation, Hangup, Phase};
pub use geometry::{BadSize, ScreenSize};
pub use pilot::{BadParams, Params, PilotKind};
