//! A run's figures in words. The command prints them, and the page shows the same.

mod verdict;

use std::fmt;

use serde::Serialize;

use crate::analysis::{Analysis, Detour, LinkFigures};
use crate::maze::Stretch;
use crate::recording::{BuiltInGame, Record, Replay};
use crate::text::counted;
pub use verdict::{Source, Verdict};

/// Where a run's keys and time went, what its link did, and what would help.
///
/// It displays as `mazebot replay` prints it, and serializes with the same fields as its `--json`.
/// What the recording does not tell is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// How the run ended, or `unfinished`.
    pub outcome: String,
    /// Why it was lost.
    pub reason: Option<String>,
    /// The flag, if the reward holds one.
    pub flag: Option<String>,
    /// All that the server said after the win.
    pub reward: Option<String>,
    /// The figures.
    #[serde(flatten)]
    pub figures: Analysis,
    /// The largest cost, and what would help.
    pub verdict: Verdict,
    /// What is damaged or missing in the recording, and where.
    pub warnings: Vec<String>,
    /// How many games the file is known to hold.
    pub games: u64,
    game: u64,
    format: String,
    seed: Option<u64>,
    built_in: Option<BuiltInGame>,
}

impl Replay {
    /// What the frames so far have cost, and why.
    ///
    /// ```
    /// let file = std::fs::File::open("recordings/default.cast.zst")?;
    /// let mut replay = mazebot::Replay::open(file)?;
    /// replay.by_ref().try_for_each(|frame| frame.map(drop))?;
    /// let summary = replay.summary();
    /// assert!(summary.figures.wasted_keys < summary.figures.keys);
    /// assert!(summary.verdict.text.starts_with("Wrong branches took"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn summary(&self) -> Summary {
        Summary::of(&self.record, Source::default())
    }
}

impl Summary {
    /// As of the frame that `record` has reached. The verdict's command reads it from `source`.
    pub fn of(record: &Record, source: Source) -> Self {
        let (figures, header) = (Analysis::of(record), record.header.as_ref());
        let reward = record.reward();
        Self {
            outcome: figures.outcome.map_or("unfinished".to_owned(), |known| known.to_string()),
            reason: record.defeat().map(Into::into),
            flag: reward.flag().map(Into::into),
            reward: reward.text().map(Into::into),
            verdict: Verdict::of(record, &figures, source),
            figures,
            warnings: record.warnings.clone(),
            games: record.game,
            game: record.game,
            format: record.format.to_string(),
            seed: header.and_then(|header| header.seed),
            built_in: header.and_then(|header| header.built_in.clone()),
        }
    }

    /// The rows of a table: a label, and the figure if the run tells it. A part is indented.
    pub fn rows(&self) -> Vec<(&'static str, Option<String>)> {
        let count = |count: Option<u64>| count.map(|count| count.to_string());
        let seconds = |seconds: Option<f64>| seconds.map(|seconds| format!("{seconds:.2}"));
        let figures = &self.figures;
        let mut rows = vec![
            ("outcome", Some(self.ending())),
            ("last position", figures.position.map(|cell| cell.to_string())),
            ("frames", count(Some(figures.frames))),
            ("keys", count(figures.keys)),
            ("round trips", count(figures.round_trips)),
            ("seconds", seconds(figures.seconds)),
        ];
        rows.extend(parts_of_time(figures).map(|(label, _, part)| (label, seconds(part))));
        rows.push(("cells walked", count(Some(figures.cells_walked))));
        rows.push(("wasted keys", count(figures.wasted_keys)));
        rows.extend(parts_of_waste(figures).map(|(label, _, part)| (label, count(part))));
        rows
    }

