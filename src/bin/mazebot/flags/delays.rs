//! The flags of the simulated link.

use std::num::NonZeroU64;
use std::time::Duration;

use crate::flags::{seconds, within};
use mazebot::transport::memory::Delays;

const USUAL_PAUSE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(next_help_heading = "Simulated link")]
pub struct DelayArgs {
    /// The link's round-trip time [default: 0]
    #[arg(long, value_name = "MS", value_parser = within(0.0..=60_000.0))]
    rtt_ms: Option<f64>,
    /// The link's megabits a second [default: no limit]
    #[arg(long, value_name = "N", value_parser = within(0.01..=100_000.0))]
    mbits: Option<f64>,
    /// The link pauses after every so many keys
    #[arg(long, value_name = "KEYS")]
    pause_every: Option<NonZeroU64>,
    /// How long each pause lasts [default: 2]
    #[arg(long, value_name = "SECS", value_parser = seconds, requires = "pause_every")]
    pause_secs: Option<Duration>,
}

impl DelayArgs {
    /// `base`, with what the flags change.
    pub fn over(&self, base: Delays) -> Delays {
        let usual_pause = if base.pause_every.is_some() { base.pause } else { USUAL_PAUSE };
        Delays {
            round_trip: self.rtt_ms.map_or(base.round_trip, |ms| Duration::from_secs_f64(ms / 1e3)),
            mbits: self.mbits.or(base.mbits),
            pause_every: self.pause_every.or(base.pause_every),
            pause: self.pause_secs.unwrap_or(usual_pause),
            ..base
        }
    }
}
