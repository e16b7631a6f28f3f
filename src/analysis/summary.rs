//! What a run has come to.

use serde::Serialize;

use super::Run;
use super::link::{self, Link, Time};
use super::verdict::Verdict;
use super::waste::Waste;
use crate::maze::geometry::Cell;
use crate::maze::mapper::{Circles, Detour};
use crate::recording::BuiltInGame;
use crate::recording::clock::Silence;
use crate::recording::replay::Replay;

const DETOURS_LISTED: usize = 3;

/// Where a run's keys and time went, what its link did, and what would help.
///
/// It displays as `mazebot replay` prints it, and serializes with the same fields as its `--json`.
/// What the recording does not tell is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub outcome: String,
    pub reason: Option<String>,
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
    pub circles: Option<Circles>,
    pub link: Link,
    pub time: Time,
    pub verdict: Verdict,
    #[serde(skip)]
    pub silences: Vec<Silence>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct ListedDetour {
    pub from: Cell,
    pub first_frame: u64,
    pub last_frame: u64,
    pub keys: Option<u64>,
}

impl Summary {
    pub fn of(run: &Run) -> Self {
        let (mapper, keys, link) = (run.mapper, run.keys(), Link::of(run));
        let waste = Waste::of(run, &link);
        let listed = |detour @ Detour { from, first_frame, last_frame }| ListedDetour {
            from,
            first_frame,
            last_frame,
            keys: keys.and(Some(detour.frames())),
        };
        let detours = mapper.trail().detours().into_iter().take(DETOURS_LISTED);
        let figures = Self {
            outcome: run.outcome.map_or("unfinished".to_owned(), |known| known.to_string()),
            reason: run.reason.map(Into::into),
            flag: mapper.flag().map(Into::into),
            position: mapper.frame().and_then(|frame| frame.position()),
            frames: mapper.counters().frames,
            cells_known: mapper.map().cells_known(),
            cells_walked: mapper.trail().cells_walked(),
            recoveries: mapper.ledger().recoveries(),
            keys,
            round_trips: keys.and(Some(mapper.ledger().writes())),
            seconds: run.clock.now().map(|time| time.as_secs_f64()),
            wasted_keys: waste.map(Waste::total),
            waste,
            detours: detours.map(listed).collect(),
            circles: mapper.trail().circles(),
            link,
            time: Time::of(run),
            verdict: Verdict::default(),
            silences: link::silences(run).to_vec(),
        };
        Self { verdict: Verdict::of(run, &figures), ..figures }
    }

    /// Keys sent.
    pub fn keys(&self) -> Option<u64> {
        self.keys
    }

    /// Keys beyond those of the best route on the run's own map.
    pub fn wasted_keys(&self) -> Option<u64> {
        self.wasted_keys
    }

    /// Times that the player sent something, the two of the handshake included.
    pub fn round_trips(&self) -> Option<u64> {
        self.round_trips
    }

    /// The time from the start to the last thing that the game showed.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }

    /// One sentence on the largest cost that can be helped.
    pub fn verdict(&self) -> &str {
        &self.verdict.text
    }
}

/// A summary, and what its recording says of itself.
#[derive(Serialize)]
pub struct FileSummary {
    #[serde(flatten)]
    pub summary: Summary,
    pub(super) format: String,
    seed: Option<u64>,
    built_in: Option<BuiltInGame>,
    warnings: Vec<String>,
    /// How many games the file holds, and which of them this is.
    games: u64,
    game: u64,
}

impl FileSummary {
    pub fn new(summary: Summary, replay: &Replay, games: u64) -> Self {
        Self {
            games,
            game: replay.game(),
            summary,
            format: replay.format().to_string(),
            seed: replay.header().and_then(|header| header.seed),
            built_in: replay.header().and_then(|header| header.built_in.clone()),
            warnings: replay.warnings().to_vec(),
        }
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
