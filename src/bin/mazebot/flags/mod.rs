//! The flags that several subcommands share.

pub mod bot;
pub mod delays;
pub mod map_file;
pub mod maze;
pub mod original;
pub mod server;
pub mod show;
