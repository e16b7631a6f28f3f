//! The bot's end of the link: how many keys go at once, and what is done about a silence.
//!
//! A server that closes with a byte unread resets the connection, which drops whatever it has not
//! got through yet. So no byte may follow a key that may have won, or the flag could go with it.

use std::collections::VecDeque;
use std::time::Duration;

use tracing::debug;

use super::decisions::Decisions;
use crate::conversation::Reason;
use crate::maze::geometry::{Cell, Key, Motion, Pose};
use crate::maze::mapper::Mapper;
use crate::maze::pilot::Batch;
use crate::maze::tracking::Ledger;
use crate::timer::Timer;

/// Draws a frame and changes nothing, as a line end does too.
pub const IDLE_KEY: u8 = b'.';
const LINE_END: u8 = b'\n';
/// A terminal drops what does not fit its line, which on macOS is 1,024 bytes.
const LONGEST_LINE: usize = 1000;
/// So many first batches must each get no frame before a line end, to show a terminal that waits
/// for one. A slow link or a stall explains one or two.
const BATCHES_THAT_SHOW_A_TERMINAL: u32 = 3;
/// The least wait for a probe, while a silence is most likely a pause that will end by itself.
const LEAST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_PROBE: usize = 32;

/// What has been done about the silence since the latest batch.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Silence {
    #[default]
    Unprobed,
    /// The keys in flight may have won, so nothing is sent until the last resort.
    Held,
    /// With so many idle keys.
    Probed { length: usize, was_answered: bool },
}

#[derive(Default)]
pub struct Wire {
    pub timer: Timer,
    pub decisions: Decisions,
    unsent: Vec<u8>,
    /// Whether a batch has been answered with no line end, so that no terminal waits for one.
    is_direct: bool,
    /// Until then, how many batches got no frame before a line end followed.
    silent_batches: u32,
    silence: Silence,
}

impl Wire {
    /// Queues one batch, or the answer to a prompt.
    pub fn send(&mut self, keys: &[u8], reason: Option<Reason>, mapper: &mut Mapper) {
        self.silence = Silence::Unprobed;
        let line_end: &[u8] = if self.ends_lines() { &[LINE_END] } else { &[] };
        self.write(&[keys, line_end].concat(), reason, mapper);
    }

    pub fn take_unsent(&mut self) -> Vec<u8> {
        if !self.unsent.is_empty() {
            self.timer.sent();
        }
        std::mem::take(&mut self.unsent)
    }

    pub fn ends_lines(&self) -> bool {
        self.silent_batches >= BATCHES_THAT_SHOW_A_TERMINAL
    }

    pub fn longest_batch(&self) -> usize {
        if self.silent_batches > 0 && !self.is_direct { LONGEST_LINE } else { usize::MAX }
    }

    /// Takes note of the frame that `mapper` has just taken in.
    pub fn follow(&mut self, mapper: &Mapper) {
        let ledger = mapper.ledger();
        let is_of_the_batch =
            || ledger.latest_write().is_some_and(|it| it.number == ledger.writes());
        if let Silence::Probed { was_answered, .. } = &mut self.silence {
            *was_answered = true;
        } else if !self.is_direct && !self.ends_lines() {
            self.is_direct = is_of_the_batch();
        }
    }

    /// Whether the next keys must wait for a silence and its probe. Where keys are doubled, nothing
    /// else shows that no frame is still to come, and beside the exit that frame could be the win.
    pub fn awaits_a_silence(&self, mapper: &Mapper) -> bool {
        let is_beside_the_exit = |here: Cell| here.chebyshev_distance(mapper.map().exit()) <= 1;
        self.silence == Silence::Unprobed
            && mapper.ledger().faults().repeated > 0
            && mapper.position().is_some_and(is_beside_the_exit)
    }

    /// When the present silence calls for [`Self::hold`] or [`Self::probe`].
    pub fn deadline(&self, mapper: &Mapper) -> Duration {
        let is_faulty = mapper.ledger().miscounted() > 0.0;
        match self.silence {
            Silence::Held if may_have_won(mapper) => self.timer.last_resort(),
            _ if is_faulty && !self.must_hold(mapper) => self.timer.overdue(Duration::ZERO),
            _ => self.timer.overdue(LEAST_WAIT),
        }
    }

    /// Begins to sit out the silence if it may be the win, and says whether it has.
    pub fn hold(&mut self, mapper: &Mapper) -> bool {
        let must_hold = self.must_hold(mapper);
        if must_hold {
            self.silence = Silence::Held;
        }
        must_hold
    }

