//! Beam search over sequences of keys, each judged by where `N` rollouts of it end.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::heuristic::{Course, Heuristic};
use crate::maze::geometry::{Key, Motion, Pose};
use crate::rng::{Rng, nearly_normal};

/// Presses sampled for each rollout. More cost time, and make no better plans.
const SAMPLES_PER_ROLLOUT: usize = 8;

/// What one press does, if it is a step and if it is a turn.
#[derive(Clone, Copy)]
struct Press {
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
        let mut presses: Vec<_> = (0..count).map(press).collect();
        presses.shuffle(rng);
        presses.extend_from_within(..N);
        let offsets = std::array::from_fn(|_| rng.random_range(0..count as u32) as usize);
        Self { presses, offsets }
    }

    fn presses(&self, index: usize) -> &[Press] {
        &self.presses[self.offsets[index % self.offsets.len()]..][..N]
    }
}

/// One guess at what a plan's keys will do, in one guess at the corridor.
#[derive(Clone, Copy)]
pub struct Rollout<'a> {
    heuristic: &'a Heuristic,
    pose: Pose,
    /// Rotated at each turn. In 64 bits it rounds to just what `Pose::forward` would give.
    sin_cos: (f64, f64),
    course: Course,
    /// For its bumps so far, in keys.
    penalty: f32,
}

impl<'a> Rollout<'a> {
    /// Returns `None` if `pose` lies outside the corridor.
    pub fn starting_at(pose: Pose, heuristic: &'a Heuristic) -> Option<Self> {
        let course = heuristic.course_from((pose.x, pose.y))?;
        let sin_cos = libm::sincos(f64::from(pose.heading));
        Some(Self { heuristic, pose, sin_cos, course, penalty: 0.0 })
    }

    /// Turns right for a `sign` of 1, and left for -1.
    #[inline]
    fn turn(&mut self, sign: f32, press: &Press) {
        let ((sin, cos), (by_sin, by_cos)) = (self.sin_cos, press.sin_cos);
        let by_sin = by_sin * f64::from(sign);
        self.sin_cos = (sin * by_cos + cos * by_sin, cos * by_cos - sin * by_sin);
        self.pose.heading += sign * press.turn;
    }

    /// Steps forward for a `sign` of 1, and back for -1. The corridor's edge acts as a wall.
    #[inline(always)]
    fn step(&mut self, sign: f32, press: &Press) {
        let ((sin, cos), distance) = (self.sin_cos, sign * press.step);
        let (x, y) = (self.pose.x + cos as f32 * distance, self.pose.y + sin as f32 * distance);
        if !self.course.has_arrived() {
            match self.heuristic.course_from((x, y)) {
                Some(course) => *self = Self { pose: Pose { x, y, ..self.pose }, course, ..*self },
                None => self.penalty += self.heuristic.bump_cost,
            }
        }
    }
}

/// A turn, and then steps. Below 0 they go left and backwards.
#[derive(Clone, Copy, Default)]
struct Push {
    turns: i32,
    steps: i32,
}

/// A sequence of keys: its last push, and the index of the sequence before that.
#[derive(Clone, Copy, Default)]
pub struct Sequence {
    last: Push,
    parent: Option<usize>,
    /// The mean over the rollouts of the keys that are then left to go.
    pub keys_left: f32,
}

/// Where a sequence leads.
#[derive(Clone, Copy)]
struct Node<'a, const N: usize> {
    sequence: Sequence,
    rollouts: [Rollout<'a>; N],
    turns: usize,
    steps: usize,
    /// How many more of the turns go right than left.
    net_turns: i32,
    /// 1 or -1, as the latest step went.
    gear: i32,
    /// A hash of heading and lane. Only a class's best node is kept, so the beam stays varied.
    class: u8,
}

/// Which sequences of a layer to keep.
#[derive(Clone, Copy)]
pub struct Breadth {
    /// How many keys a node may trail the best one.
    pub lag: f32,
    /// Parallel lanes to tell apart. A sideways offset decides how closely a corner can be cut.
    pub lanes_per_cell: f32,
    /// What each key of a sequence adds to its keys left, where a layer holds several lengths.
    pub key_cost: f32,
}

pub struct Beam<'a, const N: usize> {
    noise: &'a Noise<N>,
    breadth: Breadth,
    layer: Vec<Node<'a, N>>,
    /// For each class, its index in the layer. One that finds another class there is out of date.
    slots: [u8; 256],
    /// The sequences that have been extended.
    parents: Vec<Sequence>,
    /// The layer's best sequence.
    pub best: Sequence,
}

