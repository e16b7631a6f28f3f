//! What the subcommands share.

pub mod atlas;
pub mod bot;
pub mod delays;
pub mod files;
pub mod logging;
pub mod map_file;
pub mod map_outputs;
pub mod maze;
pub mod maze_run;
pub mod observer;
pub mod original;
pub mod output;
pub mod record;
pub mod server;
pub mod session;
pub mod show;
pub mod status;
pub mod streams;
