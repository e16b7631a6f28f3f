//! The bot's end of the link: how keys are sent, and what is done about a silence.
//!
//! A server that closes with a byte unread resets the connection, which drops whatever it has not
//! got through yet. So no byte may follow a key that may have won, or the flag could go with it.

use std::time::Duration;

use tracing::{debug, info};

use crate::conversation::Reason;
use crate::maze::geometry::{Cell, Key, Motion};
use crate::maze::mapper::Mapper;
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

/// Whether a terminal on the way holds keys back until their line ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Buffering {
    /// So far, this many batches got no frame until a line end followed.
    Unknown(u32),
    Direct,
    ByLine,
}

/// What has been done about the silence since the latest batch.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Silence {
    Unprobed,
    /// The keys in flight may have won, so nothing is sent until the last resort.
    Held,
    /// With so many idle keys.
    Probed {
        length: usize,
        was_answered: bool,
    },
}

pub struct Wire {
    pub timer: Timer,
    unsent: Vec<u8>,
    buffering: Buffering,
    silence: Silence,
}

impl Wire {
    pub fn new() -> Self {
        Self {
            timer: Timer::default(),
            unsent: Vec::new(),
            buffering: Buffering::Unknown(0),
            silence: Silence::Unprobed,
        }
    }

    /// Queues the answer to a prompt.
    pub fn answer(&mut self, number: usize, mapper: &mut Mapper) {
        self.write(format!("{number}\n").as_bytes(), None, mapper);
    }

    /// Queues one batch.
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
        self.buffering == Buffering::ByLine
    }

    pub fn longest_batch(&self) -> usize {
        match self.buffering {
            Buffering::Unknown(1..) | Buffering::ByLine => LONGEST_LINE,
            _ => usize::MAX,
        }
    }

    /// Takes note of the frame that `mapper` has just taken in.
    pub fn follow(&mut self, mapper: &Mapper) {
        let ledger = mapper.ledger();
        let is_of_the_batch =
            || ledger.latest_write().is_some_and(|it| it.number == ledger.writes());
        if let Silence::Probed { was_answered, .. } = &mut self.silence {
            *was_answered = true;
        } else if matches!(self.buffering, Buffering::Unknown(_)) && is_of_the_batch() {
            self.buffering = Buffering::Direct;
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
                self.count_a_silent_batch();
                1
            }
        };
        self.silence = Silence::Probed { length, was_answered: false };
        self.timer.back_off();
        let key = if self.buffering == Buffering::Direct { IDLE_KEY } else { LINE_END };
        self.write(&vec![key; length], reason, mapper);
    }

    fn must_hold(&self, mapper: &Mapper) -> bool {
        self.silence == Silence::Unprobed && may_have_won(mapper)
    }

    fn count_a_silent_batch(&mut self) {
        if let Buffering::Unknown(batches) = &mut self.buffering {
            *batches += 1;
            if *batches == BATCHES_THAT_SHOW_A_TERMINAL {
                info!("keys are answered only after a line end: ending each batch with one");
                self.buffering = Buffering::ByLine;
            }
        }
    }

    fn write(&mut self, bytes: &[u8], reason: Option<Reason>, mapper: &mut Mapper) {
        self.unsent.extend_from_slice(bytes);
        mapper.sent(bytes, reason);
    }
}

/// Whether the keys in flight are enough to take the player from the latest frame to the exit.
pub fn may_have_won(mapper: &Mapper) -> bool {
    let (Some(here), exit) = (mapper.position(), mapper.map().exit()) else { return false };
    let keys = mapper.ledger().keys_in_flight().filter_map(Key::from_byte);
    let steps = keys.filter(|key| !key.is_turn()).count();
    let Motion { stride, drift, repeated_keys, .. } = mapper.tracker().motion();
    let arrivals = if repeated_keys > 0.0 { 2.0 } else { 1.0 };
    // Without a pose the stride is not known either. No game has one of half a cell.
    let step = if mapper.pose().is_some() { stride.step * (1.0 + 3.0 * drift) } else { 0.5 };
    let reach = steps as f32 * arrivals * step;
    let in_a_line = mapper.pose().map_or(0.0, |pose| {
        let gap = |at: f32, cell: i32| ((at - (cell as f32 + 0.5)).abs() - 0.5).max(0.0);
        gap(pose.x, exit.x).max(gap(pose.y, exit.y)) - 3.0 * mapper.tracker().pose_error()
    });
    // The player may stand at its cell's edge, so the first cell takes no distance.
    let most_cells = reach as i32 + 1;
    steps > 0
        && in_a_line <= reach
        && here.chebyshev_distance(exit) <= most_cells
        && mapper.map().fewest_moves_to_the_exit(here, most_cells + 1) <= most_cells
}
