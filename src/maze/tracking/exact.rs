//! Dead reckoning with the original's arithmetic, where a frame may show another key than the
//! one that was due.
//!
//! While each frame is just as predicted, there is one account of it. When one is not, a beam
//! search (Viterbi's algorithm, pruned) finds the cheapest account of the last few frames.

use std::collections::VecDeque;

use super::ledger::Ledger;
use super::measurement::Measurement;
use super::pairing::{Faults, Weights};
use crate::maze::geometry::{Key, Pose, Shift, Stride};
use crate::maze::map::Map;

/// How many frames are kept, to be explained afresh.
const WINDOW: usize = 24;
const BEAM_WIDTH: usize = 12;
/// How far an account may trail the best one.
const BEAM_MARGIN: u32 = 9;
/// One wrong column may be a rounding tie, so it costs less than any fault of the link.
const MISMATCH: u32 = 2;
/// The most that an unexpected action costs: none at all, or another move.
const LOST: u32 = 3;
const OUT_OF_STEP: u32 = 4;
/// The odds above which an action costs 1, 2, 3 and 4.
const ODDS: [f64; OUT_OF_STEP as usize] = [1.0, 4.5, 12.0, 33.0];
/// More mismatches in one frame say no more: it may have been garbled.
const MOST_MISMATCHES: u32 = 3;
/// A frame's likelihood with so many mismatches.
const LIKELIHOODS: [f64; MOST_MISMATCHES as usize + 1] = [1.0, 0.1, 1e-3, 1e-5];
/// After this many frames the game is taken to be exact, and a misfit to be the link's fault.
const FRAMES_TO_TRUST: usize = 2 * WINDOW;

/// One way to explain a frame.
#[derive(Clone, Copy)]
struct Account {
    pose: Pose,
    action: Option<Key>,
    /// Whether the action was one that the ledger did not expect.
    is_fault: bool,
    mismatches: u32,
}

/// An account in the beam search.
struct Node {
    /// Of this account and those that led to it.
    cost: u32,
    /// An index into the layer before.
    parent: usize,
    account: Account,
}

/// One of the last few frames, and the best account of it so far.
struct Frame {
    measurement: Option<Measurement>,
    /// How likely the ledger thought each action, if it knows the keys.
    forecast: Option<Weights>,
    /// Whether it repeats the frame before. A step into an unknown cell has then met a wall.
    is_unchanged: bool,
    account: Account,
}

pub(super) struct Reckoning {
    pub stride: Stride,
    /// How things stood before the oldest frame of the window.
    origin: Account,
    window: VecDeque<Frame>,
    frames: usize,
}

impl Reckoning {
    pub fn starting_at(pose: Pose, stride: Stride) -> Self {
        let origin = Account { pose, action: None, is_fault: false, mismatches: 0 };
        Self { stride, origin, window: VecDeque::new(), frames: 0 }
    }

    pub fn pose(&self) -> Pose {
        self.latest().pose
    }

    pub fn shift(&mut self, by: Shift) {
        let accounts = self.window.iter_mut().map(|frame| &mut frame.account);
        accounts.chain([&mut self.origin]).for_each(|it| it.pose = it.pose.shifted(by));
    }

    /// Whether the latest frame is explained.
    pub fn fits(&self) -> bool {
        self.latest().mismatches < MOST_MISMATCHES
    }

    /// Whether it has explained enough frames for the game to be taken as exact.
    pub fn is_trusted(&self) -> bool {
        self.frames > FRAMES_TO_TRUST
    }

    /// Whether too much is unexplained for the game to be exact.
    pub fn is_refuted(&self) -> bool {
        // A rounding tie lasts for as long as the player moves along that ray.
        let (glitches, ties) = if self.is_trusted() { (3, WINDOW) } else { (1, 3) };
        // With no camera, some fault could explain anything.
        let is_blind = self.window.iter().flat_map(|f| &f.measurement).any(Measurement::is_blind);
        let most_faults = if is_blind { 0 } else { WINDOW * 2 / 5 };
        let count =
            |is: fn(&Account) -> bool| self.window.iter().filter(|f| is(&f.account)).count();
        count(|it| it.mismatches > 1) > glitches
            || count(|it| it.mismatches > 0) > ties
            || count(|it| it.is_fault) > most_faults
    }

    /// The pose before the last few frames, and their number, for another method to go through.
    pub fn window(&self) -> (Pose, usize) {
        (self.origin.pose, self.window.len())
    }

    /// Takes in a frame that `ledger` has yet to hear of. Returns its likelihood under each action.
    pub fn follow(&mut self, seen: Option<Measurement>, ledger: &Ledger, map: &Map) -> Weights {
        let (account, forecast) = (self.latest(), ledger.forecast());
        let is_unchanged = self.window.back().is_some_and(|last| last.measurement == seen);
        let mut frame = Frame { measurement: seen, forecast, is_unchanged, account };
        let expected = forecast.map_or(account.action, |forecast| forecast.heaviest());
        frame.account = frame.account_of(expected, account, self.stride, map);
        let is_routine = frame.account.mismatches == 0 && ledger.faults() == Faults::default();
        self.window.push_back(frame);
        self.frames += 1;
        // First a few frames are explained afresh, which is cheap, and then all that are kept.
        for frames in [3, WINDOW] {
            if self.latest().mismatches > 0 {
                self.explain_again(self.window.len().saturating_sub(frames), map);
            }
        }
        let by_pose = if is_routine { Weights::EVEN } else { self.likelihoods(map) };
        if let Some(oldest) = self.window.pop_front_if(|_| self.frames > WINDOW) {
            self.origin = oldest.account;
        }
        by_pose
    }

