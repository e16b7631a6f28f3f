//! The original's format: `0` is floor, and `1` to `8` are walls of that colour.

use super::cells::{BLANK, Cells};
use super::tally;
use crate::maze::file::drawing::edge;
use crate::maze::file::marks::CORNERS;
use crate::maze::file::rows::{self, Legend, Row};
use crate::maze::file::{BadMap, Drawing};
use crate::maze::geometry::{Cell, Grid};

const DIGITS: [&str; 9] = ["0", "1", "2", "3", "4", "5", "6", "7", "8"];

/// Reads a grid that is in this format, unless its digits above 1 are more likely marks or a route.
pub fn read(cells: &Cells) -> Option<Result<Drawing, BadMap>> {
    let symbols = || cells.symbols.iter().map(|row| row.iter().copied().filter(|&it| it != BLANK));
    let is_wall = |symbol: &str| DIGITS[1..].contains(&symbol);
    if !symbols().next()?.all(is_wall) || symbols().flatten().any(|it| it.chars().count() > 1) {
        return None;
    }
    let counts = tally(symbols().flatten());
    let colours = Vec::from_iter(counts.iter().filter(|it| is_wall(it.0) && it.0 != "1"));
    let texts = Vec::from_iter(symbols().map(String::from_iter));
    let rows = Vec::from_iter(cells.rows.iter().zip(&texts).map(|(&r, text)| Row { text, ..r }));
    let drawing = read_rows(&rows);
    let is_colourful = colours.len() > 2 && counts.iter().any(|it| it.0 == "0");
    let Ok(mut drawing) = drawing else { return is_colourful.then_some(drawing) };
    let grid = drawing.colours.as_ref()?;
    let ones = grid.cells().filter(|&cell| grid[cell] == 1).count();
    let has_inner_ones = ones > edge(grid).filter(|&cell| grid[cell] == 1).count();
    let are_marks = matches!(colours[..], [(_, 1), (_, 1)]) && has_inner_ones;
    let is_rare =
        |cell: Cell| counts.iter().any(|it| it.0 == DIGITS[usize::from(grid[cell])] && it.1 <= 2);
    let marks_a_door = !is_colourful && has_inner_ones && edge(grid).any(is_rare);
    let mut ends = drawing.starts.iter().chain(&drawing.goals).filter(|&&cell| grid[cell] > 1);
    let is_drawn_on_an_end = ends.any(|&cell| !is_colourful || (has_inner_ones && is_rare(cell)));
    if are_marks || marks_a_door || is_drawn_on_an_end {
        return None;
    } else if colours.is_empty() {
        drawing.assumed_ends = CORNERS.map(|corner| Some(corner.into()));
    } else if has_inner_ones || !is_colourful {
        let note = "every digit but 0 is read as a wall; with `--wall 1`, the others are floor";
        drawing.notes.push(note.into());
    }
    Some(Ok(drawing))
}

/// The maze leads from (1,1) to the opposite corner.
fn read_rows(rows: &[Row]) -> Result<Drawing, BadMap> {
    let legend = Legend::new(DIGITS.into_iter().zip(0_u8..), "a digit from 0 to 8");
    let colours: Grid<u8> = legend.read(rows, rows[0].text.len())?;
    let drawing = Drawing::of_walls("digits", &colours.map(|colour| colour > 0), rows);
    let exit = Cell::new(colours.width() - 2, colours.height() - 2);
    if let Some(gap) = edge(&colours).find(|&cell| drawing.is_floor(cell)) {
        let open = "the edge must be wall, unless --wall lists the wall's digits";
        let cause = if gap.y > exit.y { rows::CUT_SHORT } else { open };
        return Err(drawing.fault(gap, format!("cell {gap}: {cause}")));
    } else if exit.x.min(exit.y) < 1 {
        return Err(rows[rows.len() - 1].fault("there is no floor"));
    }
    Ok(Drawing { colours: Some(colours), starts: vec![Cell::START], goals: vec![exit], ..drawing })
}