    fn ending(&self) -> String {
        self.figures.as_of.map_or(self.outcome.clone(), |frame| format!("as of frame {frame}"))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { figures: figures @ Analysis { cells_known, .. }, format, .. } = self;
        let (frames, walked) =
            (counted(figures.frames, "frame"), counted(figures.cells_walked, "cell"));
        let ending = self.ending();
        let reason = self.reason.as_ref().map_or(String::new(), |reason| format!(" ({reason})"));
        let last_seen = figures.position.map_or(String::new(), |cell| format!(", last at {cell}"));
        let recoveries = figures.recoveries.map_or(String::new(), |count| {
            format!(", {count} {}", if count == 1 { "recovery" } else { "recoveries" })
        });
        writeln!(
            f,
            "Outcome: {ending}{reason}. {frames}{last_seen}; {walked} walked, {cells_known} known\
             {recoveries} ({format})."
        )?;
        let keys = figures.keys.zip(figures.round_trips);
        let spent = [
            keys.map(|(keys, trips)| format!("{keys} keys in {trips} round trips")),
            figures.seconds.map(|seconds| format!("{seconds:.2} s")),
        ];
        let time = parts_of_time(figures).map(|(_, what, it)| Some(format!("{:.2} s {what}", it?)));
        let waste = parts_of_waste(figures).map(|(_, what, it)| Some(format!("{} {what}", it?)));
        // The link's own line has said that.
        let waste = waste.map(|part| part.filter(|part| part != "0 to the link"));
        let wasted = figures.wasted_keys.zip(listed(waste));
        for (label, words) in [
            ("Spent", listed(spent)),
            ("Link", link_in_words(&figures.link)),
            ("Time", listed(time)),
            ("Wasted", wasted.map(|(total, parts)| format!("{total} keys; {parts}"))),
        ] {
            words.map_or(Ok(()), |words| writeln!(f, "{label}: {words}."))?;
        }
        if let Some(Stretch { place, first_frame, last_frame }) = figures.circles {
            writeln!(f, "Circles at {place}: frames {first_frame} to {last_frame}.")?;
        }
        for Detour { from, first_frame, dead_frame, last_frame, keys } in &figures.detours {
            let cost = keys.map_or(String::new(), |keys| format!(", {keys} keys"));
            let dead = dead_frame.map_or(String::new(), |it| format!("; seen to be dead at {it}"));
            writeln!(f, "Detour from {from}: frames {first_frame} to {last_frame}{cost}{dead}.")?;
        }
        write!(f, "{}", self.verdict)
    }
}

/// A second run, and how it relates to the first.
#[derive(Serialize)]
pub struct Comparison<'a> {
    /// The second run.
    pub against: &'a Summary,
    /// The first frame that they do not share, if there is one.
    pub parting_frame: Option<u64>,
    /// `None` if they have seen too little in common to tell.
    pub same_maze: Option<bool>,
    /// The frame after which nothing was compared.
    #[serde(skip)]
    pub up_to: Option<u64>,
}

impl Comparison<'_> {
    /// How the runs relate, as a sentence.
    pub fn finding(&self) -> String {
        match (self.parting_frame, self.up_to) {
            _ if self.same_maze == Some(false) => {
                "The runs are in different mazes, so their figures say little of the players."
                    .into()
            }
            (Some(frame), _) => format!("The runs part at frame {frame}."),
            (None, Some(frame)) => format!("The runs are the same up to frame {frame}."),
            (None, None) => "The runs are the same in every frame.".into(),
        }
    }
}

/// What the link did, as a phrase. Returns `None` if nothing is known of it.
pub fn link_in_words(link: &LinkFigures) -> Option<String> {
    let fault = |share: Option<f32>, what| {
        share.filter(|&it| it > 0.0).map(|it| format!("{} of keys {what}", verdict::percent(it)))
    };
    let pauses = |(count, seconds): (u64, f64)| match count {
        0 => "no pause".to_owned(),
        _ => format!("{} of {seconds:.1} s in all", counted(count, "pause")),
    };
    listed([
        link.rtt_ms.map(|millis| format!("{millis} ms a round trip")),
        link.mbits.map(verdict::rate),
        fault(link.lost_keys, "lost"),
        fault(link.dropped_keys, "dropped"),
        fault(link.repeated_keys, "doubled"),
        link.is_faultless().then(|| "no key lost, dropped or doubled".to_owned()),
        link.pauses.zip(link.paused_seconds).map(pauses),
    ])
}

/// A part of a figure: its label in a table, its words in a sentence, and its size if that is
/// known.
type Part<T> = (&'static str, &'static str, Option<T>);

fn parts_of_time(Analysis { time, .. }: &Analysis) -> [Part<f64>; 4] {
    [
        ("  in round trips", "in round trips", time.round_trips),
        ("  in silences", "in silences", time.silences),
        ("  for frames", "for frames on their way", time.frames),
        ("  for thinking", "for thinking", time.bot),
    ]
}

fn parts_of_waste(Analysis { waste, .. }: &Analysis) -> [Part<u64>; 6] {
    [
        ("  wrong branches", "on wrong branches", waste.map(|it| it.wrong_branches)),
        ("  the link", "to the link", waste.and_then(|it| it.link)),
        ("  blind keys", "on blind keys", waste.map(|it| it.blind).filter(|&keys| keys > 0)),
        ("  bumps", "on bumps", waste.map(|it| it.bumps)),
        ("  recovery", "on recovery", waste.and_then(|it| it.recovery)),
        ("  other", "otherwise", waste.map(|it| it.other)),
    ]
}

fn listed(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    parts.into_iter().flatten().reduce(|list, part| format!("{list}, {part}"))
}
