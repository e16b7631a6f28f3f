//! Notices a player that keeps to cells that it has already been in.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::maze::geometry::Cell;

/// Between two new cells, no walk that is getting anywhere spends so many frames in one cell, or
/// enters one so often. Trémaux's enters each at most four times.
const FRAMES_IN_A_CELL: u64 = 200;
const ENTRIES: u64 = 8;

/// A stretch of a run in which the player kept coming back to a `place`, and entered no new cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Circles {
    pub place: Cell,
    pub first_frame: u64,
    pub last_frame: u64,
}

impl Circles {
    pub fn frames(self) -> u64 {
        self.last_frame + 1 - self.first_frame
    }
}

#[derive(Default)]
struct Visits {
    first_frame: u64,
    frames: u64,
    entries: u64,
}

#[derive(Default)]
pub struct Circling {
    /// Since the latest new cell.
    visits: FxHashMap<Cell, Visits>,
    present: Option<Circles>,
    longest: Option<Circles>,
}

impl Circling {
    /// The circles that the player has not left, or else the longest ones.
    pub fn worst(&self) -> Option<Circles> {
        self.present.or(self.longest)
    }

    pub(super) fn enter_new_cell(&mut self) {
        let both = self.longest.into_iter().chain(self.present.take());
        self.longest = both.max_by_key(|circles| circles.frames());
        self.visits.clear();
    }

    pub(super) fn count(&mut self, frame: u64, place: Cell, has_moved: bool) {
        if let Some(circles) = &mut self.present {
            return circles.last_frame = frame;
        }
        let first = Visits { first_frame: frame, ..Visits::default() };
        let Visits { first_frame, frames, entries } = self.visits.entry(place).or_insert(first);
        (*frames, *entries) = (*frames + 1, *entries + u64::from(has_moved));
        let lasts = frame - *first_frame >= FRAMES_IN_A_CELL;
        if lasts && (*frames >= FRAMES_IN_A_CELL || *entries >= ENTRIES) {
            self.present = Some(Circles { place, first_frame: *first_frame, last_frame: frame });
        }
    }
}
