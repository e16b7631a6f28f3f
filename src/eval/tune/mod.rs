//! Searches for one pilot's best parameters.

mod evaluator;
mod journal;
mod mazes;
mod mutation;
mod objective;
mod report;
mod search;
mod sensitivity;
mod space;
mod validation;

use std::io;

use rand::RngExt;

use crate::maze::explore::ExplorerKind;
use crate::maze::pilot::{Params, PilotKind, PilotParams};
use crate::rng::seeded_rng;
pub use evaluator::Evaluator;
pub use journal::Journal;
pub use mazes::Mazes;
pub use objective::Objective;
pub use report::Page;
use search::{Search, Trial};
pub use sensitivity::Sensitivity;
pub use space::{Axis, Space};
pub use validation::{Score, Validation};

/// With fewer, the confidence interval would be too narrow.
const LEAST_HELD_OUT_MAZES: usize = 48;

/// Everything that decides a study's result.
pub struct Study {
    pub evaluator: Evaluator,
    pub space: Space,
    /// Lies within `space`.
    pub start: Params,
    pub seed: u64,
    /// How many candidates to try, the start included.
    pub trials: usize,
    /// How many mazes a candidate plays if it never drops out.
    pub mazes: usize,
}

/// What a study found.
#[derive(Debug, PartialEq)]
pub struct Findings {
    pub trials: Vec<Trial>,
    pub validation: Validation,
}

impl Study {
    /// Searches, and judges the winner. `watch` is told how things stand after each generation.
    pub fn run(&self, journal: &mut Journal, watch: impl Fn(Findings)) -> io::Result<Findings> {
        let mut search = Search::begin(self, self.guesses(), journal)?;
        loop {
            let (trials, best) = (search.trials().to_vec(), search.incumbent());
            watch(Findings { validation: Validation::so_far(&trials[0], best, self), trials });
            if !search.run_generation(journal)? {
                let validation = Validation::of(search.winner(), self);
                return Ok(Findings { trials: search.trials().to_vec(), validation });
            }
        }
    }

    /// The part of `params` that this study is about.
    pub fn share(&self, params: Params) -> PilotParams {
        params.of(self.evaluator.bot.pilot)
    }

    /// The first challengers. On a simulated link, the best price of a wait may lie well below its
    /// cost, since long batches go astray. So the geometric mean with the start's is tried too.
    fn guesses(&self) -> Vec<Params> {
        let first = self.first_guess();
        let keys_per_wait = first
            .keys_per_wait
            .map(|keys| (keys * self.start.keys_per_wait.unwrap_or(16.0)).sqrt().round());
        let between = self.space.nearest(Params { keys_per_wait, ..first });
        let is_simulated = matches!(self.evaluator.objective, Objective::Time(_));
        let is_priced_anew = first.keys_per_wait != self.start.keys_per_wait;
        [first].into_iter().chain((is_simulated && is_priced_anew).then_some(between)).collect()
    }

    /// The start, with what the game's step and turn suggest, or else the objective.
    fn first_guess(&self) -> Params {
        let Evaluator { bot, objective, .. } = self.evaluator;
        let (cell, quarter_turn) = self.evaluator.presses();
        let [presses_per_cell, presses_per_turn] = [cell, quarter_turn].map(|n| n.round() as i32);
        let [wait, key] =
            [(0.0, 1.0), (1.0, 0.0)].map(|(keys, waits)| objective.price(keys, waits, bot.size));
        self.space.nearest(match bot.pilot {
            PilotKind::Drunk => Params { presses_per_cell, presses_per_turn, ..self.start },
            PilotKind::Reckon => Params { keys_per_wait: Some((wait / key).round()), ..self.start },
        })
    }

    /// The bot, the game and the objective, a line each.
    pub fn in_words(&self) -> [String; 3] {
        let Evaluator { bot, mazes, motion, jam_gps_after, objective } = &self.evaluator;
        let pilot = serde_json::json!(bot.pilot);
        let (pilot, explorer) = (pilot.as_str().unwrap_or_default(), self.explorer_name());
        let camera = if bot.camera_only { ", by camera alone" } else { "" };
        let jam = jam_gps_after.map(|frames| format!(", GPS jammed after {frames} frames"));
        [
            format!("Bot: the {pilot} pilot and the {explorer} explorer at {}{camera}.", bot.size),
            format!(
                "Game: {} {mazes}, seed {}; {motion}{}.",
                self.mazes,
                self.seed,
                jam.unwrap_or_default()
            ),
            format!("Objective: {objective}."),
        ]
    }

    /// As `--explorer` spells it.
    pub fn explorer_name(&self) -> &'static str {
        match self.evaluator.bot.explorer {
            ExplorerKind::Scout => "scout",
            ExplorerKind::Tremaux => "tremaux",
        }
    }

    /// The search has the even seeds and the verdict the odd ones, so they share no maze.
    fn search_mazes(&self) -> Vec<u64> {
        self.maze_seeds("search", self.mazes).map(|seed| seed & !1).collect()
    }

    fn held_out_mazes(&self) -> Vec<u64> {
        let count = (2 * self.mazes).max(LEAST_HELD_OUT_MAZES);
        self.maze_seeds("verdict", count).map(|seed| seed | 1).collect()
    }

    fn maze_seeds(&self, purpose: &str, count: usize) -> impl Iterator<Item = u64> + use<> {
        seeded_rng(self.seed, purpose).random_iter().take(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::bot::Settings;
    use crate::maze::geometry::{Motion, Stride};
    use crate::transport::memory::Delays;

    /// A quick one, of the classic bot.
    pub fn study() -> Study {
        study_of(4)
    }

    pub fn study_of(rooms: i32) -> Study {
        let evaluator = Evaluator {
            bot: Settings { size: Settings::default().size, ..Settings::classic() },
            mazes: Mazes::Generated { family: Default::default(), rooms },
            motion: Motion::EXACT,
            jam_gps_after: None,
            objective: Objective::Keys,
        };
        let space = Space::new(PilotKind::Drunk, &[]).unwrap();
        Study { evaluator, space, start: Params::PUBLISHED, seed: 0, trials: 9, mazes: 12 }
    }

    #[test]
    fn the_first_challenger_suits_the_games_stride() {
        let mut study = study();
        study.evaluator.motion.stride = Stride { step: 0.2, turn: 0.3 };
        let guess = study.first_guess();
        assert_eq!((guess.presses_per_cell, guess.presses_per_turn), (5, 5));
    }

    #[test]
    fn the_first_challenger_prices_a_wait_as_the_objective_does() {
        let mut study = Study { space: Space::new(PilotKind::Reckon, &[]).unwrap(), ..study() };
        study.evaluator.bot.pilot = PilotKind::Reckon;
        let time = Objective::PricedTime { rtt_ms: 20.0 };
        for (objective, keys) in
            [(Objective::Keys, 1.0), (time, 40.0), (Objective::RoundTrips, 200.0)]
        {
            study.evaluator.objective = objective;
            assert_eq!(study.first_guess().keys_per_wait, Some(keys));
        }
        let round_trip = std::time::Duration::from_millis(50);
        study.evaluator.objective = Objective::Time(Delays { round_trip, ..Delays::default() });
        assert_eq!(
            Vec::from_iter(study.guesses().iter().map(|it| it.keys_per_wait)),
            [Some(100.0), Some(40.0)]
        );
    }
}
