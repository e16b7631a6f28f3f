//! An occupancy grid: the camera's findings add up, so that one bad frame does not spoil the map.

use crate::maze::geometry::{Cell, Grid, Shift};
use crate::maze::map::{Map, Terrain};

/// The evidence that puts a cell on the map, and that overturns one. Each frame gives 1.
const TO_MAP: i8 = 2;
const TO_OVERTURN: i8 = 4;
/// Bounds the frames that it takes to undo a mistake.
const MOST: i8 = 6;

#[derive(Clone, Copy, Default)]
struct Evidence {
    /// The frames that showed a wall, less those that showed floor.
    balance: i8,
    /// Whether there have been both.
    is_disputed: bool,
    /// Whether it has been forgotten once. Only a frame from beside it then counts.
    is_reopened: bool,
}

#[derive(Default)]
pub struct Occupancy(Grid<Evidence>);

impl Occupancy {
    /// Counts one frame's `findings`, and maps what they settle. From an exact pose, one is enough.
    pub fn add(&mut self, findings: &[(Cell, Terrain)], here: Cell, is_exact: bool, map: &mut Map) {
        let weight = if is_exact { TO_MAP } else { 1 };
        let is_in_range = |n| (0..Cell::LONGEST_SIDE).contains(&n);
        for &(cell, seen) in findings.iter().filter(|(c, _)| is_in_range(c.x) && is_in_range(c.y)) {
            if self.0.get(cell).is_none() {
                self.0.grow_to(cell.offset(16, 16), Evidence::default());
            }
            let (evidence, sign) = (&mut self.0[cell], if seen == Terrain::Wall { 1 } else { -1 });
            if evidence.is_reopened && here.chebyshev_distance(cell) > 1 {
                continue;
            }
            evidence.is_disputed |= sign * evidence.balance < 0;
            evidence.balance = (evidence.balance + sign * weight).clamp(-MOST, MOST);
            let needed = if map.terrain(cell) == Terrain::Unknown { TO_MAP } else { TO_OVERTURN };
            if sign * evidence.balance >= needed {
                map.observe(cell, seen);
            }
        }
    }

    /// Whether many frames have shown `cell`, and all alike.
    pub fn is_sure_of(&self, cell: Cell) -> bool {
        self.0.get(cell).is_some_and(|it| it.balance.abs() == MOST && !it.is_disputed)
    }

    /// Takes `walls` off the map, each once at most: those that are not sure, or else all. Says
    /// whether there were any.
    pub fn reopen(&mut self, mut walls: Vec<Cell>, map: &mut Map) -> bool {
        walls.retain(|&cell| self.0.get(cell).is_some_and(|it| !it.is_reopened));
        if walls.iter().any(|&cell| !self.is_sure_of(cell)) {
            walls.retain(|&cell| !self.is_sure_of(cell));
        }
        for &cell in &walls {
            self.0[cell] = Evidence { is_reopened: true, ..Evidence::default() };
            map.observe(cell, Terrain::Unknown);
        }
        !walls.is_empty()
    }

    pub fn shift(&mut self, by: Shift) {
        self.0 = self.0.shifted(by, Evidence::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reopened_wall_is_mapped_again_only_from_beside_it_and_is_reopened_only_once() {
        let (mut occupancy, mut map, wall) =
            (Occupancy::default(), Map::default(), Cell::new(5, 1));
        let mut is_seen_from = |x, occupancy: &mut Occupancy, reopens: bool| {
            assert_eq!(occupancy.reopen(vec![wall], &mut map), reopens);
            occupancy.add(&[(wall, Terrain::Wall)], Cell::new(x, 1), true, &mut map);
            map.is_wall(wall)
        };
        assert!(is_seen_from(1, &mut occupancy, false));
        assert!(!is_seen_from(1, &mut occupancy, true));
        assert!(is_seen_from(4, &mut occupancy, false));
    }
}
