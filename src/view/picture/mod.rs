//! Pictures of a run, as the bytes of PNG and GIF files.

mod animation;
mod poster;

use std::io::Cursor;

use image::{ImageFormat, ImageResult, Rgb, RgbImage};

use super::canvas::{Canvas, Point, SMALL};
use super::{Scene, theme};
use crate::screen::Pixel;
use crate::sense::Camera;
pub use animation::Reel;

/// The explored map with the trail, a caption and a legend.
pub fn map_png(scene: &Scene) -> ImageResult<Vec<u8>> {
    png(&poster::paint(scene))
}

/// A frame's pixel buffer, each pixel as a square of its own colour.
pub fn frame_png(frame: &Camera) -> ImageResult<Vec<u8>> {
    const SIDE: u32 = 8;
    let (size, pixels) = (frame.size(), frame.pixels());
    png(&RgbImage::from_fn(size.width as u32 * SIDE, size.height as u32 * SIDE, |x, y| {
        match pixels[((y / SIDE) as usize, (x / SIDE) as usize)] {
            // Not black, since some walls are.
            Pixel::BLANK => theme::PANEL,
            drawn => drawn.colour.map_or(theme::TEXT, Rgb),
        }
    }))
}

fn png(picture: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png)?;
    Ok(file.into_inner())
}

/// Writes what the map's colours mean, on one line.
fn write_legend(canvas: &mut Canvas, mut corner: Point) {
    for (colour, meaning) in theme::LEGEND {
        canvas.rectangle(corner + Point::new(0, 2), 10, 10, colour);
        corner = canvas.text(corner + Point::new(15, 0), meaning, SMALL, theme::FAINT);
        corner.x += 16;
    }
}
