//! A particle filter over poses. Each particle also learns the server's motion from its own past.

use std::f32::consts::{PI, TAU};

use rand::RngExt;

use super::measurement::{Change, HOPELESS, Measurement};
use super::pairing::Weights;
use crate::maze::geometry::{Key, Motion, Pose, Shift, Stride};
use crate::maze::map::Map;
use crate::rng::{Rng, nearly_normal, seeded_rng};

const PARTICLES: usize = 64;
/// The poses that are tried in each round of a search.
const SEARCH_POSES: usize = 600;
/// How widely each round scatters. The first covers about one key's move round the last pose or,
/// with a GPS fix, the whole cell.
const SEARCH_SCATTER: [f32; 4] = [0.15, 0.1, 0.04, 0.015];
/// How far off the last pose of a search usually is, as a standard deviation.
const USUAL_LEAP: f32 = 0.1;
/// Keeps the particles apart in the directions that no key moves them in.
const JITTER: f32 = 0.006;
/// What is assumed of a server that has turned out not to be exact.
const MOTION_PRIOR: Motion = Motion { drift: 0.2, lost_keys: 0.05, ..Motion::EXACT };
const LEAST_DRIFT: f32 = 0.01;
const LEAST_LOST_KEYS: f32 = 0.002;

/// The misfit of a particle that moves when the frame shows that the player did not, or the
/// reverse.
const WRONG_CHANGE: f32 = 4.0;
const UNSEEN_MOVE: f32 = 1.5;
/// A misfit above which a frame may well be another key's.
const SURPRISE: f32 = 8.0;
const LEAST_LIKELIHOOD: f64 = 0.005;

#[derive(Clone, Copy)]
struct Particle {
    pose: Pose,
    motion: Motion,
}

impl Particle {
    /// Its pose after `action`, with the press scaled by `scale`.
    fn after(self, action: Option<Key>, scale: f32, map: &Map) -> Pose {
        let Some(key) = action else { return self.pose };
        self.pose.after(key, self.motion.stride.of(key) * scale, |cell| map.is_wall(cell))
    }
}

pub(super) struct ParticleFilter {
    particles: Vec<Particle>,
    /// The best particle's, in the latest frame that was measured.
    pub misfit: f32,
    rng: Rng,
    /// How many steps and how many turns it has followed.
    presses: [u32; 2],
}

impl ParticleFilter {
    /// A filter around a `pose` that may be a little off.
    pub fn around(pose: Pose, seed: u64) -> Self {
        let mut rng = seeded_rng(seed, "cloud");
        let particle = |_| Particle { pose: scattered(pose, 0.02, &mut rng), motion: MOTION_PRIOR };
        let particles = (0..PARTICLES).map(particle).collect();
        Self { particles, misfit: 0.0, rng, presses: [0; 2] }
    }

    /// The particle nearest the middle. Their mean might lie in a wall, or between two guesses.
    pub fn pose(&self) -> Pose {
        let remoteness = |pose: Pose| self.poses().map(|other| pose.gap(other)).sum::<f32>();
        let scored = self.poses().step_by(4).map(|pose| (remoteness(pose), pose));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a filter is never empty").1
    }

    pub fn poses(&self) -> impl Iterator<Item = Pose> {
        self.particles.iter().map(|particle| particle.pose)
    }

    pub fn shift(&mut self, by: Shift) {
        self.particles.iter_mut().for_each(|particle| particle.pose = particle.pose.shifted(by));
    }

    /// The particles' mean distance from [`Self::pose`].
    pub fn spread(&self) -> f32 {
        let middle = self.pose();
        self.poses().map(|pose| middle.gap(pose)).sum::<f32>() / PARTICLES as f32
    }

    pub fn motion(&self) -> Motion {
        let mean = |part: fn(&Motion) -> f32| {
            self.particles.iter().map(|p| part(&p.motion)).sum::<f32>() / PARTICLES as f32
        };
        let stride = Stride { step: mean(|m| m.stride.step), turn: mean(|m| m.stride.turn) };
        let (drift, lost_keys) = (mean(|m| m.drift), mean(|m| m.lost_keys));
        Motion { stride, drift, lost_keys, ..Motion::EXACT }
    }

