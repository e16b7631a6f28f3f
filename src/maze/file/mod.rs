//! Maze files: other people's formats, which are told apart by content, and our own.
//!
//! Each format reads into a drawing in the file's own coordinates. A [`Reading`] adds the ends that
//! the user chose, and gives the [`MazeFile`] that is played. Whatever is skipped or assumed gets a
//! note, and a file that could be two different mazes is refused.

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
pub use drawing::BadMap;
use drawing::{Custom, Drawing, End, check_size, is_connected, quoted};
use ends::{Chosen, ENDS};
use lines::Line;
pub use saved::MazeFile;

/// The most bytes that a maze file may have.
pub const LARGEST_FILE: usize = 4 << 20;
const NO_ENDS: &str = "no start or exit is marked; choose them with --from X,Y and --to X,Y";

/// A start and an exit to use instead of the file's, in the file's own numbering of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ends {
    /// The start.
    pub from: Option<Cell>,
    /// The exit.
    pub to: Option<Cell>,
}

impl MazeFile {
    /// Reads a file of any format. Text is UTF-8, or whatever its byte-order mark says.
    pub fn read(bytes: &[u8], ends: Ends) -> Result<Self, BadMap> {
        Reading::of(bytes, ends, None)?.maze()
    }
}

/// A maze in its file's coordinates. It may yet lack a start or an exit.
pub struct Reading {
    drawing: Drawing,
    chosen: Chosen,
}

impl Reading {
    /// Reads a file of any format. `wall` names the wall's symbols, or an image's `black` or
    /// `white`. A refusal offers a value for it only if the file is a sound maze with that value.
    pub fn of(bytes: &[u8], ends: Ends, wall: Option<&str>) -> Result<Self, BadMap> {
        let chosen = [ends.from, ends.to];
        let read = |wall: Option<&str>| {
            let mut drawing = read_any(bytes, chosen, wall)?;
            drawing.find_ends();
            if wall.is_some() && !matches!(drawing.kind, "grid" | "image") {
                drawing.notes.push("--wall is not used, since this format has its own".into());
            }
            Ok(Self { drawing, chosen })
        };
        read(wall).map_err(|mut fault: BadMap| {
            let helps = |wall: &&String| read(Some(wall)).is_ok_and(|reading| reading.is_sound());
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
        let drawing = Drawing { ends, ..Drawing::new("generated", maze.terrain) };
        Self { drawing, chosen: [None; 2] }
    }

    /// The format's name, such as `grid`.
    pub fn kind(&self) -> &'static str {
        self.drawing.kind
    }

    /// The cells, without the wall that [`Self::maze`] may add.
    pub fn terrain(&self) -> &Grid<Terrain> {
        &self.drawing.terrain
    }

    /// What was skipped or assumed.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.drawing.notes.clone();
        for (index, (end, flag)) in ENDS.into_iter().enumerate() {
            if let (End::Assumed(_, what), None) = (&self.drawing.ends[index], self.chosen[index]) {
                notes.push(format!("the {end} is taken to be {what}; {flag} chooses another"));
            }
        }
        notes
    }

