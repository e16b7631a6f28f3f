//! The lines of a text file, and how they become a grid of one cell a character.

use super::{BadMap, check_size};
use crate::maze::geometry::{Cell, Grid};
use crate::text::{excerpt, printable};

pub const CUT_SHORT: &str = "the last row must be the outer wall; is the file cut short?";
pub const TWO_MAZES: &str = "this line parts two blocks of rows; expected a single maze";
/// Characters that are seldom anything but a wall.
pub const WALL_LIKE: &str = "#%|█▓▀▄";

/// A line that is not blank.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Counted from 1.
    pub line: usize,
    /// Without trailing spaces.
    pub text: &'a str,
}

impl<'a> Row<'a> {
    pub fn all_of(text: &'a str) -> impl Iterator<Item = Self> {
        let rows = lines(text).zip(1..).map(|(text, line)| Self { line, text: text.trim_end() });
        rows.filter(|row| !row.text.is_empty())
    }

    pub fn trimmed(self) -> Self {
        Self { text: self.text.trim_start(), ..self }
    }

    pub fn fault(self, cause: impl Into<String>) -> BadMap {
        BadMap::at(self.line, cause)
    }
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// `rows` without the spaces that they all begin with, or all but the first.
pub fn dedent<'a>(rows: &[Row<'a>], notes: &mut Vec<String>) -> Vec<Row<'a>> {
    let indent = |row: &Row| row.text.len() - row.text.trim_ascii_start().len();
    let shared = |rows: &[Row]| rows.iter().map(indent).min().unwrap_or(0);
    let cut = |row: &Row<'a>, by: usize| Row { text: &row.text[by.min(indent(row))..], ..*row };
    let width = |row: &Row| row.text.chars().count();
    // Text that is pasted or trimmed loses the indent of its first line alone.
    if let [first, rest @ ..] = rows
        && rest.len() > 1
        && shared(rest) > indent(first)
        && rest.iter().map(width).max() == Some(width(first) - indent(first) + shared(rest))
    {
        notes.push(format!("line {} lacks the indent of the others, and is aligned", first.line));
        return rows.iter().map(|row| cut(row, shared(rest))).collect();
    }
    let shared = shared(rows);
    rows.iter().map(|row| cut(row, shared)).collect()
}

/// A note on lines that are no part of the maze, if there are any.
pub fn skipped(rows: &[Row]) -> Option<String> {
    let (first, last) = (rows.first()?, rows.last()?.line);
    let lines = match first.line {
        line if line == last => format!("line {line} is"),
        line => format!("lines {line} to {last} are"),
    };
    Some(match first.text.trim() {
        text if text.contains(is_unreadable) => format!("{lines} skipped"),
        text => format!("{lines} skipped: `{}`", excerpt(text)),
    })
}

pub fn is_unreadable(glyph: char) -> bool {
    glyph == char::REPLACEMENT_CHARACTER || (glyph.is_control() && glyph != '\t')
}

/// Refuses characters whose width or identity is not known.
pub fn check_characters(rows: &[Row]) -> Result<(), BadMap> {
    let is_bad = |glyph: &char| *glyph == '\t' || is_unreadable(*glyph);
    match rows.iter().find_map(|row| Some(row).zip(row.text.chars().find(is_bad))) {
        Some((row, '\t')) => Err(row.fault("a tab could be any number of cells; use spaces")),
        Some((row, char::REPLACEMENT_CHARACTER)) => Err(row.fault("this is not UTF-8")),
        Some((row, glyph)) => {
            Err(row.fault(format!("`{}` is not a symbol for a cell", glyph.escape_default())))
        }
        None => Ok(()),
    }
}

/// The cells, in reading order, that hold one of `marks`.
pub fn find(rows: &[Row], marks: &str) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (row, y) in rows.iter().zip(0..) {
        let columns = marks.bytes().flat_map(|mark| memchr::memchr_iter(mark, row.text.as_bytes()));
        cells.extend(columns.map(|x| Cell::new(x as i32, y)));
    }
    cells
}

/// What each ASCII character stands for. It is a table, since an atlas has millions of cells.
pub struct Legend<T> {
    meanings: [Option<T>; 256],
    /// Completes "`x` is not …".
    expected: &'static str,
}

impl<T: Copy> Legend<T> {
    pub fn new<'a>(
        meanings: impl IntoIterator<Item = (&'a str, T)>,
        expected: &'static str,
    ) -> Self {
        let mut legend = Self { meanings: [None; 256], expected };
        for (glyphs, meaning) in meanings {
            glyphs.bytes().for_each(|glyph| legend.meanings[usize::from(glyph)] = Some(meaning));
        }
        legend
    }

    /// Reads rows of `width` cells.
    pub fn read(&self, rows: &[Row], width: usize) -> Result<Grid<T>, BadMap> {
        check_size(width, rows.len())?;
        let meaning = |glyph: u8| self.meanings[usize::from(glyph)];
        let mut cells = Vec::with_capacity(width * rows.len());
        for row in rows {
            if let Some(at) = row.text.bytes().position(|glyph| meaning(glyph).is_none()) {
                let glyph = printable(&String::from_iter(row.text[at..].chars().take(1)));
                return Err(row.fault(format!("`{glyph}` is not {}", self.expected)));
            }
            let count = row.text.len();
            if count != width {
                return Err(row.fault(format!("{count} cells, but a row has {width}")));
            }
            let known = |glyph| meaning(glyph).expect("every glyph was checked");
            cells.extend(row.text.bytes().map(known));
        }
        Ok(Grid::from_rows(width as i32, rows.len() as i32, cells))
    }

    /// Reads the rows that a header has announced.
    pub fn read_exactly(
        &self,
        rows: &[Row],
        width: usize,
        height: usize,
    ) -> Result<Grid<T>, BadMap> {
        check_size(width, height)?;
        let rows = Vec::from_iter(rows.iter().map(|row| row.trimmed()));
        if let Some(extra) = rows.get(height) {
            return Err(extra.fault(format!("more rows than the {height} that the header gives")));
        } else if rows.len() < height {
            let cause = format!("{} rows of {height}; is the file cut short?", rows.len());
            return Err(BadMap { line: rows.last().map(|row| row.line), ..BadMap::new(cause) });
        }
        self.read(&rows, width)
    }
}
