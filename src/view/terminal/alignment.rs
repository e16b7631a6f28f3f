//! The alignment view in the terminal: the pixel buffer, a gauge, and the parameters to try.

use image::imageops::{Nearest, resize};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;

use super::panels::{self, color, faint};
use crate::maze::{Alignment, ParamSpec, Params};
use crate::view::alignment::{WhatIf, pixel_buffer, threshold_in_words};
use crate::view::theme;

/// The parameters that bear on a decision.
pub const PARAMETERS: [&str; 7] = [
    "dead_band",
    "realign_above",
    "rows_from",
    "rows_to",
    "horizon_bias",
    "nudge",
    "misses_before_very_drunk",
];
/// In characters on either side of its middle.
const GAUGE_REACH: i32 = 14;

/// Draws the latest decision up to `frame` along the left and the bottom of `area`, and gives the
/// rest of that.
pub fn render(what_if: &WhatIf, frame: u64, area: Rect, buffer: &mut Buffer) -> Rect {
    let WhatIf { decisions, tried, is_live, .. } = what_if;
    let height = if tried.is_some() { 6 } else { 3 };
    let [above, words] = area.layout(&Layout::vertical([Fill(1), Length(height)]));
    let width = Length(above.width.saturating_sub(panels::WIDTH) * 2 / 5 + 4);
    let [pixels, rest] = above.layout(&Layout::horizontal([width, Fill(1)]).spacing(1));

    let number = decisions.partition_point(|decision| decision.frame <= frame);
    let mut text = Text::from(faint(" No decision so far"));
    if let Some(decision) = decisions[..number].last() {
        let total = if *is_live { String::new() } else { format!(" of {}", decisions.len()) };
        text = format!(" Decision {number}{total}, on frame {}", decision.frame).bold().into();
        for (name, params) in what_if.rules() {
            text.push_line(faint(format!(" {name:<9}")));
            gauge(decision.with(&params)).for_each(|mark| text.push_span(mark));
            text.push_span(faint(format!(" {}", threshold_in_words(decision, &params))));
            text.push_line(format!(" {}", what_if.sentence(decision, &params)));
        }
        let picture = pixel_buffer(&decision.walls, &what_if.latest(), None);
        panels::picture(pixels, buffer, |width, height| resize(&picture, width, height, Nearest));
    }
    text.push_line(faint(format!(" {}", what_if.note())));
    text.render(words, buffer);
    rest
}

/// The [`PARAMETERS`] with their values.
pub fn parameters(what_if: &WhatIf, selected: usize) -> Line<'static> {
    let parameter = |(index, name)| {
        let [value, was] = [what_if.latest(), what_if.recorded].map(|it| spec(index).text(&it));
        let colour = if value == was { theme::FAINT } else { theme::EXIT };
        let item = format!("{name}={value}").fg(color(colour));
        [" ".into(), if index == selected { item.reversed() } else { item }]
    };
    PARAMETERS.into_iter().enumerate().flat_map(parameter).collect()
}

/// A dot at the lean, on the side of the fuller half. Within the threshold the scale is grey.
fn gauge(Alignment { balance, threshold, .. }: Alignment) -> impl Iterator<Item = Span<'static>> {
    let [lean, band] = [balance.lean(), threshold].map(|it| (it * f64::from(GAUGE_REACH)).round());
    (-GAUGE_REACH..=GAUGE_REACH).rev().map(f64::from).map(move |place| match place {
        _ if place == lean => "●".fg(color(theme::PLAYER)),
        _ if place.abs() <= band => "─".fg(color(theme::WALL)),
        0.0.. => "━".fg(color(theme::LEFT)),
        _ => "━".fg(color(theme::RIGHT)),
    })
}

/// `params`, with the `selected` one of the [`PARAMETERS`] moved by so many `steps`.
pub fn stepped(mut params: Params, selected: usize, steps: f64) -> Params {
    let ParamSpec { range, is_whole, get, set, .. } = spec(selected);
    let share_or_bias = if *range.end() > 1.0 { 0.5 } else { 0.05 };
    let moved = |value| value + steps * if *is_whole { 1.0 } else { share_or_bias };
    // Rounding keeps the sums short enough to type after `--set`.
    let value = get(&params).map(|value: f64| (moved(value) * 1e6).round() / 1e6);
    set(&mut params, value.map(|value| value.clamp(*range.start(), *range.end())));
    params
}

fn spec(index: usize) -> &'static ParamSpec {
    ParamSpec::named(PARAMETERS[index]).expect("the drunk pilot has these parameters")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_gives_a_short_value_that_set_accepts() {
        for (selected, steps) in (0..PARAMETERS.len()).flat_map(|it| [(it, 1.0), (it, -1.0)]) {
            let mut params = Params::default();
            for _ in 0..60 {
                params = stepped(params, selected, steps);
                let value = spec(selected).text(&params);
                let flag = format!("{}={value}", PARAMETERS[selected]).parse().unwrap();
                assert!(value.len() <= 4 && Params::default().with(&[flag]) == Ok(params));
            }
            let end =
                if steps > 0.0 { spec(selected).range.end() } else { spec(selected).range.start() };
            assert_eq!((spec(selected).get)(&params), Some(*end));
        }
    }
}
