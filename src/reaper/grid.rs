//! Grids as in Advent of Code 2019, day 18, where the goal is to collect every key.
//!
//! A grid becomes a puzzle with a room for each open cell, and one more for the exit. The exit has
//! a door for every key and is one move from each key, so a route ends one move after its last key.

use super::keys::Letter;
use super::parse::{MOST_ROOMS, lines, trimmed};
use super::parse_error::{ParseCause, ParseError};
use super::puzzle::{Puzzle, Room};
use crate::text::{excerpt, printable};

#[derive(Debug, PartialEq, Eq)]
pub struct KeyGrid {
    pub puzzle: Puzzle,
    /// The column and the row, counted from 0, of each room but the exit.
    pub cells: Vec<[u32; 2]>,
}

impl KeyGrid {
    /// The grid that is all of `text`, or `None` if no line looks like a row of one.
    pub fn parse(text: &str) -> Option<Result<Self, ParseError>> {
        let rows = (1..).zip(lines(text).map(trimmed)).filter(|(_, row)| !row.is_empty());
        let is_row = |row: &str| row.contains(['#', '@']) && row.chars().all(is_cell);
        rows.clone().any(|(_, row)| is_row(row)).then(|| match title_or_caption(rows.clone()) {
            Some((line, row)) => Err(ParseError { line, cause: ParseCause::Title(excerpt(row)) }),
            None => Self::from_rows(rows),
        })
    }

    fn from_rows<'a>(rows: impl Iterator<Item = (usize, &'a str)>) -> Result<Self, ParseError> {
        let (mut draft, mut last_line) = (GridDraft::default(), 0);
        for (y, (line, row)) in (0..).zip(rows) {
            draft.add_row(y, row).map_err(|cause| ParseError { line, cause })?;
            last_line = line;
        }
        let GridDraft { cells, start, mut corridors, keys, mut doors, .. } = draft;
        let start = start.ok_or(ParseError { line: last_line, cause: ParseCause::NoStart })?;
        let exit = cells.len() as Room;
        // The corridor from the start serves a grid with no key.
        corridors
            .extend(keys.iter().map(|&(room, _)| room).chain([start]).map(|room| (room, exit)));
        doors.extend(keys.iter().map(|&(_, letter)| (exit, letter)));
        Ok(Self { puzzle: Puzzle { rooms: exit + 1, start, exit, corridors, keys, doors }, cells })
    }
}

#[derive(Default)]
struct GridDraft {
    cells: Vec<[u32; 2]>,
    start: Option<Room>,
    corridors: Vec<(Room, Room)>,
    keys: Vec<(Room, Letter)>,
    doors: Vec<(Room, Letter)>,
    width: Option<usize>,
}

impl GridDraft {
    fn add_row(&mut self, y: u32, row: &str) -> Result<(), ParseCause> {
        if let Some((column, found)) = (1..).zip(row.chars()).find(|&(_, cell)| !is_cell(cell)) {
            return Err(ParseCause::NoSuchCell { column, found: printable(&found.to_string()) });
        }
        let width = *self.width.get_or_insert(row.len());
        if row.len() != width {
            return Err(ParseCause::Ragged { found: row.len(), width });
        }
        for (x, cell) in (0_u32..).zip(row.bytes()).filter(|&(_, cell)| cell != b'#') {
            let room = self.cells.len() as Room;
            match cell {
                _ if room == MOST_ROOMS => return Err(ParseCause::TooManyCells(MOST_ROOMS)),
                b'@' if self.start.is_some() => return Err(ParseCause::SecondStart),
                b'@' => self.start = Some(room),
                b'a'..=b'z' => self.keys.push((room, Letter::from(cell - b'a'))),
                b'A'..=b'Z' => self.doors.push((room, Letter::from(cell - b'A'))),
                _ => (),
            }
            for before in [[x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]] {
                self.corridors.extend(self.room_at(before).map(|other| (other, room)));
            }
            self.cells.push([x, y]);
        }
        Ok(())
    }

    /// Rooms are numbered in reading order.
    fn room_at(&self, [x, y]: [u32; 2]) -> Option<Room> {
        self.cells.binary_search_by_key(&(y, x), |&[x, y]| (y, x)).ok().map(|room| room as Room)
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
