//! What a benchmark's runs add up to: one player's results, its losses, and two players compared.

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Figures, Paired, Run};
use crate::maze::geometry::Stride;
use crate::maze::pilot::fewest_keys;
use crate::maze::sim::Layout;

/// One of a benchmark's mazes.
pub struct Problem {
    name: String,
    seed: u64,
    keys_with_map_known: Option<usize>,
}

impl Problem {
    /// The maze that the harness knows by `seed`, in a game whose keys go by `stride`.
    pub fn new(name: String, seed: u64, layout: &Layout, stride: Stride) -> Self {
        let fewest = fewest_keys(&layout.as_map(), layout.start(), layout.exit(), stride);
        Self { name, seed, keys_with_map_known: fewest }
    }
}

/// One player's runs through a benchmark's mazes.
pub struct Results<'a> {
    /// The player's name in the table.
    pub bot: &'static str,
    /// The mazes.
    pub problems: &'a [Problem],
    /// A run for each maze.
    pub runs: Vec<Run>,
}

/// The runs that were lost in the same way.
pub struct Failure<'a> {
    /// The first of them.
    pub run: &'a Run,
    /// Each one's maze, and where in it the run ended.
    pub mazes: Vec<(&'a str, String)>,
}

impl Results<'_> {
    /// Keys spent for each key needed with the map known, or `None` if no maze was won.
    pub fn ratio_to_map_known(&self) -> Option<f64> {
        let (spent, needed): (Vec<f64>, Vec<f64>) = (self.by_maze().filter(|(_, run)| run.won))
            .filter_map(|(maze, run)| Some((run.keys as f64, maze.keys_with_map_known? as f64)))
            .unzip();
        Some(1.0 + Paired::new(&spent, &needed).change()).filter(|ratio| ratio.is_finite())
    }

    /// A row a maze. It has no real time, so that a seed gives the same rows again.
    pub fn rows(&self) -> Vec<Value> {
        let row = |(maze, run): (&Problem, &Run)| {
            let recording = run.recording.iter().flatten().next();
            json!({
                "maze": maze.name,
                "seed": maze.seed,
                "won": run.won,
                "keys": run.keys,
                "round_trips": run.round_trips,
                "cells_walked": run.cells_walked,
                "bytes_received": run.bytes_received,
                "link_seconds": run.link_seconds,
                "reason": run.reason.as_ref().map(|reason| format!("{reason}, {}", place(run))),
                "recording": recording.map(|path| path.display().to_string()),
            })
        };
        self.by_maze().map(row).collect()
    }

    /// All of it, as `bench --json` prints it.
    pub fn to_json(&self) -> Value {
        let mut json = json!(Figures::of(&self.runs));
        for figure in ["keys", "round_trips", "cells_walked", "link_seconds"] {
            json[format!("mean_{figure}")] = json[figure]["mean"].clone();
        }
        let lost = self.by_maze().filter(|(_, run)| !run.won);
        json["lost"] = lost.map(|(maze, _)| maze.name.as_str()).collect();
        json["bot"] = self.bot.into();
        json["ratio_to_map_known"] = self.ratio_to_map_known().into();
        json["results"] = self.rows().into();
        json
    }

    /// The first `most` ways in which runs were lost, so that a fault that strikes in every maze is
    /// shown once.
    pub fn failures(&self, most: usize) -> Vec<Failure<'_>> {
        let kind = |run: &Run| (run.reason.clone(), signature(&run.stderr));
        let mut failures: Vec<Failure> = Vec::new();
        for (maze, run) in self.by_maze().filter(|(_, run)| !run.won) {
            let ending = (maze.name.as_str(), place(run));
            match failures.iter_mut().find(|failure| kind(failure.run) == kind(run)) {
                Some(failure) => failure.mazes.push(ending),
                None => failures.push(Failure { run, mazes: vec![ending] }),
            }
            failures.truncate(most);
        }
        failures
    }

    fn by_maze(&self) -> impl Iterator<Item = (&Problem, &Run)> {
        self.problems.iter().zip(&self.runs)
    }
}

fn place(run: &Run) -> String {
    run.position.map_or("before the first frame".to_owned(), |cell| format!("at {cell}"))
}

/// The lines that name an error, and the last one. Numbers are left out, since cells, ports and
/// process ids differ from run to run.
fn signature(stderr: &[String]) -> String {
    let names_an_error = |line: &&String| {
        ["error", "exception", "panic"].iter().any(|word| line.to_lowercase().contains(word))
    };
    let lines = stderr.iter().filter(names_an_error).chain(stderr.last());
    lines.flat_map(|line| line.chars()).filter(|c| c.is_alphabetic()).collect()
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
            let (own, other): (Vec<f64>, Vec<f64>) =
                escapes().map(|(own, other)| (figure(own), figure(other))).unzip();
            let paired = Paired::new(&own, &other);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bot, Family, Harness, MazeGame, Motion, Settings};

    #[test]
    fn a_lost_run_is_no_saving() {
        let game = |seed| MazeGame::new(Family::default().generate(2, seed), Motion::EXACT, seed);
        let played = Harness::new(game).play_one(0, Bot::new(Settings::default()), None);
        let run = |(won, keys)| Run { won, keys, ..played.clone() };
        let player = [(false, 0), (false, 5), (true, 900), (true, 150)].map(run);
        let baseline = [(true, 100), (false, 9), (false, 9), (true, 100)].map(run);
        let Comparison { mazes, keys, .. } = Comparison::of(&player, &baseline);
        assert_eq!((mazes, keys.change, keys.interval), (1, Some(0.5), None));
        assert_eq!((keys.better, keys.worse, keys.tied), (1, 2, 1));
        assert_eq!(Comparison::of(&player[..3], &baseline[..3]).keys.change, None);
    }

    #[test]
    fn the_error_tells_failures_apart_and_neither_the_log_nor_a_number_does() {
        let of = |stderr: &str| signature(&stderr.lines().map(String::from).collect::<Vec<_>>());
        assert_eq!(of("left\nKeyError: (3, 4)"), of("right\nright\nKeyError: (11, -1)"));
        assert_ne!(of("TypeError: x\nNode.js v20"), of("RangeError: y\nNode.js v20"));
        assert_ne!(of("no way on"), of("bad frame"));
    }
}
