//! Maze files: other people's formats, which are told apart by content, and our own.
//!
//! Each format reads into a [`Drawing`] in the file's own coordinates. With its ends, or those that
//! the user chose, that gives the [`MazeFile`] that is played. Whatever is skipped or assumed gets
//! a note, and a file that could be two different mazes is refused.

mod drawing;
mod ends;
mod grid;
mod image;
mod json;
mod lines;
mod moving_ai;
mod rooms;
mod saved;
mod strokes;
mod symbols;

use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::{DistanceField, Terrain};
pub use drawing::{BadMap, Drawing};
use drawing::{Custom, End, check_size, is_connected, quoted};
use ends::{Chosen, ENDS};
use lines::Line;
pub use saved::MazeFile;

/// The most bytes that a maze file may have.
pub const LARGEST_FILE: usize = 4 << 20;
const NO_ENDS: &str = "no start or exit is marked; choose them with --from X,Y and --to X,Y";

impl Drawing {
    /// Reads a file of any format. Text is UTF-8, or whatever its byte-order mark says.
    ///
    /// The `chosen` start and exit replace the file's, and are in its own numbering of cells.
    /// `wall` names the wall's symbols, or an image's `black` or `white`. A refusal offers a value
    /// for it only if the file is a sound maze with that value.
    pub fn read(bytes: &[u8], chosen: Chosen, wall: Option<&str>) -> Result<Self, BadMap> {
        let read = |wall: Option<&str>| {
            let mut drawing = read_any(bytes, chosen, wall)?;
            drawing.find_ends();
            if wall.is_some() && !matches!(drawing.kind, "grid" | "image") {
                drawing.notes.push("--wall is not used, since this format has its own".into());
            }
            drawing.choose_ends(chosen);
            Ok(drawing)
        };
        read(wall).map_err(|mut fault: BadMap| {
            let helps = |wall: &&String| read(Some(wall)).is_ok_and(|it| it.is_sound(chosen));
            let words = fault.walls_to_try.iter().filter(helps).flat_map(|it| shlex::try_quote(it));
            let flags: Vec<_> = words.map(|word| quoted([format!("--wall {word}")])).collect();
            if !flags.is_empty() {
                fault.cause += &format!("; it reads as a maze with {}", flags.join(" or "));
            }
            fault
        })
    }

    /// A maze that came from no file.
    pub fn of_generated(maze: MazeFile) -> Self {
        let ends = [maze.start, maze.exit].map(|cell| End::Given(vec![cell]));
        Self { ends, ..Self::new("generated", maze.terrain) }
    }

    /// The start and the exit. Of several exits, it is the one with the shortest walk.
    pub fn ends(&self) -> Result<[Cell; 2], BadMap> {
        let (starts, exits) = (self.candidates(0)?, self.candidates(1)?);
        let start = starts[0];
        if let Some(&second) = starts.get(1) {
            let cause = format!("{} starts are marked; choose one with --from", starts.len());
            return Err(self.fault(second, cause));
        }
        let mut exit = exits[0];
        if exits.len() > 1 {
            let walks = self.walks_from(start);
            let steps = |cell: Cell| walks.distance(cell).filter(|&steps| steps > 0);
            exit = *exits.iter().min_by_key(|&&it| steps(it).unwrap_or(u32::MAX)).unwrap_or(&exit);
        }
        if start == exit {
            return Err(self.fault(start, "the start and the exit are the same".into()));
        }
        Ok([start, exit])
    }

    /// A shortest route, with both ends.
    pub fn route(&self, [start, exit]: [Cell; 2]) -> Option<Vec<Cell>> {
        self.walks_from(start).route_to(exit)
    }

    /// What `--from` and `--to` call `cell`, if they count rooms and it is one.
    pub fn room_at(&self, cell: Cell) -> Option<Cell> {
        let is_room = self.counts_rooms() && cell.x % 2 == 1 && cell.y % 2 == 1;
        is_room.then(|| Cell::new(cell.x / 2, (self.terrain.height() - 1 - cell.y) / 2))
    }

    /// The maze to play. If floor lies on the edge it gets a wall all round, which moves every
    /// cell.
    pub fn maze(&self) -> Result<MazeFile, BadMap> {
        let [start, exit] = self.ends()?;
        let (terrain, colours) = (self.terrain.clone(), self.colours.clone());
        if self.enclosure() == 1.0 {
            return Ok(MazeFile { terrain, colours, start, exit });
        }
        let (width, height) = (terrain.width() + 2, terrain.height() + 2);
        check_size(width as usize, height as usize)?;
        let moved = |cell: Cell| terrain.get(cell.offset(-1, -1)).unwrap_or(Terrain::Wall);
        let terrain = Grid::from_fn(width, height, moved);
        Ok(MazeFile { terrain, colours: None, start: start.offset(1, 1), exit: exit.offset(1, 1) })
    }

