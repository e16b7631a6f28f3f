//! The link that a run was played over, and where the run's time went.

use serde::Serialize;

use crate::recording::{Awaited, Record, SHORTEST_PAUSE, Wait};

/// Faster than this, the rate is that of the server's drawing and of the player's reading.
const WIDEST_MBITS: f64 = 40.0;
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
        let has_keys = ledger.answered() > 0 && !record.is_typed();
        let (keys, faults) = (ledger.answered() as f32, ledger.faults());
        let all_faults = faults.lost + faults.dropped + faults.repeated;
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
        let is_counted = has_keys && faults.dropped + faults.repeated == 0;
        let miscounted = |count| if is_counted { Some(0.0) } else { share(count, 0.003) };
        let pauses = || timing.silences.iter().filter(|silence| silence.is_pause);
        let is_timed = timing.time.silences.is_some();
        Self {
            rtt_ms: timing.round_trip.map(|seconds| (seconds * 1e3).round()),
            mbits: timing.pace.map(|pace| to_thousandths(8e-6 / pace)),
            lost_keys: share(faults.lost, 0.02).filter(|_| is_exact || record.has_camera()),
            dropped_keys: miscounted(faults.dropped),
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
        let has_both_sides = record.keys().is_some() && !record.is_typed() && !is_game_side;
        let Some((waits, end)) = record.clock.waits().zip(record.time()).filter(|_| has_both_sides)
        else {
            return Self::default();
        };
        let pace = pace(&waits).filter(|_| !header.is_some_and(|header| header.in_process));
        let transfer = |wait: &Wait| wait.bytes as f64 * pace.unwrap_or(0.0);
        let round_trip = round_trip(&waits, transfer);
        let usual = round_trip.unwrap_or(0.0);
        // TCP takes a round trip to send a segment again, or to widen its window.
        let margin = SHORTEST_PAUSE.as_secs_f64().max(1.2 * usual);
        let jitter = JITTER_SECONDS + JITTER_SHARE * usual;
        let faults = record.mapper.ledger().faults();

        let (mut round_trips, mut frames, mut silences) = (0.0, 0.0, Vec::new());
        for wait in &waits {
            let mut seconds = wait.length.as_secs_f64();
            let latency = if wait.awaited == Awaited::Answer { usual } else { 0.0 };
            let overdue = seconds - latency - transfer(wait);
            let tolerated = if wait.after_probe.is_some() { SHORTEST_SILENCE } else { margin };
            if overdue > tolerated && matches!(wait.awaited, Awaited::Answer | Awaited::LateRead) {
                let lateness = wait.after_probe.map(|it| it.as_secs_f64() - usual - transfer(wait));
                let ended_on_probe =
                    wait.bytes > 0 && lateness.is_some_and(|late| late.abs() < jitter);
                // A terminal on the way may hold the first keys back, until a probe ends their line.
                let has_lacked_keys = faults.dropped + faults.repeated > 0 || wait.frame <= 2;
                let is_pause = overdue > margin && !(ended_on_probe && has_lacked_keys);
                silences.push(Silence { frame: wait.frame, seconds: overdue, is_pause });
                seconds -= overdue;
            }
            let for_frames = match wait.awaited {
                Awaited::Greeting | Awaited::Answer => transfer(wait).min(seconds - usual).max(0.0),
                Awaited::Stream | Awaited::LateRead => seconds,
            };
            frames += for_frames;
            round_trips += seconds - for_frames;
        }
        let silent: f64 = silences.iter().map(|silence| silence.seconds).sum();
        let thinking = end.as_secs_f64() - round_trips - silent - frames;
        let [round_trips, silent, frames, bot] =
            [round_trips, silent, frames, thinking].map(|seconds| Some(to_thousandths(seconds)));
        Self {
            time: Time { round_trips, silences: silent, frames, bot },
            silences,
            round_trip,
            pace,
        }
    }
}

/// The seconds that a byte takes, or `None` if the player hardly had to wait for frames.
///
/// It is the median over the bytes that followed the first read of an answer, so that pauses do
/// not move it. A player that is slow to read is busy, and does not wait.
fn pace(waits: &[Wait]) -> Option<f64> {
    let is_flow = |wait: &&Wait| matches!(wait.awaited, Awaited::Stream | Awaited::LateRead);
    let mut flows: Vec<&Wait> = waits.iter().filter(is_flow).filter(|it| it.bytes > 0).collect();
    let busy = |wait: &Wait| wait.busy.as_secs_f64() / wait.bytes as f64;
    let waited = |wait: &Wait| wait.length.as_secs_f64() / wait.bytes as f64;
    flows.sort_by(|a, b| waited(a).total_cmp(&waited(b)));
    let mut bytes_to_go = flows.iter().map(|wait| wait.bytes).sum::<u64>() / 2;
    let median = flows.into_iter().find(|wait| {
        bytes_to_go = bytes_to_go.saturating_sub(wait.bytes);
        bytes_to_go == 0
    })?;
    (waited(median) > 8e-6 / WIDEST_MBITS).then(|| waited(median) + busy(median))
}

/// The lower quartile of the waits for an answer, less the time that its first bytes took to come
/// through. A busy server or machine only lengthens them.
fn round_trip(waits: &[Wait], transfer: impl Fn(&Wait) -> f64) -> Option<f64> {
    let answers = || waits.iter().filter(|wait| wait.awaited == Awaited::Answer && wait.bytes > 0);
    // A server that draws at its own pace may send the first frame at once.
    let shortest = answers().map(|wait| wait.length).min()?.as_secs_f64();
    let mut trips: Vec<f64> = answers().map(|it| it.length.as_secs_f64() - transfer(it)).collect();
    trips.sort_by(f64::total_cmp);
    Some(trips[(trips.len() - 1) / 4].max(shortest))
}

/// As exact as a recording's times are, and never -0.
fn to_thousandths(figure: f64) -> f64 {
    (figure * 1e3).round().abs() / 1e3
}
