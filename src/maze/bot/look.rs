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

/// The turns that take in each of `presses`, which are to the right. The shorter side comes first,
/// since it is passed twice. If it `turns_back`, it ends on the heading that it began with.
fn sweep(presses: impl IntoIterator<Item = i32>, turns_back: bool) -> Vec<Key> {
    let widen = |(left, right): (i32, i32), n: i32| (left.max(-n), right.max(n));
    let (left, right) = presses.into_iter().fold((0, 0), widen);
    let (first, last) = if left < right { (-left, right) } else { (right, -left) };
    let back = if turns_back { -last } else { 0 };
    [first, last - first, back].into_iter().flat_map(Key::turn).collect()
}

/// The turns that show what is unknown beside the player, if anything is. They face each such
/// cell squarely, since a glance has not been enough.
pub fn round(turns_back: bool, mapper: &Mapper) -> Option<Vec<Key>> {
    let unknown = unknown_beside(mapper.position()?, mapper);
    if unknown.is_empty() {
        return None;
    }
    let mut keys = sweep(unknown.iter().map(|&cell| presses_to_face(cell, mapper)), turns_back);
    if keys.is_empty() {
        // It faces them already, and needs another point of view. A wall may stop either step, so
        // it alternates between them by the Thue-Morse sequence.
        keys = sweep([-1, 1], turns_back);
        keys.push(Key::ALL[mapper.ledger().writes().count_ones() as usize % 2]);
    }
    Some(keys)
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
pub fn on_arrival(keys: &[Key], leg: &Leg, turns_back: bool, mapper: &Mapper) -> Vec<Key> {
    let Some(seen) = mapper.chart.seen.as_ref().filter(|_| mapper.goes_by_camera()) else {
        return Vec::new();
    };
    let (map, stride, size) = (mapper.map(), mapper.tracker().motion().stride, seen.camera.size);
    let mut poses = vec![mapper.tracker().pose()];
    poses.extend(reckon(poses[0], keys, stride, map));
    let end = poses[keys.len()];
    let is_clear = |cell| map.is_floor(cell) || cell == end.cell() || leg.cells.contains(&cell);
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
    sweep(unseen.into_iter().filter_map(presses_to), turns_back)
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
