//! A run's figures, worked out from its record: where its keys and its time went, what its link
//! did, and what cost the most.
//!
//! A figure is given if the record shows it beyond its noise, and is `None` otherwise.

mod comparison;
mod cost;
mod link;
mod waste;

use serde::Serialize;

use crate::conversation::Outcome;
use crate::maze::{Cell, Stretch};
use crate::recording::Record;
pub use comparison::Footprints;
pub use cost::{Cause, largest_cost};
use link::Timing;
pub use link::{LinkFigures, Silence, Time};
pub use waste::{Detour, Waste, detours};

const DETOURS_LISTED: usize = 3;
/// Less drift cannot be told from none, and fewer keys leave it near the tracker's first guess.
const LEAST_DRIFT: f32 = 0.07;
const FEWEST_KEYS_FOR_DRIFT: usize = 400;

/// All the figures of a run. They serialize as `mazebot replay --json` has them.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    /// How the run ended, if the record tells.
    #[serde(skip)]
    pub outcome: Option<Outcome>,
    /// The frame that the record had reached, if the run goes on after it.
    #[serde(skip)]
    pub as_of: Option<u64>,
    /// The cell that the last frame shows.
    pub position: Option<Cell>,
    /// Whole frames that could be read.
    pub frames: u64,
    /// Cells seen.
    pub cells_known: usize,
    /// Steps from a cell to its neighbour.
    pub cells_walked: u64,
    /// Corrections of the course.
    pub recoveries: Option<u64>,
    /// Keys sent.
    pub keys: Option<u64>,
    /// The player's writes, the two of the handshake included.
    pub round_trips: Option<u64>,
    /// The time from the start to the run's end.
    pub seconds: Option<f64>,
    /// Keys beyond those of the best route on the run's own map.
    pub wasted_keys: Option<u64>,
    /// What those went on.
    pub waste: Option<Waste>,
    /// The costliest few.
    pub detours: Vec<Detour>,
    /// The longest time that the player kept to cells that it knew.
    pub circles: Option<Stretch>,
    /// What the link did.
    pub link: LinkFigures,
    /// The parts of `seconds`.
    pub time: Time,
    /// In order.
    #[serde(skip)]
    pub silences: Vec<Silence>,
    /// The standard deviation of a move, as a share of it, if moves are seen to drift.
    #[serde(skip)]
    pub drift: Option<f32>,
}

impl Analysis {
    /// As of the frame that `record` has reached.
    pub fn of(record: &Record) -> Self {
        let (mapper, timing) = (&record.mapper, Timing::of(record));
        let link = LinkFigures::with_timing(record, &timing);
        let waste = Waste::of(record, &link);
        let drift = mapper.tracker().motion().drift;
        let shows_drift =
            record.has_camera() && mapper.ledger().answered() >= FEWEST_KEYS_FOR_DRIFT;
        Self {
            outcome: record.outcome(),
            as_of: (!record.has_ended).then_some(mapper.counters.frames),
            position: mapper.known_position(),
            frames: mapper.counters.frames,
            cells_known: mapper.map().cells_known(),
            cells_walked: mapper.trail().cells_walked,
            recoveries: record.recoveries(),
            keys: record.keys(),
            round_trips: record.keys().map(|_| record.counts.round_trips),
            seconds: record.time().map(|time| time.as_secs_f64()),
            wasted_keys: waste.map(Waste::total),
            waste,
            detours: detours(record).take(DETOURS_LISTED).collect(),
            circles: mapper.trail().circles(),
            link,
            time: timing.time,
            silences: timing.silences,
            drift: (shows_drift && drift >= LEAST_DRIFT).then_some(drift),
        }
    }
}

#[cfg(test)]
mod tests;
