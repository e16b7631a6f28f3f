//! Tells what the symbols of a grid stand for: wall, floor or a mark.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::drawing::{Attempt, BadMap, Custom, Drawing, End, edge, is_connected, quoted};
use super::ends::is_certain_mark;
use super::lines::{CUT_SHORT, WALL_LIKE};
use crate::maze::geometry::{Cell, Grid};

pub const BLANK: &str = " ";
/// Symbols that are floor more often than wall, even all round the edge.
const FLOOR_LIKE: [&str; 9] = [".", "0", "0.0", "false", "o", "O", "-", "_", "+"];

/// Symbols with how often they occur, the commonest first.
type Counts<'a> = [(&'a str, usize)];

/// `lines` are those that the rows stand on. `wall` lists the wall's symbols, if the user named
/// them.
pub fn read(grid: &Grid<&str>, lines: Vec<usize>, wall: Option<&str>) -> Result<Drawing, BadMap> {
    let counts = tally(grid.cells().map(|cell| grid[cell]));
    let are_digits = counts.iter().all(|it| it.0.parse::<u8>().is_ok());
    // A few symbols fill most cells, as they do not in a table of figures or words.
    let rare =
        counts.iter().skip(4).map(|it| if it.0.chars().count() > 1 { 4 * it.1 } else { it.1 });
    if counts.len() > 256 || 5 * rare.sum::<usize>() > 2 * grid.cells().count() {
        return Err(BadMap::new(format!(
            "no maze is found in a table of {} symbols",
            counts.len()
        )));
    }
    let walls = match wall {
        Some(list) => listed_walls(list, &counts)?,
        None if are_digits && let Some(it) = read_colours(grid, &lines, &counts) => return it,
        None => vec![find_wall(grid, &counts)?],
    };
    let mut drawing = Drawing::of_walls("grid", &grid.map(|symbol| walls.contains(&symbol)));
    let floor = counts.iter().find(|it| !walls.contains(&it.0));
    let floor = floor.filter(|it| it.1 > 2 || (it.1 > 1 && !is_certain_mark(it.0)));
    for cell in grid.cells().filter(|&cell| grid[cell] != BLANK) {
        if drawing.is_floor(cell) && floor.is_none_or(|it| it.0 != grid[cell]) {
            drawing.marks.entry(grid[cell].to_owned()).or_default().push(cell);
        }
    }
    if are_digits && drawing.enclosure() == 1.0 {
        drawing.custom = Custom::CornerToCorner;
        let note = format!("only 1 is read as a wall; `--wall {}` adds the rest", nonzero(&counts));
        let may_be_walls = wall.is_none() && walls == ["1"] && counts.len() > 2;
        drawing.notes.extend(may_be_walls.then_some(note));
    }
    Ok(Drawing { lines, ..drawing })
}

/// The symbols that `--wall` lists: one, or several with or without commas between.
fn listed_walls<'a>(list: &str, counts: &Counts<'a>) -> Result<Vec<&'a str>, BadMap> {
    let symbols = || counts.iter().map(|it| it.0);
    let mut walls: Vec<_> = symbols().filter(|it| list.split(',').any(|one| one == *it)).collect();
    if walls.is_empty() {
        walls.extend(symbols().filter(|it| it.chars().count() == 1 && list.contains(it)));
    }
    if walls.is_empty() {
        let (list, symbols) = (quoted([list]), quoted(symbols()));
        return Err(BadMap::new(format!("--wall names {list}, but the grid has only {symbols}")));
    }
    Ok(walls)
}

/// The original's format: `0` is floor, `1` to `8` are walls of that colour, and the maze leads
/// from corner to corner. Returns `None` if the digits above 1 are more likely marks or a route.
fn read_colours(grid: &Grid<&str>, lines: &[usize], counts: &Counts) -> Attempt {
    let colours: Grid<u8> = grid.map(|digit| digit.parse().unwrap_or(0));
    let mut drawing = Drawing::of_walls("digits", &colours.map(|colour| colour > 0));
    drawing.lines = lines.to_vec();
    let corners = [Cell::START, Cell::new(grid.width() - 2, grid.height() - 2)];
    let others: Vec<usize> = counts.iter().filter(|it| it.0 > "1").map(|it| it.1).collect();
    let is_colourful = others.len() > 2 && count(counts, "0") > 0;
    let gap = edge(grid).find(|&cell| colours[cell] == 0);
    if let Some(cell) = gap.or(grid.cells().find(|&cell| colours[cell] > 8)) {
        let cause = match colours[cell] {
            0 if cell.y > corners[1].y => CUT_SHORT,
            0 => "the edge must be wall",
            _ => "a wall's colour is a digit from 1 to 8",
        };
        let fault = drawing.fault(cell, format!("cell {cell}: {cause}"));
        let fault = BadMap { walls_to_try: vec![nonzero(counts), "1".into()], ..fault };
        return (is_colourful && cell.y > 0).then_some(Err(fault));
    }
    let has_inner_ones = count(counts, "1") > edge(grid).filter(|&at| colours[at] == 1).count();
    let is_mark = |cell| has_inner_ones && count(counts, grid[cell]) <= 2;
    let marks_a_door = !is_colourful && edge(grid).any(is_mark);
    let marks_an_end = |at| colours.get(at) > Some(1) && (!is_colourful || is_mark(at));
    if (has_inner_ones && others == [1, 1]) || marks_a_door || corners.into_iter().any(marks_an_end)
    {
        return None;
    } else if !others.is_empty() {
        drawing.ends = corners.map(|cell| End::Given(vec![cell]));
        let note = "every digit but 0 is read as a wall; with `--wall 1`, the others are floor";
        drawing.notes.extend((has_inner_ones || !is_colourful).then(|| note.into()));
    }
    Some(Ok(Drawing { colours: Some(colours), custom: Custom::CornerToCorner, ..drawing }))
}

