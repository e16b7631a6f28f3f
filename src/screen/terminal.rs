//! The terminal's state, and how printing, cursor movement and scrolling change it.

use std::ops::Range;
use std::{iter, mem};

use super::pixel::{Pen, Pixel};

/// A row is blank beyond its stored length, so that clearing it costs nothing.
type Row = Vec<Pixel>;

/// What was printed in a row between the cursor's coming and going.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stroke {
    /// Where that row is, after any scrolling.
    pub row: usize,
    /// From the first column printed in to the last. It is empty if nothing was printed.
    pub columns: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    pub row: usize,
    /// Equal to the width after printing in the last column, until the next character wraps.
    pub column: usize,
    pub pen: Pen,
    pub no_wrap: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Modes {
    pub insert: bool,
    pub side_margins: bool,
    /// A program such as tmux is in charge, which sets margins or uses the alternate screen. It
    /// relies on a line feed keeping its column, where the game relies on a return to column 0.
    pub full_screen: bool,
}

#[derive(Default)]
pub(super) struct Terminal {
    pub rows: Vec<Row>,
    pub width: usize,
    /// The primary screen, while the alternate one shows.
    primary: Option<Vec<Row>>,
    pub cursor: Cursor,
    pub saved_cursor: Cursor,
    pub modes: Modes,
    /// The rows and columns that scroll.
    pub margins: Range<usize>,
    pub side_margins: Range<usize>,
    /// What the "repeat" sequence prints.
    pub last_glyph: Option<char>,
    pub clears: u64,
    /// The columns printed in since the cursor came to its row.
    written: Option<Range<usize>>,
    /// Set when the cursor leaves its row, which pauses the parser until it is taken.
    pub stroke: Option<Stroke>,
    /// Set by a clear, which pauses the parser too.
    pub just_cleared: bool,
    /// Whether nothing but text and colours has come since this was set.
    pub only_text: bool,
}

impl Terminal {
    pub fn new(height: usize, width: usize) -> Self {
        let rows = vec![Row::new(); height];
        Self { rows, width, margins: 0..height, side_margins: 0..width, ..Self::default() }
    }

    pub fn put(&mut self, glyph: char) {
        if self.cursor.column == self.width || self.modes.insert {
            self.make_room();
        }
        let Cursor { row, column, pen, .. } = self.cursor;
        let row = &mut self.rows[row];
        row.resize(row.len().max(column + 1), Pixel::BLANK);
        row[column] = pen.pixel(glyph);
        self.advance(1, glyph);
    }

    /// Whether text from here on would give the same pixels as at the start of a fresh screen.
    pub fn is_appending(&self) -> bool {
        let Cursor { row, column, pen, .. } = self.cursor;
        pen == Pen::default() && column == self.rows[row].len()
    }

    /// Prints ready-made pixels while [`is_appending`](Self::is_appending), if they fit the row.
    pub fn append(&mut self, pixels: &[Pixel]) -> bool {
        let fits = self.cursor.column + pixels.len() <= self.width;
        if fits && let Some(last) = pixels.last() {
            self.rows[self.cursor.row].extend_from_slice(pixels);
            self.advance(pixels.len(), last.glyph);
        }
        fits
    }

    /// Wraps at the right edge, and in insert mode pushes the rest of the row aside.
    #[cold]
    fn make_room(&mut self) {
        self.only_text = false;
        if self.cursor.column == self.width && self.cursor.no_wrap {
            self.cursor.column -= 1;
        } else if self.cursor.column == self.width {
            self.cursor.column = 0;
            self.next_row_within_text();
        }
        if self.modes.insert {
            self.put_blanks(self.cursor.column..self.cursor.column, 1);
        }
    }

    /// Puts `count` blanks in place of some `columns` of the cursor's row, and moves the rest of
    /// the row to suit. That is how to erase, to insert and to delete.
    pub fn put_blanks(&mut self, columns: Range<usize>, count: usize) {
        let row = &mut self.rows[self.cursor.row];
        if columns.end < row.len() {
            row.splice(columns, iter::repeat_n(Pixel::BLANK, count.min(self.width)));
            row.truncate(self.width);
        } else {
            row.truncate(columns.start);
        }
    }

    /// Cancels a wrap that is due, and returns the cursor's column.
    pub fn settle(&mut self) -> usize {
        self.cursor.column = self.cursor.column.min(self.width - 1);
        self.cursor.column
    }

    /// Moves the cursor past the `count` pixels that have just been printed.
    fn advance(&mut self, count: usize, last_glyph: char) {
        let start = self.cursor.column;
        self.cursor.column += count;
        self.last_glyph = Some(last_glyph);
        let written = self.written.get_or_insert(start..start);
        *written = written.start.min(start)..written.end.max(start + count);
    }

