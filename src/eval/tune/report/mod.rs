//! A study as one HTML page that needs no other file and runs no script.

mod charts;

use super::search::{Standing, Trial};
use super::sensitivity::{self, Sensitivity, Sweep};
use super::validation::Verdict;
use super::{Findings, Objective, Score, Study};
use crate::eval::stats::Paired;
use crate::view::page::BASE_STYLE;

const STYLE: &str = include_str!("style.css");
const KEY: &str = "<p class=key><i class=lead>●</i> took the lead <i class=finished>●</i> \
                   played every maze <i>○</i> dropped out";

pub struct Page<'a> {
    pub study: &'a Study,
    pub findings: &'a Findings,
    pub sensitivity: &'a Sensitivity,
    /// Plain sentences on what the recordings showed.
    pub recordings: &'a [String],
}

impl Page<'_> {
    pub fn to_html(&self) -> String {
        let validation = &self.findings.validation;
        let (headline, evidence) = (validation.headline(), validation.evidence());
        let advice =
            validation.advice(self.study).map(|advice| format!("<p>{}</p>", prose(advice)));
        let advice = advice.unwrap_or_default();
        let sections = [
            self.before_and_after(),
            self.trade_off(),
            self.history(),
            self.sweeps(),
            self.heat_map(),
            self.sources(),
        ];
        format!(
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content='width=device-width, initial-scale=1'>\n\
             <title>mazebot tune: {headline}</title>\n<style>\n{BASE_STYLE}{STYLE}</style>\n\
             <header><p class=brand>mazebot tune</p><h1>{headline}</h1><p>{evidence}</p>{advice}\
             <p class=note>{}</p></header>\n<main>\n{}</main>\n</html>\n",
            self.study.in_words().join("<br>"),
            sections.concat()
        )
    }

    fn before_and_after(&self) -> String {
        let (start, best) = (&self.findings.validation.start, &self.findings.validation.best);
        let unit = self.unit();
        let is_better = self.findings.validation.verdict == Verdict::Better;
        let card = |name: &str, score: &Score| {
            let class = if is_better && name == "best" { "card best" } else { "card" };
            let Score { mean_cost, mean_keys, mean_round_trips, won, runs, .. } = score;
            format!(
                "<div class='{class}'>{name}<b>{mean_cost:.1}</b>{unit} a maze, {won} of {runs} won\
                 <br>{mean_keys:.0} keys, {mean_round_trips:.0} round trips</div>"
            )
        };
        let row = |axis: &super::Axis| {
            let [old, new] = [start, best].map(|score| axis.spec.text(&score.params()));
            let range = match axis.is_free() {
                true => format!("{} to {}", axis.range.start(), axis.range.end()),
                false => "fixed".to_owned(),
            };
            format!(
                "<tr{}><td><code>{}</code><td>{old}<td>{new}<td>{range}<td>{}",
                if old == new { "" } else { " class=changed" },
                axis.spec.name,
                prose(axis.spec.meaning)
            )
        };
        let body = format!(
            "<div class=pair><div>{}{}</div>{}</div><div class=scrolls><table class=params>\
             <tr><th>parameter<th>start<th>best<th>range<th>meaning{}</table></div>",
            card("start", start),
            card("best", best),
            charts::maze_by_maze(&start.costs, &best.costs, unit),
            String::from_iter(self.study.space.axes().iter().map(row))
        );
        let note = format!(
            "Each dot is a maze that the search never saw; below the line, the best parameters \
             saved {unit}. A lost maze counts as {} keys, and as many round trips.",
            self.study.evaluator.keys_of_a_loss()
        );
        section("Before and after", &note, &body)
    }

    fn unit(&self) -> &'static str {
        self.study.evaluator.objective.unit()
    }

    fn trade_off(&self) -> String {
        let (trials, evaluator) = (&self.findings.trials, &self.study.evaluator);
        let change = |trial: &Trial, objective| {
            let [own, start] =
                [trial, &trials[0]].map(|it| evaluator.costs_by(objective, &it.runs));
            Paired::new(&own, &start).change()
        };
        let point = |trial: &Trial| {
            ((change(trial, Objective::Keys), change(trial, Objective::RoundTrips)), trial.standing)
        };
        let fits = |((keys, round_trips), _): &(_, _)| *keys < 1.0 && *round_trips < 3.0;
        let points = Vec::from_iter(trials.iter().map(point).filter(fits));
        let note = format!(
            "Each trial beside the start, on the mazes that both played. The lower left edge is \
             what can be had: along it, round trips are bought with keys. {} of {} trials are shown.",
            points.len(),
            trials.len()
        );
        section("Keys against round trips", &note, &(charts::trade_off(&points) + KEY + "</p>"))
    }

    fn history(&self) -> String {
        let trials = &self.findings.trials;
        let dropped = trials.iter().filter(|trial| trial.standing == Standing::DroppedOut).count();
        let played: usize = trials.iter().map(|trial| trial.runs.len()).sum();
        let note = format!(
            "Of {} trials, {dropped} dropped out early, and the search took {played} of a \
             possible {} runs. A drop-out's cost is scaled up from the mazes that it played.",
            trials.len(),
            trials.len() * self.study.mazes
        );
        let chart = charts::history(trials, self.unit());
        section("The search", &note, &(chart + KEY + " <i>▲</i> off the chart</p>"))
    }

    fn sweeps(&self) -> String {
        let best = &self.findings.validation.best.params();
        let figure = |sweep: &Sweep| {
            let chart =
                charts::sweep(sweep, (sweep.spec.get)(best).unwrap_or(*sweep.spec.range.start()));
            format!(
                "<figure><figcaption><code>{}</code></figcaption>{chart}</figure>",
                sweep.spec.name
            )
        };
        let note = format!(
            "The change in {} when one parameter leaves its best value (green), on {} unseen \
             mazes; a percent or two is noise. The strongest comes first, and scales differ.",
            self.unit(),
            sensitivity::MAZES
        );
        let figures = String::from_iter(self.sensitivity.sweeps.iter().map(figure));
        section("Each parameter's effect", &note, &format!("<div class=sweeps>{figures}</div>"))
    }

    fn heat_map(&self) -> String {
        let [rows, columns, ..] = &self.sensitivity.sweeps[..] else { return String::new() };
        let best = &self.findings.validation.best.params();
        let (down, across) = (rows.spec, columns.spec);
        let mut table = format!(
            "<div class=scrolls><table class=heat><tr><th><th colspan={}><code>{}</code><tr><th><code>{}</code>",
            columns.points.len(),
            across.name,
            down.name
        );
        table.extend(columns.points.iter().map(|(value, _)| format!("<th>{value}")));
        for (&(y, _), changes) in rows.points.iter().zip(&self.sensitivity.grid) {
            table += &format!("<tr><th>{y}");
            for (&(x, _), &change) in columns.points.iter().zip(changes) {
                let is_best = (Some(x), Some(y)) == ((across.get)(best), (down.get)(best));
                table +=
                    &if is_best { "<td class=best>best".to_owned() } else { heat_cell(change) };
            }
        }
        let note = format!("The change in {} when both move, on the same mazes.", self.unit());
        section("The two that matter most", &note, &(table + "</table></div>"))
    }

    fn sources(&self) -> String {
        if self.recordings.is_empty() {
            return String::new();
        }
        let items = self.recordings.iter().map(|words| format!("<li>{}", escaped(words)));
        let note = "What they showed.";
        section("The recordings", note, &format!("<ul>{}</ul>", String::from_iter(items)))
    }
}

fn section(title: &str, note: &str, body: &str) -> String {
    format!("<section><h2>{title}</h2><p class=note>{note}</p>\n{body}</section>\n")
}

/// Orange for a cost and green for a saving, at full strength when the cost trebles.
fn heat_cell(change: Option<f64>) -> String {
    let Some(change) = change else { return "<td>".to_owned() };
    let strength = (change.ln_1p().abs() / 3_f64.ln()).powf(0.7).min(1.0);
    let colour = if change < 0.0 { "13,128,104" } else { "232,104,44" };
    format!("<td style='background:rgba({colour},{strength:.2})'>{:+.0}%", 100.0 * change)
}

/// `text`, with what it has in backticks as code.
fn prose(text: &str) -> String {
    let pieces = text.split('`').map(escaped).zip([false, true].into_iter().cycle());
    pieces
        .map(|(piece, is_code)| if is_code { format!("<code>{piece}</code>") } else { piece })
        .collect()
}

fn escaped(text: &str) -> String {
    crate::text::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
