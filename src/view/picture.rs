//! Pictures of a run: the explored map as a PNG, the view beside the map as a GIF, and what the
//! server drew as a PNG or as a cast.

use std::io::{self, Write};

use embedded_graphics::geometry::{AnchorY, Point, Size};

use embedded_graphics::primitives::{PointsIter, Rectangle};
use gif::{Encoder, Extension, Frame, Repeat};
use image::{Rgb, RgbImage};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::canvas::{Canvas, LARGE, SMALL};
use super::map::Framing;
use super::painter::Painter;
use super::scene::Scene;
use super::theme::{self, Colour, LegendEntry};
use crate::maze::{Decisions, FrameEvent, Mapper};

/// The explored map with the trail and any `rival`'s, a caption and a legend.
pub fn map_png(scene: &Scene, rival: Option<&Scene>) -> anyhow::Result<Vec<u8>> {
    let map = rival.map_or_else(|| scene.map.clone(), |rival| scene.map.beside(&rival.map));
    // Ten pixels a cell in the original's mazes, and at least four in any.
    let side = 830.max(4 * map.longest_side());
    let corner = Point::new(24, 68);
    let mut canvas = Canvas::new(side + 48, side + 114, theme::BACKDROP);
    let colour = if rival.is_some() { theme::TRAIL } else { theme::TEXT };
    write_caption(&mut canvas, corner.x, scene, colour);
    let mut entries = &theme::LEGEND[..];
    if let Some(rival) = rival {
        write_caption(&mut canvas, corner.x + side as i32 / 2, rival, theme::ROUTE);
        entries = &theme::LEGEND_OF_TWO_RUNS;
    }
    let mut painter = Painter::default();
    canvas.paste(corner, &painter.map(&map, side, side, Framing::Whole));
    write_legend(&mut canvas, corner + Point::new(0, side as i32 + 16), &painter.legend(entries));
    canvas.png()
}

fn write_caption(canvas: &mut Canvas, left: i32, scene: &Scene, colour: Colour) {
    let Scene { position, frame, round_trips, cells_walked, .. } = scene;
    let so_far = format!("At {position}, as of frame {}", frame.number);
    let title = if scene.has_won { "Escaped" } else { &so_far };
    canvas.text(Point::new(left, 18), title, LARGE, colour);
    // A raw dump has frames, but no keys.
    let spent = match scene.keys {
        0 => format!("{} frames", frame.number),
        keys => format!("{keys} keys · {round_trips} round trips"),
    };
    let figures = format!("{spent} · {cells_walked} cells walked");
    canvas.text(Point::new(left, 42), &figures, SMALL, theme::FAINT);
}

/// Writes what the map's colours mean, on one line.
fn write_legend(canvas: &mut Canvas, mut corner: Point, legend: &[LegendEntry]) {
    for &(colour, meaning) in legend {
        let swatch = Rectangle::new(corner + Point::new(0, 2), Size::new_equal(10));
        canvas.fill(swatch.points(), colour);
        corner = canvas.text(corner + Point::new(15, 0), meaning, SMALL, theme::FAINT);
        corner.x += 12;
    }
}

/// A longer run is thinned, which bounds the file's size and the memory that it takes to make.
const MOST_SCENES: usize = 512;
/// In hundredths of a second: 20 frames a second, and a rest on the last.
const DELAY: u16 = 5;
const LAST_DELAY: u16 = 300;

const MARGIN: i32 = 14;
const PANEL_TOP: i32 = 42;
/// Four pixels a cell in the original's mazes.
const MAP_SIDE: i32 = 332;
const PANEL_BOTTOM: i32 = PANEL_TOP + MAP_SIDE;
const CAMERA_WIDTH: i32 = 440;
const WIDTH: i32 = CAMERA_WIDTH + MAP_SIDE + 3 * MARGIN;
const HEIGHT: i32 = PANEL_BOTTOM + 38;
/// The palette index that lets the frame before show through.
const UNCHANGED: u8 = 0;

/// Evenly spaced scenes of a run whose length is not known beforehand.
#[derive(Default)]
pub struct Animation {
    scenes: Vec<Scene>,
    halvings: u32,
    /// It has the hues of every frame, kept or not.
    painter: Painter,
}

