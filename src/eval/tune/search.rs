//! An evolution strategy whose selection is a race.
//!
//! Each generation has a few challengers, mutants of the incumbent. They play the incumbent's mazes in stages
//! of doubling length, and drop out as soon as they lag. One that finishes clearly ahead takes over.

use std::io;

use rayon::prelude::*;

use super::Study;
use super::evaluator::Sample;
use super::journal::Journal;
use super::mutation::Mutation;
use crate::eval::stats::{Paired, mean};
use crate::maze::pilot::Params;

/// Never taken from the number of threads, which must not change the result.
const GENERATION_SIZE: usize = 4;
const FIRST_STAGE: usize = 2;
/// An extra cost, as a share, that put a challenger out at any stage.
const LARGEST_LAG: f64 = 0.12;
/// Fewer mazes than this say too little about a smaller lag.
const MAZES_TO_TELL: usize = 8;
/// In standard errors: how far a challenger may lag and race on, and how far it must lead to win.
const LEAD_TO_GO_ON: f64 = -0.5;
const LEAD_TO_WIN: f64 = 1.5;
/// A saving, as a share of the cost.
const NOT_WORTH_A_CHANGE: f64 = 0.002;
/// If this many mutants in a row have all been tried, there are hardly any others.
const MOST_REPEATS: usize = 1000;

/// One candidate's race.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub params: Params,
    /// On the first few of the search's mazes, or on all.
    pub runs: Vec<Sample>,
    /// The mean cost on all the mazes. For a drop-out, it is scaled up from its lag.
    pub mean_cost: f64,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    DroppedOut,
    Finished,
    TookTheLead,
}

pub struct Search<'a> {
    study: &'a Study,
    mazes: Vec<u64>,
    mutation: Mutation<'a>,
    /// Challengers that there is a reason to try, ahead of any random one.
    guesses: Vec<Params>,
    trials: Vec<Trial>,
}

impl<'a> Search<'a> {
    /// Scores the starting point, which is the first trial and the first incumbent.
    pub fn begin(
        study: &'a Study,
        guesses: Vec<Params>,
        journal: &mut Journal,
    ) -> io::Result<Self> {
        let mutation = Mutation::new(&study.space, study.seed);
        let mut search =
            Self { study, mazes: study.search_mazes(), mutation, guesses, trials: vec![] };
        let mut runs = Vec::new();
        search.play_up_to(search.mazes.len(), study.start, &mut runs, journal);
        journal.note(study.share(study.start), &runs)?;
        let mean_cost = mean(&study.evaluator.costs(&runs));
        search.trials.push(Trial {
            params: study.start,
            runs,
            mean_cost,
            standing: Standing::TookTheLead,
        });
        Ok(search)
    }

    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    pub fn incumbent(&self) -> &Trial {
        let incumbent = self.trials.iter().rfind(|trial| trial.standing == Standing::TookTheLead);
        incumbent.expect("the start led at first")
    }

    /// Runs one generation, unless the trials or the untried candidates have run out.
    pub fn run_generation(&mut self, journal: &mut Journal) -> io::Result<bool> {
        let incumbent = self.incumbent().clone();
        let challengers = self.challengers(incumbent.params);
        let race = |&params: &Params| self.race(params, &incumbent, journal);
        let mut generation: Vec<Trial> = challengers.par_iter().map(race).collect();
        for trial in &generation {
            journal.note(self.study.share(trial.params), &trial.runs)?;
            let change = trial.mean_cost / incumbent.mean_cost - 1.0;
            self.mutation.learn(incumbent.params, trial.params, change);
        }

        let beats = |trial: &Trial| self.pair(&trial.runs, &incumbent).leads_by(LEAD_TO_WIN);
        let mut winners = Vec::from_iter(generation.iter_mut().filter(|trial| beats(trial)));
        winners.sort_by(|a, b| a.mean_cost.total_cmp(&b.mean_cost));
        if let Some((first, others)) = winners.split_first_mut() {
            first.standing = Standing::TookTheLead;
            // What helped the runners-up may help the new incumbent too.
            let cross = |other: &&mut Trial| {
                self.mutation.cross(first.params, incumbent.params, other.params)
            };
            self.guesses.extend(others.iter().map(cross));
        }
        self.trials.extend(generation);
        Ok(!challengers.is_empty())
    }

    /// The incumbent, less each change from the start that does not pay. Such changes ride along
    /// with good ones, and could do harm in some maze that the search never met.
    pub fn winner(&self) -> Params {
        let (incumbent, start) = (self.incumbent(), self.study.start);
        let mut winner = incumbent.params;
        for axis in self.study.space.free() {
            let mut plainer = winner;
            (axis.spec.set)(&mut plainer, (axis.spec.get)(&start));
            let cost =
                || self.pair(&self.study.evaluator.play(plainer, &self.mazes), incumbent).change();
            if plainer != winner && plainer.is_consistent() && cost() < NOT_WORTH_A_CHANGE {
                winner = plainer;
            }
        }
        winner
    }

