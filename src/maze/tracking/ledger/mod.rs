//! The ledger of keys: what was sent, why, and which of it has drawn its frames.
//!
//! A key leaves it when a frame accounts for it or later frames prove it gone, never because time
//! has passed.

mod alignment;

use std::collections::VecDeque;

use crate::maze::geometry::Key;
use crate::maze::mapper::Reason;
use alignment::Alignment;
pub use alignment::{Faults, Weights};

/// More than any batch.
const KEYS_KEPT: usize = 1 << 16;
/// Bounds memory where writes draw no frames.
const WRITES_KEPT: usize = 1 << 12;
/// With one idle key behind the moves, waiting costs little: that key is sure to draw a frame.
const CHANCE_WORTH_AN_IDLE_FRAME: f64 = 0.02;

/// One write to the server. A player may make more before the frames come.
#[derive(Clone, Copy)]
pub struct Write {
    /// Counted from 1. The first two give the screen's size.
    pub number: u64,
    pub reason: Option<Reason>,
    /// How many keys had been sent, this write's included.
    end: usize,
}

/// Keys are indexed from the start of the run.
#[derive(Default)]
pub struct Ledger {
    keys: VecDeque<u8>,
    sent: usize,
    writes: VecDeque<Write>,
    recoveries: u64,
    /// The index of the latest key that can move the player.
    last_move: Option<usize>,
    is_pipelined: bool,
    alignment: Alignment,
}

impl Ledger {
    /// Enters one write. An answer to a prompt has no `keys`.
    pub fn enter(&mut self, keys: &[u8], reason: Option<Reason>) {
        self.is_pipelined = self.has_moves_in_flight();
        let last_move = keys.iter().rposition(|&byte| Key::from_byte(byte).is_some());
        if last_move.is_some() && !self.is_pipelined {
            self.alignment = self.alignment.allowing_for_a_drained_link(self.sent);
        }
        self.last_move = last_move.map(|index| self.sent + index).or(self.last_move);
        self.keys.extend(keys);
        self.sent += keys.len();
        self.keys.drain(..self.keys.len().saturating_sub(KEYS_KEPT));
        self.writes.push_back(Write { number: self.writes() + 1, reason, end: self.sent });
        self.writes.drain(..self.writes.len().saturating_sub(WRITES_KEPT));
        self.recoveries += u64::from(reason.is_some_and(Reason::is_recovery));
    }

    pub fn sent(&self) -> usize {
        self.sent
    }

    pub fn writes(&self) -> u64 {
        self.writes.back().map_or(0, |write| write.number)
    }

    /// How many writes were to get back on course.
    pub fn recoveries(&self) -> u64 {
        self.recoveries
    }

    /// How many of the keys sent have drawn their frames, or are gone.
    pub fn answered(&self) -> usize {
        self.alignment.next()
    }

    /// The write that held the key of the latest frame.
    pub fn latest_write(&self) -> Option<Write> {
        let index = self.writes.partition_point(|write| write.end < self.answered());
        self.writes.get(index).copied().filter(|_| self.answered() > 0)
    }

    /// The keys of that write that have yet to draw their frames.
    pub fn keys_ahead(&self) -> impl Iterator<Item = u8> {
        let end = self.latest_write().map_or(0, |write| write.end);
        (self.answered()..end).filter_map(|index| self.get(index))
    }

    /// Whether a move may still draw a frame, so that the latest one is no ground for a plan. An idle
    /// key that ends a batch counts as one.
    pub fn has_moves_in_flight(&self) -> bool {
        self.last_move.is_some_and(|index| {
            let chance = |index| self.alignment.chance_in_flight(index);
            match index + 2 == self.sent {
                // Its frame would otherwise pass for a quick answer to the next batch.
                true => chance(index) > CHANCE_WORTH_AN_IDLE_FRAME || chance(index + 1) > 0.9,
                false => chance(index) > 0.5,
            }
        })
    }

    /// Whether the latest write was made while moves were in flight.
    pub fn is_pipelined(&self) -> bool {
        self.is_pipelined
    }

    pub fn faults(&self) -> Faults {
        self.alignment.faults()
    }

    /// The share of the answered keys that `count` is.
    pub fn share(&self, count: u32) -> f32 {
        count as f32 / self.answered().max(1) as f32
    }

    /// The share of keys that have not drawn exactly one frame.
    pub fn miscounted(&self) -> f32 {
        self.share(self.faults().dropped + self.faults().repeated)
    }

    /// For when the frames were judged by the wrong stride.
    pub fn forget_lost_keys(&mut self) {
        self.alignment.forget_lost_keys();
    }

    /// How likely the next frame is to show each action, if the keys are known.
    pub fn forecast(&self) -> Option<Weights> {
        (self.sent > 0).then(|| self.alignment.forecast(|index| self.get(index)))
    }

    /// Takes in a frame, given its likelihood under each action. Returns the key that drew it.
    pub fn answer(&mut self, likelihoods: Weights) -> Option<u8> {
        if self.sent > 0 {
            self.alignment = self.alignment.after(|index| self.get(index), likelihoods);
        }
        self.get(self.answered().checked_sub(1)?)
    }

    /// Says that frames are missing here.
    pub fn skip(&mut self) {
        self.alignment = self.alignment.after_a_gap(self.sent);
    }

    fn get(&self, index: usize) -> Option<u8> {
        // A key that is too old to be kept is taken for an idle one.
        let kept = (index + self.keys.len()).checked_sub(self.sent);
        kept.map_or(Some(0), |index| self.keys.get(index).copied())
    }
}

#[cfg(test)]
mod tests;
