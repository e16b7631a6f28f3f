//! Drawings of thin walls: between posts (`+--+`, `o---o`), in box-drawing characters, or in `|_`.
//!
//! Each room, wall and post becomes one cell, so rooms lie at odd coordinates.

mod glyphs;
mod lattice;

use super::marks::Marks;
use super::rows::{self, Row};
use super::{BadMap, Drawing, check_size};
use crate::maze::geometry::{Cell, Grid};
use glyphs::{arms, is_horizontal, is_post, is_vertical, is_wall_line, part_underscores};
use lattice::{Axis, Misfit};

/// Room for the largest maze at eight characters a room.
const LONGEST_SIDE: usize = 4 * Cell::LONGEST_SIDE as usize;
const OR_AS_A_GRID: &str = "to read a cell a character, list the wall's characters with --wall";

pub fn read(rows: &[Row]) -> Option<Result<Drawing, BadMap>> {
    let (above, rest) = rows.split_at(find_top(rows)?);
    let belongs = |row: &&Row| {
        let is_bare = row.text.chars().all(|glyph| glyph == ' ' || is_post(glyph));
        is_bare || row.text.contains(is_vertical) || is_wall_line(row.text)
    };
    let (body, below) = rest.split_at(rest.iter().take_while(belongs).count());
    if find_top(below).is_some() {
        return Some(Err(below[0].fault(rows::TWO_MAZES)));
    }
    let mut notes = Vec::from_iter([above, below].into_iter().flat_map(rows::skipped));
    let body = rows::dedent(body, &mut notes);
    Some(read_body(&body).map(|mut drawing| {
        drawing.notes.splice(..0, notes);
        drawing
    }))
}

fn find_top(rows: &[Row]) -> Option<usize> {
    rows.windows(2).position(|two| is_wall_line(two[0].text) && two[1].text.contains(is_vertical))
}

fn read_body(rows: &[Row]) -> Result<Drawing, BadMap> {
    let top = rows[0].text;
    rows::check_characters(rows)?;
    if top.contains('_') && rows.iter().any(|row| row.text.contains('|') && row.text.contains('_'))
    {
        let texts = Vec::from_iter(rows.iter().map(|row| part_underscores(row.text)));
        let parted = rows
            .iter()
            .zip(&texts)
            .flat_map(|(&row, texts)| texts.iter().map(move |text| Row { text, ..row }));
        let drawing = trace("underscores", &Vec::from_iter(parted.skip(1)), 0)?;
        return Ok(drawing.or_by_one_opening().or_corner_to_corner());
    }
    match top.matches(is_post).count() {
        0 => Ok(trace("lines", rows, 0)?.or_by_one_opening().or_corner_to_corner()),
        posts => {
            let mut drawing = trace("posts", rows, posts)?;
            let is_contest = matches!(drawing.terrain.width() / 2, 16 | 32) && top.starts_with('o');
            for (end, cells, custom) in [
                (0, drawing.starts.len(), "the bottom left room, as in micromouse"),
                (1, drawing.goals.len(), "the middle, as in micromouse"),
            ] {
                if cells == 0 && !is_contest {
                    drawing.assumed_ends[end] = Some(custom.into());
                }
            }
            Ok(drawing.or_as_a_mouse_runs())
        }
    }
}

/// Reads strokes below a top wall that has so many `posts`.
fn trace(kind: &'static str, rows: &[Row], posts: usize) -> Result<Drawing, BadMap> {
    let glyphs = glyph_grid(rows)?;
    let misfit = |(cell, cause): Misfit| {
        rows[cell.y as usize].fault(format!("column {}: {cause}; {OR_AS_A_GRID}", cell.x + 1))
    };
    let [along, down] = Axis::both(&glyphs, posts > 0);
    let [columns, lines] = [&along, &down].map(|axis| axis.crossings(posts > 2).map_err(misfit));
    let (columns, lines) = (columns?, lines?);
    let last = rows[rows.len() - 1];
    if lines.len() < 2 || !last.text.contains(is_horizontal) {
        return Err(last.fault(rows::CUT_SHORT));
    } else if columns.len() < 2 {
        return Err(rows[1].fault("expected a wall on either side"));
    }
    let xs = along.lines(&columns, &lines).map_err(misfit)?;
    let ys = down.lines(&lines, &columns).map_err(misfit)?;
    let (width, height) = (2 * xs.len() - 1, 2 * ys.len() - 1);
    check_size(width, height)?;
    let is_drawn = |glyph| !arms(glyph).is_empty() || (posts > 0 && is_post(glyph));
    let is_drawn_wall = |cell: Cell| {
        let (i, j) = (cell.x as usize / 2, cell.y as usize / 2);
        match (cell.x % 2, cell.y % 2) {
            (0, 0) => is_drawn(glyphs[Cell::new(xs[i], ys[j])]),
            (1, 0) => along.has_wall(xs[i], xs[i + 1], ys[j]) == Some(true),
            (0, _) => down.has_wall(ys[j], ys[j + 1], xs[i]) == Some(true),
            _ => false,
        }
    };
    let drawn = Grid::from_fn(width as i32, height as i32, is_drawn_wall);
    let is_joint = |cell: Cell| {
        cell.x % 2 + cell.y % 2 == 0
            && cell.neighbours().iter().any(|&n| drawn.get(n) == Some(true))
    };
    let walls = Grid::from_fn(drawn.width(), drawn.height(), |cell| drawn[cell] || is_joint(cell));
    let gaps = |y| (0..walls.width()).filter(|&x| !walls[Cell::new(x, y)]).count();
    if gaps(walls.height() - 1) > 2 {
        return Err(last.fault(rows::CUT_SHORT));
    } else if gaps(0) >= xs.len().max(4) - 1 {
        return Err(rows[0].fault("the top wall is out of line with the others"));
    }
    let mut marks = Marks::new();
    for at in glyphs.cells().filter(|&at| glyphs[at] != ' ' && !is_drawn(glyphs[at])) {
        let index = |lines: &[i32], at| {
            lines.binary_search(&at).map_or_else(|next| 2 * next as i32 - 1, |on| 2 * on as i32)
        };
        let (cell, symbol) =
            (Cell::new(index(&xs, at.x), index(&ys, at.y)), glyphs[at].to_string());
        if rows::WALL_LIKE.contains(&symbol) {
            return Err(misfit((at, "this could be a wall or a mark")));
        } else if walls.get(cell) == Some(false) {
            let cells = marks.entry(symbol).or_default();
            cells.extend(Some(cell).filter(|cell| cells.last() != Some(cell)));
        }
    }
    Ok(Drawing::of_walls(kind, &walls, &[]).with_marks(marks).or_between_openings())
}

fn glyph_grid(rows: &[Row]) -> Result<Grid<char>, BadMap> {
    let width = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
    if width.max(rows.len()) > LONGEST_SIDE {
        check_size(width, rows.len())?;
    }
    let padded = rows.iter().flat_map(|r| r.text.chars().chain(std::iter::repeat(' ')).take(width));
    Ok(Grid::from_rows(width as i32, rows.len() as i32, padded.collect()))
}
