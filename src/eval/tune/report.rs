//! A study as one HTML page that needs no other file and runs no script.
//!
//! Green means a saving that is beyond luck, and nothing else.

use rayon::prelude::*;

use super::charts::{Dot, scatter};
use super::search::Trial;
use super::space::Axis;
use super::{Findings, Objective, Score, Study, Verdict};
use crate::eval::Paired;
use crate::eval::scenario::Calibration;
use crate::maze::pilot::{ParamSpec, Params};
use crate::view::page::BASE_STYLE;

const STYLE: &str = include_str!("report.css");
const LEGEND: &str = "<p class=legend><i class=lead>●</i> took the lead <i class=finished>●</i> \
                      played every maze <i>○</i> dropped out</p>";
/// Enough to show an effect of several percent.
const EFFECT_MAZES: usize = 8;
/// In standard errors. Of the sixty or so effects on a page, seldom one gets this far by luck.
const CLEAR_EFFECT: f64 = 4.5;
/// In percent. Hopeless trials would flatten all the others.
const MOST_CHANGE_SHOWN: f64 = 50.0;

/// All that the page shows. It is made to be passed round, so no text may name a folder.
pub struct Report<'a> {
    /// What was asked.
    pub study: &'a Study,
    /// What was found.
    pub findings: &'a Findings,
    /// The runs that the study follows.
    pub recordings: &'a [Calibration],
    /// The next steps, each a purpose and its command.
    pub commands: &'a [(&'a str, String)],
}

