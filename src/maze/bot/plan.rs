//! The keys that are decided on, and how many of them may go at once.

use std::collections::VecDeque;

use super::wire::IDLE_KEY;
use crate::conversation::Reason;
use crate::maze::pilot::Batch;
use crate::maze::tracking::Ledger;

/// Above this share of dropped and doubled keys, an idle key after each batch pays for itself: its
/// frame shows that the batch is over, with no wait for a silence.
const MISCOUNTS_WORTH_AN_IDLE_KEY: f32 = 0.002;
/// So many recoveries in a row may mean that the frames lag behind the keys.
const RECOVERIES_BEFORE_DRAINING: u32 = 3;
/// A link is trusted once it has carried so many keys and dropped or doubled none. One that does so
/// to a key in a hundred gets that far once in 400 runs.
const KEYS_THAT_EARN_TRUST: usize = 600;

/// What is left of the latest batch.
#[derive(Default)]
pub struct Plan {
    pub keys: VecDeque<u8>,
    /// Why keys are being sent, recoveries apart.
    pub reason: Option<Reason>,
    /// How many of the last keys are blind.
    blind_keys: usize,
    recoveries_in_a_row: u32,
}

impl Plan {
    /// A batch with no keys asks for another frame.
    pub fn take_on(&mut self, batch: &Batch) {
        self.keys.extend(batch.keys.iter().map(|key| key.byte()));
        if batch.keys.is_empty() {
            self.keys.push_back(IDLE_KEY);
        }
        self.blind_keys = batch.blind_keys;
        self.recoveries_in_a_row = batch.recovery.map_or(0, |_| self.recoveries_in_a_row + 1);
    }

    /// The index of the first blind key, if there is one.
    pub fn first_blind(&self) -> Option<usize> {
        (self.blind_keys > 0).then(|| self.keys.len().saturating_sub(self.blind_keys))
    }

    /// Takes up to `most` keys, and none after the one at `winning`, which may reach the exit. An
    /// idle key follows them if the link calls for one and it `may_pad`.
    pub fn next_burst(
        &mut self,
        winning: Option<usize>,
        most: usize,
        may_pad: bool,
        ledger: &Ledger,
    ) -> Vec<u8> {
        let miscounted = ledger.miscounted();
        let is_trusted = miscounted == 0.0 && ledger.answered() >= KEYS_THAT_EARN_TRUST;
        let count = most.min(match winning {
            None => self.keys.len(),
            Some(index) if is_trusted => index + 1,
            // That key goes alone, or any dropped key before it would look like the win.
            Some(index) => index.max(1),
        });
        let mut burst: Vec<u8> = self.keys.drain(..count).collect();

        let may_lag = self.recoveries_in_a_row >= RECOVERIES_BEFORE_DRAINING;
        let is_wanted = miscounted > if may_lag { 0.0 } else { MISCOUNTS_WORTH_AN_IDLE_KEY };
        let is_safe = winning.is_none_or(|index| index >= count);
        if may_pad && is_wanted && is_safe && burst.last() != Some(&IDLE_KEY) {
            burst.push(IDLE_KEY);
        }
        burst
    }
}
