//! What a run has come to, as of the frame that its replay has reached.

use serde::Serialize;

use crate::maze::geometry::Cell;
use crate::maze::mapper::{Detour, Mapper};
use crate::maze::pilot::fewest_keys;
use crate::recording::replay::Replay;

const DETOURS_LISTED: usize = 3;

/// What the file does not tell is `None`.
#[derive(Serialize)]
pub struct RunFigures {
    pub outcome: String,
    pub flag: Option<String>,
    pub position: Option<Cell>,
    pub frames: u64,
    pub cells_known: usize,
    pub cells_walked: u64,
    pub recoveries: u64,
    pub keys: Option<u64>,
    pub round_trips: Option<u64>,
    pub seconds: Option<f64>,
    pub wasted_keys: Option<u64>,
    pub waste: Option<Waste>,
    pub detours: Vec<ListedDetour>,
}

/// The parts add up to the wasted keys.
#[derive(Clone, Copy, Serialize)]
pub struct Waste {
    pub wrong_branches: u64,
    pub bumps: u64,
    /// Only our own recordings mark recoveries.
    pub recovery: Option<u64>,
    pub other: u64,
}

#[derive(Serialize)]
pub struct ListedDetour {
    pub from: Cell,
    pub first_frame: u64,
    pub last_frame: u64,
    pub keys: Option<u64>,
}

impl RunFigures {
    pub fn of(replay: &Replay) -> Self {
        let run = &replay.mapper;
        let has_keys = run.ledger().sent() > 0 || replay.is_ours;
        // In the middle of a batch, some keys have yet to be drawn.
        let keys =
            if replay.has_ended() { run.ledger().sent() } else { run.ledger().answered() } as u64;
        let keys = has_keys.then_some(keys);
        let wasted_keys = keys.and_then(|keys| Some(keys.saturating_sub(best_keys(run)?)));
        let listed = |detour @ Detour { from, first_frame, last_frame }| ListedDetour {
            from,
            first_frame,
            last_frame,
            keys: has_keys.then_some(detour.frames()),
        };
        Self {
            outcome: replay.outcome().map_or("unfinished".to_owned(), |known| known.to_string()),
            flag: run.flag().map(Into::into),
            position: run.frame().and_then(|frame| frame.position()),
            frames: run.counters().frames,
            cells_known: run.map().cells_known(),
            cells_walked: run.trail().cells_walked(),
            recoveries: replay.recoveries,
            keys,
            round_trips: has_keys.then_some(run.ledger().writes()),
            seconds: replay.clock.now.map(|time| time.as_secs_f64()),
            wasted_keys,
            waste: wasted_keys.map(|keys| Waste::of(keys, replay)),
            detours: run
                .trail()
                .detours()
                .longest_first()
                .into_iter()
                .take(DETOURS_LISTED)
                .map(listed)
                .collect(),
        }
    }
}

/// The keys of the best route on the run's own map, from its start to where it has got.
fn best_keys(run: &Mapper) -> Option<u64> {
    let stride = run.tracker().motion().stride;
    fewest_keys(run.map(), run.trail().start()?, run.trail().head()?, stride)
        .map(|keys| keys as u64)
}

impl Waste {
    /// A detour or a recovery may leave the player better placed, so no part is given more than is left.
    fn of(wasted_keys: u64, replay: &Replay) -> Self {
        let (detours, mut rest) = (replay.mapper.trail().detours(), wasted_keys);
        let mut take = |keys: u64| {
            let taken = keys.min(rest);
            rest -= taken;
            taken
        };
        let on_the_path = detours.on_the_path();
        let wrong_branches = take(detours.total().frames - on_the_path.frames);
        let bumps = take(on_the_path.bumps);
        let recovery = replay.is_ours.then(|| take(on_the_path.recovery));
        Self { wrong_branches, bumps, recovery, other: rest }
    }
}
