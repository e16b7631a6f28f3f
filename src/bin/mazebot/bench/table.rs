//! A benchmark's results as a table with notes, and as CSV.

use mazebot::eval::bench::{Change, Comparison, Entry, Failure, Row};
use mazebot::eval::harness::{Figures, Spread};
use mazebot::text::printable;

const MAZES_NAMED: usize = 5;
const FAILURES_SHOWN: usize = 10;

pub fn table(entries: &[Entry]) -> String {
    let row = |label: &str, cell: &dyn Fn(&Entry) -> String| {
        let cells = entries.iter().map(|entry| format!("{:>30}", cell(entry)));
        format!("\n{label:<18}{}", String::from_iter(cells))
    };
    let spread = |label, unit: f64, decimals: usize, figure: fn(&Figures) -> Spread| {
        row(label, &|entry| {
            let Spread { mean, median, p95 } = figure(&entry.figures);
            [mean, median, p95].map(|value| format!("{:>9.decimals$}", value / unit)).concat()
        })
    };
    [
        row("bot", &|entry| entry.bot.to_owned()),
        row("won", &|entry| format!("{} of {}", entry.figures.won, entry.figures.runs)),
        row("keys ÷ map known", &|e| {
            e.ratio_to_map_known.map_or("-".into(), |r| format!("{r:.2}"))
        }),
        row("", &|_| format!("{:>9}{:>9}{:>9}", "mean", "median", "95th")),
        spread("keys", 1.0, 0, |figures| figures.keys),
        spread("round trips", 1.0, 0, |figures| figures.round_trips),
        spread("cells walked", 1.0, 0, |figures| figures.cells_walked),
        spread("MB received", 1e6, 1, |figures| figures.bytes_received),
        spread("s on the link", 1.0, 2, |figures| figures.link_seconds),
        spread("ms in the bot", 1e-3, 1, |figures| figures.seconds),
    ]
    .concat()
}

pub fn comparison(bot: &Entry, baseline: &Entry, comparison: &Comparison) -> String {
    let row = |label: &str, [change, interval, won, lost, tied]: [&str; 5]| {
        format!("\n{label:<18}{change:>12}{interval:>24}{won:>8}{lost:>8}{tied:>8}")
    };
    let percent = |share: f64| format!("{:+.1}%", 100.0 * share);
    let figure = |label, &Change { change, interval, won, lost, tied }: &Change| {
        let change = change.map_or("-".into(), percent);
        let interval = interval.map_or("-".into(), |ends| ends.map(percent).join(" to "));
        row(label, [&change, &interval, &won.to_string(), &lost.to_string(), &tied.to_string()])
    };
    let (Comparison { mazes, keys, round_trips, link_seconds }, runs) =
        (comparison, bot.figures.runs);
    let basis = match *mazes == runs {
        true => String::new(),
        false => format!("; the change is over the mazes that both escaped, {mazes} of {runs}"),
    };
    [
        format!("\n\n{} against {}, maze by maze{basis}", bot.bot, baseline.bot),
        row("", ["change", "95% interval", "won", "lost", "tied"]),
        figure("keys", keys),
        figure("round trips", round_trips),
        figure("s on the link", link_seconds),
    ]
    .concat()
}

/// Why `entry` lost its mazes, and where in them.
pub fn losses(entry: &Entry) -> String {
    let note = |Failure { reason, mazes, .. }: &Failure| {
        let named = mazes.iter().take(MAZES_NAMED).map(|(maze, place)| format!("{maze} {place}"));
        let more = (mazes.len() > MAZES_NAMED).then(|| "…".to_owned());
        let list = printable(&Vec::from_iter(named.chain(more)).join(", "));
        format!("\n\n{} lost {}: {reason}\n  {list}", entry.bot, mazes.len())
    };
    let failures = entry.failures();
    let more = (failures.len() > FAILURES_SHOWN).then(|| "\n\n--csv has the other losses.".into());
    failures.iter().take(FAILURES_SHOWN).map(note).chain(more).collect()
}

/// For each way in which `entry` lost: the first such maze, why, and the end of stderr there.
pub fn complaints(entry: &Entry) -> impl Iterator<Item = String> {
    entry.failures().into_iter().take(FAILURES_SHOWN).map(|Failure { reason, mazes, stderr }| {
        let others = match mazes.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let said =
            String::from_iter(stderr.iter().map(|line| format!("\nthe command said: {line}")));
        format!("{} lost {}{others}: {reason}{said}", entry.bot, printable(mazes[0].0))
    })
}

pub fn csv(entry: &Entry) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for row in &entry.results {
        let mut row: Row = row.clone();
        row.maze = path_in_a_cell(&row.maze);
        row.recording = row.recording.as_deref().map(path_in_a_cell);
        csv.serialize(row)?;
    }
    Ok(csv.into_inner()?)
}

fn path_in_a_cell(path: &str) -> String {
    // A spreadsheet would take such a name for a formula. `./` names the same file.
    let folder = if path.trim_start().starts_with(['=', '+', '-', '@']) { "./" } else { "" };
    folder.to_owned() + &printable(path)
}
