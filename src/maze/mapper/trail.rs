//! Where the player has been: its path, its detours, and whether it goes in circles.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::event::FrameEvent;
use crate::conversation::Reason;
use crate::maze::geometry::{Cell, Shift};
use crate::maze::map::Marks;

/// A cell has four ways out, and one of them leads on.
const DETOURS_KEPT_A_CELL: usize = 3;
/// In frames. A shorter one is only a step over a cell's edge and back.
const SHORTEST_DETOUR: u64 = 9;
/// Between two new cells, no walk that is getting anywhere spends so many frames in one cell, or
/// enters one so often. Trémaux's enters each at most four times.
const FRAMES_OF_CIRCLING: u64 = 200;
const ENTRIES_OF_CIRCLING: u64 = 8;

/// A number of frames, and how many of them a wall or a recovery took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// All of them.
    pub frames: u64,
    /// Those of steps that a wall stopped.
    pub bumps: u64,
    /// Those from the start of a recovery up to the next cell.
    pub recovery: u64,
}

/// A part of a run that begins and ends in one cell: a detour, or circles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stretch {
    /// The cell that the player came back to.
    pub place: Cell,
    /// A detour's first frame away from that cell, or the circles' first in it.
    pub first_frame: u64,
    /// A detour's first frame back in that cell, or the circles' last.
    pub last_frame: u64,
}

impl Stretch {
    /// How many frames it has, the first and the last included.
    pub fn frames(self) -> u64 {
        self.last_frame + 1 - self.first_frame
    }
}

/// One cell of the path.
struct Stop {
    cell: Cell,
    /// The frame that first showed the player here, and the tally without detours before that.
    first_frame: u64,
    tally_before: Tally,
    /// The longest detours from here.
    detours: Vec<Stretch>,
}

/// The player's walk so far. Its memory grows with the maze, however long the walk.
#[derive(Default)]
pub struct Trail {
    /// The way from the start to the player, with every loop erased. An erased loop is a detour,
    /// so a detour within a detour is counted once.
    path: Vec<Stop>,
    on_path: FxHashSet<Cell>,
    /// Each cell that has been entered, and the neighbour that it was first entered from.
    visited: FxHashMap<Cell, Option<Cell>>,
    /// How often each passage has been walked.
    pub marks: Marks,
    /// How many steps from a cell to its neighbour the player has taken.
    pub cells_walked: u64,
    frames: u64,
    /// The tally of the frames that were on no detour.
    pub tally_without_detours: Tally,
    /// The latest batch that got to another cell.
    moving_batch: Option<u64>,
    circling: Circling,
}

impl Trail {
    /// The cell of the first frame that was believed.
    pub fn start(&self) -> Option<Cell> {
        self.path.first().map(|stop| stop.cell)
    }

    /// The cell that was entered last. After a win it is the exit, which no frame shows.
    pub fn head(&self) -> Option<Cell> {
        self.path.last().map(|stop| stop.cell)
    }

    /// The steps that lead from the start to the player, without the detours.
    pub fn kept(&self) -> impl Iterator<Item = [Cell; 2]> {
        let steps = self.path.array_windows().map(|[from, to]| [from.cell, to.cell]);
        steps.filter(|&[from, to]| from.direction_to(to).is_some())
    }

    /// The steps of the detours.
    pub fn abandoned(&self) -> impl Iterator<Item = [Cell; 2]> {
        let cells = self.visited.iter().filter(|(cell, _)| !self.on_path.contains(cell));
        cells.filter_map(|(&cell, &from)| Some([from?, cell]))
    }

    /// Whether the player has been in `cell`.
    pub fn has_visited(&self, cell: Cell) -> bool {
        self.visited.contains_key(&cell)
    }

    /// How many frames the detours took.
    pub fn frames_on_detours(&self) -> u64 {
        self.frames - self.tally_without_detours.frames
    }

    /// The detours from the path, longest first.
    pub fn detours(&self) -> Vec<Stretch> {
        let mut all: Vec<_> = self.path.iter().flat_map(|stop| &stop.detours).copied().collect();
        all.sort_by_key(|detour| (Reverse(detour.frames()), detour.first_frame));
        all
    }

    /// Where the player kept coming back to one cell, and entered no new one: the circles that it
    /// has not left, or else the longest ones.
    pub fn circles(&self) -> Option<Stretch> {
        self.circling.present.or(self.circling.longest)
    }

    /// Extends the walk, before the frame that shows it is counted.
    pub(super) fn enter(&mut self, cell: Cell) {
        // Where frames are missing, the way is not known.
        let from = self.head().filter(|from| from.direction_to(cell).is_some());
        if let Some(from) = from {
            self.cells_walked += 1;
            self.marks.add(from, cell);
        }
        if !self.has_visited(cell) {
            self.visited.insert(cell, from);
            self.circling.end();
        }
        if self.on_path.insert(cell) {
            let (first_frame, tally_before) = (self.frames + 1, self.tally_without_detours);
            self.path.push(Stop { cell, first_frame, tally_before, detours: Vec::new() });
        } else {
            self.go_back_to(cell);
        }
    }

