//! Pictures of a run, as the bytes of PNG and GIF files.

mod animation;
mod still;

use std::io::Cursor;

use image::{ImageFormat, ImageResult, Rgb, RgbImage};

use super::canvas::{Canvas, Point, SMALL};
use super::{Scene, theme};
use crate::maze::file::decode_image;
use crate::maze::perception::Camera;
pub use animation::Animation;

/// The explored map with the trail and any `rival`'s, a caption and a legend.
pub fn map_png(scene: &Scene, rival: Option<&Scene>) -> ImageResult<Vec<u8>> {
    png(&still::paint(scene, rival))
}

/// A frame's pixel buffer: each pixel of the camera as a block of its own colour, the size of a
/// character, and the label and the GPS box as text.
pub fn frame_png(frame: &Camera) -> ImageResult<Vec<u8>> {
    let (size, width, height) =
        (frame.size(), SMALL.character_size.width, SMALL.character_size.height);
    // The backdrop is not black, since some walls are.
    let mut canvas =
        Canvas::new(size.width as u32 * width, size.height as u32 * height, theme::PANEL);
    for ((row, column), pixel) in frame.pixels().indexed_iter().filter(|(_, p)| p.is_drawn()) {
        let corner = Point::new(column as i32 * width as i32, row as i32 * height as i32);
        let (colour, half) = (pixel.colour.map_or(theme::TEXT, Rgb), height / 2);
        match if size.camera_rows(column).contains(&row) { '█' } else { pixel.glyph } {
            '█' => canvas.rectangle(corner, width, height, colour),
            '▀' => canvas.rectangle(corner, width, half, colour),
            '▄' => canvas.rectangle(corner + Point::new(0, half as i32), width, half, colour),
            glyph => _ = canvas.text(corner, &glyph.to_string(), SMALL, colour),
        }
    }
    png(&canvas.0)
}

/// Whether a file is one of these pictures. A dark one could otherwise pass for a maze's walls.
pub fn is_ours(file: &[u8]) -> bool {
    let is_backdrop = |colour: &Rgb<u8>| [theme::BACKDROP, theme::PANEL].contains(colour);
    decode_image(file).is_ok_and(|picture| picture.into_rgb8().pixels().any(is_backdrop))
}

pub(super) fn png(picture: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png)?;
    Ok(file.into_inner())
}

/// Writes what the map's colours mean, on one line.
fn write_legend(canvas: &mut Canvas, mut corner: Point, legend: &[theme::LegendEntry]) {
    for &(colour, meaning) in legend {
        canvas.rectangle(corner + Point::new(0, 2), 10, 10, colour);
        corner = canvas.text(corner + Point::new(15, 0), meaning, SMALL, theme::FAINT);
        corner.x += 12;
    }
}
