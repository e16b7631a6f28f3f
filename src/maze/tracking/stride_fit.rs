//! Finds the step and turn of a game that is exact, but not in the original's way.
//!
//! The start is known, so in such a game those two numbers decide every pose. The particle filter
//! learns them too, but never exactly: on its poses, a game with a step of 0.2 and a turn of 0.3
//! takes twice the round trips and five times the processor time.

use super::measurement::Measurement;
use crate::maze::geometry::{Key, Pose, Stride};
use crate::maze::map::Map;

/// Bounds the time of a fit. So many frames tell each number to about five digits.
const MOST_FRAMES: usize = 1000;
/// Each grid's points to the unit, and how many to try on either side of the best so far.
const GRIDS: [(f32, i32); 4] = [(1e2, 25), (1e3, 8), (1e4, 8), (1e5, 8)];
const LEAST_PRESS: f32 = 0.05;

/// A run from its first frame on, while that is short.
pub(super) struct Opening {
    pub start: Pose,
    pub frames: Vec<(Option<Key>, Option<Measurement>)>,
}

impl Opening {
    /// The run with one more frame. Returns `None` if that makes it too long.
    pub fn with(mut self, key: Option<u8>, seen: Option<Measurement>) -> Option<Self> {
        self.frames.push((key.and_then(Key::from_byte), seen));
        (self.frames.len() <= MOST_FRAMES).then_some(self)
    }

    /// A stride that explains every frame, and the pose that it ends in. The search goes from
    /// coarse to fine, so it finds the one with the fewest digits: most likely the server's own.
    pub fn fit(&self, guess: Stride, map: &Map) -> Option<(Stride, Pose)> {
        let mut best = guess;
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
                match self.reckon(stride, map) {
                    Ok(end) => return Some((stride, end)),
                    Err(explained) if explained > record => (best, record) = (stride, explained),
                    Err(_) => {}
                }
            }
        }
        None
    }

    /// The last pose, or else how many frames `stride` explains.
    fn reckon(&self, stride: Stride, map: &Map) -> Result<Pose, usize> {
        self.frames.iter().enumerate().try_fold(self.start, |pose, (index, (key, seen))| {
            let pose = key.map_or(pose, |key| pose.after(key, stride.of(key), |c| map.is_wall(c)));
            let fits = seen.as_ref().is_none_or(|seen| seen.mismatches(pose, map, 1) == 0);
            if fits { Ok(pose) } else { Err(index) }
        })
    }
}
