//! Paints the map's layers at any size.

use image::RgbImage;

use super::MapLayers;
use super::viewport::{Framing, Viewport};
use crate::view::canvas::{Canvas, Point};
use crate::view::theme;

/// In pixels a cell. A smaller arrowhead points nowhere.
const LEAST_PIXELS_FOR_AN_ARROWHEAD: i32 = 4;

impl MapLayers {
    pub fn paint(&self, width: u32, height: u32, framing: Framing) -> RgbImage {
        let viewport =
            Viewport::to_fit(self.extent, Point::new(width as i32, height as i32), framing);
        // A shrunken map has no room for walls or marks.
        let is_shrunken = viewport.cells > 1;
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
        let mut dot = |cell, diameter, colour| {
            canvas.disc(viewport.centred(cell, diameter), diameter as u32, colour);
        };
        for &(cell, colour) in self.marks.iter().filter(|_| !is_shrunken) {
            dot(cell, viewport.pixels - viewport.pixels / 6 * 2, colour);
        }
        dot(self.exit, viewport.pixels + viewport.pixels.min(6) / 2 * 2, theme::EXIT);
        if self.player.cell() != self.exit {
            self.paint_player(&mut canvas, &viewport);
        }
        canvas.0
    }

    fn paint_strokes(&self, canvas: &mut Canvas, viewport: &Viewport) {
        let pen = (viewport.pixels * 2 / 5 + 1).min(viewport.pixels);
        let pen = pen + (viewport.pixels - pen) % 2;
        let (pen, aside) =
            if self.rival_strokes.is_empty() { (pen, 0) } else { (pen * 2 / 3, pen / 3) };
        for (strokes, aside) in [(&self.strokes, -aside), (&self.rival_strokes, aside)] {
            for &(step, colour) in strokes {
                let [from, to] =
                    step.map(|cell| viewport.centred(cell, pen) + Point::new_equal(aside));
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
            return canvas.disc(middle - Point::new(1, 1), 3, theme::PLAYER);
        }
        let least = (canvas.0.width() as f32 / 40.0).clamp(4.0, 10.0);
        let length = (0.6 * pixels as f32).max(least);
        for side in [-2.5, 2.5] {
            let corners =
                [towards(0.0, length), towards(side, length), towards(0.0, -0.3 * length)];
            canvas.triangle(corners, theme::PLAYER);
        }
    }
}
