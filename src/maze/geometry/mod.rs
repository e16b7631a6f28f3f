//! The game's world: cells, poses, how a key moves a pose, and what the camera makes of a wall.

mod grid;
mod motion;
pub mod projection;
mod size;

use std::f32::consts::FRAC_PI_2;
use std::fmt;

use serde::Serialize;

pub use grid::Grid;
pub use motion::{Key, Motion, Pose, Stride};
pub use size::{BadSize, ScreenSize};

/// A position, or a direction of any length, as x and y.
pub type Point = (f32, f32);

/// A square of the maze: `x` grows to the east, `y` to the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "[i32; 2]")]
pub struct Cell {
    /// The column, counted from 0.
    pub x: i32,
    /// The row, counted from 0.
    pub y: i32,
}

/// A number of cells to the east and to the south.
pub(crate) type Shift = (i32, i32);

impl Cell {
    /// Where the original's mazes begin.
    pub const START: Self = Self::new(1, 1);
    /// The longest side of any maze, in cells: a grid of 512, and a wall on either side.
    pub const LONGEST_SIDE: i32 = 514;

    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell so many columns to the east and rows to the south.
    pub fn offset(self, east: i32, south: i32) -> Self {
        Self::new(self.x + east, self.y + south)
    }

    /// Where this cell lies once the map has been shifted.
    pub(crate) fn shifted(self, (east, south): Shift) -> Self {
        self.offset(east, south)
    }

    /// The nearest cell that can be part of a maze.
    pub(crate) fn clamped(self) -> Self {
        let last = Self::LONGEST_SIDE - 1;
        Self::new(self.x.clamp(0, last), self.y.clamp(0, last))
    }

    /// The cell so many `cells` away in `direction`.
    pub fn ahead(self, direction: Direction, cells: i32) -> Self {
        let (east, south) = [(1, 0), (0, 1), (-1, 0), (0, -1)][direction as usize];
        self.offset(east * cells, south * cells)
    }

    /// The neighbour that lies in `direction`.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        self.ahead(direction, 1)
    }

    /// The cell that touches this one at the corner to the right of `direction`.
    pub fn diagonal(self, direction: Direction) -> Self {
        self.step(direction).step(direction.turned_right(1))
    }

    /// The four cells beside this one, in the order of [`Direction::ALL`].
    #[inline]
    pub fn neighbours(self) -> [Self; 4] {
        [self.offset(1, 0), self.offset(0, 1), self.offset(-1, 0), self.offset(0, -1)]
    }

    /// The way to `other`. Returns `None` if that is no neighbour.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.step(direction) == other)
    }

    /// The larger of the distances along x and along y.
    pub fn chebyshev_distance(self, other: Self) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

/// A compass direction, in clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards greater x.
    East,
    /// Towards greater y.
    South,
    /// Towards lesser x.
    West,
    /// Towards lesser y.
    North,
}

impl Direction {
    /// All four, clockwise from east.
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    /// The direction that the GPS arrow shows for a heading. Its sectors are unequal.
    pub fn of_arrow(heading: f32) -> Self {
        match f64::from(heading).to_degrees().rem_euclid(360.0) {
            60.0..150.0 => Self::South,
            150.0..240.0 => Self::West,
            240.0..300.0 => Self::North,
            _ => Self::East,
        }
    }

    /// The glyph of the GPS arrow.
    pub fn arrow(self) -> char {
        ['>', 'v', '<', '^'][self as usize]
    }

    /// Radians clockwise from east.
    pub fn heading(self) -> f32 {
        f32::from(self as u8) * FRAC_PI_2
    }

    /// The direction after so many quarter turns to the right. Three make a turn to the left.
    pub fn turned_right(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// The direction after a half turn.
    pub fn opposite(self) -> Self {
        self.turned_right(2)
    }

    /// Quarter turns to the right that lead to `other`; a left turn is -1.
    pub fn quarters_to(self, other: Self) -> i32 {
        (other as i32 - self as i32 + 1).rem_euclid(4) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;

    #[test]
    fn the_arrow_shows_east_for_a_third_of_the_circle() {
        let arrows = [-59.0, 59.0, 61.0, 149.0, 151.0, 239.0, 241.0, 299.0, 421.0_f32]
            .map(|degrees| Direction::of_arrow(degrees.to_radians()).arrow());
        assert_eq!(arrows.iter().collect::<String>(), ">>vv<<^^v");
    }

    #[test]
    fn turns_take_the_short_way_round() {
        assert_eq!(Direction::ALL.map(|to| South.quarters_to(to)), [-1, 0, 1, 2]);
        assert_eq!(North.quarters_to(East), 1);
    }
}
