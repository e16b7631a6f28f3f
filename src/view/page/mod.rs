//! A run as one HTML page that needs no other file.
//!
//! Every figure and sentence is computed here and written into the page as JSON. The modules in
//! `script` only draw it; `script/data.js` has its types. They are typed by JSDoc, and `npm run lint`
//! checks them. `npm test` drives the page in Chromium.

mod deltas;
mod track;

use std::io::{self, Write};

use serde_json::{Value, json};

use super::terminal::{SPEEDS, USUAL_LEVEL};
use super::theme;
use crate::analysis::{Analysis, Detour, Silence};
use crate::conversation::Outcome;
use crate::maze::decisions::Decisions;
use crate::maze::mapper::Circles;
use crate::maze::pilot::{Params, PilotKind};
use crate::summary::{Comparison, Summary, Verdict, link_in_words};
use crate::text::{counted, printable};
pub use track::Track;

/// What the page and the tuning report have in common.
pub const BASE_STYLE: &str = include_str!("base.css");
const STYLE: &str = include_str!("page.css");
const BODY: &str = include_str!("body.html");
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
const HEAD: &str = "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
    <meta name=viewport content='width=device-width, initial-scale=1'>\n\
    <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; \
    script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n\
    <link rel=icon href=data:,>\n<title>mazebot replay</title>";

/// One run on a page. Pages are passed round, so nothing here may name a folder.
pub struct Run<'a> {
    /// What to call it.
    pub name: &'a str,
    /// Its figures. Its flag, its reward and its own verdict are left out.
    pub summary: &'a Summary,
    /// The verdict to show.
    pub verdict: &'a Verdict,
    /// Its frames.
    pub track: &'a Track,
    /// Its decisions.
    pub decisions: &'a Decisions,
    /// Other parameters to show beside those that made them.
    pub tried: Option<Params>,
}

/// Writes the page of one run, or of two with their `comparison`.
pub fn write(
    runs: &[Run],
    comparison: Option<&Comparison>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let (headline, subtitle) = match comparison {
        Some(comparison) => ("Two runs, side by side".into(), comparison.finding()),
        None => runs[0].heading(),
    };
    let data = json!({
        "headline": headline,
        "subtitle": subtitle,
        "figures": table(runs),
        "runs": runs.iter().map(Run::data).collect::<Value>(),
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
    write!(
        file,
        "{HEAD}\n<style>\n{BASE_STYLE}{STYLE}</style>\n{BODY}\
         <script id=data type=application/json>{data}</script>\n\
         <script type=module>\n{script}</script>\n</html>\n"
    )
}

impl Run<'_> {
    /// The frame of `--frame`, or else the first decision that changes, or a drunk pilot's first.
    fn first_shown(&self) -> Option<u64> {
        let mut decisions = self.decisions.list(self.tried.as_ref());
        let first = match self.tried {
            Some(tried) => decisions.find(|decision| decision.is_changed_by(&tried)),
            None => decisions
                .find(|_| self.decisions.bot().is_some_and(|it| it.pilot == PilotKind::Drunk)),
        };
        self.summary.figures.as_of.or(first.map(|decision| decision.frame))
    }

    /// The headline of a page with this run alone, and the line under it.
    fn heading(&self) -> (String, String) {
        let Analysis { outcome, as_of, position, frames, keys, round_trips, .. } =
            self.summary.figures;
        let spent = match keys.zip(round_trips) {
            Some((keys, trips)) => {
                format!("{} and {}", counted(keys, "key"), counted(trips, "round trip"))
            }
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
        let span = |first: u64, last: u64, text: String, dead: Option<u64>| json!({ "first": first, "last": last, "text": text, "dead": dead });
        let detour =
            |&Detour { from, first_frame: first, dead_frame, last_frame: last, .. }| {
                span(first, last, format!("From {from}: frames {first} to {last}"), dead_frame)
            };
        let circles = |Circles { place, first_frame: first, last_frame: last }| {
            span(first, last, format!("At {place}: frames {first} to {last}"), None)
        };
        let silence = |Silence { frame, seconds, .. }| {
            span(frame, frame, format!("{seconds:.2} s before frame {frame}"), None)
        };
        let Summary { figures, warnings, .. } = self.summary;
        let mut silences = figures.silences.clone();
        silences.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let findings = json!({
            "name": printable(self.name),
            "verdict": self.verdict,
            "link": link_in_words(&figures.link),
            "warnings": warnings.iter().map(|warning| printable(warning)).collect::<Value>(),
            "detours": self.track.detours.iter().map(detour).collect::<Value>(),
            "circles": figures.circles.into_iter().map(circles).collect::<Value>(),
            "silences": silences.into_iter().map(silence).collect::<Value>(),
        });
        self.track.data(findings, self.decisions, self.tried)
    }
}

/// Rows of a label and each run's figure, without those that no run tells.
fn table(runs: &[Run]) -> Vec<Vec<String>> {
    let columns: Vec<_> = runs.iter().map(|run| run.summary.rows()).collect();
    let row = |(index, (label, _)): (usize, &(&str, _))| {
        let figures = columns.iter().map(|column| column[index].1.as_deref());
        let row = [*label].into_iter().chain(figures.clone().map(|it| it.unwrap_or("–")));
        figures.flatten().next().map(|_| row.map(Into::into).collect())
    };
    columns[0].iter().enumerate().filter_map(row).collect()
}