    /// Erases the loop that ends in `cell`, and keeps it as a detour from there.
    fn go_back_to(&mut self, cell: Cell) {
        let last_frame = self.frames + 1;
        let mut detour = Stretch { place: cell, first_frame: last_frame, last_frame };
        while let Some(erased) = self.path.pop_if(|stop| stop.cell != cell) {
            self.on_path.remove(&erased.cell);
            self.tally_without_detours = erased.tally_before;
            detour.first_frame = erased.first_frame;
        }
        if let Some(stop) = self.path.last_mut().filter(|_| detour.frames() >= SHORTEST_DETOUR) {
            stop.detours.push(detour);
            stop.detours.sort_by_key(|detour| Reverse(detour.frames()));
            stop.detours.truncate(DETOURS_KEPT_A_CELL);
        }
    }

    pub(super) fn count(&mut self, frame: &FrameEvent, has_moved: bool) {
        if has_moved {
            self.moving_batch = frame.batch;
        }
        let is_recovery = frame.reason.is_some_and(Reason::is_recovery);
        let is_off_course = is_recovery && self.moving_batch != frame.batch;
        // Blind keys are expected to meet walls, and to go nowhere.
        let is_blind = frame.reason == Some(Reason::Blind);
        self.frames += 1;
        self.tally_without_detours.frames += 1;
        self.tally_without_detours.bumps += u64::from(frame.bumped && !is_blind);
        self.tally_without_detours.recovery += u64::from(is_off_course && !frame.bumped);
        if let Some(place) = self.head().filter(|_| !is_blind) {
            self.circling.count(frame.number, place, has_moved);
        }
    }

    pub(super) fn shift(&mut self, by: Shift) {
        let shift = |cell: &mut Cell| *cell = cell.shifted(by);
        for stop in &mut self.path {
            shift(&mut stop.cell);
            stop.detours.iter_mut().for_each(|detour| shift(&mut detour.place));
        }
        self.on_path = self.path.iter().map(|stop| stop.cell).collect();
        self.visited = self.visited.iter().map(|(cell, &from)| (cell.shifted(by), from)).collect();
        self.visited.values_mut().flatten().for_each(shift);
        self.marks.shift(by);
        self.circling.end();
        self.circling.longest.iter_mut().for_each(|circles| shift(&mut circles.place));
    }
}

/// Notices a player that keeps to cells that it has already been in.
#[derive(Default)]
struct Circling {
    /// Each cell's first frame, frames and entries, since the latest new cell.
    visits: FxHashMap<Cell, (u64, u64, u64)>,
    present: Option<Stretch>,
    longest: Option<Stretch>,
}

impl Circling {
    fn count(&mut self, frame: u64, place: Cell, has_moved: bool) {
        if let Some(circles) = &mut self.present {
            circles.last_frame = frame;
            return;
        }
        let (first_frame, frames, entries) = self.visits.entry(place).or_insert((frame, 0, 0));
        *frames += 1;
        *entries += u64::from(has_moved);
        let lasts = frame - *first_frame >= FRAMES_OF_CIRCLING;
        if lasts && (*frames >= FRAMES_OF_CIRCLING || *entries >= ENTRIES_OF_CIRCLING) {
            self.present = Some(Stretch { place, first_frame: *first_frame, last_frame: frame });
        }
    }

    /// Says that the player has got somewhere.
    fn end(&mut self) {
        let both = self.longest.into_iter().chain(self.present.take());
        self.longest = both.max_by_key(|circles| circles.frames());
        self.visits.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detour_is_abandoned_and_a_gap_is_not_bridged() {
        let mut trail = Trail::default();
        for (x, y) in [(1, 1), (2, 1), (3, 1), (2, 1), (2, 2), (9, 9)] {
            trail.enter(Cell::new(x, y));
        }
        let [start, fork, dead_end, onward] =
            [(1, 1), (2, 1), (3, 1), (2, 2)].map(|(x, y)| Cell::new(x, y));
        assert_eq!(trail.kept().collect::<Vec<_>>(), [[start, fork], [fork, onward]]);
        assert_eq!(trail.abandoned().collect::<Vec<_>>(), [[fork, dead_end]]);
        assert_eq!(trail.cells_walked, 4);
    }

    #[test]
    fn a_detour_within_a_detour_is_counted_once_and_shifts_with_the_map() {
        let mut trail = Trail::default();
        for (x, y) in [(1, 1), (2, 1), (3, 1), (2, 1), (2, 2), (2, 1), (1, 1), (1, 2)] {
            trail.enter(Cell::new(x, y));
            trail.frames += 10;
            trail.tally_without_detours.frames += 10;
        }
        trail.shift((2, 0));
        let detour = Stretch { place: Cell::new(3, 1), first_frame: 11, last_frame: 61 };
        assert_eq!((trail.detours(), trail.frames_on_detours()), (vec![detour], 50));
        assert!(trail.abandoned().any(|step| step == [Cell::new(4, 1), Cell::new(5, 1)]));
        assert_eq!(trail.abandoned().count(), 3);
    }
}
