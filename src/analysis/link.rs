//! The link that a run was played over, and where the run's time went.

use std::time::Duration;

use serde::Serialize;

use super::{Player, Run};
use crate::maze::geometry::Motion;
use crate::recording::clock::{SHORTEST_PAUSE, Silence, Spent};
use crate::transport::memory::Delays;

/// What the run does not tell is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Link {
    pub rtt_ms: Option<f64>,
    /// Shares of the keys, to four decimals.
    pub lost_keys: Option<f32>,
    pub dropped_keys: Option<f32>,
    pub repeated_keys: Option<f32>,
    pub pauses: Option<u64>,
    /// All pauses together.
    pub paused_seconds: Option<f64>,
    /// How many keys the estimate rests on.
    #[serde(skip)]
    keys: u64,
}

/// In seconds. The parts add up to the run's.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Time {
    pub round_trips: Option<f64>,
    pub silences: Option<f64>,
    pub frames: Option<f64>,
    pub bot: Option<f64>,
}

impl Link {
    pub fn of(run: &Run) -> Self {
        let (ledger, tracker) = (run.mapper.ledger(), run.mapper.tracker());
        let has_keys = ledger.answered() > 0 && !matches!(run.player, Player::Typist);
        let Motion { lost_keys, dropped_keys, repeated_keys, .. } = tracker.motion();
        // With no camera, only exact moves show that no key was lost.
        let shows_losses = run.shows_the_camera() || tracker.is_exact();
        let share = |share: f32| has_keys.then_some((share * 1e4).round() / 1e4);
        let pauses = timed(run).map(|_| Vec::from_iter(pauses(run).map(|pause| pause.length)));
        Self {
            rtt_ms: timed(run).and(run.clock.round_trip()).map(|it| in_millis(it).round()),
            lost_keys: share(lost_keys).filter(|_| shows_losses),
            dropped_keys: share(dropped_keys),
            repeated_keys: share(repeated_keys),
            pauses: pauses.as_ref().map(|pauses| pauses.len() as u64),
            paused_seconds: pauses.map(|pauses| in_seconds(pauses.iter().sum())),
            keys: ledger.answered() as u64,
        }
    }

    /// The shares of keys that were lost, dropped and doubled, or 0 where that is not known.
    pub fn faults(&self) -> [f32; 3] {
        [self.lost_keys, self.dropped_keys, self.repeated_keys].map(Option::unwrap_or_default)
    }

    /// A simulated link that delays as these do on average, if any of them has times.
    pub fn delays(links: &[Self]) -> Option<Delays> {
        let timed = Vec::from_iter(links.iter().filter(|link| link.rtt_ms.is_some()));
        let sum = |part: fn(&Self) -> Option<f64>| -> f64 {
            timed.iter().copied().filter_map(part).sum()
        };
        let pauses = timed.iter().filter_map(|link| link.pauses).sum();
        let keys: u64 = timed.iter().map(|link| link.keys).sum();
        let millis = |millis: f64| Duration::from_millis(millis.round() as u64);
        (!timed.is_empty()).then(|| Delays {
            round_trip: millis(sum(|link| link.rtt_ms) / timed.len() as f64),
            pause_every: keys.checked_div(pauses).and_then(|keys| keys.max(1).try_into().ok()),
            pause: millis(1e3 * sum(|link| link.paused_seconds) / pauses.max(1) as f64),
            ..Delays::default()
        })
    }
}

impl Time {
    pub fn of(run: &Run) -> Self {
        let part = |part: fn(Spent) -> Duration| timed(run).map(part).map(in_seconds);
        Self {
            round_trips: part(|spent| spent.round_trips),
            silences: part(|spent| spent.silences),
            frames: part(|spent| spent.frames),
            bot: part(|spent| spent.bot),
        }
    }
}

/// The run's silences, if its times tell them from the player's own waiting.
pub fn silences<'a>(run: &Run<'a>) -> &'a [Silence] {
    if timed(run).is_some() { run.clock.silences() } else { &[] }
}

/// The silences that no fault of a key explains.
fn pauses<'a>(run: &Run<'a>) -> impl Iterator<Item = &'a Silence> {
    let miscounts = run.mapper.ledger().miscounted() > 0.0;
    // A terminal on the way may hold the first keys back, until a probe ends their line.
    let is_explained = move |it: &Silence| it.ended_on_probe && (miscounts || it.frame <= 2);
    silences(run).iter().filter(move |it| it.length > SHORTEST_PAUSE && !is_explained(it))
}

/// It takes the times of both sides' bytes to say who was waiting for whom.
fn timed(run: &Run) -> Option<Spent> {
    let has_both_sides =
        run.keys().is_some() && !matches!(run.player, Player::Typist | Player::Client);
    run.clock.spent().filter(|_| has_both_sides)
}

fn in_millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// To the millisecond, as a recording has it.
fn in_seconds(time: Duration) -> f64 {
    in_millis(time).round() / 1e3
}
