//! An evolution strategy whose selection is a race.
//!
//! The start is the first incumbent. Each generation has a few challengers: guesses while there are
//! any, and then mutants of the incumbent. They play the incumbent's mazes in stages of doubling
//! length, and drop out as soon as they lag. One that finishes clearly ahead takes over, and the
//! changes of any other that does so are tried on top of it.
//!
//! Whatever plays mazes returns `None` after Ctrl-C.

use rayon::prelude::*;

use super::journal::Journal;
use super::space::Mutation;
use super::study::{Objective, Sample, Study};
use crate::eval::stats::mean;
use crate::maze::pilot::Params;

/// Never taken from the number of threads, which must not change the result.
const GENERATION_SIZE: usize = 4;
const FIRST_STAGE: usize = 2;
/// An extra cost, as a share, that puts a challenger out at any stage.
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

/// One candidate and its runs.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The candidate.
    pub params: Params,
    /// In the search, one that drops out has only the first few.
    pub(super) runs: Vec<Sample>,
    pub(super) took_the_lead: bool,
}

impl Trial {
    pub(super) fn new(params: Params, runs: Vec<Sample>) -> Self {
        Self { params, runs, took_the_lead: false }
    }

    /// How many runs it won, and how many it played.
    pub fn score(&self) -> (usize, usize) {
        (self.runs.iter().filter(|run| run.won).count(), self.runs.len())
    }

    /// A run's mean cost. A lost one counts as all the keys that its maze could earn.
    pub fn mean(&self, objective: Objective) -> f64 {
        mean(&objective.costs(&self.runs))
    }
}

pub(super) struct Search<'a> {
    study: &'a Study,
    journal: &'a mut Journal,
    mazes: Vec<u64>,
    mutation: Mutation<'a>,
    /// Challengers that there is a reason to try, the most promising last.
    guesses: Vec<Params>,
    pub trials: Vec<Trial>,
}

impl<'a> Search<'a> {
    /// Plays the start.
    pub fn begin(study: &'a Study, journal: &'a mut Journal) -> Option<Self> {
        let mut search = Self {
            study,
            mazes: study.search_mazes(),
            mutation: Mutation::new(&study.space, study.seed),
            guesses: journal.leads.iter().copied().chain(study.guesses()).collect(),
            journal,
            trials: Vec::new(),
        };
        let params = study.scenario.bot.params;
        let runs = search.play_on(params, Vec::new(), study.mazes)?;
        search.journal.note(params, &runs);
        search.trials.push(Trial { params, runs, took_the_lead: true });
        Some(search)
    }

    pub fn incumbent(&self) -> &Trial {
        self.trials.iter().rfind(|trial| trial.took_the_lead).expect("the start led at first")
    }

    /// Runs one generation, and says whether there were any challengers left for it.
    pub fn run_generation(&mut self) -> Option<bool> {
        let incumbent = self.incumbent().clone();
        let challengers = self.challengers(incumbent.params);
        let race = |&params: &Params| self.race(params, &incumbent);
        let mut generation: Vec<Trial> = challengers.par_iter().map(race).collect::<Option<_>>()?;
        let objective = self.study.objective;
        let lag = |trial: &Trial| objective.compare(&trial.runs, &incumbent.runs);
        for trial in &generation {
            self.journal.note(trial.params, &trial.runs);
            self.mutation.learn(incumbent.params, trial.params, lag(trial).change());
        }

        let wins = |trial: &&mut Trial| {
            trial.runs.len() == self.mazes.len() && lag(trial).leads_by(LEAD_TO_WIN)
        };
        let mut winners: Vec<_> = generation.iter_mut().filter(wins).collect();
        winners.sort_by(|a, b| lag(b).change().total_cmp(&lag(a).change()));
        if let Some(first) = winners.pop() {
            first.took_the_lead = true;
            let cross = |other| self.study.space.cross(first.params, incumbent.params, other);
            self.guesses.extend(winners.iter().map(|other| cross(other.params)));
        }
        self.trials.extend(generation);
        Some(!challengers.is_empty())
    }

    /// The incumbent, less each change from the start that does not pay. Such changes ride along
    /// with good ones, and could do harm in some maze that the search never met.
    pub fn winner(&self) -> Option<Params> {
        let incumbent = self.incumbent();
        let mut winner = incumbent.params;
        for undoing in self.trials[0].params.changes_from(&incumbent.params) {
            let Ok(plainer) = winner.with(&[undoing]) else { continue };
            let runs = self.play_on(plainer, Vec::new(), self.mazes.len())?;
            if self.study.objective.compare(&runs, &incumbent.runs).change() < NOT_WORTH_A_CHANGE {
                winner = plainer;
            }
        }
        Some(winner)
    }

