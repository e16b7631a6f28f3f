//! Splits a grid's lines into cells: at commas, at spaces, or into characters.

use super::tally;
use crate::maze::file::rows::{self, Row};
use crate::maze::file::{BadMap, check_size};
use crate::maze::geometry::{Cell, Grid};

pub const BLANK: &str = " ";

/// Each row's symbols. Rows may differ in length.
pub struct Cells<'a> {
    pub rows: Vec<Row<'a>>,
    pub symbols: Vec<Vec<&'a str>>,
    are_characters: bool,
}

/// What stands between a row's brackets, if the grid is an array from a program.
pub fn without_brackets<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let inner = |row: &Row<'a>| {
        let (inner, _) = row.text.rsplit_once(['[', '{'])?.1.split_once([']', '}'])?;
        let is_one_list = row.text.matches([']', '}']).count() <= 2 && !inner.trim().is_empty();
        is_one_list.then_some(Row { text: inner.trim(), ..*row })
    };
    match 2 * rows.iter().flat_map(inner).count() > rows.len() {
        true => rows.iter().map(|row| inner(row).unwrap_or(*row)).collect(),
        false => rows.to_vec(),
    }
}

impl<'a> Cells<'a> {
    pub fn split(mut rows: Vec<Row<'a>>) -> Self {
        let is_in_all = |&mark: &char| rows.iter().all(|row| row.text.contains(mark));
        if let Some(separator) = [',', ';', '\t'].into_iter().find(is_in_all) {
            let last_filled =
                |row: &Row| fields(row, separator).iter().rposition(|&it| it != BLANK);
            rows.retain(|row| last_filled(row).is_some());
            // Many programs end each cell with the separator, the last one too.
            let width = rows.iter().flat_map(last_filled).max().map_or(0, |last| last + 1);
            let cells = |row| fields(row, separator).into_iter().take(width).collect();
            let symbols = rows.iter().map(cells).collect();
            return Self { rows, symbols, are_characters: false };
        }
        let words = Vec::from_iter(rows.iter().map(|r| Vec::from_iter(r.text.split_whitespace())));
        let is_one_character = |word: &&str| word.chars().count() == 1;
        let is_cell = |word: &&str| is_one_character(word) || is_short_number(word);
        let is_even = words.iter().all(|row| row.len() == words[0].len());
        let is_wide = rows.len() > 1 && words.iter().any(|row| row.len() > 2);
        if is_wide && is_even && words.iter().flatten().all(is_cell) {
            return Self { rows, symbols: words, are_characters: false };
        }
        let mut symbols = Vec::from_iter(rows.iter().map(|row| characters(row.text)));
        // Where the floor is a space too, only the columns tell the cells.
        let is_spaced_by = |&pitch: &usize| {
            let mut all = symbols.iter().flat_map(|row| row.iter().enumerate());
            is_wide && all.all(|(column, &symbol)| column % pitch == 0 || symbol == BLANK)
        };
        let pitch = (2..=4).rev().find(is_spaced_by).unwrap_or(1);
        symbols.iter_mut().for_each(|row| *row = row.iter().copied().step_by(pitch).collect());
        Self { rows, symbols, are_characters: pitch == 1 }
    }

    /// Adds as floor the lines of `text` between rows that hold just a space for each cell.
    pub fn with_rows_of_spaces(mut self, text: &str) -> Self {
        let width = self.symbols.iter().map(Vec::len).max().unwrap_or(0);
        let spaces = BLANK.repeat(width);
        let lines = rows::lines(text).zip(1..).filter(|it| self.are_characters && it.0 == spaces);
        for (_, line) in lines.take(Cell::LONGEST_SIDE as usize) {
            let index = self.rows.partition_point(|row| row.line < line);
            if (1..self.rows.len()).contains(&index) {
                self.rows.insert(index, Row { line, text: "" });
                self.symbols.insert(index, vec![BLANK; width]);
            }
        }
        self
    }

