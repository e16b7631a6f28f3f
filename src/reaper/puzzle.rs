//! One keys-and-doors puzzle.

use std::fmt;

use super::keys::{Keys, Letter, door_name, key_name};

/// A room, by the number that its puzzle gives it.
pub type Room = u32;

/// Rooms joined by corridors, with keys and doors in them, a start and an exit.
///
/// It comes from [`parse`](super::parse), and displays as the text that it can be parsed from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub rooms: u32,
    pub start: Room,
    pub exit: Room,
    pub corridors: Vec<(Room, Room)>,
    pub keys: Vec<(Room, Letter)>,
    pub doors: Vec<(Room, Letter)>,
}

impl Puzzle {
    /// That many rooms, with nothing in or between them.
    pub fn bare(rooms: u32) -> Self {
        Self { rooms, start: 0, exit: 0, corridors: vec![], keys: vec![], doors: vec![] }
    }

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

    /// The letters of `items`, room by room. One spare place serves both ways of numbering.
    pub(super) fn by_room(&self, items: &[(Room, Letter)]) -> Vec<Keys> {
        let mut letters = vec![Keys::NONE; self.rooms as usize + 1];
        for &(room, letter) in items {
            letters[room as usize] |= Keys::only(letter);
        }
        letters
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rooms, start, exit, corridors, keys, doors } = self;
        writeln!(f, "{rooms} {} {} {}", corridors.len(), keys.len(), doors.len())?;
        writeln!(f, "{start} {exit}")?;
        corridors.iter().try_for_each(|(a, b)| writeln!(f, "{a} {b}"))?;
        self.keys().chain(self.doors()).try_for_each(|(room, name)| writeln!(f, "{room} {name}"))
    }
}
