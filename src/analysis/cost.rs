//! Prices each cause of a slow run, and names the dearest.

use serde::Serialize;

use super::waste::reckons;
use super::{Analysis, LinkFigures};
use crate::conversation::Outcome;
use crate::recording::Record;

/// A cost below this share of the run is not worth a verdict.
const NOTABLE: f64 = 0.1;
/// Below this, a wait is the server's time to draw and not the link's.
const LEAST_LATENCY_MS: f64 = 10.0;
/// How far the default pilot gets on one wait where nothing goes wrong.
const CELLS_A_WAIT: f64 = 13.0;
const CELLS_A_WAIT_WITH_BLIND_KEYS: f64 = 24.0;
const CELLS_A_WAIT_BY_CAMERA: f64 = 4.0;
/// It sends blind keys where a round trip could carry more than about so many kilobits.
const KILOBITS_FOR_BLIND_KEYS: f64 = 600.0;
/// A player that does not adapt to its link pays about so many keys for each that is struck.
const KEYS_A_FAULT: f64 = 2.5;

/// What a run may have paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// Detours.
    WrongBranches,
    /// The round trips that the run would have needed on a clean link too.
    Latency,
    /// Frames on their way over a narrow link, or from a slow server.
    Bandwidth,
    /// Stalls of the link.
    Pauses,
    /// Keys that drew a frame and did nothing.
    LostKeys,
    /// Keys that drew no frame.
    DroppedKeys,
    /// Keys that drew two.
    RepeatedKeys,
    /// Moves of uneven length.
    Drift,
    /// The pilot's own misses.
    Steering,
    /// The player kept to cells that it knew, at the end or for most of the run.
    Stuck,
    /// Nothing took a tenth of the run, or it was lost for another reason than time.
    #[serde(rename = "none")]
    Nothing,
}

/// The dearest cause of the run that `figures` are of, and its share of the run's seconds, or of
/// its keys if the times do not tell.
pub fn largest_cost(record: &Record, figures: &Analysis) -> (Cause, f64) {
    let is_won = figures.outcome == Some(Outcome::Won);
    let is_stuck = figures.circles.is_some_and(|circles| {
        let is_where_it_ended = circles.last_frame == figures.frames && !is_won;
        is_where_it_ended || 2 * circles.frames() > figures.frames
    });
    let dearest = prices(record, figures).into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    match figures.outcome {
        _ if is_stuck => (Cause::Stuck, 1.0),
        None | Some(Outcome::Won | Outcome::Interrupted | Outcome::Timeout) => {
            dearest.filter(|&(_, share)| share > NOTABLE).unwrap_or((Cause::Nothing, 0.0))
        }
        Some(_) => (Cause::Nothing, 0.0),
    }
}

/// Shares the run out among its causes, so that no second is charged twice.
///
/// Faults and drift are charged the waits and keys that they added. A far or a narrow link is
/// charged for the other waits and keys. The time that is then left is spread evenly over those
/// other keys, and the player's own waste pays for its part of them.
fn prices(record: &Record, figures: &Analysis) -> Vec<(Cause, f64)> {
    let Analysis { link, time, .. } = figures;
    let whole = figures.seconds.filter(|&seconds| seconds > 0.0);
    let share = |part: Option<f64>| part.zip(whole).map_or(0.0, |(part, whole)| part / whole);
    let (waiting, silent) = (share(time.round_trips), share(time.silences));
    let paused = share(link.paused_seconds);
    let keys = figures.keys.unwrap_or(figures.frames).max(1) as f64;

    let [lost, dropped, repeated] = link.faults().map(f64::from);
    let faults = lost + dropped + repeated;
    // A drift of 0.3 costs the default pilot about as much as a fault of 0.09 of its keys.
    let drift = figures.drift.filter(|_| reckons(record)).map_or(0.0, |it| f64::from(it * it));
    let steering = figures.waste.map_or(0, |waste| waste.steering()) as f64 / keys;
    // As shares of all waits, and of all keys.
    let (added_waits, added_keys) = if reckons(record) && faults + drift > 0.0 {
        let to_the_link = figures.waste.and_then(|waste| waste.link).filter(|&keys| keys > 0);
        (waits_beyond_need(record, link), to_the_link.map_or(steering, |it| it as f64 / keys))
    } else {
        let share = (KEYS_A_FAULT * faults).min(0.9);
        (share, share)
    };
    let added = waiting * added_waits + (1.0 - waiting - silent) * added_keys;
    let by_drift = if drift > 0.0 { added * drift / (faults + drift) } else { 0.0 };
    let by_faults = if faults > 0.0 { added - by_drift + silent - paused } else { 0.0 };

    let is_far = link.rtt_ms.is_some_and(|millis| millis >= LEAST_LATENCY_MS);
    let latency = if is_far { waiting * (1.0 - added_waits) } else { 0.0 };
    let bandwidth = link.mbits.map_or(0.0, |_| share(time.frames) * (1.0 - added_keys));
    let for_all_keys = (1.0 - silent - added - latency - bandwidth) / (1.0 - added_keys).max(0.01);
    let on_detours = record.mapper.trail().frames_on_detours();
    let wrong = figures.waste.map_or(on_detours, |waste| waste.wrong_branches) as f64 / keys;

    let commonest_fault = match lost.max(dropped).max(repeated) {
        most if most == lost => Cause::LostKeys,
        most if most == dropped => Cause::DroppedKeys,
        _ => Cause::RepeatedKeys,
    };
    let mut prices = vec![
        (Cause::Pauses, paused),
        (commonest_fault, by_faults),
        (Cause::Drift, by_drift),
        (Cause::Latency, latency),
        (Cause::Bandwidth, bandwidth),
        (Cause::WrongBranches, for_all_keys * wrong),
    ];
    // With exact moves, the default pilot's other keys are the price of looking.
    if !reckons(record) || (faults + drift == 0.0 && !record.mapper.tracker().is_exact()) {
        let cause = if figures.drift.is_some() { Cause::Drift } else { Cause::Steering };
        prices.push((cause, for_all_keys * (steering - added_keys).max(0.0)));
    }
    prices
}

/// The share of the default pilot's round trips that it would not have needed with exact moves.
fn waits_beyond_need(record: &Record, link: &LinkFigures) -> f64 {
    let kilobits = link.rtt_ms.unwrap_or(0.0) * link.mbits.unwrap_or(100.0);
    let has_blind_keys = record.bot().is_some_and(|bot| bot.params.most_blind_keys > 0);
    let reach = if record.mapper.goes_by_camera() {
        CELLS_A_WAIT_BY_CAMERA
    } else if has_blind_keys && kilobits > KILOBITS_FOR_BLIND_KEYS {
        CELLS_A_WAIT_WITH_BLIND_KEYS
    } else {
        CELLS_A_WAIT
    };
    let cells = record.mapper.trail().cells_walked;
    // The handshake takes two, and the first and the last batch are short.
    let needed = 4.0 + cells as f64 / reach;
    (1.0 - needed / record.counts.round_trips as f64).max(0.0)
}
