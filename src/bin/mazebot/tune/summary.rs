//! A study's result as a table, as JSON and as a parameter file.

use std::num::NonZeroU64;
use std::path::Path;

use serde::Serialize;

use super::recordings::{Alignment, Recordings};
use crate::output;
use crate::streams;
use mazebot::eval::tune::{Findings, Score, Study, Validation};
use mazebot::maze::geometry::Motion;
use mazebot::maze::pilot::{PARAM_SPECS, ParamSpec, PilotKind};

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    validation: Validation,
    pilot: PilotKind,
    explorer: &'static str,
    objective: &'static str,
    rtt_ms: Option<f64>,
    pause_every: Option<NonZeroU64>,
    pause_secs: Option<f64>,
    trials: usize,
    seed: u64,
    /// As estimated from the recordings.
    server: Option<Server>,
    alignment: Option<Alignment>,
    advice: Option<&'static str>,
    #[serde(skip)]
    study_in_words: [String; 3],
    #[serde(skip)]
    best_as_toml: String,
}

#[derive(Serialize)]
struct Server {
    step: f32,
    turn: f32,
    drift: f32,
    lost_keys: f32,
    dropped_keys: f32,
    repeated_keys: f32,
    rtt_ms: Option<f64>,
}

impl Summary {
    pub fn new(study: &Study, findings: &Findings, recordings: &Recordings) -> Self {
        let server = |Motion { stride, drift, lost_keys, dropped_keys, repeated_keys }| Server {
            step: stride.step,
            turn: stride.turn,
            drift,
            lost_keys,
            dropped_keys,
            repeated_keys,
            rtt_ms: recordings.rtt_ms(),
        };
        let (bot, objective) = (study.evaluator.bot, study.evaluator.objective);
        let (best, link) = (findings.validation.best.share, objective.link());
        // What `--start` set for the other pilot must not get lost.
        let mut others = PARAM_SPECS.iter().filter(|it| it.pilot != bot.pilot);
        let sets_others = others.any(|spec| (spec.get)(&best.params) != (spec.get)(&bot.params));
        Self {
            validation: findings.validation.clone(),
            pilot: bot.pilot,
            explorer: study.explorer_name(),
            objective: objective.name(),
            rtt_ms: objective.rtt_ms(),
            pause_every: link.pause_every,
            pause_secs: link.pause_every.and(Some(link.pause.as_secs_f64())),
            advice: findings.validation.advice(study),
            trials: findings.trials.len(),
            seed: study.seed,
            server: recordings.motion.map(server),
            alignment: recordings.alignment(&findings.validation),
            study_in_words: study.in_words(),
            best_as_toml: if sets_others { best.params.to_toml() } else { best.to_toml() },
        }
    }

    /// Prints it, and writes the best parameters to `out`. A failure of either does not cost the other.
    pub fn deliver(&self, as_json: bool, out: Option<&Path>) -> anyhow::Result<()> {
        let printed =
            if as_json { streams::print_json(self) } else { streams::print(&self.table()) };
        out.map_or(Ok(()), |path| output::write(path, self.params_file().as_bytes())).and(printed)
    }

    pub fn alignment_in_words(&self) -> Vec<String> {
        self.alignment.map(Alignment::in_words).unwrap_or_default()
    }

    fn table(&self) -> String {
        let row = |name: &str, figure: &dyn Fn(&Score) -> String| {
            let [start, best] = [&self.validation.start, &self.validation.best].map(figure);
            format!("{name:<24} {start:>9} {best:>9}\n")
        };
        let mut table = format!("{:<24} {:>9} {:>9}\n", "", "start", "best");
        for spec in ParamSpec::of(self.pilot) {
            table += &row(spec.name, &|score| spec.text(&score.params()));
        }
        table += &row("mazes won", &|score| format!("{}/{}", score.won, score.runs));
        table += &row("mean keys", &|score| format!("{:.1}", score.mean_keys));
        table += &row("mean round trips", &|score| format!("{:.1}", score.mean_round_trips));
        if self.rtt_ms.is_some() {
            table += &row("mean seconds", &|score| format!("{:.2}", score.mean_cost));
        }
        let advice = Vec::from_iter(self.advice.map(Into::into));
        [vec![table], self.verdict_in_words(), advice, self.alignment_in_words()]
            .concat()
            .join("\n")
    }

    fn verdict_in_words(&self) -> Vec<String> {
        let verdict = [self.validation.headline() + ".", self.validation.evidence()];
        [&self.study_in_words[..], &verdict].concat()
    }

    fn params_file(&self) -> String {
        let comments =
            String::from_iter(self.verdict_in_words().iter().map(|line| format!("# {line}\n")));
        format!(
            "# Written by `mazebot tune` after {} trials.\n{comments}{}",
            self.trials, self.best_as_toml
        )
    }
}
