//! Maze files: other people's formats, which are told apart by content, and our own.
//!
//! Each format reads into a [`Drawing`]. A [`Reading`] adds the ends that the user chose, and gives
//! the [`MazeFile`] that is played.

mod drawing;
mod grid;
mod image;
mod map_picture;
mod marks;
mod moving_ai;
mod reading;
mod regions;
mod rooms;
mod rows;
mod saved;
mod seen;
mod strokes;

use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain;
use drawing::Drawing;
pub use image::decode as decode_image;
pub use reading::Reading;
use rows::Row;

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
    /// Whether the file is something else altogether, and not a maze with a fault.
    is_no_maze: bool,
}

impl BadMap {
    fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), is_no_maze: false }
    }

    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    fn no_maze(found: &str) -> Self {
        let expected = "expected a grid of cells, a drawing of walls, or a PNG or BMP image";
        Self { is_no_maze: true, ..Self::new(format!("{found}; {expected}")) }
    }
}

impl MazeFile {
    /// Reads a file of any format. Text is UTF-8, or whatever its byte-order mark says.
    pub fn read(bytes: &[u8], ends: Ends) -> Result<Self, BadMap> {
        Reading::of(bytes, ends, None)?.maze()
    }

    /// Whether `bytes` are in our own format.
    pub fn is_saved_map(bytes: &[u8]) -> bool {
        encoding_rs::UTF_8.decode(bytes).0.trim_start().starts_with(saved::SIGNATURE)
    }

    /// Whether a file is meant as a maze, even if it has a fault or lacks a start or an exit.
    pub fn resembles(bytes: &[u8]) -> bool {
        let is_long = || Row::all_of(&encoding_rs::UTF_8.decode(bytes).0).nth(2).is_some();
        let is_maze = |fault: BadMap| !fault.is_no_maze && is_long();
        read_any(bytes, Ends::default(), None).map_or_else(is_maze, |_| true)
    }
}

fn read_any(bytes: &[u8], ends: Ends, wall: Option<&str>) -> Result<Drawing, BadMap> {
    if let Some(drawing) = image::read(bytes, wall).or_else(|| rooms::read_binary(bytes)) {
        return drawing;
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\0') {
        return Err(BadMap::no_maze("binary data, or UTF-16 without a byte-order mark"));
    }
    let rows = Vec::from_iter(Row::all_of(&text));
    match rows.first().map(|row| row.text.trim()) {
        None => Err(BadMap::no_maze("the file is empty")),
        Some(top) if top.starts_with(saved::SIGNATURE) => saved::read(&rows),
        Some(top) if moving_ai::begins_with(top, &rows) => moving_ai::read(&rows, ends),
        _ if wall.is_some() => grid::read(&text, &rows, wall),
        _ => (rooms::read_list(&rows).or_else(|| rooms::read_hex(&rows)))
            .or_else(|| strokes::read(&rows))
            .unwrap_or_else(|| grid::read(&text, &rows, None)),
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
