//! Trémaux's search, with the walking left out wherever the map already tells the result.
//!
//! The GPS shows through walls, so the map runs ahead of the player. The scout repeats three steps:
//!
//! 1. **Rank** the branches that run off the known map: in the [left-hand order](super::left_hand)
//!    while the maze looks like the original's, and otherwise by their best case, which suits loops
//!    and halls.
//! 2. **Look.** Walk to the first branch's edge, or stop early if the route's end comes into view.
//! 3. **Seal** each branch from which the exit is out of reach even if every unknown cell is floor.
//!
//! Each trip shows an unknown cell, so it ends on any maze.
//!
//! Wrong branches are nearly all the waste, and three ways to cut them do not pay. A look after
//! every cell walks 5% fewer cells for twice the round trips. Knowing all that lies in the line of
//! sight saves under 1%. Rankings learned from generated mazes at best rediscover the left-hand
//! order.

use super::left_hand;
use super::leg::{Explorer, Leg};
use crate::maze::geometry::{Cell, Direction};
use crate::maze::map::{DistanceField, Map, Terrain};
use crate::maze::perception::Gps;

/// A look on the way costs a round trip. It is worth one if it may save this many steps.
const STEPS_WORTH_A_LOOK: usize = 5;

#[derive(Default)]
pub(super) struct Scout {
    /// The route last chosen. It stands for as long as the map's revision is `chosen_at`.
    route: Vec<Cell>,
    chosen_at: usize,
}

impl Explorer for Scout {
    fn next_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg> {
        let walked = self.route.windows(2).position(|step| step[0] == here);
        if let Some(walked) = walked.filter(|_| self.chosen_at == map.revision()) {
            self.route.drain(..walked);
        } else {
            self.route = left_hand::route(here, map).or_else(|| survey(here, map))?;
            self.chosen_at = map.revision();
        }
        let look_after = steps_to_a_look(&self.route, map);
        Some(Leg { look_after, ..Leg::along(self.route.clone()) })
    }

    fn restart(&mut self, _here: Cell) {
        self.route.clear();
    }
}

/// A winding route may bring its own end into view early, and show it to be a dead one.
fn steps_to_a_look(route: &[Cell], map: &Map) -> usize {
    let last = route.len() - 1;
    let is_unknown = |&way: &Direction| map.terrain(route[last].step(way)) == Terrain::Unknown;
    // Three cells on lies the far side of the next room.
    let beyond = Direction::ALL.into_iter().filter(is_unknown).map(|way| route[last].ahead(way, 3));
    let shows_all = |&from: &Cell| beyond.clone().all(|cell| Gps::shows(from, cell));
    let first_sight = route.iter().position(shows_all);
    first_sight.filter(|&steps| steps > 0 && steps + STEPS_WORTH_A_LOOK <= last).unwrap_or(last)
}

/// Seals each branch from which the exit is out of reach even if every unknown cell is floor, and
/// returns the route to the most promising of the others. Returns `None` if none is left.
pub fn survey(here: Cell, map: &mut Map) -> Option<Vec<Cell>> {
    map.fill_dead_ends(here);
    let reach = DistanceField::over(map.grid(), here, None, |c| map.is_floor(c) && map.is_open(c));
    let is_beyond = |cell| map.is_open(cell) && reach.distance(cell).is_none();
    let best_cases = DistanceField::over(map.grid(), map.exit(), None, is_beyond);
    let mut branches = Vec::new();
    for &edge in reach.cells() {
        for beyond in edge.neighbours() {
            if map.terrain(beyond) == Terrain::Unknown && map.is_open(beyond) {
                // A best case is seldom met, so its steps weigh more than the known ones before it.
                match best_cases.distance(beyond) {
                    Some(best_case) => branches.push((reach.distance(edge)? + 2 * best_case, edge)),
                    None => map.seal(beyond),
                }
            }
        }
    }
    map.fill_dead_ends(here);
    reach.route_to(branches.into_iter().min_by_key(|&(cost, _)| cost)?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_into_an_enclosed_unknown_is_sealed_back_to_its_junction() {
        let mut map = Map::from_picture(
            "########
             #......?
             #.###.##
             #.#???#?
             #?#???#?
             #?#####E",
        );
        assert_eq!(survey(Cell::START, &mut map).unwrap().pop(), Some(Cell::new(6, 1)));
        assert!(map.is_open(Cell::new(1, 4)) && map.is_open(Cell::new(7, 1)));
        assert!(map.is_sealed(Cell::new(5, 2)) && !map.is_sealed(Cell::new(5, 1)));
    }
}
