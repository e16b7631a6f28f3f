//! The flags of the simulated link.

use std::num::NonZeroU64;
use std::time::Duration;

use crate::flags::server::seconds;
use mazebot::transport::memory::Delays;

const USUAL_PAUSE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(next_help_heading = "Simulated link")]
pub struct DelayArgs {
    /// The link's round-trip time [default: 0]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    rtt_ms: Option<Duration>,
    /// The link pauses after every so many keys
    #[arg(long, value_name = "KEYS")]
    pause_every: Option<NonZeroU64>,
    /// How long each pause lasts [default: 2]
    #[arg(long, value_name = "SECS", value_parser = seconds, requires = "pause_every")]
    pause_secs: Option<Duration>,
}

impl DelayArgs {
    pub fn delays(&self) -> Delays {
        self.delays_from(Delays::default())
    }

    /// `base`, with what the flags change.
    pub fn delays_from(&self, base: Delays) -> Delays {
        Delays {
            round_trip: self.rtt_ms.unwrap_or(base.round_trip),
            pause_every: self.pause_every.or(base.pause_every),
            pause: self
                .pause_secs
                .or(base.pause_every.and(Some(base.pause)))
                .unwrap_or(USUAL_PAUSE),
            ..base
        }
    }

    pub fn are_given(&self) -> bool {
        self.rtt_ms.is_some() || self.pause_every.is_some()
    }
}

fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| (0.0..=60_000.0).contains(number));
    let time = number.map(|number| Duration::from_secs_f64(number / 1000.0));
    time.ok_or("expected milliseconds, from 0 to 60000")
}
