//! One maze of an atlas, and how it compares with what has been seen.

use crate::maze::file::{Ends, MazeFile};
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain;

const MARKER_PREFIX: &str = "atlas: ";

/// A maze that may be only partly known.
#[derive(Debug)]
pub struct Entry {
    /// Unique in its atlas.
    pub name: String,
    pub maze: MazeFile,
}

/// The cells of a maze that are known. An entry that differs is usually found out by the first few.
pub struct Known(Vec<(Cell, Terrain)>);

impl Known {
    pub fn in_grid(terrain: &Grid<Terrain>) -> Self {
        let cells = terrain.cells().map(|cell| (cell, terrain[cell]));
        Self(cells.filter(|&(_, terrain)| terrain != Terrain::Unknown).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        self.0.iter().copied()
    }
}

impl Entry {
    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.maze.terrain.get(cell).unwrap_or_default()
    }

    /// How many of the `known` cells the entry confirms, unless it contradicts one.
    pub fn overlap(&self, known: &Known) -> Option<usize> {
        known.cells().try_fold(0, |count, (cell, seen)| match self.terrain(cell) {
            Terrain::Unknown => Some(count),
            terrain => (terrain == seen).then_some(count + 1),
        })
    }

    /// The entry's maze with what `seen` adds to it.
    pub fn grown_by(&self, seen: &MazeFile) -> MazeFile {
        let mut grown = self.maze.clone();
        let far_corner = Cell::new(seen.terrain.width() - 1, seen.terrain.height() - 1);
        grown.terrain.grow_to(far_corner, Terrain::Unknown);
        Known::in_grid(&seen.terrain).cells().for_each(|(cell, it)| grown.terrain[cell] = it);
        grown
    }

    /// The marker that carries the whole entry in a recording.
    pub fn marker(&self) -> String {
        format!("{MARKER_PREFIX}{}\n{}", self.name, self.maze)
    }

    pub fn is_marker(label: &str) -> bool {
        label.starts_with(MARKER_PREFIX)
    }

    pub fn from_marker(label: &str) -> Option<Self> {
        let rest = label.strip_prefix(MARKER_PREFIX)?;
        // A file's name may hold line ends too, so the map is found by its first line.
        let starts_the_map = |&at: &usize| MazeFile::is_saved_map(&rest.as_bytes()[at + 1..]);
        let (name, text) =
            rest.split_at(memchr::memrchr_iter(b'\n', rest.as_bytes()).find(starts_the_map)?);
        let maze = MazeFile::read(text.as_bytes(), Ends::default()).ok()?;
        Some(Self { name: name.to_owned(), maze })
    }
}
