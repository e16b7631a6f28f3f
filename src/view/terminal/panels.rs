//! The parts of the dashboard.

use image::{Rgb, RgbImage};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;

use crate::maze::perception::Balance;
use crate::view::Scene;
use crate::view::scene::{heading_in_words, key_in_words};
use crate::view::theme::{self, Colour, LegendEntry};

/// The columns that the counters and the legend need.
pub const WIDTH: u16 = 37;

pub fn color(Rgb([red, green, blue]): Colour) -> Color {
    Color::Rgb(red, green, blue)
}

pub fn notice(words: &str, area: Rect, buffer: &mut Buffer) {
    let line = words.fg(color(theme::FAINT)).into_centered_line();
    line.render(area.centered_vertically(Length(1)), buffer);
}

/// Shows what `paint` makes for that width and height, two pixels to a character.
pub fn picture(area: Rect, buffer: &mut Buffer, paint: impl FnOnce(u32, u32) -> RgbImage) {
    let pixels = paint(area.width.into(), 2 * u32::from(area.height));
    for place in area.positions() {
        let (x, y) = (u32::from(place.x - area.x), 2 * u32::from(place.y - area.y));
        let [upper, lower] = [y, y + 1].map(|y| color(pixels[(x, y)]));
        // Many fonts leave a seam round a block, so a plain cell is all background.
        buffer[place].set_char(if upper == lower { ' ' } else { '▄' }).set_bg(upper).set_fg(lower);
    }
}

/// Shows a map as Braille dots, eight to a character. A character has one colour, so it shows only
/// the dots of whatever in it matters most.
pub fn dotted_map(area: Rect, buffer: &mut Buffer, paint: impl FnOnce(u32, u32) -> RgbImage) {
    use theme::{ABANDONED, EXIT, FLOOR, PLAYER, ROUTE, TRAIL, WALL};
    /// In the order of their bits in the character's code.
    const DOTS: [(u32, u32); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let pixels = paint(2 * u32::from(area.width), 4 * u32::from(area.height));
    for place in area.positions() {
        let (x, y) = (2 * u32::from(place.x - area.x), 4 * u32::from(place.y - area.y));
        let dots = DOTS.map(|(right, down)| pixels[(x + right, y + down)]);
        let mut by_rank = [PLAYER, EXIT, ROUTE, TRAIL, ABANDONED, WALL, FLOOR].into_iter();
        let Some(colour) = by_rank.find(|colour| dots.contains(colour)) else { continue };
        let bits = dots.iter().rfold(0, |bits, &dot| 2 * bits + u32::from(dot == colour));
        buffer[place].set_char(char::from_u32(0x2800 + bits).unwrap_or(' ')).set_fg(color(colour));
    }
}

/// The server's own screen. If it does not fit, its corner with the GPS box is kept.
pub fn screen(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let (size, pixels) = (scene.screen().size(), scene.screen().pixels());
    let area = area.centered(Length(size.width as u16), Length(size.height as u16));
    for place in area.positions() {
        let row = size.height - usize::from(area.bottom() - place.y);
        let pixel = pixels[(row, size.width - usize::from(area.right() - place.x))];
        buffer[place].set_char(pixel.glyph).set_fg(color(pixel.colour.map_or(theme::TEXT, Rgb)));
    }
}

/// A bar that is split where the wall pixels are, between their counts.
pub fn balance(balance: Balance, area: Rect, buffer: &mut Buffer) {
    let [left, bar, right] = area.layout(&Layout::horizontal([Length(11), Fill(1), Length(12)]));
    let split = (f64::from(bar.width) * (1.0 + balance.lean()) / 2.0).round() as usize;
    let stretch = |length, colour| "━".repeat(length).fg(color(colour));
    let rest = usize::from(bar.width).saturating_sub(split);
    Line::from(vec![stretch(split, theme::ROUTE), stretch(rest, theme::TRAIL)]).render(bar, buffer);
    Line::from_iter(counter("left", format!("{:.0}", balance.left), 9)).render(left, buffer);
    Line::from_iter(counter("right", format!("{:.0}", balance.right), 10)).render(right, buffer);
}

pub fn counters(scene: &Scene) -> Text<'static> {
    let counters = &scene.counters;
    let arrow = ['→', '↓', '←', '↑'][scene.arrow as usize];
    let pair = |left: (&str, String), right: (&str, u64)| {
        let right = counter(right.0, right.1.to_string(), 17);
        Line::from_iter([counter(left.0, left.1, 16), right].concat())
    };
    let key = key_in_words(&scene.event).map_or("-".into(), |(key, does)| format!("{key} {does}"));
    let heading = heading_in_words(&scene.event).to_owned();
    Text::from(vec![
        pair(("at", format!("{} {arrow}", scene.position)), ("frame", counters.frames)),
        pair(("walked", scene.cells_walked.to_string()), ("round trips", scene.round_trips)),
        pair(("known", scene.cells_known.to_string()), ("recoveries", scene.recoveries)),
        Line::from_iter([counter("key", key, 16), counter("facing", heading, 17)].concat()),
    ])
}

/// A label and its value, which together take `width` columns, with a space on either side.
fn counter(label: &str, value: String, width: usize) -> [Span<'static>; 2] {
    let width = width - label.len();
    [format!(" {label}").fg(color(theme::FAINT)), format!("{value:>width$} ").into()]
}

pub fn legend(entries: &[LegendEntry]) -> Text<'static> {
    let mut rows: Vec<Line> = Vec::new();
    for &(colour, meaning) in entries {
        let entry = [" ■".fg(color(colour)), format!(" {meaning}").fg(color(theme::FAINT))];
        match rows.last_mut().filter(|row| row.width() + meaning.len() + 3 <= WIDTH.into()) {
            Some(row) => row.extend(entry),
            None => rows.push(Line::from_iter(entry)),
        }
    }
    rows.into()
}

/// How far through a recording `frame` is, with a notch wherever there are recoveries.
pub fn timeline(frame: u64, frames: u64, recoveries: &[u64], area: Rect, buffer: &mut Buffer) {
    let digits = frames.to_string().len();
    let count = format!(" {frame:>digits$} / {frames} ");
    let columns = Layout::horizontal([Length(1), Fill(1), Length(count.len() as u16)]);
    let [_, bar, label] = area.layout(&columns);
    count.fg(color(theme::FAINT)).render(label, buffer);
    let column_of = |frame: u64| (frame - 1) * u64::from(bar.width) / frames;
    for (place, column) in bar.positions().zip(0..) {
        let has_recovery = recoveries.binary_search_by_key(&column, |&f| column_of(f)).is_ok();
        let (symbol, colour) = match column.cmp(&column_of(frame)) {
            std::cmp::Ordering::Less => (if has_recovery { '┷' } else { '━' }, theme::TRAIL),
            std::cmp::Ordering::Equal => ('●', theme::PLAYER),
            std::cmp::Ordering::Greater => (if has_recovery { '┴' } else { '─' }, theme::WALL),
        };
        buffer[place].set_char(symbol).set_fg(color(colour));
    }
}
