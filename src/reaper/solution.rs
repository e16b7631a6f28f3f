//! What a search found, in the terms in which its puzzle was asked: as a line of text and as JSON.

use std::fmt;

use serde::Serialize;
use strum::Display;

use super::puzzle::{Keys, Puzzle, Room, door_name, key_name};
use super::solve::Search;
use super::solve::graph::{Graph, NodeId, Reachable};

/// A route, or why there is none. It displays as `3: 1 0[a] 1 2[A]`.
#[derive(Debug, Default, Serialize)]
pub struct Solution {
    /// The fewest moves, or -1 if there is no way. It is `None` unless it is proven.
    pub answer: Option<i64>,
    route: Vec<Place>,
    keys: Vec<Item>,
    doors: Vec<Item>,
    #[serde(flatten)]
    obstacles: Option<Obstacles>,
}

#[derive(Clone, Copy, Debug, Serialize, Display)]
#[serde(untagged)]
enum Place {
    #[strum(to_string = "{0}")]
    Room(Room),
    #[strum(to_string = "{0},{1}")]
    Cell(u32, u32),
}

/// A key or a door.
#[derive(Debug, Serialize)]
struct Item {
    letter: char,
    /// `None` for a key that lies nowhere.
    room: Option<Place>,
    /// How many moves into the route it is met.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
}

/// Doors that shut the exit off, and their keys. With no door, no corridors lead to the exit.
#[derive(Debug, Default, Serialize)]
struct Obstacles {
    /// Whether the doors are the start room's, and bar the way back through it. Then no one walk
    /// gets all of the keys; otherwise no walk gets any.
    start_locked: bool,
    barring_doors: Vec<Item>,
    unreachable_keys: Vec<Item>,
}

impl Solution {
    /// What `search` found in `puzzle`.
    pub fn of(puzzle: &Puzzle, search: &Search) -> Self {
        let mut solution = Self::default();
        let (keys, mut shut) = (puzzle.by_room(&puzzle.keys), puzzle.by_room(&puzzle.doors));
        let mut held = Keys::empty();
        // Each key and each door is noted where it is first met. The start's room is not entered.
        for (step, &room) in search.best.iter().flatten().enumerate() {
            let Some(place) = Place::of(puzzle, room) else { break };
            let item = |letter| Item { letter, room: Some(place), step: Some(step) };
            let opened = if step > 0 { std::mem::take(&mut shut[room]) } else { Keys::empty() };
            solution.route.push(place);
            solution.keys.extend((keys[room] - held).letters().map(key_name).map(item));
            solution.doors.extend(opened.letters().map(door_name).map(item));
            held |= keys[room];
        }
        if search.error.is_none() {
            solution.answer = Some(solution.moves().map_or(-1, i64::from));
            solution.obstacles = search.best.is_none().then(|| Obstacles::of(puzzle));
        }
        solution
    }

    /// The route's length. Returns `None` if there is no route.
    pub fn moves(&self) -> Option<u32> {
        (self.route.len() as u32).checked_sub(1)
    }
}

impl Place {
    /// Returns `None` for the exit that was added to a grid.
    fn of(puzzle: &Puzzle, room: NodeId) -> Option<Self> {
        match &puzzle.cells[..] {
            [] => Some(Self::Room(room as Room)),
            cells => cells.get(room).map(|&[x, y]| Self::Cell(x, y)),
        }
    }
}

impl Obstacles {
    /// `puzzle` must have no way out.
    fn of(puzzle: &Puzzle) -> Self {
        let maze = Graph::of(puzzle);
        let open = maze.reachable(maze.start, Keys::empty());
        // The fill passes through the start freely, which is all that a walker cannot do.
        let mut obstacles = Self { start_locked: open.reached[maze.exit], ..Self::default() };
        let shut = if obstacles.start_locked {
            vec![(maze.start, maze.locks[maze.start] - maze.keys[maze.start])]
        } else {
            barring_doors(&maze, &open)
        };
        let item = |letter, room| Item { letter, room: Place::of(puzzle, room), step: None };
        for &(room, doors) in &shut {
            let doors = doors.letters().map(|door| item(door_name(door), room));
            obstacles.barring_doors.extend(doors.filter(|door| door.room.is_some()));
        }
        for key in shut.iter().map(|&(_, doors)| doors).collect::<Keys>().letters() {
            let rooms = maze.nodes().filter(|&room| maze.keys[room].has(key));
            let mut copies: Vec<_> = rooms.map(|room| item(key_name(key), room)).collect();
            if copies.is_empty() {
                copies.push(Item { letter: key_name(key), room: None, step: None });
            }
            obstacles.unreachable_keys.extend(copies);
        }
        obstacles
    }
}

