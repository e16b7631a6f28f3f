//! Grids as in Advent of Code 2019, day 18, where the goal is to collect every key.
//!
//! A grid becomes a puzzle with a room for each open cell, and one more for the exit. The exit has
//! a door for every key and is one move from each key, so a route ends one move after its last key.

use super::parse::{MOST_ROOMS, ParseError, lines};
use super::puzzle::{Puzzle, Room, letter};
use crate::text::excerpt;

/// The grid that is all of `text`. Returns `None` if no line looks like a row of one.
pub fn parse_grid(text: &str) -> Option<Result<Puzzle, ParseError>> {
    let rows = (1..).zip(lines(text)).filter(|(_, row)| !row.is_empty());
    let is_row = |row: &str| row.contains(['#', '@']) && row.chars().all(is_cell);
    rows.clone().any(|(_, row)| is_row(row)).then(|| from_rows(rows))
}

/// Each row comes after the number of its line.
fn from_rows<'a>(
    rows: impl Iterator<Item = (usize, &'a str)> + Clone,
) -> Result<Puzzle, ParseError> {
    if let Some((line, row)) = title_or_caption(rows.clone()) {
        let advice = "remove it, or put a row of `#` outside it if it is a row";
        let cause = format!("`{}` looks like a title: {advice}", excerpt(row));
        return Err(ParseError { line, cause });
    }
    let (mut grid, mut last_line) = (Grid::default(), 0);
    for (y, (line, row)) in (0..).zip(rows) {
        grid.add_row(y, row).map_err(|cause| ParseError { line, cause })?;
        last_line = line;
    }
    let Grid { mut puzzle, start: Some(start), .. } = grid else {
        return Err(ParseError {
            line: last_line,
            cause: "the grid has no `@` to start from".into(),
        });
    };
    let exit = puzzle.cells.len() as Room;
    // The corridor from the start serves a grid with no key.
    puzzle.corridors.push((start, exit));
    for &(room, letter) in &puzzle.keys {
        puzzle.corridors.push((room, exit));
        puzzle.doors.push((exit, letter));
    }
    Ok(Puzzle { rooms: exit + 1, start, exit, ..puzzle })
}

/// The rows so far. Rooms are numbered in reading order.
#[derive(Default)]
struct Grid {
    puzzle: Puzzle,
    start: Option<Room>,
    width: Option<usize>,
}

impl Grid {
    fn add_row(&mut self, y: u32, row: &str) -> Result<(), String> {
        if let Some((column, found)) = (1..).zip(row.chars()).find(|&(_, cell)| !is_cell(cell)) {
            let (found, cells) = (found.escape_debug(), "`#`, `.`, `@` and letters");
            return Err(format!("column {column} has `{found}`, but a grid is made of {cells}"));
        }
        let (length, width) = (row.len(), *self.width.get_or_insert(row.len()));
        if length != width {
            return Err(format!("this row has {length} cells, but the grid's first has {width}"));
        }
        let Puzzle { cells, corridors, keys, doors, .. } = &mut self.puzzle;
        for (x, cell) in (0_u32..).zip(row.bytes()).filter(|&(_, cell)| cell != b'#') {
            let room = cells.len() as Room;
            match cell {
                _ if room == MOST_ROOMS => {
                    return Err(format!("the grid has more open cells than the limit of {room}"));
                }
                b'@' if self.start.is_some() => {
                    let rule = "a file holds one grid with one start, not part two's four robots";
                    return Err(format!("a second `@`: {rule}"));
                }
                b'@' => self.start = Some(room),
                b'a'..=b'z' => keys.push((room, letter(cell))),
                b'A'..=b'Z' => doors.push((room, letter(cell))),
                _ => {}
            }
            for left_or_above in [(y, x.wrapping_sub(1)), (y.wrapping_sub(1), x)] {
                let other = cells.binary_search_by_key(&left_or_above, |&[x, y]| (y, x));
                corridors.extend(other.map(|other| (other as Room, room)));
            }
            cells.push([x, y]);
        }
        Ok(())
    }
}

/// The first or the last row, if it may as well be words as doors and keys: it is all letters, or
/// has some and a row of wall parts it from the start.
fn title_or_caption<'a>(
    rows: impl Iterator<Item = (usize, &'a str)> + Clone,
) -> Option<(usize, &'a str)> {
    const SHORTEST_WORD: usize = 3;
    let (start, _) = rows.clone().find(|(_, row)| row.contains('@'))?;
    let walls = rows.clone().filter(|(_, row)| row.bytes().all(|cell| cell == b'#'));
    rows.clone().next().into_iter().chain(rows.last()).find(|&(line, row)| {
        let letters = row.bytes().filter(u8::is_ascii_alphabetic).count();
        let between = line.min(start)..line.max(start);
        letters >= row.len().max(SHORTEST_WORD)
            || (letters > 0 && walls.clone().any(|(wall, _)| between.contains(&wall)))
    })
}

fn is_cell(cell: char) -> bool {
    matches!(cell, '#' | '.' | '@') || cell.is_ascii_alphabetic()
}
