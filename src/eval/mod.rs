//! Many runs: measured, searched for better parameters, and matched to a recorded server.

pub mod bench;
pub mod calibrate;
pub mod harness;
mod stats;
pub mod tune;
