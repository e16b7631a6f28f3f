//! Searches for one pilot's best parameters, and judges the winner on runs of its own.
//!
//! A search flatters its winner, which is the luckiest of many on the search's mazes. So only a
//! second match with the start, on other seeds, decides the [`Verdict`].

mod charts;
mod journal;
mod report;
mod search;
mod space;
mod study;

use serde::Serialize;

use super::stats::mean;
use crate::maze::geometry::Motion;
use crate::maze::pilot::{PilotKind, PilotParams};
pub use journal::Journal;
pub use report::Report;
use search::{Search, Trial};
pub use space::{Axis, Space};
use study::Sample;
pub use study::{Objective, Study};

/// How the winner did beside the start.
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

/// How one set of parameters did in the verdict's runs.
#[derive(Clone, Debug, Serialize)]
pub struct Score {
    /// The tuned pilot's parameters.
    #[serde(rename = "params")]
    pub share: PilotParams,
    /// How many runs were won.
    pub won: usize,
    /// How many there were.
    pub runs: usize,
    /// A lost run counts as all the keys that its maze could earn.
    pub mean_keys: f64,
    /// A lost run counts as one for each of those keys.
    pub mean_round_trips: f64,
    /// In the objective's unit.
    pub mean_cost: f64,
    #[serde(skip)]
    samples: Vec<Sample>,
}

/// What a study found.
#[derive(Debug, Serialize)]
pub struct Findings {
    /// Whether the winner is a gain.
    pub verdict: Verdict,
    /// The parameters that the study began with.
    pub start: Score,
    /// The winner, or the start again if the winner is no better.
    pub best: Score,
    /// The winner's extra cost, as a share of the start's.
    pub change: f64,
    /// Its 95% confidence interval.
    pub interval: Option<[f64; 2]>,
    /// Whether Ctrl-C cut the study short, so that the figures are from the search's own mazes.
    pub interrupted: bool,
    /// The verdict as a heading, and then as a sentence with its figures.
    #[serde(skip)]
    pub words: [String; 2],
    /// What to try next, if no gain is proven.
    pub advice: Option<&'static str>,
    /// How many candidates were tried.
    pub trials: usize,
    #[serde(skip)]
    history: Vec<Trial>,
}

impl Study {
    /// Searches, and judges the winner. `watch` is told the trials so far, and the leader's change
    /// in cost. After Ctrl-C it returns the best so far, or `None` if the start was not yet played.
    pub fn run(&self, journal: &mut Journal, watch: impl Fn(usize, f64)) -> Option<Findings> {
        let mut search = Search::begin(self, journal)?;
        while search.run_generation() == Some(true) {
            let lead = self.objective.compare(&search.incumbent().runs, &search.trials[0].runs);
            watch(search.trials.len(), lead.change());
        }
        let mazes = self.verdict_mazes();
        let replay =
            |params| Some(Trial { runs: self.play(params, &mazes)?, params, took_the_lead: false });
        let rematch = || {
            let (winner, start) = (search.winner()?, replay(self.scenario.bot.params)?);
            let winner = if winner == start.params { start.clone() } else { replay(winner)? };
            Some(self.judge(start, winner, false))
        };
        let so_far = || self.judge(search.trials[0].clone(), search.incumbent().clone(), true);
        let findings = rematch().unwrap_or_else(so_far);
        Some(Findings { trials: search.trials.len(), history: search.trials, ..findings })
    }

