//! What a benchmark's runs add up to: one bot's results, and two bots compared.

mod comparison;
mod failures;

use serde::Serialize;

use super::harness::{Figures, Run, RunReport};
use crate::maze::geometry::Stride;
use crate::maze::pilot::fewest_keys;
use crate::maze::sim::Layout;
pub use comparison::{Change, Comparison};
pub use failures::Failure;

/// One of a benchmark's mazes.
pub struct Problem {
    name: String,
    seed: u64,
    keys_with_map_known: Option<usize>,
}

impl Problem {
    pub fn new(name: String, seed: u64, layout: &Layout, stride: Stride) -> Self {
        let fewest = fewest_keys(&layout.as_map(), layout.start(), layout.exit(), stride);
        Self { name, seed, keys_with_map_known: fewest }
    }
}

/// One bot's results, as `--json` prints them.
#[derive(Serialize)]
pub struct Entry {
    pub bot: &'static str,
    mean_keys: f64,
    mean_round_trips: f64,
    mean_cells_walked: f64,
    mean_link_seconds: f64,
    /// Keys spent for each key needed with the map known, over the mazes won.
    pub ratio_to_map_known: Option<f64>,
    #[serde(flatten)]
    pub figures: Figures,
    lost: Vec<String>,
    pub results: Vec<Row>,
    #[serde(skip)]
    reports: Vec<RunReport>,
}

/// One bot's run through one maze. It has no real time, so that a seed gives the same rows again.
#[derive(Clone, Serialize)]
pub struct Row {
    pub maze: String,
    seed: u64,
    won: bool,
    keys: u64,
    round_trips: u64,
    cells_walked: u64,
    bytes_received: u64,
    link_seconds: f64,
    reason: Option<String>,
    /// Its path, if it was asked for and is whole.
    pub recording: Option<String>,
}

impl Entry {
    pub fn new(bot: &'static str, problems: &[Problem], reports: Vec<RunReport>) -> Self {
        let runs = Vec::from_iter(reports.iter().map(|report| report.run));
        let (figures, pairs) = (Figures::of(&runs), problems.iter().zip(&runs));
        let (spent, needed) = (pairs.clone().filter(|(_, run)| run.won))
            .filter_map(|(problem, run)| Some((run.keys, problem.keys_with_map_known?)))
            .fold((0, 0), |sums, keys| (sums.0 + keys.0, sums.1 + keys.1));
        Self {
            bot,
            mean_keys: figures.keys.mean,
            mean_round_trips: figures.round_trips.mean,
            mean_cells_walked: figures.cells_walked.mean,
            mean_link_seconds: figures.link_seconds.mean,
            ratio_to_map_known: (needed > 0).then(|| spent as f64 / needed as f64),
            figures,
            lost: pairs.filter(|(_, run)| !run.won).map(|(maze, _)| maze.name.clone()).collect(),
            results: problems.iter().zip(&reports).map(Row::new).collect(),
            reports,
        }
    }

    pub fn won_all(&self) -> bool {
        self.lost.is_empty()
    }

    /// Why the first recording that is not whole stops short.
    pub fn recording_failure(&self) -> Option<&std::io::Error> {
        self.reports.iter().find_map(|report| report.recording.as_ref()?.as_ref().err())
    }

    fn runs(&self) -> Vec<Run> {
        self.reports.iter().map(|report| report.run).collect()
    }
}

impl Row {
    fn new((problem, report): (&Problem, &RunReport)) -> Self {
        let Run { won, keys, round_trips, cells_walked, bytes_received, link_seconds, .. } =
            report.run;
        let (maze, seed) = (problem.name.clone(), problem.seed);
        let reason = report.reason.as_ref().map(|reason| format!("{reason}, {}", place(report)));
        let recording = report.recording.iter().flatten().next();
        let recording = recording.map(|path| path.display().to_string());
        Self {
            maze,
            seed,
            won,
            keys,
            round_trips,
            cells_walked,
            bytes_received,
            link_seconds,
            reason,
            recording,
        }
    }
}

fn place(report: &RunReport) -> String {
    report.position.map_or("before the first frame".to_owned(), |cell| format!("at {cell}"))
}
