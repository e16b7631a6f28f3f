//! What control characters and escape sequences do to the terminal. Unknown ones do nothing.
//!
//! These are the ones that the game, a shell and a multiplexer draw with. Tab stops are fixed, and
//! there is no origin mode.

use std::ops::Range;

use vte::{Params, Perform};

use super::terminal::Terminal;

/// The columns from one tab stop to the next.
const TAB: usize = 8;

impl Perform for Terminal {
    fn print(&mut self, glyph: char) {
        if !glyph.is_control() {
            self.put(glyph);
        }
    }

    /// Line feeds never come this way: the screen takes them out first.
    fn execute(&mut self, control: u8) {
        match control {
            b'\r' => self.cursor.column = 0,
            b'\x08' => self.cursor.column = self.settle().saturating_sub(1),
            b'\t' => self.tab_forwards(1),
            b'\x0b' | b'\x0c' => self.next_row_within_text(),
            b'\x0e' | b'\x0f' => self.cursor.pen.uses_g1 = control == b'\x0e',
            _ => return,
        }
        self.only_text = false;
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _ignore: bool, action: u8) {
        self.only_text = false;
        match (intermediates, action) {
            ([], b'7') => self.saved_cursor = self.cursor,
            ([], b'8') => self.restore_cursor(),
            ([], b'D') => self.next_row(),
            ([], b'E') => {
                self.cursor.column = 0;
                self.next_row();
            }
            ([], b'M') => self.previous_row(),
            ([], b'c') => self.reset(),
            ([set @ (b'(' | b')')], _) => {
                self.cursor.pen.draws_lines[usize::from(*set == b')')] = action == b'0';
            }
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], ignore: bool, action: char) {
        match (intermediates, action) {
            _ if ignore => return,
            ([], 'm') => return self.cursor.pen.restyle(params),
            ([] | [b'?'], 'h' | 'l') => {
                params.iter().for_each(|mode| self.set_mode(intermediates, mode[0], action == 'h'));
            }
            ([b'!'], 'p') => self.soft_reset(),
            ([], _) => self.control_sequence(params, action),
            _ => {}
        }
        self.only_text = false;
    }

    fn terminated(&self) -> bool {
        self.stroke.is_some() || self.just_cleared
    }
}

impl Terminal {
    /// Carries out `ESC [ params action`: first the moves, then the edits, then the scrolls.
    fn control_sequence(&mut self, params: &Params, action: char) {
        let row = self.cursor.row;
        // These three cancel a wrap that is due.
        let column = if "D@P".contains(action) { self.settle() } else { self.cursor.column };
        let margins = self.margins.clone();
        let (height, width) = (self.rows.len(), self.width);
        let nth = |index| params.iter().nth(index).map_or(0, |param| usize::from(param[0]));
        let count = nth(0).max(1);
        let above =
            row.saturating_sub(count).max(if row < margins.start { 0 } else { margins.start });
        let below = (row + count).min(if row < margins.end { margins.end } else { height } - 1);
        let span = |limit: usize| {
            let span = count - 1..if nth(1) == 0 { limit } else { nth(1).min(limit) };
            (span.len() > 1).then_some(span)
        };
        match action {
            'A' => self.move_to(above, column),
            'B' | 'e' => self.move_to(below, column),
            'C' | 'a' => self.move_to(row, column + count),
            'D' => self.move_to(row, column.saturating_sub(count)),
            'E' => self.move_to(below, 0),
            'F' => self.move_to(above, 0),
            'G' | '`' => self.move_to(row, count - 1),
            'H' | 'f' => self.move_to(count - 1, nth(1).max(1) - 1),
            'd' => self.move_to(count - 1, column),
            'I' => self.tab_forwards(count),
            'Z' => self.move_to(row, column.div_ceil(TAB).saturating_sub(count) * TAB),

            'J' if nth(0) == 2 => self.clear(),
            'J' | 'K' if nth(0) <= 2 => {
                let (rows, columns) = match nth(0) {
                    0 => (row + 1..height, column..width),
                    1 => (0..row, 0..column + 1),
                    _ => (0..0, 0..width),
                };
                if action == 'J' {
                    self.rows[rows].iter_mut().for_each(Vec::clear);
                }
                self.put_blanks(columns.clone(), columns.len());
            }
            'X' => self.put_blanks(column..column + count, count),
            '@' => self.put_blanks(column..column, count),
            'P' => self.put_blanks(column..column + count, 0),
            'b' => (0..count.min(width)).for_each(|_| self.put(self.last_glyph.unwrap_or(' '))),

            'L' if margins.contains(&row) => self.scroll(row, count as isize),
            'M' if margins.contains(&row) => self.scroll(row, -(count as isize)),
            'S' => self.scroll(margins.start, -(count as isize)),
            'T' => self.scroll(margins.start, count as isize),
            'r' => self.set_margins(span(height), Some(self.side_margins.clone())),
            's' if self.modes.side_margins => self.set_margins(Some(margins), span(width)),
            's' => self.saved_cursor = self.cursor,
            'u' => self.restore_cursor(),
            _ => {}
        }
    }

    fn set_mode(&mut self, prefix: &[u8], mode: u16, on: bool) {
        match (prefix, mode) {
            (b"", 4) => self.modes.insert = on,
            (b"?", 7) => self.cursor.no_wrap = !on,
            (b"?", 69) => {
                self.modes.side_margins = on;
                self.side_margins = 0..self.width;
            }
            (b"?", 47 | 1047) => self.use_alternate_screen(on),
            (b"?", 1048) if on => self.saved_cursor = self.cursor,
            (b"?", 1048) => self.restore_cursor(),
            (b"?", 1049) => {
                self.set_mode(prefix, 1048, on);
                self.set_mode(prefix, 1047, on);
            }
            _ => {}
        }
    }

    /// Does nothing if either pair of margins makes no sense.
    fn set_margins(&mut self, rows: Option<Range<usize>>, columns: Option<Range<usize>>) {
        if let (Some(rows), Some(columns)) = (rows, columns) {
            self.margins = rows;
            self.side_margins = columns;
            self.modes.full_screen = true;
            self.move_to(0, 0);
        }
    }

    fn tab_forwards(&mut self, count: usize) {
        self.move_to(self.cursor.row, (self.cursor.column / TAB + count) * TAB);
    }
}
