//! A particle filter over poses. Each particle also learns the server's motion from its own past.

use std::f32::consts::{PI, TAU};

use rand::RngExt;

use super::measurement::Measurement;
use super::pairing::Weights;
use crate::maze::geometry::{Key, Motion, Pose, Shift, Stride};
use crate::maze::map::Map;
use crate::rng::{Rng, nearly_normal};

const PARTICLES: usize = 64;
/// Poses tried in each round of a search of the whole cell, and how widely each round scatters.
const SEARCH_POSES: usize = 600;
const SEARCH_SCATTER: [f32; 3] = [0.1, 0.04, 0.015];
/// With no GPS fix, the search covers about one key's move round the last pose.
const SCATTER_WITHOUT_GPS: f32 = 0.15;
/// How far off the last pose then usually is, as a standard deviation.
const USUAL_LEAP: f32 = 0.1;
/// Keeps the particles apart in the directions that no key moves them in.
const JITTER: f32 = 0.006;
/// What is assumed of a server that has turned out not to be exact.
const MOTION_PRIOR: Motion = Motion { drift: 0.2, lost_keys: 0.05, ..Motion::EXACT };
const LEAST_DRIFT: f32 = 0.01;
const LEAST_LOST_KEYS: f32 = 0.002;

/// The nll of a particle that moves when the frame shows that the player did not, or the reverse.
const WRONG_EFFECT: f32 = 4.0;
const UNSEEN_MOVE: f32 = 1.5;
/// An nll above which a frame may well be another key's.
const SURPRISE: f32 = 8.0;
const LEAST_LIKELIHOOD: f64 = 0.005;

/// What a frame shows of its key's effect, beside the frame before.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// The frames differ.
    Some,
    /// They are the same, and a move would have shown.
    None,
    /// They are the same, but so may two views of a plain wall be.
    NoneSeen,
    /// A frame is missing, or the screen shows no camera.
    Unknown,
}

#[derive(Clone, Copy)]
struct Particle {
    pose: Pose,
    motion: Motion,
}

pub struct ParticleFilter {
    particles: Vec<Particle>,
    rng: Rng,
    steps_seen: u32,
    turns_seen: u32,
}

impl ParticleFilter {
    /// A filter around a `pose` that may be a little off.
    pub fn around(pose: Pose, rng: Rng) -> Self {
        let particles = vec![Particle { pose, motion: MOTION_PRIOR }; PARTICLES];
        let mut filter = Self { particles, rng, steps_seen: 0, turns_seen: 0 };
        for particle in &mut filter.particles {
            particle.pose = scattered(pose, 0.02, &mut filter.rng);
        }
        filter
    }

    /// The particle nearest the middle. Their mean might lie in a wall, or between two guesses.
    pub fn pose(&self) -> Pose {
        let poses = || self.particles.iter().map(|particle| particle.pose);
        let remoteness = |pose: Pose| poses().map(|other| pose.gap(other)).sum::<f32>();
        let scored = poses().step_by(4).map(|pose| (remoteness(pose), pose));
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
        Motion {
            stride,
            drift: mean(|m| m.drift),
            lost_keys: mean(|m| m.lost_keys),
            ..Motion::EXACT
        }
    }

    /// Whether `action` would take a particle anywhere near where `seen` was seen.
    pub fn expects(&self, action: Option<Key>, seen: &Measurement, map: &Map) -> bool {
        least_nll(self.particles[0], action, &[1.0], seen, map) < SURPRISE
    }

    /// The likelihood of `seen` under each action, tempered, since the pose may be wrong.
    pub fn likelihoods(&self, seen: &Measurement, map: &Map) -> Weights {
        let middle = Particle { pose: self.pose(), motion: self.motion() };
        let scales = [-1.5, 0.0, 1.5].map(|deviations| 1.0 + deviations * middle.motion.drift);
        let nlls = Weights::by(|action| least_nll(middle, action, &scales, seen, map).into());
        let least =
            Weights::ACTIONS.map(|action| nlls[action]).into_iter().fold(f64::MAX, f64::min);
        match Measurement::is_hopeless(least as f32) {
            true => Weights::EVEN,
            false => Weights::by(|it| libm::exp((least - nlls[it]) / 2.0).max(LEAST_LIKELIHOOD)),
        }
    }

