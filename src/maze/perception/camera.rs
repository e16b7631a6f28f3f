//! The 3D view: how much wall lies on either side of it, and how far off the wall in each column
//! is.

use std::ops::Range;

use ndarray::Array2;

use crate::maze::geometry::{ScreenSize, projection};
use crate::screen::Pixel;

/// One frame's pixel buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The size of the screen.
    pub size: ScreenSize,
    /// The whole frame by row and then column, the label and the GPS box included.
    pub pixels: Array2<Pixel>,
    /// Whether the colours are the server's own, and so tell depth.
    pub(super) has_exact_colours: bool,
}

/// Which rows count towards the [`Balance`], and how much.
#[derive(Clone, Debug, PartialEq)]
pub struct RowWeights {
    /// As shares of the screen's height, from the top.
    pub rows: Range<f64>,
    /// How many times as much the horizon counts as the screen's edge, as a natural logarithm.
    pub horizon_bias: f64,
}

impl RowWeights {
    /// Every row counts, and all alike.
    pub const EVEN: Self = Self { rows: 0.0..1.0, horizon_bias: 0.0 };

    /// What a pixel counts for in that `row` of a screen of that `height`.
    pub fn at(&self, row: usize, height: usize) -> f64 {
        let share = (row as f64 + 0.5) / height as f64;
        let off_horizon = (2.0 * share - 1.0).abs();
        if self.rows.contains(&share) { libm::exp(-self.horizon_bias * off_horizon) } else { 0.0 }
    }
}

/// The weighted count of wall pixels in each half of the view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Balance {
    /// The count in the left half.
    pub left: f64,
    /// The count in the right half.
    pub right: f64,
}

impl Balance {
    /// From -1, with all the wall on the right, to 1, with all of it on the left.
    pub fn lean(self) -> f64 {
        (self.left - self.right) / (self.left + self.right).max(f64::MIN_POSITIVE)
    }
}

/// Which pixels of the 3D view show wall: all that aligning needs of a frame, at a bit a pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Silhouette {
    /// That of the whole screen.
    pub size: ScreenSize,
    /// A bit for each row. No screen has more than 57.
    columns: Vec<u64>,
}

impl Silhouette {
    /// False behind the label and the GPS box.
    pub fn is_wall(&self, row: usize, column: usize) -> bool {
        self.columns[column] >> row & 1 == 1
    }

    /// The rows of `column` that have a twin, which looks equally far to the other side. A pixel
    /// whose twin is behind the label or the GPS box is left out, so that neither tips the balance.
    pub fn paired_rows(&self, column: usize) -> Range<usize> {
        // The view is symmetric about `width / 2`, so the twin of column 0 is off the screen.
        let twin = self.size.width - column;
        if column == 0 || column == twin {
            return 0..0;
        }
        let [own, twins] = [column, twin].map(|column| self.size.camera_rows(column));
        own.start.max(twins.start)..own.end.min(twins.end)
    }

    /// The weighted count of wall pixels in the [paired rows](Self::paired_rows) of each half.
    pub fn balance(&self, weights: &RowWeights) -> Balance {
        let ScreenSize { width, height } = self.size;
        let weight: Vec<f64> = (0..height).map(|row| weights.at(row, height)).collect();
        let count = |column: usize| -> f64 {
            let walls = self.paired_rows(column).filter(|&row| self.is_wall(row, column));
            walls.map(|row| weight[row]).sum()
        };
        let mut balance = Balance::default();
        for column in 1..width.div_ceil(2) {
            balance.left += count(column);
            balance.right += count(width - column);
        }
        balance
    }
}

impl Camera {
    /// Which pixels show wall.
    pub fn silhouette(&self) -> Silhouette {
        let walls = |column| -> u64 {
            let rows = self.size.camera_rows(column);
            rows.filter(|&row| self.pixels[(row, column)].is_drawn()).map(|row| 1_u64 << row).sum()
        };
        Silhouette { size: self.size, columns: (0..self.size.width).map(walls).collect() }
    }

    /// What each of up to `most` evenly spread columns tells about the wall that it looks at.
    pub fn depths(&self, most: usize) -> impl Iterator<Item = Depth> {
        let has_rows = |&column: &usize| !self.size.camera_rows(column).is_empty();
        let columns = (0..self.size.width).filter(has_rows);
        let spacing = columns.clone().count().div_ceil(most).max(1);
        columns.step_by(spacing).map(|column| Depth::read(self, column))
    }
}

/// No column can show that a wall is further off than this.
const FURTHEST: f32 = 0.004;

