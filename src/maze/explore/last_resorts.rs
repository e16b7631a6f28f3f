//! Legs for when an explorer has none left: through diagonal gaps, and over all floor.
//!
//! The game tests only where a move ends, so a player can pass between two walls that touch at a
//! corner. Explorers do not count on that, since it takes many keys.
//!
//! By camera, the exit's place on the map is only a belief. If it fails, the bot maps all that it
//! can reach and then treads every floor cell, since the game ends on the right one. Virtual walls
//! do not count then.

use std::collections::VecDeque;
use std::iter;

use super::leg::Leg;
use crate::conversation::Reason;
use crate::maze::geometry::{Cell, Direction};
use crate::maze::map::{DistanceField, Map, Terrain};

/// The walk to the next gap on the way out, or the step across it. Returns `None` if no gap is
/// needed, or if none helps.
pub fn leg_through_gaps(here: Cell, map: &Map) -> Option<Leg> {
    let mut cells = route_through_gaps(here, map)?;
    let steps =
        cells.windows(2).take_while(|step| is_a_step(step) && map.is_floor(step[1])).count();
    cells.truncate(1 + steps.max(1));
    if is_a_step(&cells) {
        return Some(Leg::along(cells));
    }
    map.is_floor(cells[1]).then(|| Leg { reason: Reason::Slip, ..Leg::along(cells) })
}

/// The route from `here` to the exit with the fewest gaps, if every unknown cell is floor.
fn route_through_gaps(here: Cell, map: &Map) -> Option<Vec<Cell>> {
    // Breadth-first search from the exit, which crosses a gap only once all steps are used up.
    let mut towards_exit = map.grid().like(None);
    let (mut steps, mut gaps) = (VecDeque::from([(map.exit(), map.exit())]), VecDeque::new());
    while let Some((cell, next)) = steps.pop_front().or_else(|| gaps.pop_front()) {
        if towards_exit.get(cell) == Some(None) && !map.is_wall(cell) {
            towards_exit[cell] = Some(next);
            steps.extend(cell.neighbours().map(|neighbour| (neighbour, cell)));
            gaps.extend(Direction::ALL.map(|way| (cell.diagonal(way), cell)));
        }
    }
    let next = |&cell: &Cell| towards_exit.get(cell)?.filter(|&next| next != cell);
    let route: Vec<Cell> = iter::successors(Some(here), next).collect();
    (!route.windows(2).all(is_a_step)).then_some(route)
}

/// Whether the first two `cells` share a side, and not just a corner.
fn is_a_step(cells: &[Cell]) -> bool {
    cells[0].direction_to(cells[1]).is_some()
}

/// A leg to the edge of the known map. The top and left come first, since the maze's edges there
/// tell where the start lies. Returns `None` if all that can be reached is known.
pub fn leg_to_the_unknown(here: Cell, map: &Map) -> Option<Leg> {
    let reach = DistanceField::over(map.grid(), here, None, |cell| map.is_floor(cell));
    let is_unknown = |&cell: &Cell| map.terrain(cell) == Terrain::Unknown;
    let edge = reach.cells()[1..].iter().filter(|cell| cell.neighbours().iter().any(is_unknown));
    let cost = |&&cell: &&Cell| reach.distance(cell).map(|steps| steps as i32 + cell.x + cell.y);
    reach.route_to(*edge.min_by_key(cost)?).map(Leg::along)
}

/// The route to the nearest cell that `is_wanted`, which may be `here`, and straight on over more
/// of them: a pilot would cut the corner of a bend. Returns `None` if none can be reached.
pub fn route_over(here: Cell, map: &Map, is_wanted: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
    let reach = DistanceField::over(map.grid(), here, None, |cell| map.is_floor(cell));
    let nearest = *reach.cells().iter().find(|&&cell| is_wanted(cell))?;
    let mut route = reach.route_to(nearest)?;
    if let Some(way) = route.iter().nth_back(1).and_then(|before| before.direction_to(nearest)) {
        let ahead = (1..).map(|cells| nearest.ahead(way, cells));
        route.extend(ahead.take_while(|&cell| map.is_floor(cell) && is_wanted(cell)));
    }
    Some(route)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(picture: &str) -> Option<Vec<(i32, i32)>> {
        let route = route_through_gaps(Cell::START, &Map::from_picture(picture))?;
        Some(route.iter().map(|cell| (cell.x, cell.y)).collect())
    }

    #[test]
    fn one_gap_far_off_is_better_than_two_nearby() {
        let route = route("###### #...## #.##.# ##.#.# ###E.# ######").unwrap();
        assert_eq!(route, [(1, 1), (2, 1), (3, 1), (4, 2), (4, 3), (4, 4), (3, 4)]);
    }

    #[test]
    fn a_gap_must_be_needed_and_must_help() {
        assert_eq!(route("#### #.?# ##E# ####"), None);
        assert_eq!(route("###### #.#### ##.#E# ######"), None);
    }

    #[test]
    fn a_route_goes_straight_on_while_cells_are_wanted() {
        let map = Map::from_picture("####### #.....# #.###E# #######");
        let route = route_over(Cell::START, &map, |cell| (3..5).contains(&cell.x));
        assert_eq!(route.unwrap(), [1, 2, 3, 4].map(|x| Cell::new(x, 1)));
    }

    #[test]
    fn of_two_edges_as_near_the_left_one_comes_first() {
        let map = Map::from_picture("####### ?.....? #####E#");
        let leg = leg_to_the_unknown(Cell::new(3, 1), &map).unwrap();
        assert_eq!(leg.cells.last(), Some(&Cell::START));
    }
}
