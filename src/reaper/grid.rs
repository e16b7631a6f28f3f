//! Grids as in Advent of Code 2019, day 18, where the goal is to collect every key.
//!
//! A grid becomes a puzzle with a room for each open cell, and one more for the exit. The exit has
//! a door for every key and is one move from each key, so a route ends one move after its last key.

use super::parse::{MOST_ROOMS, ParseError, lines};
use super::puzzle::{Puzzle, Room, letter};
use crate::text::excerpt;

const SECOND_START: &str = "a second `@`: a file holds one grid, and not part two's four robots";

/// The grid that is all of `text`. Returns `None` if no line looks like a row of one.
pub fn parse_grid(text: &str) -> Option<Result<Puzzle, ParseError>> {
    let rows = (1..).zip(lines(text)).filter(|(_, row)| !row.is_empty());
    let rows = rows.take(MOST_ROOMS as usize + 1);
    let is_a_row = |row: &str| row.contains(['#', '@']) && row.chars().all(is_cell);
    lines(text).any(is_a_row).then(|| from_rows(&rows.collect::<Vec<_>>()))
}

/// The number of a line, and its text.
type Row<'a> = (usize, &'a str);

/// Rooms are numbered in reading order.
fn from_rows(rows: &[Row]) -> Result<Puzzle, ParseError> {
    let fail = |line, cause| Err(ParseError { line, cause });
    if let Some(&(line, _)) = rows.get(MOST_ROOMS as usize) {
        return fail(line, format!("there are more rows than the limit of {MOST_ROOMS}"));
    }
    if let Some((line, row)) = title_or_caption(rows) {
        let advice = "remove it, or put a row of `#` outside it if it is a row";
        return fail(line, format!("`{}` looks like a title: {advice}", excerpt(row)));
    }
    let Puzzle { mut cells, mut corridors, mut keys, mut doors, .. } = Puzzle::default();
    let mut start = None;
    for (y, &(line, row)) in (0_u32..).zip(rows) {
        if let Some((column, found)) = (1..).zip(row.chars()).find(|&(_, cell)| !is_cell(cell)) {
            let found = format!("column {column} has `{}`", found.escape_debug());
            return fail(line, format!("{found}, but a grid has only `#`, `.`, `@` and letters"));
        }
        let (length, width) = (row.len(), rows[0].1.len());
        if length != width {
            return fail(line, format!("this row has {length} cells, but the first has {width}"));
        }
        for (x, cell) in (0_u32..).zip(row.bytes()).filter(|&(_, cell)| cell != b'#') {
            let room = cells.len() as Room;
            if room == MOST_ROOMS {
                return fail(line, format!("there are more open cells than the limit of {room}"));
            }
            match cell {
                b'@' if start.is_some() => return fail(line, SECOND_START.into()),
                b'@' => start = Some(room),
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
    }
    let Some(start) = start else {
        return fail(rows[rows.len() - 1].0, "the grid has no `@` to start from".into());
    };
    let exit = cells.len() as Room;
    doors.extend(keys.iter().map(|&(_, letter)| (exit, letter)));
    // The corridor from the start serves a grid with no key.
    corridors.extend(keys.iter().map(|&(room, _)| (room, exit)).chain([(start, exit)]));
    Ok(Puzzle { rooms: exit + 1, start, exit, corridors, keys, doors, cells })
}

/// The first or the last row, if it may as well be words as doors and keys: it is all letters, or
/// has some and a row of wall parts it from the start.
fn title_or_caption<'a>(rows: &[Row<'a>]) -> Option<Row<'a>> {
    const SHORTEST_WORD: usize = 3;
    let &(start, _) = rows.iter().find(|(_, row)| row.contains('@'))?;
    let walls = rows.iter().filter(|(_, row)| row.bytes().all(|cell| cell == b'#'));
    [rows[0], rows[rows.len() - 1]].into_iter().find(|&(line, row)| {
        let letters = row.bytes().filter(u8::is_ascii_alphabetic).count();
        let between = line.min(start)..line.max(start);
        letters >= row.len().max(SHORTEST_WORD)
            || (letters > 0 && walls.clone().any(|(wall, _)| between.contains(wall)))
    })
}

fn is_cell(cell: char) -> bool {
    matches!(cell, '#' | '.' | '@') || cell.is_ascii_alphabetic()
}
