//! A study as one HTML page that needs no other file and runs no script.
//!
//! Green means a saving that is beyond luck, and nothing else.

use rayon::prelude::*;

use super::charts::{Dot, scatter};
use super::search::Trial;
use super::space::Axis;
use super::{Findings, Objective, Verdict};
use crate::eval::Paired;
use crate::maze::pilot::ParamSpec;
use crate::view::page::BASE_STYLE;

const STYLE: &str = include_str!("report.css");
const LEGEND: &str = "<p class=legend><i class=lead>●</i>&nbsp;took the lead \
                      <i class=finished>●</i>&nbsp;played every maze <i>○</i>&nbsp;dropped out</p>";
/// Enough to show an effect of several percent.
const EFFECT_MAZES: usize = 8;
/// In standard errors. Of the sixty or so effects on a page, seldom one gets this far by luck.
const CLEAR_EFFECT: f64 = 4.5;
/// In percent. Hopeless trials would flatten all the others.
const MOST_CHANGE_SHOWN: f64 = 50.0;

impl Findings<'_> {
    /// Measures each parameter's effect by playing, and draws the page. Returns `None` after
    /// Ctrl-C.
    ///
    /// `steps` are what to do next, each a purpose and its command. The page is made to be passed
    /// round, so they must name no folder.
    pub fn report(&self, steps: &[(&str, String)]) -> Option<String> {
        let (headline, evidence) = (self.headline(), self.evidence());
        let mut setting = self.study.in_words().join("<br>");
        for recording in &self.study.recordings {
            setting += &format!("<br>{}", escaped(&recording.to_string()));
        }
        let step =
            |(purpose, command): &(_, String)| format!("{purpose}:<pre>{}</pre>", escaped(command));
        let steps: String = steps.iter().map(step).collect();
        let next = section("What next", self.advice().unwrap_or_default(), &steps);
        let sections = [self.before_and_after(), self.search(), self.effects()?, next].concat();
        Some(format!(
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content='width=device-width, initial-scale=1'>\n\
             <title>mazebot tune: {headline}</title>\n<style>\n{BASE_STYLE}{STYLE}</style>\n\
             <header><p class=brand>mazebot tune</p><h1>{headline}</h1><p>{evidence}</p>\
             <p class=note>{setting}</p></header>\n<main>\n{sections}</main>\n</html>\n"
        ))
    }

    fn before_and_after(&self) -> String {
        let (objective, unit) = (self.study.objective, self.study.objective.unit());
        let tint = if self.verdict() == Verdict::Better { "best" } else { "plain" };
        let card = |name, class, trial: &Trial| {
            let figures = [objective, Objective::Keys, Objective::RoundTrips];
            let ([cost, keys, trips], (won, runs)) =
                (figures.map(|it| trial.mean(it)), trial.score());
            format!(
                "<div class='card {class}'>{name}<b>{cost:.2}</b>{unit} a maze, {won} of {runs} won\
                 <br>{keys:.0} keys, {trips:.0} round trips</div>"
            )
        };
        let mut body = card("start", "plain", &self.start);
        if self.verdict() != Verdict::NoBetter {
            let [old, new] = [&self.start, &self.winner].map(|it| objective.costs(&it.runs));
            let dot = |(old, new): (&f64, f64)| (*old, 100.0 * (new / old - 1.0), "finished");
            let dots: Vec<Dot> = old.iter().zip(new).map(dot).collect();
            let chart = scatter(&dots, &format!("{unit} at the start"), "each run");
            let winner = card("winner", tint, &self.winner);
            body = format!("<div class=pair><div>{body}{winner}</div>{chart}</div>");
        }
        body += "<table class=params><tr><th>parameter<th>start<th>result<th>range<th>meaning";
        for spec @ ParamSpec { name, .. } in ParamSpec::of(self.study.scenario.bot.pilot) {
            let [old, new] = [&self.start, self.best()].map(|trial| spec.text(&trial.params));
            let axis = self.study.space.axes.iter().find(|axis| axis.spec.name == *name);
            let range = axis.map(|axis| format!("{} to {}", axis.low, axis.high));
            let class = if old == new { "same" } else { tint };
            body += &format!("<tr class={class}><td><code>{name}</code><td>{old}<td>{new}");
            body += &format!("<td>{}<td>{}", range.unwrap_or("fixed".into()), prose(spec.meaning));
        }
        let note = "The verdict's runs. A lost one counts as all the keys that it could earn.";
        section("Before and after", note, &(body + "</table>"))
    }

    fn search(&self) -> String {
        let (mut history, mut trade_off) = (Vec::new(), Vec::new());
        for (trial, number) in self.trials.iter().zip(1..) {
            let [cost, keys, trips] =
                [self.study.objective, Objective::Keys, Objective::RoundTrips]
                    .map(|figure| figure.compare(&trial.runs, &self.trials[0].runs).change())
                    .map(|change| (100.0 * change).min(MOST_CHANGE_SHOWN));
            let class = if trial.runs.len() < self.study.mazes { "dropped" } else { "finished" };
            let class = if trial.took_the_lead { "lead" } else { class };
            history.push((f64::from(number), cost, class));
            trade_off.push((keys, trips, class));
        }
        let note = format!(
            "Each trial beside the start, on the search's mazes that both played, up to \
             +{MOST_CHANGE_SHOWN}%. Some lead by luck, so only the verdict's runs tell a gain. The \
             lower left edge of the second chart is where round trips are bought with keys."
        );
        let charts = scatter(&history, "trial", self.study.objective.unit())
            + &scatter(&trade_off, "the change in keys, in %", "round trips");
        section("The search", &note, &format!("<div class=halves>{charts}</div>{LEGEND}"))
    }

    fn effects(&self) -> Option<String> {
        let strips = self.study.space.axes.par_iter().map(|axis| self.strip(axis));
        let mut strips: Vec<_> = strips.collect::<Option<_>>()?;
        strips.sort_by(|a, b| b.0.total_cmp(&a.0));
        let strips: String = strips.into_iter().map(|(_, strip)| strip).collect();
        let note = format!(
            "The change in cost when one parameter leaves the result's value, in {EFFECT_MAZES} of \
             the verdict's runs. The strongest comes first. A cell with no colour is within the \
             noise, and a green one is a value that the search missed: give it more `--trials`."
        );
        let body = format!("<div class=halves>{strips}</div>");
        Some(section("Each parameter's effect", &note, &body))
    }

    /// How much one parameter matters, and a table of the effect of some of its values.
    fn strip(&self, axis: &Axis) -> Option<(f64, String)> {
        let (best, mazes) = (self.best(), &self.study.verdict_mazes()[..EFFECT_MAZES]);
        let (mut weight, mut values, mut cells) = (0.0, String::new(), String::new());
        for value in axis.samples(best.params) {
            let params = self.study.space.nearest(axis.with(best.params, value));
            values += &format!("<th>{}", axis.spec.text(&params));
            if params == best.params {
                cells += "<td class=result>result";
                continue;
            }
            let effect = self.study.objective.compare(&self.study.play(params, mazes)?, &best.runs);
            // Each change is capped, so that one lost maze does not outweigh all else.
            weight += effect.change().abs().min(0.5);
            cells += &heat_cell(effect);
        }
        let caption = format!("<caption><code>{}</code></caption>", axis.spec.name);
        Some((weight, format!("<table class=heat>{caption}<tr>{values}<tr>{cells}</table>")))
    }
}

fn section(title: &str, note: &str, body: &str) -> String {
    format!("<section><h2>{title}</h2><p class=note>{}</p>\n{body}</section>\n", prose(note))
}

/// Orange for a clear cost and green for a clear saving, at full strength when the cost doubles.
fn heat_cell(effect: Paired) -> String {
    let percent = (100.0 * effect.change()).round() as i64;
    let strength = 0.2 + 0.6 * effect.change().abs().min(1.0);
    let is_costly = percent > 0 && !effect.leads_by(-CLEAR_EFFECT);
    let class = if is_costly { "costs" } else { "noise" };
    let class = if effect.leads_by(CLEAR_EFFECT) { "saves" } else { class };
    format!("<td class={class} style='--strength:{strength:.2}'>{percent:+}%")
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
