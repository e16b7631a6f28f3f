//! One keys-and-doors puzzle.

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
        keys.iter().try_for_each(|&(room, key)| writeln!(f, "{room} {}", key_name(key)))?;
        doors.iter().try_for_each(|&(room, door)| writeln!(f, "{room} {}", door_name(door)))
    }
}
