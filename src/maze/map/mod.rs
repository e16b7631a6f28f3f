//! The grid of unknown, floor and wall that the GPS windows and the camera add up to.
//!
//! Dead-end filling puts *virtual walls* on floor that cannot be on the way out, and routes come
//! from breadth-first search. The [`mapper`](crate::maze::mapper) decides what goes on the map.

mod distances;

use std::mem;

use rustc_hash::FxHashMap;

use crate::maze::geometry::{Cell, Direction, Grid, Shift};
use crate::maze::perception::Gps;
pub use crate::maze::perception::Terrain;
pub use distances::DistanceField;

/// Every cell seen so far, and the virtual walls that close off the useless ones.
///
/// To test an [`Explorer`](crate::Explorer), parse one from a picture:
///
/// ```
/// use mazebot::{Cell, Map, Terrain};
///
/// let map: Map = "##### #..?E #####".parse()?;
/// assert_eq!(map.exit(), Cell::new(4, 1));
/// assert_eq!(map.terrain(Cell::new(3, 1)), Terrain::Unknown);
/// # Ok::<(), mazebot::BadMap>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// Reaches at least one cell beyond the exit and all that is known, so that a way round the
    /// outside is never overlooked.
    terrain: Grid<Terrain>,
    sealed: Grid<bool>,
    exit: Cell,
    /// The last column and the last row that hold a wall.
    last_wall: Cell,
    revision: usize,
    /// Cells that may have become dead ends since they were last looked at.
    unsettled: Vec<Cell>,
}

impl Map {
    /// A map that is known throughout, for comparing the bot with one that need not explore.
    pub fn revealed(terrain: &Grid<Terrain>, exit: Cell) -> Self {
        let mut map = Self { exit, ..Self::default() };
        map.make_room_for(Cell::new(terrain.width() - 1, terrain.height() - 1));
        terrain.cells().for_each(|cell| map.learn(cell, terrain[cell]));
        map
    }

    /// The cell that wins the game. By camera alone, the map may yet shift against it.
    pub fn exit(&self) -> Cell {
        self.exit
    }

    /// Goes up by one with each cell learned.
    pub fn revision(&self) -> usize {
        self.revision
    }

    /// Whether `cell` is known and part of the maze. The GPS box shows the outside as floor.
    pub fn is_charted(&self, cell: Cell) -> bool {
        let edge = self.exit.offset(1, 1);
        let (east, south) = (self.last_wall.x.max(edge.x), self.last_wall.y.max(edge.y));
        self.terrain(cell) != Terrain::Unknown && cell.x <= east && cell.y <= south
    }

    /// How many cells of the maze have been seen.
    pub fn cells_known(&self) -> usize {
        self.terrain.cells().filter(|&cell| self.is_charted(cell)).count()
    }

    /// The terrain, as far as it reaches. It grows as more is seen.
    pub fn grid(&self) -> &Grid<Terrain> {
        &self.terrain
    }

    /// What is known of `cell`.
    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.terrain.get(cell).unwrap_or_default()
    }

    /// Whether `cell` is known to be floor, sealed or not.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.terrain(cell) == Terrain::Floor
    }

    /// Whether `cell` is known to be a wall. A virtual wall is none.
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.terrain(cell) == Terrain::Wall
    }

    /// Whether a virtual wall stands on `cell`.
    pub fn is_sealed(&self, cell: Cell) -> bool {
        self.sealed.get(cell) == Some(true)
    }

    /// Whether the way to the exit could lead through `cell`. An unknown cell may be floor.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.terrain.get(cell).is_some_and(|terrain| terrain != Terrain::Wall) && !self.sealed[cell]
    }

    /// Whether `gps` says anything other than what is known.
    pub fn contradicts(&self, gps: &Gps) -> bool {
        let differs = |(cell, seen)| ![Terrain::Unknown, seen].contains(&self.terrain(cell));
        self.revision > 0 && (gps.exit != self.exit || gps.cells().any(differs))
    }

    /// Adds what `gps` shows. Where it contradicts the map, the newer sight wins.
    pub fn merge(&mut self, gps: &Gps) {
        self.set_exit(gps.exit);
        self.extend(gps.cells());
    }

    /// Sets each of `cells`, and leaves the virtual walls standing.
    pub fn extend(&mut self, cells: impl Iterator<Item = (Cell, Terrain)>) {
        cells.for_each(|(cell, seen)| self.learn(cell, seen));
    }

    pub(crate) fn set_exit(&mut self, exit: Cell) {
        self.exit = exit;
        self.make_room_for(exit);
    }

    /// Sets one cell. If that overturns what was known, the virtual walls go: they may rest on it.
    pub(crate) fn set(&mut self, cell: Cell, seen: Terrain) {
        let overturns = ![Terrain::Unknown, seen].contains(&self.terrain(cell));
        self.learn(cell, seen);
        if overturns {
            self.unseal();
        }
    }

    /// Moves all that is known, but not the exit, whose coordinates are the game's.
    pub(crate) fn shift(&mut self, by: Shift) {
        self.terrain = self.terrain.shifted(by, Terrain::Unknown);
        self.last_wall = self.last_wall.shifted(by);
        self.revision += 1;
        self.unseal();
    }

    fn learn(&mut self, cell: Cell, seen: Terrain) {
        if self.terrain(cell) == seen {
            return;
        }
        self.make_room_for(cell);
        self.terrain[cell] = seen;
        self.revision += 1;
        if seen == Terrain::Wall {
            self.last_wall = Cell::new(self.last_wall.x.max(cell.x), self.last_wall.y.max(cell.y));
        }
        self.unsettled.push(cell);
        self.unsettled.extend(cell.neighbours());
    }

    fn make_room_for(&mut self, cell: Cell) {
        self.terrain.grow_to(cell.offset(1, 1), Terrain::Unknown);
        self.sealed.grow_to(cell.offset(1, 1), false);
    }
}

