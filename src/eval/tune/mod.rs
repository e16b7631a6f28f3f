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

use super::Paired;
use super::scenario::Scenario;
use crate::maze::{Motion, Params, PilotKind};
pub use journal::Journal;
use search::Search;
pub use search::Trial;
pub use space::{Axis, Space};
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

/// What a study found.
pub struct Findings<'a> {
    /// What was asked.
    pub study: &'a Study,
    /// Every candidate, in the search's mazes.
    pub trials: Vec<Trial>,
    /// The start, in the verdict's runs.
    pub start: Trial,
    winner: Trial,
    /// Whether Ctrl-C cut the study short, so that the verdict's runs are the search's own.
    pub interrupted: bool,
}

impl Study {
    /// Searches, and judges the winner. `watch` is told the trials so far, and the leader's change
    /// in cost. After Ctrl-C it returns the best so far, or `None` if the start was not yet played.
    pub fn run(&self, journal: &mut Journal, watch: impl Fn(usize, f64)) -> Option<Findings<'_>> {
        let mut search = Search::begin(self, journal)?;
        while search.run_generation() == Some(true) {
            let lead = self.objective.compare(&search.incumbent().runs, &search.trials[0].runs);
            watch(search.trials.len(), lead.change());
        }
        let rematch = search.winner().and_then(|winner| self.rematch(winner));
        let interrupted = rematch.is_none();
        let [start, winner] =
            rematch.unwrap_or([&search.trials[0], search.incumbent()].map(Trial::clone));
        Some(Findings { study: self, trials: search.trials, start, winner, interrupted })
    }

    /// The start and the `winner` in the verdict's mazes. Returns `None` after Ctrl-C.
    fn rematch(&self, winner: Params) -> Option<[Trial; 2]> {
        let play = |params| Some(Trial::new(params, self.play(params, &self.verdict_mazes())?));
        let start = play(self.scenario.bot.params)?;
        let winner = if winner == start.params { start.clone() } else { play(winner)? };
        Some([start, winner])
    }
}

impl Findings<'_> {
    /// The winner's costs beside the start's.
    pub fn paired(&self) -> Paired {
        self.study.objective.compare(&self.winner.runs, &self.start.runs)
    }

    /// Whether the winner is a gain.
    pub fn verdict(&self) -> Verdict {
        match self.paired().interval() {
            Some([_, high]) if high < 0.0 && !self.interrupted => Verdict::Better,
            _ if self.paired().change() < 0.0 => Verdict::Unproven,
            _ => Verdict::NoBetter,
        }
    }

    /// The winner, or the start again if the winner is no better.
    pub fn best(&self) -> &Trial {
        if self.verdict() == Verdict::NoBetter { &self.start } else { &self.winner }
    }

    /// The verdict, as a heading.
    pub fn headline(&self) -> String {
        let (percent, unit) = (-100.0 * self.paired().change(), self.study.objective.unit());
        match self.verdict() {
            Verdict::Better => format!("{percent:.1}% fewer {unit} than the start"),
            Verdict::Unproven => format!("{percent:.1}% fewer {unit}, but that may be luck"),
            Verdict::NoBetter => "No better than the start, which is kept".to_owned(),
        }
    }

    /// What the verdict rests on, as a sentence.
    pub fn evidence(&self) -> String {
        let Some([low, high]) = self.paired().interval().filter(|_| !self.interrupted) else {
            return "The study was interrupted: these figures are from the search's mazes.".into();
        };
        if self.winner.params == self.start.params {
            return "The search found nothing that does better.".into();
        }
        let [change, low, high] = [self.paired().change(), low, high].map(|share| 100.0 * share);
        let (count, unit) = (self.start.runs.len(), self.study.objective.unit());
        let runs = if self.study.repeats_a_maze() {
            "further runs"
        } else {
            "mazes that the search never saw"
        };
        format!(
            "On {count} {runs}, its winner changed the {unit} by {change:+.1}% \
             (95% confidence: {low:+.1}% to {high:+.1}%)."
        )
    }

    /// What to try next. Returns `None` if a gain is proven, or the study was cut short.
    pub fn advice(&self) -> Option<&'static str> {
        let Scenario { bot, motion, .. } = self.study.scenario;
        let is_exact = motion == Motion { stride: motion.stride, ..Motion::EXACT };
        let has_little_to_tune = bot.pilot == PilotKind::Reckon && is_exact && !bot.camera_only;
        let advice = match self.verdict() {
            Verdict::Better => return None,
            _ if has_little_to_tune => {
                "With exact moves this pilot has little to tune. `run --atlas DIR` saves the wrong \
                 branches and most round trips, if a maze comes again."
            }
            Verdict::Unproven => "More `--mazes` would tell whether the saving is real.",
            Verdict::NoBetter => "Try more `--trials`, or another `--seed` or `--objective`.",
        };
        (!self.interrupted).then_some(advice)
    }
}

#[cfg(test)]
mod tests {
    use super::study::tests::{POOR, study_from};
    use super::*;

    fn rematch(study: &Study, winner: Params) -> Findings<'_> {
        let [start, winner] = study.rematch(winner).unwrap();
        Findings { study, trials: Vec::new(), start, winner, interrupted: false }
    }

    #[test]
    fn a_winner_that_does_worse_in_the_rematch_is_not_handed_over() {
        let study = study_from(Params::PUBLISHED);
        let findings = rematch(&study, POOR);
        assert_eq!(
            (findings.verdict(), findings.best().params),
            (Verdict::NoBetter, Params::PUBLISHED)
        );
        assert!(findings.paired().interval().unwrap()[0] > 0.2);
    }

    #[test]
    fn a_clear_saving_is_called_better_unless_the_study_was_cut_short() {
        let study = study_from(POOR);
        let findings = rematch(&study, Params::PUBLISHED);
        assert_eq!(
            (findings.verdict(), findings.best().params),
            (Verdict::Better, Params::PUBLISHED)
        );
        assert_eq!(findings.advice(), None);
        assert_eq!(Findings { interrupted: true, ..findings }.verdict(), Verdict::Unproven);
    }
}