impl Report<'_> {
    /// Measures each parameter's effect by playing, and draws the page. Returns `None` after Ctrl-C.
    pub fn to_html(&self) -> Option<String> {
        let [headline, evidence] = &self.findings.words;
        let setting = self
            .study
            .in_words()
            .into_iter()
            .chain(self.recordings.iter().map(ToString::to_string));
        let setting: Vec<_> = setting.map(|line| escaped(&line)).collect();
        let sections = [self.before_and_after(), self.search(), self.effects()?, self.next_steps()];
        Some(format!(
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content='width=device-width, initial-scale=1'>\n\
             <title>mazebot tune: {headline}</title>\n<style>\n{BASE_STYLE}{STYLE}</style>\n\
             <header><p class=brand>mazebot tune</p><h1>{headline}</h1><p>{evidence}</p>\
             <p class=note>{}</p></header>\n<main>\n{}</main>\n</html>\n",
            setting.join("<br>"),
            sections.concat()
        ))
    }

    fn before_and_after(&self) -> String {
        let Findings { verdict, start, best, .. } = self.findings;
        let (objective, unit) = (self.study.objective, self.study.objective.unit());
        let tint = if *verdict == Verdict::Better { "best" } else { "plain" };
        let card =
            |name, class, Score { mean_cost, mean_keys, mean_round_trips, won, runs, .. }: &_| {
                format!(
                    "<div class='card {class}'>{name}<b>{mean_cost:.2}</b>{unit} a maze, {won} of \
                 {runs} won<br>{mean_keys:.0} keys, {mean_round_trips:.0} round trips</div>"
                )
            };
        let mut body = card("start", "plain", start);
        if *verdict != Verdict::NoBetter {
            let costs =
                objective.costs(&start.samples).into_iter().zip(objective.costs(&best.samples));
            let dots: Vec<Dot> =
                costs.map(|(old, new)| (old, 100.0 * (new / old - 1.0), "finished")).collect();
            body = format!("<div class=pair><div>{body}{}</div>", card("winner", tint, best));
            body += &scatter(&dots, &format!("{unit} at the start"), "the change in each run");
            body += "</div>";
        }
        body += "<table class=params><tr><th>parameter<th>start<th>result<th>range<th>meaning";
        for spec in ParamSpec::of(best.share.pilot) {
            let [old, new] = [start, best].map(|score| spec.text(&score.share.params));
            let axis = self.study.space.axes.iter().find(|axis| axis.spec.name == spec.name);
            let range = axis.map(|axis| format!("{} to {}", axis.range.start(), axis.range.end()));
            body += &format!(
                "<tr class={}><td><code>{}</code><td>{old}<td>{new}<td>{}<td>{}",
                if old == new { "same" } else { tint },
                spec.name,
                range.as_deref().unwrap_or("fixed"),
                prose(spec.meaning)
            );
        }
        let note =
            "The verdict's runs. A lost one counts as all the keys that its maze could earn.";
        section("Before and after", note, &(body + "</table>"))
    }

    fn search(&self) -> String {
        let (trials, objective) = (&self.findings.history, self.study.objective);
        let change = |trial: &Trial, by: Objective| {
            (100.0 * by.compare(&trial.runs, &trials[0].runs).change()).min(MOST_CHANGE_SHOWN)
        };
        let (mut history, mut trade_off) = (Vec::new(), Vec::new());
        for (trial, number) in trials.iter().zip(1..) {
            let class = match trial.runs.len() {
                _ if trial.took_the_lead => "lead",
                played if played == self.study.mazes => "finished",
                _ => "dropped",
            };
            history.push((f64::from(number), change(trial, objective), class));
            trade_off.push((
                change(trial, Objective::Keys),
                change(trial, Objective::RoundTrips),
                class,
            ));
        }
        let note = format!(
            "Each trial beside the start, on the search's mazes that both played, up to \
             +{MOST_CHANGE_SHOWN}%. Some lead by luck, so only the verdict's runs tell a gain. The \
             lower left edge of the second chart is where round trips are bought with keys."
        );
        let history = scatter(&history, "trial", &format!("the change in {}", objective.unit()));
        let trade_off =
            scatter(&trade_off, "the change in keys, in %", "the change in round trips");
        section(
            "The search",
            &note,
            &format!("<div class=halves>{history}{trade_off}</div>{LEGEND}"),
        )
    }

    fn effects(&self) -> Option<String> {
        let best = self.findings.best.share.params;
        let sweep = |axis| self.sweep(axis, best).map(|effects| (axis, effects));
        let mut sweeps: Vec<_> = self.study.space.axes.iter().map(sweep).collect::<Option<_>>()?;
        // Each change is capped, so that one lost maze does not outweigh all else.
        let weight = |effects: &[Option<Paired>]| -> f64 {
            effects.iter().flatten().map(|effect| effect.change().abs().min(0.5)).sum()
        };
        sweeps.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
        let mut body = "<div class=halves>".to_owned();
        for (axis, effects) in &sweeps {
            let name = axis.spec.name;
            body += &format!("<table class=heat><caption><code>{name}</code></caption><tr>");
            body.extend(
                axis.samples(best)
                    .into_iter()
                    .map(|value| format!("<th>{}", axis.spec.text(&axis.with(best, value)))),
            );
            body += "<tr>";
            body.extend(effects.iter().map(heat_cell));
            body += "</table>";
        }
        let note = format!(
            "The change in {} when one parameter leaves the result's value, in {EFFECT_MAZES} of \
             the verdict's runs. The strongest comes first. A cell with no colour is within the \
             noise, and a green one is a value that the search missed: give it more `--trials`.",
            self.study.objective.unit()
        );
        Some(section("Each parameter's effect", &note, &(body + "</div>")))
    }

    /// The effect of each of the axis's samples. The best's own value has none.
    fn sweep(&self, axis: &Axis, best: Params) -> Option<Vec<Option<Paired>>> {
        let mazes = &self.study.verdict_mazes()[..EFFECT_MAZES];
        let effect = |value| {
            let params = self.study.space.nearest(axis.with(best, value));
            if params == best {
                return Some(None);
            }
            let runs = self.study.play(params, mazes)?;
            Some(Some(self.study.objective.compare(&runs, &self.findings.best.samples)))
        };
        axis.samples(best).into_par_iter().map(effect).collect()
    }

    fn next_steps(&self) -> String {
        let step = |(purpose, command): &(&str, String)| {
            format!("<p>{purpose}:<pre>{}</pre>", escaped(command))
        };
        let steps: String = self.commands.iter().map(step).collect();
        section("What next", self.findings.advice.unwrap_or_default(), &steps)
    }
}

fn section(title: &str, note: &str, body: &str) -> String {
    format!("<section><h2>{title}</h2><p class=note>{}</p>\n{body}</section>\n", prose(note))
}

/// Orange for a clear cost and green for a clear saving, at full strength when the cost doubles.
fn heat_cell(effect: &Option<Paired>) -> String {
    let Some(effect) = effect else { return "<td class=result>result".to_owned() };
    let (percent, strength) = (100.0 * effect.change(), 0.2 + 0.6 * effect.change().abs().min(1.0));
    if effect.leads_by(CLEAR_EFFECT) {
        format!("<td class=saves style='--strength:{strength:.2}'>{percent:+.0}%")
    } else if percent > 0.0 && !effect.leads_by(-CLEAR_EFFECT) {
        format!("<td class=costs style='--strength:{strength:.2}'>{percent:+.0}%")
    } else {
        format!("<td>{percent:+.0}%")
    }
}

/// `text`, with what it has in backticks as code.
fn prose(text: &str) -> String {
    let piece = |(index, text)| match index % 2 {
        0 => escaped(text),
        _ => format!("<code>{}</code>", escaped(text)),
    };
    text.split('`').enumerate().map(piece).collect()
}

fn escaped(text: &str) -> String {
    crate::text::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
