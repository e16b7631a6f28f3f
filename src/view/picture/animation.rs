//! The camera and the map side by side, as a GIF.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use image::RgbImage;

use super::write_legend;
use crate::maze::mapper::Mapper;
use crate::view::canvas::{Canvas, LARGE, Point, SMALL};
use crate::view::first_person::{RAYS, WallHues};
use crate::view::map::Framing;
use crate::view::painter::Painter;
use crate::view::theme::{self, Colour};
use crate::view::{Overlays, Scene};

/// A longer run is thinned, which bounds the file's size and the memory that it takes to make.
const MOST_SCENES: usize = 512;
const MOST_BYTES: usize = 48 << 20;
/// In hundredths of a second: 20 frames a second, and a rest on the last.
const DELAY: u16 = 5;
const LAST_DELAY: u16 = 300;

const MARGIN: i32 = 14;
const PANEL_TOP: i32 = 42;
/// Four pixels a cell in the original's mazes.
const MAP_SIDE: i32 = 332;
const CAMERA_WIDTH: i32 = RAYS as i32;
const WIDTH: i32 = CAMERA_WIDTH + MAP_SIDE + 3 * MARGIN;
const HEIGHT: i32 = PANEL_TOP + MAP_SIDE + 38;
/// The palette index that lets the frame before show through.
const UNCHANGED: u8 = 0;

/// Evenly spaced scenes of a run whose length is not known beforehand.
#[derive(Default)]
pub struct Animation {
    overlays: Overlays,
    scenes: Vec<Scene>,
    bytes: usize,
    halvings: u32,
    /// From every frame, kept or not.
    hues: WallHues,
}

impl Animation {
    pub fn new(overlays: Overlays) -> Self {
        Self { overlays, ..Self::default() }
    }

    /// Offers the frame that `run` has just shown.
    pub fn offer(&mut self, run: &Mapper) {
        self.hues.add(&WallHues::in_view(run));
        if (run.counters().frames - 1).trailing_zeros() < self.halvings {
            return;
        }
        self.scenes
            .extend(Scene::of(run, self.overlays).inspect(|scene| self.bytes += scene.bytes()));
        if self.scenes.len() > MOST_SCENES || self.bytes > MOST_BYTES {
            self.halvings += 1;
            self.scenes.retain(|scene| (scene.frame() - 1).trailing_zeros() >= self.halvings);
            self.bytes = self.scenes.iter().map(Scene::bytes).sum();
        }
    }

    /// The file, which rests on the end of `run`. It is empty if no frame came.
    pub fn gif(&self, run: &Mapper) -> Result<Vec<u8>, EncodingError> {
        let Some(last) = &Scene::of(run, self.overlays) else { return Ok(Vec::new()) };
        let mut encoder = Encoder::new(Vec::new(), WIDTH as u16, HEIGHT as u16, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let (mut painter, mut shown) = (Painter::default(), None);
        painter.hues.add(&self.hues);
        let scenes = self.scenes.iter().map(|scene| (scene, DELAY));
        for (scene, delay) in scenes.chain([(last, LAST_DELAY)]) {
            let picture = paint(scene, &mut painter);
            encoder.write_frame(&Frame { delay, ..changes(shown.as_ref(), &picture) })?;
            shown = Some(picture);
        }
        encoder.into_inner()
    }
}

fn paint(scene: &Scene, painter: &mut Painter) -> RgbImage {
    let mut canvas = Canvas::new(WIDTH as u32, HEIGHT as u32, theme::BACKDROP);
    let map_left = CAMERA_WIDTH + 2 * MARGIN;
    let after_title = canvas.text(Point::new(MARGIN, 12), "mazebot", LARGE, theme::TEXT);
    let note = scene.win.as_deref().map(|flag| (flag, theme::EXIT));
    if let Some((note, colour)) = note.or(scene.reason().map(|why| (why, theme::FAINT))) {
        let note = String::from_iter(note.chars().take(52));
        canvas.text(after_title + Point::new(MARGIN, 3), &note, SMALL, colour);
    }
    let figures = format!("frame {:<6} cells walked {:<5}", scene.frame(), scene.cells_walked);
    let figures = format!("{figures} at {}", scene.position);
    canvas.text(Point::new(map_left, 15), &figures, SMALL, theme::FAINT);

    let camera = painter.first_person(scene, CAMERA_WIDTH as u32, MAP_SIDE as u32);
    canvas.paste(Point::new(MARGIN, PANEL_TOP), &camera);
    let label = &scene.first_person.label;
    canvas.text(Point::new(MARGIN + 8, PANEL_TOP + MAP_SIDE - 20), label, SMALL, theme::TEXT);
    let map = painter.map(&scene.map, MAP_SIDE as u32, MAP_SIDE as u32, Framing::Known);
    canvas.paste(Point::new(map_left, PANEL_TOP), &map);
    let legend = painter.legend(&theme::LEGEND);
    write_legend(&mut canvas, Point::new(MARGIN, PANEL_TOP + MAP_SIDE + 12), &legend);
    canvas.0
}

/// A frame that holds only the pixels that differ from those `shown`. The encoder in `image`
/// stores every frame whole, which takes several times the space.
fn changes(shown: Option<&RgbImage>, picture: &RgbImage) -> Frame<'static> {
    let mut palette = vec![theme::BACKDROP];
    let mut latest = None;
    let indices = picture.enumerate_pixels().map(|(x, y, &colour)| match latest {
        _ if shown.is_some_and(|shown| shown[(x, y)] == colour) => UNCHANGED,
        Some((same, index)) if same == colour => index,
        _ => latest.insert((colour, index_of(colour, &mut palette))).1,
    });
    let indices = Vec::from_iter(indices);
    let palette = Vec::from_iter(palette.iter().flat_map(|colour| colour.0));
    let (width, height) = (WIDTH as u16, HEIGHT as u16);
    let frame = Frame::from_palette_pixels(width, height, indices, palette, Some(UNCHANGED));
    Frame { dispose: DisposalMethod::Keep, ..frame }
}

fn index_of(colour: Colour, palette: &mut Vec<Colour>) -> u8 {
    let index = (1..palette.len()).find(|&index| palette[index] == colour).unwrap_or_else(|| {
        palette.push(colour);
        palette.len() - 1
    });
    u8::try_from(index).expect("the theme and the camera's shades make under 256 colours")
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
            animation.offer(&run.mapper());
        }
        assert!(animation.scenes.iter().map(Scene::frame).eq((1..=1301).step_by(4)));
    }
}
