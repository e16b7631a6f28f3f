//! The flags of the simulated link.

use std::num::NonZeroU64;
use std::time::Duration;

use super::server::seconds;
use crate::transport::memory::Delays;

#[derive(clap::Args)]
#[command(next_help_heading = "Simulated link")]
pub struct DelayArgs {
    /// The link's round-trip time
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    rtt_ms: Duration,
    /// The link pauses after every so many keys
    #[arg(long, value_name = "KEYS")]
    pause_every: Option<NonZeroU64>,
    /// How long each pause lasts
    #[arg(long, value_name = "SECS", default_value = "2", value_parser = seconds)]
    #[arg(requires = "pause_every")]
    pause_secs: Duration,
}

impl DelayArgs {
    pub fn delays(&self) -> Delays {
        Delays { round_trip: self.rtt_ms, pause_every: self.pause_every, pause: self.pause_secs }
    }
}

fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| (0.0..=60_000.0).contains(number));
    let time = number.map(|number| Duration::from_secs_f64(number / 1000.0));
    time.ok_or("expected milliseconds, from 0 to 60000")
}
