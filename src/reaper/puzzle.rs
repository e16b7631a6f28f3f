//! One keys-and-doors puzzle, and a route through it.

use std::fmt;

/// A room, by the number that its puzzle gives it.
pub(super) type Room = u32;

/// A key or its door: 0 for `a` and `A`, up to 25.
pub(super) type Letter = usize;

pub(super) const LETTERS: usize = 26;

bitflags::bitflags! {
    /// A set of keys or of doors, as one bit a letter.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub(super) struct Keys: u32 {}
}

impl Keys {
    pub fn only(letter: Letter) -> Self {
        Self::from_bits_retain(1 << letter)
    }

    pub fn has(self, letter: Letter) -> bool {
        self.contains(Self::only(letter))
    }

    pub fn len(self) -> usize {
        self.bits().count_ones() as usize
    }

    pub fn letters(self) -> impl Iterator<Item = Letter> {
        let mut bits = self.bits();
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros() as Letter)?;
            bits &= bits - 1;
            Some(lowest)
        })
    }
}

/// The letter of a key's or a door's `name`.
pub(super) fn letter(name: u8) -> Letter {
    Letter::from(name.to_ascii_lowercase() - b'a')
}

/// How a puzzle writes the key of `letter`.
pub(super) fn key_name(letter: Letter) -> char {
    char::from(b'a' + letter as u8)
}

/// How a puzzle writes the door of `letter`.
pub(super) fn door_name(letter: Letter) -> char {
    char::from(b'A' + letter as u8)
}

/// Rooms joined by corridors, with keys and doors in them, a start and an exit.
///
/// It comes from [`parse`](super::parse), and displays as the text that it can be parsed from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Puzzle {
    pub(super) rooms: u32,
    pub(super) start: Room,
    pub(super) exit: Room,
    pub(super) corridors: Vec<(Room, Room)>,
    pub(super) keys: Vec<(Room, Letter)>,
    pub(super) doors: Vec<(Room, Letter)>,
    /// For a [grid](super::parse_grid), the column and the row of each room but the exit.
    pub(super) cells: Vec<[u32; 2]>,
}

impl Puzzle {
    /// How many rooms it has.
    pub fn rooms(&self) -> u32 {
        self.rooms
    }

    /// The room where the route begins. Rooms keep the numbers that the text gave them, which run
    /// from 0 or from 1.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// The room where the route ends.
    pub fn exit(&self) -> u32 {
        self.exit
    }

    /// The pairs of rooms that are one move apart, either way.
    pub fn corridors(&self) -> impl ExactSizeIterator<Item = (u32, u32)> {
        self.corridors.iter().copied()
    }

    /// Each key's room and letter, `a` to `z`.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = (u32, char)> {
        self.keys.iter().map(|&(room, letter)| (room, key_name(letter)))
    }

    /// Each door's room and letter, `A` to `Z`.
    pub fn doors(&self) -> impl ExactSizeIterator<Item = (u32, char)> {
        self.doors.iter().map(|&(room, letter)| (room, door_name(letter)))
    }

    /// A count of a route's moves, less the one to the exit that was added to a grid.
    pub(super) fn moves_as_asked(&self, moves: u32) -> u32 {
        if self.cells.is_empty() { moves } else { moves.saturating_sub(1) }
    }

    /// The letters of `items`, room by room. One spare place serves both ways of numbering.
    pub(super) fn by_room(&self, items: &[(Room, Letter)]) -> Vec<Keys> {
        let mut letters = vec![Keys::empty(); self.rooms as usize + 1];
        for &(room, letter) in items {
            letters[room as usize] |= Keys::only(letter);
        }
        letters
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rooms, start, exit, corridors, keys, doors, .. } = self;
        writeln!(f, "{rooms} {} {} {}", corridors.len(), keys.len(), doors.len())?;
        writeln!(f, "{start} {exit}")?;
        corridors.iter().try_for_each(|(a, b)| writeln!(f, "{a} {b}"))?;
        self.keys().chain(self.doors()).try_for_each(|(room, name)| writeln!(f, "{room} {name}"))
    }
}

/// A shortest way through a [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    steps: Vec<Step>,
}

/// One room of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    room: Room,
    opened: Keys,
    picked_up: Keys,
}

impl Route {
    /// Walks `rooms`, noting each key and each door when it is first met.
    pub(super) fn through(puzzle: &Puzzle, rooms: impl IntoIterator<Item = Room>) -> Self {
        let (keys, mut shut) = (puzzle.by_room(&puzzle.keys), puzzle.by_room(&puzzle.doors));
        let (mut held, mut steps) = (Keys::empty(), Vec::new());
        for room in rooms {
            let at = room as usize;
            let entered = !steps.is_empty();
            let opened = if entered { std::mem::take(&mut shut[at]) } else { Keys::empty() };
            steps.push(Step { room, opened, picked_up: keys[at] - held });
            held |= keys[at];
        }
        Self { steps }
    }

    /// How many corridors it walks: the puzzle's answer.
    pub fn moves(&self) -> usize {
        self.steps.len() - 1
    }

    /// Its rooms in order, the start and the exit included.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}

impl Step {
    /// The room, numbered as in the puzzle.
    pub fn room(&self) -> u32 {
        self.room
    }

    /// The doors, `A` to `Z`, that are opened on entering this room for the first time.
    pub fn doors_opened(&self) -> impl Iterator<Item = char> + use<> {
        self.opened.letters().map(door_name)
    }

    /// The keys, `a` to `z`, that are picked up here and were not held before.
    pub fn keys_picked_up(&self) -> impl Iterator<Item = char> + use<> {
        self.picked_up.letters().map(key_name)
    }
}

/// What the game wants to hear: the route's moves, or -1 if there is no way.
pub(super) fn answer(route: Option<&Route>) -> i64 {
    route.map_or(-1, |route| route.moves() as i64)
}
