//! The map of every frame, as what came and went in each of its colours.

use std::collections::BTreeSet;

use serde::Serialize;

use super::deltas::Deltas;
use crate::maze::geometry::Cell;
use crate::maze::mapper::{Mapper, Movement};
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
/// In cells. The GPS box shows none further from the player.
const NEAR: i32 = 8;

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

#[derive(Serialize)]
pub struct Layers([Layer; LAYERS.len()]);

impl Layers {
    pub fn new() -> Self {
        Self(LAYERS.map(|(colour, shape)| Layer {
            name: theme::LEGEND.iter().find(|entry| entry.0 == colour).map_or("floor", |it| it.1),
            colour: colour.0,
            shape,
            changes: Vec::new(),
            steps: BTreeSet::new(),
        }))
    }

    /// Makes them show `map` from `frame` on.
    pub fn update(&mut self, frame: u64, map: &MapLayers) {
        let mut steps = LAYERS.map(|_| Vec::new());
        map.for_each_step(|step, colour| {
            index_of(colour).into_iter().for_each(|index| steps[index].push(step_number(step)));
        });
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
        let walked = if let Movement::Walked(cells) = run.movement() { &cells[..] } else { &[] };
        let is_shown = |step| {
            let mut layers = self.0.iter().filter(|layer| layer.colour != theme::ROUTE.0);
            layers.any(|layer| layer.shape != "dot" && layer.steps.contains(&step_number(step)))
        };
        let steps = cells.chain(walked.array_windows().map(|&step| (step, theme::TRAIL)));
        let new =
            Vec::from_iter(steps.filter(|&([a, b], _)| !is_shown([a, b]) && !is_shown([b, a])));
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
        self.changes.extend((!changed.is_empty()).then_some((frame, changed)));
    }
}

fn index_of(colour: Colour) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.0.0 == colour.0)
}

/// More than any map has cells across, its margin included.
pub const SIDE: i32 = 2 * Cell::LONGEST_SIDE;

/// Numbers a step by its cell and its way, of which there are nine: one stays in the cell.
pub fn step_number([from, to]: [Cell; 2]) -> i64 {
    let way = 3 * ((to.y - from.y).signum() + 1) + (to.x - from.x).signum() + 1;
    i64::from((from.y * SIDE + from.x) * 9 + way)
}
