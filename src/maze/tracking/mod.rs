//! Keeps track of the pose: by exact reckoning while the frames agree, by the camera once they don't.

mod exact;
mod ledger;
mod measurement;
mod pairing;
mod particle_filter;
mod stride_fit;

use tracing::{debug, info};

use crate::maze::geometry::{Cell, Key, Motion, Pose, Shift, Stride};
use crate::maze::map::Map;
use crate::maze::perception::Observation;
use crate::rng::seeded_rng;
use exact::ExactTracker;
pub use ledger::{Ledger, Write};
use measurement::Measurement;
pub use pairing::Faults;
use pairing::Weights;
use particle_filter::{Effect, ParticleFilter};
use stride_fit::Opening;

#[derive(Default)]
enum Belief {
    /// No frame has come yet.
    #[default]
    None,
    Exact(ExactTracker),
    Uncertain(ParticleFilter),
}

/// Learns where the player is and what a key does, and tells the ledger what each frame shows.
#[derive(Default)]
pub struct Tracker {
    seed: u64,
    /// Whether the pose is worth a particle filter's time, where reckoning cannot give it.
    needs_pose: bool,
    belief: Belief,
    opening: Option<Opening>,
    last: Option<Measurement>,
    /// The best particle's, in the latest frame that was measured.
    nll: f32,
    /// The shares of keys that the ledger takes to be lost, dropped and doubled.
    fault_rates: [f32; 3],
}

impl Tracker {
    pub fn configure(&mut self, seed: u64, needs_pose: bool) {
        (self.seed, self.needs_pose) = (seed, needs_pose);
    }

    /// Whether a fixed step and turn explain the frames. Keys may still get lost on the way.
    pub fn is_exact(&self) -> bool {
        matches!(self.belief, Belief::Exact(_))
    }

    /// Whether the pose explains the latest frame.
    pub fn fits(&self) -> bool {
        match &self.belief {
            Belief::None => false,
            Belief::Exact(exact) => exact.fits(),
            Belief::Uncertain(_) => self.needs_pose && !Measurement::is_hopeless(self.nll),
        }
    }

