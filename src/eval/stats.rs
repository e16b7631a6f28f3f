//! Statistics over many runs: one player's figures, and two players compared maze by maze.

use std::cmp::Ordering;

use serde::Serialize;

use super::meter::Run;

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
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let percentile = |percent: usize| {
            let rank = (values.len() * percent).div_ceil(100);
            values[..rank].last().copied().unwrap_or(f64::NAN)
        };
        Self { mean: mean(&values), median: percentile(50), p95: percentile(95) }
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
        let spread = |figure: fn(&Run) -> f64| Spread::of(runs.iter().map(figure).collect());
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

/// A player beside a baseline, maze by maze.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// How many mazes both escaped. Only these go into a change, since giving up early is cheap.
    pub mazes: usize,
    /// In [`Run::keys`].
    pub keys: Change,
    /// In [`Run::round_trips`].
    pub round_trips: Change,
    /// In [`Run::link_seconds`].
    pub link_seconds: Change,
}

/// One figure of the player's, against the baseline's.
#[derive(Debug, Serialize)]
pub struct Change {
    /// As a share of the baseline's; below zero is a saving.
    pub change: Option<f64>,
    /// The change's 95% confidence interval. One maze gives none.
    pub interval: Option<[f64; 2]>,
    /// Mazes in which the player spent less. An escape beats any lost run.
    #[serde(rename = "won")]
    pub better: usize,
    /// Mazes in which it spent more.
    #[serde(rename = "lost")]
    pub worse: usize,
    /// Mazes in which it spent the same, or both lost.
    pub tied: usize,
}

impl Comparison {
    /// Compares runs of the same mazes, in the same order.
    pub fn of(player: &[Run], baseline: &[Run]) -> Self {
        let pairs = || player.iter().zip(baseline);
        let escapes = || pairs().filter(|(own, other)| own.won && other.won);
        let change = |figure: fn(&Run) -> f64| {
            let paired = Paired::new(escapes().map(|(own, other)| (figure(own), figure(other))));
            let cost = |run: &Run| if run.won { figure(run) } else { f64::INFINITY };
            let orders = || pairs().map(|(own, other)| cost(own).total_cmp(&cost(other)));
            let count = |wanted| orders().filter(|&order| order == wanted).count();
            Change {
                change: Some(paired.change()).filter(|change| change.is_finite()),
                interval: paired.interval(),
                better: count(Ordering::Less),
                worse: count(Ordering::Greater),
                tied: count(Ordering::Equal),
            }
        };
        Self {
            mazes: escapes().count(),
            keys: change(|run| run.keys as f64),
            round_trips: change(|run| run.round_trips as f64),
            link_seconds: change(|run| run.link_seconds),
        }
    }
}

/// A challenger's costs beside its rival's, on the mazes that both have played.
///
/// The estimate is the logarithm of the ratio of their mean costs, with the delta method's standard
/// error and Student's t. That covers the truth about 19 times in 20 from two mazes on, where a
/// percentile bootstrap covers it half of the time at two, and 83% at five.
#[derive(Clone, Copy, Debug)]
pub struct Paired {
    mazes: usize,
    ratio: f64,
    /// Of the ratio's logarithm.
    standard_error: f64,
}

impl Paired {
    /// Takes the challenger's cost and the rival's, for each maze.
    pub fn new(costs: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (challenger, rival): (Vec<f64>, Vec<f64>) = costs.into_iter().unzip();
        let (mazes, own_mean, rival_mean) = (rival.len(), mean(&challenger), mean(&rival));
        let gaps = challenger.iter().zip(rival).map(|(own, it)| own / own_mean - it / rival_mean);
        let variance = gaps.map(|gap| gap * gap).sum::<f64>() / (mazes as f64 - 1.0).max(1.0);
        let standard_error = (variance / mazes as f64).sqrt();
        Self { mazes, ratio: own_mean / rival_mean, standard_error }
    }

    /// The challenger's extra cost as a share of its rival's; below zero is a saving.
    pub fn change(self) -> f64 {
        self.ratio - 1.0
    }

    /// Whether the challenger is ahead by more than this many standard errors. A tie never is.
    pub fn leads_by(self, standard_errors: f64) -> bool {
        -libm::log(self.ratio) > standard_errors * self.standard_error
    }

