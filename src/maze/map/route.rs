//! Breadth-first search.

use super::Map;
use crate::maze::geometry::{Cell, Direction, Grid};

const UNREACHED: u32 = u32::MAX;

/// The cells that a breadth-first search has reached, and how far each is from its source.
pub struct DistanceField {
    distances: Grid<u32>,
    order: Vec<Cell>,
}

impl DistanceField {
    /// Spreads from `source` over the `passable` cells of `grid`, until it reaches `goal`.
    pub fn over<T: Copy>(
        grid: &Grid<T>,
        source: Cell,
        goal: Option<Cell>,
        passable: impl Fn(Cell) -> bool,
    ) -> Self {
        let mut distances = grid.like(UNREACHED);
        distances[source] = 0;
        let (mut order, mut done) = (vec![source], 0);
        while let Some(&cell) = order.get(done).filter(|&&cell| Some(cell) != goal) {
            for next in cell.neighbours() {
                if distances.get(next) == Some(UNREACHED) && passable(next) {
                    distances[next] = distances[cell] + 1;
                    order.push(next);
                }
            }
            done += 1;
        }
        Self { distances, order }
    }

    pub fn distance(&self, cell: Cell) -> Option<u32> {
        self.distances.get(cell).filter(|&distance| distance != UNREACHED)
    }

    /// The cells reached, nearest first.
    pub fn cells(&self) -> &[Cell] {
        &self.order
    }

    /// A shortest route from the source to `goal`, with both ends.
    pub fn route_to(&self, goal: Cell) -> Option<Vec<Cell>> {
        let mut route = vec![goal];
        for distance in (0..self.distance(goal)?).rev() {
            let neighbours = route[route.len() - 1].neighbours();
            route.extend(neighbours.into_iter().find(|&n| self.distance(n) == Some(distance)));
        }
        route.reverse();
        Some(route)
    }
}

impl Map {
    /// A shortest route over known floor, with both ends. Virtual walls do not block it, so that a
    /// pilot who has stumbled behind one finds the way back.
    pub fn route(&self, from: Cell, to: Cell) -> Option<Vec<Cell>> {
        // The exit is such a cell for most of a run, and a search would flood the whole map.
        let is_isolated = || from != to && !to.neighbours().iter().any(|&cell| self.is_floor(cell));
        if !self.is_floor(from) || !self.is_floor(to) || is_isolated() {
            None
        } else if from.direction_to(to).is_some() {
            Some(vec![from, to])
        } else if let Some(corner) = self.corner_between(from, to) {
            Some(vec![from, corner, to])
        } else {
            DistanceField::over(&self.terrain, from, Some(to), |cell| self.is_floor(cell))
                .route_to(to)
        }
    }

    /// A lower bound on the moves from cell to cell that reach the exit, or `most` if that is less.
    /// A move may be diagonal, and every unknown cell may be floor.
    pub fn fewest_moves_to_the_exit(&self, from: Cell, most: i32) -> i32 {
        let (mut seen, mut ring) = (self.terrain.like(false), vec![from]);
        for moves in 0..most {
            if ring.contains(&self.exit) {
                return moves;
            }
            let around =
                |cell: Cell| Direction::ALL.map(|way| [cell.step(way), cell.diagonal(way)]);
            ring = ring.into_iter().flat_map(around).flatten().collect();
            ring.retain(|&cell| {
                !self.is_wall(cell)
                    && seen.get(cell) == Some(false)
                    && !std::mem::replace(&mut seen[cell], true)
            });
        }
        most
    }

    fn corner_between(&self, from: Cell, to: Cell) -> Option<Cell> {
        let is_between = |&cell: &Cell| self.is_floor(cell) && from.direction_to(cell).is_some();
        to.neighbours().into_iter().find(is_between)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_goes_round_walls_and_unknown_cells() {
        let map = Map::from_picture(
            "#####
             #.?E#
             #.#.#
             #...#
             #####",
        );
        let route = map.route(Cell::START, map.exit()).unwrap();
        let expected = [(1, 1), (1, 2), (1, 3), (2, 3), (3, 3), (3, 2), (3, 1)];
        assert_eq!(route, expected.map(|(x, y)| Cell::new(x, y)));
    }

    #[test]
    fn the_fewest_moves_cut_corners_and_cross_unknown_cells() {
        let map = Map::from_picture("##### #.#E# #.#.# #.?.# #####");
        assert_eq!([9, 3].map(|most| map.fewest_moves_to_the_exit(Cell::START, most)), [4, 3]);
    }

    #[test]
    fn there_is_no_route_across_a_diagonal() {
        let map = Map::from_picture("#### #.## ##E# ####");
        assert_eq!(map.route(Cell::START, map.exit()), None);
    }
}
