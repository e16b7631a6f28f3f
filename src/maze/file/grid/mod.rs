//! Grids with a symbol for each cell.

mod body;
mod cells;
mod digits;
mod walls;

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::marks::{self, Marks};
use super::rows::{self, Row};
use super::{BadMap, Drawing, check_size};
use crate::maze::geometry::Cell;
use crate::text::excerpt;
use cells::{BLANK, Cells};

/// Reads `all` the rows of `text`. `wall` lists the wall's symbols, if the user has named them.
pub fn read(text: &str, all: &[Row], wall: Option<&str>) -> Result<Drawing, BadMap> {
    let all = cells::without_brackets(all);
    let (body, parting) = body::find(&all);
    let around = [&all[..body.start], &all[body.end..]];
    let mut notes = Vec::from_iter(around.into_iter().flat_map(rows::skipped));
    // One row too many is enough to tell a maze that is too large from other text.
    let head = &all[body.start..body.end.min(body.start + Cell::LONGEST_SIDE as usize + 1)];
    let cells = Cells::split(rows::dedent(head, &mut notes)).with_rows_of_spaces(text);
    if !cells.could_be_a_maze() {
        let top = all[0].text.trim();
        return Err(BadMap::no_maze(&match top.contains(rows::is_unreadable) {
            true => "binary data, or text that is not UTF-8".into(),
            false => format!("no maze is found in the text that begins `{}`", excerpt(top)),
        }));
    } else if let Some(row) = parting {
        return Err(row.fault(rows::TWO_MAZES));
    }
    check_size(cells.symbols[0].iter().filter(|&&it| it != BLANK).count(), body.len())?;
    let mut drawing = match wall.is_none().then(|| digits::read(&cells)).flatten() {
        Some(drawing) => drawing?,
        None => read_symbols(&cells, wall, &mut notes)?,
    };
    drawing.notes.splice(..0, notes);
    Ok(drawing)
}

fn read_symbols(
    cells: &Cells,
    wall: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Drawing, BadMap> {
    let texts = Vec::from_iter(cells.symbols.iter().map(|row| row.concat()));
    let rows = Vec::from_iter(cells.rows.iter().zip(&texts).map(|(&r, text)| Row { text, ..r }));
    rows::check_characters(&rows)?;
    let grid = cells.to_grid(notes)?;
    let counts = tally(grid.cells().map(|cell| grid[cell]));
    let walls = match wall {
        Some(list) => walls::listed(list, &counts)?,
        None => vec![walls::infer(cells, &grid, &counts)?],
    };
    let drawing = Drawing::of_walls("grid", &grid.map(|symbol| walls.contains(&symbol)), &rows);
    notes.extend(check_blank_lines(&drawing)?);
    let floor = counts.iter().find(|it| !walls.contains(&it.0));
    let floor = floor.filter(|it| it.1 > 2 || (it.1 > 1 && !marks::is_certain(it.0)));
    let is_mark = |symbol| symbol != BLANK && floor.is_none_or(|it| it.0 != symbol);
    let mut marks = Marks::new();
    for cell in grid.cells().filter(|&cell| drawing.is_floor(cell) && is_mark(grid[cell])) {
        marks.entry(grid[cell].to_owned()).or_default().push(cell);
    }
    let drawing = drawing.with_marks(marks).or_between_openings().or_by_one_opening();
    let are_digits = counts.iter().all(|it| it.0.parse::<u8>().is_ok());
    if !are_digits || !drawing.openings().is_empty() {
        return Ok(drawing);
    } else if wall.is_none() && walls == ["1"] && counts.len() > 2 {
        let all = Vec::from_iter(counts.iter().map(|it| it.0).filter(|&it| it != "0")).join(",");
        notes.push(format!("only 1 is read as a wall; `--wall {all}` adds the other digits"));
    }
    Ok(drawing.or_corner_to_corner())
}

/// A blank line could be a row of floor, unless the grid is walled all down one side.
fn check_blank_lines(drawing: &Drawing) -> Result<Option<String>, BadMap> {
    let is_open = |x| (0..drawing.terrain.height()).any(|y| drawing.is_floor(Cell::new(x, y)));
    let gaps = Vec::from_iter(drawing.lines.windows(2).filter(|pair| pair[1] > pair[0] + 1));
    let is_double_spaced = gaps.len() > 1 && gaps.len() + 1 == drawing.lines.len();
    match gaps.first().filter(|_| !is_double_spaced).map(|pair| pair[0] + 1) {
        Some(line) if is_open(0) && is_open(drawing.terrain.width() - 1) => {
            Err(BadMap::at(line, "a blank line could be floor; delete it, or fill it with dots"))
        }
        line => Ok(line.map(|line| format!("line {line} is blank, and is not read as a row"))),
    }
}

/// Each item with how often it occurs, the commonest first.
fn tally<T: Copy + Hash + Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(item, count)| (Reverse(count), item));
    counts
}