    /// Whether `action` would take a particle anywhere near where `seen` was seen.
    pub fn expects(&self, action: Option<Key>, seen: &Measurement, map: &Map) -> bool {
        seen.misfit(self.particles[0].after(action, 1.0, map), map) < SURPRISE
    }

    /// The likelihood of `seen` under each action, tempered, since the pose may be wrong.
    pub fn likelihoods(&self, seen: &Measurement, map: &Map) -> Weights {
        let middle = Particle { pose: self.pose(), motion: self.motion() };
        let scales = [-1.5, 0.0, 1.5].map(|deviations| 1.0 + deviations * middle.motion.drift);
        let misfit = |action, scale| seen.misfit(middle.after(action, scale, map), map);
        let misfits = Weights::by(|action| least(scales.map(|scale| misfit(action, scale))).into());
        let best = misfits.0.into_iter().fold(f64::MAX, f64::min);
        if best as f32 >= HOPELESS {
            return Weights::EVEN;
        }
        Weights::by(|action| libm::exp((best - misfits[action]) / 2.0).max(LEAST_LIKELIHOOD))
    }

    /// Takes in a `key`, and the frames before and after it as far as they can be trusted.
    pub fn follow(&mut self, key: Option<u8>, [last, seen]: [Option<&Measurement>; 2], map: &Map) {
        let change = Change::between(last, seen);
        let press = |key| self.press(key, change, map);
        let priors = key.and_then(Key::from_byte).map(press).unwrap_or_default();
        let Some(seen) = seen else { return };
        // With no key to go by, a pose that is roughly right is only the last one.
        let is_stale = key.is_none() && change == Change::Moved;
        self.misfit = if is_stale { HOPELESS } else { self.weigh(&priors, seen, map) };
        if self.misfit >= HOPELESS {
            self.misfit = self.relocate(seen, map);
        }
    }

    /// Moves each particle by its own guess at what `key` did. Returns each guess's misfit.
    ///
    /// Only a key that left the frame unchanged may be lost, and half the particles then guess so.
    fn press(&mut self, key: Key, change: Change, map: &Map) -> Vec<f32> {
        let kind = usize::from(key.is_turn());
        self.presses[kind] += 1;
        let rates = [self.presses[kind], self.presses.iter().sum()].map(learning_rate);
        let is_unchanged = matches!(change, Change::Still | Change::SeemsStill);
        let is_wall = |cell| map.is_wall(cell) || (is_unchanged && !map.is_floor(cell));
        let guess = |(index, Particle { pose, motion }): (usize, &mut Particle)| {
            let is_lost = is_unchanged && index % 2 == 0;
            let chance = if is_lost { motion.lost_keys } else { 1.0 - motion.lost_keys };
            let scale = 1.0 + motion.drift * nearly_normal(&mut self.rng);
            let amount = (!is_lost).then(|| motion.stride.of(key) * scale);
            learn(motion, key, amount, rates);
            let mut moved = pose.after(key, amount.unwrap_or(0.0), is_wall);
            let has_moved = moved != *pose;
            let surprise = match (change, has_moved) {
                (Change::Still, true) | (Change::Moved, false) => WRONG_CHANGE,
                (Change::SeemsStill, true) => UNSEEN_MOVE,
                _ => 0.0,
            };
            if change == Change::Moved && !has_moved {
                moved = slid(*pose, pose.after(key, amount.unwrap_or(0.0), |_| false), map);
            }
            let jittered = scattered(moved, JITTER, &mut self.rng);
            *pose = if map.is_floor(jittered.cell()) { jittered } else { moved };
            surprise - libm::logf(chance)
        };
        self.particles.iter_mut().enumerate().map(guess).collect()
    }

    /// Keeps the particles that explain `seen`, given each one's misfit before it, if there are
    /// such `priors`. Returns the least misfit to the frame alone.
    fn weigh(&mut self, priors: &[f32], seen: &Measurement, map: &Map) -> f32 {
        let mut misfits: Vec<f32> = self.poses().map(|pose| seen.misfit(pose, map)).collect();
        let best = least(&misfits);
        misfits.iter_mut().zip(priors).for_each(|(misfit, prior)| *misfit += prior);
        self.resample(&misfits);
        best
    }

