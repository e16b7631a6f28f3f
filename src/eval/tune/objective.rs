//! What a study tries to save.

use std::fmt;

use crate::maze::geometry::ScreenSize;
use crate::transport::memory::Delays;

/// What a key's frame costs for each cell of the screen: 0.5 ms at 19x20. A fifth of that is the
/// original's time to draw it, and the rest its transfer at 20 Mbit/s.
const MS_PER_CELL: f64 = 0.5 / (19.0 * 20.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objective {
    Keys,
    RoundTrips,
    /// On the clock of this simulated link.
    Time(Delays),
    /// By a price for each key and each round trip, as in journals up to version 2.
    PricedTime {
        rtt_ms: f64,
    },
}

impl Objective {
    /// What so many `keys` and `round_trips` cost on a screen of that `size`, in this objective's
    /// [`unit`](Self::unit). For simulated time, it is an estimate.
    pub fn price(self, keys: f64, round_trips: f64, size: ScreenSize) -> f64 {
        let key_ms = MS_PER_CELL * (size.width * size.height) as f64;
        let Delays { pause_every, pause, .. } = self.link();
        let pauses = pause_every.map_or(0.0, |every| keys / every.get() as f64);
        match self.rtt_ms() {
            Some(rtt_ms) => {
                (keys * key_ms + round_trips * rtt_ms) / 1000.0 + pauses * pause.as_secs_f64()
            }
            None if self == Self::Keys => keys,
            None => round_trips,
        }
    }

    /// The link to play over.
    pub fn link(self) -> Delays {
        if let Self::Time(link) = self { link } else { Delays::default() }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Keys => "keys",
            Self::RoundTrips => "round trips",
            Self::Time(_) | Self::PricedTime { .. } => "seconds",
        }
    }

    /// As `--objective` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Keys => "keys",
            Self::RoundTrips => "round-trips",
            Self::Time(_) | Self::PricedTime { .. } => "time",
        }
    }

    pub fn rtt_ms(self) -> Option<f64> {
        match self {
            Self::Keys | Self::RoundTrips => None,
            Self::Time(link) => Some(link.round_trip_ms()),
            Self::PricedTime { rtt_ms } => Some(rtt_ms),
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Time(link) => write!(f, "the least time at {link}"),
            Self::PricedTime { rtt_ms } => {
                write!(f, "the least time at {rtt_ms} ms a round trip, with no silences")
            }
            _ => write!(f, "the fewest {}", self.unit()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn priced_time_counts_the_waits_and_the_frames() {
        let seconds = |size: &str| {
            Objective::PricedTime { rtt_ms: 50.0 }.price(2000.0, 100.0, size.parse().unwrap())
        };
        assert_eq!((seconds("19x20"), seconds("38x20")), (6.0, 7.0));
    }
}
