//! A benchmark's results as a table with notes, and as CSV.

use serde_json::Value;

use crate::table::{aligned, row};
use mazebot::eval::bench::{Change, Comparison, Failure, Results};
use mazebot::eval::{Figures, Spread};
use mazebot::text::printable;

const MAZES_NAMED: usize = 5;
const FAILURES_SHOWN: usize = 10;
const CSV_COLUMNS: &str =
    "maze,seed,won,keys,round_trips,cells_walked,bytes_received,link_seconds,reason,recording";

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

/// For each way in which `player` lost: a note on why and where, and what a command said of it.
pub fn losses(player: &Results) -> Vec<(String, String)> {
    let note = |(index, Failure { run, mazes })| {
        if index == FAILURES_SHOWN {
            return ("--csv has the other losses.".to_owned(), String::new());
        }
        let named = mazes.iter().take(MAZES_NAMED).map(|(maze, place)| format!("{maze} {place}"));
        let list = printable(&named.collect::<Vec<_>>().join(", "));
        let more = if mazes.len() > MAZES_NAMED { ", …" } else { "" };
        let reason = run.reason.as_deref().unwrap_or_default();
        let said = run.stderr.iter().map(|line| format!("\nthe command said: {line}")).collect();
        (format!("{} lost {}: {reason}\n  {list}{more}", player.bot, mazes.len()), said)
    };
    player.failures(FAILURES_SHOWN + 1).into_iter().enumerate().map(note).collect()
}

pub fn csv(player: &Results) -> anyhow::Result<Vec<u8>> {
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
    for row in player.rows() {
        csv.write_record(CSV_COLUMNS.split(',').map(|column| cell(&row[column])))?;
    }
    Ok(csv.into_inner()?)
}