    /// Searches the whole of the frame's cell, narrowing in round by round. Returns the least
    /// misfit.
    pub fn relocate(&mut self, seen: &Measurement, map: &Map) -> f32 {
        let last = self.pose();
        // Many poses on a lattice look alike, and only the GPS could vouch for a far one.
        let leaps = |pose: Pose| if seen.fix.is_some() { 0.0 } else { pose.gap(last) / USUAL_LEAP };
        let mut best = HOPELESS;
        for (round, scatter) in SEARCH_SCATTER.into_iter().enumerate() {
            self.particles = self.particles.iter().copied().cycle().take(SEARCH_POSES).collect();
            for Particle { pose, .. } in &mut self.particles {
                *pose = match seen.fix {
                    Some((cell, arrow)) if round == 0 => Pose {
                        x: cell.x as f32 + self.rng.random::<f32>(),
                        y: cell.y as f32 + self.rng.random::<f32>(),
                        heading: arrow.heading() + self.rng.random_range(-PI / 3.0..PI / 3.0),
                    },
                    _ => scattered(*pose, scatter, &mut self.rng),
                };
            }
            let priors: Vec<f32> = self.poses().map(leaps).map(|n| n * n / 2.0).collect();
            best = self.weigh(&priors, seen, map);
        }
        best
    }

    /// Systematic resampling: one random offset, then evenly spaced picks.
    fn resample(&mut self, misfits: &[f32]) {
        let best = least(misfits);
        let weights: Vec<f64> = misfits.iter().map(|it| libm::expf(best - it).into()).collect();
        let picks_per_weight = PARTICLES as f64 / weights.iter().sum::<f64>();
        let mut due = self.rng.random_range(0.001..0.999);
        let mut kept = Vec::with_capacity(PARTICLES);
        for (particle, weight) in self.particles.iter().zip(weights) {
            due += weight * picks_per_weight;
            kept.resize(due as usize, *particle);
        }
        self.particles = kept;
    }
}

fn least(misfits: impl AsRef<[f32]>) -> f32 {
    misfits.as_ref().iter().copied().fold(f32::INFINITY, f32::min)
}

/// Quick at first and then ever slower, but never so slow that an early mistake stays for good.
fn learning_rate(presses: u32) -> f32 {
    libm::powf(presses as f32 + 4.0, -0.8).max(0.002)
}

/// Shifts a running estimate towards one press, which went `amount` or was lost.
fn learn(motion: &mut Motion, key: Key, amount: Option<f32>, [own_rate, shared_rate]: [f32; 2]) {
    let blend = |old: f32, new: f32, rate: f32| old + rate * (new - old);
    let was_lost = f32::from(amount.is_none());
    motion.lost_keys = blend(motion.lost_keys, was_lost, shared_rate).max(LEAST_LOST_KEYS);
    if let Some(amount) = amount {
        let mean = if key.is_turn() { &mut motion.stride.turn } else { &mut motion.stride.step };
        let error = amount / *mean - 1.0;
        let variance = blend(motion.drift * motion.drift, error * error, shared_rate);
        motion.drift = variance.sqrt().clamp(LEAST_DRIFT, 0.5);
        *mean = blend(*mean, amount, own_rate).clamp(0.05, 0.6);
    }
}

/// As near to `to` as a move from `from` gets along one axis. The player cannot slide, but a
/// particle that is a little too close to a wall must keep up with it.
fn slid(from: Pose, to: Pose, map: &Map) -> Pose {
    let ends = [Pose { y: from.y, ..to }, Pose { x: from.x, ..to }];
    let open = ends.into_iter().filter(|end| !map.is_wall(end.cell()));
    open.min_by(|a, b| a.gap(to).total_cmp(&b.gap(to))).unwrap_or(from)
}

fn scattered(pose: Pose, spread: f32, rng: &mut Rng) -> Pose {
    let mut noise = || spread * nearly_normal(rng);
    Pose { x: pose.x + noise(), y: pose.y + noise(), heading: (pose.heading + noise()) % TAU }
}
