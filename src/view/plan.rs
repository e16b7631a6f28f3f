//! A whole maze as it was read, with its ends and shortest route.

use image::{Rgb, RgbImage};

use super::canvas::Canvas;
use super::theme::{self, Colour};
use crate::maze::{Cell, Drawing, Grid, Terrain};

/// Up to this width, square cells of two characters fit a terminal of 80 columns.
const WIDEST_FOR_SQUARE_CELLS: i32 = 38;
const PICTURE_SIDE: i32 = 830;

/// How a cell is drawn: as two characters, and in a picture.
type Square = (&'static str, Colour);

/// A maze as `mazebot map` shows it.
pub struct Plan<'a> {
    /// The length of the shortest route.
    pub steps: Option<usize>,
    drawing: &'a Drawing,
    squares: Grid<Square>,
}

impl<'a> Plan<'a> {
    /// With its shortest route, if it has ends and one leads between them.
    pub fn of(drawing: &'a Drawing) -> Self {
        let mut squares = drawing.terrain.map(|terrain| match terrain {
            Terrain::Wall => ("██", theme::BACKDROP),
            Terrain::Unknown => ("░░", theme::BACKDROP),
            Terrain::Floor => ("  ", Rgb([255; 3])),
        });
        let ends = drawing.ends().ok();
        let route = ends.and_then(|ends| drawing.route(ends));
        route.iter().flatten().for_each(|&cell| squares[cell] = ("· ", theme::TRAIL));
        if let Some([start, exit]) = ends {
            squares[start] = ("S ", Rgb([40, 190, 80]));
            squares[exit] = ("E ", Rgb([225, 50, 50]));
        }
        Self { steps: route.map(|route| route.len() - 1), drawing, squares }
    }

    /// The drawing between rulers, and below it what was read. A generated maze has a `seed`.
    pub fn text(&self, seed: Option<u64>) -> String {
        let (width, height) = (self.squares.width(), self.squares.height());
        let columns = if width <= WIDEST_FOR_SQUARE_CELLS { 2 } else { 1 };
        let glyphs = |x, y| self.squares[Cell::new(x, y)].0.chars().take(columns);
        let ruler: String =
            (0..width).step_by(5).map(|x| format!("{x:<0$}", 5 * columns)).collect();
        let mut lines = vec![format!("    {}", ruler.trim_end())];
        for y in 0..height {
            let row: String = (0..width).flat_map(|x| glyphs(x, y)).collect();
            lines.push(format!("{y:>3} {row}").trim_end().to_owned());
        }
        let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        lines.push(format!("\nkind      {}{seed}", self.drawing.kind));
        lines.push(format!("size      {width} by {height} cells"));
        if let Ok(ends) = self.drawing.ends() {
            for (name, cell) in ["start", "exit"].into_iter().zip(ends) {
                let room = self.drawing.room_at(cell).map(|room| format!(", which is room {room}"));
                lines.push(format!("{name:<10}{cell}{}", room.unwrap_or_default()));
            }
            let steps = self.steps.map_or("no route".into(), |steps| format!("{steps} steps"));
            lines.push(format!("shortest  {steps}"));
        }
        lines.extend(self.drawing.notes.iter().map(|note| format!("note      {note}")));
        lines.join("\n")
    }

    /// Dark walls on white, from green to red, so that the picture is itself a maze file.
    pub fn png(&self) -> anyhow::Result<Vec<u8>> {
        let (width, height) = (self.squares.width(), self.squares.height());
        let scale = (PICTURE_SIDE / width.max(height)).clamp(2, 24);
        let colour = |x, y| self.squares[Cell::new(x as i32 / scale, y as i32 / scale)].1;
        Canvas(RgbImage::from_fn((width * scale) as u32, (height * scale) as u32, colour)).png()
    }
}
