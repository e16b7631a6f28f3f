//! Where the player has been.

use std::collections::HashSet;

use super::FrameEvent;
use super::circling::{Circles, Circling};
use super::detours::Detours;
use crate::maze::geometry::{Cell, Shift};
use crate::maze::map::Marks;

/// Its memory grows with the maze, however long the walk.
#[derive(Default)]
pub struct Trail {
    /// The way from the start to the player, with every loop erased.
    path: Vec<Cell>,
    on_path: HashSet<Cell>,
    /// The step by which each cell was first entered.
    first_steps: Vec<[Cell; 2]>,
    visited: HashSet<Cell>,
    marks: Marks,
    cells_walked: u64,
    detours: Detours,
    circling: Circling,
}

impl Trail {
    pub fn start(&self) -> Option<Cell> {
        self.path.first().copied()
    }

    pub fn head(&self) -> Option<Cell> {
        self.path.last().copied()
    }

    pub fn cells_walked(&self) -> u64 {
        self.cells_walked
    }

    /// The steps that lead from the start to the player, without the detours.
    pub fn kept(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.path.array_windows().copied().filter(|&[from, to]| from.direction_to(to).is_some())
    }

    /// The steps of the detours.
    pub fn abandoned(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.first_steps.iter().copied().filter(|[_, to]| !self.on_path.contains(to))
    }

    pub fn has_visited(&self, cell: Cell) -> bool {
        self.visited.contains(&cell)
    }

    /// How often each passage has been walked.
    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    pub fn detours(&self) -> &Detours {
        &self.detours
    }

    pub fn circles(&self) -> Option<Circles> {
        self.circling.worst()
    }

    pub(super) fn count(&mut self, frame: &FrameEvent, has_moved: bool) {
        self.detours.count(frame, has_moved);
        if let Some(place) = self.head() {
            self.circling.count(frame.number, place, has_moved);
        }
    }

    pub(super) fn shift(&mut self, by: Shift) {
        let cells = self.path.iter_mut().chain(self.first_steps.as_flattened_mut());
        cells.for_each(|cell| *cell = cell.shifted(by));
        for cells in [&mut self.on_path, &mut self.visited] {
            *cells = cells.iter().map(|cell| cell.shifted(by)).collect();
        }
        self.marks.shift(by);
        self.detours.shift(by);
    }

    pub fn enter(&mut self, cell: Cell) {
        let is_new = self.visited.insert(cell);
        if is_new {
            self.circling.enter_new_cell();
        }
        // Where frames are missing, the way is not known.
        if let Some(from) = self.head().filter(|from| from.direction_to(cell).is_some()) {
            self.cells_walked += 1;
            self.marks.add(from, cell);
            self.first_steps.extend(is_new.then_some([from, cell]));
        }
        if self.on_path.insert(cell) {
            self.detours.push();
            return self.path.push(cell);
        }
        while let Some(detour) = self.path.pop_if(|last| *last != cell) {
            self.on_path.remove(&detour);
        }
        self.detours.go_back(self.path.len(), cell);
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
        assert_eq!(Vec::from_iter(trail.kept()), [[start, fork], [fork, onward]]);
        assert_eq!(Vec::from_iter(trail.abandoned()), [[fork, dead_end]]);
        assert_eq!(trail.cells_walked(), 4);
    }
}
