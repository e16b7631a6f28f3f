//! The link that a run was played over, and where the run's time went.

use serde::Serialize;

use crate::recording::{Awaited, Record, SHORTEST_PAUSE, Wait};

/// Faster than this, the rate is that of the server's drawing and of the player's reading.
const WIDEST_MBITS: f64 = 30.0;
/// A rate takes so many waits, since one may be a pause, and so many seconds, since a recording
/// keeps only milliseconds.
const FEWEST_FLOWS: usize = 3;
const SHORTEST_FLOW: f64 = 0.025;
/// A probed wait that is overdue by less than this, in seconds, was only probed too soon.
const SHORTEST_SILENCE: f64 = 0.01;
/// How far from its round trip the answer to a probe may come: in seconds, and as a share of that.
const JITTER_SECONDS: f64 = 0.1;
const JITTER_SHARE: f64 = 0.15;

/// What the link did. What the run does not show beyond its noise is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LinkFigures {
    /// The round-trip time.
    pub rtt_ms: Option<f64>,
    /// The rate at which frames came, in megabits a second, if that held the run up.
    pub mbits: Option<f64>,
    /// The share of keys that drew a frame and did nothing.
    pub lost_keys: Option<f32>,
    /// The share of keys that drew no frame.
    pub dropped_keys: Option<f32>,
    /// The share of keys that drew two.
    pub repeated_keys: Option<f32>,
    /// The silences that no fault of a key explains.
    pub pauses: Option<u64>,
    /// Their length together.
    pub paused_seconds: Option<f64>,
}

/// The parts of a run's time, in seconds. Every moment is in exactly one.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Time {
    /// From a write to the first bytes of its answer.
    pub round_trips: Option<f64>,
    /// While bytes were overdue.
    pub silences: Option<f64>,
    /// While frames were on their way.
    pub frames: Option<f64>,
    /// While the player read and thought.
    pub bot: Option<f64>,
}

/// A time in which bytes were overdue.
#[derive(Clone, Copy, Debug)]
pub struct Silence {
    /// The frame that was awaited.
    pub frame: u64,
    /// For how long it was overdue.
    pub seconds: f64,
    /// Whether the link had stalled. Otherwise the player was waiting for a key that never arrived.
    is_pause: bool,
}

/// A run's waits, each held against what its link usually takes.
#[derive(Default)]
pub(super) struct Timing {
    pub time: Time,
    pub silences: Vec<Silence>,
    round_trip: Option<f64>,
    /// Seconds a byte, if the link is narrow.
    pace: Option<f64>,
}

impl LinkFigures {
    /// As of the frame that `record` has reached.
    pub fn of(record: &Record) -> Self {
        Self::with_timing(record, &Timing::of(record))
    }

