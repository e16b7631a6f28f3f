//! Finds the start and the exit: by marks, or else by openings, or else by the format's custom.

use std::collections::BTreeMap;

use super::Drawing;
use crate::maze::geometry::Cell;
use crate::text::excerpt;

/// Marks of the start and of the exit that need no note.
const CERTAIN: [&[&str]; 2] = [&["S", "A", "green"], &["E", "G", "B", "red"]];
/// Marks that count where they occur once, the likeliest first.
const LIKELY: [&[&str]; 2] = [
    &["S", "green", "s", "P", "p", "A", "a", "@"],
    &["E", "red", "e", "G", "g", "F", "f", "B", "b"],
];
pub const CORNERS: [&str; 2] = ["the top left corner", "the bottom right corner"];

/// The symbols on the floor, each with its cells in reading order.
pub type Marks = BTreeMap<String, Vec<Cell>>;

pub fn is_certain(symbol: &str) -> bool {
    CERTAIN.iter().any(|marks| marks.contains(&symbol))
}

pub fn quoted<'a>(symbols: impl IntoIterator<Item = &'a str>) -> String {
    let mut all = Vec::from_iter(symbols.into_iter().map(|it| format!("`{}`", excerpt(it))));
    if all.len() > 8 {
        all.splice(8.., ["others".to_owned()]);
    }
    all.join(", ")
}

impl Drawing {
    /// Takes the ends from `marks`, and notes the symbols that are left as floor.
    pub fn with_marks(mut self, mut marks: Marks) -> Self {
        let is_plain = marks.keys().all(|symbol| symbol == "." || is_certain(symbol));
        for end in 0..2 {
            let is_single = |symbol: &&&str| marks.get(**symbol).is_some_and(|at| at.len() == 1);
            let likely = LIKELY[end].iter().find(is_single).filter(|_| !is_plain);
            for &symbol in likely.map_or(CERTAIN[end], std::slice::from_ref) {
                let Some(cells) = marks.remove(symbol) else { continue };
                if !is_certain(symbol) || (!is_plain && cells.len() > 1) {
                    self.assumed_ends[end] = Some(quoted([symbol]));
                }
                self.end(end).extend(cells);
            }
            self.end(end).sort_by_key(|cell| (cell.y, cell.x));
        }
        let mut singles = Vec::from_iter(marks.clone().into_iter().filter(|(_, at)| at.len() == 1));
        singles.sort_by_key(|(symbol, at)| (symbol.parse::<i32>().ok(), at[0].y, at[0].x));
        let lacking = self.lacking_ends();
        if singles.len() == lacking.len() {
            for (end, (symbol, cells)) in lacking.into_iter().zip(singles) {
                self.assume(end, cells[0], &format!("the only {}", quoted([&*symbol])));
                marks.remove(&symbol);
            }
        }
        marks.remove(".");
        if !marks.is_empty() {
            let symbols = quoted(marks.keys().map(String::as_str));
            self.notes.push(format!("read as floor: {symbols}"));
        }
        self
    }

    /// With no marks and just two openings in the outer wall, the maze leads from the first in
    /// reading order to the other.
    pub fn or_between_openings(mut self) -> Self {
        let mut openings = Vec::from_iter(self.openings().iter().map(|run| run[run.len() / 2]));
        openings.sort_by_key(|cell| (cell.y, cell.x));
        if let (&[start, goal], 2) = (&openings[..], self.lacking_ends().len()) {
            (self.starts, self.goals) = (vec![start], vec![goal]);
        }
        self
    }

    /// With one end marked and one opening elsewhere, that is the other end.
    pub fn or_by_one_opening(mut self) -> Self {
        let is_marked = |cell| self.starts.contains(cell) || self.goals.contains(cell);
        let openings = self.openings();
        let free = Vec::from_iter(openings.iter().filter(|run| !run.iter().any(is_marked)));
        if let (&[run], &[end]) = (&free[..], &self.lacking_ends()[..]) {
            self.assume(end, run[run.len() / 2], "the opening in the outer wall");
        }
        self
    }

    pub fn or_corner_to_corner(mut self) -> Self {
        let last = Cell::new(self.terrain.width() - 2, self.terrain.height() - 2);
        if self.lacking_ends().len() == 2 && self.is_floor(Cell::START) && self.is_floor(last) {
            self.assume(0, Cell::START, CORNERS[0]);
            self.assume(1, last, CORNERS[1]);
        }
        self
    }

    /// Unless the file says otherwise, a mouse runs from the bottom left room to the middle ones.
    pub fn or_as_a_mouse_runs(mut self) -> Self {
        let (width, height) = (self.terrain.width(), self.terrain.height());
        if self.starts.is_empty() {
            self.starts.push(Cell::new(1, height - 2));
        }
        if self.goals.is_empty() {
            let middle = Cell::new(width / 2, height / 2);
            let is_room = |cell: &Cell| cell.x % 2 == 1 && cell.y % 2 == 1;
            let rooms = self.terrain.cells().filter(is_room);
            self.goals.extend(rooms.filter(|room| room.chebyshev_distance(middle) <= 1));
        }
        Self { counts_rooms: true, ..self }
    }

    fn assume(&mut self, end: usize, cell: Cell, what: &str) {
        self.end(end).push(cell);
        self.assumed_ends[end] = Some(what.to_owned());
    }

    /// End 0 is the start, and end 1 the exit.
    fn end(&mut self, end: usize) -> &mut Vec<Cell> {
        if end == 0 { &mut self.starts } else { &mut self.goals }
    }

    fn lacking_ends(&self) -> Vec<usize> {
        (0..2).filter(|&end| [&self.starts, &self.goals][end].is_empty()).collect()
    }
}
