//! Coverage: legs that see and tread all floor, for when the exit is not where it was believed to be.

use super::Leg;
use crate::maze::geometry::Cell;
use crate::maze::map::{DistanceField, Map, Terrain};

/// The floor that the bot can reach, virtual walls or not.
pub struct Coverage<'a> {
    map: &'a Map,
    reach: DistanceField,
}

impl<'a> Coverage<'a> {
    pub fn from(here: Cell, map: &'a Map) -> Self {
        Self { map, reach: DistanceField::over(map.grid(), here, None, |cell| map.is_floor(cell)) }
    }

    /// A leg to the edge of the known map. The top and left come first, since the maze's edges
    /// there tell where the start lies.
    pub fn leg_to_the_unknown(&self) -> Option<Leg> {
        let is_unknown = |&cell: &Cell| self.map.terrain(cell) == Terrain::Unknown;
        let edge =
            self.reach.cells()[1..].iter().filter(|it| it.neighbours().iter().any(is_unknown));
        let cost = |cell: &&Cell| self.reach.distance(**cell).map(|n| n as i32 + cell.x + cell.y);
        self.reach.route_to(*edge.min_by_key(cost)?).map(Leg::along)
    }

    /// The route to the nearest cell that `is_wanted`, which may be the bot's own, and straight on
    /// over more of them. A pilot would cut the corner of a bend.
    pub fn route_over(&self, is_wanted: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
        let nearest = *self.reach.cells().iter().find(|&&cell| is_wanted(cell))?;
        let mut route = self.reach.route_to(nearest)?;
        if let [.., before, _] = route[..]
            && let Some(way) = before.direction_to(nearest)
        {
            let ahead = (1..).map(|cells| nearest.ahead(way, cells));
            route.extend(ahead.take_while(|&cell| self.map.is_floor(cell) && is_wanted(cell)));
        }
        Some(route)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_goes_straight_on_while_cells_are_wanted() {
        let map = Map::from_picture("####### #.....# #.###E# #######");
        let route = Coverage::from(Cell::START, &map).route_over(|cell| (3..5).contains(&cell.x));
        assert_eq!(route.unwrap(), [1, 2, 3, 4].map(|x| Cell::new(x, 1)));
    }

    #[test]
    fn of_two_edges_as_near_the_left_one_comes_first() {
        let map = Map::from_picture("####### ?.....? #####E#");
        let leg = Coverage::from(Cell::new(3, 1), &map).leg_to_the_unknown().unwrap();
        assert_eq!(leg.cells.last(), Some(&Cell::START));
    }
}