    /// A 95% confidence interval for the [`change`](Self::change), or `None` below two mazes.
    pub fn interval(self) -> Option<[f64; 2]> {
        let t = match self.mazes {
            0 | 1 => return None,
            2 => 12.706,
            3 => 4.303,
            4 => 3.182,
            // Fisher's expansion of the 97.5th percentile, which is within 0.3% from here on.
            _ => {
                let freedom = self.mazes as f64 - 1.0;
                1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom
            }
        };
        Some([-t, t].map(|t| self.ratio * libm::exp(t * self.standard_error) - 1.0))
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;
    use rand_distr::LogNormal;

    use super::*;
    use crate::rng::seeded_rng;
    use crate::{Bot, Family, Harness, MazeGame, Motion, Settings};

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Spread::of((1..=40).rev().map(f64::from).collect());
        assert_eq!(spread, Spread { mean: 20.5, median: 20.0, p95: 38.0 });
        assert_eq!(Spread::of(vec![7.0]), Spread { mean: 7.0, median: 7.0, p95: 7.0 });
    }

    #[test]
    fn pairing_sees_a_small_lead_through_mazes_of_very_different_cost() {
        let paired = Paired::new([(98.0, 100.0), (985.0, 1000.0), (492.0, 500.0)]);
        assert!((paired.change() - (1575.0 / 1600.0 - 1.0)).abs() < 1e-12);
        assert!(paired.leads_by(5.0) && paired.interval().unwrap()[1] < 0.0);
    }

    #[test]
    fn a_tie_is_no_lead_and_one_maze_gives_no_interval() {
        let tie = Paired::new([(5.0, 5.0), (6.0, 6.0)]);
        assert!(!tie.leads_by(-1.0) && tie.interval() == Some([0.0, 0.0]));
        assert_eq!(Paired::new([(5.0, 6.0)]).interval(), None);
    }

    #[test]
    fn a_lost_run_is_no_saving() {
        let game = |seed| MazeGame::new(Family::default().generate(2, seed), Motion::EXACT, seed);
        let played =
            Harness::new(game).play_one(0, Bot::new(Settings::default()), Default::default());
        let run = |(won, keys)| Run { won, keys, ..played.clone() };
        let player = [(false, 0), (false, 5), (true, 900), (true, 150)].map(run);
        let baseline = [(true, 100), (false, 9), (false, 9), (true, 100)].map(run);
        let Comparison { mazes, keys, .. } = Comparison::of(&player, &baseline);
        assert_eq!((mazes, keys.change, keys.interval), (1, Some(0.5), None));
        assert_eq!((keys.better, keys.worse, keys.tied), (1, 2, 1));
        assert_eq!(Comparison::of(&player[..3], &baseline[..3]).keys.change, None);
    }

    /// Samples of `population` hold its own change in 92 to 99% of their intervals.
    fn assert_covered(population: &[(f64, f64)]) {
        let truth = Paired::new(population.iter().copied()).change();
        let mut rng = seeded_rng(1, "samples");
        for mazes in [2, 3, 5, 20] {
            let covers = |_: &i32| {
                let draw = |_| *population.choose(&mut rng).unwrap();
                let [low, high] = Paired::new((0..mazes).map(draw)).interval().unwrap();
                (low..=high).contains(&truth)
            };
            let covered = (0..4000).filter(covers).count() as f64 / 40.0;
            println!("{mazes} mazes: {covered}%");
            assert!((92.0..99.0).contains(&covered), "{covered}% at {mazes} mazes");
        }
    }

    #[test]
    fn the_interval_covers_the_true_change_at_any_number_of_mazes() {
        let mut rng = seeded_rng(1, "costs");
        let size = LogNormal::new(7.0, 0.5).unwrap();
        for (factor, luck) in [(1.0, 0.05), (0.9, 0.1), (2.0, 0.3)] {
            let luck = LogNormal::new(0.0, luck).unwrap();
            let pair = |_| {
                let size: f64 = rng.sample(size);
                (factor * size * rng.sample(luck), size * rng.sample(luck))
            };
            assert_covered(&(0..2000).map(pair).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_interval_covers_the_change_between_two_real_bots() {
        let motion = Motion { drift: 0.1, ..Motion::EXACT };
        let harness =
            Harness::new(|seed| MazeGame::new(Family::default().generate(5, seed), motion, seed));
        let seconds = |params: &str| {
            let classic = Settings { size: Settings::default().size, ..Settings::classic() };
            let params = classic.params.with_toml(params).unwrap();
            let runs = harness.play(0..150, |seed| Bot::new(Settings { params, seed, ..classic }));
            runs.into_iter().map(|run| run.link_seconds)
        };
        assert_covered(&seconds("presses_per_cell = 3").zip(seconds("")).collect::<Vec<_>>());
    }
}
