//! How the game's camera turns a wall's distance into a height, a glyph and a tint.
//!
//! All three follow from a wall's *inverse depth*: 0.4 divided by its distance straight ahead.

use std::ops::Range;

use super::{Cell, Point, Pose, ScreenSize};

/// What a wall is drawn with, from far to near.
pub(crate) const GLYPHS: &[u8; 19] = b"`-~:^r=xzem6&MNQQ@@";

/// What each channel of a wall's colour is masked with, from far to near.
pub(crate) const TINTS: [u8; 42] = [
    0x80, 0x88, 0x92, 0x99, 0xa4, 0xaa, 0xb1, 0xb6, 0xbb, 0xc0, 0xc4, 0xc8, 0xcc, 0xd1, 0xd4, 0xd7,
    0xda, 0xdd, 0xe0, 0xe2, 0xe4, 0xe6, 0xe8, 0xea, 0xec, 0xee, 0xf0, 0xf1, 0xf2, 0xf3, 0xf4, 0xf5,
    0xf6, 0xf7, 0xf8, 0xf9, 0xfa, 0xfb, 0xfc, 0xfd, 0xfe, 0xff,
];

/// The inverse depth of a wall one cell ahead.
pub const DEPTH_SCALE: f32 = 0.4;
const FOCAL_LENGTH: f32 = 0.8;
const LEAST_DISTANCE: f32 = 0.01;

/// The camera at one pose.
pub struct Projection {
    origin: Point,
    forward: Point,
    width: f32,
}

impl Projection {
    /// The camera of a player at `pose`, on a screen of this `size`.
    pub fn at(pose: Pose, size: ScreenSize) -> Self {
        Self { origin: (pose.x, pose.y), forward: pose.forward(), width: size.width as f32 }
    }

    /// The first cell that `stops` the ray of `column`, and the point where the ray meets it. Some
    /// cell must stop it.
    pub fn hit(&self, column: usize, stops: impl Fn(Cell) -> bool) -> (Cell, Point) {
        self.crossings(column).find(|&(cell, _)| stops(cell)).expect("a ray has no end")
    }

    /// Follows the ray of `column` from grid line to grid line, without end. Yields each cell
    /// beyond the player's, and the point where the ray enters it.
    pub fn crossings(&self, column: usize) -> impl Iterator<Item = (Cell, Point)> {
        let (right, (cos, sin)) = (self.rightward(column), self.forward);
        let (east, south) = (FOCAL_LENGTH * cos - right * sin, FOCAL_LENGTH * sin + right * cos);
        let slope = south / east;
        let (mut x, mut y) = self.origin;
        let mut cell = Cell::new(x as i32, y as i32);
        std::iter::repeat_with(move || {
            let next_x = (cell.x + i32::from(east > 0.0)) as f32;
            let next_y = (cell.y + i32::from(south > 0.0)) as f32;
            if south == 0.0 || ((next_x - x) * south).abs() < ((next_y - y) * east).abs() {
                (x, y) = (next_x, y + (next_x - x) * slope);
                cell.x += if east > 0.0 { 1 } else { -1 };
            } else {
                (x, y) = (x + (next_y - y) / slope, next_y);
                cell.y += if south > 0.0 { 1 } else { -1 };
            }
            (cell, (x, y))
        })
    }

    /// How far the gap between the rays of two `columns`, left and right, is from taking in a
    /// corner of the cell that lies there at `inverse_depth`. It is in cells, across the view.
    pub(crate) fn corner_error(&self, columns: [usize; 2], inverse_depth: f32) -> f32 {
        let ((x, y), (cos, sin)) = (self.origin, self.forward);
        let [left, right] = columns.map(|column| self.rightward(column) / FOCAL_LENGTH);
        let (ahead, aside) = (DEPTH_SCALE / inverse_depth, left.midpoint(right));
        let west = (x + ahead * (cos - aside * sin)) as i32 as f32 - x;
        let north = (y + ahead * (sin + aside * cos)) as i32 as f32 - y;
        let error = |(east, south): Point| {
            let (ahead, aside) = (east * cos + south * sin, south * cos - east * sin);
            (left * ahead - aside).max(aside - right * ahead).max(-ahead).max(0.0)
        };
        let (east, south) = (west + 1.0, north + 1.0);
        let corners = [(west, north), (east, north), (west, south), (east, south)];
        corners.into_iter().map(error).fold(f32::INFINITY, f32::min)
    }

    /// From -1 at the screen's left edge to 1 at its right.
    fn rightward(&self, column: usize) -> f32 {
        2.0 * (column as f32 / self.width) - 1.0
    }

    /// The inverse depth of a wall at the point `hit`. Going by way of that point settles most
    /// rounding ties as the original does.
    pub fn inverse_depth(&self, hit: Point) -> f32 {
        let ((x, y), (cos, sin)) = (self.origin, self.forward);
        DEPTH_SCALE / ((hit.0 - x) * cos + (hit.1 - y) * sin).max(LEAST_DISTANCE)
    }
}

/// The rows that a wall fills.
pub(crate) fn wall_rows(inverse_depth: f32, size: ScreenSize) -> Range<usize> {
    let (height, wall) = (size.height as f32, inverse_depth * size.width as f32);
    ((height - wall) / 2.0) as usize..(((height + wall) / 2.0) as usize).min(size.height)
}

/// The index into `shades`, which are [`GLYPHS`] or [`TINTS`], that a wall is drawn with.
pub(crate) fn shade(shades: &[u8], inverse_depth: f32) -> usize {
    ((inverse_depth * shades.len() as f32) as usize).min(shades.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Casts the ray of the middle column, which goes straight `forward`.
    fn cast(origin: Point, forward: Point, stops: impl Fn(Cell) -> bool) -> (Cell, Point) {
        Projection { origin, forward, width: 20.0 }.hit(10, stops)
    }

    #[test]
    fn a_ray_along_an_axis_meets_the_wall_ahead() {
        assert_eq!(cast((1.5, 1.0), (0.5, 0.0), |c| c.x == 4), (Cell::new(4, 1), (4.0, 1.0)));
        assert_eq!(cast((1.0, 1.5), (0.0, 0.5), |c| c.y == 4), (Cell::new(1, 4), (1.0, 4.0)));
    }

    #[test]
    fn a_slanted_ray_meets_the_side_wall() {
        assert_eq!(cast((5.5, 5.5), (-1.0, -0.25), |c| c.y < 5), (Cell::new(3, 4), (3.5, 5.0)));
    }
}