/// The locked rooms at the edge of what is `open` that lead to the exit, or to a key of one of
/// them, in order.
fn barring_doors(maze: &Graph, open: &Reachable) -> Vec<(NodeId, Keys)> {
    let (mut shut, mut wanted) = (Vec::new(), Keys::empty());
    let (mut seen, mut pending) = (open.reached.clone(), vec![maze.exit]);
    while let Some(room) = pending.pop() {
        if std::mem::replace(&mut seen[room], true) {
            continue;
        }
        pending.extend(maze.neighbours(room));
        if maze.neighbours(room).any(|next| open.reached[next]) {
            let doors = maze.locks[room] - open.keys;
            shut.push((room, doors));
            for letter in (doors - wanted).letters() {
                pending.extend(maze.nodes().filter(|&place| maze.keys[place].has(letter)));
            }
            wanted |= doors;
        }
    }
    shut.sort_unstable();
    shut
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(obstacles) = &self.obstacles {
            return write!(f, "-1: {obstacles}");
        }
        let mut letters = vec![String::new(); self.route.len()];
        for item in self.doors.iter().chain(&self.keys) {
            letters[item.step.unwrap_or_default()].push(item.letter);
        }
        write!(f, "{}:", self.moves().unwrap_or(0))?;
        self.route.iter().zip(letters).try_for_each(|(place, letters)| match &*letters {
            "" => write!(f, " {place}"),
            letters => write!(f, " {place}[{letters}]"),
        })
    }
}

impl fmt::Display for Obstacles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (doors_title, keys_title) = if self.start_locked {
            ("doors that bar the way back through the start", "keys that cannot all be reached")
        } else {
            ("doors that bar the way", "keys that cannot be reached")
        };
        let (placed, absent) = self.unreachable_keys.iter().partition(|key| key.room.is_some());
        let doors: Vec<_> = self.barring_doors.iter().collect();
        let lists = [(doors_title, doors), (keys_title, placed), ("keys that lie nowhere", absent)];
        let mut clauses = Vec::new();
        for (title, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
            let names = items.iter().map(|Item { letter, room, .. }| match room {
                Some(place) => format!(" {place}[{letter}]"),
                None => format!(" {letter}"),
            });
            clauses.push(format!("{title}:{}", names.collect::<String>()));
        }
        match &clauses[..] {
            [] => f.write_str("no corridors lead to the exit"),
            clauses => f.write_str(&clauses.join("; ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reaper::solve::tests::small_puzzles;
    use crate::reaper::{Method, Solver};

    fn room_of(item: &Item) -> Option<Room> {
        item.room.map(|place| place.to_string().parse().unwrap())
    }

    /// The doors that are named must be enough: with all others taken out, there is still no way.
    #[test]
    fn obstacles_alone_shut_the_exit_off() {
        let solve = |puzzle: &Puzzle| Solver::new(Method::Bfs).solve(puzzle).unwrap();
        let mut locked_starts = 0;
        for mut puzzle in small_puzzles().filter(|puzzle| solve(puzzle) == -1) {
            let obstacles = Obstacles::of(&puzzle);
            let named = |door: &Item| (room_of(door).unwrap(), door.letter);
            let doors: Vec<_> = obstacles.barring_doors.iter().map(named).collect();
            let real: Vec<_> = puzzle.doors.iter().map(|it| (it.0, door_name(it.1))).collect();
            assert!(doors.iter().all(|door| real.contains(door)), "{puzzle}");
            for key in &obstacles.unreachable_keys {
                let mut rooms = puzzle.keys.iter().filter(|real| key_name(real.1) == key.letter);
                match room_of(key) {
                    Some(room) => assert!(rooms.any(|real| real.0 == room), "{puzzle}"),
                    None => assert_eq!(rooms.next(), None, "{puzzle}"),
                }
            }
            if obstacles.start_locked {
                assert!(!doors.is_empty() && doors.iter().all(|door| door.0 == puzzle.start));
                puzzle.doors.retain(|door| door.0 != puzzle.start);
                assert!(solve(&puzzle) >= 0, "{puzzle}");
                locked_starts += 1;
            } else {
                puzzle.doors.retain(|&(room, door)| doors.contains(&(room, door_name(door))));
                assert!(solve(&puzzle) == -1, "{puzzle}");
            }
        }
        assert!(locked_starts > 10, "{locked_starts}");
    }
}
