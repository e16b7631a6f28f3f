//! What every format reads into, and the fault that it gives instead.

use std::collections::BTreeMap;

use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain;
use crate::text::excerpt;

/// A fault in a maze file. It names the cause, and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct BadMap {
    pub(super) line: Option<usize>,
    pub(super) cause: String,
    /// Values of `--wall` that might help. The user hears only of those that do.
    pub(super) walls_to_try: Vec<String>,
}

impl BadMap {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), walls_to_try: Vec::new() }
    }
}

/// What the reader of one format returns: `None` if the file is of another.
pub type Attempt = Option<Result<Drawing, BadMap>>;

/// The symbols or hues on the floor, each with its cells in reading order.
pub type Marks = BTreeMap<String, Vec<Cell>>;

/// A maze in its file's coordinates, with all that is known of its ends. It may yet lack either.
#[derive(Default)]
pub struct Drawing {
    /// The format's name, such as `grid`.
    pub kind: &'static str,
    /// The cells, without the wall that [`Self::maze`] may add.
    pub terrain: Grid<Terrain>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
    pub(super) colours: Option<Grid<u8>>,
    /// The start and the exit.
    pub(super) ends: [End; 2],
    pub(super) marks: Marks,
    pub(super) custom: Custom,
    /// The line that each row stands on, for messages.
    pub(super) lines: Vec<usize>,
}

/// What is known of the start or of the exit.
#[derive(Clone, Default, PartialEq)]
pub enum End {
    #[default]
    Missing,
    Given(Vec<Cell>),
    /// With what they were taken to be, such as "the only `$`".
    Assumed(Vec<Cell>, String),
    /// It is named in a way that has two readings, or none. This says so.
    Refused(String),
}

/// Where the mazes of a format begin and end, if the file does not say.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Custom {
    #[default]
    Unknown,
    CornerToCorner,
    /// From the bottom left room to the middle. Users count rooms too, from the bottom left.
    Micromouse,
}

impl End {
    pub fn cells(&self) -> &[Cell] {
        match self {
            Self::Given(cells) | Self::Assumed(cells, _) => cells,
            Self::Missing | Self::Refused(_) => &[],
        }
    }
}

impl Drawing {
    pub(super) fn new(kind: &'static str, terrain: Grid<Terrain>) -> Self {
        Self { kind, terrain, ..Self::default() }
    }

    pub(super) fn of_walls(kind: &'static str, walls: &Grid<bool>) -> Self {
        Self::new(kind, walls.map(|wall| if wall { Terrain::Wall } else { Terrain::Floor }))
    }

    pub(super) fn is_floor(&self, cell: Cell) -> bool {
        self.terrain.get(cell) == Some(Terrain::Floor)
    }

    pub(super) fn floor(&self) -> Grid<bool> {
        self.terrain.map(|terrain| terrain == Terrain::Floor)
    }

    /// The gaps in the outer wall, each with all of its cells.
    pub(super) fn openings(&self) -> Vec<Vec<Cell>> {
        let mut edge: Vec<Cell> = edge(&self.terrain).collect();
        // An opening may span the corner where the edge begins.
        let first_wall = edge.iter().position(|&cell| !self.is_floor(cell));
        edge.rotate_left(first_wall.unwrap_or(0));
        let runs = edge.split(|&cell| !self.is_floor(cell));
        runs.filter(|run| !run.is_empty()).map(Vec::from).collect()
    }

    /// The share of the edge that is wall.
    pub(super) fn enclosure(&self) -> f32 {
        let walls = edge(&self.terrain).filter(|&cell| !self.is_floor(cell));
        walls.count() as f32 / edge(&self.terrain).count() as f32
    }

    /// A fault on the line of `cell`.
    pub(super) fn fault(&self, cell: Cell, cause: String) -> BadMap {
        BadMap { line: self.lines.get(cell.y as usize).copied(), ..BadMap::new(cause) }
    }
}

/// Refuses a maze that is too large to play, before any room is made for it.
pub fn check_size(width: usize, height: usize) -> Result<(), BadMap> {
    let limit = Cell::LONGEST_SIDE as usize;
    if width.max(height) > limit {
        let most = format!("a side has at most {} within the outer wall", limit - 2);
        return Err(BadMap::new(format!("too large: {width} by {height} cells, but {most}")));
    }
    Ok(())
}

/// The cells along the edge, clockwise from the top left corner.
pub fn edge<T: Copy>(grid: &Grid<T>) -> impl Iterator<Item = Cell> + use<T> {
    let (right, bottom) = (grid.width() - 1, grid.height() - 1);
    let top = (0..=right).map(|x| Cell::new(x, 0));
    top.chain((1..=bottom).map(move |y| Cell::new(right, y)))
        .chain((0..right).rev().map(move |x| Cell::new(x, bottom)))
        .chain((1..bottom).rev().map(|y| Cell::new(0, y)))
}

/// The connected regions of true cells, by flood fill, from the last in reading order.
pub fn regions(mut unvisited: Grid<bool>) -> impl Iterator<Item = Vec<Cell>> {
    unvisited.cells().rev().filter_map(move |seed| {
        let mut region = Vec::new();
        let mut pending = unvisited[seed].then(|| vec![seed])?;
        while let Some(cell) = pending.pop() {
            if unvisited.get(cell) == Some(true) {
                unvisited[cell] = false;
                region.push(cell);
                pending.extend(cell.neighbours());
            }
        }
        Some(region)
    })
}

/// Whether one region holds nine in ten of the true cells, as a maze's floor does.
pub fn is_connected(cells: Grid<bool>) -> bool {
    let sizes: Vec<usize> = regions(cells).map(|region| region.len()).collect();
    sizes.iter().max().is_some_and(|&largest| 10 * largest >= 9 * sizes.iter().sum::<usize>())
}

/// The first few `texts`, each in backticks.
pub fn quoted(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |text: &str| format!("`{}`", excerpt(text));
    let mut all: Vec<String> = texts.into_iter().take(9).map(|text| quote(text.as_ref())).collect();
    if all.len() > 8 {
        all[8] = "others".to_owned();
    }
    all.join(", ")
}

/// Makes a wall of each post that a wall touches, since drawings leave notches where lines meet.
pub fn with_joints(drawn: &Grid<bool>, is_post: impl Fn(Cell) -> bool) -> Grid<bool> {
    let touches = |cell: Cell| cell.neighbours().iter().any(|&next| drawn.get(next) == Some(true));
    Grid::from_fn(drawn.width(), drawn.height(), |at| drawn[at] || (is_post(at) && touches(at)))
}
