//! Seeded puzzles for the built-in game and the benchmark. Each family is hard for its own reason.

use std::iter::successors;
use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::puzzle::{Puzzle, Room};
use crate::rng::{Rng, seeded_rng};

/// A kind of generated puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(any(feature = "cli", test), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum PuzzleFamily {
    /// A sparse web with doors in 30 to 65% of its rooms, like the original's rounds
    Random,
    /// A tree in which keys lie behind each other's doors, and all are needed
    Tree,
    /// A grid maze locked in the same way, with a few loops that lead around doors
    Grid,
    /// All keys in the open, and all doors in a row before the exit
    Collect,
    /// Only one key matters, and half the time it is locked in
    Decoy,
    /// No key is needed, but each opens a short cut about worth fetching it
    Shortcut,
}

impl PuzzleFamily {
    /// Every family has space for its doors with this many rooms for each key.
    pub const ROOMS_PER_KEY: u32 = 6;

    /// A puzzle of exactly this size. It takes 1 to 26 `keys`.
    pub fn generate(self, rooms: u32, keys: usize, seed: u64) -> Puzzle {
        let rng = seeded_rng(seed, &format!("reaper {self:?} {rooms} {keys}"));
        let mut maze = Builder { rng, puzzle: Puzzle { rooms: 1, ..Puzzle::default() } };
        match self {
            Self::Random => random(&mut maze, rooms, keys),
            Self::Tree => tree(&mut maze, rooms, keys),
            Self::Grid => grid(&mut maze, rooms, keys),
            Self::Collect => collect(&mut maze, rooms, keys),
            Self::Decoy => decoy(&mut maze, rooms, keys),
            Self::Shortcut => shortcut(&mut maze, rooms, keys),
        }
        maze.shuffled()
    }
}

fn random(maze: &mut Builder, rooms: u32, keys: usize) {
    let (density, locked) = (maze.rng.random_range(1.1..1.5), maze.rng.random_range(0.3..0.65));
    maze.grow_web(rooms, density);
    maze.scatter_keys(keys);
    maze.puzzle.exit = rooms - 1;
    for room in 1..rooms - 1 {
        if maze.rng.random_bool(locked) && maze.puzzle.keys.iter().all(|key| key.0 != room) {
            maze.puzzle.doors.push((room, maze.rng.random_range(0..keys)));
        }
    }
}

fn tree(maze: &mut Builder, rooms: u32, keys: usize) {
    maze.grow_tree(rooms, |room| room / 2..room);
    maze.lock_tree(keys);
}

fn grid(maze: &mut Builder, rooms: u32, keys: usize) {
    let (walls, _) = maze.carve_grid(rooms);
    maze.lock_tree(keys);
    maze.puzzle.corridors.extend(walls.iter().take((walls.len() / 12).min(15)));
}

fn collect(maze: &mut Builder, rooms: u32, keys: usize) {
    let hall = rooms - keys as u32 - 1;
    maze.grow_web(hall, 1.25);
    maze.scatter_keys(keys);
    maze.puzzle.doors.extend((hall..).zip(0..keys));
    maze.puzzle.exit = maze.dig(hall - 1, rooms - hall);
}

fn decoy(maze: &mut Builder, rooms: u32, keys: usize) {
    let hall = rooms / 2;
    maze.grow_web(hall, 1.25);
    maze.scatter_keys(keys);
    for key in 0..keys {
        let beside = maze.rng.random_range(0..hall);
        let closet = maze.dig(beside, 1);
        maze.puzzle.doors.push((closet, key));
    }
    if maze.rng.random() {
        maze.puzzle.keys[0] = maze.puzzle.doors[0];
    }
    maze.puzzle.exit = maze.dig(hall - 1, rooms - maze.puzzle.rooms);
    maze.puzzle.doors.push((maze.puzzle.exit - 1, 0));
}

fn shortcut(maze: &mut Builder, rooms: u32, keys: usize) {
    let rooms_per_key = rooms / keys as u32;
    let longest = (2 * rooms_per_key.isqrt() + 1).min(rooms_per_key - 4);
    let detours: Vec<_> = (0..keys).map(|_| maze.rng.random_range(2..=longest)).collect();
    let (walls, corner) =
        maze.carve_grid(rooms - detours.iter().map(|rooms| rooms + 2).sum::<u32>());
    maze.puzzle.corridors.extend(&walls[..walls.len() * 3 / 10]);
    maze.scatter_keys(keys);
    maze.puzzle.exit = corner;
    for (key, detour) in detours.into_iter().enumerate() {
        let fork = maze.puzzle.exit;
        let door = maze.dig(fork, 1);
        maze.puzzle.exit = maze.dig(fork, detour + 1);
        maze.puzzle.corridors.push((door, maze.puzzle.exit));
        maze.puzzle.doors.push((door, key));
    }
}

/// A puzzle in the making. Room 0 is the start until the final shuffle.
struct Builder {
    rng: Rng,
    puzzle: Puzzle,
}

impl Builder {
    /// Adds a row of `length` rooms that leads on from `room`, and returns the last.
    fn dig(&mut self, mut room: Room, length: u32) -> Room {
        for _ in 0..length {
            self.puzzle.corridors.push((room, self.puzzle.rooms));
            room = self.puzzle.rooms;
            self.puzzle.rooms += 1;
        }
        room
    }

    /// Grows a tree to `rooms`. Each new room hangs from one of its `parents`.
    fn grow_tree(&mut self, rooms: u32, parents: impl Fn(Room) -> Range<Room>) {
        for room in self.puzzle.rooms..rooms {
            let parent = self.rng.random_range(parents(room));
            self.dig(parent, 1);
        }
    }

