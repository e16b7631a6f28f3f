//! The edge of the known map, less the branches that cannot lead to the exit.

use crate::maze::geometry::Cell;
use crate::maze::map::{DistanceField, Map, Terrain};

/// A place where known floor that the bot can reach ends in an unknown cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    pub last_known: Cell,
    pub first_unknown: Cell,
    /// Steps on to the exit, if every unknown cell is floor.
    pub best_case: u32,
}

pub struct Frontier {
    /// The floor that the bot can reach, by its distance from the bot.
    pub reach: DistanceField,
    pub branches: Vec<Branch>,
}

impl Frontier {
    /// Seals each branch from which the exit is out of reach even if every unknown cell is floor,
    /// and lists the rest.
    pub fn survey(here: Cell, map: &mut Map) -> Self {
        map.fill_dead_ends(here);
        let reach =
            DistanceField::over(map.grid(), here, None, |c| map.is_floor(c) && map.is_open(c));
        let is_beyond = |cell| map.is_open(cell) && reach.distance(cell).is_none();
        let optimistic_distances = DistanceField::over(map.grid(), map.exit(), None, is_beyond);
        let mut branches = Vec::new();
        for &last_known in reach.cells() {
            for first_unknown in last_known.neighbours() {
                if map.terrain(first_unknown) == Terrain::Unknown && map.is_open(first_unknown) {
                    match optimistic_distances.distance(first_unknown) {
                        Some(best_case) => {
                            branches.push(Branch { last_known, first_unknown, best_case })
                        }
                        None => map.seal(first_unknown),
                    }
                }
            }
        }
        map.fill_dead_ends(here);
        Self { reach, branches }
    }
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
        let frontier = Frontier::survey(Cell::START, &mut map);
        let ends = Vec::from_iter(frontier.branches.iter().map(|branch| branch.first_unknown));
        assert_eq!(ends, [Cell::new(1, 4), Cell::new(7, 1)]);
        assert!(map.is_sealed(Cell::new(5, 2)) && !map.is_sealed(Cell::new(5, 1)));
    }
}