    pub(super) fn with_timing(record: &Record, timing: &Timing) -> Self {
        let (ledger, is_exact) = (record.mapper.ledger(), record.mapper.tracker().is_exact());
        let has_keys = ledger.answered() > 0 && !record.is_typed;
        let (keys, faults) = (ledger.answered() as f32, ledger.faults());
        // With no camera the ledger may take a dropped move for an idle key, but its frame is
        // missing.
        let missing = (ledger.answered() as u64).saturating_sub(record.mapper.counters.frames);
        let is_whole = record.warnings.is_empty();
        let dropped = faults.dropped.max(if is_whole { missing as u32 } else { 0 });
        let all_faults = faults.lost + dropped + faults.repeated;
        // A few faults of one kind are taken for another. Where moves are not exact, more are, and
        // `misread` of all keys: a short step may pass for a lost key, or two keys for one.
        let share = |count: u32, misread: f32| {
            let (count, others) = (count as f32, (all_faults - count) as f32);
            let is_shown = if is_exact {
                count == 0.0 || count > others.min(1.0) + others / 10.0
            } else {
                count > 4.0 + others / 4.0 + misread * keys
            };
            (has_keys && is_shown).then_some((count / keys * 1e4).round() / 1e4)
        };
        // Frames can be counted, however moves drift.
        let is_counted = has_keys && dropped + faults.repeated == 0;
        let miscounted = |count| if is_counted { Some(0.0) } else { share(count, 0.003) };
        // Without the GPS, a step into a wall that is not on the map passes for a lost key.
        let shows_losses = record.has_camera() && !record.mapper.goes_by_camera();
        let pauses = || timing.silences.iter().filter(|silence| silence.is_pause);
        let is_timed = timing.time.silences.is_some();
        Self {
            rtt_ms: timing.round_trip.map(|seconds| (seconds * 1e3).round()),
            mbits: timing.pace.map(|pace| to_thousandths(8e-6 / pace)),
            lost_keys: share(faults.lost, 0.02).filter(|_| is_exact || shows_losses),
            dropped_keys: miscounted(dropped),
            repeated_keys: miscounted(faults.repeated),
            pauses: is_timed.then(|| pauses().count() as u64),
            paused_seconds: is_timed.then(|| to_thousandths(pauses().map(|it| it.seconds).sum())),
        }
    }

    /// The shares of keys that were lost, dropped and doubled, or 0 where that is not known.
    pub fn faults(&self) -> [f32; 3] {
        [self.lost_keys, self.dropped_keys, self.repeated_keys].map(Option::unwrap_or_default)
    }

    /// Whether it is known that no key was lost, dropped or doubled.
    pub fn is_faultless(&self) -> bool {
        [self.lost_keys, self.dropped_keys, self.repeated_keys] == [Some(0.0); 3]
    }
}

impl Timing {
    /// It takes the times of both sides' bytes, as the player had them, to say who waited for whom.
    pub fn of(record: &Record) -> Self {
        let header = record.header.as_ref();
        let is_game_side = header.is_some_and(|header| header.game_side);
        let has_both_sides = record.keys().is_some() && !record.is_typed && !is_game_side;
        let Some((waits, end)) = record.clock.waits().zip(record.time()).filter(|_| has_both_sides)
        else {
            return Self::default();
        };
        let pace = pace(&waits).filter(|_| !header.is_some_and(|header| header.in_process));
        let mut timing = Self { pace, ..Self::default() };
        timing.round_trip = timing.usual_round_trip(&waits);
        let miscounts = record.mapper.ledger().miscounted() > 0.0;
        let (mut round_trips, mut silent, mut frames) = (0.0, 0.0, 0.0);
        for wait in &waits {
            let silence = timing.silence_in(wait, miscounts);
            let overdue = silence.map_or(0.0, |silence| silence.seconds);
            let on_time = wait.length.as_secs_f64() - overdue;
            let for_frames = match wait.awaited {
                Awaited::Stream | Awaited::LateRead => on_time,
                _ => timing.transfer(wait).min(on_time - timing.round_trip.unwrap_or(0.0)).max(0.0),
            };
            round_trips += on_time - for_frames;
            silent += overdue;
            frames += for_frames;
            timing.silences.extend(silence);
        }
        let thinking = end.as_secs_f64() - round_trips - silent - frames;
        let [round_trips, silences, frames, bot] =
            [round_trips, silent, frames, thinking].map(|seconds| Some(to_thousandths(seconds)));
        Self { time: Time { round_trips, silences, frames, bot }, ..timing }
    }

    /// The time that the bytes of `wait` took to come through.
    fn transfer(&self, wait: &Wait) -> f64 {
        wait.bytes as f64 * self.pace.unwrap_or(0.0)
    }