    /// Grows a bushy tree to `rooms`, and adds random corridors up to `density` for each room.
    fn grow_web(&mut self, rooms: u32, density: f64) {
        self.grow_tree(rooms, |room| 0..room);
        while (self.puzzle.corridors.len() as f64) < density * f64::from(rooms) - 1.0 {
            let a = self.rng.random_range(1..rooms);
            self.puzzle.corridors.push((self.rng.random_range(0..a), a));
        }
    }

    /// Carves a square of `rooms` depth first from a corner. Returns the walls that are left, in
    /// random order, and the room in the last cell.
    fn carve_grid(&mut self, rooms: u32) -> (Vec<(Room, Room)>, Room) {
        let (cells, width) = (rooms as usize, rooms.isqrt() as usize);
        let mut room_at = vec![None; cells];
        let mut walls = Vec::new();
        let mut pending = vec![(None, 0)];
        while let Some((from, cell)) = pending.pop() {
            if let Some(room) = room_at[cell] {
                walls.extend(from.map(|from| (from, room)));
                continue;
            }
            let room = from.map_or(0, |from| self.dig(from, 1));
            room_at[cell] = Some(room);
            let left = (cell % width > 0).then(|| cell - 1);
            let right = (cell % width < width - 1).then_some(cell + 1);
            let mut sides = [left, right, cell.checked_sub(width), Some(cell + width)];
            sides.shuffle(&mut self.rng);
            let fresh =
                sides.into_iter().flatten().filter(|&side| room_at.get(side) == Some(&None));
            pending.extend(fresh.map(|side| (Some(room), side)));
        }
        walls.shuffle(&mut self.rng);
        (walls, room_at[cells - 1].expect("the grid is connected"))
    }

    /// Lays each of `keys` in a room of its own, away from the start.
    fn scatter_keys(&mut self, keys: usize) {
        let mut rooms: Vec<_> = (1..self.puzzle.rooms).collect();
        rooms.shuffle(&mut self.rng);
        self.puzzle.keys.extend(rooms.into_iter().zip(0..keys));
    }

    /// Makes a tree's deepest room the exit, and locks the tree so that all `keys` are needed.
    ///
    /// Each door shuts off a small branch with the exit or an earlier key in it, and its own key
    /// lies outside all doors so far. So the keys can be had in reverse order.
    fn lock_tree(&mut self, keys: usize) {
        let (links, rooms) = (&self.puzzle.corridors, self.puzzle.rooms as usize);
        let parent = |room: usize| links[room - 1].0 as usize;
        let (mut depth, mut size) = (vec![0; rooms], vec![1; rooms]);
        (1..rooms).for_each(|room| depth[room] = depth[parent(room)] + 1);
        (1..rooms).rev().for_each(|room| size[parent(room)] += size[room]);
        let is_small = |&room: &usize| room > 0 && size[room] * keys <= rooms;

        let exit = (0..rooms).max_by_key(|&room| depth[room]).expect("there are rooms");
        self.puzzle.exit = exit as Room;
        let mut prizes = vec![exit];
        let mut shut = vec![false; rooms];
        for key in 0..keys {
            let prize = *prizes.choose(&mut self.rng).expect("the exit is a prize");
            let above = successors(Some(prize), |&room| Some(parent(room)).filter(is_small));
            let door = *above.skip(1).collect::<Vec<_>>().choose(&mut self.rng).unwrap_or(&prize);
            shut[door] = true;
            (1..rooms).for_each(|room| shut[room] |= shut[parent(room)]);
            let spots: Vec<_> = (1..rooms).filter(|room| !shut[*room] && is_small(room)).collect();
            let spot = spots.choose(&mut self.rng).copied();
            self.puzzle.doors.push((door as Room, key));
            self.puzzle.keys.push((spot.unwrap_or(0) as Room, key));
            prizes.extend(spot);
        }
    }

    /// The puzzle, with rooms and lines in an order that gives nothing away.
    fn shuffled(mut self) -> Puzzle {
        let Puzzle { rooms, start, exit, corridors, keys, doors, .. } = &mut self.puzzle;
        let mut names: Vec<_> = (0..*rooms).collect();
        names.shuffle(&mut self.rng);
        let ends = corridors.iter_mut().flat_map(|(a, b)| [a, b]);
        let places = keys.iter_mut().chain(doors.iter_mut()).map(|(room, _)| room);
        ends.chain(places).chain([start, exit]).for_each(|room| *room = names[*room as usize]);
        corridors.sort_unstable();
        keys.sort_unstable();
        doors.sort_unstable();
        self.puzzle
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::reaper::{Solver, parse};

    #[test]
    fn every_size_comes_out_as_asked_and_reads_back() {
        for (&family, keys) in
            PuzzleFamily::value_variants().iter().flat_map(|f| [(f, 1), (f, 2), (f, 26)])
        {
            let fewest = PuzzleFamily::ROOMS_PER_KEY * keys as u32;
            for rooms in fewest..fewest + 40 {
                let puzzle = family.generate(rooms, keys, 1);
                assert_eq!((puzzle.rooms, puzzle.keys.len()), (rooms, keys), "{family:?}");
                assert_eq!(parse(&puzzle.to_string()).collect::<Vec<_>>(), [Ok(puzzle)]);
            }
        }
    }

    #[test]
    fn a_locked_tree_takes_every_key() {
        for seed in 0..20 {
            let puzzle = PuzzleFamily::Tree.generate(90, 8, seed);
            let route = Solver::default().search(&puzzle, |_, _| ()).best.unwrap();
            assert!(puzzle.keys.iter().all(|&(room, _)| route.contains(&(room as usize))));
        }
    }
}
