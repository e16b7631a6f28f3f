//! What a run has spent: its counts, and each stretch of time in which it waited for the server.

use std::mem;
use std::time::Duration;

use crate::conversation::{Marker, Traffic};
use crate::maze::Mapper;

/// Bytes that are overdue by less than this are only slow.
pub const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
/// Bounds memory. A write makes about two waits, and a long run has 5,000 writes.
const MOST_WAITS: usize = 1_000_000;
/// The answers to the two prompts for the screen's size.
pub(super) const HANDSHAKE_WRITES: u64 = 2;

/// The figures that take no screen to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Bytes that the player sent after the handshake.
    pub keys: u64,
    /// The player's writes, those of the handshake and those that probe a silence included.
    pub round_trips: u64,
    /// Bytes that the server sent.
    pub bytes_received: u64,
}

impl Counts {
    pub(super) fn add(&mut self, traffic: Traffic, is_in_the_maze: bool) {
        match traffic {
            Traffic::Received(bytes) => self.bytes_received += bytes.len() as u64,
            Traffic::Sent(bytes) => {
                self.round_trips += 1;
                self.keys += if is_in_the_maze { bytes.len() as u64 } else { 0 };
            }
            Traffic::Marked(_) => {}
        }
    }
}

/// What a [`Wait`] was for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Awaited {
    /// Whatever the server says before the player's first write.
    #[default]
    Greeting,
    /// The first bytes of the answer to a write.
    Answer,
    /// Further reads of an answer, each of which came soon after the one before.
    Stream,
    /// One further read, which took long or was probed for.
    LateRead,
}

/// A stretch of time in which the player waited for the server's bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wait {
    /// What it waited for.
    pub awaited: Awaited,
    /// The number of the frame that was due.
    pub frame: u64,
    /// How long it waited.
    pub length: Duration,
    /// The time that the player took over the reads before, while these bytes were on their way.
    pub busy: Duration,
    /// How many bytes came. None did if the run ended first.
    pub bytes: u64,
    /// How many of them came in the read that ended it.
    pub last_read: u64,
    /// The first probe meanwhile.
    pub probe: Option<Probe>,
    /// When it began, since the start of the run.
    pub start: Duration,
}

/// A write that was made while an answer was still due.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// When it was made, since the start of the run.
    pub time: Duration,
    /// Whether it held a line end.
    pub ends_a_line: bool,
}

/// Notes when the player waited. All other time is the player's own.
///
/// It judges nothing: whether a wait was a pause depends on the link's round trip and rate, which
/// are known best once the run is over.
#[derive(Default)]
pub struct Clock {
    waits: Vec<Wait>,
    /// The time up to which all is accounted for, if the recording has times.
    latest: Option<Duration>,
    /// When the game last showed something. A terminal's recording goes on after that.
    pub(super) end: Option<Duration>,
    awaited: Awaited,
    /// How many keys came before the latest write. Their frames are not its answer.
    keys_before: usize,
    /// Whether the last of the `waits` goes on, if the next is for the same.
    is_open: bool,
    busy: Duration,
    probe: Option<Probe>,
}

impl Clock {
    /// The waits up to the `end`, or `None` if there were too many to keep.
    pub(crate) fn waits(&self) -> Option<Vec<Wait>> {
        let end = self.end.filter(|_| self.waits.len() < MOST_WAITS)?;
        let cut_short = |wait: &Wait| Wait { length: wait.length.min(end - wait.start), ..*wait };
        Some(self.waits.iter().take_while(|wait| wait.start <= end).map(cut_short).collect())
    }

