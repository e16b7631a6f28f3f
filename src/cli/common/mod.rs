//! What the subcommands share.

pub mod bot;
pub mod files;
pub mod logging;
pub mod maze;
pub mod record;
pub mod server;
pub mod status;
pub mod streams;
