//! The page's words about a whole run.

use serde::Serialize;

use crate::analysis::{Analysis, Silence};
use crate::maze::bot::Outcome;
use crate::maze::mapper::{Circles, Detour, Mapper};
use crate::summary::{Summary, Verdict, link_in_words};
use crate::text::{counted, printable};

/// The script's `Findings`.
#[derive(Serialize)]
pub struct Findings<'a> {
    name: String,
    verdict: &'a Verdict,
    link: Option<String>,
    flag: Option<String>,
    warnings: Vec<String>,
    circles: Vec<Span>,
    silences: Vec<Span>,
    #[serde(skip)]
    summary: &'a Summary,
}

/// Frames to mark on the timeline, and to link to.
#[derive(Serialize)]
pub struct Span {
    first: u64,
    last: u64,
    text: String,
}

impl<'a> Findings<'a> {
    pub fn new(name: &str, summary: &'a Summary, verdict: &'a Verdict) -> Self {
        let circles = |Circles { place, first_frame: first, last_frame: last }| Span {
            first,
            last,
            text: format!("At {place}: frames {first} to {last}"),
        };
        let silence = |Silence { frame, seconds, .. }| Span {
            first: frame,
            last: frame,
            text: format!("{seconds:.2} s before frame {frame}"),
        };
        let mut silences = summary.figures.silences.clone();
        silences.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        Self {
            name: printable(name),
            verdict,
            link: link_in_words(&summary.figures.link),
            flag: summary.flag.as_deref().map(printable),
            warnings: summary.warnings.iter().map(|warning| printable(warning)).collect(),
            circles: summary.figures.circles.into_iter().map(circles).collect(),
            silences: silences.into_iter().map(silence).collect(),
            summary,
        }
    }

    /// The headline of a page with this run alone, and the line under it.
    pub fn heading(&self) -> (String, String) {
        let Summary {
            reason, figures: Analysis { position, frames, keys, round_trips, .. }, ..
        } = self.summary;
        let spent = match keys.zip(*round_trips) {
            Some((keys, trips)) => {
                format!("{} and {}", counted(keys, "key"), counted(trips, "round trip"))
            }
            None => counted(*frames, "frame"),
        };
        let ending = match position {
            _ if self.summary.outcome == Outcome::Won.to_string() => "Escaped".to_owned(),
            Some(cell) => format!("Last seen at {cell}"),
            None => "Stopped".to_owned(),
        };
        let reason = reason.as_ref().map_or(String::new(), |it| format!(" · {}", printable(it)));
        (format!("{ending} after {spent}"), format!("{}{reason}", self.name))
    }
}

/// All of them, the longest first. A summary lists only three.
pub fn detours(run: &Mapper) -> Vec<Span> {
    let span = |detour @ Detour { from, first_frame: first, last_frame: last }| Span {
        first,
        last,
        text: format!("From {from}: {} frames, {first} to {last}", detour.frames()),
    };
    run.trail().detours().into_iter().map(span).collect()
}

/// Rows of a label and each run's figure, without those that no run tells.
pub fn table(runs: &[&Findings]) -> Vec<Vec<String>> {
    let columns = Vec::from_iter(runs.iter().map(|run| run.summary.rows()));
    let row = |(index, (label, _)): (usize, &(&str, _))| {
        let figures = columns.iter().map(|column| column[index].1.as_deref());
        let row = [*label].into_iter().chain(figures.clone().map(|it| it.unwrap_or("–")));
        figures.flatten().next().map(|_| row.map(Into::into).collect())
    };
    columns[0].iter().enumerate().filter_map(row).collect()
}
