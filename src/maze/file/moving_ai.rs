//! The grids of the Moving AI pathfinding benchmarks.

use super::rows::{Legend, Row};
use super::{BadMap, Drawing, Ends, regions};
use crate::maze::geometry::Cell;
use crate::maze::map::Terrain;
use crate::text::excerpt;

/// A grid of another kind may give its size in the same words.
pub fn begins_with(top: &str, rows: &[Row]) -> bool {
    let has_map_line = rows.iter().take(8).any(|row| row.text.trim() == "map");
    match top.split_whitespace().next() {
        Some("type") => true,
        word => has_map_line && matches!(word, Some("height" | "width")),
    }
}

/// The format has no start or goal, so they are the first and last cells of a connected region in
/// reading order: the region of the end that was chosen, or else the largest.
pub fn read(rows: &[Row], ends: Ends) -> Result<Drawing, BadMap> {
    let (width, height, rows) = read_header(rows)?;
    let meanings = [(".GS", Terrain::Floor), ("@OTW", Terrain::Wall)];
    let legend = Legend::new(meanings, "passable (. G S) or blocked (@ O T W)");
    let drawing = Drawing::new("moving-ai", legend.read_exactly(rows, width, height)?, rows);
    let mut regions = regions::all(drawing.terrain.map(|terrain| terrain == Terrain::Floor));
    let region = match ends.from.or(ends.to).filter(|&cell| drawing.is_floor(cell)) {
        Some(cell) => regions.find(|region| region.contains(&cell)),
        None => regions.max_by_key(Vec::len),
    };
    let region = region.unwrap_or_default();
    let reading_order = |cell: &&Cell| (cell.y, cell.x);
    let corners =
        region.iter().min_by_key(reading_order).zip(region.iter().max_by_key(reading_order));
    let (&first, &last) = corners.ok_or_else(|| BadMap::new("no cell is passable"))?;
    let (start, goal) = match ends.from == Some(last) || ends.to == Some(first) {
        true => (last, first),
        false => (first, last),
    };
    Ok(Drawing { starts: vec![start], goals: vec![goal], ..drawing })
}

/// The width, the height, and the rows after the header.
fn read_header<'a>(rows: &'a [Row<'a>]) -> Result<(usize, usize, &'a [Row<'a>]), BadMap> {
    let (mut width, mut height) = (None, None);
    for (index, row) in rows.iter().enumerate() {
        let number = |text: &str| {
            let number = text.parse().ok().filter(|&number| number > 0);
            number.ok_or_else(|| row.fault(format!("`{}` is no number of cells", excerpt(text))))
        };
        match (&Vec::from_iter(row.text.split_whitespace().take(3))[..], width.zip(height)) {
            (["type", _], _) => {}
            (["width", text], _) => width = Some(number(text)?),
            (["height", text], _) => height = Some(number(text)?),
            (["map"], Some((width, height))) => return Ok((width, height, &rows[index + 1..])),
            _ => return Err(row.fault("expected `height N` and `width N`, and then `map`")),
        }
    }
    Err(rows[rows.len() - 1].fault("no `map` follows the header; is the file cut short?"))
}
