//! Finds the step and turn of a game that is exact, but not in the original's way.
//!
//! The start is known, so in such a game those two numbers decide every pose. The particle filter
//! learns them too, but never exactly: on its poses, a game with a step of 0.2 and a turn of 0.3
//! takes twice the round trips and five times the processor time.

use std::collections::VecDeque;

use super::measurement::Measurement;
use crate::maze::geometry::{Key, Pose, Stride};
use crate::maze::map::Map;

/// Each grid's points to the unit, and how many to try on either side of the best so far.
const GRIDS: [(f32, i32); 4] = [(1e2, 25), (1e3, 8), (1e4, 8), (1e5, 8)];
const LEAST_PRESS: f32 = 0.05;

/// Each frame's key and measurement, as far as they are known, the oldest first.
pub(super) type History = VecDeque<(Option<u8>, Option<Measurement>)>;

/// A stride that explains every frame of `run` from `start` on, and the pose that it ends in. The search
/// goes from coarse to fine, so it finds the one with the fewest digits: most likely the server's own.
pub(super) fn fit(start: Pose, run: &History, near: Stride, map: &Map) -> Option<(Stride, Pose)> {
    let mut best = near;
    for (points, reach) in GRIDS {
        let around = |middle: f32| {
            let nearest_first = (1..=reach).flat_map(|offset| [offset, -offset]);
            let offsets = [0].into_iter().chain(nearest_first);
            let point = move |offset| ((middle * points).round() + offset as f32) / points;
            offsets.map(point).filter(|&press| press >= LEAST_PRESS)
        };
        let Stride { step, turn } = best;
        let mut record = 0;
        let with_each_turn = |step| around(turn).map(move |turn| Stride { step, turn });
        for stride in around(step).flat_map(with_each_turn) {
            match reckon(start, run, stride, map) {
                Ok(end) => return Some((stride, end)),
                Err(explained) if explained > record => (best, record) = (stride, explained),
                Err(_) => {}
            }
        }
    }
    None
}

/// The last pose, or else how many frames `stride` explains.
fn reckon(start: Pose, run: &History, stride: Stride, map: &Map) -> Result<Pose, usize> {
    run.iter().enumerate().try_fold(start, |pose, (index, (key, seen))| {
        let press = |key| pose.after(key, stride.of(key), |cell| map.is_wall(cell));
        let pose = key.and_then(Key::from_byte).map_or(pose, press);
        let fits = seen.as_ref().is_none_or(|seen| seen.mismatches(pose, map, 1) == 0);
        if fits { Ok(pose) } else { Err(index) }
    })
}
