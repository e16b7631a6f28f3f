//! Trémaux's algorithm, cell by cell.
//!
//! Mark each passage on walking it. Take an unmarked one where there is one, and otherwise go back
//! by the one marked once. No passage is walked more than twice, so it ends on any maze.

use super::leg::{Explorer, Leg};
use crate::maze::geometry::{Cell, Direction};
use crate::maze::map::{Map, Marks, Terrain};

#[derive(Default)]
pub(super) struct Tremaux {
    marks: Marks,
    /// The last cell reached on purpose. A drunk pilot may be somewhere near it instead.
    at: Cell,
}

impl Explorer for Tremaux {
    fn next_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg> {
        self.next(map).and_then(|next| map.route(here, next)).map(Leg::along)
    }

    /// Marks the passage if `to` is where the walk was to go next.
    fn walked(&mut self, _from: Cell, to: Cell, map: &mut Map) {
        if self.next(map) == Some(to) {
            self.marks.add(self.at, to);
            self.at = to;
        }
    }

    fn restart(&mut self, here: Cell) {
        *self = Self { marks: Marks::default(), at: here };
    }
}

impl Tremaux {
    /// The neighbouring cell to go to next. Returns `None` once everything has been tried.
    fn next(&self, map: &mut Map) -> Option<Cell> {
        map.fill_dead_ends(self.at);
        // A drunk pilot may have passed through before the camera had shown every way on.
        if self.at.neighbours().into_iter().any(|c| map.grid().get(c) == Some(Terrain::Unknown)) {
            return Some(self.at);
        }
        let ways = Direction::ALL.map(|way| (self.at.step(way), self.marks.on(self.at, way)));
        let ways = ways.into_iter().filter(|&(cell, _)| map.is_floor(cell) && map.is_open(cell));
        // An unmarked passage to a marked cell closes a loop: Trémaux would come straight back.
        let fresh = ways.clone().map(|(cell, _)| cell).filter(|&cell| !self.marks.touch(cell));
        let back = || ways.clone().find(|&(_, marks)| marks == 1).map(|(cell, _)| cell);
        let exit = map.exit();
        fresh.min_by_key(|cell| (cell.x - exit.x).pow(2) + (cell.y - exit.y).pow(2)).or_else(back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(picture: &str) -> Vec<Cell> {
        let (mut map, mut tremaux) =
            (Map::from_picture(picture), Tremaux { at: Cell::START, ..Tremaux::default() });
        let step = || tremaux.next(&mut map).inspect(|&cell| tremaux.walked(cell, cell, &mut map));
        std::iter::from_fn(step).take(1000).collect()
    }

    #[test]
    fn the_branch_nearest_the_exit_comes_first() {
        assert_eq!(walk("####E #..?# #.### #?###")[0], Cell::new(2, 1));
        assert_eq!(walk("##### #..?# #.### E?###")[0], Cell::new(1, 2));
    }

    #[test]
    fn a_hall_with_no_way_out_is_covered_and_no_passage_is_walked_thrice() {
        let walk = walk(
            "########
             #.....##
             #.#...##
             #.....#E
             ########",
        );
        let visited = walk.iter().collect::<std::collections::HashSet<_>>();
        assert_eq!((visited.len(), walk.len()), (14, 2 * 13));
    }
}