    fn challengers(&mut self, incumbent: Params) -> Vec<Params> {
        let places = GENERATION_SIZE.min(self.study.trials - self.trials.len());
        let mut picked = Vec::new();
        for _ in 0..MOST_REPEATS + self.guesses.len() {
            if picked.len() == places {
                break;
            }
            let candidate = self.guesses.pop().unwrap_or_else(|| self.mutation.mutate(incumbent));
            let mut known = self.trials.iter().map(|trial| &trial.params).chain(&picked);
            if known.all(|&params| params != candidate) {
                picked.push(candidate);
            }
        }
        picked
    }

    fn race(&self, params: Params, incumbent: &Trial) -> Option<Trial> {
        let mut runs = Vec::new();
        while runs.len() < self.mazes.len() {
            let stage = (2 * runs.len()).max(FIRST_STAGE).min(self.mazes.len());
            runs = self.play_on(params, runs, stage)?;
            let lag = self.study.objective.compare(&runs, &incumbent.runs);
            let is_behind = stage >= MAZES_TO_TELL && !lag.leads_by(LEAD_TO_GO_ON);
            if is_behind || lag.change() > LARGEST_LAG {
                break;
            }
        }
        Some(Trial::new(params, runs))
    }

    /// Adds to `runs` until there are `count`, playing only those that the journal lacks.
    fn play_on(&self, params: Params, mut runs: Vec<Sample>, count: usize) -> Option<Vec<Sample>> {
        runs.extend(self.journal.recall(params).iter().take(count).skip(runs.len()));
        runs.extend(self.study.play(params, &self.mazes[runs.len()..count])?);
        Some(runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::tune::space::Space;
    use crate::eval::tune::study::tests::{POOR, study_from};
    use crate::maze::pilot::{Assignment, ParamSpec, PilotKind};

    /// The trials and the winner of a search that has these guesses alone.
    fn search(study: &Study, guesses: &[Params]) -> (Vec<Trial>, Params) {
        let mut journal = Journal::default();
        let mut search = Search::begin(study, &mut journal).unwrap();
        search.guesses = guesses.to_vec();
        while search.run_generation().unwrap() {}
        (search.trials.clone(), search.winner().unwrap())
    }

    #[test]
    fn mutation_alone_climbs_from_poor_values_and_most_challengers_drop_out() {
        let study = Study { trials: 24, ..study_from(POOR) };
        let (trials, _) = search(&study, &[]);
        let incumbent = trials.iter().rfind(|trial| trial.took_the_lead).unwrap();
        let change = study.objective.compare(&incumbent.runs, &trials[0].runs).change();
        assert!(change < -0.3, "{change}");
        let played: usize = trials.iter().map(|trial| trial.runs.len()).sum();
        assert!(played < study.trials * study.mazes * 3 / 4, "{played} runs");
    }

    #[test]
    fn the_winner_sheds_a_change_that_does_nothing() {
        let start = Params { presses_per_turn: 4, ..Params::PUBLISHED };
        let guess = Params { misses_before_very_drunk: 50, ..Params::PUBLISHED };
        let (trials, winner) = search(&Study { trials: 2, ..study_from(start) }, &[guess]);
        assert!(trials[1].params == guess && trials[1].took_the_lead);
        assert_eq!(winner, Params::PUBLISHED);
    }

    #[test]
    fn a_small_space_is_searched_once_through() {
        let others = ParamSpec::of(PilotKind::Drunk).filter(|spec| spec.name != "nudge");
        let fix =
            |spec: &'static ParamSpec| Assignment { spec, value: (spec.get)(&Params::PUBLISHED) };
        let space =
            Space::new(PilotKind::Drunk, &others.map(fix).collect::<Vec<_>>(), &[]).unwrap();
        let (trials, _) =
            search(&Study { space, trials: 99, ..study_from(Params::PUBLISHED) }, &[]);
        let mut nudges: Vec<_> = trials.iter().map(|trial| trial.params.nudge).collect();
        nudges.sort();
        assert_eq!(nudges, [1, 2, 3, 4]);
    }
}
