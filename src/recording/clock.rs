//! Charges each moment of a run to what was being waited for. Live runs and replays share it.

use std::time::Duration;

use crate::conversation::{Marker, Traffic};
use crate::maze::mapper::Mapper;

/// Bytes that are overdue by less than this, or by less than a round trip, are only slow.
pub const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
/// These keep memory constant. More waits would not move their quartile.
const MOST_WAITS_KEPT: usize = 10_000;
const MOST_SILENCES_KEPT: usize = 100_000;

/// The parts of a run's time. Every moment is in exactly one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    /// From a write to the first bytes of its answer.
    pub round_trips: Duration,
    /// While bytes were overdue.
    pub silences: Duration,
    /// Between the bytes of an answer.
    pub frames: Duration,
    /// From an answer to the next write.
    pub bot: Duration,
}

impl Spent {
    pub fn total(self) -> Duration {
        self.round_trips + self.silences + self.frames + self.bot
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Silence {
    /// The frame that was awaited.
    pub frame: u64,
    /// How long that was overdue.
    pub length: Duration,
    /// How many keys were sent to probe it.
    pub probes: u64,
    /// Whether it ended within a round trip of the first probe, as after a dropped key.
    pub ended_on_probe: bool,
}

/// A format without times leaves everything here unknown.
#[derive(Default)]
pub struct Clock {
    spent: Spent,
    silences: Vec<Silence>,
    /// The time and the number of silences as of [`Self::confirm`].
    confirmed: Option<(Spent, usize)>,
    /// From a write to its answer, in ascending order.
    waits: Vec<Duration>,
    /// When the latest write was made that had no move in flight before it.
    written_at: Option<Duration>,
    /// Until that write is timed, how many keys came before it. Their frames are not its answer.
    keys_before: Option<usize>,
    /// Whether no bytes have come since that write.
    has_asked: bool,
    /// The first write since the latest bytes that was made with keys in flight.
    probed_at: Option<Duration>,
    probes: u64,
    /// Whether the bot has taken the present wait for a silence.
    is_quiet: bool,
    has_times: bool,
}

impl Clock {
    /// Takes note of `traffic` at `time` since the start. `run` knows of a write already, and of
    /// received bytes not yet.
    pub fn note(&mut self, traffic: Traffic, time: Duration, run: &Mapper) {
        let gap = time.saturating_sub(self.spent.total());
        self.has_times = true;
        match traffic {
            Traffic::Received(_) => self.received(time, gap, run),
            Traffic::Sent(keys) if self.is_quiet || run.ledger().is_pipelined() => {
                self.probes += if self.is_quiet { keys.len() as u64 } else { 0 };
                self.probed_at.get_or_insert(time);
            }
            Traffic::Sent(_) if self.has_asked => {}
            Traffic::Sent(keys) => {
                self.spent.bot += gap;
                self.keys_before = Some(run.ledger().sent().saturating_sub(keys.len()));
                (self.written_at, self.has_asked) = (Some(time), true);
            }
            Traffic::Marked(Marker::Quiet) => self.is_quiet = true,
            Traffic::Marked(Marker::Busy) => {
                self.spent.bot += gap;
                (self.keys_before, self.has_asked, self.is_quiet) = (None, false, false);
            }
            Traffic::Marked(_) => {}
        }
    }

    /// Says that the bytes so far were the game's. A terminal's recording goes on after them.
    pub fn confirm(&mut self) {
        self.confirmed = self.has_times.then_some((self.spent, self.silences.len()));
    }

    /// When the game last showed something, since the start.
    pub fn now(&self) -> Option<Duration> {
        self.spent().map(Spent::total)
    }

    pub fn spent(&self) -> Option<Spent> {
        Some(self.confirmed?.0)
    }

    pub fn silences(&self) -> &[Silence] {
        &self.silences[..self.confirmed.map_or(0, |(_, count)| count)]
    }

    /// The lower quartile of the waits for an answer. A busy server or machine only lengthens them.
    pub fn round_trip(&self) -> Option<Duration> {
        self.waits.get(self.waits.len().checked_sub(1)? / 4).copied()
    }

    /// Whether the bot has probed a silence that no bytes have ended.
    pub fn is_quiet(&self) -> bool {
        self.is_quiet
    }

    fn received(&mut self, now: Duration, gap: Duration, run: &Mapper) {
        let (was_quiet, probed_at) = (std::mem::take(&mut self.is_quiet), self.probed_at.take());
        let probes = std::mem::take(&mut self.probes);
        let had_asked = std::mem::take(&mut self.has_asked);
        let Some(written_at) = self.written_at else {
            // The greeting takes the connection's own round trips.
            return self.spent.round_trips += gap;
        };
        let is_its_answer =
            self.keys_before.take_if(|keys| run.ledger().answered() >= *keys).is_some();
        if is_its_answer && self.waits.len() < MOST_WAITS_KEPT {
            let wait = now.saturating_sub(written_at);
            self.waits.insert(self.waits.partition_point(|&other| other < wait), wait);
        }
        // Frames of the batch before may come first, so a round trip is counted from its write.
        let round_trip = self.round_trip().unwrap_or_default();
        let on_time = written_at.saturating_add(round_trip).saturating_sub(now - gap).min(gap);
        let (overdue, margin) = (gap - on_time, SHORTEST_PAUSE.max(round_trip));
        self.spent.round_trips += on_time;
        let tolerated = if was_quiet { Duration::ZERO } else { margin };
        if overdue > tolerated {
            self.spent.silences += overdue;
            let ended_on_probe = probed_at
                .is_some_and(|probe| now.saturating_sub(probe).saturating_sub(round_trip) < margin);
            if self.silences.len() < MOST_SILENCES_KEPT {
                let frame = run.counters().frames + 1;
                self.silences.push(Silence { frame, length: overdue, probes, ended_on_probe });
            }
        } else if had_asked || is_its_answer {
            self.spent.round_trips += overdue;
        } else {
            self.spent.frames += overdue;
        }
    }
}