    /// Moves each particle by its own guess at what `key` did. Returns how unlikely each guess was.
    ///
    /// Only a key that left the frame unchanged may be lost, and half the particles then guess so.
    pub fn press(&mut self, key: Key, effect: Effect, map: &Map) -> Vec<f32> {
        *(if key.is_turn() { &mut self.turns_seen } else { &mut self.steps_seen }) += 1;
        let same_kind = if key.is_turn() { self.turns_seen } else { self.steps_seen };
        let rates = [same_kind, self.steps_seen + self.turns_seen].map(learning_rate);
        let is_unchanged = matches!(effect, Effect::None | Effect::NoneSeen);
        let is_wall = |cell| map.is_wall(cell) || (is_unchanged && !map.is_floor(cell));
        let guess = |(index, Particle { pose, motion }): (usize, &mut Particle)| {
            let is_lost = is_unchanged && index % 2 == 0;
            let chance = if is_lost { motion.lost_keys } else { 1.0 - motion.lost_keys };
            let scale = 1.0 + motion.drift * nearly_normal(&mut self.rng);
            let amount = (!is_lost).then(|| motion.stride.of(key) * scale);
            learn(motion, key, amount, rates);
            let mut moved = pose.after(key, amount.unwrap_or(0.0), is_wall);
            let has_moved = moved != *pose;
            let surprise = match (effect, has_moved) {
                (Effect::None, true) | (Effect::Some, false) => WRONG_EFFECT,
                (Effect::NoneSeen, true) => UNSEEN_MOVE,
                _ => 0.0,
            };
            if effect == Effect::Some && !has_moved {
                moved = slid(*pose, pose.after(key, amount.unwrap_or(0.0), |_| false), map);
            }
            let jittered = scattered(moved, JITTER, &mut self.rng);
            *pose = if map.is_floor(jittered.cell()) { jittered } else { moved };
            surprise - libm::logf(chance)
        };
        self.particles.iter_mut().enumerate().map(guess).collect()
    }

    /// Keeps the particles that explain `measurement`, given how unlikely each one was before it.
    /// Returns the least negative log-likelihood (nll) among them.
    pub fn weigh(&mut self, motion_costs: &[f32], measurement: &Measurement, map: &Map) -> f32 {
        let mut costs = Vec::from_iter(self.particles.iter().map(|p| measurement.nll(p.pose, map)));
        let best = costs.iter().copied().fold(f32::INFINITY, f32::min);
        costs.iter_mut().zip(motion_costs).for_each(|(cost, motion_cost)| *cost += motion_cost);
        self.resample(&costs);
        best
    }

    /// Searches the whole of the frame's cell, narrowing in round by round. Returns the least nll.
    pub fn relocate(&mut self, measurement: &Measurement, map: &Map) -> f32 {
        let anywhere = |last: Pose, rng: &mut Rng| match measurement.fix {
            Some((cell, arrow)) => Pose {
                x: cell.x as f32 + rng.random::<f32>(),
                y: cell.y as f32 + rng.random::<f32>(),
                heading: arrow.heading() + rng.random_range(-PI / 3.0..PI / 3.0),
            },
            None => scattered(last, SCATTER_WITHOUT_GPS, rng),
        };
        let last = self.pose();
        let mut best = self.try_poses(anywhere, last, measurement, map);
        for spread in SEARCH_SCATTER {
            best = self.try_poses(|pose, rng| scattered(pose, spread, rng), last, measurement, map);
        }
        best
    }

    fn try_poses(
        &mut self,
        propose: impl Fn(Pose, &mut Rng) -> Pose,
        last: Pose,
        measurement: &Measurement,
        map: &Map,
    ) -> f32 {
        let parents = self.particles.iter().cycle().take(SEARCH_POSES);
        let child =
            |parent: &Particle| Particle { pose: propose(parent.pose, &mut self.rng), ..*parent };
        self.particles = parents.map(child).collect();
        // Many poses on a lattice look alike, and only the GPS could vouch for a far one.
        let motion_cost = |pose: Pose| {
            let leaps = pose.gap(last) / USUAL_LEAP;
            leaps * leaps / 2.0
        };
        let motion_costs = self.poses().filter(|_| measurement.fix.is_none()).map(motion_cost);
        self.weigh(&Vec::from_iter(motion_costs), measurement, map)
    }

    /// Systematic resampling: one random offset, then evenly spaced picks.
    fn resample(&mut self, costs: &[f32]) {
        let least = costs.iter().copied().fold(f32::INFINITY, f32::min);
        let weights = Vec::from_iter(costs.iter().map(|cost| f64::from(libm::expf(least - cost))));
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

/// How well `seen` fits after `action`, with the press scaled by the best of `scales`.
fn least_nll(
    Particle { pose, motion }: Particle,
    action: Option<Key>,
    scales: &[f32],
    seen: &Measurement,
    map: &Map,
) -> f32 {
    let Some(key) = action else { return seen.nll(pose, map) };
    let after = |scale| pose.after(key, motion.stride.of(key) * scale, |cell| map.is_wall(cell));
    scales.iter().map(|scale| seen.nll(after(scale), map)).fold(f32::MAX, f32::min)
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
