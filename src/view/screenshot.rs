//! Saves what the server drew: one frame as a picture, or all of them for `asciinema play`.

use std::io::{self, Write};

use embedded_graphics::geometry::{AnchorY, Point, Size};
use embedded_graphics::primitives::{PointsIter, Rectangle};
use image::Rgb;
use serde_json::json;

use super::canvas::{Canvas, SMALL};
use super::scene::Scene;
use super::theme;
use crate::maze::mapper::FrameEvent;

const FRAMES_A_SECOND: f64 = 25.0;

/// A frame's pixel buffer: each pixel of the camera as a block of its own colour, the size of a
/// character, and the label and the GPS box as text.
pub fn frame_png(scene: &Scene) -> anyhow::Result<Vec<u8>> {
    let frame = &scene.frame.seen.camera;
    let (size, Size { width, height }) = (frame.size, SMALL.character_size);
    // The backdrop is not black, since some walls are.
    let mut canvas =
        Canvas::new(size.width as u32 * width, size.height as u32 * height, theme::PANEL);
    for ((row, column), pixel) in frame.pixels.indexed_iter().filter(|(_, p)| p.is_drawn()) {
        let corner = Point::new(column as i32 * width as i32, row as i32 * height as i32);
        let block = Rectangle::new(corner, SMALL.character_size);
        let colour = pixel.colour.map_or(theme::TEXT, Rgb);
        match if size.camera_rows(column).contains(&row) { '█' } else { pixel.glyph } {
            '█' => canvas.fill(block.points(), colour),
            '▀' => canvas.fill(block.resized_height(height / 2, AnchorY::Top).points(), colour),
            '▄' => {
                canvas.fill(block.resized_height(height / 2, AnchorY::Bottom).points(), colour)
            }
            glyph => _ = canvas.text(corner, &glyph.to_string(), SMALL, colour),
        }
    }
    canvas.png()
}

/// Adds `frame` to a `file` in asciicast v2, which every player reads. The first brings the header.
///
/// The server's own bytes would play as a staircase, since they never return the cursor, and in a
/// fraction of a second. Each frame is drawn afresh instead, which also keeps the server's escape
/// sequences and the flag from the viewer's terminal.
pub fn add_to_cast(frame: &FrameEvent, file: &mut dyn Write) -> io::Result<()> {
    let camera = &frame.seen.camera;
    if frame.number == 1 {
        // One more row takes the cursor, so that the frame does not scroll.
        let (width, height) = (camera.size.width, camera.size.height + 1);
        let header =
            json!({ "version": 2, "width": width, "height": height, "title": "mazebot replay" });
        writeln!(file, "{header}")?;
    }
    let mut drawing = String::from("\x1b[2J\x1b[H");
    for row in camera.pixels.outer_iter() {
        let mut pen = None;
        for pixel in row {
            if std::mem::replace(&mut pen, pixel.colour) != pixel.colour {
                let rgb = pen.map(|[r, g, b]| format!("\x1b[38;2;{r};{g};{b}m"));
                drawing += rgb.as_deref().unwrap_or("\x1b[0m");
            }
            drawing.push(pixel.glyph);
        }
        drawing += "\x1b[0m\r\n";
    }
    writeln!(file, "{}", json!([(frame.number - 1) as f64 / FRAMES_A_SECOND, "o", drawing]))
}