    fn end_stroke(&mut self) {
        let columns = self.written.take().unwrap_or_default();
        self.stroke.get_or_insert(Stroke { row: self.cursor.row, columns });
    }

    pub fn move_to(&mut self, row: usize, column: usize) {
        let row = row.min(self.rows.len() - 1);
        if row != self.cursor.row {
            self.end_stroke();
        }
        self.cursor = Cursor { row, column: column.min(self.width - 1), ..self.cursor };
    }

    pub fn line_feed(&mut self) {
        if !self.modes.full_screen {
            self.cursor.column = 0;
        }
        self.next_row();
    }

    /// Moves down a row, or scrolls at the bottom margin.
    pub fn next_row(&mut self) {
        if self.cursor.row + 1 == self.margins.end {
            self.scroll(self.margins.start, -1);
        } else if self.cursor.row + 1 < self.rows.len() {
            self.move_to(self.cursor.row + 1, self.cursor.column);
        }
    }

    /// The same, but it ends no stroke. The parser cannot pause within text, so a stroke there
    /// would depend on how the text was split.
    pub fn next_row_within_text(&mut self) {
        self.next_row();
        self.stroke = None;
    }

    /// Moves up a row, or scrolls at the top margin.
    pub fn previous_row(&mut self) {
        if self.cursor.row == self.margins.start {
            self.scroll(self.margins.start, 1);
        } else {
            self.move_to(self.cursor.row.saturating_sub(1), self.cursor.column);
        }
    }

    /// Moves the rows from `top` to the bottom margin down, or up if `distance` is negative.
    pub fn scroll(&mut self, top: usize, distance: isize) {
        let rows = top..self.margins.end;
        let pane = Some(&self.side_margins).filter(|columns| columns.len() < self.width);
        shift_rows(&mut self.rows[rows.clone()], pane, distance);
        self.end_stroke();
        if let Some(stroke) = &mut self.stroke
            && rows.contains(&stroke.row)
            && self.side_margins.contains(&stroke.columns.start)
        {
            match stroke.row.checked_add_signed(distance).filter(|row| rows.contains(row)) {
                Some(row) => stroke.row = row,
                None => stroke.columns = 0..0,
            }
        }
    }

    /// The game clears with the cursor anywhere, and expects it at home afterwards. Other programs
    /// home it first. So the game's clear also undoes what they, or line noise, have left set.
    pub fn clear(&mut self) {
        if (self.cursor.row, self.cursor.column) != (0, 0) {
            self.soft_reset();
            self.cursor = Cursor::default();
        }
        self.rows.iter_mut().for_each(Row::clear);
        self.clears += u64::from(!self.modes.full_screen);
        self.written = None;
        self.just_cleared = true;
    }

    pub fn reset(&mut self) {
        *self = Self { clears: self.clears, ..Self::new(self.rows.len(), self.width) };
    }

    pub fn soft_reset(&mut self) {
        self.modes = Modes::default();
        self.cursor = Cursor { pen: Pen::default(), no_wrap: false, ..self.cursor };
        self.saved_cursor = Cursor::default();
        self.margins = 0..self.rows.len();
        self.side_margins = 0..self.width;
    }

    pub fn restore_cursor(&mut self) {
        self.move_to(self.saved_cursor.row, 0);
        self.cursor = self.saved_cursor;
    }

    pub fn use_alternate_screen(&mut self, on: bool) {
        let height = self.rows.len();
        if on && self.primary.is_none() {
            self.primary = Some(mem::replace(&mut self.rows, vec![Row::new(); height]));
        } else if !on && let Some(primary) = self.primary.take() {
            self.rows = primary;
            self.margins = 0..height;
        }
        self.modes.full_screen = on;
        self.written = None;
    }
}

/// Moves the contents of `rows` down by `distance`, or up if that is negative. If there is a
/// `pane`, only its columns move.
fn shift_rows(rows: &mut [Row], pane: Option<&Range<usize>>, distance: isize) {
    let unmoved = pane.map(|columns| (columns, rows.to_vec()));
    let count = distance.unsigned_abs().min(rows.len());
    if distance < 0 {
        rows[..count].iter_mut().for_each(Row::clear);
        rows.rotate_left(count);
    } else {
        rows.rotate_right(count);
        rows[..count].iter_mut().for_each(Row::clear);
    }
    let Some((columns, unmoved)) = unmoved else { return };
    for (row, before) in rows.iter_mut().zip(&unmoved) {
        row.resize(row.len().max(before.len()), Pixel::BLANK);
        for column in (0..row.len()).filter(|column| !columns.contains(column)) {
            row[column] = before.get(column).copied().unwrap_or(Pixel::BLANK);
        }
    }
}
