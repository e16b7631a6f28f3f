//! The global grid: what the GPS windows and the camera add up to.

mod dead_ends;
mod marks;
mod route;

use crate::maze::geometry::{Cell, Grid, Shift};
use crate::maze::perception::Gps;
pub use crate::maze::perception::Terrain;
pub use marks::Marks;
pub use route::DistanceField;

/// Every cell seen so far, and the virtual walls that close off the useless ones.
///
/// To test an [`Explorer`](crate::Explorer), parse one from a picture:
///
/// ```
/// use mazebot::{Cell, Map, Terrain};
///
/// let map: Map = "##### #..?E #####".parse()?;
/// assert_eq!((map.size(), map.exit()), ((5, 3), Cell::new(4, 1)));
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

    /// The width and the height, from (0,0), that hold the exit and every cell seen so far.
    pub fn size(&self) -> (i32, i32) {
        ((self.terrain.width() - 1).max(0), (self.terrain.height() - 1).max(0))
    }

    /// Goes up by one with each cell learned.
    pub fn revision(&self) -> usize {
        self.revision
    }

    /// Whether `cell` is known and part of the maze. The GPS box shows the outside as floor.
    pub fn is_charted(&self, cell: Cell) -> bool {
        let edge = self.exit.offset(1, 1);
        let is_outside =
            cell.x > self.last_wall.x.max(edge.x) || cell.y > self.last_wall.y.max(edge.y);
        self.terrain(cell) != Terrain::Unknown && !is_outside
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
        self.revision > 0 && (gps.exit != self.exit || gps.local.cells().any(differs))
    }

    /// Adds what `gps` shows. Where it contradicts the map, the newer sight wins.
    pub fn merge(&mut self, gps: &Gps) {
        self.set_exit(gps.exit);
        self.extend(gps.local.cells());
    }

    pub fn extend(&mut self, cells: impl Iterator<Item = (Cell, Terrain)>) {
        for (cell, seen) in cells {
            if self.terrain(cell) != seen {
                self.learn(cell, seen);
            }
        }
    }

    pub fn set_exit(&mut self, exit: Cell) {
        self.exit = exit;
        self.make_room_for(exit);
    }

    /// Sets one cell. Virtual walls may rest on what it overturns, and so go with that.
    pub fn observe(&mut self, cell: Cell, seen: Terrain) {
        let known = self.terrain(cell);
        if known != seen {
            self.learn(cell, seen);
            if known != Terrain::Unknown {
                self.unseal();
            }
        }
    }

    /// Moves all that is known, but not the exit, whose coordinates are the game's.
    pub fn shift(&mut self, by: Shift) {
        (self.terrain, self.last_wall) =
            (self.terrain.shifted(by, Terrain::Unknown), self.last_wall.shifted(by));
        self.sealed = self.terrain.like(false);
        self.revision += 1;
        self.unseal();
    }

    fn learn(&mut self, cell: Cell, seen: Terrain) {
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

/// Maps as pictures: `#` wall, `.` floor, `x` virtual wall, `?` unknown, `E` the exit.
#[cfg(test)]
impl Map {
    pub fn from_picture(picture: &str) -> Self {
        picture.parse().unwrap()
    }

    #[track_caller]
    pub fn assert_looks_like(&self, picture: &str) {
        let glyph = |cell| match self.terrain(cell) {
            _ if cell == self.exit => 'E',
            Terrain::Floor if self.is_sealed(cell) => 'x',
            Terrain::Floor => '.',
            Terrain::Wall => '#',
            Terrain::Unknown => '?',
        };
        let row =
            |y| String::from_iter((0..self.terrain.width() - 1).map(|x| glyph(Cell { x, y })));
        let drawn = Vec::from_iter((0..self.terrain.height() - 1).map(row)).join("\n");
        let expected = Vec::from_iter(picture.split_whitespace()).join("\n");
        assert!(drawn == expected, "the map is\n{drawn}\ninstead of\n{expected}");
    }
}