    fn judge(&self, start: Trial, winner: Trial, interrupted: bool) -> Findings {
        let paired = self.objective.compare(&winner.runs, &start.runs);
        let (change, interval, unit) = (paired.change(), paired.interval(), self.objective.unit());
        let saving = format!("{:.1}% fewer {unit} than the start", -100.0 * change);
        let (verdict, headline) = match interval {
            Some([_, high]) if high < 0.0 && !interrupted => (Verdict::Better, saving),
            _ if change < 0.0 => (Verdict::Unproven, saving + ", but that may be luck"),
            _ => (Verdict::NoBetter, "No better than the start, which is kept".to_owned()),
        };
        let [percent, low, high] =
            interval.map_or([change; 3], |[low, high]| [change, low, high]).map(|it| 100.0 * it);
        let evidence = if interrupted {
            "The study was interrupted: these figures are from the search's own mazes.".to_owned()
        } else if winner.params == start.params {
            "The search found nothing that does better.".to_owned()
        } else {
            format!(
                "On {}, its winner changed the {unit} by {percent:+.1}% \
                 (95% confidence: {low:+.1}% to {high:+.1}%).",
                self.verdict_mazes_in_words()
            )
        };
        Findings {
            verdict,
            best: self.score(if verdict == Verdict::NoBetter { &start } else { &winner }),
            start: self.score(&start),
            change,
            interval,
            interrupted,
            words: [headline, evidence],
            advice: self.advice(verdict).filter(|_| !interrupted),
            trials: 0,
            history: Vec::new(),
        }
    }

    fn score(&self, Trial { params, runs, .. }: &Trial) -> Score {
        Score {
            share: params.of(self.scenario.bot.pilot),
            won: runs.iter().filter(|run| run.won).count(),
            runs: runs.len(),
            mean_keys: mean(&Objective::Keys.costs(runs)),
            mean_round_trips: mean(&Objective::RoundTrips.costs(runs)),
            mean_cost: mean(&self.objective.costs(runs)),
            samples: runs.clone(),
        }
    }

    /// Given mazes come again, and so do generated ones of a few rooms.
    fn verdict_mazes_in_words(&self) -> String {
        let walls = |seed| self.layout(seed).as_file().terrain;
        let seen: Vec<_> = self.search_mazes().into_iter().map(walls).collect();
        let mazes = self.verdict_mazes();
        if mazes.iter().any(|&seed| seen.contains(&walls(seed))) {
            format!("{} further runs", mazes.len())
        } else {
            format!("{} mazes that the search never saw", mazes.len())
        }
    }

    fn advice(&self, verdict: Verdict) -> Option<&'static str> {
        let super::scenario::Scenario { bot, motion, .. } = self.scenario;
        let is_exact = motion == Motion { stride: motion.stride, ..Motion::EXACT };
        Some(match verdict {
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
}

#[cfg(test)]
mod tests {
    use super::study::tests::{POOR, study_from};
    use super::*;
    use crate::maze::pilot::Params;

    fn rematch(start: Params, winner: Params) -> Findings {
        let study = study_from(start);
        let [start, winner] = [start, winner].map(|params| {
            let runs = study.play(params, &study.verdict_mazes()).unwrap();
            Trial { params, runs, took_the_lead: false }
        });
        study.judge(start, winner, false)
    }

    #[test]
    fn a_winner_that_does_worse_in_the_rematch_is_not_handed_over() {
        let Findings { verdict, best, interval, .. } = rematch(Params::PUBLISHED, POOR);
        assert_eq!((verdict, best.share.params), (Verdict::NoBetter, Params::PUBLISHED));
        assert!(interval.unwrap()[0] > 0.2, "{interval:?}");
    }

    #[test]
    fn a_clear_saving_is_called_better() {
        let Findings { verdict, best, advice, .. } = rematch(POOR, Params::PUBLISHED);
        assert_eq!(
            (verdict, best.share.params, advice),
            (Verdict::Better, Params::PUBLISHED, None)
        );
    }

    #[test]
    fn mazes_are_called_unseen_only_if_they_were() {
        let mut study = study_from(Params::PUBLISHED);
        study.scenario.rooms = 11;
        assert_eq!(study.verdict_mazes_in_words(), "48 mazes that the search never saw");
        study.maps = vec![study.layout(0)];
        assert_eq!(study.verdict_mazes_in_words(), "48 further runs");
        study.maps.clear();
        study.scenario.rooms = 2;
        assert_eq!(study.verdict_mazes_in_words(), "48 further runs");
    }
}