    /// Whether a route joins the ends or, if the user has yet to choose them, the floor is
    /// connected.
    fn is_sound(&self, chosen: Chosen) -> bool {
        match self.ends() {
            Ok(ends) => self.route(ends).is_some(),
            Err(_) => chosen.contains(&None) && is_connected(self.floor()),
        }
    }

    fn counts_rooms(&self) -> bool {
        self.custom == Custom::Micromouse
    }

    fn walks_from(&self, start: Cell) -> DistanceField {
        DistanceField::over(&self.terrain, start, None, |cell| self.is_floor(cell))
    }

    /// The cells that could be the start (0) or the exit (1). There is at least one.
    fn candidates(&self, index: usize) -> Result<&[Cell], BadMap> {
        let (end, flag) = ENDS[index];
        match (&self.ends[index], self.ends[index].cells()) {
            (End::Refused(cause), _) => Err(BadMap::new(cause)),
            (_, []) if index == 0 && self.ends[1] == End::Missing => Err(BadMap::new(NO_ENDS)),
            (_, []) => Err(BadMap::new(format!("no {end} is marked; choose one with {flag} X,Y"))),
            (_, &[cell, ..]) if !self.is_floor(cell) => {
                Err(self.fault(cell, format!("the {end} {cell} is not on the floor")))
            }
            (_, cells) => Ok(cells),
        }
    }

    /// Puts the `chosen` ends in place of the file's, and notes those that are still assumed.
    fn choose_ends(&mut self, chosen: Chosen) {
        for (index, (end, flag)) in ENDS.into_iter().enumerate() {
            if let Some(named) = chosen[index] {
                self.ends[index] = self.locate(named, end);
            } else if let End::Assumed(_, what) = &self.ends[index] {
                self.notes.push(format!("the {end} is taken to be {what}; {flag} chooses another"));
            }
        }
    }

    /// Where the cell lies that the file's own numbering calls `named`.
    fn locate(&self, named: Cell, end: &str) -> End {
        let (scale, height) = (if self.counts_rooms() { 2 } else { 1 }, self.terrain.height());
        let last = Cell::new(self.terrain.width() / scale - 1, height / scale - 1);
        if !(0..=last.x).contains(&named.x) || !(0..=last.y).contains(&named.y) {
            return End::Refused(format!(
                "the {end} {named} is outside the maze, which ends at {last}"
            ));
        }
        let room = Cell::new(2 * named.x + 1, height - 2 - 2 * named.y);
        End::Given(vec![if self.counts_rooms() { room } else { named }])
    }
}

/// Tries the formats from the most to the least distinctive. Each returns `None` for another's
/// file.
fn read_any(bytes: &[u8], chosen: Chosen, wall: Option<&str>) -> Result<Drawing, BadMap> {
    if is_recording(bytes) {
        return Err(BadMap::new("this is a recording, and not a maze"));
    } else if bytes.len() > LARGEST_FILE {
        return Err(BadMap::new(format!("larger than the limit of {} MiB", LARGEST_FILE >> 20)));
    } else if let Some(drawing) = image::read(bytes, wall).or_else(|| rooms::read_binary(bytes)) {
        return drawing;
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let lines = Line::all_visible(&text);
    if lines.is_empty() {
        return Err(BadMap::new("the file is empty"));
    } else if text.contains('\0') {
        return Err(BadMap::new("this is binary data, or UTF-16 without a byte-order mark"));
    }
    let drawing = saved::read(&lines).or_else(|| moving_ai::read(&lines, chosen));
    if let Some(drawing) = drawing.or_else(|| json::read(&text, wall)) {
        return drawing;
    }
    let (text, note) = lines::without_labels(&text);
    let lines = Line::all_visible(&text);
    let rooms = || rooms::read_list(&lines).or_else(|| rooms::read_hex(&lines));
    let thin_walls = if wall.is_none() { rooms().or_else(|| strokes::read(&lines)) } else { None };
    let mut drawing = thin_walls.unwrap_or_else(|| grid::read(&text, wall))?;
    drawing.notes.extend(note);
    Ok(drawing)
}

/// Whether `bytes` are an asciicast, or are as thick with escape sequences as any capture of a
/// game.
fn is_recording(bytes: &[u8]) -> bool {
    let count = |text: &str| memchr::memmem::find_iter(bytes, text).count();
    let is_asciicast = bytes.starts_with(b"{\"version\"") && count("}\n[") > 0;
    is_asciicast || count("\x1b[") + count("\\u001b[") > 8 + bytes.len() / 1000
}

#[cfg(test)]
mod tests;
