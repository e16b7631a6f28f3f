//! From the screen to what it means: prompts, frames and the win.
//!
//! A frame is found by its GPS box, which also tells the screen's size. The box is read at once,
//! and the 3D view on demand:
//!
//! | from | comes |
//! | --- | --- |
//! | the GPS box | a [`Gps`]: the position, the exit, the arrow and the local map |
//! | the view, by halves | the [`Balance`] of wall pixels |
//! | the view, by columns | a [`Depth`]: the range of distances that fits the wall's height, glyph and tint |
//!
//! ```
//! use mazebot::maze::perception::{Reader, ScreenEvent};
//! use mazebot::{Cell, Family, Game, MazeGame, Motion};
//!
//! let mut game = MazeGame::new(Family::HuntAndKill.generate(3, 0), Motion::EXACT, 0);
//! let mut output = Vec::new();
//! game.answer(&mut &b"40\n"[..], &mut Vec::new());
//! game.answer(&mut &b"20\n"[..], &mut output);
//!
//! let event = Reader::default().next_event(&mut &output[..]);
//! let Some(ScreenEvent::Frame(seen)) = event else { panic!("no frame") };
//! assert_eq!((seen.shown_position(), seen.exit), (Some(Cell::new(1, 1)), Cell::new(5, 5)));
//! ```

mod camera;
mod gps;
mod reader;

use std::ops::Range;
use std::sync::Arc;

use crate::maze::geometry::{Cell, ScreenSize};
use crate::screen::{Pixel, Screen, Stroke};
pub use camera::{Balance, Camera, Depth, RowWeights, Silhouette};
pub use gps::{Gps, Terrain};
pub use reader::{Reader, ScreenEvent};

const BORDER: &str = "+----------------+";
const LABEL: &str = "[ SANTA CAM ]";

/// All that one frame tells.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// There is none if the GPS box is blank or ignored.
    pub gps: Option<Gps>,
    /// From the box's `end:` line, which is always read.
    pub exit: Cell,
    /// The 3D view.
    pub camera: Camera,
}

impl Observation {
    /// The position in the GPS box, even if the box is ignored. Returns `None` if it is blank.
    pub fn shown_position(&self) -> Option<Cell> {
        gps::coordinates(&self.camera, gps::POSITION)
    }
}

/// Where a frame lies on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Area {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Area {
    /// The area from the screen's corner to the end of a box's border, if `stroke` drew one.
    #[inline]
    fn up_to_border(screen: &Screen, stroke: &Stroke) -> Option<Self> {
        let row = screen.row(stroke.row);
        let drawn = row.get(stroke.columns.start..stroke.columns.end.min(row.len()))?;
        let length = if screen.is_full_screen() {
            // A neighbouring pane may be drawn in the same stroke.
            find(drawn, BORDER)? + BORDER.len()
        } else {
            // A saved dump may have gained trailing spaces.
            let length = drawn.iter().rposition(|pixel| pixel.is_drawn())? + 1;
            spells(&drawn[length.checked_sub(BORDER.len())?..], BORDER).then_some(length)?
        };
        Some(Self { rows: 0..stroke.row + 1, columns: 0..stroke.columns.start + length })
    }

    /// Leaves out what lies above and left of the label, if that is not in the top row.
    fn shrunk_to_frame(self, screen: &Screen) -> Self {
        if self.rows.len() <= ScreenSize::GPS_BOX.height || find(screen.row(0), LABEL).is_some() {
            return self;
        }
        self.gps_box(screen).and_then(|gps_box| gps_box.extended_to_label(screen)).unwrap_or(self)
    }

    /// The GPS box in this area's bottom right corner, if its outline is whole.
    fn gps_box(&self, screen: &Screen) -> Option<Self> {
        let top = self.rows.end.checked_sub(ScreenSize::GPS_BOX.height)?;
        let left = self.columns.end.checked_sub(ScreenSize::GPS_BOX.width)?;
        let shows =
            |row, column, text| screen.row(row).get(column..).is_some_and(|p| spells(p, text));
        let has_sides = |row| shows(row, left + 1, "|") && shows(row, self.columns.end - 1, "|");
        let is_whole = (top + 1..self.rows.end - 1).all(has_sides)
            && shows(self.rows.end - 1, left + 1, BORDER)
            // The label may push the top border to the right.
            && find(screen.row(top), BORDER).is_some();
        is_whole.then_some(Self { rows: top..self.rows.end, columns: left..self.columns.end })
    }

    /// This GPS box's whole frame. Returns `None` if the label that starts it has scrolled away.
    fn extended_to_label(&self, screen: &Screen) -> Option<Self> {
        let label_in = |row| {
            let pixels = screen.row(row);
            let left = find(&pixels[..pixels.len().min(self.columns.start + LABEL.len())], LABEL)?;
            Some(Self { rows: row..self.rows.end, columns: left..self.columns.end })
        };
        // Anything above an earlier box belongs to an earlier frame.
        let is_earlier = |row| row < self.rows.start && find(screen.row(row), BORDER).is_some();
        let rows = (0..=self.rows.start).rev().take_while(|&row| !is_earlier(row));
        rows.filter_map(label_in).next().filter(|area| area.size().is_some())
    }

    fn overlaps(&self, stroke: &Stroke) -> bool {
        let Range { start, end } = stroke.columns;
        self.rows.contains(&stroke.row) && start.max(self.columns.start) < end.min(self.columns.end)
    }

    /// Reads the frame that fills this area. Returns `None` if it is garbled.
    fn observe(&self, screen: &Screen, ignores_gps: bool) -> Option<Arc<Observation>> {
        let size = self.size()?;
        let pixels = screen.pixels(self.rows.clone(), self.columns.clone());
        let camera = Camera { size, pixels, has_exact_colours: !screen.uses_palette() };
        let is_unread = ignores_gps || gps::is_blank(&camera);
        let gps = if is_unread { None } else { Some(Gps::read(&camera)?) };
        let exit =
            gps.as_ref().map(|it| it.exit).or_else(|| gps::coordinates(&camera, gps::EXIT))?;
        Some(Arc::new(Observation { gps, exit, camera }))
    }

    fn size(&self) -> Option<ScreenSize> {
        ScreenSize::new(self.columns.len(), self.rows.len()).ok()
    }
}

/// The column at which `pixels` last show the ASCII `text`.
fn find(pixels: &[Pixel], text: &str) -> Option<usize> {
    pixels.windows(text.len()).rposition(|window| spells(window, text))
}

/// Whether `pixels` start with the ASCII `text`.
fn spells(pixels: &[Pixel], text: &str) -> bool {
    pixels.len() >= text.len()
        && pixels.iter().zip(text.bytes()).all(|(pixel, byte)| pixel.glyph == char::from(byte))
}
