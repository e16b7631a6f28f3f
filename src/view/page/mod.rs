//! A run as one HTML page that needs no other file.
//!
//! Every figure and sentence is computed here and written into the page as JSON. The modules in
//! `script` only draw it; `script/data.js` has its types. They are typed by JSDoc, and `npm run
//! lint` checks them. `npm test` drives the page in Chromium.

mod deltas;
mod track;

use std::path::Path;

use serde_json::{Value, json};

use super::alignment::WhatIf;
use super::terminal::{SPEEDS, USUAL_LEVEL};
use super::theme;
use crate::analysis::{Analysis, Detour, Silence};
use crate::conversation::Outcome;
use crate::maze::{Decisions, Params, Stretch};
use crate::recording::Record;
use crate::summary::{Comparison, Source, Summary, Verdict, link_in_words};
use crate::text::{counted, printable};
pub use track::Track;

/// What the page and the tuning report have in common.
pub const BASE_STYLE: &str = include_str!("base.css");
/// They are joined into one module, so each import takes one line, and no two share a name.
const MODULES: [&str; 15] = [
    include_str!("script/data.js"),
    include_str!("script/dom.js"),
    include_str!("script/run.js"),
    include_str!("script/playhead.js"),
    include_str!("script/viewport.js"),
    include_str!("script/first-person.js"),
    include_str!("script/map.js"),
    include_str!("script/stage.js"),
    include_str!("script/alignment.js"),
    include_str!("script/timeline.js"),
    include_str!("script/plot.js"),
    include_str!("script/summary.js"),
    include_str!("script/controls.js"),
    include_str!("script/keys.js"),
    include_str!("script/main.js"),
];

/// One run on a page. Pages are passed round, so nothing here may name a folder.
pub struct Run {
    /// Its figures. Its flag, its reward and its own verdict are left out.
    pub summary: Summary,
    /// Its decisions, once they are filled in.
    pub decisions: Decisions,
    /// Other parameters to show beside those that made them.
    pub tried: Option<Params>,
    name: String,
    verdict: Verdict,
    track: Track,
}

/// The page of one run, or of two with their `comparison`.
pub fn html(runs: &[&Run], comparison: Option<&Comparison>) -> String {
    let (headline, subtitle) = match comparison {
        Some(comparison) => ("Two runs, side by side".into(), comparison.finding()),
        None => runs[0].heading(),
    };
    let data = json!({
        "headline": headline,
        "subtitle": subtitle,
        "figures": table(runs),
        "runs": runs.iter().map(|run| run.data()).collect::<Value>(),
        "firstShown": runs[0].first_shown().unwrap_or(1),
        "speeds": SPEEDS,
        "usualSpeed": USUAL_LEVEL,
        "side": deltas::SIDE,
        "theme": {
            "backdrop": theme::BACKDROP.0,
            "unknown": theme::UNKNOWN.0,
            "player": theme::PLAYER.0,
            "sky": theme::SKY.0,
            "ground": theme::GROUND.0,
            "fog": theme::FOG.0,
            "blind": theme::BLIND.0,
            "hues": theme::HUES.map(|hue| hue.0),
        },
    });
    // With no `<` in it, no text can end the element.
    let data = data.to_string().replace('<', "\\u003c");
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n')).map(str::trim_start);
    // Leaving out the indentation and the bodies of comments saves a fifth of the script.
    let is_code = |line: &&str| !["import ", "* ", "//"].iter().any(|it| line.starts_with(it));
    let script: String = lines.filter(is_code).collect();
    let style = [BASE_STYLE, include_str!("page.css")].concat();
    format!(include_str!("page.html"), style = style, data = data, script = script)
}

impl Run {
    /// As of the frame that `record` has reached, which ends the `track`.
    pub fn of(record: &Record, mut track: Track, source: Source) -> Self {
        track.close(record);
        let summary = Summary::of(record, source);
        let path = source.path.and_then(Path::file_name).map(Path::new);
        let name = path.map_or("a live run".into(), |name| name.display().to_string());
        let verdict = Verdict::of(record, &summary.figures, Source { path, ..source });
        Self { summary, decisions: Decisions::default(), tried: None, name, verdict, track }
    }

    fn what_if(&self) -> Option<WhatIf<'_>> {
        WhatIf::of(&self.decisions, self.tried, Some(self.summary.figures.frames))
    }

    /// The frame of `--frame`, or else the first decision that changes, or a drunk pilot's first.
    fn first_shown(&self) -> Option<u64> {
        let first_change = self.what_if().and_then(|it| it.changed.first().copied());
        let first = self.decisions.list(None).next().filter(|_| self.decisions.is_drunk());
        self.summary.figures.as_of.or(first_change).or(first.map(|decision| decision.frame))
    }

    /// The headline of a page with this run alone, and the line under it.
    fn heading(&self) -> (String, String) {
        let Analysis { outcome, as_of, position, frames, keys, .. } = self.summary.figures;
        let trips = self.summary.figures.round_trips.map(|trips| counted(trips, "round trip"));
        let spent = match keys.zip(trips) {
            Some((keys, trips)) => format!("{} and {trips}", counted(keys, "key")),
            None => counted(frames, "frame"),
        };
        let ending = match (as_of, position) {
            (Some(frame), _) => format!("As of frame {frame},"),
            _ if outcome == Some(Outcome::Won) => "Escaped".to_owned(),
            (_, Some(cell)) => format!("Last seen at {cell}"),
            _ => "Stopped".to_owned(),
        };
        let reason = self.summary.reason.as_ref().map_or(String::new(), |it| format!(" · {it}"));
        (format!("{ending} after {spent}"), printable(&format!("{}{reason}", self.name)))
    }

    /// The script's `RunData`.
    fn data(&self) -> Value {
        let detour = |&Detour { from, first_frame, dead_frame, last_frame, .. }| {
            let text = format!("From {from}: frames {first_frame} to {last_frame}");
            json!({ "first": first_frame, "last": last_frame, "text": text, "dead": dead_frame })
        };
        let circles = |Stretch { place, first_frame, last_frame }| {
            let text = format!("At {place}: frames {first_frame} to {last_frame}");
            json!({ "first": first_frame, "last": last_frame, "text": text })
        };
        let silence = |Silence { frame, seconds, .. }| {
            let text = format!("{seconds:.2} s before frame {frame}");
            json!({ "first": frame, "last": frame, "text": text })
        };
        let Summary { figures, warnings, .. } = &self.summary;
        let mut silences = figures.silences.clone();
        silences.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let findings = json!({
            "name": printable(&self.name),
            "verdict": self.verdict,
            "link": link_in_words(&figures.link),
            "warnings": warnings.iter().map(|warning| printable(warning)).collect::<Value>(),
            "detours": self.track.detours.iter().map(detour).collect::<Value>(),
            "circles": figures.circles.into_iter().map(circles).collect::<Value>(),
            "silences": silences.into_iter().map(silence).collect::<Value>(),
        });
        self.track.data(findings, self.what_if())
    }
}

/// Rows of a label and each run's figure, without those that no run tells.
fn table(runs: &[&Run]) -> Value {
    let columns: Vec<_> = runs.iter().map(|run| run.summary.rows()).collect();
    let figures = |row: usize| columns.iter().map(move |column| column[row].1.as_deref());
    let cells = |row| figures(row).map(|figure| figure.unwrap_or("–"));
    let labels = columns[0].iter().map(|&(label, _)| label).enumerate();
    let told = labels.filter(|&(row, _)| figures(row).any(|figure| figure.is_some()));
    told.map(|(row, label)| [label].into_iter().chain(cells(row)).collect::<Value>()).collect()
}
