//! Validates the search's winner beside the starting point, on mazes that the search never saw.

use serde::Serialize;

use super::evaluator::Sample;
use super::search::Trial;
use super::{Evaluator, Objective, Study};
use crate::eval::stats::{Paired, mean};
use crate::maze::geometry::Motion;
use crate::maze::pilot::{Params, PilotKind, PilotParams};

/// How one set of parameters did on the unseen mazes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    #[serde(rename = "params")]
    pub share: PilotParams,
    pub won: usize,
    pub runs: usize,
    pub mean_keys: f64,
    pub mean_round_trips: f64,
    /// In the objective's unit.
    pub mean_cost: f64,
    #[serde(skip)]
    pub costs: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The whole confidence interval is a saving.
    Better,
    /// The winner cost less, but that may be luck.
    Unproven,
    /// The start stands.
    NoBetter,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Validation {
    pub verdict: Verdict,
    pub start: Score,
    /// The winner, or the start again if the winner is no better.
    pub best: Score,
    /// The winner's extra cost as a share of the start's, and its 95% confidence interval.
    pub change: f64,
    pub interval: [f64; 2],
    /// Whether the search is unfinished, and the figures are from its own mazes.
    pub interrupted: bool,
    #[serde(skip)]
    unit: &'static str,
}

impl Score {
    fn of(params: Params, runs: &[Sample], study: &Study) -> Self {
        let mean_of = |objective| mean(&study.evaluator.costs_by(objective, runs));
        let costs = study.evaluator.costs(runs);
        Self {
            share: study.share(params),
            won: runs.iter().filter(|&&run| run != Sample::Lost).count(),
            runs: runs.len(),
            mean_keys: mean_of(Objective::Keys),
            mean_round_trips: mean_of(Objective::RoundTrips),
            mean_cost: mean(&costs),
            costs,
        }
    }

    pub fn params(&self) -> Params {
        self.share.params
    }
}

impl Validation {
    pub(super) fn of(winner: Params, study: &Study) -> Self {
        let mazes = study.held_out_mazes();
        let score = |params| Score::of(params, &study.evaluator.play(params, &mazes), study);
        let start = score(study.start);
        let winner = if winner == study.start { start.clone() } else { score(winner) };
        Self::between(start, winner, false, study)
    }

    /// What can be said of the `best` trial without playing any more.
    pub(super) fn so_far(start: &Trial, best: &Trial, study: &Study) -> Self {
        let [start, best] = [start, best].map(|trial| Score::of(trial.params, &trial.runs, study));
        Self::between(start, best, true, study)
    }

    fn between(start: Score, winner: Score, interrupted: bool, study: &Study) -> Self {
        let paired = Paired::new(&winner.costs, &start.costs);
        let (change, interval) = (paired.change(), paired.interval().unwrap_or([f64::NAN; 2]));
        let (verdict, best) = match (change < 0.0, interval[1] < 0.0 && !interrupted) {
            (true, true) => (Verdict::Better, winner),
            (true, false) => (Verdict::Unproven, winner),
            (false, _) => (Verdict::NoBetter, start.clone()),
        };
        let unit = study.evaluator.objective.unit();
        Self { verdict, start, best, change, interval, interrupted, unit }
    }

    /// The verdict, as a heading.
    pub fn headline(&self) -> String {
        let saving = format!("{:.1}% fewer {} than the start", -100.0 * self.change, self.unit);
        match self.verdict {
            Verdict::Better => saving,
            Verdict::Unproven => saving + ", but that may be luck",
            Verdict::NoBetter => "No better than the start, which is kept".to_owned(),
        }
    }

    /// What to try next, unless the search has proved a saving or was cut short.
    pub fn advice(&self, study: &Study) -> Option<&'static str> {
        let Evaluator { bot, motion, .. } = study.evaluator;
        let is_exact = Motion { stride: motion.stride, ..Motion::EXACT } == motion;
        Some(match self.verdict {
            _ if self.interrupted => return None,
            Verdict::Better => return None,
            _ if bot.pilot == PilotKind::Reckon && is_exact && !bot.camera_only => {
                "With exact moves this pilot has little to tune. `run --atlas DIR` saves the wrong \
                 branches and most round trips, if a maze comes again."
            }
            Verdict::Unproven => "More `--mazes` would tell whether the saving is real.",
            Verdict::NoBetter => {
                "Try more `--trials`, or another `--seed` or `--objective`. `replay` of a recorded \
                 run names its largest cost."
            }
        })
    }

    /// What the verdict rests on, as a sentence.
    pub fn evidence(&self) -> String {
        let [change, low, high] =
            [self.change, self.interval[0], self.interval[1]].map(|x| 100.0 * x);
        if self.interrupted {
            "The study was interrupted: these figures are from the search's own mazes.".to_owned()
        } else if self.interval == [0.0; 2] {
            "The search found nothing that does better.".to_owned()
        } else {
            format!(
                "On {} mazes that the search never saw, its winner changed the {} by \
                 {change:+.1}% (95% confidence: {low:+.1}% to {high:+.1}%).",
                self.start.runs, self.unit
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::tune::tests::study;

    const POOR: Params = Params { presses_per_cell: 6, presses_per_turn: 3, ..Params::PUBLISHED };

    #[test]
    fn a_winner_that_does_worse_on_held_out_mazes_is_not_handed_over() {
        let validation = Validation::of(POOR, &study());
        assert_eq!(
            (validation.verdict, validation.best.params()),
            (Verdict::NoBetter, Params::PUBLISHED)
        );
        assert!(validation.interval[0] > 0.2, "{validation:?}");
    }

    #[test]
    fn a_clear_saving_is_called_better() {
        let validation = Validation::of(Params::PUBLISHED, &Study { start: POOR, ..study() });
        assert_eq!(
            (validation.verdict, validation.best.params()),
            (Verdict::Better, Params::PUBLISHED)
        );
    }
}
