//! Many runs: measured, compared, and searched for better parameters.
//!
//! The [`Harness`] plays any player through many mazes, and gives a [`Run`] for each. `bench` adds
//! those up and compares two players, and `tune` searches with them. A `Scenario` says what is to
//! be played, and a `Calibration` reads one off a recording.

#[cfg(feature = "cli")]
pub mod bench;
#[cfg(feature = "cli")]
pub mod calibrate;
#[cfg(feature = "cli")]
mod command;
mod harness;
mod meter;
mod stats;
#[cfg(feature = "cli")]
pub mod tune;

pub use harness::Harness;
pub use meter::{Meter, Run};
pub use stats::{Figures, Paired, Spread};
