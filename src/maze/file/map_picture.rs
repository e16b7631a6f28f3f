//! A [`Map`] drawn in a test: what a bot knows, which need not be a maze that can be played.

use std::str::FromStr;

use super::BadMap;
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::{Map, Terrain};

impl FromStr for Map {
    type Err = BadMap;

    /// Reads rows of `#` for a wall, `.` or `S` for floor, `?` for an unknown cell, and one `E` for
    /// the exit. White space separates the rows, and the first cell is (0,0).
    fn from_str(picture: &str) -> Result<Self, BadMap> {
        let rows = Vec::from_iter(picture.split_whitespace());
        let width = rows.first().map_or(0, |row| row.len());
        for (row, number) in rows.iter().zip(1..) {
            if let Some(glyph) = row.chars().find(|&glyph| !"#.S?E".contains(glyph)) {
                return Err(BadMap::new(format!("row {number}: {glyph:?} is none of `#.S?E`")));
            } else if row.len() != width {
                let cause = format!("row {number}: {} cells, but the first has {width}", row.len());
                return Err(BadMap::new(cause));
            }
        }
        let glyph = |cell: Cell| rows[cell.y as usize].as_bytes()[cell.x as usize];
        let terrain = Grid::from_fn(width as i32, rows.len() as i32, |cell| match glyph(cell) {
            b'#' => Terrain::Wall,
            b'?' => Terrain::Unknown,
            _ => Terrain::Floor,
        });
        match Vec::from_iter(terrain.cells().filter(|&cell| glyph(cell) == b'E'))[..] {
            [exit] => Ok(Self::revealed(&terrain, exit)),
            _ => Err(BadMap::new("the picture needs exactly one `E`")),
        }
    }
}