    /// The start and the exit. Of several exits, it is the one with the shortest walk.
    pub fn ends(&self) -> Result<[Cell; 2], BadMap> {
        let (starts, exits) = (self.candidates(0)?, self.candidates(1)?);
        let start = starts[0];
        if let Some(&second) = starts.get(1) {
            let cause = format!("{} starts are marked; choose one with --from", starts.len());
            return Err(self.drawing.fault(second, cause));
        }
        let mut exit = exits[0];
        if exits.len() > 1 {
            let walks = self.walks_from(start);
            let steps = |cell: &Cell| walks.distance(*cell).filter(|&steps| steps > 0);
            exit = exits.into_iter().min_by_key(|it| steps(it).unwrap_or(u32::MAX)).unwrap_or(exit);
        }
        if start == exit {
            return Err(self.drawing.fault(start, "the start and the exit are the same".into()));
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
        is_room.then(|| Cell::new(cell.x / 2, (self.terrain().height() - 1 - cell.y) / 2))
    }

    /// The maze to play. If floor lies on the edge it gets a wall all round, which moves every cell.
    pub fn maze(&self) -> Result<MazeFile, BadMap> {
        let [start, exit] = self.ends()?;
        let (terrain, colours) = (self.terrain().clone(), self.drawing.colours.clone());
        if self.drawing.enclosure() == 1.0 {
            return Ok(MazeFile { terrain, colours, start, exit });
        }
        let (width, height) = (terrain.width() + 2, terrain.height() + 2);
        check_size(width as usize, height as usize)?;
        let moved = |cell: Cell| terrain.get(cell.offset(-1, -1)).unwrap_or(Terrain::Wall);
        let terrain = Grid::from_fn(width, height, moved);
        Ok(MazeFile { terrain, colours: None, start: start.offset(1, 1), exit: exit.offset(1, 1) })
    }

    /// Whether a route joins the ends or, if the user has yet to choose them, the floor is connected.
    fn is_sound(&self) -> bool {
        match self.ends() {
            Ok(ends) => self.route(ends).is_some(),
            Err(_) => self.chosen.contains(&None) && is_connected(self.drawing.floor()),
        }
    }

    fn counts_rooms(&self) -> bool {
        self.drawing.custom == Custom::Micromouse
    }

    fn walks_from(&self, start: Cell) -> DistanceField {
        DistanceField::over(self.terrain(), start, None, |cell| self.drawing.is_floor(cell))
    }

    /// The cells that could be the start (0) or the exit (1). There is at least one.
    fn candidates(&self, index: usize) -> Result<Vec<Cell>, BadMap> {
        let (end, flag) = ENDS[index];
        let cells = match (self.chosen[index], &self.drawing.ends[index]) {
            (Some(named), _) => vec![self.locate(named, end)?],
            (None, End::Ambiguous(question)) => return Err(BadMap::new(question)),
            (None, known) => known.cells().to_vec(),
        };
        let has_no_exit = self.chosen[1].is_none() && self.drawing.ends[1] == End::Missing;
        match cells[..] {
            [] if index == 0 && has_no_exit => Err(BadMap::new(NO_ENDS)),
            [] => Err(BadMap::new(format!("no {end} is marked; choose one with {flag} X,Y"))),
            [cell, ..] if !self.drawing.is_floor(cell) => {
                Err(self.drawing.fault(cell, format!("the {end} {cell} is not on the floor")))
            }
            _ => Ok(cells),
        }
    }

    /// Where the cell lies that the file's own numbering calls `named`.
    fn locate(&self, named: Cell, end: &str) -> Result<Cell, BadMap> {
        let (scale, height) = (if self.counts_rooms() { 2 } else { 1 }, self.terrain().height());
        let last = Cell::new(self.terrain().width() / scale - 1, height / scale - 1);
        if !(0..=last.x).contains(&named.x) || !(0..=last.y).contains(&named.y) {
            let cause = format!("the {end} {named} is outside the maze, which ends at {last}");
            return Err(BadMap::new(cause));
        }
        let room = Cell::new(2 * named.x + 1, height - 2 - 2 * named.y);
        Ok(if self.counts_rooms() { room } else { named })
    }
}

/// Tries the formats from the most to the least distinctive. Each returns `None` for another's file.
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

/// Whether `bytes` are an asciicast, or are as thick with escape sequences as any capture of a game.
fn is_recording(bytes: &[u8]) -> bool {
    let count = |text: &str| memchr::memmem::find_iter(bytes, text).count();
    let is_asciicast = bytes.starts_with(b"{\"version\"") && count("}\n[") > 0;
    is_asciicast || count("\x1b[") + count("\\u001b[") > 8 + bytes.len() / 1000
}

#[cfg(test)]
mod tests;