    fn challengers(&mut self, incumbent: Params) -> Vec<Params> {
        let places = GENERATION_SIZE.min(self.study.trials - self.trials.len());
        let mutants = std::iter::repeat_with(|| self.mutation.mutate(incumbent)).take(MOST_REPEATS);
        let mut candidates = self.guesses.drain(..).chain(mutants);
        let mut picked = Vec::new();
        while picked.len() < places
            && let Some(candidate) = candidates.next()
        {
            if !picked.contains(&candidate)
                && self.trials.iter().all(|trial| trial.params != candidate)
            {
                picked.push(candidate);
            }
        }
        picked
    }

    fn race(&self, params: Params, incumbent: &Trial, journal: &Journal) -> Trial {
        let mut runs = Vec::new();
        let standing = loop {
            let stage = (2 * runs.len()).max(FIRST_STAGE).min(self.mazes.len());
            self.play_up_to(stage, params, &mut runs, journal);
            let so_far = self.pair(&runs, incumbent);
            let lags = stage >= MAZES_TO_TELL && !so_far.leads_by(LEAD_TO_GO_ON);
            if stage == self.mazes.len() {
                break Standing::Finished;
            } else if lags || so_far.change() > LARGEST_LAG {
                break Standing::DroppedOut;
            }
        };
        let mean_cost = incumbent.mean_cost * (1.0 + self.pair(&runs, incumbent).change());
        Trial { params, runs, mean_cost, standing }
    }

    /// Adds to `runs` until there are `count`, playing only those that the journal lacks.
    fn play_up_to(&self, count: usize, params: Params, runs: &mut Vec<Sample>, journal: &Journal) {
        runs.extend(journal.recall(self.study.share(params)).iter().take(count).skip(runs.len()));
        runs.extend(self.study.evaluator.play(params, &self.mazes[runs.len()..count]));
    }

    fn pair(&self, runs: &[Sample], rival: &Trial) -> Paired {
        Paired::new(&self.study.evaluator.costs(runs), &self.study.evaluator.costs(&rival.runs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::tune::space::{Axis, Space};
    use crate::eval::tune::tests::study;
    use crate::maze::pilot::{ParamSpec, PilotKind};

    /// With no guess to help it.
    fn search(study: &Study) -> Search<'_> {
        let mut journal = Journal::default();
        let mut search = Search::begin(study, Vec::new(), &mut journal).unwrap();
        while search.run_generation(&mut journal).unwrap() {}
        search
    }

    #[test]
    fn mutation_alone_climbs_from_poor_values_and_most_challengers_drop_out() {
        let poor = Params { presses_per_cell: 6, presses_per_turn: 3, ..Params::PUBLISHED };
        let study = Study { start: poor, trials: 24, ..study() };
        let search = search(&study);
        let change = search.pair(&search.incumbent().runs, &search.trials[0]).change();
        assert!(change < -0.3, "{change}");
        let played: usize = search.trials.iter().map(|trial| trial.runs.len()).sum();
        assert!(played < study.trials * study.mazes * 3 / 4, "{played} runs");
    }

    #[test]
    fn the_winner_sheds_a_change_that_does_nothing() {
        let start = Params { presses_per_turn: 4, ..Params::PUBLISHED };
        let (study, mut journal) = (Study { start, trials: 2, ..study() }, Journal::default());
        let guess = Params { misses_before_very_drunk: 50, ..Params::PUBLISHED };
        let mut search = Search::begin(&study, vec![guess], &mut journal).unwrap();
        search.run_generation(&mut journal).unwrap();
        assert_eq!((search.incumbent().params, search.winner()), (guess, Params::PUBLISHED));
    }

    #[test]
    fn a_small_space_is_searched_once_through() {
        let fix = |spec: &'static ParamSpec| {
            let value = (spec.get)(&Params::PUBLISHED)?;
            (spec.name != "nudge").then_some(Axis { spec, range: value..=value })
        };
        let space = Space::new(
            PilotKind::Drunk,
            &Vec::from_iter(ParamSpec::of(PilotKind::Drunk).filter_map(fix)),
        )
        .unwrap();
        let study = Study { space, trials: 99, ..study() };
        let mut nudges =
            Vec::from_iter(search(&study).trials.iter().map(|trial| trial.params.nudge));
        nudges.sort();
        assert_eq!(nudges, [1, 2, 3, 4]);
    }
}
