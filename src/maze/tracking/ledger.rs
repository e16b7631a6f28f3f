//! The ledger of keys: what was sent, why, and which of it has drawn its frames.
//!
//! The game draws one frame for each byte that arrives, but a link may pause, and a broken one may
//! drop or repeat a key. A key is done with when a frame accounts for it or later frames prove it
//! gone, never because time has passed.

use std::collections::VecDeque;

use super::pairing::{Faults, Pairing, Weights};
use crate::conversation::Reason;
use crate::maze::geometry::Key;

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
    /// Why its keys were sent, if that is known.
    pub reason: Option<Reason>,
    /// How many keys had been sent, this write's included.
    end: usize,
    /// The index of its first blind key.
    first_blind: Option<usize>,
}

/// The keys of a run, indexed from its start, and how far their frames have come.
#[derive(Default)]
pub struct Ledger {
    keys: VecDeque<u8>,
    sent: usize,
    writes: VecDeque<Write>,
    /// How many writes were to get back on course.
    pub recoveries: u64,
    /// The index of the latest key that can move the player.
    last_move: Option<usize>,
    /// After how many keys the next write goes on for [`Reason::Blind`].
    pub blind_after: Option<usize>,
    pub(super) pairing: Pairing,
}

impl Ledger {
    /// Enters one write. An answer to a prompt has no `keys`.
    pub(crate) fn enter(&mut self, keys: &[u8], reason: Option<Reason>) {
        let last_move = keys.iter().rposition(|&byte| Key::from_byte(byte).is_some());
        if last_move.is_some() && !self.has_moves_in_flight() {
            self.pairing = self.pairing.allowing_for_a_drained_link(self.sent);
        }
        self.last_move = last_move.map(|index| self.sent + index).or(self.last_move);
        let first_blind = self.blind_after.take().map(|keys| self.sent.saturating_add(keys));
        self.keys.extend(keys);
        self.sent += keys.len();
        self.keys.drain(..self.keys.len().saturating_sub(KEYS_KEPT));
        let number = self.writes() + 1;
        self.writes.push_back(Write { number, reason, end: self.sent, first_blind });
        self.writes.drain(..self.writes.len().saturating_sub(WRITES_KEPT));
        self.recoveries += u64::from(reason.is_some_and(Reason::is_recovery));
    }

    /// How many keys have been sent.
    pub fn sent(&self) -> usize {
        self.sent
    }

    /// How many writes there have been, the answers to the prompts included.
    pub fn writes(&self) -> u64 {
        self.writes.back().map_or(0, |write| write.number)
    }

    /// How many of the keys sent have drawn their frames, or are gone.
    pub fn answered(&self) -> usize {
        self.pairing.next()
    }

    /// The write that held the key of the latest frame, with the reason for that key.
    pub fn latest_write(&self) -> Option<Write> {
        let index = self.writes.partition_point(|write| write.end < self.answered());
        let mut write = *self.writes.get(index).filter(|_| self.answered() > 0)?;
        if write.first_blind.is_some_and(|index| index < self.answered()) {
            write.reason = Some(Reason::Blind);
        }
        Some(write)
    }

    /// The keys of that write that have yet to draw their frames.
    pub fn keys_ahead(&self) -> impl Iterator<Item = Key> {
        let end = self.latest_write().map_or(0, |write| write.end);
        self.keys_in_flight().take(end.saturating_sub(self.answered())).filter_map(Key::from_byte)
    }

    /// All the keys that have yet to draw their frames.
    pub fn keys_in_flight(&self) -> impl Iterator<Item = u8> {
        (self.answered()..self.sent).filter_map(|index| self.get(index))
    }

    /// Whether a move may still draw a frame, so that the latest one is no ground for a plan. An
    /// idle key that ends a batch counts as one.
    pub fn has_moves_in_flight(&self) -> bool {
        self.last_move.is_some_and(|index| {
            let chance = |index| self.pairing.chance_in_flight(index);
            if index + 2 != self.sent {
                return chance(index) > 0.5;
            }
            // The idle key's frame would otherwise pass for a quick answer to the next batch.
            chance(index) > CHANCE_WORTH_AN_IDLE_FRAME || chance(index + 1) > 0.9
        })
    }

    /// What has become of the keys so far, on the likeliest account.
    pub fn faults(&self) -> Faults {
        self.pairing.faults()
    }

    /// The share of the answered keys that `count` is.
    pub(super) fn share(&self, count: u32) -> f32 {
        count as f32 / self.answered().max(1) as f32
    }

