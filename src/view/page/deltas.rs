//! Keeps the page small by storing differences: between numbers, and between the frames' maps.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::maze::geometry::Cell;
use crate::maze::mapper::{Mapper, Movement};
use crate::view::map::MapLayers;
use crate::view::theme::{self, Colour};

const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Numbers, each stored as its difference from the one before, in Base64 VLQ as source maps have
/// it. Most of the page's numbers take one letter.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Deltas {
    text: String,
    #[serde(skip)]
    last: i64,
}

impl Deltas {
    pub fn push(&mut self, number: i64) {
        let difference = number.saturating_sub(std::mem::replace(&mut self.last, number));
        // The lowest bit is the sign. A letter holds five bits, and a sixth says that more follow.
        let mut rest = difference.unsigned_abs() << 1 | u64::from(difference < 0);
        while rest >= 32 {
            self.text.push(LETTERS[32 + (rest % 32) as usize].into());
            rest /= 32;
        }
        self.text.push(LETTERS[rest as usize].into());
    }
}

impl FromIterator<i64> for Deltas {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        let mut deltas = Self::default();
        numbers.into_iter().for_each(|number| deltas.push(number));
        deltas
    }
}

/// From the bottom up, each with the shape that the script draws.
const LAYERS: [(Colour, &str); 10] = [
    (theme::FLOOR, "floor"),
    (theme::VIRTUAL_WALL, "floor"),
    (theme::WALL, "wall"),
    (theme::ABANDONED, "line"),
    (theme::TRAIL, "line"),
    (theme::ROUTE, "line"),
    (theme::BLIND, "line"),
    (theme::MARKED_ONCE, "dot"),
    (theme::MARKED_TWICE, "dot"),
    (theme::EXIT, "dot"),
];
/// The first so many are the terrain and the trail.
const LASTING_LAYERS: usize = 5;
/// In cells. The GPS box shows none further from the player.
const NEAR: i32 = 8;

/// One colour of the map.
#[derive(Serialize)]
struct Layer {
    name: &'static str,
    colour: [u8; 3],
    shape: &'static str,
    /// A frame, and the steps that come or go with it.
    changes: Vec<(u64, Deltas)>,
    #[serde(skip)]
    steps: BTreeSet<i64>,
}

/// The map of every frame, as what came and went in each of its colours.
#[derive(Serialize)]
pub struct Layers([Layer; LAYERS.len()]);

impl Default for Layers {
    fn default() -> Self {
        Self(LAYERS.map(|(colour, shape)| Layer {
            name: theme::LEGEND.iter().find(|entry| entry.0 == colour).map_or("floor", |it| it.1),
            colour: colour.0,
            shape,
            changes: Vec::new(),
            steps: BTreeSet::new(),
        }))
    }
}

impl Layers {
    /// Makes them show `map` from `frame` on.
    pub fn update(&mut self, frame: u64, map: &MapLayers) {
        let mut steps = LAYERS.map(|_| Vec::new());
        for (step, colour) in map.all_strokes() {
            if let Some(index) = LAYERS.iter().position(|layer| layer.0.0 == colour.0) {
                steps[index].push(step_number(step));
            }
        }
        for (layer, steps) in self.0.iter_mut().zip(steps.map(BTreeSet::from_iter)) {
            layer.note(frame, steps.symmetric_difference(&layer.steps).copied().collect());
            layer.steps = steps;
        }
    }

    /// Adds only the latest steps and the cells near the player, in a time that no maze's size
    /// lengthens.
    pub fn extend(&mut self, frame: u64, run: &Mapper) {
        let (Some(here), map) = (run.position(), run.map()) else { return };
        let near = (-NEAR..=NEAR).flat_map(|y| (-NEAR..=NEAR).map(move |x| here.offset(x, y)));
        let cells = (near.filter(|&cell| map.is_charted(cell)))
            .map(|cell| ([cell; 2], if map.is_wall(cell) { theme::WALL } else { theme::FLOOR }));
        let walked =
            if let Movement::Walked(cells) = &run.chart.movement { &cells[..] } else { &[] };
        let lasting = &self.0[..LASTING_LAYERS];
        let is_shown = |step| lasting.iter().any(|it| it.steps.contains(&step_number(step)));
        let steps = cells.chain(walked.array_windows().map(|&step| (step, theme::TRAIL)));
        let new: Vec<_> =
            steps.filter(|&([a, b], _)| !is_shown([a, b]) && !is_shown([b, a])).collect();
        for layer in &mut self.0 {
            let own = new.iter().filter(|(_, colour)| colour.0 == layer.colour);
            let added =
                own.map(|&(step, _)| step_number(step)).filter(|&it| layer.steps.insert(it));
            let added = added.collect();
            layer.note(frame, added);
        }
    }
}

impl Layer {
    fn note(&mut self, frame: u64, changed: Deltas) {
        if !changed.text.is_empty() {
            self.changes.push((frame, changed));
        }
    }
}

/// More than any map has cells across, its margin included.
pub const SIDE: i32 = 2 * Cell::LONGEST_SIDE;

/// Numbers a step by its cell and its way, of which there are nine: one stays in the cell.
pub fn step_number([from, to]: [Cell; 2]) -> i64 {
    let way = 3 * ((to.y - from.y).signum() + 1) + (to.x - from.x).signum() + 1;
    i64::from((from.y * SIDE + from.x) * 9 + way)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_are_written_as_in_a_source_map() {
        assert_eq!(
            Deltas::from_iter([0, 1, 0, 16, -107]).text,
            ["A", "C", "D", "gB", "3H"].concat()
        );
    }
}
