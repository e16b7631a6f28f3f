//! Breadth-first search.

use crate::maze::geometry::{Cell, Grid};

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
        let mut order = vec![source];
        let mut done = 0;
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

    /// The steps from the source to `cell`. Returns `None` if the search has not reached it.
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
