//! Paints the map's layers at any size.

use embedded_graphics::prelude::Point;
use embedded_graphics::primitives::{Circle, PointsIter, Triangle};
use image::RgbImage;

use super::MapLayers;
use crate::maze::geometry::{self, Cell};
use crate::view::canvas::Canvas;
use crate::view::theme;

/// In pixels a cell. A smaller arrowhead points nowhere.
const LEAST_PIXELS_FOR_AN_ARROWHEAD: i32 = 4;
/// With one pixel a cell, a terminal's half blocks make the corridors hard to follow.
const LEAST_PIXELS_TO_FOLLOW: i32 = 2;
/// The first frames show too few cells to be worth the whole picture.
const LEAST_CELLS_ACROSS: i32 = 14;

/// Which part of the maze fills the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// What is known, or the part of it around the player if that would be too small.
    FollowPlayer,
    /// What is known, however small.
    Known,
    /// All the way to the exit.
    Whole,
}

/// A scale of so many `pixels` to so many `cells`, one of which is 1.
struct Viewport {
    pixels: i32,
    cells: i32,
    /// Where cell (0,0) lies in the picture.
    origin: Point,
}

impl Viewport {
    /// Fits the part of `map` that `framing` asks for into a `room` of so many pixels.
    fn to_fit(map: &MapLayers, room: Point, framing: Framing) -> Self {
        let (maze, player) = (Point::from(map.size()), map.player.cell());
        let whole = (Point::zero(), maze);
        let (corner, size) = if framing == Framing::Whole { whole } else { map.known_part() };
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

    fn cell_at(&self, pixel: Point) -> Cell {
        let Point { x, y } = pixel - self.origin;
        let along = |offset: i32| offset.div_euclid(self.pixels) * self.cells + self.cells / 2;
        Cell::new(along(x), along(y))
    }

    /// The top left corner of a square of that `side` in the middle of `cell`.
    fn centred(&self, cell: Cell, side: i32) -> Point {
        let corner = Point::new(cell.x, cell.y) * self.pixels / self.cells;
        self.origin + corner + Point::new_equal((self.pixels - side) / 2)
    }

    fn pixel_at(&self, (x, y): geometry::Point) -> Point {
        let scale = self.pixels as f32 / self.cells as f32;
        self.origin + Point::new((x * scale) as i32, (y * scale) as i32)
    }
}

impl MapLayers {
    /// The part that `framing` asks for, in so many pixels.
    pub fn paint(&self, width: u32, height: u32, framing: Framing) -> RgbImage {
        let room = Point::new(width as i32, height as i32);
        let viewport @ Viewport { pixels, cells, .. } = Viewport::to_fit(self, room, framing);
        // A shrunken map has no room for walls or marks.
        let is_shrunken = cells > 1;
        let mut canvas = Canvas(RgbImage::from_fn(width, height, |x, y| {
            match self.terrain.get(viewport.cell_at(Point::new(x as i32, y as i32))) {
                Some(theme::WALL | theme::VIRTUAL_WALL) if is_shrunken => theme::FLOOR,
                colour => colour.unwrap_or(theme::BACKDROP),
            }
        }));
        for &[from, to] in &self.rays {
            canvas.line(viewport.pixel_at(from), viewport.pixel_at(to), 1, theme::IN_VIEW);
        }
        self.paint_strokes(&mut canvas, &viewport);
        let dot = |cell, size| Circle::new(viewport.centred(cell, size), size as u32).points();
        for &(cell, colour) in self.marks.iter().filter(|_| !is_shrunken) {
            canvas.fill(dot(cell, pixels - pixels / 6 * 2), colour);
        }
        canvas.fill(dot(self.exit, pixels + pixels.min(6) / 2 * 2), theme::EXIT);
        if self.player.cell() != self.exit {
            self.paint_player(&mut canvas, &viewport);
        }
        canvas.0
    }

    /// The top left corner and the size of what is known, the player's cell included.
    fn known_part(&self) -> (Point, Point) {
        let player = Point::new(self.player.cell().x, self.player.cell().y);
        // The exit is known to be floor long before anything near it is.
        let is_known = |&cell: &Cell| self.terrain[cell] != theme::UNKNOWN && cell != self.exit;
        let known = || self.terrain.cells().filter(is_known).map(|cell| Point::new(cell.x, cell.y));
        let first = known().fold(player, Point::component_min);
        let last = known().fold(player, Point::component_max);
        (first, last - first + Point::new(1, 1))
    }

    fn paint_strokes(&self, canvas: &mut Canvas, viewport: &Viewport) {
        let pen = (viewport.pixels * 2 / 5 + 1).min(viewport.pixels);
        let pen = pen + (viewport.pixels - pen) % 2;
        let (pen, aside) =
            if self.rival_trail.is_empty() { (pen, 0) } else { (pen * 2 / 3, pen / 3) };
        for (line, aside) in [(&self.trail, -aside), (&self.route, 0), (&self.rival_trail, aside)] {
            for &(step, colour) in line {
                let [from, to] = step.map(|it| viewport.centred(it, pen) + Point::new_equal(aside));
                canvas.line(from, to, pen as u32, colour);
            }
        }
    }

    /// An arrowhead, or on a small map a dot with a line ahead of it.
    fn paint_player(&self, canvas: &mut Canvas, viewport: &Viewport) {
        let (pixels, pose) = (viewport.pixels, self.player);
        let middle = viewport.pixel_at((pose.x, pose.y));
        let towards = |turn: f32, length: f32| {
            let (south, east) = (pose.heading + turn).sin_cos();
            middle + Point::new((east * length).round() as i32, (south * length).round() as i32)
        };
        if pixels < LEAST_PIXELS_FOR_AN_ARROWHEAD {
            canvas.line(middle, towards(0.0, 3.0), 1, theme::PLAYER);
            return canvas.fill(Circle::with_center(middle, 3).points(), theme::PLAYER);
        }
        let least = (canvas.0.width() as f32 / 40.0).clamp(4.0, 10.0);
        let length = (0.6 * pixels as f32).max(least);
        let (tip, notch) = (towards(0.0, length), towards(0.0, -0.3 * length));
        canvas.fill(Triangle::new(tip, towards(-2.5, length), notch).points(), theme::PLAYER);
        canvas.fill(Triangle::new(tip, towards(2.5, length), notch).points(), theme::PLAYER);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::geometry::{Grid, Pose};

    #[test]
    fn the_known_part_fills_the_picture_until_it_would_be_too_small() {
        let player = Cell::new(59, 5);
        let fit = |corner, size, framing| {
            let is_known = |cell: Cell| (corner..corner + size).contains(&cell.x) && cell.y < 9;
            let colour = |cell| if is_known(cell) { theme::FLOOR } else { theme::UNKNOWN };
            let map = MapLayers {
                terrain: Grid::from_fn(83, 83, colour),
                rays: Vec::new(),
                trail: Vec::new(),
                route: Vec::new(),
                rival_trail: Vec::new(),
                marks: Vec::new(),
                exit: Cell::new(81, 81),
                player: Pose::starting_in(player),
            };
            let viewport = Viewport::to_fit(&map, Point::new(80, 80), framing);
            assert!((0..80).contains(&viewport.centred(player, 1).x));
            (viewport.pixels, viewport.cells)
        };
        assert_eq!(fit(40, 20, Framing::FollowPlayer), (4, 1));
        assert_eq!(fit(0, 60, Framing::FollowPlayer), (2, 1));
        assert_eq!(fit(0, 60, Framing::Known), (1, 1));
        assert_eq!(fit(40, 20, Framing::Whole), (1, 2));
    }
}
