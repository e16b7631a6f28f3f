//! A maze that the built-in game can play.

use std::str::FromStr;

use rand::RngExt;

use crate::maze::file::{BadMap, Drawing, MazeFile};
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::{Map, Terrain};
use crate::rng::{Rng, seeded_rng};

const FLOOR: u8 = 0;
const BORDER: u8 = 1;

/// A maze enclosed by walls, with a start and an exit.
///
/// Read one from a file's bytes, parse one from text, or [generate](crate::Family::generate) one.
///
/// ```
/// use mazebot::{Cell, Layout};
///
/// let layout: Layout = "#####\n#S.E#\n#####".parse()?;
/// assert_eq!((layout.start(), layout.exit()), (Cell::new(1, 1), Cell::new(3, 1)));
/// # Ok::<(), mazebot::BadMap>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// [`FLOOR`], or a wall's colour from 1 to 8.
    pub(super) cells: Grid<u8>,
    start: Cell,
    exit: Cell,
}

impl Layout {
    /// Reads a maze file of any kind that `--map` opens: a grid of cells, a drawing of walls, an
    /// image, or a saved map, whose unknown cells become walls.
    ///
    /// Where floor lies on the edge, a wall is added all round, which moves every cell by one.
    pub fn read(bytes: &[u8]) -> Result<Self, BadMap> {
        Drawing::read(bytes, [None; 2], None)?.maze().map(Self::of_file)
    }

    /// The cell in whose middle the player begins, heading east.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The cell that wins the game.
    pub fn exit(&self) -> Cell {
        self.exit
    }

    /// The width and the height in cells, the outer wall included.
    pub fn size(&self) -> (i32, i32) {
        (self.cells.width(), self.cells.height())
    }

    /// Whether `cell` is a wall. Nothing outside the maze is.
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.cells.get(cell).is_some_and(|colour| colour != FLOOR)
    }

    /// The maze of a file. Its unknown cells become walls, and walls with no colour get one.
    pub fn of_file(MazeFile { terrain, colours, start, exit }: MazeFile) -> Self {
        let open = || terrain.map(|terrain| terrain == Terrain::Floor);
        let cells = colours.unwrap_or_else(|| paint(&open(), &mut seeded_rng(0, "walls")));
        Self { cells, start, exit }
    }

    /// A maze that leads from (1,1) to the opposite corner, as the original's do.
    pub(super) fn corner_to_corner(open: &Grid<bool>, rng: &mut Rng) -> Self {
        let exit = Cell::new(open.width() - 2, open.height() - 2);
        Self { cells: paint(open, rng), start: Cell::START, exit }
    }

    /// What a bot would know if it had seen it all, for measuring the real bot against.
    pub fn as_map(&self) -> Map {
        Map::revealed(&self.as_file().terrain, self.exit)
    }

    /// The maze in the original's format, which has no way to mark the start or the exit.
    pub fn to_digits(&self) -> String {
        let (width, height) = self.size();
        let digit = |cell| char::from(b'0' + self.cells[cell]);
        let row = |y| (0..width).map(move |x| digit(Cell { x, y })).chain(['\n']);
        (0..height).flat_map(row).collect()
    }

    /// The maze as it is saved, without its colours.
    pub fn as_file(&self) -> MazeFile {
        let terrain = self.cells.map(|it| if it == FLOOR { Terrain::Floor } else { Terrain::Wall });
        MazeFile { terrain, colours: None, start: self.start, exit: self.exit }
    }
}

/// Colours the walls as the original does: red round the edge, and at random within.
fn paint(open: &Grid<bool>, rng: &mut Rng) -> Grid<u8> {
    let (width, height) = (open.width(), open.height());
    Grid::from_fn(width, height, |cell| match cell {
        _ if open[cell] => FLOOR,
        Cell { x, y } if x == 0 || y == 0 || x == width - 1 || y == height - 1 => BORDER,
        _ => rng.random_range(2..=8),
    })
}

impl FromStr for Layout {
    type Err = BadMap;

    fn from_str(text: &str) -> Result<Self, BadMap> {
        Self::read(text.as_bytes())
    }
}