    /// The best guess, whether or not it [fits](Self::fits).
    pub fn pose(&self) -> Pose {
        match &self.belief {
            Belief::None => Pose::START,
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
        let [lost_keys, dropped_keys, repeated_keys] = self.fault_rates;
        let link = Motion { lost_keys, dropped_keys, repeated_keys, ..Motion::EXACT };
        match &self.belief {
            Belief::None => Motion::EXACT,
            Belief::Exact(exact) => Motion { stride: exact.stride, ..link },
            Belief::Uncertain(filter) => Motion { dropped_keys, repeated_keys, ..filter.motion() },
        }
    }

    /// How far the pose may be off, in cells.
    pub fn pose_error(&self) -> f32 {
        match &self.belief {
            Belief::Exact(exact) if exact.is_trusted() => 0.003,
            Belief::Uncertain(filter) => 0.02 + filter.spread() + 0.03 * self.nll,
            _ => 0.03,
        }
    }

    /// Moves the pose by whole cells, which no single frame can tell.
    pub fn shift(&mut self, by: Shift) {
        self.opening.iter_mut().for_each(|opening| opening.shift(by));
        match &mut self.belief {
            Belief::None => {}
            Belief::Exact(exact) => exact.shift(by),
            Belief::Uncertain(filter) => filter.shift(by),
        }
    }

    /// Finds the pose in the `last` frame that had a GPS fix, unless it has been tracked all along.
    pub fn catch_up(&mut self, last: &Observation, map: &Map) {
        if !self.is_exact() && !self.needs_pose {
            let mut filter = ParticleFilter::around(self.pose(), seeded_rng(self.seed, "cloud"));
            filter.relocate(&Measurement::from(last), map);
            self.belief = Belief::Uncertain(filter);
        }
    }

    /// Takes in a frame, or `None` for one that cannot be trusted, and returns the key that drew
    /// it. `map` must hold its GPS window already.
    pub fn follow(
        &mut self,
        seen: Option<&Observation>,
        map: &Map,
        ledger: &mut Ledger,
    ) -> Option<u8> {
        // Without the GPS, the pose is all that there is to go by.
        self.needs_pose |= seen.is_some_and(|seen| seen.gps.is_none());
        match (&self.belief, seen) {
            (Belief::None, None) => return ledger.answer(Weights::EVEN),
            // Every game begins in the middle of a cell, facing east.
            (Belief::None, Some(seen)) => {
                let start = seen.gps.as_ref().map_or(Cell::START, |gps| gps.position);
                let start = Pose::starting_in(start);
                self.belief = Belief::Exact(ExactTracker::starting_at(start, Stride::ORIGINAL));
                self.opening = self.needs_pose.then(|| Opening::at(start));
            }
            // With no keys to match and no pose to find, a frame needs no closer look.
            _ if ledger.sent() == 0 && !self.needs_pose => self.belief = Belief::None,
            _ => {}
        }
        let measurement = seen.map(Measurement::from);
        let both = measurement.as_ref().zip(self.last.as_ref());
        let signs = both.map_or(Weights::EVEN, |(now, before)| now.plain_signs(before));
        let key = if let Belief::Exact(exact) = &mut self.belief {
            let key = exact.follow(measurement.clone(), signs, ledger, map);
            self.opening = self.opening.take().and_then(|it| it.with(key, measurement.clone()));
            self.last = measurement;
            if exact.is_refuted() {
                self.revise(map, ledger);
            }
            key
        } else {
            let by_pose = measurement.as_ref().and_then(|seen| self.likelihoods(seen, ledger, map));
            let key = ledger.answer(signs.times(by_pose.unwrap_or(Weights::EVEN)));
            self.filter(key, measurement, map);
            key
        };
        let Faults { lost, dropped, repeated } = ledger.faults();
        self.fault_rates = [lost, dropped, repeated].map(|count| ledger.share(count));
        key
    }

    /// What the particle filter makes of each action, unless the expected key fits.
    fn likelihoods(&self, seen: &Measurement, ledger: &Ledger, map: &Map) -> Option<Weights> {
        let (Belief::Uncertain(filter), true) = (&self.belief, self.fits()) else { return None };
        let expected = ledger.forecast().filter(|_| !seen.is_blind())?.heaviest();
        let is_routine = ledger.miscounted() == 0.0 && filter.expects(expected, seen, map);
        (!is_routine).then(|| filter.likelihoods(seen, map))
    }

    /// Tries another stride, and failing that gives up exact reckoning.
    fn revise(&mut self, map: &Map, ledger: &mut Ledger) {
        let Belief::Exact(exact) = std::mem::take(&mut self.belief) else { return };
        if let Some(opening) = self.opening.as_ref().filter(|_| ledger.sent() > 0)
            && let Some((stride, pose)) = opening.fit(exact.stride, map)
        {
            debug!(stride.step, stride.turn, "another stride explains the frames");
            ledger.forget_lost_keys();
            self.belief = Belief::Exact(ExactTracker::starting_at(pose, stride));
            return;
        }
        let (pose, frames) = exact.into_history();
        info!(cell = %pose.cell(), "moves are not exact: steering by the camera");
        self.belief =
            Belief::Uncertain(ParticleFilter::around(pose, seeded_rng(self.seed, "cloud")));
        self.last = None;
        frames.for_each(|frame| self.filter(frame.key, frame.measurement, map));
    }

    fn filter(&mut self, key: Option<u8>, measurement: Option<Measurement>, map: &Map) {
        if let (Belief::Uncertain(filter), true) = (&mut self.belief, self.needs_pose) {
            let effect = match (&measurement, &self.last) {
                (Some(now), Some(last)) if now != last => Effect::Some,
                (Some(now), Some(_)) if now.has_landmarks() => Effect::None,
                (Some(now), Some(_)) if !now.is_blind() => Effect::NoneSeen,
                _ => Effect::Unknown,
            };
            let press = |key| filter.press(key, effect, map);
            let motion_costs = key.and_then(Key::from_byte).map(press).unwrap_or_default();
            if let Some(seen) = &measurement {
                // With no key to go by, a pose that is roughly right is only the last one.
                let is_stale = key.is_none() && effect == Effect::Some;
                self.nll = if is_stale { f32::MAX } else { filter.weigh(&motion_costs, seen, map) };
                if Measurement::is_hopeless(self.nll) {
                    self.nll = filter.relocate(seen, map);
                }
            }
        }
        self.last = measurement;
    }
}

#[cfg(test)]
mod tests;
