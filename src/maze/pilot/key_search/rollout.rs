//! One guess at what a plan's keys will do.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::heuristic::{Course, Heuristic};
use crate::maze::geometry::{Key, Motion, Pose};
use crate::rng::{Rng, nearly_normal};

/// Presses sampled for each rollout. More cost time, and make no better plans.
const SAMPLES_PER_ROLLOUT: usize = 8;

/// What one press does, if it is a step and if it is a turn.
#[derive(Clone, Copy)]
pub struct Press {
    step: f32,
    turn: f32,
    sin_cos: (f64, f64),
}

/// Common random numbers: what each key of a plan does in each of `N` rollouts.
///
/// They go by how many keys of that kind came before, and not by the place in the plan. Two plans
/// thus meet the same noise, and neither gains by timing a turn to miss a sampled fault.
pub struct Noise<const N: usize> {
    presses: Vec<Press>,
    /// For the first step, the first turn, the second step and so on: where in `presses` to begin.
    offsets: [usize; 256],
}

impl<const N: usize> Noise<N> {
    pub fn sample(motion: Motion, rng: &mut Rng) -> Self {
        let count = SAMPLES_PER_ROLLOUT * N;
        // Stratified, so that even so few presses hold the right shares of lost and doubled ones.
        let offset = rng.random::<f32>();
        let [lost, faulty] = [motion.lost_keys, motion.lost_keys + motion.repeated_keys]
            .map(|share| (share * count as f32 + offset) as usize);
        let press = |index| {
            let times = if index < faulty { 2.0 } else { 1.0 };
            let scale = if index < lost { 0.0 } else { times + motion.drift * nearly_normal(rng) };
            let (step, turn) = (motion.stride.step * scale, motion.stride.turn * scale);
            Press { step, turn, sin_cos: libm::sincos(f64::from(turn)) }
        };
        let mut presses = Vec::from_iter((0..count).map(press));
        presses.shuffle(rng);
        presses.extend_from_within(..N);
        Self {
            presses,
            offsets: std::array::from_fn(|_| rng.random_range(0..count as u32) as usize),
        }
    }

    /// What `key` does to each rollout, after `earlier` keys of its kind.
    pub fn presses(&self, key: Key, earlier: usize) -> &[Press] {
        let nth = 2 * earlier + usize::from(key.is_turn());
        &self.presses[self.offsets[nth % self.offsets.len()]..][..N]
    }
}

#[derive(Clone, Copy)]
pub struct Rollout {
    pose: Pose,
    /// Rotated at each turn. In 64 bits it rounds to just what `Pose::forward` would give.
    sin_cos: (f64, f64),
    course: Course,
    /// For its bumps so far, in keys.
    penalty: f32,
}

impl Rollout {
    pub fn starting_at(pose: Pose, heuristic: &Heuristic) -> Option<Self> {
        let course = heuristic.course_from((pose.x, pose.y))?;
        Some(Self { pose, sin_cos: libm::sincos(f64::from(pose.heading)), course, penalty: 0.0 })
    }

    #[inline]
    pub fn keys_left(&self, heuristic: &Heuristic) -> f32 {
        heuristic.keys(self.course, self.pose.heading) + self.penalty
    }

    /// How far the line that it moves along passes from the origin.
    pub fn sideways_offset(&self) -> f32 {
        self.pose.y * self.sin_cos.1 as f32 - self.pose.x * self.sin_cos.0 as f32
    }

    /// Turns right for a `sign` of 1, and left for -1.
    #[inline]
    pub fn turn(&mut self, sign: f32, press: &Press) {
        let ((sin, cos), (by_sin, by_cos)) = (self.sin_cos, press.sin_cos);
        let by_sin = by_sin * f64::from(sign);
        self.sin_cos = (sin * by_cos + cos * by_sin, cos * by_cos - sin * by_sin);
        self.pose.heading += sign * press.turn;
    }

    /// Steps forward for a `sign` of 1, and back for -1. The corridor's edge acts as a wall.
    #[inline(always)]
    pub fn step(&mut self, sign: f32, press: &Press, heuristic: &Heuristic) {
        let ((sin, cos), distance) = (self.sin_cos, sign * press.step);
        let to = (self.pose.x + cos as f32 * distance, self.pose.y + sin as f32 * distance);
        if !self.course.has_arrived() {
            match heuristic.course_from(to) {
                Some(course) => ((self.pose.x, self.pose.y), self.course) = (to, course),
                None => self.penalty += heuristic.bump_cost,
            }
        }
    }
}
