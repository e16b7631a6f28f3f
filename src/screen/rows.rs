//! Rows of pixels, and the ways to erase and shift them.

use std::collections::VecDeque;
use std::ops::Range;

use ndarray::Array2;

use super::pixel::Pixel;

/// Each row is blank beyond its stored length, so that clearing it costs nothing.
#[derive(Default)]
pub(super) struct Rows {
    rows: VecDeque<Vec<Pixel>>,
    pub width: usize,
}

impl Rows {
    pub fn new(height: usize, width: usize) -> Self {
        Self { rows: vec![Vec::new(); height].into(), width }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, row: usize) -> &[Pixel] {
        &self.rows[row]
    }

    pub fn copy(&self, rows: Range<usize>, columns: Range<usize>) -> Array2<Pixel> {
        let shape = (rows.len(), columns.len());
        let mut pixels = Vec::with_capacity(rows.len() * columns.len());
        for row in self.rows.range(rows) {
            let end = pixels.len() + columns.len();
            let stored = row.get(columns.start..columns.end.min(row.len()));
            pixels.extend_from_slice(stored.unwrap_or_default());
            pixels.resize(end, Pixel::BLANK);
        }
        Array2::from_shape_vec(shape, pixels).expect("every row was filled up")
    }

    #[inline]
    pub fn put(&mut self, row: usize, column: usize, pixel: Pixel) {
        let pixels = &mut self.rows[row];
        pixels.resize(pixels.len().max(column + 1), Pixel::BLANK);
        pixels[column] = pixel;
    }

    pub fn append(&mut self, row: usize, pixels: &[Pixel]) {
        self.rows[row].extend_from_slice(pixels);
    }

    pub fn erase_rows(&mut self, rows: Range<usize>) {
        self.rows.range_mut(rows).for_each(Vec::clear);
    }

    pub fn erase(&mut self, row: usize, columns: Range<usize>) {
        let pixels = &mut self.rows[row];
        if columns.end < pixels.len() {
            pixels[columns].fill(Pixel::BLANK);
        } else {
            pixels.truncate(columns.start);
        }
    }

    /// Pushes the pixels from `column` on to the right, and off the edge.
    pub fn insert_blanks(&mut self, row: usize, column: usize, count: usize) {
        let pixels = &mut self.rows[row];
        if column < pixels.len() {
            pixels.splice(column..column, std::iter::repeat_n(Pixel::BLANK, count.min(self.width)));
            pixels.truncate(self.width);
        }
    }

    /// Pulls the pixels that follow to the left.
    pub fn delete(&mut self, row: usize, column: usize, count: usize) {
        let pixels = &mut self.rows[row];
        pixels.drain(column.min(pixels.len())..(column + count).min(pixels.len()));
    }

    /// Moves a rectangle's contents down by `distance` rows, or up if that is negative.
    pub fn scroll(&mut self, rows: Range<usize>, columns: Range<usize>, distance: isize) {
        let (first, last) = (rows.start, rows.end - 1);
        if columns.len() == self.width {
            // Each row that leaves comes back blank at the other end.
            let (leaving, entering) = if distance < 0 { (first, last) } else { (last, first) };
            for _ in 0..distance.unsigned_abs().min(rows.len()) {
                let mut reused = self.rows.remove(leaving).unwrap_or_default();
                reused.clear();
                self.rows.insert(entering, reused);
            }
            return;
        }
        let pane = self.copy(rows.clone(), columns.clone());
        rows.clone().for_each(|row| self.erase(row, columns.clone()));
        for ((row, column), &pixel) in pane.indexed_iter().filter(|(_, pixel)| pixel.is_drawn()) {
            let row = (first + row).checked_add_signed(distance);
            if let Some(row) = row.filter(|row| rows.contains(row)) {
                self.put(row, columns.start + column, pixel);
            }
        }
    }
}
