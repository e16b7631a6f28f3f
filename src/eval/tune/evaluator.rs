//! Where parameters are put to the test: the real bot, in built-in mazes, through ANSI bytes.

use std::f32::consts::FRAC_PI_2;

use super::{Mazes, Objective};
use crate::eval::meter::ration;
use crate::eval::{Harness, Run};
use crate::maze::bot::{Bot, Settings};
use crate::maze::geometry::Motion;
use crate::maze::pilot::Params;
use crate::maze::sim::MazeGame;

/// Each new cell earns the keys for this many steps to a neighbour, each with a quarter turn.
/// Trémaux's walk takes two.
const MOVES_PER_NEW_CELL: f32 = 8.0;

/// The bot and the game that every candidate of a study shares, and what counts in a run.
#[derive(Clone, Debug)]
pub struct Evaluator {
    /// A candidate replaces its parameters, and a maze its seed.
    pub bot: Settings,
    pub mazes: Mazes,
    pub motion: Motion,
    pub jam_gps_after: Option<u64>,
    pub objective: Objective,
}

/// How one maze went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    Lost,
    Won {
        keys: u32,
        /// A version 1 journal does not have them.
        round_trips: Option<u32>,
        /// On the study's simulated link. A journal may have been kept for another.
        micros: Option<u64>,
    },
}

impl Evaluator {
    /// Plays each of the `mazes`, which are seeds, on all cores.
    pub fn play(&self, params: Params, mazes: &[u64]) -> Vec<Sample> {
        let game = |seed| {
            MazeGame::new(self.mazes.layout(seed), self.motion, seed)
                .jam_gps_after(self.jam_gps_after)
        };
        let bot = |seed| Bot::new(Settings { params, seed, ..self.bot });
        let harness = Harness::new(game).keys_per_cell(self.keys_per_cell());
        let runs = harness.with_delays(self.objective.link()).play(mazes.to_vec(), bot);
        let sample = |run: Run| match run.won {
            true => Sample::Won {
                keys: run.keys as u32,
                round_trips: Some(run.round_trips as u32),
                micros: Some((run.link_seconds * 1e6) as u64),
            },
            false => Sample::Lost,
        };
        runs.into_iter().map(sample).collect()
    }

    /// What each run costs, by the study's objective.
    pub fn costs(&self, runs: &[Sample]) -> Vec<f64> {
        self.costs_by(self.objective, runs)
    }

    /// A cost that rests on an unknown figure is NaN.
    pub fn costs_by(&self, objective: Objective, runs: &[Sample]) -> Vec<f64> {
        let loss = self.keys_of_a_loss() as f64;
        let cost = |run: &Sample| match *run {
            Sample::Won { micros, .. } if matches!(objective, Objective::Time(_)) => {
                micros.map_or(f64::NAN, |micros| micros as f64 / 1e6)
            }
            Sample::Won { keys, round_trips, .. } => {
                objective.price(keys.into(), round_trips.map_or(f64::NAN, f64::from), self.bot.size)
            }
            Sample::Lost => objective.price(loss, loss, self.bot.size),
        };
        runs.iter().map(cost).collect()
    }

    /// More keys, and more round trips, than any win can take.
    pub fn keys_of_a_loss(&self) -> u64 {
        ration(self.keys_per_cell(), self.mazes.most_cells())
    }

    fn keys_per_cell(&self) -> u64 {
        let (cell, quarter_turn) = self.presses();
        (MOVES_PER_NEW_CELL * (cell + quarter_turn)) as u64
    }

    /// The mean number of presses that cross a cell, and that make a quarter turn.
    pub fn presses(&self) -> (f32, f32) {
        let Motion { stride, lost_keys, .. } = self.motion;
        let heeded = 1.0 - lost_keys;
        (1.0 / (stride.step * heeded), FRAC_PI_2 / (stride.turn * heeded))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::transport::memory::Delays;

    #[test]
    fn time_counts_the_pauses_and_the_silences_of_dropped_keys() {
        let seconds = |dropped_keys, pause_every: u64| {
            let mut evaluator = crate::eval::tune::tests::study_of(8).evaluator;
            let (pause_every, pause) = (pause_every.try_into().ok(), Duration::from_secs(2));
            evaluator.objective =
                Objective::Time(Delays { pause_every, pause, ..Delays::default() });
            evaluator.motion.dropped_keys = dropped_keys;
            evaluator.costs(&evaluator.play(Params::PUBLISHED, &[1]))[0]
        };
        let [clean, dropping, pausing] = [seconds(0.0, 0), seconds(0.1, 0), seconds(0.0, 20)];
        assert!(dropping > 2.0 * clean && pausing > clean + 8.0, "{clean} {dropping} {pausing}");
    }

    #[test]
    fn a_pilot_that_cannot_turn_a_corner_loses_at_a_high_cost() {
        let evaluator = crate::eval::tune::tests::study_of(6).evaluator;
        let blind = "presses_per_turn = 16\nnudge = 4\nmisses_before_very_drunk = 50";
        let runs = evaluator.play(Params::PUBLISHED.with_toml(blind).unwrap(), &[1]);
        assert_eq!(evaluator.costs(&runs), [(20.0 + 121.0) * 82.0]);
    }
}
