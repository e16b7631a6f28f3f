//! A run as one HTML page that needs no other file.
//!
//! Every figure and sentence is computed here and written into the page as JSON. The modules in
//! `script` only draw it; `script/data.js` has its types.

mod deltas;
mod findings;
mod layers;
mod track;

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::terminal::{SPEEDS, USUAL_LEVEL};
use super::theme;
use crate::summary::Comparison;
pub use findings::Findings;
pub use track::Track;

/// What the page and the tuning report have in common.
pub const BASE_STYLE: &str = include_str!("base.css");
const STYLE: &str = include_str!("page.css");
const BODY: &str = include_str!("body.html");
/// They are joined into one module, so each import takes one line, and no two share a name.
const MODULES: [&str; 14] = [
    include_str!("script/data.js"),
    include_str!("script/dom.js"),
    include_str!("script/run.js"),
    include_str!("script/playhead.js"),
    include_str!("script/viewport.js"),
    include_str!("script/first-person.js"),
    include_str!("script/map.js"),
    include_str!("script/stage.js"),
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

#[derive(Serialize)]
pub struct Run<'a> {
    pub findings: Findings<'a>,
    #[serde(flatten)]
    pub track: &'a Track,
}

/// Writes the page of one run, or of two with their `comparison`. It opens at frame `first_shown`.
pub fn write(
    runs: &[Run],
    comparison: Option<&Comparison>,
    first_shown: u64,
    file: &mut dyn Write,
) -> io::Result<()> {
    let findings = Vec::from_iter(runs.iter().map(|run| &run.findings));
    let (headline, subtitle) = match comparison {
        Some(comparison) => ("Two runs, side by side".into(), comparison.finding()),
        None => findings[0].heading(),
    };
    let data = json!({
        "headline": headline,
        "subtitle": subtitle,
        "figures": findings::table(&findings),
        "runs": runs,
        "firstShown": first_shown,
        "speeds": SPEEDS,
        "usualSpeed": USUAL_LEVEL,
        "side": layers::SIDE,
        "theme": {
            "backdrop": theme::BACKDROP.0,
            "unknown": theme::UNKNOWN.0,
            "player": theme::PLAYER.0,
            "sky": theme::SKY.0,
            "ground": theme::GROUND.0,
            "fog": theme::FOG.0,
            "hues": theme::HUES.map(|hue| hue.0),
        },
    });
    // With no `<` in it, no text can end the element.
    let data = data.to_string().replace('<', "\\u003c");
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script = String::from_iter(lines.filter(|line| !line.starts_with("import ")));
    write!(
        file,
        "{HEAD}\n<style>\n{BASE_STYLE}{STYLE}</style>\n{BODY}\
         <script id=data type=application/json>{data}</script>\n\
         <script type=module>\n{script}</script>\n</html>\n"
    )
}