impl<'a, const N: usize> Beam<'a, N> {
    pub fn new(rollouts: [Rollout<'a>; N], noise: &'a Noise<N>, breadth: Breadth) -> Self {
        let best = Sequence { keys_left: f32::MAX, ..Sequence::default() };
        let (layer, parents) = (Vec::new(), Vec::new());
        let mut beam = Self { noise, breadth, layer, slots: [0; 256], parents, best };
        let root =
            Node { sequence: best, rollouts, turns: 0, steps: 0, net_turns: 0, gear: 1, class: 0 };
        beam.extend(&root, Push::default());
        beam
    }

    pub fn keys(&self, sequence: Sequence) -> Vec<Key> {
        let chain = std::iter::successors(Some(sequence), |it| Some(self.parents[it.parent?]));
        let mut keys = Vec::new();
        for Push { turns, steps } in chain.map(|sequence| sequence.last) {
            let step = if steps < 0 { Key::Back } else { Key::Forward };
            keys.extend(std::iter::repeat_n(step, steps.unsigned_abs() as usize));
            keys.extend(Key::turn(turns));
        }
        keys.reverse();
        keys
    }

    /// Makes every sequence one key longer. No key undoes the one before it.
    pub fn add_a_key(&mut self) {
        self.deepen(|beam, node| {
            let Sequence { last, keys_left, .. } = node.sequence;
            for steps in [node.gear, -node.gear].into_iter().filter(|&it| it != -last.steps) {
                // If going on is a gain, going back is none.
                if beam.extend(node, Push { turns: 0, steps }) < keys_left {
                    break;
                }
            }
            for turns in [-1, 1].into_iter().filter(|&it| it != -last.turns) {
                beam.extend(node, Push { turns, steps: 0 });
            }
        });
    }

    /// Adds a turn to one of `headings`, given in presses from the first, and `steps` either way.
    pub fn add_a_push(&mut self, headings: &[i32], steps: i32) {
        self.deepen(|beam, node| {
            for turns in headings.iter().map(|heading| heading - node.net_turns) {
                beam.extend(node, Push { turns, steps });
                beam.extend(node, Push { turns, steps: -steps });
            }
        });
    }

    /// Replaces the layer with the children that `branch` gives its good nodes.
    #[inline(always)]
    fn deepen(&mut self, branch: impl Fn(&mut Self, &Node<'a, N>)) {
        let children = Vec::with_capacity(2 * self.layer.len());
        let layer = std::mem::replace(&mut self.layer, children);
        let cutoff = std::mem::replace(&mut self.best.keys_left, f32::MAX) + self.breadth.lag;
        for node in layer.iter().filter(|node| node.sequence.keys_left <= cutoff) {
            self.parents.push(node.sequence);
            branch(self, node);
        }
    }

    /// Offers the layer the latest `parent` with `push` added. Returns the keys then left to go.
    #[inline(always)]
    fn extend(&mut self, parent: &Node<'a, N>, push: Push) -> f32 {
        let mut node = *parent;
        for _ in 0..push.turns.abs() {
            let presses = node.rollouts.iter_mut().zip(self.noise.presses(2 * node.turns + 1));
            presses.for_each(|(rollout, press)| rollout.turn(push.turns.signum() as f32, press));
            node.turns += 1;
        }
        for _ in 0..push.steps.abs() {
            node.gear = push.steps.signum();
            let presses = node.rollouts.iter_mut().zip(self.noise.presses(2 * node.steps));
            presses.for_each(|(rollout, press)| rollout.step(node.gear as f32, press));
            node.steps += 1;
        }
        node.net_turns += push.turns;

        let left = |it: &Rollout| it.heuristic.keys(it.course, it.pose.heading) + it.penalty;
        let spent = self.breadth.key_cost * (node.turns + node.steps) as f32;
        let keys_left = node.rollouts.iter().map(left).sum::<f32>() / N as f32 + spent;
        if keys_left <= self.best.keys_left + self.breadth.lag {
            let parent = self.parents.len().checked_sub(1);
            node.sequence = Sequence { last: push, parent, keys_left };
            self.keep(&mut node);
        }
        keys_left
    }

    /// Puts `node` in the layer, unless a better one of its class is there.
    #[inline(always)]
    fn keep(&mut self, node: &mut Node<'a, N>) {
        if node.sequence.keys_left < self.best.keys_left {
            self.best = node.sequence;
        }
        // How far the line that it moves along passes from the origin.
        let Rollout { pose, sin_cos: (sin, cos), .. } = node.rollouts[0];
        let lane = (pose.y * cos as f32 - pose.x * sin as f32) * self.breadth.lanes_per_cell;
        node.class = (node.net_turns * 8 + (lane as i32 & 7)) as u8;
        let slot = &mut self.slots[usize::from(node.class)];
        match self.layer.get_mut(usize::from(*slot)).filter(|rival| rival.class == node.class) {
            Some(rival) if rival.sequence.keys_left <= node.sequence.keys_left => {}
            Some(rival) => *rival = *node,
            None => {
                *slot = self.layer.len() as u8;
                self.layer.push(*node);
            }
        }
    }
}
