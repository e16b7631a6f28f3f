//! The grids of the Moving AI pathfinding benchmarks.

use super::drawing::{Attempt, BadMap, Drawing, End, regions};
use super::ends::{Chosen, reading_order};
use super::lines::{Line, read_cells};
use crate::maze::geometry::Cell;

/// Reads a file that has this format's header. `chosen` are the ends that the user named.
pub fn read(lines: &[Line], chosen: Chosen) -> Attempt {
    // A grid of another kind may give its size in the same words.
    let has_map_line = lines.iter().take(8).any(|line| line.text.trim() == "map");
    let word = lines[0].text.split_whitespace().next()?;
    let has_header = word == "type" || (has_map_line && matches!(word, "height" | "width"));
    has_header.then(|| read_grid(lines).and_then(|drawing| with_ends(drawing, chosen)))
}

fn read_grid(lines: &[Line]) -> Result<Drawing, BadMap> {
    let header = lines.iter().take_while(|line| line.text.trim() != "map").count();
    let number = |name| {
        let text = lines[..header].iter().find_map(|line| line.text.trim().strip_prefix(name))?;
        text.trim().parse().ok().filter(|&number| number > 0)
    };
    let (Some(width), Some(height), Some(rows)) =
        (number("width"), number("height"), lines.get(header + 1..))
    else {
        let last = lines[header.min(lines.len() - 1)];
        return Err(last.fault("expected `height N` and `width N`, and then `map`"));
    };
    let is_wall = |byte| match byte {
        b'.' | b'G' | b'S' => Some(false),
        b'@' | b'O' | b'T' | b'W' => Some(true),
        _ => None,
    };
    let walls = read_cells(rows, [width, height], "floor (. G S) or wall (@ O T W)", is_wall)?;
    let lines = rows.iter().map(|row| row.number).collect();
    Ok(Drawing { lines, ..Drawing::of_walls("moving-ai", &walls) })
}

/// The format has no ends, so they are the first and last cells of a connected region in reading
/// order: the region of the end that was chosen, or else the largest.
fn with_ends(drawing: Drawing, [from, to]: Chosen) -> Result<Drawing, BadMap> {
    let is_chosen = |region: &[Cell]| from.or(to).is_some_and(|cell| region.contains(&cell));
    let region = regions(drawing.floor()).max_by_key(|region| (is_chosen(region), region.len()));
    let mut region = region.ok_or_else(|| BadMap::new("no cell is floor"))?;
    region.sort_by_key(reading_order);
    let mut ends = [region[0], region[region.len() - 1]];
    if from == Some(ends[1]) || to == Some(ends[0]) {
        ends.reverse();
    }
    Ok(Drawing { ends: ends.map(|cell| End::Given(vec![cell])), ..drawing })
}
