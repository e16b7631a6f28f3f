//! The map of every frame, as what came and went in each of its colours.

use std::collections::BTreeSet;

use serde::Serialize;

use super::deltas::Deltas;
use crate::maze::geometry::Cell;
use crate::view::map::MapLayers;
use crate::view::theme::{self, Colour};

/// From the bottom up, each with the shape that the script draws.
const LAYERS: [(Colour, &str); 9] = [
    (theme::FLOOR, "floor"),
    (theme::VIRTUAL_WALL, "floor"),
    (theme::WALL, "wall"),
    (theme::ABANDONED, "line"),
    (theme::TRAIL, "line"),
    (theme::ROUTE, "line"),
    (theme::MARKED_ONCE, "dot"),
    (theme::MARKED_TWICE, "dot"),
    (theme::EXIT, "dot"),
];

#[derive(Serialize)]
pub struct Layer {
    name: &'static str,
    colour: [u8; 3],
    shape: &'static str,
    /// A frame, and the steps that come or go with it.
    changes: Vec<(u64, Deltas)>,
    #[serde(skip)]
    steps: BTreeSet<i64>,
}

impl Layer {
    pub fn all() -> [Self; LAYERS.len()] {
        LAYERS.map(|(colour, shape)| Self {
            name: theme::LEGEND.iter().find(|entry| entry.0 == colour).map_or("floor", |it| it.1),
            colour: colour.0,
            shape,
            changes: Vec::new(),
            steps: BTreeSet::new(),
        })
    }

    /// Makes the layer show its part of `map` from `frame` on.
    pub fn update(&mut self, frame: u64, map: &MapLayers) {
        let steps = BTreeSet::from_iter(map.steps_in(self.colour.into()).map(step_number));
        let changed = Deltas::from_iter(steps.symmetric_difference(&self.steps).copied());
        self.changes.extend((!changed.is_empty()).then_some((frame, changed)));
        self.steps = steps;
    }
}

/// More than any map has cells across, its margin included.
pub const SIDE: i32 = 2 * Cell::LONGEST_SIDE;

/// Numbers a step by its cell and its way, of which there are nine: one stays in the cell.
pub fn step_number([from, to]: [Cell; 2]) -> i64 {
    let way = 3 * ((to.y - from.y).signum() + 1) + (to.x - from.x).signum() + 1;
    i64::from((from.y * SIDE + from.x) * 9 + way)
}
