//! Trémaux's chalk marks.

use rustc_hash::FxHashMap;

use crate::maze::geometry::{Cell, Direction, Shift};

/// For each passage between two neighbouring cells: no mark, one or two.
#[derive(Clone, Debug, Default)]
pub struct Marks(FxHashMap<Cell, [u8; 4]>);

impl Marks {
    /// The marks on the passage from `cell` in `direction`.
    pub fn on(&self, cell: Cell, direction: Direction) -> u8 {
        self.0.get(&cell).map_or(0, |marks| marks[direction as usize])
    }

    /// Whether any passage of `cell` is marked.
    pub fn touch(&self, cell: Cell) -> bool {
        self.0.contains_key(&cell)
    }

    /// Marks the passage between two cells, if they are neighbours.
    pub fn add(&mut self, from: Cell, to: Cell) {
        let Some(direction) = from.direction_to(to) else { return };
        for (cell, direction) in [(from, direction), (to, direction.opposite())] {
            let marks = &mut self.0.entry(cell).or_default()[direction as usize];
            *marks = (*marks + 1).min(2);
        }
    }

    pub(crate) fn shift(&mut self, by: Shift) {
        self.0 = self.0.iter().map(|(cell, &marks)| (cell.shifted(by), marks)).collect();
    }
}
