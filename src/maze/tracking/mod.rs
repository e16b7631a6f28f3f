//! Which key drew each frame, and where that left the player.
//!
//! The original's physics are exact, but the [`Tracker`] does not count on that:
//!
//! | while | the pose comes from |
//! | --- | --- |
//! | every frame is as predicted | dead reckoning, in the original's arithmetic |
//! | a frame shows another key than was due | a beam search for the cheapest account of the last frames |
//! | another step and turn explain the first frames | a fit of those two, and then dead reckoning again |
//! | moves drift | a particle filter, which also learns the step, turn, drift and lost keys |
//!
//! A frame's *action* is what it shows of a key: one of the four moves, or none. The [`Ledger`]
//! foretells the action, the pose judges it, and the ledger then knows the key.

mod exact;
mod ledger;
mod measurement;
mod pairing;
mod particle_filter;

use tracing::{debug, info};

use crate::maze::geometry::{Cell, Motion, Pose, Shift, Stride};
use crate::maze::map::Map;
use crate::maze::perception::Observation;
use exact::{History, Reckoning, fit_stride};
pub use ledger::{Ledger, Write};
use measurement::{HOPELESS, Measurement};
pub use pairing::Faults;
use pairing::Weights;
use particle_filter::ParticleFilter;

/// Bounds the time of a stride's fit. So many frames tell each number to about five digits.
const FRAMES_KEPT: usize = 1000;

#[derive(Default)]
enum Belief {
    /// No frame has come yet, or nothing calls for a pose.
    #[default]
    Absent,
    Exact(Reckoning),
    Uncertain(ParticleFilter),
}

/// Learns where the player is and what a key does.
#[derive(Default)]
pub struct Tracker {
    /// The keys that were sent, and how far their frames have come.
    pub ledger: Ledger,
    /// Decides the particle filter's random numbers.
    pub seed: u64,
    /// Whether the pose is worth a particle filter's time, where reckoning cannot give it.
    pub needs_pose: bool,
    belief: Belief,
    history: History,
    /// The pose before that history, while it reaches back to the start.
    start: Option<Pose>,
}

impl Tracker {
    /// Whether a fixed step and turn explain the frames. Keys may still get lost on the way.
    pub fn is_exact(&self) -> bool {
        matches!(self.belief, Belief::Exact(_))
    }

    /// Whether the pose explains the latest frame.
    pub fn fits(&self) -> bool {
        match &self.belief {
            Belief::Absent => false,
            Belief::Exact(exact) => exact.fits(),
            Belief::Uncertain(filter) => self.needs_pose && filter.misfit < HOPELESS,
        }
    }

    /// The best guess, whether or not it [fits](Self::fits).
    pub fn pose(&self) -> Pose {
        match &self.belief {
            Belief::Absent => Pose::START,
            Belief::Exact(exact) => exact.pose(),
            Belief::Uncertain(filter) => filter.pose(),
        }
    }

    /// Poses that are as likely as each other: just the one, while reckoning is exact.
    pub fn samples(&self) -> Vec<Pose> {
        match &self.belief {
            Belief::Uncertain(filter) => filter.poses().collect(),
            _ => vec![self.pose()],
        }
    }

    /// What a key does, the link's faults included.
    pub fn motion(&self) -> Motion {
        let Faults { lost, dropped, repeated } = self.ledger.faults();
        let [lost_keys, dropped_keys, repeated_keys] =
            [lost, dropped, repeated].map(|count| self.ledger.share(count));
        let game = match &self.belief {
            Belief::Absent => return Motion::EXACT,
            Belief::Exact(exact) => Motion { stride: exact.stride, lost_keys, ..Motion::EXACT },
            Belief::Uncertain(filter) => filter.motion(),
        };
        Motion { dropped_keys, repeated_keys, ..game }
    }

    /// How far the pose may be off, in cells.
    pub(super) fn pose_error(&self) -> f32 {
        match &self.belief {
            Belief::Exact(exact) if exact.is_trusted() => 0.003,
            Belief::Uncertain(filter) => 0.02 + filter.spread() + 0.03 * filter.misfit,
            _ => 0.03,
        }
    }

    /// Moves the pose by whole cells, which no single frame can tell.
    pub(super) fn shift(&mut self, by: Shift) {
        self.start = self.start.map(|start| start.shifted(by));
        match &mut self.belief {
            Belief::Absent => {}
            Belief::Exact(exact) => exact.shift(by),
            Belief::Uncertain(filter) => filter.shift(by),
        }
    }

