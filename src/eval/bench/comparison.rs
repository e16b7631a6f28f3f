//! A bot beside a baseline, maze by maze.

use std::cmp::Ordering;

use serde::Serialize;

use super::Entry;
use crate::eval::harness::Run;
use crate::eval::stats::Paired;

#[derive(Debug, Serialize)]
pub struct Comparison {
    /// How many mazes both won. Only these go into a change, since giving up early is cheap.
    pub mazes: usize,
    pub keys: Change,
    pub round_trips: Change,
    pub link_seconds: Change,
}

/// One figure of the bot's, against the baseline's.
#[derive(Debug, Serialize)]
pub struct Change {
    /// As a share of the baseline's; below zero is a saving.
    pub change: Option<f64>,
    /// The change's 95% confidence interval. One maze gives none.
    pub interval: Option<[f64; 2]>,
    /// Mazes in which the bot spent less, more, and the same. An escape beats any lost run.
    pub won: usize,
    pub lost: usize,
    pub tied: usize,
}

impl Comparison {
    pub fn new(bot: &Entry, baseline: &Entry) -> Self {
        Self::of(&Vec::from_iter(bot.runs().into_iter().zip(baseline.runs())))
    }

    fn of(pairs: &[(Run, Run)]) -> Self {
        Self {
            mazes: pairs.iter().filter(both_won).count(),
            keys: Change::of(pairs, |run| run.keys as f64),
            round_trips: Change::of(pairs, |run| run.round_trips as f64),
            link_seconds: Change::of(pairs, |run| run.link_seconds),
        }
    }
}

impl Change {
    fn of(pairs: &[(Run, Run)], figure: fn(&Run) -> f64) -> Self {
        let (own, baseline): (Vec<_>, Vec<_>) =
            pairs.iter().filter(both_won).map(|(own, other)| (figure(own), figure(other))).unzip();
        let paired = Paired::new(&own, &baseline);
        let cost = |run| if let Run { won: true, .. } = run { figure(&run) } else { f64::INFINITY };
        let count = |order| {
            pairs.iter().filter(|&&(own, other)| cost(own).total_cmp(&cost(other)) == order).count()
        };
        Self {
            change: Some(paired.change()).filter(|change| change.is_finite()),
            interval: (own.len() > 1).then(|| paired.interval()),
            won: count(Ordering::Less),
            lost: count(Ordering::Greater),
            tied: count(Ordering::Equal),
        }
    }
}

fn both_won((own, baseline): &&(Run, Run)) -> bool {
    own.won && baseline.won
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_run_is_no_saving() {
        let run = |won, keys| Run { won, keys, ..Run::default() };
        let pairs = [
            (run(false, 0), run(true, 100)),
            (run(false, 5), run(false, 9)),
            (run(true, 900), run(false, 9)),
            (run(true, 150), run(true, 100)),
        ];
        let Comparison { mazes, keys, .. } = Comparison::of(&pairs);
        assert_eq!((mazes, keys.change, keys.interval), (1, Some(0.5), None));
        assert_eq!((keys.won, keys.lost, keys.tied), (1, 2, 1));
        assert_eq!(Comparison::of(&pairs[..3]).keys.change, None);
    }
}
