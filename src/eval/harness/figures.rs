//! Statistics over many runs.

use serde::Serialize;

use super::Run;

/// How one figure is spread over the runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// The arithmetic mean.
    pub mean: f64,
    /// The median, by nearest rank.
    pub median: f64,
    /// The 95th percentile, by nearest rank.
    pub p95: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        let percentile = |percent: usize| {
            let rank = (values.len() * percent).div_ceil(100);
            values[..rank].last().copied().unwrap_or(f64::NAN)
        };
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        Self { mean, median: percentile(50), p95: percentile(95) }
    }
}

/// One player's figures over all its runs, the lost ones included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// How many runs there were.
    pub runs: usize,
    /// How many of them were won.
    pub won: usize,
    /// Of [`Run::keys`].
    pub keys: Spread,
    /// Of [`Run::round_trips`].
    pub round_trips: Spread,
    /// Of [`Run::cells_walked`].
    pub cells_walked: Spread,
    /// Of [`Run::bytes_received`].
    pub bytes_received: Spread,
    /// Of [`Run::seconds`].
    pub seconds: Spread,
    /// Of [`Run::link_seconds`].
    pub link_seconds: Spread,
}

impl Figures {
    /// The figures of `runs`. With none, every spread is NaN.
    pub fn of(runs: &[Run]) -> Self {
        let spread = |figure: fn(&Run) -> f64| Spread::of(runs.iter().map(figure));
        Self {
            runs: runs.len(),
            won: runs.iter().filter(|run| run.won).count(),
            keys: spread(|run| run.keys as f64),
            round_trips: spread(|run| run.round_trips as f64),
            cells_walked: spread(|run| run.cells_walked as f64),
            bytes_received: spread(|run| run.bytes_received as f64),
            seconds: spread(|run| run.seconds),
            link_seconds: spread(|run| run.link_seconds),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Spread::of((1..=40).rev().map(f64::from));
        assert_eq!(spread, Spread { mean: 20.5, median: 20.0, p95: 38.0 });
        assert_eq!(Spread::of([7.0].into_iter()), Spread { mean: 7.0, median: 7.0, p95: 7.0 });
    }
}
