//! The ledger of keys: what was sent, why, and which of it has drawn its frames.

use std::collections::VecDeque;

use super::mapper::Reason;

/// More than any batch, and than the frames that the exact tracker looks back over.
const KEYS_KEPT: usize = 1 << 16;
/// Bounds memory where writes draw no frames.
const WRITES_KEPT: usize = 1 << 12;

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
    /// The index of the key that the next frame should answer.
    answered: usize,
    /// Keys before this one that drew no frame are taken to have been dropped.
    overdue: usize,
    /// Set when the frames have fallen behind the keys, so that one more is on its way.
    expects_surplus: bool,
}

impl Ledger {
    /// Enters one write. An answer to a prompt has no `keys`.
    pub fn enter(&mut self, keys: &[u8], reason: Option<Reason>) {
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
        self.answered
    }

    /// The write that held the key of the latest frame.
    pub fn latest_write(&self) -> Option<Write> {
        let index = self.writes.partition_point(|write| write.end < self.answered);
        self.writes.get(index).copied().filter(|_| self.answered > 0)
    }

    /// The keys of that write that have yet to draw their frames.
    pub fn keys_ahead(&self) -> impl Iterator<Item = u8> {
        let end = self.latest_write().map_or(0, |write| write.end);
        (self.answered..end).filter_map(|index| self.get(index))
    }

    /// Whether more frames are due.
    pub fn is_waiting(&self) -> bool {
        self.answered < self.sent || self.expects_surplus
    }

    pub fn stop_waiting(&mut self) {
        (self.answered, self.overdue, self.expects_surplus) = (self.sent, self.sent, false);
    }

    pub fn overdue(&self) -> usize {
        self.overdue
    }

    pub fn get(&self, index: usize) -> Option<u8> {
        self.keys.get((index + self.keys.len()).checked_sub(self.sent)?).copied()
    }

    /// Pairs a frame with the next key, on the rule that each key draws one.
    pub fn answer(&mut self) -> Option<u8> {
        let key = self.get(self.answered);
        self.expects_surplus &= self.answered < self.sent;
        self.answered = (self.answered + 1).min(self.sent);
        key
    }

    /// Says that the next frame should answer the key with the index `next`.
    pub fn correct(&mut self, next: usize) {
        self.answered = next;
    }

    pub fn expect_surplus(&mut self) {
        self.expects_surplus = true;
    }
}