    /// Finds the pose in the `last` frame that had a GPS fix, if it has not been tracked all along.
    pub(super) fn catch_up(&mut self, last: &Observation, map: &Map) {
        if !self.is_exact() && !self.needs_pose {
            let mut filter = ParticleFilter::around(self.pose(), self.seed);
            filter.relocate(&Measurement::of(last), map);
            self.belief = Belief::Uncertain(filter);
        }
    }

    /// Takes in a frame, or `None` for one that cannot be trusted, and returns the key that drew
    /// it. `map` must hold its GPS window already.
    pub(super) fn follow(&mut self, seen: Option<&Observation>, map: &Map) -> Option<u8> {
        // Without the GPS, the pose is all that there is to go by.
        self.needs_pose |= seen.is_some_and(|seen| seen.gps.is_none());
        let needs_pose = self.needs_pose;
        let now = seen.map(Measurement::of);
        let both = now.as_ref().zip(last_of(&self.history));
        let signs = both.map_or(Weights::EVEN, |(now, before)| now.plain_signs(before));
        match (&self.belief, seen) {
            // Every game begins in the middle of a cell, facing east.
            (Belief::Absent, Some(seen)) => {
                let cell = seen.gps.as_ref().map_or(Cell::START, |gps| gps.position);
                let start = Pose::starting_in(cell);
                self.belief = Belief::Exact(Reckoning::starting_at(start, Stride::ORIGINAL));
                self.start = needs_pose.then_some(start);
                self.history.clear();
            }
            // With no keys to match and no pose to find, a frame needs no closer look.
            _ if self.ledger.sent() == 0 && !needs_pose => self.belief = Belief::Absent,
            _ => {}
        }
        let by_pose = match &mut self.belief {
            Belief::Exact(exact) => exact.follow(now.clone(), &self.ledger, map),
            _ => self.likelihoods(now.as_ref(), map).unwrap_or(Weights::EVEN),
        };
        let key = self.ledger.answer(signs.times(by_pose));
        if needs_pose && let Belief::Uncertain(filter) = &mut self.belief {
            filter.follow(key, [last_of(&self.history), now.as_ref()], map);
        }
        self.history.push_back((key, now));
        if self.history.len() > FRAMES_KEPT {
            self.history.pop_front();
            self.start = None;
        }
        self.revise(map);
        key
    }

    /// What the particle filter makes of each action. Returns `None` if it has nothing to add, as
    /// when the expected key fits.
    fn likelihoods(&self, seen: Option<&Measurement>, map: &Map) -> Option<Weights> {
        let (Belief::Uncertain(filter), Some(seen)) = (&self.belief, seen) else { return None };
        let expected = self.ledger.forecast().filter(|_| self.fits() && !seen.is_blind())?;
        let is_routine =
            self.ledger.miscounted() == 0.0 && filter.expects(expected.heaviest(), seen, map);
        (!is_routine).then(|| filter.likelihoods(seen, map))
    }

    /// If the frames refute the reckoning, tries another stride, and failing that a particle
    /// filter.
    fn revise(&mut self, map: &Map) {
        let Belief::Exact(exact) = &self.belief else { return };
        if !exact.is_refuted() {
            return;
        }
        if let Some(start) = self.start.filter(|_| self.ledger.sent() > 0)
            && let Some((stride, pose)) = fit_stride(start, &self.history, exact.stride, map)
        {
            debug!(stride.step, stride.turn, "another stride explains the frames");
            // The wrong stride made keys look lost.
            self.ledger.pairing.forget_lost_keys();
            self.belief = Belief::Exact(Reckoning::starting_at(pose, stride));
            return;
        }
        let (pose, frames) = exact.window();
        info!(cell = %pose.cell(), "moves are not exact: steering by the camera");
        let (mut filter, mut last) = (ParticleFilter::around(pose, self.seed), None);
        let window = self.history.range(self.history.len() - frames..);
        for (key, seen) in window.filter(|_| self.needs_pose) {
            filter.follow(*key, [last, seen.as_ref()], map);
            last = seen.as_ref();
        }
        self.belief = Belief::Uncertain(filter);
    }
}

/// The latest frame, if it could be trusted.
fn last_of(history: &History) -> Option<&Measurement> {
    history.back()?.1.as_ref()
}

#[cfg(test)]
mod tests;
