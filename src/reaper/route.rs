//! A way from the start to the exit, and what happens along it.

use super::keys::{Keys, door_name, key_name};
use super::puzzle::{Puzzle, Room};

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
        let (mut held, mut steps) = (Keys::NONE, Vec::new());
        for room in rooms {
            let at = room as usize;
            let entered = !steps.is_empty();
            let opened = if entered { std::mem::take(&mut shut[at]) } else { Keys::NONE };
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
pub fn answer(route: Option<&Route>) -> i64 {
    route.map_or(-1, |route| route.moves() as i64)
}
