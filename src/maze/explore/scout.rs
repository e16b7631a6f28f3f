//! Trémaux's search, with the walking left out wherever the map already tells the result.
//!
//! The GPS shows through walls, so the map runs ahead of the player. The scout repeats three steps:
//!
//! 1. **Rank** the branches that run off the known map: in the [left-hand order](left_hand_route)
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

use super::leg::{Explorer, Leg};
use crate::maze::geometry::Direction::{East, North, South, West};
use crate::maze::geometry::{Cell, Direction, Grid};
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
            self.route = left_hand_route(here, map).or_else(|| survey(here, map))?;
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

/// Where the first walk of a hunt-and-kill generator begins, a fork may go any way.
const FREE_ROWS: i32 = 3;

/// The known floor that is joined to the top left corner, and the rooms behind its open doors.
struct SpanningTree {
    cells: Grid<bool>,
    /// The steps from the tree through an unknown door, in the wall follower's order.
    branches: Vec<[Cell; 2]>,
}

/// The route to the first branch that may lead to the exit, in the order of a hand on the left
/// wall. Returns `None` if neither `map` nor its mirror image looks like a hunt-and-kill maze.
///
/// Hunt-and-kill mazes hang from their top row and lean east, so the route tends to run along the
/// top and down the east wall. A wrong branch on that side also runs into the outer wall soon, and
/// seals everything behind it.
///
/// It may cross rooms that are not yet seen: the GPS window often shows a room's doors before it.
fn left_hand_route(here: Cell, map: &Map) -> Option<Vec<Cell>> {
    let tree = [false, true].into_iter().find_map(|mirrored| SpanningTree::of(map, mirrored))?;
    let mut searched = tree.cells.clone();
    let first = tree.branches.iter().find(|&&[_, door]| may_lead_out(door, map, &mut searched));
    let goal = if tree.cells[map.exit()] { map.exit() } else { first?[0] };
    let route = DistanceField::over(map.grid(), here, Some(goal), |cell| tree.cells[cell]);
    route.route_to(goal).filter(|route| route.len() > 1)
}

/// Whether `door` joins the exit if every unknown cell is floor, by a depth-first search that heads
/// south and east. It adds to the cells that have been `searched`, and passes through none of them.
fn may_lead_out(door: Cell, map: &Map, searched: &mut Grid<bool>) -> bool {
    let mut stack = vec![door];
    while let Some(cell) = stack.pop() {
        if cell == map.exit() {
            return true;
        }
        if searched.get(cell) == Some(false) && !must_be_wall(cell, map) && map.is_open(cell) {
            searched[cell] = true;
            stack.extend([North, West, East, South].map(|way| cell.step(way)));
        }
    }
    false
}

impl SpanningTree {
    /// Grows the tree by a depth-first search. Returns `None` if `map` breaks a rule.
    ///
    /// A hunt-and-kill maze has rooms at odd coordinates and no loop. Each walk of its generator
    /// forks from the first room in reading order with a fresh neighbour, which below the top rows
    /// is the one to the south. So every junction has a south door, which leads away from the
    /// start, and no room behind it comes earlier in reading order than the first: that is its
    /// ceiling.
    fn of(map: &Map, mirrored: bool) -> Option<Self> {
        let mirror = |cell: Cell| if mirrored { Cell::new(cell.y, cell.x) } else { cell };
        let is_floor = |cell| map.is_floor(mirror(cell));
        let mut tree = Self { cells: map.grid().like(false), branches: Vec::new() };
        // Each cell to visit, the way that it is entered, and its ceiling as a row and a column.
        let mut stack = vec![is_floor(Cell::START).then_some((Cell::START, East, (0, 0)))?];
        while let Some((cell, entered, ceiling)) = stack.pop() {
            let is_room = cell.x % 2 != 0 && cell.y % 2 != 0;
            if !is_floor(cell) && !is_room {
                if !must_be_wall(mirror(cell), map) {
                    tree.branches.push([cell.step(entered.opposite()), cell].map(mirror));
                }
                continue;
            }
            let doors = [East, West, North].into_iter().filter(|&way| is_floor(cell.step(way)));
            let side_doors = if cell.y > FREE_ROWS { doors.count() } else { 0 };
            let forks = side_doors == 2;
            let is_bad_junction = side_doors == 3 || (forks && entered == North);
            let is_loop = tree.cells.get(mirror(cell))?;
            let climbs = is_room && (cell.y, cell.x) < ceiling;
            if is_bad_junction || is_loop || climbs || must_be_wall(mirror(cell), map) {
                return None;
            }
            tree.cells[mirror(cell)] = true;
            // Right first, so that left comes off the stack first.
            for way in [1, 0, 3].map(|quarters| entered.turned_right(quarters)) {
                let next = cell.step(way);
                let is_ruled_out = forks && way != South && !is_floor(next);
                let ceiling = if forks && way == South { (cell.y + 2, cell.x) } else { ceiling };
                if !map.is_wall(mirror(next)) && !is_ruled_out {
                    stack.push((next, way, ceiling));
                }
            }
        }
        Some(tree)
    }
}

/// Whether `cell` lies between four rooms, or outside the rectangle from the start to the exit.
fn must_be_wall(Cell { x, y }: Cell, map: &Map) -> bool {
    (x % 2 == 0 && y % 2 == 0) || x < 1 || y < 1 || x > map.exit().x || y > map.exit().y
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::sim::Family;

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

    #[test]
    fn the_way_along_the_top_comes_first() {
        let map = Map::from_picture("#######?? #......?? #.###.#?? ????????? ???????E?");
        let branches = SpanningTree::of(&map, false).unwrap().branches;
        let mut rooms: Vec<_> = branches.iter().map(|[room, _]| (room.x, room.y)).collect();
        rooms.dedup();
        assert_eq!(rooms, [(7, 1), (5, 3), (1, 3)]);
    }

    #[test]
    fn the_route_crosses_an_unseen_room_whose_doors_are_known() {
        let map = Map::from_picture("#####?? #.###?? #.###?? #?...?? ??????? ?????E?");
        assert_eq!(left_hand_route(Cell::START, &map).unwrap().pop(), Some(Cell::new(5, 3)));
    }

    #[test]
    fn a_branch_that_climbs_above_its_first_room_breaks_the_rule() {
        let fits = |rows: &str| {
            let picture =
                format!("#######?? #.#####?? #.#####?? #.#####?? #.#####?? {rows} ???????E?");
            SpanningTree::of(&Map::from_picture(&picture), false).is_some()
        };
        assert!(fits("#...###?? #.#####?? #.....#?? #######??"));
        assert!(!fits("#...#.#?? #.###.#?? #.....#?? #######??"));
    }

    #[test]
    fn the_rule_holds_in_hunt_and_kill_mazes_and_is_seen_to_fail_in_others() {
        for seed in 0..50 {
            let fits = |family: Family, mirrored| {
                SpanningTree::of(&family.generate(21, seed).as_map(), mirrored).is_some()
            };
            assert!(fits(Family::HuntAndKill, false) && fits(Family::Transposed, true), "{seed}");
            for family in [Family::Backtracker, Family::Braided, Family::Halls] {
                assert!(!fits(family, false) && !fits(family, true), "{family:?} {seed}");
            }
        }
    }
}
