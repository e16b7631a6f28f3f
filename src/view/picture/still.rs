//! The explored map, as one large picture.

use image::RgbImage;

use super::write_legend;
use crate::view::canvas::{Canvas, LARGE, Point, SMALL};
use crate::view::map::Framing;
use crate::view::painter::Painter;
use crate::view::{Scene, theme};

/// Ten pixels a cell in the original's mazes.
const LEAST_SIDE: u32 = 830;
const MARGIN: i32 = 24;
const CAPTION_HEIGHT: i32 = 68;
const LEGEND_HEIGHT: i32 = 46;

pub fn paint(scene: &Scene, rival: Option<&Scene>) -> RgbImage {
    let map = rival.map_or_else(|| scene.map.clone(), |rival| scene.map.beside(&rival.map));
    let side = LEAST_SIDE.max(4 * map.longest_side()) as i32;
    let (width, height) = (side + 2 * MARGIN, side + CAPTION_HEIGHT + LEGEND_HEIGHT);
    let mut canvas = Canvas::new(width as u32, height as u32, theme::BACKDROP);
    match rival {
        None => write_caption(&mut canvas, MARGIN, scene, theme::TEXT),
        Some(rival) => {
            write_caption(&mut canvas, MARGIN, scene, theme::TRAIL);
            write_caption(&mut canvas, width / 2, rival, theme::ROUTE);
        }
    }
    let mut painter = Painter::default();
    let map = painter.map(&map, side as u32, side as u32, Framing::Whole);
    canvas.paste(Point::new(MARGIN, CAPTION_HEIGHT), &map);
    let entries = if rival.is_some() { &theme::LEGEND_OF_TWO_RUNS[..] } else { &theme::LEGEND };
    let legend = painter.legend(entries);
    write_legend(&mut canvas, Point::new(MARGIN, CAPTION_HEIGHT + side + 16), &legend);
    canvas.0
}

fn write_caption(canvas: &mut Canvas, left: i32, scene: &Scene, colour: theme::Colour) {
    let title = match scene.win {
        Some(_) => "Escaped".to_owned(),
        None => format!("Last seen at {}", scene.position),
    };
    // A raw dump has frames, but no keys.
    let spent = match scene.keys {
        0 => format!("{} frames", scene.frame()),
        keys => format!("{keys} keys · {} round trips", scene.round_trips),
    };
    let figures = format!("{spent} · {} cells walked", scene.cells_walked);
    canvas.text(Point::new(left, 18), &title, LARGE, colour);
    canvas.text(Point::new(left, 42), &figures, SMALL, theme::FAINT);
}
