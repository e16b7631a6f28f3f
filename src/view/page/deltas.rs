//! Keeps the page small by storing differences: between numbers, and between the frames' maps.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::maze::Cell;
use crate::maze::mapper::{FrameEvent, Mapper, Movement};
use crate::recording::Record;
use crate::view::map::{MapLayers, Stroke};
use crate::view::theme::{self, ABANDONED, Colour, FLOOR, TRAIL, VIRTUAL_WALL, WALL};

/// Writes each number as its difference from the one before, in Base64 VLQ as source maps have it.
/// Most of the page's numbers take one letter.
pub fn deltas(numbers: impl IntoIterator<Item = i32>) -> String {
    let (mut text, mut last) = (Vec::new(), 0);
    for number in numbers.into_iter().map(i64::from) {
        vlq::encode(number - last, &mut text).expect("a vector takes any bytes");
        last = number;
    }
    String::from_utf8(text).expect("Base64 is ASCII")
}

/// From the bottom up: each shape that the script draws, and the colours that take it.
const SHAPES: [(&str, &[Colour]); 4] = [
    ("floor", &[FLOOR, VIRTUAL_WALL]),
    ("wall", &[WALL]),
    ("line", &[ABANDONED, TRAIL, theme::ROUTE, theme::BLIND]),
    ("dot", &[theme::MARKED_ONCE, theme::MARKED_TWICE, theme::EXIT]),
];
/// Those of the terrain and the trail.
const LASTING: [Colour; 5] = [FLOOR, VIRTUAL_WALL, WALL, ABANDONED, TRAIL];
/// A larger map is compared whole only now and then, at so many cells a frame. In between it is
/// only added to.
const MOST_CELLS_ALWAYS_COMPARED: u64 = 10_000;
const CELLS_COMPARED_A_FRAME: u64 = 500;
/// In cells. The GPS box shows none further from the player.
const NEAR: i32 = 8;

/// A stroke that can be sorted: its step's number, and its colour.
type Numbered = (i32, [u8; 3]);

/// The map of every frame, as what came and went in each of its colours.
#[derive(Default)]
pub struct Layers {
    /// In cells, across and down: the largest that the map has been.
    pub size: [i32; 2],
    shown: BTreeSet<Numbered>,
    /// For each colour and frame, the steps that come or go.
    changes: BTreeMap<[u8; 3], BTreeMap<u64, Vec<i32>>>,
    /// The map's revision, the player's cell and the batch. While they stay, so does the picture.
    state: (usize, Option<Cell>, Option<u64>),
    /// The latest frame whose whole map was compared.
    compared_at: u64,
}

impl Layers {
    /// Takes in the latest `frame` of `record`.
    pub fn follow(&mut self, record: &Record, frame: &FrameEvent) {
        let state = (record.mapper.map().revision(), record.mapper.position(), frame.batch);
        if std::mem::replace(&mut self.state, state) == state {
            return;
        }
        let allowed = (frame.number - self.compared_at) * CELLS_COMPARED_A_FRAME;
        if (self.size[0] * self.size[1]) as u64 <= allowed.max(MOST_CELLS_ALWAYS_COMPARED) {
            self.compare(record);
        } else {
            self.extend(frame.number, &record.mapper);
        }
    }

    /// Makes them show the whole map of the latest frame.
    pub fn compare(&mut self, record: &Record) {
        let Some(frame) = record.mapper.frame() else { return };
        let map = MapLayers::of(&record.mapper, frame, record.bot());
        let strokes: BTreeSet<_> = map.all_strokes().map(numbered).collect();
        self.toggle(frame.number, &strokes ^ &self.shown);
        self.size = [0, 1].map(|axis| self.size[axis].max(map.size()[axis]));
        self.compared_at = frame.number;
    }

    /// Adds only the latest steps and the cells near the player, in a time that no maze's size
    /// lengthens.
    fn extend(&mut self, frame: u64, run: &Mapper) {
        let (Some(here), map) = (run.position(), run.map()) else { return };
        let near = (-NEAR..=NEAR).flat_map(|y| (-NEAR..=NEAR).map(move |x| here.offset(x, y)));
        let terrain = |cell: Cell| ([cell; 2], if map.is_wall(cell) { WALL } else { FLOOR });
        let cells = near.filter(|&cell| map.is_charted(cell)).map(terrain);
        let walked =
            if let Movement::Walked(cells) = &run.chart.movement { &cells[..] } else { &[] };
        let strokes = cells.chain(walked.array_windows().map(|&step| (step, TRAIL)));
        let is_shown = |step| LASTING.iter().any(|&it| self.shown.contains(&numbered((step, it))));
        let new = strokes.filter(|&([a, b], _)| !is_shown([a, b]) && !is_shown([b, a]));
        self.toggle(frame, new.map(numbered).collect());
    }

    fn toggle(&mut self, frame: u64, strokes: BTreeSet<Numbered>) {
        for stroke @ (step, colour) in strokes {
            if !self.shown.remove(&stroke) {
                self.shown.insert(stroke);
            }
            self.changes.entry(colour).or_default().entry(frame).or_default().push(step);
        }
    }

    /// A list of the script's `LayerData`.
    pub fn data(&self) -> Value {
        let layer = |shape, &colour: &Colour| {
            let name = theme::LEGEND.iter().find(|it| it.0 == colour).map_or("floor", |it| it.1);
            let changes = self.changes.get(&colour.0).into_iter().flatten();
            let changes: Vec<_> = changes.map(|(frame, it)| (frame, deltas(it.clone()))).collect();
            json!({ "name": name, "colour": colour.0, "shape": shape, "changes": changes })
        };
        SHAPES.iter().flat_map(|(shape, all)| all.iter().map(move |it| layer(shape, it))).collect()
    }
}

fn numbered((step, colour): Stroke) -> Numbered {
    (step_number(step), colour.0)
}

/// More than any map has cells across, its margin included.
pub const SIDE: i32 = 2 * Cell::LONGEST_SIDE;

/// Numbers a step by its cell and its way, of which there are nine: one stays in the cell.
pub fn step_number([from, to]: [Cell; 2]) -> i32 {
    let way = 3 * ((to.y - from.y).signum() + 1) + (to.x - from.x).signum() + 1;
    (from.y * SIDE + from.x) * 9 + way
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_are_written_as_in_a_source_map() {
        assert_eq!(deltas([0, 1, 0, 16, -107]), ["A", "C", "D", "gB", "3H"].concat());
    }
}