impl Animation {
    /// Offers the frame that `run` has just shown.
    pub fn offer(&mut self, run: &Mapper, decisions: &Decisions) {
        let Some(frame) = run.frame() else { return };
        self.painter.hues.learn(frame, run.map().grid());
        let is_kept = |frame: u64, halvings| (frame - 1).trailing_zeros() >= halvings;
        if is_kept(frame.number, self.halvings) {
            self.scenes.extend(Scene::of(run, decisions));
        }
        if self.scenes.len() > self.scenes.last().map_or(0, |it| it.how_many_to_keep(MOST_SCENES)) {
            self.halvings += 1;
            self.scenes.retain(|scene| is_kept(scene.frame.number, self.halvings));
        }
    }

    /// The file, which rests on the `last` scene.
    pub fn gif(&self, last: &Scene) -> anyhow::Result<Vec<u8>> {
        let mut encoder = Encoder::new(Vec::new(), WIDTH as u16, HEIGHT as u16, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        // It names its maker, so that a later output may replace it.
        encoder.write_raw_extension(Extension::Comment.into(), &[b"mazebot"])?;
        let (mut painter, mut shown) = (self.painter.clone(), None);
        let scenes = self.scenes.iter().map(|scene| (scene, DELAY));
        for (scene, delay) in scenes.chain([(last, LAST_DELAY)]) {
            let picture = paint(scene, &mut painter);
            encoder.write_frame(&Frame { delay, ..changes(shown.as_ref(), &picture) })?;
            shown = Some(picture);
        }
        Ok(encoder.into_inner()?)
    }
}

fn paint(scene: &Scene, painter: &mut Painter) -> RgbImage {
    let mut canvas = Canvas::new(WIDTH as u32, HEIGHT as u32, theme::BACKDROP);
    let map_left = CAMERA_WIDTH + 2 * MARGIN;
    let after_title = canvas.text(Point::new(MARGIN, 12), "mazebot", LARGE, theme::TEXT);
    let (activity, colour) = scene.activity();
    canvas.text(after_title + Point::new(MARGIN, 3), activity, SMALL, colour);
    let Scene { frame, cells_walked, position, .. } = scene;
    let figures = format!("frame {:<6} cells walked {cells_walked:<5} at {position}", frame.number);
    canvas.text(Point::new(map_left, 15), &figures, SMALL, theme::FAINT);

    let camera = painter.first_person(scene, CAMERA_WIDTH as u32, MAP_SIDE as u32);
    canvas.paste(Point::new(MARGIN, PANEL_TOP), &camera);
    canvas.text(Point::new(MARGIN + 8, PANEL_BOTTOM - 20), &scene.label, SMALL, theme::TEXT);
    let map = painter.map(&scene.map, MAP_SIDE as u32, MAP_SIDE as u32, Framing::Known);
    canvas.paste(Point::new(map_left, PANEL_TOP), &map);
    let legend = painter.legend(&theme::LEGEND);
    write_legend(&mut canvas, Point::new(MARGIN, PANEL_BOTTOM + 12), &legend);
    canvas.0
}

/// A frame that holds only the pixels that differ from those `shown`. The encoder in `image`
/// stores every frame whole, which takes several times the space.
fn changes(shown: Option<&RgbImage>, picture: &RgbImage) -> Frame<'static> {
    let (mut palette, mut known) = (theme::BACKDROP.0.to_vec(), FxHashMap::default());
    let index_of = |(x, y, &colour): (u32, u32, &Colour)| {
        if shown.is_some_and(|shown| shown[(x, y)] == colour) {
            return UNCHANGED;
        }
        *known.entry(colour).or_insert_with(|| {
            palette.extend(colour.0);
            u8::try_from(palette.len() / 3 - 1).expect("the theme's shades make under 256 colours")
        })
    };
    let indices: Vec<u8> = picture.enumerate_pixels().map(index_of).collect();
    let (width, height) = (WIDTH as u16, HEIGHT as u16);
    Frame::from_palette_pixels(width, height, indices, palette, Some(UNCHANGED))
}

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::replay::tests::{replay, walk};

    #[test]
    fn a_long_run_is_thinned_evenly() {
        let (mut run, mut animation) =
            (replay(&walk("19x14", &[b'd'; 1300])), Animation::default());
        while run.next().is_some() {
            animation.offer(run.mapper(), &Decisions::default());
        }
        assert!(animation.scenes.iter().map(|it| it.frame.number).eq((1..=1301).step_by(4)));
    }
}
