//! How the game's camera turns a wall's distance into a height, a glyph and a tint.
//!
//! All three follow from a wall's *inverse depth*: 0.4 divided by its distance straight ahead.

use std::ops::Range;

use super::ray::{Point, cast, crossings};
use super::{Cell, Pose, ScreenSize};

/// From far to near.
pub const GLYPHS: &[u8; 19] = b"`-~:^r=xzem6&MNQQ@@";

/// From far to near. Each channel of a wall's colour is masked with one.
pub const TINTS: [u8; 42] = [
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
    pub fn at(pose: Pose, size: ScreenSize) -> Self {
        Self { origin: (pose.x, pose.y), forward: pose.forward(), width: size.width as f32 }
    }

    /// The first cell that `stops` the ray of `column`, and the inverse depth of a wall there.
    pub fn look(&self, column: usize, stops: impl Fn(Cell) -> bool) -> (Cell, f32) {
        let (cell, hit) = self.hit(column, stops);
        (cell, self.inverse_depth(hit))
    }

    /// The first cell that `stops` the ray of `column`, and the point where the ray meets it.
    pub fn hit(&self, column: usize, stops: impl Fn(Cell) -> bool) -> (Cell, Point) {
        cast(self.origin, self.direction(column), stops)
    }

    /// Each cell that the ray of `column` enters, and the inverse depth that a wall there would
    /// have. There is no last one.
    pub fn crossings(&self, column: usize) -> impl Iterator<Item = (Cell, f32)> {
        let crossings = crossings(self.origin, self.direction(column));
        crossings.map(|(cell, hit)| (cell, self.inverse_depth(hit)))
    }

    /// How far the gap between the rays of two `columns`, left and right, is from taking in a
    /// corner of the cell that lies there at `inverse_depth`. It is in cells, across the view.
    pub fn corner_error(&self, columns: [usize; 2], inverse_depth: f32) -> f32 {
        let ((x, y), (cos, sin)) = (self.origin, self.forward);
        let [left, right] = columns.map(|column| self.rightward(column) / FOCAL_LENGTH);
        let (ahead, aside) = (DEPTH_SCALE / inverse_depth, left.midpoint(right));
        let west = (x + ahead * (cos - aside * sin)) as i32 as f32 - x;
        let north = (y + ahead * (sin + aside * cos)) as i32 as f32 - y;
        let error = |(east, south): Point| {
            let (ahead, aside) = (east * cos + south * sin, south * cos - east * sin);
            (left * ahead - aside).max(aside - right * ahead).max(-ahead).max(0.0)
        };
        let corners =
            [(west, north), (west + 1.0, north), (west, north + 1.0), (west + 1.0, north + 1.0)];
        corners.into_iter().map(error).fold(f32::INFINITY, f32::min)
    }

    /// From -1 at the screen's left edge to 1 at its right.
    fn rightward(&self, column: usize) -> f32 {
        2.0 * (column as f32 / self.width) - 1.0
    }

    fn direction(&self, column: usize) -> Point {
        let (right, (cos, sin)) = (self.rightward(column), self.forward);
        (FOCAL_LENGTH * cos - right * sin, FOCAL_LENGTH * sin + right * cos)
    }

    /// Going by way of the point hit settles most rounding ties as the original does.
    pub fn inverse_depth(&self, hit: Point) -> f32 {
        let ((x, y), (cos, sin)) = (self.origin, self.forward);
        DEPTH_SCALE / ((hit.0 - x) * cos + (hit.1 - y) * sin).max(LEAST_DISTANCE)
    }
}

/// The rows that a wall fills.
pub fn wall_rows(inverse_depth: f32, size: ScreenSize) -> Range<usize> {
    let (height, wall) = (size.height as f32, inverse_depth * size.width as f32);
    ((height - wall) / 2.0) as usize..(((height + wall) / 2.0) as usize).min(size.height)
}

/// The entry of [`GLYPHS`] or [`TINTS`] that a wall is drawn with.
pub fn shade(shades: &[u8], inverse_depth: f32) -> u8 {
    shades[((inverse_depth * shades.len() as f32) as usize).min(shades.len() - 1)]
}
