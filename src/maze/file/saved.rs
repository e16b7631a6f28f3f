//! Our own format, for a maze that may be only partly known. Maps are saved in it, and atlases
//! kept.

use std::fmt;
use std::str::FromStr;

use super::drawing::{Attempt, BadMap, Drawing, End, quoted};
use super::lines::{Line, read_cells};
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::{Map, Terrain};
use crate::maze::mapper::Mapper;

/// The first line is this and the version.
const SIGNATURE: &str = "mazebot map";
const VERSION: &str = "1";

/// A maze as a file holds it, in the game's coordinates. No floor lies on its edge.
///
/// It is displayed as the whole text of a saved map.
#[derive(Clone, Debug, PartialEq)]
pub struct MazeFile {
    /// The cells, with the outer wall.
    pub terrain: Grid<Terrain>,
    /// Each wall's colour from 1 to 8, if the format has colours.
    pub colours: Option<Grid<u8>>,
    /// Where the player begins.
    pub start: Cell,
    /// The cell that wins the game.
    pub exit: Cell,
}

impl MazeFile {
    /// Whether `bytes` are in our own format.
    pub fn is_saved_map(bytes: &[u8]) -> bool {
        encoding_rs::UTF_8.decode(bytes).0.trim_start().starts_with(SIGNATURE)
    }

    /// What `run` has seen. Returns `None` if it has no start and exit that a file could hold.
    pub fn seen_by(run: &Mapper) -> Option<Self> {
        Self::cells_of(run, |_| true)
    }

    /// The part of that which is sure. Returns `None` if the game's coordinates are not known.
    pub fn known_to(run: &Mapper) -> Option<Self> {
        Self::cells_of(run, |cell| run.is_sure_of(cell)).filter(|_| !run.camera.is_floating)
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

impl fmt::Display for MazeFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let glyph = |cell| match self.terrain[cell] {
            _ if cell == self.start => 'S',
            _ if cell == self.exit => 'E',
            Terrain::Wall => '#',
            Terrain::Floor => '.',
            Terrain::Unknown => '?',
        };
        let (width, height) = (self.terrain.width(), self.terrain.height());
        writeln!(f, "{SIGNATURE} {VERSION}\nsize {width}x{height}")?;
        let row = |y| (0..width).map(|x| glyph(Cell::new(x, y))).collect::<String>();
        (0..height).try_for_each(|y| writeln!(f, "{}", row(y)))
    }
}

pub(super) fn read(lines: &[Line]) -> Attempt {
    let version = lines[0].text.trim().strip_prefix(SIGNATURE)?.trim();
    Some(match lines.get(1).and_then(|line| read_size(line.text)) {
        _ if version != VERSION => {
            Err(lines[0]
                .fault(format!("map format {} is unknown to this release", quoted([version]))))
        }
        Some(size) => read_rows(&lines[2..], size),
        None => Err(lines[0].fault("expected `size WIDTHxHEIGHT` on the next line")),
    })
}

fn read_size(text: &str) -> Option<[usize; 2]> {
    let (width, height) = text.trim().strip_prefix("size")?.split_once('x')?;
    let number = |text: &str| text.trim().parse().ok().filter(|&number| number > 0);
    Some([number(width)?, number(height)?])
}

fn read_rows(rows: &[Line], size: [usize; 2]) -> Result<Drawing, BadMap> {
    // An atlas has millions of cells, and a table has no branches to mispredict.
    let meanings: [_; 256] = std::array::from_fn(|byte| match byte as u8 {
        b'#' => Some(Terrain::Wall),
        b'.' | b'S' | b'E' => Some(Terrain::Floor),
        b'?' => Some(Terrain::Unknown),
        _ => None,
    });
    let terrain = read_cells(rows, size, "one of # . ? S E", |byte| meanings[usize::from(byte)])?;
    let ends = ['S', 'E'].map(|mark| {
        let cells = rows.iter().zip(0..).flat_map(|(row, y)| {
            row.text.trim_start().match_indices(mark).map(move |(x, _)| Cell::new(x as i32, y))
        });
        End::Given(cells.collect())
    });
    let lines = rows.iter().map(|row| row.number).collect();
    Ok(Drawing { ends, lines, ..Drawing::new("saved-map", terrain) })
}

impl FromStr for Map {
    type Err = BadMap;

    /// Reads what a bot knows, which need not be a maze that can be played: rows of `#` for a wall,
    /// `.` or `S` for floor, `?` for an unknown cell, and one `E` for the exit. White space
    /// separates the rows, and the first cell is (0,0).
    fn from_str(picture: &str) -> Result<Self, BadMap> {
        let rows = picture.split_whitespace().zip(1..);
        let rows: Vec<Line> = rows.map(|(text, number)| Line { number, text, spaces: 0 }).collect();
        let drawing = read_rows(&rows, [rows.first().map_or(0, Line::length), rows.len()])?;
        match drawing.ends[1].cells() {
            &[exit] => Ok(Self::revealed(&drawing.terrain, exit)),
            _ => Err(BadMap::new("the picture needs exactly one `E`")),
        }
    }
}
