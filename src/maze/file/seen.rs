//! The maze that a run has seen, ready to be saved.

use super::MazeFile;
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain;
use crate::maze::mapper::Mapper;

impl MazeFile {
    /// What `run` has seen, unless it has no start and exit that a file could hold.
    pub fn seen_by(run: &Mapper) -> Option<Self> {
        Self::cells_of(run, |_| true)
    }

    /// The part of that which is sure, if the map is known to lie in the game's coordinates.
    pub fn known_to(run: &Mapper) -> Option<Self> {
        Self::cells_of(run, |cell| run.is_sure_of(cell)).filter(|_| run.is_anchored())
    }

    fn cells_of(run: &Mapper, is_kept: impl Fn(Cell) -> bool) -> Option<Self> {
        let (map, exit) = (run.map(), run.map().exit());
        // After a fresh start, the trail may begin in a maze that is gone.
        let start = run.trail().start().filter(|&cell| map.is_floor(cell)).or(run.position())?;
        // Floor on a file's edge would move every cell when the file is read.
        let is_inner = |c: Cell| c.x.min(c.y) > 0 && c.x.max(c.y) < Cell::LONGEST_SIDE - 1;
        let terrain = |cell: Cell| match map.terrain(cell) {
            _ if cell == start || cell == exit => Terrain::Floor,
            _ if !is_kept(cell) => Terrain::Unknown,
            Terrain::Floor if map.is_charted(cell) && is_inner(cell) => Terrain::Floor,
            Terrain::Wall => Terrain::Wall,
            _ => Terrain::Unknown,
        };
        let last_needed = |cell| match terrain(cell) {
            Terrain::Floor => cell.offset(1, 1),
            Terrain::Wall => cell,
            Terrain::Unknown => Cell::default(),
        };
        let side = |along: fn(Cell) -> i32| {
            let last = map.grid().cells().map(last_needed).map(along).max()?;
            Some(Cell::LONGEST_SIDE.min(last + 1))
        };
        let terrain = Grid::from_fn(side(|cell| cell.x)?, side(|cell| cell.y)?, terrain);
        let has_ends = start != exit && is_inner(start) && is_inner(exit);
        has_ends.then_some(Self { terrain, colours: None, start, exit })
    }
}
