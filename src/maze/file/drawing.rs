//! What every format reads into.

use super::BadMap;
use super::rows::Row;
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain;

/// A maze in its file's coordinates, with the starts and goals that the file or its format offers.
#[derive(Default)]
pub struct Drawing {
    pub kind: &'static str,
    pub terrain: Grid<Terrain>,
    pub colours: Option<Grid<u8>>,
    pub starts: Vec<Cell>,
    pub goals: Vec<Cell>,
    /// Whether the file's own cells are the rooms at odd coordinates, counted from the bottom left.
    pub counts_rooms: bool,
    /// The line that each row stands on, for messages.
    pub lines: Vec<usize>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
    /// What was assumed of the start and of the exit, which is moot if the user chooses it.
    pub assumed_ends: [Option<String>; 2],
}

impl Drawing {
    pub fn new(kind: &'static str, terrain: Grid<Terrain>, rows: &[Row]) -> Self {
        let lines = rows.iter().map(|row| row.line).collect();
        Self { kind, terrain, lines, ..Self::default() }
    }

    pub fn of_walls(kind: &'static str, walls: &Grid<bool>, rows: &[Row]) -> Self {
        Self::new(kind, walls.map(|wall| if wall { Terrain::Wall } else { Terrain::Floor }), rows)
    }

    pub fn is_floor(&self, cell: Cell) -> bool {
        self.terrain.get(cell) == Some(Terrain::Floor)
    }

    /// The gaps in the outer wall, clockwise, each with all of its cells.
    pub fn openings(&self) -> Vec<Vec<Cell>> {
        let mut edge = Vec::from_iter(edge(&self.terrain));
        // An opening may span the corner where the edge begins.
        let first_wall = edge.iter().position(|&cell| !self.is_floor(cell));
        edge.rotate_left(first_wall.unwrap_or(0));
        let runs = edge.split(|&cell| !self.is_floor(cell));
        runs.filter(|run| !run.is_empty()).map(Vec::from).collect()
    }

    /// A fault on the line of `cell`.
    pub fn fault(&self, cell: Cell, cause: String) -> BadMap {
        BadMap { line: self.lines.get(cell.y as usize).copied(), ..BadMap::new(cause) }
    }
}

/// The cells along the edge, clockwise from the top left corner.
pub fn edge<T: Copy>(grid: &Grid<T>) -> impl Iterator<Item = Cell> + use<T> {
    let (right, bottom) = (grid.width() - 1, grid.height() - 1);
    let top = (0..=right).map(|x| Cell::new(x, 0));
    top.chain((1..=bottom).map(move |y| Cell::new(right, y)))
        .chain((0..right).rev().map(move |x| Cell::new(x, bottom)))
        .chain((1..bottom).rev().map(|y| Cell::new(0, y)))
}
