//! Maze files: other people's formats, which are told apart by content, and our own.
//!
//! Each format reads into a [`Drawing`], which then gets its start, its exit and a wall round it.

mod digits;
mod drawing;
mod map_picture;
mod micromouse;
mod moving_ai;
mod picture;
mod png;
mod rows;
mod saved;
mod seen;

use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain;
use crate::text::excerpt;
use drawing::Drawing;
use rows::Row;

const UNKNOWN_KIND: &str = "begins no known kind of maze file";

/// A maze as a file holds it, in the game's coordinates. No floor lies on its edge.
#[derive(Clone, Debug, PartialEq)]
pub struct MazeFile {
    pub terrain: Grid<Terrain>,
    /// Each wall's colour from 1 to 8, if the format has colours.
    pub colours: Option<Grid<u8>>,
    pub start: Cell,
    pub exit: Cell,
}

/// A start and an exit to use instead of the file's, in the file's own numbering of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ends {
    pub from: Option<Cell>,
    pub to: Option<Cell>,
}

/// A fault in a maze file. It names the cause, and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct BadMap {
    line: Option<usize>,
    cause: String,
}

impl BadMap {
    fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }
}

impl MazeFile {
    /// Reads a file of any format. Text is UTF-8, or whatever its byte-order mark says.
    pub fn read(bytes: &[u8], ends: Ends) -> Result<Self, BadMap> {
        let drawing = match bytes.starts_with(png::SIGNATURE) {
            true => png::read(bytes)?,
            false => read_text(&encoding_rs::UTF_8.decode(bytes).0, ends)?,
        };
        drawing.finish(ends)
    }

    /// Whether `bytes` are in our own format.
    pub fn is_saved_map(bytes: &[u8]) -> bool {
        encoding_rs::UTF_8.decode(bytes).0.trim_start().starts_with(saved::SIGNATURE)
    }

    /// Whether a file is meant as a maze, even if it has a fault or lacks a start or an exit.
    pub fn resembles(bytes: &[u8]) -> bool {
        if bytes.starts_with(png::SIGNATURE) {
            return png::read(bytes).is_ok();
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let is_long = Row::all_of(&text).count() > 2;
        read_text(&text, Ends::default())
            .map_or_else(|fault| is_long && !fault.cause.ends_with(UNKNOWN_KIND), |_| true)
    }
}

fn read_text(text: &str, ends: Ends) -> Result<Drawing, BadMap> {
    let rows = Vec::from_iter(Row::all_of(text));
    let first = rows.first().ok_or_else(|| BadMap::new("the file is empty"))?;
    match first.text.trim() {
        top if top.starts_with(saved::SIGNATURE) => saved::read(&rows),
        top if moving_ai::begins_with(top) => moving_ai::read(&rows, ends),
        top if micromouse::is_first_room(top) => micromouse::read_list(&rows),
        top if top.starts_with(|c: char| c.is_ascii_digit()) => digits::read(&rows),
        top if top.starts_with(micromouse::POSTS) => micromouse::read_picture(&rows),
        top if picture::begins_with(top) => picture::read(&rows),
        top => Err(first.fault(format!("`{}` {UNKNOWN_KIND}", excerpt(top)))),
    }
}

/// Refuses a maze that is too large to play, before any room is made for it.
fn check_size(width: usize, height: usize) -> Result<(), BadMap> {
    let limit = Cell::LONGEST_SIDE as usize;
    if width.max(height) <= limit {
        return Ok(());
    }
    Err(BadMap::new(format!(
        "too large: {width} by {height} cells, but a side has at most {} within the outer wall",
        limit - 2
    )))
}

#[cfg(test)]
mod tests;