    /// Whether a few symbols fill most cells, as they do not in prose or a table of figures.
    pub fn could_be_a_maze(&self) -> bool {
        let symbols = tally(self.symbols.iter().flatten().copied());
        let count = |symbols: &[(&str, usize)]| symbols.iter().map(|it| it.1).sum::<usize>();
        let long = Vec::from_iter(symbols.iter().copied().filter(|it| it.0.chars().count() > 2));
        let is_familiar = |it: &(&str, usize)| " .#*SAEBG".contains(it.0);
        (self.rows.len() > 1 || (!self.rows.is_empty() && symbols.iter().all(is_familiar)))
            && 5 * count(&symbols[..symbols.len().min(4)]) >= 3 * count(&symbols)
            && (symbols.len() <= 6 || 10 * count(&long) <= count(&symbols))
    }

    /// Editors drop trailing spaces, so a short row ends in floor, if floor is written that way.
    pub fn to_grid(&self, notes: &mut Vec<String>) -> Result<Grid<&'a str>, BadMap> {
        let lengths = tally(self.symbols.iter().map(Vec::len));
        let (width, full_rows) = lengths.iter().copied().max().unwrap_or_default();
        check_size(width, self.rows.len())?;
        let first = |is_odd: &dyn Fn(usize) -> bool| {
            let mut rows = self.rows.iter().zip(self.symbols.iter().map(Vec::len));
            rows.find(|&(_, length)| is_odd(length))
        };
        let has = |symbol| self.symbols.iter().any(|row| row.contains(&symbol));
        let is_drawn = self.are_characters && (has(".") || has("#") || has("*"));
        let usual = lengths[0].0;
        if let Some((row, length)) = first(&|length| length != usual) {
            if !has(BLANK) && !is_drawn {
                return Err(row.fault(format!("{length} cells, but a row has {usual}")));
            } else if let Some((row, _)) = first(&|length| length == width)
                && full_rows == 1
                && self.rows.len() > 2
            {
                return Err(
                    row.fault("this row is longer than all others; is there a stray space?")
                );
            } else if let Some((row, _)) = first(&|length| length < width).filter(|_| !has(BLANK)) {
                notes.push(format!("line {} is short, and is taken to end in floor", row.line));
            }
        }
        self.check_spacing()?;
        let blanks = || std::iter::repeat(BLANK);
        let padded =
            self.symbols.iter().flat_map(|r| r.iter().copied().chain(blanks()).take(width));
        Ok(Grid::from_rows(width as i32, self.rows.len() as i32, padded.collect()))
    }

    /// Read by characters, a spaced grid with one slip would have a gap beside every wall.
    fn check_spacing(&self) -> Result<(), BadMap> {
        let is_off = |row: &[&str]| row.iter().skip(1).step_by(2).any(|&symbol| symbol != BLANK);
        let top = &self.symbols[0];
        let is_solid = |row: &Vec<&str>| row.windows(2).any(|two| two == [top[0]; 2]);
        let is_spaced = self.are_characters
            && top.len() > 6
            && top.iter().step_by(2).filter(|&&symbol| symbol == BLANK).count() < 2
            && !is_off(top)
            && !self.symbols.iter().any(is_solid);
        match self.symbols.iter().position(|row| is_spaced && is_off(row)) {
            Some(index) => {
                Err(self.rows[index].fault("expected a space after each cell, as above"))
            }
            None => Ok(()),
        }
    }
}

fn fields<'a>(row: &Row<'a>, separator: char) -> Vec<&'a str> {
    let field = |text: &'a str| match text.trim_matches([' ', '\t', '"', '\'']) {
        "" => BLANK,
        symbol => symbol,
    };
    row.text.split(separator).map(field).collect()
}

/// An emoji's variation selector takes no room.
fn characters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).filter(|&glyph| glyph != "\u{fe0f}").collect()
}

/// A run of walls such as `111` or `00` is none.
fn is_short_number(word: &str) -> bool {
    word.parse::<f32>().is_ok() && (word.contains(['.', '-']) || word.len() < 3 || word == "255")
}
