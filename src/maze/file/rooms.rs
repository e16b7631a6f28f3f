//! Formats that give each room's four walls: micromouse lists and binaries, and hex digits.
//!
//! Each room, wall and post becomes one cell, so rooms lie at odd coordinates.

use rustc_hash::FxHashSet;

use super::drawing::{Attempt, BadMap, Custom, Drawing, End, check_size};
use super::lines::{CUT_SHORT, Line, skip};
use crate::maze::geometry::Direction::{East, North, South, West};
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::Terrain::{Floor, Unknown, Wall};

const SOUTH_WALL: u8 = 0b100;

struct Room {
    /// Counted from the bottom left.
    at: Cell,
    /// From the lowest bit: north, east, south and west.
    walls: u8,
    line: Option<usize>,
}

/// Reads lines of `X Y N E S W`, where 1 is a wall on that side.
pub fn read_list(lines: &[Line]) -> Attempt {
    let first: Vec<&str> = lines[0].text.split_whitespace().collect();
    let ["0", "0", _, _, _, _] = first[..] else { return None };
    let room = |line: &Line| {
        let numbers: Result<Vec<u16>, _> = line.text.split_whitespace().map(str::parse).collect();
        let Ok(&[x, y, n @ ..=1, e @ ..=1, s @ ..=1, w @ ..=1]) = numbers.as_deref() else {
            return Err(line.fault("expected X Y N E S W, with 0 or 1 for each side"));
        };
        let walls = (n | e << 1 | s << 2 | w << 3) as u8;
        Ok(Room { at: Cell::new(x.into(), y.into()), walls, line: Some(line.number) })
    };
    let rooms: Result<Vec<_>, _> = lines.iter().map(room).collect();
    let drawing = rooms.and_then(|rooms| build("micromouse-list", Custom::Micromouse, &rooms));
    // A grid that is six cells wide begins the same way, but seems to name rooms twice.
    let places: FxHashSet<Vec<&str>> =
        lines.iter().map(|line| line.text.split_whitespace().take(2).collect()).collect();
    (drawing.is_ok() || 10 * places.len() > 9 * lines.len()).then_some(drawing)
}

/// Reads a byte a room, column by column from the bottom left, for 16 or 32 rooms a side.
pub fn read_binary(bytes: &[u8]) -> Attempt {
    let side = [16, 32].into_iter().find(|side| side * side == bytes.len() as i32)?;
    let is_text = |byte: &&u8| **byte >= 16 || byte.is_ascii_whitespace();
    let room = |(&walls, n)| Room { at: Cell::new(n / side, n % side), walls, line: None };
    let rooms: Vec<Room> = bytes.iter().zip(0..side * side).map(room).collect();
    // UTF-16 has zero bytes too, but begins with a byte-order mark.
    let is_binary = bytes[0] < 16 && 4 * bytes.iter().filter(is_text).count() < 3 * bytes.len();
    is_binary.then(|| build("micromouse-binary", Custom::Micromouse, &rooms))
}

/// Reads a hex digit a room, row by row from the top. Two lines of `X,Y` may name the ends.
pub fn read_hex(lines: &[Line]) -> Attempt {
    let digits = |line: &Line| -> Option<Vec<u8>> {
        let digits = line.text.trim().chars().map(|digit| Some(digit.to_digit(16)? as u8));
        digits.collect::<Option<_>>().filter(|_| line.length() == lines[0].length())
    };
    let rows: Vec<Vec<u8>> = lines.iter().map_while(digits).collect();
    let kinds: FxHashSet<u8> = rows.iter().flatten().copied().collect();
    let letters = kinds.iter().filter(|&&walls| walls > 9).count();
    (rows.len() > 1 && kinds.len() > 5 && letters > 1).then(|| build_hex(&rows, lines))
}

fn build_hex(rows: &[Vec<u8>], lines: &[Line]) -> Result<Drawing, BadMap> {
    let (last, mut rest) = (rows.len() - 1, &lines[rows.len()..]);
    let rooms = rows.iter().zip(lines).zip((0..=last as i32).rev()).flat_map(|((row, line), y)| {
        let room = move |(&walls, x)| Room { at: Cell::new(x, y), walls, line: Some(line.number) };
        row.iter().zip(0..).map(room)
    });
    let mut drawing = build("hex-rooms", Custom::CornerToCorner, &rooms.collect::<Vec<_>>())?;
    if rows[last].iter().filter(|&walls| walls & SOUTH_WALL == 0).count() > 2 {
        return Err(lines[last].fault(CUT_SHORT));
    }
    let end = |line: &Line| {
        let (x, y) = line.text.trim_matches([' ', '(', ')']).split_once(',')?;
        let [x, y] = [x, y].map(|n| n.trim().parse::<u16>().ok().map(|n| 2 * i32::from(n) + 1));
        Some(Cell::new(x?, y?)).filter(|&cell| drawing.is_floor(cell))
    };
    if let [start, exit] = rest.iter().map_while(end).collect::<Vec<_>>()[..] {
        drawing.ends = [start, exit].map(|cell| End::Given(vec![cell]));
        rest = &rest[2..];
    }
    skip([&[], rest], |_| false, &mut drawing.notes)?;
    Ok(drawing)
}

fn build(kind: &'static str, custom: Custom, rooms: &[Room]) -> Result<Drawing, BadMap> {
    let side = |along: fn(Cell) -> i32| rooms.iter().fold(0, |n, r| n.max(2 * along(r.at) + 3));
    let (width, height) = (side(|room| room.x), side(|room| room.y));
    check_size(width as usize, height as usize)?;
    let is_post = |cell: Cell| cell.x % 2 == 0 && cell.y % 2 == 0;
    let mut terrain = Grid::from_fn(width, height, |c| if is_post(c) { Wall } else { Unknown });
    let fault = |room: &Room, cause: &str| BadMap { line: room.line, ..BadMap::new(cause) };
    for room in rooms {
        let cell = Cell::new(2 * room.at.x + 1, height - 2 - 2 * room.at.y);
        terrain[cell] = Floor;
        for (bit, side) in [North, East, South, West].map(|way| cell.step(way)).iter().enumerate() {
            let listed = if room.walls >> bit & 1 == 1 { Wall } else { Floor };
            if terrain[*side] != Unknown && terrain[*side] != listed {
                return Err(fault(room, &format!("two rooms disagree about the wall at {side}")));
            }
            terrain[*side] = listed;
        }
    }
    match rooms.last().filter(|_| terrain.cells().any(|cell| terrain[cell] == Unknown)) {
        Some(last) => Err(fault(last, "some rooms are missing; is the file cut short?")),
        None => Ok(Drawing { custom, ..Drawing::new(kind, terrain) }),
    }
}
