//! Looking round: the turns that bring the unknown cells beside the player into the camera's view.
//!
//! Explorers are asked only once all four neighbours are known, as they always are with the GPS.

use std::f32::consts::{PI, TAU};

use crate::maze::explore::Leg;
use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{Cell, Key, Pose};
use crate::maze::map::{Map, Terrain};
use crate::maze::mapper::Mapper;
use crate::maze::pilot::reckon;

/// Rays cast across a view that is only planned.
const RAYS: usize = 8;
/// A wall this near, about two cells off, is sure to be told from the cell behind it.
const NEAR: f32 = 0.2;
/// How many of a batch's last poses may be that near to its end.
const LAST_POSES: usize = 8;

/// A sweep of the view, to so many presses on either side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sweep {
    left: i32,
    right: i32,
    /// A step to take afterwards, for another point of view.
    step: Option<Key>,
}

impl Sweep {
    /// The sweep that takes in each of `presses`, which are to the right.
    fn covering(presses: impl Iterator<Item = i32>) -> Self {
        let (left, right) = presses.fold((0, 0), |(left, right), n| (left.max(-n), right.max(n)));
        Self { left, right, step: None }
    }

    /// The shorter side first, since that one is passed twice.
    pub fn keys(self, turns_back: bool) -> impl Iterator<Item = Key> {
        let Self { left, right, step } = self;
        let (first, last) = if left < right { (-left, right) } else { (right, -left) };
        let presses = [first, last - first, if turns_back { -last } else { 0 }];
        presses.into_iter().flat_map(Key::turn).chain(step)
    }
}

/// The turns that show what is unknown beside the player, if anything is. They face each such
/// cell squarely, since a glance has not been enough.
pub fn round(mapper: &Mapper) -> Option<Sweep> {
    let unknown = unknown_beside(mapper.position()?, mapper);
    if unknown.is_empty() {
        return None;
    }
    let sweep = Sweep::covering(unknown.iter().map(|&cell| presses_to_face(cell, mapper)));
    let faces_it_already = sweep == Sweep::default();
    // A wall may stop either step, so it alternates between them by the Thue-Morse sequence.
    let step = Some(Key::ALL[mapper.ledger().writes().count_ones() as usize % 2]);
    Some(if faces_it_already { Sweep { left: 1, right: 1, step } } else { sweep })
}

/// The keys that lead from the edge of the player's cell to its middle.
pub fn to_the_middle(mapper: &Mapper) -> impl Iterator<Item = Key> {
    Key::turn(presses_to_face(mapper.tracker().pose().cell(), mapper)).chain([Key::Forward])
}

/// The presses to the right that turn the player to the middle of `cell`.
fn presses_to_face(cell: Cell, mapper: &Mapper) -> i32 {
    let (pose, stride) = (mapper.tracker().pose(), mapper.tracker().motion().stride);
    let bearing = libm::atan2f(cell.y as f32 + 0.5 - pose.y, cell.x as f32 + 0.5 - pose.x);
    (((bearing - pose.heading + PI).rem_euclid(TAU) - PI) / stride.turn).round() as i32
}

/// The turns to add to `keys`, so that no round trip is spent on looking round where they end.
pub fn on_arrival(keys: &[Key], leg: &Leg, mapper: &Mapper) -> Sweep {
    let Some(seen) = mapper.chart.seen.as_ref().filter(|_| mapper.goes_by_camera()) else {
        return Sweep::default();
    };
    let (map, stride, size) = (mapper.map(), mapper.tracker().motion().stride, seen.camera.size);
    let mut poses = vec![mapper.tracker().pose()];
    poses.extend(reckon(poses[0], keys, stride, map));
    let end = poses[keys.len()];
    let is_clear = |cell| map.is_floor(cell) || cell == end.cell() || leg.cells().contains(&cell);
    let shows = |pose: Pose, cell: Cell| {
        let (view, columns) = (Projection::at(pose, size), size.horizon_columns().len());
        let look = |ray| view.hit((2 * ray + 1) * columns / (2 * RAYS), |cell| !is_clear(cell));
        (0..RAYS).map(look).any(|(hit, point)| hit == cell && view.inverse_depth(point) > NEAR)
    };
    let presses_to = |cell: Cell| {
        let turned = |presses| Pose { heading: end.heading + presses as f32 * stride.turn, ..end };
        let nearest_first = (1..=(PI / stride.turn) as i32).flat_map(|presses| [presses, -presses]);
        nearest_first.into_iter().find(|&presses| shows(turned(presses), cell))
    };
    let mut unseen = unknown_beside(end.cell(), mapper);
    unseen.retain(|&cell| !is_clear(cell) && end.cell() != map.exit());
    unseen.retain(|&cell| !poses.iter().rev().take(LAST_POSES).any(|&pose| shows(pose, cell)));
    Sweep::covering(unseen.into_iter().filter_map(presses_to))
}

/// `leg`, without the stop at which the GPS would show its end: the camera sees round no corner.
pub fn without_stops(mut leg: Leg, map: &Map) -> Leg {
    let last = leg.cells.len() - 1;
    if leg.cells[..last].iter().all(|&cell| map.is_floor(cell)) {
        leg.look_after = last;
    }
    leg
}

fn unknown_beside(cell: Cell, mapper: &Mapper) -> Vec<Cell> {
    let is_unknown =
        |&cell: &Cell| cell.x >= 0 && cell.y >= 0 && mapper.map().terrain(cell) == Terrain::Unknown;
    cell.neighbours().into_iter().filter(is_unknown).collect()
}
