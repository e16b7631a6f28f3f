//! One player's runs through a benchmark's mazes: as tables, notes on its losses, JSON and CSV.

use serde_json::{Value, json};

use super::mazes::Mazes;
use crate::console::{aligned, row};
use mazebot::eval::{Change, Comparison, Figures, Paired, Run, Spread};
use mazebot::text::printable;

const MAZES_NAMED: usize = 5;
const LOSSES_SHOWN: usize = 10;
const CSV_COLUMNS: &str =
    "maze,seed,won,keys,round_trips,cells_walked,bytes_received,link_seconds,reason,recording";

pub struct Results<'a> {
    /// The player's name in the table.
    pub bot: &'static str,
    pub mazes: &'a Mazes,
    /// For each maze: the keys needed with the map known, and the run.
    pub fewest_keys: &'a [Option<usize>],
    pub runs: Vec<Run>,
}

impl Results<'_> {
    /// All of it, as `--json` prints it.
    pub fn to_json(&self) -> Value {
        let mut json = json!(Figures::of(&self.runs));
        for figure in ["keys", "round_trips", "cells_walked", "link_seconds"] {
            json[format!("mean_{figure}")] = json[figure]["mean"].clone();
        }
        json["lost"] = self.lost().map(|(maze, _)| maze).collect();
        json["bot"] = self.bot.into();
        json["ratio_to_map_known"] = self.ratio_to_map_known().into();
        json["results"] = self.rows().collect();
        json
    }

    /// The rows, under a heading.
    pub fn to_csv(&self) -> anyhow::Result<Vec<u8>> {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            // Only a path can begin as a spreadsheet's formula does, and `./` names the same file.
            Value::String(path) if path.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("./{}", printable(path))
            }
            Value::String(text) => printable(text),
            _ => value.to_string(),
        };
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(CSV_COLUMNS.split(','))?;
        for row in self.rows() {
            csv.write_record(CSV_COLUMNS.split(',').map(|column| cell(&row[column])))?;
        }
        Ok(csv.into_inner()?)
    }

    /// For each way in which runs were lost: a note on why and where, and what a command said of
    /// it. A fault that strikes in every maze is thus shown once.
    pub fn losses(&self) -> Vec<(String, String)> {
        let kind = |run: &Run| (run.reason.clone(), signature(&run.stderr));
        let mut ways: Vec<(&Run, Vec<String>)> = Vec::new();
        for (maze, run) in self.lost() {
            let ending = format!("{maze} {}", place(run));
            match ways.iter_mut().find(|(first, _)| kind(first) == kind(run)) {
                Some((_, endings)) => endings.push(ending),
                None => ways.push((run, vec![ending])),
            }
            ways.truncate(LOSSES_SHOWN + 1);
        }
        let note = |(run, endings): &(&Run, Vec<String>)| {
            let list = printable(&endings[..endings.len().min(MAZES_NAMED)].join(", "));
            let more = if endings.len() > MAZES_NAMED { ", …" } else { "" };
            let reason = run.reason.as_deref().unwrap_or_default();
            let said = run.stderr.iter().map(|line| format!("\nthe command said: {line}"));
            let count = endings.len();
            (format!("{} lost {count}: {reason}\n  {list}{more}", self.bot), said.collect())
        };
        let mut notes: Vec<(String, String)> = ways.iter().map(note).collect();
        if let Some(last) = notes.get_mut(LOSSES_SHOWN) {
            *last = ("--csv has the other losses.".to_owned(), String::new());
        }
        notes
    }

    /// Keys spent for each key needed with the map known, or `None` if no maze was won.
    fn ratio_to_map_known(&self) -> Option<f64> {
        let wins = self.runs.iter().zip(self.fewest_keys).filter(|(run, _)| run.won);
        let keys = wins.filter_map(|(run, &fewest)| Some((run.keys as f64, fewest? as f64)));
        Some(1.0 + Paired::new(keys).change()).filter(|ratio| ratio.is_finite())
    }

    /// A row a maze. It has no real time, so that a seed gives the same rows again.
    fn rows(&self) -> impl Iterator<Item = Value> {
        self.mazes.seeds.iter().zip(&self.runs).map(|(&seed, run)| {
            let recording = run.recording.iter().flatten().next();
            json!({
                "maze": self.mazes.name(seed),
                "seed": seed,
                "won": run.won,
                "keys": run.keys,
                "round_trips": run.round_trips,
                "cells_walked": run.cells_walked,
                "bytes_received": run.bytes_received,
                "link_seconds": run.link_seconds,
                "reason": run.reason.as_ref().map(|reason| format!("{reason}, {}", place(run))),
                "recording": recording.map(|path| path.display().to_string()),
            })
        })
    }

    /// Each lost run, with its maze's name.
    fn lost(&self) -> impl Iterator<Item = (String, &Run)> {
        let lost = self.mazes.seeds.iter().zip(&self.runs).filter(|(_, run)| !run.won);
        lost.map(|(&seed, run)| (self.mazes.name(seed), run))
    }
}

