//! Carries a conversation over a simulated link, or over a live one: TCP or a child process.

#[cfg(feature = "cli")]
mod live;
pub mod memory;

#[cfg(feature = "cli")]
pub use live::*;