    /// The lower quartile of the waits for an answer. A busy server or machine only lengthens them.
    fn usual_round_trip(&self, waits: &[Wait]) -> Option<f64> {
        let answers = || waits.iter().filter(|it| it.awaited == Awaited::Answer && it.bytes > 0);
        // A server that draws at its own pace may send the first frame at once.
        let shortest = answers().map(|wait| wait.length).min()?.as_secs_f64();
        // Frames that were left over came through while the write was on its way.
        let transfer = |wait: &Wait| wait.last_read as f64 * self.pace.unwrap_or(0.0);
        let mut trips: Vec<f64> =
            answers().map(|it| it.length.as_secs_f64() - transfer(it)).collect();
        trips.sort_by(f64::total_cmp);
        Some(trips[(trips.len() - 1) / 4].max(shortest))
    }

    /// The part of `wait` that was overdue, on a link that `miscounts` keys or on one that does
    /// not.
    fn silence_in(&self, wait: &Wait, miscounts: bool) -> Option<Silence> {
        let round_trip = self.round_trip.unwrap_or(0.0);
        let answer = round_trip + self.transfer(wait);
        let due = match wait.awaited {
            // Connecting takes a round trip too.
            Awaited::Greeting => round_trip + answer,
            Awaited::Answer => answer,
            Awaited::LateRead => self.transfer(wait),
            Awaited::Stream => return None,
        };
        let seconds = wait.length.as_secs_f64() - due;
        // TCP takes a round trip to send a segment again, or to widen its window.
        let is_long = seconds > SHORTEST_PAUSE.as_secs_f64().max(1.2 * round_trip);
        // If it ends with the probe's answer, the link was up: it had dropped a key, or a terminal
        // held the keys back until their line ended.
        let ended_on_the_probe = wait.probe.is_some_and(|probe| {
            let after = wait.start.saturating_add(wait.length).saturating_sub(probe.time);
            let is_on_time =
                (after.as_secs_f64() - answer).abs() < JITTER_SECONDS + JITTER_SHARE * round_trip;
            is_on_time && wait.bytes > 0 && (miscounts || probe.ends_a_line)
        });
        // A greeting may have waited for a program to start, or for a password.
        let is_pause = is_long && !ended_on_the_probe && wait.awaited != Awaited::Greeting;
        let is_silence = is_long || (wait.probe.is_some() && seconds > SHORTEST_SILENCE);
        is_silence.then_some(Silence { frame: wait.frame, seconds, is_pause })
    }
}

/// The seconds that a byte takes, or `None` if the player hardly had to wait for frames.
///
/// It is the median over the bytes that followed the first read of an answer, so that pauses do
/// not move it. A player that is slow to read is busy, and does not wait.
fn pace(waits: &[Wait]) -> Option<f64> {
    let is_flow = |wait: &&Wait| matches!(wait.awaited, Awaited::Stream | Awaited::LateRead);
    let mut flows: Vec<&Wait> =
        waits.iter().filter(is_flow).filter(|it| it.bytes > 0 && it.probe.is_none()).collect();
    let busy = |wait: &Wait| wait.busy.as_secs_f64() / wait.bytes as f64;
    let waited = |wait: &Wait| wait.length.as_secs_f64() / wait.bytes as f64;
    flows.sort_by(|a, b| waited(a).total_cmp(&waited(b)));
    let mut bytes_to_go = flows.iter().map(|wait| wait.bytes).sum::<u64>() / 2;
    let seconds: f64 = flows.iter().map(|wait| wait.length.as_secs_f64()).sum();
    let has_enough = flows.len() >= FEWEST_FLOWS && seconds > SHORTEST_FLOW;
    let median = flows.into_iter().find(|wait| {
        bytes_to_go = bytes_to_go.saturating_sub(wait.bytes);
        bytes_to_go == 0
    })?;
    let is_narrow = waited(median) > 8e-6 / WIDEST_MBITS && has_enough;
    is_narrow.then(|| waited(median) + busy(median))
}

/// As exact as a recording's times are, and never -0.
fn to_thousandths(figure: f64) -> f64 {
    (figure * 1e3).round().abs() / 1e3
}
