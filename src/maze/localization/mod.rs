//! Keeps track of the pose: by exact reckoning while the frames agree, by the camera once they don't.

mod exact;
mod measurement;
mod particle_filter;
mod stride_fit;

use tracing::{debug, info};

use crate::maze::geometry::{Cell, Key, Motion, Pose, Stride};
use crate::maze::ledger::Ledger;
use crate::maze::map::Map;
use crate::maze::perception::Observation;
use crate::rng::seeded_rng;
use exact::ExactTracker;
use measurement::Measurement;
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

/// Matches frames to keys, and learns where the player is and what a key does.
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

    pub fn motion(&self) -> Motion {
        match &self.belief {
            Belief::None => Motion::EXACT,
            Belief::Exact(exact) => {
                Motion { stride: exact.stride, lost_keys: exact.fault_rate(), ..Motion::EXACT }
            }
            Belief::Uncertain(filter) => filter.motion(),
        }
    }

    /// How far the pose may be off, in cells.
    pub fn pose_error(&self) -> f32 {
        match &self.belief {
            Belief::Exact(exact) if exact.matched_key().is_some() => 0.003,
            Belief::Uncertain(filter) => 0.02 + filter.spread() + 0.03 * self.nll,
            _ => 0.03,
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
        let key = ledger.answer();
        match (&self.belief, seen) {
            (Belief::None, None) => return key,
            // Every game begins in the middle of a cell, facing east.
            (Belief::None, Some(seen)) => {
                let start = seen.gps.as_ref().map_or(Cell::START, |gps| gps.position);
                let start = Pose::starting_in(start);
                self.belief = Belief::Exact(ExactTracker::starting_at(start, Stride::ORIGINAL, 0));
                self.opening = self.needs_pose.then(|| Opening::at(start));
            }
            // With no keys to match and no pose to find, a frame needs no closer look.
            _ if ledger.sent() == 0 && !self.needs_pose => self.belief = Belief::None,
            _ => {}
        }
        let measurement = seen.map(Measurement::from);
        let Belief::Exact(exact) = &mut self.belief else {
            if self.contradicts(key, measurement.as_ref()) {
                ledger.expect_surplus();
            }
            self.filter(key, measurement, map);
            return key;
        };
        self.opening = self.opening.take().and_then(|opening| {
            let key = opening.len().checked_sub(1).and_then(|index| ledger.get(index));
            opening.with(key, measurement.clone())
        });
        exact.follow(measurement, key, ledger, map);
        if exact.is_refuted() {
            self.revise(map, ledger);
        } else if let Some((matched, next)) = exact.matched_key().filter(|_| ledger.sent() > 0) {
            ledger.correct(next.max(ledger.overdue()));
            return matched;
        }
        key
    }

    /// Whether a turn has moved the player or a step has turned it: the frame is another key's.
    fn contradicts(&self, key: Option<u8>, now: Option<&Measurement>) -> bool {
        let [now, last] = [now, self.last.as_ref()].map(|seen| seen.and_then(|seen| seen.fix));
        let (Some(key), Some(now), Some(last)) = (key, now, last) else { return false };
        let is_turn = Key::from_byte(key).map(Key::is_turn);
        (now.0 != last.0 && is_turn != Some(false)) || (now.1 != last.1 && is_turn != Some(true))
    }

    /// Tries another stride, and failing that gives up exact reckoning.
    fn revise(&mut self, map: &Map, ledger: &mut Ledger) {
        let Belief::Exact(exact) = std::mem::take(&mut self.belief) else { return };
        if let Some(opening) = self.opening.as_ref().filter(|it| it.len() <= ledger.sent() + 1)
            && let Some((stride, pose)) = opening.fit(exact.stride, map)
        {
            debug!(stride.step, stride.turn, "another stride explains the frames");
            ledger.correct(opening.len() - 1);
            self.belief = Belief::Exact(ExactTracker::starting_at(pose, stride, ledger.answered()));
            return;
        }
        let (pose, frames) = exact.into_history();
        info!(cell = %pose.cell(), "moves are not exact: steering by the camera");
        self.belief =
            Belief::Uncertain(ParticleFilter::around(pose, seeded_rng(self.seed, "cloud")));
        frames.for_each(|frame| self.filter(frame.counted_key, frame.measurement, map));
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
            let prior_nlls = key.and_then(Key::from_byte).map(press).unwrap_or_default();
            if let Some(seen) = &measurement {
                // With no key to go by, a pose that is roughly right is only the last one.
                let is_stale = key.is_none() && effect == Effect::Some;
                self.nll = if is_stale { f32::MAX } else { filter.weigh(&prior_nlls, seen, map) };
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