    /// Takes note of `traffic` at `time` since the start, before `mapper` is told of it.
    pub(super) fn note(&mut self, time: Duration, traffic: Traffic, mapper: &Mapper) {
        let probe = Probe { time, ends_a_line: false };
        match traffic {
            // The start of a split character is written late, just before the next marker or write.
            Traffic::Received(bytes) if bytes.len() < 4 && str::from_utf8(bytes).is_err() => {}
            Traffic::Received(bytes) => self.end_wait(time, bytes.len() as u64, mapper),
            Traffic::Sent(keys)
                if self.probe.is_some() || mapper.ledger().has_moves_in_flight() =>
            {
                self.probe.get_or_insert(probe).ends_a_line |= keys.contains(&b'\n');
            }
            Traffic::Sent(_) => {
                self.lap(time);
                self.awaited = Awaited::Answer;
                self.keys_before = mapper.ledger().sent();
                self.is_open = false;
                self.busy = Duration::ZERO;
            }
            Traffic::Marked(Marker::Quiet) => self.probe = self.probe.or(Some(probe)),
            // The bot's keys so far were moves, whatever was in flight. Its probe is yet to come.
            Traffic::Marked(Marker::Holding) => self.probe = None,
            Traffic::Marked(Marker::Busy) => {
                self.busy = self.busy.saturating_add(self.lap(time));
                self.probe = None;
                if self.awaited == Awaited::Answer {
                    self.awaited = Awaited::Stream;
                }
            }
            Traffic::Marked(_) => {}
        }
    }

    /// Says that all so far was part of the game.
    pub(super) fn confirm(&mut self) {
        self.end = self.latest;
    }

    /// Ends a run that was not won at `time`, with the wait that it ended in.
    pub(super) fn stop(&mut self, time: Duration, mapper: &Mapper) {
        let is_probing = self.probe.is_some();
        if is_probing || self.awaited == Awaited::Answer || mapper.ledger().has_moves_in_flight() {
            self.end_wait(time, 0, mapper);
        }
        self.lap(time);
        self.confirm();
    }

    /// The time since the last lap.
    fn lap(&mut self, time: Duration) -> Duration {
        time.saturating_sub(self.latest.replace(time).unwrap_or_default())
    }

    fn end_wait(&mut self, time: Duration, bytes: u64, mapper: &Mapper) {
        let length = self.lap(time);
        let probe = self.probe.take();
        let is_late = length > SHORTEST_PAUSE || probe.is_some();
        let awaited = match self.awaited {
            Awaited::Stream if is_late => Awaited::LateRead,
            Awaited::Answer if self.is_open && probe.is_some() => Awaited::LateRead,
            awaited => awaited,
        };
        let goes_on = self.is_open && self.waits.last().is_some_and(|it| it.awaited == awaited);
        if !goes_on && self.waits.len() < MOST_WAITS {
            let frame = mapper.counters.frames + 1;
            self.waits.push(Wait { awaited, frame, start: time - length, ..Wait::default() });
        }
        if let Some(wait) = self.waits.last_mut() {
            wait.length = wait.length.saturating_add(length);
            wait.busy = wait.busy.saturating_add(mem::take(&mut self.busy));
            wait.bytes += bytes;
            wait.last_read = bytes;
            wait.probe = probe;
        }
        self.is_open = awaited != Awaited::LateRead;
        if self.awaited == Awaited::Answer && (probe.is_some() || !self.is_straggler(mapper)) {
            self.awaited = Awaited::Stream;
        }
    }

    /// Whether the latest read is left over from the write before: keys of that one have yet to
    /// draw their frames, or keys get doubled and the read came far sooner than the handshake's
    /// did.
    fn is_straggler(&self, mapper: &Mapper) -> bool {
        let answers = self.waits.iter().filter(|wait| wait.awaited == Awaited::Answer);
        let handshake = answers.take(HANDSHAKE_WRITES as usize).map(|wait| wait.length).min();
        let waited = self.waits.last().map(|wait| wait.length);
        let is_too_soon = waited < handshake.map(|length| length / 2);
        let ledger = mapper.ledger();
        ledger.answered() < self.keys_before || (is_too_soon && ledger.miscounted() > 0.0)
    }
}
