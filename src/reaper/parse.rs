//! Finds the puzzles in a text, a line at a time, and passes over the talk around them.

use std::mem;

use super::puzzle::{Puzzle, Room, letter};
use crate::text::excerpt;

pub(super) const MOST_ROOMS: u32 = 1_000_000;
/// What a puzzle's first line counts, and the most of each that is accepted.
const LIMITS: [(&str, u32); 4] =
    [("rooms", MOST_ROOMS), ("corridors", 4_000_000), ("keys", 1_000_000), ("doors", 1_000_000)];

/// A fault in a puzzle's text. It displays as the line and the cause, and is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    pub(super) cause: String,
}

/// The puzzles in `text`, which may be a pasted transcript. Nothing follows an error.
///
/// Rooms may be numbered from 0 or from 1. Blank lines, stray spaces and the kind of line end make
/// no difference.
pub fn parse(text: &str) -> impl Iterator<Item = Result<Puzzle, ParseError>> {
    let (mut lines, mut reader) = (lines(text), PuzzleReader::default());
    let mut has_failed = false;
    std::iter::from_fn(move || {
        if has_failed {
            return None;
        }
        let found = lines.find_map(|line| reader.read(line).transpose());
        let found = found.or_else(|| reader.expect_no_more().err().map(Err));
        found.inspect(|result| has_failed = result.is_err())
    })
}

/// The lines of `text`, whichever kind of line end it has. They lose stray spaces, and the
/// byte-order mark of a file that was joined on.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.map(|line| line.trim_start_matches('\u{feff}').trim())
}

/// What a puzzle has after its counts, in order.
#[derive(Clone, Copy)]
pub enum Part {
    Ends,
    Corridor,
    Key,
    Door,
}

/// Puts puzzles together from lines.
#[derive(Default)]
pub(super) struct PuzzleReader {
    lines_read: usize,
    /// The latest puzzle as far as it has come, and the line of its counts.
    puzzle: Puzzle,
    first_line: usize,
    /// How many lines of each [`Part`] it promises, and how many have come.
    promised: [u32; 4],
    seen: [u32; 4],
    /// Room 0 or the room numbered as the count, whichever has shown how rooms are numbered.
    numbering: Option<Room>,
}

impl PuzzleReader {
    /// Takes the next line, trimmed, and returns the puzzle that it completes.
    pub fn read(&mut self, line: &str) -> Result<Option<Puzzle>, ParseError> {
        self.lines_read += 1;
        let read = match self.due() {
            Some(part) if !line.is_empty() => self.add(part, line),
            None if looks_like_data(line) => self.begin(line),
            _ => return Ok(None),
        };
        read.map_err(|cause| ParseError { line: self.lines_read, cause })?;
        Ok(self.due().is_none().then(|| mem::take(&mut self.puzzle)))
    }

    /// Fails if a puzzle has begun and not ended.
    pub fn expect_no_more(&self) -> Result<(), ParseError> {
        let Some(part) = self.due() else { return Ok(()) };
        let cause = format!("the puzzle ends before {}", self.describe(part));
        Err(ParseError { line: self.lines_read, cause })
    }

    /// The part that the next line must be of, if a puzzle has begun.
    pub fn due(&self) -> Option<Part> {
        let parts = [Part::Ends, Part::Corridor, Part::Key, Part::Door];
        parts.into_iter().find(|&part| self.seen[part as usize] < self.promised[part as usize])
    }

    fn begin(&mut self, line: &str) -> Result<(), String> {
        let [rooms @ (1..), corridors, keys, doors] = counts(line)? else {
            return Err("a puzzle needs at least one room".into());
        };
        let (lines_read, promised) = (self.lines_read, [1, corridors, keys, doors]);
        *self = Self { lines_read, first_line: lines_read, promised, ..Self::default() };
        self.puzzle.rooms = rooms;
        Ok(())
    }

    fn add(&mut self, part: Part, line: &str) -> Result<(), String> {
        let (first, second) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let second = second.trim_start();
        let (room, other) = (self.room(first)?, self.room(second)?);
        let Puzzle { start, exit, corridors, keys, doors, .. } = &mut self.puzzle;
        match (part, room, other, second.as_bytes()) {
            (Part::Ends, Some(a), Some(b), _) => (*start, *exit) = (a, b),
            (Part::Corridor, Some(a), Some(b), _) => corridors.push((a, b)),
            (Part::Key, Some(room), _, &[key @ b'a'..=b'z']) => keys.push((room, letter(key))),
            (Part::Door, Some(room), _, &[door @ b'A'..=b'Z']) => doors.push((room, letter(door))),
            _ => {
                return Err(format!("expected {}, found `{}`", self.describe(part), excerpt(line)));
            }
        }
        self.seen[part as usize] += 1;
        Ok(())
    }

    /// Returns `None` if `word` is no number, and fails if the puzzle has no such room.
    fn room(&mut self, word: &str) -> Result<Option<Room>, String> {
        let rooms = self.puzzle.rooms;
        if !is_digits(word.strip_prefix('-').unwrap_or(word)) {
            return Ok(None);
        }
        let Some(room) = word.parse().ok().filter(|&room| room <= rooms) else {
            let room = excerpt(word);
            return Err(format!("room {room} is out of range: the puzzle has {rooms} rooms"));
        };
        if (room == 0 || room == rooms) && *self.numbering.get_or_insert(room) != room {
            return Err(format!("room 0 or room {rooms} is out of range: there cannot be both"));
        }
        Ok(Some(room))
    }

    /// The next line of `part`, in words.
    fn describe(&self, part: Part) -> String {
        let (name, form) = match part {
            Part::Ends => return "the start and exit rooms".into(),
            Part::Corridor => ("corridor", "two rooms"),
            Part::Key => ("key", "a room and a letter from a to z"),
            Part::Door => ("door", "a room and a letter from A to Z"),
        };
        let (number, count) = (self.seen[part as usize] + 1, self.promised[part as usize]);
        format!("{name} {number} of the {count} counted on line {} ({form})", self.first_line)
    }
}

/// The numbers in a puzzle's first line.
fn counts(line: &str) -> Result<[u32; 4], String> {
    let words: Vec<_> = line.split_whitespace().take(5).collect();
    let found = excerpt(line);
    if words.len() == 2 {
        return Err(format!("`{found}` is outside any puzzle: a count is too low or missing"));
    }
    if words.len() != 4 || !words.iter().all(|word| is_digits(word)) {
        let expected = "the counts of rooms, corridors, keys and doors";
        return Err(format!("expected {expected}, found `{found}`"));
    }
    let mut counts = [0; 4];
    for ((count, word), (what, limit)) in counts.iter_mut().zip(words).zip(LIMITS) {
        *count = word.parse().unwrap_or(u32::MAX);
        if *count > limit {
            return Err(format!("{} {what} are more than the limit of {limit}", excerpt(word)));
        }
    }
    Ok(counts)
}

/// Whether a line outside a puzzle is meant as part of one. A lone number is a typed answer.
fn looks_like_data(line: &str) -> bool {
    let is_number = |word: &&str| word.parse().is_ok_and(f64::is_finite);
    let words: Vec<_> = line.split_whitespace().take(5).collect();
    match &words[..] {
        [] | [_] => false,
        [room, item] => is_number(room) && (is_number(item) || item.chars().count() == 1),
        [first, ..] => {
            is_number(first) && 2 * words.iter().copied().filter(is_number).count() > words.len()
        }
    }
}

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
