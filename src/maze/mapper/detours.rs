//! Counts the frames of a walk, and which of them went on detours.

use std::cmp::Reverse;

use super::FrameEvent;
use crate::maze::geometry::{Cell, Shift};

/// A cell has four ways out, and one of them leads on.
const DETOURS_KEPT_A_CELL: usize = 3;
/// In frames. A shorter one is only a step over a cell's edge and back.
const SHORTEST_DETOUR: u64 = 8;

/// A number of frames, and how many of them a wall or a recovery took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub frames: u64,
    pub bumps: u64,
    /// From the start of a recovery up to the next cell.
    pub recovery: u64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        let Self { frames, bumps, recovery } = other;
        Self {
            frames: self.frames + frames,
            bumps: self.bumps + bumps,
            recovery: self.recovery + recovery,
        }
    }

    fn minus(self, other: Self) -> Self {
        let Self { frames, bumps, recovery } = other;
        Self {
            frames: self.frames - frames,
            bumps: self.bumps - bumps,
            recovery: self.recovery - recovery,
        }
    }
}

/// A walk that left a cell and came back to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detour {
    pub from: Cell,
    /// The first frame away from that cell, and the first one back in it.
    pub first_frame: u64,
    pub last_frame: u64,
}

impl Detour {
    pub fn frames(self) -> u64 {
        self.last_frame - self.first_frame
    }
}

/// One cell of the trail's path.
struct Stop {
    /// The whole walk's tally when the cell was entered.
    entered: Tally,
    /// Of all detours from this cell, and the longest of them.
    on_detours: Tally,
    detours: Vec<Detour>,
}

/// Runs parallel to the trail's path, so a detour within a detour is counted once.
#[derive(Default)]
pub struct Detours {
    stops: Vec<Stop>,
    total: Tally,
    /// The latest batch that got to another cell.
    moving_batch: Option<u64>,
}

impl Detours {
    pub(super) fn count(&mut self, frame: &FrameEvent, has_moved: bool) {
        if has_moved {
            self.moving_batch = frame.batch;
        }
        let is_recovery = frame.reason.is_some_and(|reason| reason.is_recovery());
        let recovery = is_recovery && !frame.bumped && self.moving_batch != frame.batch;
        self.total = self.total.plus(Tally {
            frames: 1,
            bumps: frame.bumped.into(),
            recovery: recovery.into(),
        });
    }

    /// The path has gained a cell.
    pub(super) fn push(&mut self) {
        self.stops.push(Stop {
            entered: self.total,
            on_detours: Tally::default(),
            detours: Vec::new(),
        });
    }

    /// The path has been cut back to its first `length` cells, the last of which is `cell`.
    pub(super) fn go_back(&mut self, length: usize, cell: Cell) {
        let Some(&Stop { entered, .. }) = self.stops.get(length) else { return };
        self.stops.truncate(length);
        let stop = &mut self.stops[length - 1];
        stop.on_detours = stop.on_detours.plus(self.total.minus(entered));
        let (first_frame, last_frame) = (entered.frames + 1, self.total.frames + 1);
        let detour = Detour { from: cell, first_frame, last_frame };
        stop.detours.extend((detour.frames() >= SHORTEST_DETOUR).then_some(detour));
        stop.detours.sort_by_key(|detour| Reverse(detour.frames()));
        stop.detours.truncate(DETOURS_KEPT_A_CELL);
    }

    pub(super) fn shift(&mut self, by: Shift) {
        let detours = self.stops.iter_mut().flat_map(|stop| &mut stop.detours);
        detours.for_each(|detour| detour.from = detour.from.shifted(by));
    }

    pub fn total(&self) -> Tally {
        self.total
    }

    /// The tally of the frames that were on no detour.
    pub fn on_the_path(&self) -> Tally {
        self.stops.iter().fold(self.total, |rest, stop| rest.minus(stop.on_detours))
    }

    pub fn longest_first(&self) -> Vec<Detour> {
        let mut detours =
            Vec::from_iter(self.stops.iter().flat_map(|stop| stop.detours.iter().copied()));
        detours.sort_by_key(|detour| (Reverse(detour.frames()), detour.first_frame));
        detours
    }
}