/// Virtual walls.
impl Map {
    /// Fills each visible dead end back to its junction, or to `here` if that comes first.
    pub fn fill_dead_ends(&mut self, here: Cell) {
        if self.is_sealed(here) {
            self.unseal();
        }
        // The player's cell is spared, and looked at again once the player has left it.
        let mut spared = None;
        while let Some(cell) = self.unsettled.pop() {
            let ways_out = || cell.neighbours().into_iter().filter(|&n| self.is_open(n)).count();
            if cell == here {
                spared = Some(here);
            } else if self.is_floor(cell) && self.is_open(cell) && ways_out() <= 1 {
                self.seal(cell);
            }
        }
        self.unsettled.extend(spared);
    }

    /// Puts a virtual wall on `cell`, unless it is the exit or lies far from all that is known.
    pub fn seal(&mut self, cell: Cell) {
        if cell != self.exit && self.sealed.get(cell) == Some(false) {
            self.sealed[cell] = true;
            self.unsettled.extend(cell.neighbours());
        }
    }

    /// Takes every virtual wall away: they hold only for a walker who is not behind one.
    pub fn unseal(&mut self) {
        self.sealed = self.terrain.like(false);
        self.unsettled = self.terrain.cells().filter(|&cell| self.is_floor(cell)).collect();
    }
}

/// Routes.
impl Map {
    /// A shortest route over known floor, with both ends. Virtual walls do not block it, so that a
    /// pilot who has stumbled behind one finds the way back. Returns `None` if none is known.
    pub fn route(&self, from: Cell, to: Cell) -> Option<Vec<Cell>> {
        // The exit is such a cell for most of a run, and a search would flood the whole map.
        let is_isolated = || from != to && !to.neighbours().iter().any(|&cell| self.is_floor(cell));
        if !self.is_floor(from) || !self.is_floor(to) || is_isolated() {
            return None;
        }
        // Most routes are of one or two steps, and a search would first fill a grid.
        let is_beside = |cell: Cell| from.direction_to(cell).is_some();
        if is_beside(to) {
            return Some(vec![from, to]);
        }
        if let Some(via) = to.neighbours().into_iter().find(|&c| self.is_floor(c) && is_beside(c)) {
            return Some(vec![from, via, to]);
        }
        DistanceField::over(&self.terrain, from, Some(to), |cell| self.is_floor(cell)).route_to(to)
    }

    /// A lower bound on the moves from cell to cell that reach the exit, or `most` if that is less.
    /// A move may be diagonal, and every unknown cell may be floor.
    pub fn fewest_moves_to_the_exit(&self, from: Cell, most: i32) -> i32 {
        let mut unreached = self.terrain.map(|terrain| terrain != Terrain::Wall);
        let around = |cell: Cell| Direction::ALL.map(|way| [cell.step(way), cell.diagonal(way)]);
        let mut ring = vec![from];
        for moves in 0..most {
            if ring.contains(&self.exit) {
                return moves;
            }
            ring = ring.into_iter().flat_map(around).flatten().collect();
            ring.retain(|&cell| unreached.get(cell).is_some() && mem::take(&mut unreached[cell]));
        }
        most
    }
}

/// Trémaux's chalk marks. For each passage between two neighbouring cells: no mark, one or two.
#[derive(Clone, Debug, Default)]
pub struct Marks(FxHashMap<Cell, [u8; 4]>);

impl Marks {
    /// The marks on the passage from `cell` in `direction`.
    pub fn on(&self, cell: Cell, direction: Direction) -> u8 {
        self.0.get(&cell).map_or(0, |marks| marks[direction as usize])
    }

    /// Whether any passage of `cell` is marked.
    pub fn touch(&self, cell: Cell) -> bool {
        self.0.contains_key(&cell)
    }

    /// Marks the passage between two cells, if they are neighbours.
    pub fn add(&mut self, from: Cell, to: Cell) {
        let Some(direction) = from.direction_to(to) else { return };
        for (cell, direction) in [(from, direction), (to, direction.opposite())] {
            let marks = &mut self.0.entry(cell).or_default()[direction as usize];
            *marks = (*marks + 1).min(2);
        }
    }

    pub(crate) fn shift(&mut self, by: Shift) {
        self.0 = self.0.iter().map(|(cell, &marks)| (cell.shifted(by), marks)).collect();
    }
}

#[cfg(test)]
mod tests;
