//! Looking round: the turns that bring the unknown cells beside the player into the camera's view.
//!
//! Explorers are asked only once all four neighbours are known, as they always are with the GPS.

use std::f32::consts::{PI, TAU};

use crate::conversation::Reason;
use crate::maze::explore::Leg;
use crate::maze::geometry::{Cell, Key};
use crate::maze::map::{Map, Terrain};
use crate::maze::mapper::Mapper;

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
    let keys = sweep(unknown.iter().map(|&cell| presses_to_face(cell, mapper)), turns_back);
    // If it faces them already, or has just looked, it needs another point of view. A wall may stop
    // either step, so it alternates between them by the Thue-Morse sequence.
    let must_move = keys.is_empty() || mapper.frame()?.reason == Some(Reason::Look);
    let step = must_move.then_some(Key::ALL[mapper.ledger().writes().count_ones() as usize % 2]);
    let turns = if keys.is_empty() { sweep([-1, 1], turns_back) } else { keys };
    Some(turns.into_iter().chain(step).collect())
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