    /// The latest frame's likelihood under each action. It says nothing unless one fits exactly.
    fn likelihoods(&self, map: &Map) -> Weights {
        let last = self.window.len() - 1;
        let (frame, before) = (&self.window[last], self.before(last));
        let is_blind = frame.measurement.as_ref().is_none_or(Measurement::is_blind);
        if frame.account.mismatches > 0 || frame.forecast.is_none() || is_blind {
            return Weights::EVEN;
        }
        let mismatches = |action| frame.account_of(action, before, self.stride, map).mismatches;
        Weights::by(|action| LIKELIHOODS[mismatches(action) as usize])
    }

    /// Gives the window's frames from `first` on their cheapest accounts.
    fn explain_again(&mut self, first: usize, map: &Map) {
        let mut layers = vec![vec![Node { cost: 0, parent: 0, account: self.before(first) }]];
        for frame in self.window.range(first..) {
            layers.push(frame.next_layer(&layers[layers.len() - 1], self.stride, map));
        }
        let mut index = 0;
        for (frame, layer) in self.window.range_mut(first..).rev().zip(layers.iter().rev()) {
            frame.account = layer[index].account;
            index = layer[index].parent;
        }
    }

    /// How things stood before the window's frame with this index.
    fn before(&self, index: usize) -> Account {
        index.checked_sub(1).map_or(self.origin, |index| self.window[index].account)
    }

    fn latest(&self) -> Account {
        self.before(self.window.len())
    }
}

impl Frame {
    /// The best few accounts of this frame that follow from `parents`: each pose once, and the
    /// cheapest first.
    fn next_layer(&self, parents: &[Node], stride: Stride, map: &Map) -> Vec<Node> {
        let mut nodes = Vec::new();
        let mut limit = u32::MAX;
        for (parent, from) in parents.iter().enumerate() {
            for action in Weights::ACTIONS {
                let prior = from.cost + self.prior_cost(action, from.account);
                if prior <= limit {
                    let account = self.account_of(action, from.account, stride, map);
                    let cost = prior + MISMATCH * account.mismatches;
                    limit = limit.min(cost + BEAM_MARGIN);
                    nodes.push(Node { cost, parent, account });
                }
            }
        }
        nodes.sort_by_key(|node| node.cost);
        let mut kept: Vec<Node> = Vec::new();
        for node in nodes.into_iter().filter(|node| node.cost <= limit) {
            if kept.len() < BEAM_WIDTH && kept.iter().all(|it| it.account.pose != node.account.pose)
            {
                kept.push(node);
            }
        }
        kept
    }

    /// The negative log-odds of `action` against the likeliest one, rounded.
    fn prior_cost(&self, action: Option<Key>, from: Account) -> u32 {
        // In a capture without its keys, any may have come: most likely the same again.
        let Some(forecast) = &self.forecast else { return u32::from(action != from.action) };
        let odds = forecast[forecast.heaviest()] / forecast[action];
        let most = if action.is_none() { LOST } else { OUT_OF_STEP };
        ODDS.iter().take(most as usize).filter(|&&step| odds > step).count() as u32
    }

    /// The account of this frame in which `action` follows `from`.
    fn account_of(&self, action: Option<Key>, from: Account, stride: Stride, map: &Map) -> Account {
        let stops = |cell| map.is_wall(cell) || (self.is_unchanged && !map.is_floor(cell));
        let pose = action.map_or(from.pose, |key| from.pose.after(key, stride.of(key), stops));
        let count = |seen: &Measurement| seen.mismatches(pose, map, MOST_MISMATCHES);
        let mismatches = self.measurement.as_ref().map_or(0, count);
        Account { pose, action, is_fault: self.prior_cost(action, from) >= LOST, mismatches }
    }
}

/// Each grid's points to the unit, and how many to try on either side of the best so far.
const GRIDS: [(f32, i32); 4] = [(1e2, 25), (1e3, 8), (1e4, 8), (1e5, 8)];
const LEAST_PRESS: f32 = 0.05;

/// Each frame's key and measurement, as far as they are known, the oldest first.
pub(super) type History = VecDeque<(Option<u8>, Option<Measurement>)>;

/// For a game that is exact, but not in the original's way: a stride that explains every frame of
/// `run` from `start` on, and the pose that it ends in.
///
/// The start is known, so in such a game the step and turn decide every pose. The particle filter
/// learns them too, but never exactly: on its poses, a game with a step of 0.2 and a turn of 0.3
/// takes twice the round trips and five times the processor time.
///
/// The search goes from coarse to fine, so it finds the one with the fewest digits: most likely
/// the server's own.
pub fn fit_stride(start: Pose, run: &History, near: Stride, map: &Map) -> Option<(Stride, Pose)> {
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
