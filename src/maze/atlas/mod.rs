//! Mazes met before: which of them the screen agrees with, and what a run adds to them.

mod explorer;

use std::cmp::Reverse;
use std::sync::Arc;

use super::file::{Drawing, MazeFile};
use super::geometry::{Cell, Grid};
use super::map::Terrain;
use crate::conversation::Marker;
pub use explorer::{AtlasExplorer, first_possible_win};

/// Two mazes that agree on this many cells, about 50 rooms, are taken for the same.
pub const CELLS_THAT_IDENTIFY: usize = 200;

/// The mazes that a user has met.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// They are shared, since every bot of a benchmark has them all.
    pub entries: Vec<Arc<Entry>>,
}

impl Atlas {
    /// The entry that is the same maze as `seen`: it contradicts none of it, and confirms enough.
    pub fn recognise(&self, seen: &MazeFile) -> Option<&Entry> {
        let known = known_cells(&seen.terrain);
        let is_the_same = |&(overlap, entry): &(usize, &Entry)| {
            let is_most_of_it = || 2 * overlap > known_cells(&entry.maze.terrain).len();
            (entry.maze.exit == seen.exit || overlap == known.len())
                && (overlap >= CELLS_THAT_IDENTIFY || is_most_of_it())
        };
        let agreeing = self.entries.iter().filter_map(|e| Some((e.overlap(&known)?, &**e)));
        let best = agreeing.filter(is_the_same).min_by_key(|&(n, e)| (Reverse(n), &e.name));
        best.map(|(_, entry)| entry)
    }

    /// Whether some entry has every cell of `seen` already.
    pub fn holds(&self, seen: &MazeFile) -> bool {
        let known = known_cells(&seen.terrain);
        self.entries.iter().any(|entry| entry.overlap(&known) == Some(known.len()))
    }
}

/// The cells of `terrain` that are known. An entry that differs is usually found out by the first
/// few, so a list is quicker to compare than a grid.
pub fn known_cells(terrain: &Grid<Terrain>) -> Vec<(Cell, Terrain)> {
    let cells = terrain.cells().map(|cell| (cell, terrain[cell]));
    cells.filter(|&(_, terrain)| terrain != Terrain::Unknown).collect()
}

/// One maze of an atlas, which may be only partly known.
#[derive(Debug)]
pub struct Entry {
    /// Unique in its atlas.
    pub name: String,
    /// As far as it is known.
    pub maze: MazeFile,
}

impl Entry {
    fn terrain(&self, cell: Cell) -> Terrain {
        self.maze.terrain.get(cell).unwrap_or_default()
    }

    /// How many of the `known` cells the entry confirms. Returns `None` if it contradicts one.
    pub fn overlap(&self, known: &[(Cell, Terrain)]) -> Option<usize> {
        known.iter().try_fold(0, |count, &(cell, seen)| match self.terrain(cell) {
            Terrain::Unknown => Some(count),
            terrain => (terrain == seen).then_some(count + 1),
        })
    }

    /// The entry's maze with what `seen` adds to it.
    pub fn grown_by(&self, seen: &MazeFile) -> MazeFile {
        let mut grown = self.maze.clone();
        let far_corner = Cell::new(seen.terrain.width() - 1, seen.terrain.height() - 1);
        grown.terrain.grow_to(far_corner, Terrain::Unknown);
        known_cells(&seen.terrain).into_iter().for_each(|(cell, it)| grown.terrain[cell] = it);
        grown
    }

    /// The marker that carries the whole entry in a recording.
    pub fn marker(&self) -> Marker {
        Marker::Atlas(format!("{}\n{}", self.name, self.maze))
    }

    /// Returns `None` if `marker` holds no entry.
    pub fn from_marker(marker: &Marker) -> Option<Self> {
        let Marker::Atlas(rest) = marker else { return None };
        // A file's name may hold line ends too, so the map is found by its first line.
        let starts_the_map = |&at: &usize| MazeFile::is_saved_map(&rest.as_bytes()[at + 1..]);
        let (name, text) =
            rest.split_at(memchr::memrchr_iter(b'\n', rest.as_bytes()).find(starts_the_map)?);
        let maze = Drawing::read(text.as_bytes(), [None; 2], None).ok()?.maze().ok()?;
        Some(Self { name: name.to_owned(), maze })
    }
}

#[cfg(test)]
mod tests;
