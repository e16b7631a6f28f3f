//! Dead-end filling: virtual walls on floor that cannot be on the way to the exit.

use super::Map;
use crate::maze::geometry::Cell;

impl Map {
    /// Fills each visible dead end back to its junction, or to `here` if that comes first.
    pub fn fill_dead_ends(&mut self, here: Cell) {
        if self.is_sealed(here) {
            self.unseal();
        }
        let mut spared = None;
        while let Some(cell) = self.unsettled.pop() {
            let ways_out = || cell.neighbours().into_iter().filter(|&n| self.is_open(n)).count();
            if cell == here {
                spared = Some(here);
            } else if self.is_floor(cell) && self.is_open(cell) && ways_out() <= 1 {
                self.seal(cell);
            }
        }
        self.unsettled.extend(spared);
    }

    /// Puts a virtual wall on `cell`, unless it is the exit or lies far from all that is known.
    pub fn seal(&mut self, cell: Cell) {
        if cell != self.exit && self.sealed.get(cell) == Some(false) {
            self.sealed[cell] = true;
            self.unsettled.extend(cell.neighbours());
        }
    }

    /// Takes every virtual wall away: they hold only for a walker who is not behind one.
    pub fn unseal(&mut self) {
        self.sealed = self.sealed.like(false);
        self.unsettled = self.terrain.cells().filter(|&cell| self.is_floor(cell)).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORKS: &str = "
        #########
        #.......?
        #.#.###.#
        #.#...#E#
        #?#######";

    #[test]
    fn a_dead_end_is_filled_up_to_its_junction() {
        let mut map = Map::from_picture(FORKS);
        map.fill_dead_ends(Cell::START);
        map.assert_looks_like(
            "#########
             #.......?
             #.#x###.#
             #.#xxx#E#
             #?#######",
        );
    }

    #[test]
    fn from_inside_only_the_part_ahead_is_filled_and_the_rest_on_leaving() {
        let mut map = Map::from_picture(FORKS);
        map.fill_dead_ends(Cell::START);
        map.fill_dead_ends(Cell::new(3, 3));
        map.assert_looks_like(
            "#########
             #.......?
             #.#.###.#
             #.#.xx#E#
             #?#######",
        );
        map.fill_dead_ends(Cell::new(3, 1));
        assert!(map.is_sealed(Cell::new(3, 3)) && map.is_sealed(Cell::new(3, 2)));
    }
}
