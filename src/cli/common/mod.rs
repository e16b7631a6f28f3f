//! What the subcommands share.

pub mod audience;
pub mod bot;
pub mod files;
pub mod logging;
pub mod loss;
pub mod maze;
pub mod record;
pub mod server;
pub mod show;
pub mod status;
pub mod streams;
