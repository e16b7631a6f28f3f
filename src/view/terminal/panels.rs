//! The parts of the dashboard.

use std::cmp::Ordering;
use std::fmt::Display;

use image::{Rgb, RgbImage};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;

use crate::maze::Camera;
use crate::view::scene::{Scene, heading_in_words, key_in_words};
use crate::view::theme::{self, Colour, LegendEntry};

/// The columns that the counters and the legend need.
pub const WIDTH: u16 = 38;

pub fn color(Rgb([red, green, blue]): Colour) -> Color {
    Color::Rgb(red, green, blue)
}

pub fn faint(words: impl Into<String>) -> Span<'static> {
    words.into().fg(color(theme::FAINT))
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
    use theme::{ABANDONED, BLIND, EXIT, FLOOR, PLAYER, ROUTE, TRAIL, WALL};
    let pixels = paint(2 * u32::from(area.width), 4 * u32::from(area.height));
    for place in area.positions() {
        let (x, y) = (2 * u32::from(place.x - area.x), 4 * u32::from(place.y - area.y));
        let dots = [0, 1, 2, 3, 4, 5, 6, 7].map(|dot| pixels[(x + dot % 2, y + dot / 2)]);
        let mut by_rank = [PLAYER, EXIT, ROUTE, BLIND, TRAIL, ABANDONED, WALL, FLOOR].into_iter();
        let Some(colour) = by_rank.find(|colour| dots.contains(colour)) else { continue };
        let bits = dots.iter().rfold(0, |bits, &dot| 2 * bits + usize::from(dot == colour));
        buffer[place].set_char(symbols::braille::BRAILLE[bits]).set_fg(color(colour));
    }
}

/// The server's own screen. If it does not fit, its corner with the GPS box is kept.
pub fn screen(camera: &Camera, area: Rect, buffer: &mut Buffer) {
    let (size, pixels) = (camera.size, &camera.pixels);
    let area = area.centered(Length(size.width as u16), Length(size.height as u16));
    for place in area.positions() {
        let row = size.height - usize::from(area.bottom() - place.y);
        let pixel = pixels[(row, size.width - usize::from(area.right() - place.x))];
        buffer[place].set_char(pixel.glyph).set_fg(color(pixel.colour.map_or(theme::TEXT, Rgb)));
    }
}

pub fn counters(scene: &Scene) -> Text<'static> {
    let Scene { frame, position, .. } = scene;
    let arrow = ['→', '↓', '←', '↑'][frame.arrow as usize];
    let key = key_in_words(frame).map_or("-".into(), |(key, does)| format!("{key} {does}"));
    let row = |left, right| Line::from([left, right].concat());
    Text::from(vec![
        row(counter("at", format!("{position} {arrow}")), counter("frame", frame.number)),
        row(counter("walked", scene.cells_walked), counter("round trips", scene.round_trips)),
        row(counter("known", scene.cells_known), counter("recoveries", scene.recoveries)),
        row(counter("key", key), counter("facing", heading_in_words(frame))),
    ])
}

/// A label and its value, in half of [`WIDTH`].
fn counter(label: &str, value: impl Display) -> [Span<'static>; 2] {
    let width = usize::from(WIDTH) / 2 - 2 - label.len();
    [faint(format!(" {label}")), format!("{value:>width$} ").into()]
}

/// A line that wraps only between its entries.
pub fn legend(entries: &[LegendEntry]) -> Line<'static> {
    let entry = |&(colour, meaning): &LegendEntry| {
        [" ■".fg(color(colour)), faint(format!(" {meaning}").replace(' ', "\u{a0}"))]
    };
    entries.iter().flat_map(entry).collect()
}

/// How far through a recording `frame` is, with a notch wherever there are recoveries.
pub fn timeline(frame: u64, frames: u64, recoveries: &[u64], area: Rect, buffer: &mut Buffer) {
    let digits = frames.to_string().len();
    let count = format!(" {frame:>digits$} / {frames} ");
    let columns = Layout::horizontal([Length(1), Fill(1), Length(count.len() as u16)]);
    let [_, bar, label] = area.layout(&columns);
    faint(count).render(label, buffer);
    let column_of = |frame: u64| (frame - 1) * u64::from(bar.width) / frames;
    for (place, column) in bar.positions().zip(0..) {
        let has_recovery = recoveries.binary_search_by_key(&column, |&f| column_of(f)).is_ok();
        let (symbol, colour) = match column.cmp(&column_of(frame)) {
            Ordering::Less => (if has_recovery { '┷' } else { '━' }, theme::TRAIL),
            Ordering::Equal => ('●', theme::PLAYER),
            Ordering::Greater => (if has_recovery { '┴' } else { '─' }, theme::WALL),
        };
        buffer[place].set_char(symbol).set_fg(color(colour));
    }
}