    /// The share of keys that have not drawn exactly one frame.
    pub fn miscounted(&self) -> f32 {
        self.share(self.faults().dropped + self.faults().repeated)
    }

    /// How likely the next frame is to show each action, if the keys are known.
    pub(super) fn forecast(&self) -> Option<Weights> {
        (self.sent > 0).then(|| self.pairing.forecast(|index| self.get(index)))
    }

    /// The action that the next frame is likeliest to show.
    pub(crate) fn expected_move(&self) -> Option<Key> {
        self.forecast()?.heaviest()
    }

    /// Takes in a frame, given its likelihood under each action. Returns the key that drew it.
    pub(super) fn answer(&mut self, likelihoods: Weights) -> Option<u8> {
        if self.sent > 0 {
            self.pairing = self.pairing.after(|index| self.get(index), likelihoods);
        }
        self.get(self.answered().checked_sub(1)?)
    }

    /// Says that frames are missing here.
    pub(crate) fn skip(&mut self) {
        self.pairing = self.pairing.after_a_gap(self.sent);
    }

    fn get(&self, index: usize) -> Option<u8> {
        // A key that is too old to be kept is taken for an idle one.
        let kept = (index + self.keys.len()).checked_sub(self.sent);
        kept.map_or(Some(0), |index| self.keys.get(index).copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ledger that has sent `keys`, and seen frames that plainly show the actions in `shown`.
    fn after(keys: &str, shown: &str) -> Ledger {
        let mut ledger = Ledger::default();
        ledger.enter(keys.as_bytes(), None);
        for action in shown.bytes().map(Key::from_byte) {
            ledger.answer(Weights::by(|it| if it == action { 1.0 } else { 1e-6 }));
        }
        ledger
    }

    #[test]
    fn a_move_is_in_flight_until_its_frame_comes() {
        assert!(after("wwdd", "wwd").has_moves_in_flight());
        let ledger = after("wwdd", "wwdd");
        assert!(!ledger.has_moves_in_flight());
        assert_eq!((ledger.answered(), ledger.faults()), (4, Faults::default()));
    }

    #[test]
    fn late_frames_after_a_probe_are_no_fault() {
        assert!(after("wwdd..", "wwd").has_moves_in_flight());
        assert_eq!(after("wwdd..", "wwdd..").faults(), Faults::default());
    }

    #[test]
    fn later_frames_tell_each_fault_from_the_others() {
        for (shown, lost, dropped, repeated) in
            [("ww.ddssaa", 1, 0, 0), ("wwddssaa", 0, 1, 0), ("wwwwddssaa", 0, 0, 1)]
        {
            let ledger = after("wwwddssaa", shown);
            assert_eq!(ledger.faults(), Faults { lost, dropped, repeated }, "{shown}");
            assert!(ledger.answered() == 9 && !ledger.has_moves_in_flight(), "{shown}");
        }
    }

    #[test]
    fn an_idle_key_shows_whether_the_last_move_was_repeated() {
        assert!(after("wwddss.", "wwwdddss").has_moves_in_flight());
        assert!(!after("wwddss.", "wwwdddsss.").has_moves_in_flight());
    }

    #[test]
    fn it_finds_its_place_again_after_missing_frames() {
        let mut ledger = after("wwwwddddssssaaaa", "ww");
        ledger.skip();
        for action in "ssa".bytes().map(Key::from_byte) {
            ledger.answer(Weights::by(|it| if it == action { 1.0 } else { 1e-6 }));
        }
        assert_eq!((ledger.answered(), ledger.faults()), (13, Faults::default()));
    }

    #[test]
    fn frames_that_show_nothing_use_up_the_moves_in_flight() {
        let (keys, repeated) = ("wd".repeat(200), "wwd".repeat(200));
        let probed = format!("{keys}{}{}", "a".repeat(40), ".".repeat(60));
        assert!(!after(&probed, &(repeated + &".".repeat(60))).has_moves_in_flight());
    }

    #[test]
    fn idle_keys_whose_frames_never_come_do_not_hold_up_later_moves() {
        let mut ledger = after(&format!("wwdd{}", ".".repeat(30)), "wwdd");
        ledger.enter(b"aass", None);
        for action in "aass".bytes().map(Key::from_byte) {
            ledger.answer(Weights::by(|it| if it == action { 1.0 } else { 1e-6 }));
        }
        assert!(ledger.answered() == 38 && !ledger.has_moves_in_flight());
    }
}
