//! Our own format, for a maze that may be only partly known. Maps are saved in it, and atlases kept.

use std::fmt;

use super::rows::{self, Legend, Row};
use super::{BadMap, Drawing, MazeFile};
use crate::maze::geometry::Cell;
use crate::maze::map::Terrain;
use crate::text::excerpt;

/// The first line is this and the version.
pub const SIGNATURE: &str = "mazebot map";
const VERSION: &str = "1";

pub fn read(rows: &[Row]) -> Result<Drawing, BadMap> {
    let version = rows[0].text.trim()[SIGNATURE.len()..].trim();
    if version != VERSION {
        let cause = format!("map format `{}` is unknown to this release", excerpt(version));
        return Err(rows[0].fault(cause));
    }
    let (width, height) = rows.get(1).and_then(|row| read_size(row.text)).ok_or_else(|| {
        rows.get(1).unwrap_or(&rows[0]).fault("expected `size WIDTHxHEIGHT` after the first line")
    })?;
    let rows = Vec::from_iter(rows[2..].iter().map(|row| row.trimmed()));
    let meanings = [("#", Terrain::Wall), (".SE", Terrain::Floor), ("?", Terrain::Unknown)];
    let terrain = Legend::new(meanings, "one of # . ? S E").read_exactly(&rows, width, height)?;
    let (starts, goals) = (rows::find(&rows, "S"), rows::find(&rows, "E"));
    Ok(Drawing { starts, goals, ..Drawing::new("saved-map", terrain, &rows) })
}

fn read_size(text: &str) -> Option<(usize, usize)> {
    let (width, height) = text.trim().strip_prefix("size")?.split_once('x')?;
    Some((width.trim().parse().ok()?, height.trim().parse().ok()?))
}

/// The whole text of a saved map.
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
        let row = |y| String::from_iter((0..width).map(|x| glyph(Cell::new(x, y))));
        (0..height).try_for_each(|y| writeln!(f, "{}", row(y)))
    }
}
