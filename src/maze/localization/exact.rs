//! Dead reckoning with the original's arithmetic, over a link that may lose, drop or double a key.
//!
//! While each frame is just as predicted, there is one hypothesis. When one is not, a beam search
//! (Viterbi's algorithm, pruned) finds the cheapest account of the last few frames.

use std::collections::VecDeque;

use super::measurement::Measurement;
use crate::maze::geometry::{Key, Pose, Stride};
use crate::maze::ledger::Ledger;
use crate::maze::map::Map;

/// How many frames to explain afresh: first a few, which is cheap, and then all that are kept.
const LOOK_BACK: [usize; 2] = [3, WINDOW];
const WINDOW: usize = 24;
const BEAM_WIDTH: usize = 12;
/// How far a hypothesis may trail the best one.
const BEAM_MARGIN: u32 = 9;
/// One wrong column may be a rounding tie, so it costs less than any fault of the link.
const MISMATCH: u32 = 2;
const LOST: u32 = 3;
const OUT_OF_STEP: u32 = 4;
/// More mismatches in one frame say no more: it may have been garbled.
const MOST_MISMATCHES: u32 = 3;
/// After this many frames the game is taken to be exact, and a misfit to be the link's fault.
const FRAMES_TO_TRUST: usize = 2 * WINDOW;

/// One account of a frame.
#[derive(Clone, Copy)]
struct Hypothesis {
    pose: Pose,
    /// The key that drew the frame, and the index of the one that should draw the next.
    key: Option<u8>,
    next: usize,
    /// The cost of the link's fault in this frame, if there was one.
    fault: u32,
    mismatches: u32,
}

pub struct Frame {
    pub measurement: Option<Measurement>,
    /// The key that drew it, if each key draws one frame.
    pub counted_key: Option<u8>,
    /// The key log's figures when the frame came.
    sent: usize,
    overdue: usize,
    /// Whether it repeats the frame before. A step into an unknown cell has then met a wall.
    is_unchanged: bool,
    account: Hypothesis,
}

pub struct ExactTracker {
    pub stride: Stride,
    /// How things stood before the oldest frame of the window.
    origin: Hypothesis,
    window: VecDeque<Frame>,
    frames: usize,
    faults_before_window: usize,
}

impl ExactTracker {
    /// For a player at `pose`, whose next frame will answer the key with the index `next`.
    pub fn starting_at(pose: Pose, stride: Stride, next: usize) -> Self {
        let origin = Hypothesis { pose, key: None, next, fault: 0, mismatches: 0 };
        Self { stride, origin, window: VecDeque::new(), frames: 0, faults_before_window: 0 }
    }

    pub fn pose(&self) -> Pose {
        self.latest().pose
    }

    /// Whether the latest frame is explained.
    pub fn fits(&self) -> bool {
        self.latest().mismatches < MOST_MISMATCHES
    }

    /// The share of keys that were lost, dropped or doubled.
    pub fn fault_rate(&self) -> f32 {
        let faults = self.faults_before_window + self.count(|it| it.fault > 0);
        faults as f32 / self.frames.max(1) as f32
    }

    /// The key that drew the latest frame and the index of the next, once that can be trusted.
    pub fn matched_key(&self) -> Option<(Option<u8>, usize)> {
        (self.frames > FRAMES_TO_TRUST).then(|| (self.latest().key, self.latest().next))
    }

    /// Whether too much is unexplained for the game to be exact.
    pub fn is_refuted(&self) -> bool {
        // A rounding tie lasts for as long as the player moves along that ray.
        let (glitches, ties) = if self.frames > FRAMES_TO_TRUST { (3, WINDOW) } else { (1, 3) };
        // With no camera, some fault could explain anything.
        let is_blind = self.window.iter().flat_map(|f| &f.measurement).any(Measurement::is_blind);
        let most_faults = if is_blind { 0 } else { WINDOW * 2 / 5 };
        self.count(|it| it.mismatches > 1) > glitches
            || self.count(|it| it.mismatches > 0) > ties
            || self.count(|it| it.fault > 0) > most_faults
    }

    /// The last few frames and the pose before them, for another method to go through.
    pub fn into_history(self) -> (Pose, impl Iterator<Item = Frame>) {
        (self.origin.pose, self.window.into_iter())
    }

    pub fn follow(
        &mut self,
        measurement: Option<Measurement>,
        counted_key: Option<u8>,
        keys: &Ledger,
        map: &Map,
    ) {
        let (account, sent, overdue) = (self.latest(), keys.sent(), keys.overdue());
        let is_unchanged = self.window.back().is_some_and(|last| last.measurement == measurement);
        let mut frame = Frame { measurement, counted_key, sent, overdue, is_unchanged, account };
        let (likeliest, _) =
            frame.successors(account, self.stride, keys, map).next().expect("one is certain");
        frame.account = frame.judged(likeliest, map);
        self.window.push_back(frame);
        self.frames += 1;
        for frames in LOOK_BACK {
            if self.latest().mismatches > 0 {
                self.explain_again(self.window.len().saturating_sub(frames), keys, map);
            }
        }
        if self.window.len() > WINDOW
            && let Some(oldest) = self.window.pop_front()
        {
            self.origin = oldest.account;
            self.faults_before_window += usize::from(oldest.account.fault > 0);
        }
    }

