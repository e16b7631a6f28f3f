//! What the subcommands share.

pub mod files;
pub mod logging;
pub mod record;
pub mod server;
pub mod status;
pub mod streams;
