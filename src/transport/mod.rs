//! Carries a conversation over TCP, a child process or a simulated link.

pub mod memory;

#[cfg(feature = "cli")]
mod carry;
#[cfg(feature = "cli")]
pub mod child;
#[cfg(feature = "cli")]
mod gate;
#[cfg(feature = "cli")]
pub mod host;
#[cfg(feature = "cli")]
mod link;
#[cfg(feature = "cli")]
pub mod signals;
#[cfg(feature = "cli")]
mod tcp;

#[cfg(feature = "cli")]
pub use self::{carry::*, gate::Gate, link::Target};