    /// Gives the window's frames from `first` on their cheapest accounts.
    fn explain_again(&mut self, first: usize, keys: &Ledger, map: &Map) {
        let before = first.checked_sub(1).map_or(self.origin, |index| self.window[index].account);
        // Each entry is a total cost, an index into the layer before, and a hypothesis.
        let mut layers = vec![vec![(0, 0, before)]];
        for frame in self.window.range(first..) {
            let (mut layer, mut best) = (Vec::new(), u32::MAX - BEAM_MARGIN);
            for (parent, &(so_far, _, from)) in layers[layers.len() - 1].iter().enumerate() {
                for (next, prior) in frame.successors(from, self.stride, keys, map) {
                    if so_far + prior <= best + BEAM_MARGIN {
                        let next = frame.judged(next, map);
                        let cost = so_far + prior + MISMATCH * next.mismatches;
                        best = best.min(cost);
                        layer.push((cost, parent, next));
                    }
                }
            }
            layers.push(pruned(layer, best));
        }
        let mut index = 0;
        for (frame, layer) in self.window.range_mut(first..).rev().zip(layers.iter().rev()) {
            (_, index, frame.account) = layer[index];
        }
    }

    fn latest(&self) -> Hypothesis {
        self.window.back().map_or(self.origin, |frame| frame.account)
    }

    fn count(&self, test: impl Fn(&Hypothesis) -> bool) -> usize {
        self.window.iter().filter(|frame| test(&frame.account)).count()
    }
}

/// The best few of a layer, each state once, cheapest first.
fn pruned(mut layer: Vec<(u32, usize, Hypothesis)>, best: u32) -> Vec<(u32, usize, Hypothesis)> {
    layer.sort_by_key(|&(cost, ..)| cost);
    let mut kept: Vec<(u32, usize, Hypothesis)> = Vec::new();
    for entry @ (cost, _, new) in layer {
        let is_same = |(.., old): &(_, _, Hypothesis)| (old.next, old.pose) == (new.next, new.pose);
        if cost <= best + BEAM_MARGIN && kept.len() < BEAM_WIDTH && !kept.iter().any(is_same) {
            kept.push(entry);
        }
    }
    kept
}

impl Frame {
    /// What may have drawn this frame after `from`, each with its prior cost, likeliest first.
    fn successors(
        &self,
        from: Hypothesis,
        stride: Stride,
        keys: &Ledger,
        map: &Map,
    ) -> impl Iterator<Item = (Hypothesis, u32)> {
        let due = from.next.max(self.overdue);
        let sent = |index: usize| keys.get(index).filter(|_| index < self.sent);
        // A key, whether it acted, the next key's index, and the cost.
        let answers = |index, acts, cost| Some((Some(sent(index)?), acts, index + 1, cost));
        let options = if self.sent == 0 {
            // A capture without its keys: any key may have come, most likely the same again.
            let guesses = [from.key, Some(b'w'), Some(b's'), Some(b'a'), Some(b'd'), None];
            guesses.map(|key| Some((key, true, 0, u32::from(key != from.key))))
        } else {
            [
                answers(due, true, 0),
                // A key that was given up on may only have been late.
                answers(from.next, true, 1).filter(|_| from.next < due),
                answers(due, false, LOST),
                Some((from.key, true, from.next, OUT_OF_STEP)),
                answers(due + 1, true, OUT_OF_STEP),
                answers(due + 2, true, 2 * OUT_OF_STEP),
            ]
        };
        options.into_iter().flatten().map(move |(key, acts, next, cost)| {
            let stops = |cell| map.is_wall(cell) || (self.is_unchanged && !map.is_floor(cell));
            let press = |key| from.pose.after(key, stride.of(key), stops);
            let pose = key.filter(|_| acts).and_then(Key::from_byte).map_or(from.pose, press);
            let fault = if cost >= LOST { cost } else { 0 };
            (Hypothesis { pose, key, next, fault, mismatches: 0 }, cost)
        })
    }

    fn judged(&self, hypothesis: Hypothesis, map: &Map) -> Hypothesis {
        let count = |seen: &Measurement| seen.mismatches(hypothesis.pose, map, MOST_MISMATCHES);
        Hypothesis { mismatches: self.measurement.as_ref().map_or(0, count), ..hypothesis }
    }
}
