//! Many runs: measured, searched for better parameters, and matched to a recorded server.

#[cfg(feature = "cli")]
pub mod bench;
#[cfg(feature = "cli")]
pub mod calibrate;
pub mod harness;
#[cfg(feature = "cli")]
mod stats;
#[cfg(feature = "cli")]
pub mod tune;
