//! Trémaux's chalk marks.

use crate::maze::geometry::{Cell, Direction, Grid, Shift};

/// For each passage between two neighbouring cells: no mark, one or two.
#[derive(Clone, Debug, Default)]
pub struct Marks(Grid<[u8; 4]>);

impl Marks {
    /// The marks on the passage from `cell` in `direction`.
    pub fn on(&self, cell: Cell, direction: Direction) -> u8 {
        self.around(cell)[direction as usize]
    }

    /// Whether any passage of `cell` is marked.
    pub fn touch(&self, cell: Cell) -> bool {
        self.around(cell) != [0; 4]
    }

    /// Marks the passage between two cells, if they are neighbours.
    pub fn add(&mut self, from: Cell, to: Cell) {
        let Some(direction) = from.direction_to(to) else { return };
        let ends = [(from, direction), (to, direction.opposite())];
        for (cell, direction) in ends.into_iter().filter(|(cell, _)| cell.x.min(cell.y) >= 0) {
            if self.0.get(cell).is_none() {
                self.0.grow_to(cell.offset(16, 16), [0; 4]);
            }
            self.0[cell][direction as usize] = (self.on(cell, direction) + 1).min(2);
        }
    }

    pub fn shift(&mut self, by: Shift) {
        self.0 = self.0.shifted(by, [0; 4]);
    }

    fn around(&self, cell: Cell) -> [u8; 4] {
        self.0.get(cell).unwrap_or_default()
    }
}
