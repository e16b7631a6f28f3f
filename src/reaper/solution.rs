//! What a search found, as a line of text and as JSON.

use std::fmt;

use serde::Serialize;

use super::{KeyGrid, Obstacles, Puzzle, Route, Step};

/// A puzzle, and the terms in which it was asked.
pub enum Problem {
    Rooms(Puzzle),
    Grid(KeyGrid),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
enum Place {
    Room(u32),
    Cell([u32; 2]),
}

/// A key or a door.
#[derive(Serialize)]
struct Item {
    letter: char,
    /// `None` for a key that lies nowhere.
    room: Option<Place>,
    /// How many moves into the route it is met.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
}

/// A route in its problem's terms. It displays as `3: 1 0[a] 1 2[A]`.
#[derive(Default, Serialize)]
pub struct Itinerary {
    route: Vec<Place>,
    keys: Vec<Item>,
    doors: Vec<Item>,
}

/// Why there is no way, in its problem's terms.
#[derive(Serialize)]
pub struct Explanation {
    start_locked: bool,
    barring_doors: Vec<Item>,
    unreachable_keys: Vec<Item>,
}

/// A proven answer. It displays with its route, or with why there is none.
#[derive(Serialize)]
pub struct Solution {
    pub answer: i64,
    #[serde(flatten)]
    itinerary: Itinerary,
    #[serde(flatten)]
    explanation: Option<Explanation>,
}

impl Problem {
    pub fn puzzle(&self) -> &Puzzle {
        match self {
            Self::Rooms(puzzle) | Self::Grid(KeyGrid { puzzle, .. }) => puzzle,
        }
    }

    /// A count of the puzzle's moves, less the one to a grid's added exit.
    pub fn moves(&self, moves: u32) -> u32 {
        moves.saturating_sub(matches!(self, Self::Grid(_)).into())
    }

    /// What it means that the solver returned `route`.
    pub fn solution(&self, route: Option<&Route>) -> Solution {
        let itinerary = route.map(|route| self.itinerary(route)).unwrap_or_default();
        let answer = itinerary.moves().map_or(-1, i64::from);
        Solution { answer, itinerary, explanation: route.is_none().then(|| self.explanation()) }
    }

    pub fn itinerary(&self, route: &Route) -> Itinerary {
        let mut itinerary = Itinerary::default();
        let placed = |step: &Step| Some((*step, self.place(step.room())?));
        for (index, (step, place)) in route.steps().iter().filter_map(placed).enumerate() {
            let item = |letter| Item { letter, room: Some(place), step: Some(index) };
            itinerary.route.push(place);
            itinerary.keys.extend(step.keys_picked_up().map(item));
            itinerary.doors.extend(step.doors_opened().map(item));
        }
        itinerary
    }

    fn explanation(&self) -> Explanation {
        let Obstacles { is_start_locked, doors, keys } = Obstacles::of(self.puzzle());
        let item = |(letter, room): (char, Option<u32>)| Item {
            letter,
            room: room.and_then(|room| self.place(room)),
            step: None,
        };
        let doors = doors.into_iter().map(|(room, letter)| item((letter, Some(room))));
        Explanation {
            start_locked: is_start_locked,
            barring_doors: doors.filter(|door| door.room.is_some()).collect(),
            unreachable_keys: keys.into_iter().map(item).collect(),
        }
    }

    /// `None` for a grid's added exit.
    fn place(&self, room: u32) -> Option<Place> {
        match self {
            Self::Rooms(_) => Some(Place::Room(room)),
            Self::Grid(grid) => grid.cells.get(room as usize).copied().map(Place::Cell),
        }
    }
}

impl Itinerary {
    /// `None` if there is no route.
    pub fn moves(&self) -> Option<u32> {
        (self.route.len() as u32).checked_sub(1)
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.explanation {
            Some(explanation) => write!(f, "{}: {explanation}", self.answer),
            None => self.itinerary.fmt(f),
        }
    }
}

impl fmt::Display for Itinerary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:", self.moves().unwrap_or(0))?;
        let mut items = [&self.doors, &self.keys].map(|items| items.iter().peekable());
        for (step, place) in self.route.iter().enumerate() {
            let mut letters = String::new();
            for items in &mut items {
                while let Some(item) = items.next_if(|item| item.step == Some(step)) {
                    letters.push(item.letter);
                }
            }
            if letters.is_empty() {
                write!(f, " {place}")
            } else {
                write!(f, " {place}[{letters}]")
            }?;
        }
        Ok(())
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (doors_title, keys_title) = if self.start_locked {
            ("doors that bar the way back through the start", "keys that cannot all be reached")
        } else {
            ("doors that bar the way", "keys that cannot be reached")
        };
        let (placed, absent) = self.unreachable_keys.iter().partition(|key| key.room.is_some());
        let doors = Vec::from_iter(&self.barring_doors);
        let lists = [(doors_title, doors), (keys_title, placed), ("keys that lie nowhere", absent)];
        let clauses = lists.iter().filter(|(_, items)| !items.is_empty()).map(|(title, items)| {
            format!("{title}:{}", String::from_iter(items.iter().map(|item| format!(" {item}"))))
        });
        match &Vec::from_iter(clauses)[..] {
            [] => f.write_str("no corridors lead to the exit"),
            clauses => f.write_str(&clauses.join("; ")),
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.room {
            Some(place) => write!(f, "{place}[{}]", self.letter),
            None => self.letter.fmt(f),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Room(room) => room.fmt(f),
            Self::Cell([x, y]) => write!(f, "{x},{y}"),
        }
    }
}
