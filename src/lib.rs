//! Plays a first-person maze game by reading its screen.
//!
//! | to | use | example |
//! | --- | --- | --- |
//! | play over a transport of your own | [`Bot`] or [`reaper::Player`], as a [`Conversation`] | `own_transport` |
//! | choose where the bot goes, or how it drives | [`Explorer`] or [`Pilot`], with the [`Map`] | `wall_follower` |
//! | measure a bot on many mazes | [`Harness`], over a [`MazeGame`] and its [`Layout`] | `wall_follower` |
//! | read a recording | [`Replay`], which yields a [`FrameEvent`] a frame, and then a [`Summary`] | `read_recording` |
//!
//! Players and games do no I/O: each is a state machine that takes the other's bytes. This measures
//! an explorer against the default one:
//!
//! ```no_run
#![doc = include_str!("../examples/wall_follower.rs")]
//! ```
//!
//! The default feature, `cli`, adds the `mazebot` command with its views and pictures. The library
//! is the same with `default-features = false`, and builds half as many crates.

// The core, which does no I/O: the two games, and what they share.
pub mod conversation;
pub mod maze;
pub mod reaper;
pub mod reward;
pub mod screen;
pub mod timer;

// What carries, keeps, measures and shows a run.
pub mod analysis;
pub mod eval;
pub mod recording;
pub mod summary;
pub mod transport;
#[cfg(feature = "cli")]
pub mod view;

// What every part may use.
pub mod compression;
pub mod rng;
pub mod text;

#[cfg(test)]
mod testing;

pub use conversation::{Conversation, Game, Hangup, Outcome, Phase, Reason, Report};
pub use eval::{Figures, Harness, Run, Spread};
pub use maze::{BadMap, Family, Layout, MazeGame};
pub use maze::{BadSize, Cell, Direction, Key, Motion, Pose, ScreenSize, Stride};
pub use maze::{Batch, Bot, Explorer, ExplorerKind, Leg, Params, Pilot, PilotKind, Settings};
pub use maze::{FrameEvent, Map, Mapper, Terrain};
pub use recording::{Fault, Replay};
pub use summary::Summary;
