//! Plays a first-person maze game by reading its screen.

mod cli;
mod conversation;
mod dice;
mod link;
mod recording;
mod sim;
mod text;

#[doc(hidden)]
pub use cli::run_command_line;
pub use conversation::{Conversation, Hangup, Phase};