    /// Probes a silence with idle keys. They are harmless whether the link has paused or dropped
    /// keys, and what comes back tells which: after a pause, the missing frames come first.
    pub fn probe(&mut self, reason: Option<Reason>, mapper: &mut Mapper) {
        debug!("no frame came");
        let length = match self.silence {
            // A probe that was answered and settled nothing was too short.
            Silence::Probed { length, was_answered: true } => LONGEST_PROBE.min(2 * length),
            Silence::Probed { .. } => 1,
            Silence::Unprobed | Silence::Held => {
                self.silent_batches += u32::from(!self.is_direct);
                1
            }
        };
        self.silence = Silence::Probed { length, was_answered: false };
        self.timer.back_off();
        let key = if self.is_direct { IDLE_KEY } else { LINE_END };
        self.write(&vec![key; length], reason, mapper);
    }

    fn must_hold(&self, mapper: &Mapper) -> bool {
        self.silence == Silence::Unprobed && may_have_won(mapper)
    }

    fn write(&mut self, bytes: &[u8], reason: Option<Reason>, mapper: &mut Mapper) {
        self.unsent.extend_from_slice(bytes);
        self.decisions.sent(bytes, reason, mapper);
        mapper.sent(bytes, reason);
    }
}

/// The index of the first of `keys` that could reach the exit, wherever they lead. If it
/// `minds_walls`, only steps count, and the way round the known walls.
pub fn first_within_reach(keys: &[u8], minds_walls: bool, mapper: &Mapper) -> Option<usize> {
    let (here, exit) = (mapper.position()?, mapper.map().exit());
    let Motion { stride, drift, .. } = mapper.tracker().motion();
    // Half a cell allows for a stride that is not yet known, and for doubled keys.
    let reach = (stride.step * (1.0 + 3.0 * drift)).max(0.5);
    // The player may stand at its cell's edge, so the first of `cells` takes no distance.
    let safe_steps = |cells: i32| ((cells - 1) as f32 / reach) as usize;
    let in_a_line = safe_steps(here.chebyshev_distance(exit));
    if keys.len() <= in_a_line || !minds_walls {
        return (in_a_line < keys.len()).then_some(in_a_line);
    }
    let furthest = (keys.len() as f32 * reach) as i32 + 2;
    let cells = mapper.map().fewest_moves_to_the_exit(here, furthest);
    (0..keys.len()).filter(|&index| is_a_step(keys[index])).nth(safe_steps(cells))
}

/// Whether the keys in flight are enough to take the player from the latest frame to the exit.
pub fn may_have_won(mapper: &Mapper) -> bool {
    let keys: Vec<u8> = mapper.ledger().keys_in_flight().collect();
    let steps = keys.iter().filter(|&&key| is_a_step(key)).count() as f32;
    let Motion { stride, drift, repeated_keys, .. } = mapper.tracker().motion();
    let arrivals = if repeated_keys > 0.0 { 2.0 } else { 1.0 };
    let reach = steps * arrivals * stride.step * (1.0 + 3.0 * drift);
    let is_near = |pose: Pose| {
        let gap = |at: f32, cell: i32| (at - (cell as f32 + 0.5)).abs() - 0.5;
        let exit = mapper.map().exit();
        gap(pose.x, exit.x).max(gap(pose.y, exit.y)) <= reach + 3.0 * mapper.tracker().pose_error()
    };
    mapper.pose().is_none_or(is_near) && first_within_reach(&keys, true, mapper).is_some()
}

fn is_a_step(key: u8) -> bool {
    Key::from_byte(key).is_some_and(|key| !key.is_turn())
}

/// Above this share of dropped and doubled keys, an idle key after each batch pays for itself: its
/// frame shows that the batch is over, with no wait for a silence.
const MISCOUNTS_WORTH_AN_IDLE_KEY: f32 = 0.002;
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
}

impl Plan {
    /// A batch with no keys asks for another frame.
    pub fn take_on(&mut self, batch: &Batch) {
        self.keys.extend(batch.keys.iter().map(|key| key.byte()));
        if batch.keys.is_empty() {
            self.keys.push_back(IDLE_KEY);
        }
        self.blind_keys = batch.blind_keys;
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
        let is_wanted = miscounted > MISCOUNTS_WORTH_AN_IDLE_KEY;
        let is_safe = winning.is_none_or(|index| index >= count);
        if may_pad && is_wanted && is_safe && burst.last() != Some(&IDLE_KEY) {
            burst.push(IDLE_KEY);
        }
        burst
    }
}
