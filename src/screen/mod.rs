//! A VT100 screen: bytes in, a pixel buffer out. It knows no maze.
//!
//! `vte` parses the bytes, and one character cell is one pixel.
//!
//! ```
//! use mazebot::screen::Screen;
//!
//! let mut screen = Screen::default();
//! screen.feed(b"stale\x1b[2Jab\n\x1b[38;2;255;0;0m@");
//! assert_eq!(screen.text(), "ab\n@");
//!
//! let pixels = screen.pixels(0..2, 0..2);
//! assert_eq!(pixels[(1, 0)].colour, Some([255, 0, 0]));
//! assert!(!pixels[(1, 1)].is_drawn());
//! ```

mod controls;
mod pixel;
mod spans;
mod terminal;

use std::mem;
use std::ops::Range;

use ndarray::Array2;

pub use pixel::{Pixel, Rgb};
use spans::{RESET, SpanCache, first_span};
pub use terminal::Stroke;
use terminal::Terminal;

/// Both well above the game's largest screen. A program that needs its real terminal's height, as
/// tmux does, sets it as the bottom margin.
const ROWS: usize = 128;
const COLUMNS: usize = 512;
/// `vte` rescans its input after each invalid byte, so it gets short pieces.
const LONGEST_PIECE: usize = 1024;
/// Ends whatever sequence, string or character is unfinished.
const CANCEL: &[u8] = b"\x18";

/// What a terminal would show. Feeding it cannot fail, and its memory is bounded.
///
/// The game sends no carriage return and no cursor-home, so this departs from a VT100: unless a
/// full-screen program is in charge, a line feed returns to column 0, and a clear homes the cursor.
/// A line feed also ends an unterminated sequence or string, which would otherwise swallow all text
/// up to the next escape.
pub struct Screen {
    terminal: Terminal,
    parser: vte::Parser,
    /// Whether the parser may be inside a sequence, a string or a character.
    is_mid_parse: bool,
    /// Whether the parser may hold part of a character.
    is_mid_character: bool,
    spans: SpanCache,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            terminal: Terminal::new(ROWS, COLUMNS),
            parser: vte::Parser::new(),
            is_mid_parse: false,
            is_mid_character: false,
            spans: SpanCache::default(),
        }
    }
}

impl Screen {
    /// Takes in a program's output, which may be split anywhere.
    pub fn feed(&mut self, mut bytes: &[u8]) {
        while self.next_stroke(&mut bytes).is_some() {}
    }

    /// Consumes `bytes` until the cursor leaves its row or the screen scrolls, and returns what was
    /// printed in that row. Returns `None` if the bytes run out first.
    pub fn next_stroke(&mut self, bytes: &mut &[u8]) -> Option<Stroke> {
        while self.terminal.stroke.is_none() && !bytes.is_empty() {
            if let [b'\n', rest @ ..] = bytes {
                *bytes = rest;
                if mem::take(&mut self.is_mid_parse) {
                    self.parser.advance(&mut self.terminal, CANCEL);
                    self.is_mid_character = false;
                }
                self.terminal.line_feed();
            } else if !self.is_mid_parse && self.terminal.is_appending() {
                self.draw_spans(bytes);
            } else {
                self.parse(bytes, LONGEST_PIECE);
            }
        }
        self.terminal.stroke.take()
    }

    /// How many times the screen has been cleared, other than by a full-screen program.
    pub fn clears(&self) -> u64 {
        self.terminal.clears
    }

    /// Whether a program such as tmux is in charge of the screen.
    pub fn is_full_screen(&self) -> bool {
        self.terminal.modes.full_screen
    }

    /// Whether colours may have been rounded to a palette.
    pub fn uses_palette(&self) -> bool {
        self.terminal.cursor.pen.used_palette
    }

    /// The row that the cursor is in.
    pub fn cursor_row(&self) -> usize {
        self.terminal.cursor.row
    }

    /// A row's pixels. Blanks at its end may be left off.
    pub fn row(&self, row: usize) -> &[Pixel] {
        &self.terminal.rows[row]
    }

    /// A row's text, without the blanks around it.
    pub fn line(&self, row: usize) -> String {
        text_of(self.row(row)).trim().to_owned()
    }

    /// The whole screen as plain text, free of control characters but for its line ends.
    pub fn text(&self) -> String {
        let line = |row| text_of(self.row(row)).trim_end().to_owned();
        let lines: Vec<String> = (0..self.terminal.rows.len()).map(line).collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }

    /// A copy of a rectangle, indexed by row and then column.
    pub fn pixels(&self, rows: Range<usize>, columns: Range<usize>) -> Array2<Pixel> {
        let mut pixels = Vec::with_capacity(rows.len() * columns.len());
        for row in &self.terminal.rows[rows.clone()] {
            let end = pixels.len() + columns.len();
            let stored = row.get(columns.start..columns.end.min(row.len()));
            pixels.extend_from_slice(stored.unwrap_or_default());
            pixels.resize(end, Pixel::BLANK);
        }
        Array2::from_shape_vec((rows.len(), columns.len()), pixels).expect("every row is full")
    }

    /// Consumes the known spans up to a line feed, or up to and including something new.
    fn draw_spans(&mut self, bytes: &mut &[u8]) {
        loop {
            // A reset does nothing here, and would only spoil the guess at the next span.
            *bytes = bytes.strip_prefix(RESET).unwrap_or(bytes);
            if let [] | [b'\n', ..] = bytes {
                return;
            }
            match self.spans.look_up(bytes) {
                Some(span) if self.terminal.append(&span.pixels) => {
                    *bytes = &bytes[span.bytes.len()..];
                }
                _ => return self.learn_span(bytes),
            }
        }
    }

    /// Parses the span that `bytes` start with, and keeps its pixels if it did nothing but print.
    fn learn_span(&mut self, bytes: &mut &[u8]) {
        let Some(span) = first_span(bytes) else { return self.parse(bytes, LONGEST_PIECE) };
        let column = self.terminal.cursor.column;
        let length_after = bytes.len() - span.len();
        self.terminal.only_text = true;
        self.parse(bytes, span.len());
        if bytes.len() == length_after && self.terminal.only_text && self.terminal.is_appending() {
            self.spans.insert(span, &self.terminal.rows[self.terminal.cursor.row][column..]);
            self.is_mid_parse = false;
        }
    }

    /// Consumes up to `most` bytes, and no line feed.
    fn parse(&mut self, bytes: &mut &[u8], most: usize) {
        // Given more than the rest of a split character at once, `vte` would lose a byte.
        let piece = &bytes[..bytes.len().min(if self.is_mid_character { 1 } else { most })];
        let piece = &piece[..memchr::memchr(b'\n', piece).unwrap_or(piece.len())];
        let consumed = self.parser.advance_until_terminated(&mut self.terminal, piece);
        self.is_mid_character = !piece[consumed - 1].is_ascii();
        self.is_mid_parse = !mem::take(&mut self.terminal.just_cleared);
        *bytes = &bytes[consumed..];
    }
}

pub(crate) fn text_of(pixels: &[Pixel]) -> String {
    pixels.iter().map(|pixel| pixel.glyph).collect()
}

#[cfg(test)]
mod tests;
