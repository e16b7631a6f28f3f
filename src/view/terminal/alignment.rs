//! The alignment view in the terminal: the pixel buffer, a gauge, and the parameters to try.

use image::RgbImage;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;

use super::panels::{self, color, faint};
use crate::maze::pilot::{Alignment, ParamSpec, Params};
use crate::view::alignment::{WhatIf, pixel_buffer};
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

/// The latest decision up to a frame.
pub struct AlignmentView<'a> {
    pub what_if: &'a WhatIf<'a>,
    /// Which of the [`PARAMETERS`] the keys change, if they can.
    pub selected: Option<usize>,
}

impl AlignmentView<'_> {
    /// Draws along the left and the bottom of `area`, and gives the rest of it.
    pub fn render(&self, frame: u64, area: Rect, buffer: &mut Buffer) -> Rect {
        let WhatIf { decisions, tried, .. } = self.what_if;
        let height = if tried.is_some() { 6 } else { 3 };
        let [above, words] = area.layout(&Layout::vertical([Fill(1), Length(height)]));
        let width = Length(above.width.saturating_sub(panels::WIDTH) * 2 / 5 + 4);
        let [pixels, rest] = above.layout(&Layout::horizontal([width, Fill(1)]).spacing(1));

        let number = decisions.partition_point(|decision| decision.frame <= frame);
        let mut text = Text::from(faint(" No decision so far"));
        if let Some(decision) = decisions[..number].last() {
            // A live run has more to come.
            let total = self.selected.map_or(String::new(), |_| format!(" of {}", decisions.len()));
            text = format!(" Decision {number}{total}, on frame {}", decision.frame).bold().into();
            for (name, params) in self.what_if.rules() {
                let reading = self.what_if.read(decision, &params);
                text.push_line(faint(format!(" {name:<9}")));
                gauge(reading.alignment).for_each(|mark| text.push_span(mark));
                text.push_span(faint(format!(" {}", reading.limit)));
                text.push_line(format!(" {}", reading.sentence));
            }
            let walls = &decision.walls;
            let picture = pixel_buffer(walls, &self.what_if.latest(), |y, x| walls.is_wall(y, x));
            panels::picture(pixels, buffer, |width, height| {
                RgbImage::from_fn(width, height, |x, y| {
                    picture[(x * picture.width() / width, y * picture.height() / height)]
                })
            });
        }
        text.push_line(faint(format!(" {}", self.what_if.note())));
        text.render(words, buffer);
        rest
    }

    /// The parameters that the keys change, with their values. Returns `None` in a live run.
    pub fn parameters(&self) -> Option<Text<'static>> {
        let (selected, latest) = (self.selected?, self.what_if.latest());
        Some(panels::flow(PARAMETERS.into_iter().enumerate().map(|(index, name)| {
            let [value, was] = [latest, self.what_if.recorded].map(|it| spec(index).text(&it));
            let colour = if value == was { theme::FAINT } else { theme::EXIT };
            let item = format!("{name}={value}").fg(color(colour));
            Line::from(vec![" ".into(), if index == selected { item.reversed() } else { item }])
        })))
    }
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
