//! Saves what the server drew: one frame as a picture, or all of them for `asciinema play`.

use std::io::{self, Write};

use image::Rgb;
use serde_json::json;

use super::canvas::{Canvas, Point, SMALL};
use super::theme;
use crate::maze::perception::Camera;
use crate::screen::Pixel;

const FRAMES_A_SECOND: f64 = 25.0;

/// A frame's pixel buffer: each pixel of the camera as a block of its own colour, the size of a
/// character, and the label and the GPS box as text.
pub fn frame_png(frame: &Camera) -> anyhow::Result<Vec<u8>> {
    let (size, width, height) =
        (frame.size, SMALL.character_size.width, SMALL.character_size.height);
    // The backdrop is not black, since some walls are.
    let mut canvas =
        Canvas::new(size.width as u32 * width, size.height as u32 * height, theme::PANEL);
    for ((row, column), pixel) in frame.pixels.indexed_iter().filter(|(_, p)| p.is_drawn()) {
        let corner = Point::new(column as i32 * width as i32, row as i32 * height as i32);
        let (colour, half) = (pixel.colour.map_or(theme::TEXT, Rgb), height / 2);
        match if size.camera_rows(column).contains(&row) { '█' } else { pixel.glyph } {
            '█' => canvas.rectangle(corner, width, height, colour),
            '▀' => canvas.rectangle(corner, width, half, colour),
            '▄' => canvas.rectangle(corner + Point::new(0, half as i32), width, half, colour),
            glyph => _ = canvas.text(corner, &glyph.to_string(), SMALL, colour),
        }
    }
    canvas.png()
}

/// Writes frames as asciicast v2, which every player reads.
///
/// The server's own bytes would play as a staircase, since they never return the cursor, and in a
/// fraction of a second. Each frame is drawn afresh instead, which also keeps the server's escape
/// sequences and the flag from the viewer's terminal.
#[derive(Default)]
pub struct Cast {
    frames: u64,
}

impl Cast {
    /// Writes the next frame, and before the first one the file's header.
    pub fn add_frame(&mut self, frame: &Camera, file: &mut dyn Write) -> io::Result<()> {
        if self.frames == 0 {
            // One more row takes the cursor, so that the frame does not scroll.
            let (width, height) = (frame.size.width, frame.size.height + 1);
            let title = "mazebot replay";
            writeln!(
                file,
                "{}",
                json!({ "version": 2, "width": width, "height": height, "title": title })
            )?;
        }
        let mut drawing = String::from("\x1b[2J\x1b[H");
        for row in frame.pixels.outer_iter() {
            let mut pen = None;
            for &Pixel { glyph, colour } in row {
                if std::mem::replace(&mut pen, colour) != colour {
                    let rgb = colour.map(|[r, g, b]| format!("\x1b[38;2;{r};{g};{b}m"));
                    drawing += rgb.as_deref().unwrap_or("\x1b[0m");
                }
                drawing.push(glyph);
            }
            drawing += "\x1b[0m\r\n";
        }
        let time = self.frames as f64 / FRAMES_A_SECOND;
        self.frames += 1;
        writeln!(file, "{}", json!([time, "o", drawing]))
    }
}