/// A column for each player.
pub fn figures(players: &[Results]) -> String {
    let figures: Vec<Figures> = players.iter().map(|player| Figures::of(&player.runs)).collect();
    let spread = |label, unit: f64, decimals: usize, figure: fn(&Figures) -> Spread| {
        let cell = |Spread { mean, median, p95 }| {
            [mean, median, p95].map(|value| format!("{:>9.decimals$}", value / unit)).concat()
        };
        row(label, figures.iter().map(figure).map(cell))
    };
    let ratio = |ratio: Option<f64>| ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}"));
    aligned(&[
        row("bot", players.iter().map(|player| player.bot)),
        row("won", figures.iter().map(|it| format!("{} of {}", it.won, it.runs))),
        row("keys ÷ map known", players.iter().map(Results::ratio_to_map_known).map(ratio)),
        row("", players.iter().map(|_| format!("{:>9}{:>9}{:>9}", "mean", "median", "95th"))),
        spread("keys", 1.0, 0, |figures| figures.keys),
        spread("round trips", 1.0, 0, |figures| figures.round_trips),
        spread("cells walked", 1.0, 0, |figures| figures.cells_walked),
        spread("MB received", 1e6, 1, |figures| figures.bytes_received),
        spread("s on the link", 1.0, 2, |figures| figures.link_seconds),
        spread("ms in the bot", 1e-3, 1, |figures| figures.seconds),
    ])
}

/// `player` beside its `baseline`, maze by maze.
pub fn comparison(player: &Results, baseline: &Results) -> String {
    let percent = |share: f64| format!("{:+.1}%", 100.0 * share);
    let figure = |label, Change { change, interval, better, worse, tied }| {
        let change = change.map_or("-".into(), percent);
        let interval = interval.map_or("-".into(), |ends| ends.map(percent).join(" to "));
        row(label, [change, interval, better.to_string(), worse.to_string(), tied.to_string()])
    };
    let Comparison { mazes, keys, round_trips, link_seconds } =
        Comparison::of(&player.runs, &baseline.runs);
    let mut title = format!("{} against {}, maze by maze", player.bot, baseline.bot);
    if mazes < player.runs.len() {
        title += &format!("; the change is over the {mazes} that both escaped");
    }
    let table = aligned(&[
        row("", ["change", "95% interval", "better", "worse", "tied"]),
        figure("keys", keys),
        figure("round trips", round_trips),
        figure("s on the link", link_seconds),
    ]);
    format!("{title}\n{table}")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_tells_failures_apart_and_neither_the_log_nor_a_number_does() {
        let of = |stderr: &str| signature(&stderr.lines().map(String::from).collect::<Vec<_>>());
        assert_eq!(of("left\nKeyError: (3, 4)"), of("right\nright\nKeyError: (11, -1)"));
        assert_ne!(of("TypeError: x\nNode.js v20"), of("RangeError: y\nNode.js v20"));
        assert_ne!(of("no way on"), of("bad frame"));
    }
}
