//! Where the maze's cells lie in a picture.

use crate::maze::geometry::{self, Cell};
use crate::view::canvas::Point;

/// With one pixel a cell, a terminal's half blocks make the corridors hard to follow.
const LEAST_PIXELS_TO_FOLLOW: i32 = 2;
/// The first frames show too few cells to be worth the whole picture.
const LEAST_CELLS_ACROSS: i32 = 14;

/// Which part of the maze fills the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Framing {
    /// What is known, or the part of it around the player if that would be too small.
    #[default]
    FollowPlayer,
    /// What is known, however small.
    Known,
    /// All the way to the exit.
    Whole,
}

/// The parts of a maze that a picture may be fitted to, in cells.
#[derive(Clone, Copy)]
pub struct Extent {
    pub maze: Point,
    /// The top left corner of what is known, and its size.
    pub known: (Point, Point),
    pub player: Cell,
}

/// A scale of so many `pixels` to so many `cells`, one of which is 1.
pub struct Viewport {
    pub pixels: i32,
    pub cells: i32,
    /// Where cell (0,0) lies in the picture.
    origin: Point,
}

impl Viewport {
    /// For a `room` of so many pixels.
    pub fn to_fit(extent: Extent, room: Point, framing: Framing) -> Self {
        let Extent { maze, known, player } = extent;
        let (corner, size) = if framing == Framing::Whole { (Point::zero(), maze) } else { known };
        let size = size.component_max(Point::new_equal(LEAST_CELLS_ACROSS)).component_min(maze);
        let fit = room.component_div(size);
        let excess = (size - Point::new(1, 1)).component_div(room.component_max(Point::new(1, 1)));
        let (pixels, cells) = match framing {
            Framing::FollowPlayer => (fit.x.min(fit.y).max(LEAST_PIXELS_TO_FOLLOW), 1),
            _ => (fit.x.min(fit.y).max(1), excess.x.max(excess.y) + 1),
        };
        let place = |axis: usize, player: i32| match room[axis] - maze[axis] * pixels / cells {
            spare @ 0.. => spare / 2,
            // The corner is held still, since a centred map would shift with each cell learned.
            lacking if size[axis] * pixels / cells <= room[axis] => {
                (-corner[axis] * pixels / cells).max(lacking)
            }
            lacking => ((room[axis] / 2 / pixels - player) * pixels).clamp(lacking, 0),
        };
        Self { pixels, cells, origin: Point::new(place(0, player.x), place(1, player.y)) }
    }

    pub fn cell_at(&self, pixel: Point) -> Cell {
        let Point { x, y } = pixel - self.origin;
        let along = |offset: i32| offset.div_euclid(self.pixels) * self.cells + self.cells / 2;
        Cell::new(along(x), along(y))
    }

    /// The top left corner of a square of that `side` in the middle of `cell`.
    pub fn centred(&self, cell: Cell, side: i32) -> Point {
        let corner = Point::new(cell.x, cell.y) * self.pixels / self.cells;
        self.origin + corner + Point::new_equal((self.pixels - side) / 2)
    }

    pub fn pixel_at(&self, (x, y): geometry::Point) -> Point {
        let scale = self.pixels as f32 / self.cells as f32;
        self.origin + Point::new((x * scale) as i32, (y * scale) as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_part_fills_the_picture_until_it_would_be_too_small() {
        let player = Cell::new(59, 5);
        let fit = |corner, size, framing| {
            let known = (Point::new(corner, 0), Point::new(size, 9));
            let extent = Extent { maze: Point::new(83, 83), known, player };
            let viewport = Viewport::to_fit(extent, Point::new(80, 80), framing);
            assert!((0..80).contains(&viewport.centred(player, 1).x));
            (viewport.pixels, viewport.cells)
        };
        assert_eq!(fit(40, 20, Framing::FollowPlayer), (4, 1));
        assert_eq!(fit(0, 60, Framing::FollowPlayer), (2, 1));
        assert_eq!(fit(0, 60, Framing::Known), (1, 1));
        assert_eq!(fit(40, 20, Framing::Whole), (1, 2));
    }
}
