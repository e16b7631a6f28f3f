//! Tells which of a grid's symbols is the wall.

use super::cells::{BLANK, Cells};
use super::tally;
use crate::maze::file::marks::{is_certain, quoted};
use crate::maze::file::rows::WALL_LIKE;
use crate::maze::file::{BadMap, regions};
use crate::maze::geometry::{Cell, Grid};

/// Symbols that are floor more often than wall, even all round the edge.
const FLOOR_LIKE: [&str; 7] = ["0", "0.0", "o", "O", "-", "_", "+"];

/// The symbols that `--wall` lists: one, or several with or without commas between.
pub fn listed<'a>(list: &str, counts: &[(&'a str, usize)]) -> Result<Vec<&'a str>, BadMap> {
    let symbols = || counts.iter().map(|it| it.0);
    let mut walls = Vec::from_iter(symbols().filter(|it| list.split(',').any(|part| part == *it)));
    if walls.is_empty() {
        walls.extend(symbols().filter(|it| it.chars().count() == 1 && list.contains(it)));
    }
    if walls.is_empty() {
        let (list, symbols) = (quoted([list]), quoted(symbols()));
        return Err(BadMap::new(format!("--wall names {list}, but the grid has only {symbols}")));
    }
    Ok(walls)
}

/// The symbol that makes the border, or else a customary one. `counts` begin with the commonest.
pub fn infer<'a>(
    cells: &Cells<'a>,
    grid: &Grid<&'a str>,
    counts: &[(&'a str, usize)],
) -> Result<&'a str, BadMap> {
    let has = |symbol: &&str| counts.iter().any(|it| it.0 == *symbol);
    let is_floor = |symbol: &str| symbol == BLANK || symbol == ".";
    let has_only =
        |wall| counts.iter().all(|it| it.0 == wall || is_floor(it.0) || is_certain(it.0));
    // Stars are as often floor or a route, unless nothing else could be the wall.
    let customary = ["#", "█"].into_iter().find(has).or(has_only("*").then_some("*"));
    let is_credible = |symbol: &&str| {
        let is_floor_like = FLOOR_LIKE.contains(symbol);
        let encloses_one_region = || regions::is_mostly_one(grid.map(|other| other != *symbol));
        let is_mark = is_certain(symbol) && counts.iter().all(|it| it.0 != *symbol || it.1 < 8);
        !is_floor(symbol) && !is_mark && (!is_floor_like || (!has(&"#") && encloses_one_region()))
    };
    let Some(wall) = border(cells).filter(is_credible).or(customary) else {
        let flags = counts.iter().filter(|it| !is_floor(it.0) && !is_certain(it.0)).take(2);
        let flags = Vec::from_iter(flags.map(|it| quoted([&*format!("--wall {}", it.0)])));
        let cause = "the border does not tell which symbol is the wall; choose";
        return Err(BadMap::new(format!("{cause} {}", flags.join(" or "))));
    };
    let floor = counts.iter().find(|it| it.0 != wall).map(|it| it.0);
    let could_be_wall = |&&(symbol, count): &&(&str, usize)| {
        let is_common = 10 * count > grid.cells().count() && Some(symbol) != floor;
        symbol != wall
            && !is_floor(symbol)
            && !is_certain(symbol)
            && count > 2
            && (WALL_LIKE.contains(symbol) || (is_common && !is_route(grid, symbol)))
    };
    match counts.iter().find(could_be_wall) {
        None => Ok(wall),
        Some((other, _)) => {
            let [other, one, both] =
                [other.to_string(), format!("--wall '{wall}'"), format!("--wall '{wall},{other}'")]
                    .map(|text| quoted([&*text]));
            Err(BadMap::new(format!("{other} could be floor, with {one}, or wall, with {both}")))
        }
    }
}

/// The symbol of three quarters of the outline, which need not be a rectangle.
fn border<'a>(cells: &Cells<'a>) -> Option<&'a str> {
    let drawn = |row: &[&'a str]| Vec::from_iter(row.iter().copied().filter(|&it| it != BLANK));
    let rows = Vec::from_iter(cells.symbols.iter().map(|row| drawn(row)));
    let sides = rows.iter().flat_map(|row| row.first().into_iter().chain(row.last()));
    let outline = Vec::from_iter(rows.first()?.iter().chain(rows.last()?).chain(sides));
    let &(symbol, count) = tally(outline.iter().map(|&&symbol| symbol)).first()?;
    (4 * count >= 3 * outline.len()).then_some(symbol)
}

/// Whether the cells of `symbol` make one line without branches.
fn is_route(grid: &Grid<&str>, symbol: &str) -> bool {
    let cells = grid.map(|other| other == symbol);
    let ways =
        |cell: Cell| cell.neighbours().iter().filter(|&&n| cells.get(n) == Some(true)).count();
    cells.cells().all(|cell| !cells[cell] || ways(cell) < 3) && regions::is_mostly_one(cells)
}
