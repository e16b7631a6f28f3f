//! Formats that give each room's four walls: micromouse lists and binaries, and hex digits.
//!
//! Each room, wall and post becomes one cell, so rooms lie at odd coordinates.

use rustc_hash::FxHashSet;

use super::rows::{self, Row};
use super::{BadMap, Drawing, check_size};
use crate::maze::geometry::Direction::{East, North, South, West};
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain::{Floor, Unknown, Wall};

struct Room {
    /// Counted from the bottom left.
    at: Cell,
    /// From the lowest bit: north, east, south and west.
    walls: u8,
    line: Option<usize>,
}

/// Reads lines of `X Y N E S W`, where 1 is a wall on that side.
pub fn read_list(rows: &[Row]) -> Option<Result<Drawing, BadMap>> {
    let fields = Vec::from_iter(rows.iter().map(|row| row.text.split_whitespace().take(7)));
    let ["0", "0", _, _, _, _] = Vec::from_iter(fields[0].clone())[..] else { return None };
    let room = |row: &Row| {
        let numbers: Result<Vec<u16>, _> = row.text.split_whitespace().map(str::parse).collect();
        let Ok(&[x, y, n @ ..=1, e @ ..=1, s @ ..=1, w @ ..=1]) = numbers.as_deref() else {
            return Err(row.fault("expected X Y N E S W, with 0 or 1 for each side"));
        };
        let walls = (n | e << 1 | s << 2 | w << 3) as u8;
        Ok(Room { at: Cell::new(x.into(), y.into()), walls, line: Some(row.line) })
    };
    let rooms: Result<Vec<_>, _> = rows.iter().map(room).collect();
    let drawing = rooms.and_then(|rooms| build("micromouse-list", &rooms));
    // A grid that is six cells wide begins the same way, but seems to name rooms twice.
    let places = FxHashSet::from_iter(fields.into_iter().map(|it| Vec::from_iter(it.take(2))));
    let is_list = drawing.is_ok() || 10 * places.len() > 9 * rows.len();
    is_list.then(|| drawing.map(Drawing::or_as_a_mouse_runs))
}

/// Reads a byte a room, column by column from the bottom left, for 16 or 32 rooms a side.
pub fn read_binary(bytes: &[u8]) -> Option<Result<Drawing, BadMap>> {
    let side = [16, 32].into_iter().find(|side| side * side == bytes.len() as i32)?;
    let is_text = |byte: &&u8| **byte >= 16 || byte.is_ascii_whitespace();
    let room = |(&walls, index): (&u8, i32)| Room {
        at: Cell::new(index / side, index % side),
        walls,
        line: None,
    };
    // UTF-16 has zero bytes too, but begins with a byte-order mark.
    (bytes[0] < 16 && 4 * bytes.iter().filter(is_text).count() < 3 * bytes.len()).then(|| {
        let rooms = Vec::from_iter(bytes.iter().zip(0..).map(room));
        build("micromouse-binary", &rooms).map(Drawing::or_as_a_mouse_runs)
    })
}

/// Reads a hex digit a room, row by row from the top. Two lines of `X,Y` may name the ends.
pub fn read_hex(rows: &[Row]) -> Option<Result<Drawing, BadMap>> {
    let digits = |row: &Row| -> Option<Vec<u8>> {
        row.text.trim().chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect()
    };
    let width = rows[0].text.trim().len();
    let masks = Vec::from_iter(rows.iter().map_while(|r| digits(r).filter(|it| it.len() == width)));
    let kinds = FxHashSet::from_iter(masks.concat());
    let letters = kinds.iter().filter(|&&mask| mask > 9).count();
    if masks.len() < 2 || kinds.len() < 6 || letters < 2 {
        return None;
    }
    let (height, rest) = (masks.len() as i32, &rows[masks.len()..]);
    let rooms = masks.iter().zip(rows).zip((0..height).rev()).flat_map(|((masks, row), y)| {
        let room = move |(&walls, x)| Room { at: Cell::new(x, y), walls, line: Some(row.line) };
        masks.iter().zip(0..).map(room)
    });
    let end = |row: &Row| {
        let (x, y) = row.text.trim_matches([' ', '(', ')']).split_once(',')?;
        let [x, y] = [x, y].map(|n| n.trim().parse::<u16>().ok().map(|n| 2 * i32::from(n) + 1));
        Some(Cell::new(x?, y?))
    };
    Some(build("hex-rooms", &Vec::from_iter(rooms)).and_then(|mut drawing| {
        if masks[masks.len() - 1].iter().filter(|&walls| walls & 0b100 == 0).count() > 2 {
            return Err(rows[masks.len() - 1].fault(rows::CUT_SHORT));
        }
        let ends = rest.iter().map_while(end).take_while(|&cell| drawing.is_floor(cell));
        let mut skipped = rest;
        if let [start, goal] = Vec::from_iter(ends)[..] {
            (drawing.starts, drawing.goals, skipped) = (vec![start], vec![goal], &rest[2..]);
        }
        drawing.notes.extend(rows::skipped(skipped));
        Ok(drawing.or_between_openings().or_corner_to_corner())
    }))
}

fn build(kind: &'static str, rooms: &[Room]) -> Result<Drawing, BadMap> {
    let side = |along: fn(Cell) -> i32| rooms.iter().fold(0, |n, r| n.max(2 * along(r.at) + 3));
    let (width, height) = (side(|room| room.x), side(|room| room.y));
    check_size(width as usize, height as usize)?;
    let is_post = |cell: Cell| cell.x % 2 == 0 && cell.y % 2 == 0;
    let mut terrain = Grid::from_fn(width, height, |c| if is_post(c) { Wall } else { Unknown });
    let fault = |room: &Room, cause: &str| BadMap { line: room.line, ..BadMap::new(cause) };
    for room in rooms {
        let cell = Cell::new(2 * room.at.x + 1, height - 2 - 2 * room.at.y);
        terrain[cell] = Floor;
        for (bit, side) in [North, East, South, West].into_iter().enumerate() {
            let listed = if room.walls >> bit & 1 == 1 { Wall } else { Floor };
            let before = std::mem::replace(&mut terrain[cell.step(side)], listed);
            if before != Unknown && before != listed {
                let cause = format!("two rooms disagree about the wall at {}", cell.step(side));
                return Err(fault(room, &cause));
            }
        }
    }
    if terrain.cells().any(|cell| terrain[cell] == Unknown) {
        let cause = "some rooms are missing; is the file cut short?";
        return Err(fault(&rooms[rooms.len() - 1], cause));
    }
    Ok(Drawing::new(kind, terrain, &[]))
}