/// The range in which the inverse depth of one column's wall must lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depth {
    /// The column of the screen.
    pub column: usize,
    /// Which of red (1), green (2) and blue (4) the wall holds, if one shows. No tint changes that.
    pub hue: Option<u8>,
    /// The far end of the range.
    pub least: f32,
    /// Its near end, which is infinite if the wall may touch the camera.
    pub most: f32,
}

impl Depth {
    /// How far the server's arithmetic may put an inverse depth from ours.
    pub(crate) const ROUNDING: f32 = 1e-3;

    /// Reads the depth back from the wall's height, its glyph and its tint.
    fn read(camera: &Camera, column: usize) -> Self {
        let (size, rows) = (camera.size, camera.size.camera_rows(column));
        let mut depth = Self { column, hue: None, least: 0.0, most: f32::INFINITY };
        let top_at = |row: usize| (size.height as f32 - 2.0 * row as f32) / size.width as f32;
        let Some(top) = rows.clone().find(|&row| camera.pixels[(row, column)].is_drawn()) else {
            // Too far off to rise above the GPS box, or to fill any row at all.
            depth.narrow(0.0, top_at(rows.end.min((size.height - 1) / 2)));
            return depth;
        };
        depth.narrow(top_at(top + 1), if top > rows.start { top_at(top) } else { f32::INFINITY });
        let Pixel { glyph, colour } = camera.pixels[(top, column)];
        let [red, green, blue] = colour.unwrap_or([1; 3]).map(|channel| u8::from(channel > 0));
        depth.hue = Some(red + 2 * green + 4 * blue);
        depth.narrow_to_shade(projection::GLYPHS, u8::try_from(glyph).ok());
        // Every wall but a black one has a channel at full strength, which shows the tint itself.
        let tint =
            colour.filter(|_| camera.has_exact_colours).and_then(|rgb| rgb.into_iter().max());
        depth.narrow_to_shade(&projection::TINTS, tint);
        depth
    }

    fn narrow_to_shade(&mut self, shades: &[u8], seen: Option<u8>) {
        let Some(first) = shades.iter().position(|&shade| Some(shade) == seen) else { return };
        let end = first + shades[first..].iter().take_while(|&&shade| Some(shade) == seen).count();
        let count = shades.len() as f32;
        let most = if end == shades.len() { f32::INFINITY } else { end as f32 / count };
        self.narrow(first as f32 / count, most);
    }

    fn narrow(&mut self, least: f32, most: f32) {
        self.least = self.least.max(least);
        self.most = self.most.min(most.max(FURTHEST));
    }

    /// The middle of the range, or its far end if it has no near one.
    pub fn inverse_depth(self) -> f32 {
        if self.most.is_finite() { self.least.midpoint(self.most) } else { self.least }
    }

    /// How far `inverse_depth` lies outside the range.
    pub fn residual(self, inverse_depth: f32) -> f32 {
        (self.least - inverse_depth).max(inverse_depth - self.most).max(0.0)
    }

    /// The range for a camera that may stand up to `cells` nearer or further than is thought.
    pub fn widened(self, cells: f32) -> Self {
        let moved = |n: f32, by: f32| 1.0 / (1.0 / n + by / projection::DEPTH_SCALE).max(0.0);
        let (least, most) = (moved(self.least, cells), moved(self.most, -cells));
        Self { least: least - Self::ROUNDING, most: most + Self::ROUNDING, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera(width: usize, height: usize, is_wall: impl Fn(usize, usize) -> bool) -> Camera {
        let pixels = Array2::from_shape_fn((height, width), |(row, column)| Pixel {
            glyph: if is_wall(row, column) { '@' } else { ' ' },
            colour: Some([0; 3]),
        });
        Camera { size: ScreenSize::new(width, height).unwrap(), pixels, has_exact_colours: true }
    }

    #[test]
    fn the_label_and_the_box_tip_no_balance() {
        for (width, height) in [(19, 14), (19, 28), (20, 50), (25, 14), (80, 24), (211, 57)] {
            let is_overlay = |row: usize, column: usize| {
                (row == 0 && column < 14) || (row + 14 >= height && column + 19 >= width)
            };
            let empty = camera(width, height, is_overlay).silhouette().balance(&RowWeights::EVEN);
            let full = camera(width, height, |_, _| true).silhouette().balance(&RowWeights::EVEN);
            assert_eq!((empty.left, empty.right, full.lean()), (0.0, 0.0, 0.0));
        }
    }

    #[test]
    fn a_black_wall_counts_in_the_chosen_rows_only() {
        let camera = camera(20, 50, |row, column| (column < 10) == (row < 25));
        let lean =
            |rows| camera.silhouette().balance(&RowWeights { rows, horizon_bias: 1.0 }).lean();
        assert_eq!((lean(0.0..0.5), lean(0.5..1.0)), (1.0, -1.0));
    }
}
