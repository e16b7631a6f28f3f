//! Finds the start and the exit: by marks, or else by openings, or else by the format's custom.
//!
//! In each pair here, and in [`Drawing::ends`], the start comes first and the exit second.

use super::drawing::{Custom, Drawing, End, quoted};
use crate::maze::geometry::Cell;

/// The ends that the user has named, in the file's own numbering.
pub type Chosen = [Option<Cell>; 2];

/// Each end's name, and the flag that chooses it.
pub const ENDS: [(&str, &str); 2] = [("start", "--from"), ("exit", "--to")];
/// Marks that need no note.
const CERTAIN: [&[&str]; 2] =
    [&["S", "A", "green", "🟩", "🟢", "💚"], &["E", "G", "B", "red", "🟥", "🔴", "❤"]];
/// Marks that count where they occur once, the likeliest first.
const LIKELY: [&[&str]; 2] = [
    &["S", "green", "s", "P", "p", "A", "a", "@"],
    &["E", "red", "e", "G", "g", "F", "f", "B", "b"],
];

pub fn is_certain_mark(symbol: &str) -> bool {
    CERTAIN.iter().any(|marks| marks.contains(&symbol))
}

impl Drawing {
    /// Fills in the ends that the format has not given, and notes the marks that are left as floor.
    pub(super) fn find_ends(&mut self) {
        self.use_known_marks();
        self.use_single_marks();
        self.use_openings();
        self.use_custom();
        self.marks.remove(".");
        if !self.marks.is_empty() {
            self.notes.push(format!("read as floor: {}", quoted(self.marks.keys())));
        }
    }

    /// Where other symbols lie about, a letter may as well be a key or a door. Then the likeliest
    /// that occurs once is taken.
    fn use_known_marks(&mut self) {
        let is_plain = self.marks.keys().all(|symbol| symbol == "." || is_certain_mark(symbol));
        for (index, end) in self.ends.iter_mut().enumerate().filter(|it| it.1.cells().is_empty()) {
            let is_single = |mark: &&&str| self.marks.get(**mark).is_some_and(|at| at.len() == 1);
            let likely = LIKELY[index].iter().find(is_single).filter(|_| !is_plain);
            let symbols = likely.map_or(CERTAIN[index], std::slice::from_ref);
            let (symbols, cells): (Vec<_>, Vec<_>) =
                symbols.iter().filter_map(|&symbol| self.marks.remove_entry(symbol)).unzip();
            let mut cells = cells.concat();
            cells.sort_by_key(reading_order);
            match symbols.first() {
                None => {}
                Some(symbol) if is_plain || (is_certain_mark(symbol) && cells.len() == 1) => {
                    *end = End::Given(cells);
                }
                Some(_) => *end = End::Assumed(cells, quoted(symbols)),
            }
        }
    }

    /// Symbols that occur once, if there is one for each missing end. Numbers go by their value.
    fn use_single_marks(&mut self) {
        let singles = self.marks.iter().filter(|(_, cells)| cells.len() == 1);
        let mut singles: Vec<_> = singles.map(|(mark, cells)| (mark.clone(), cells[0])).collect();
        singles.sort_by_key(|(symbol, cell)| (symbol.parse::<i32>().ok(), reading_order(cell)));
        let missing = self.missing_ends();
        if singles.len() == missing.len() {
            for (end, (symbol, cell)) in missing.into_iter().zip(singles) {
                self.marks.remove(&symbol);
                self.assume(end, vec![cell], &format!("the only {}", quoted([symbol])));
            }
        }
    }

    /// Openings in the outer wall that hold no end, if there is one for each missing end.
    fn use_openings(&mut self) {
        let is_end = |cell: &Cell| self.ends.iter().any(|end| end.cells().contains(cell));
        // The outside of a maze that is no rectangle lies along the edge too, but is no door.
        let widest = ((self.terrain.width() + self.terrain.height()) as usize / 3).max(3);
        let is_door = |run: &Vec<Cell>| self.missing_ends().len() == 2 || run.len() <= widest;
        let free =
            self.openings().into_iter().filter(|run| is_door(run) && !run.iter().any(is_end));
        let mut middles: Vec<Cell> = free.map(|run| run[run.len() / 2]).collect();
        middles.sort_by_key(reading_order);
        match (&middles[..], &self.missing_ends()[..]) {
            (&[start, exit], [_, _]) => self.ends = [start, exit].map(|at| End::Given(vec![at])),
            (&[cell], &[end]) => self.assume(end, vec![cell], "the opening in the outer wall"),
            _ => {}
        }
    }

    fn use_custom(&mut self) {
        let (width, height) = (self.terrain.width(), self.terrain.height());
        let (missing, last) = (self.missing_ends(), Cell::new(width - 2, height - 2));
        let are_corners_free = self.is_floor(Cell::START) && self.is_floor(last);
        if self.custom == Custom::CornerToCorner && missing.len() == 2 && are_corners_free {
            self.assume(0, vec![Cell::START], "the top left corner");
            self.assume(1, vec![last], "the bottom right corner");
        } else if self.custom == Custom::Micromouse {
            let middle = Cell::new(width / 2, height / 2);
            let rooms = self.terrain.cells().filter(|cell| cell.x % 2 == 1 && cell.y % 2 == 1);
            let goals = rooms.filter(|room| room.chebyshev_distance(middle) <= 1).collect();
            let cells = [vec![Cell::new(1, height - 2)], goals];
            let names = ["the bottom left room, as in micromouse", "the middle, as in micromouse"];
            for end in missing {
                // At the contests' sizes it goes without saying.
                self.ends[end] = match width / 2 {
                    16 | 32 => End::Given(cells[end].clone()),
                    _ => End::Assumed(cells[end].clone(), names[end].to_owned()),
                };
            }
        }
    }

    fn assume(&mut self, end: usize, cells: Vec<Cell>, what: &str) {
        self.ends[end] = End::Assumed(cells, what.to_owned());
    }

    fn missing_ends(&self) -> Vec<usize> {
        (0..2).filter(|&end| self.ends[end] == End::Missing).collect()
    }
}

pub fn reading_order(cell: &Cell) -> (i32, i32) {
    (cell.y, cell.x)
}