/// The value of `--wall` that lists every digit but 0.
fn nonzero(counts: &Counts) -> String {
    counts.iter().map(|it| it.0).filter(|&digit| digit != "0").collect::<Vec<_>>().join(",")
}

/// The symbol that makes the border, or else `#`, or else the only one that could be a wall.
fn find_wall<'a>(grid: &Grid<&'a str>, counts: &Counts<'a>) -> Result<&'a str, BadMap> {
    let count = |symbol: &str| count(counts, symbol);
    let is_ink = |it: &&str| *it != BLANK && !(is_certain_mark(it) && count(it) < 8);
    let inks: Vec<&str> = counts.iter().map(|it| it.0).filter(is_ink).collect();
    let is_credible = |&symbol: &&str| {
        // A dot is a wall only where something else is plainly the floor.
        let could_enclose = count("#") < 2 && (symbol != "." || count(BLANK) > 2);
        let is_a_field = 5 * count(symbol) > 4 * grid.cells().count();
        let encloses =
            || could_enclose && !is_a_field && is_connected(grid.map(|other| other != symbol));
        let is_doubtful =
            FLOOR_LIKE.contains(&symbol) || (symbol == "*" && count(BLANK) + count(".") == 0);
        inks.contains(&symbol) && (!is_doubtful || encloses())
    };
    let customary = ["#", "█"].into_iter().find(|it| count(it) > usize::from(inks.len() > 2));
    let solids: Vec<&str> = inks.iter().copied().filter(|&it| it != ".").collect();
    let only = solids.first().filter(|it| solids.len() == 1 && !FLOOR_LIKE.contains(it));
    let Some(wall) = border(grid).filter(is_credible).or(customary).or(only.copied()) else {
        // Where spaces are the floor, all that is common is wall.
        let common: Vec<_> =
            inks.iter().filter(|it| count(it) > 1).map(|&it| it.to_owned()).collect();
        let mut walls_to_try = if count(BLANK) > 2 { vec![common.join(",")] } else { common };
        walls_to_try.truncate(2);
        let cause = format!("the border does not tell the wall (found {})", quoted(inks));
        return Err(BadMap { walls_to_try, ..BadMap::new(cause) });
    };
    let floor = counts.iter().map(|it| it.0).find(|&it| it != wall);
    let could_be_wall = |&symbol: &&str| {
        let is_common = 10 * count(symbol) > grid.cells().count() && Some(symbol) != floor;
        let is_other = symbol != wall && !is_certain_mark(symbol) && count(symbol) > 2;
        is_other && (WALL_LIKE.contains(symbol) || (is_common && !is_route(grid, symbol)))
    };
    let Some(other) = solids.into_iter().find(could_be_wall) else { return Ok(wall) };
    let fault = BadMap::new(format!("{} could be floor or a second wall", quoted([other])));
    Err(BadMap { walls_to_try: vec![wall.to_owned(), format!("{wall},{other}")], ..fault })
}

/// The symbol of three quarters of the outline, which need not be a rectangle.
fn border<'a>(grid: &Grid<&'a str>) -> Option<&'a str> {
    let row = |y| (0..grid.width()).map(move |x| grid[Cell::new(x, y)]).filter(|&it| it != BLANK);
    let sides = (0..grid.height()).flat_map(|y| [row(y).next(), row(y).next_back()]).flatten();
    let outline: Vec<&str> = row(0).chain(row(grid.height() - 1)).chain(sides).collect();
    let &(symbol, count) = tally(outline.iter().copied()).first()?;
    (4 * count >= 3 * outline.len()).then_some(symbol)
}

/// Whether the cells of `symbol` make one line without branches.
fn is_route(grid: &Grid<&str>, symbol: &str) -> bool {
    let is_on = |cell: &Cell| grid.get(*cell) == Some(symbol);
    let branches = |cell: Cell| cell.neighbours().into_iter().filter(is_on).count() > 2;
    !grid.cells().filter(is_on).any(branches) && is_connected(grid.map(|other| other == symbol))
}

pub fn or_blank(field: &str) -> &str {
    if field.is_empty() { BLANK } else { field }
}

fn count(counts: &Counts, symbol: &str) -> usize {
    counts.iter().find(|it| it.0 == symbol).map_or(0, |it| it.1)
}

/// Each item with how often it occurs, the commonest first.
pub fn tally<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|it| Reverse(it.1));
    counts
}
