//! Kinds of puzzle, each hard for a different reason.

use rand::RngExt;

use super::builder::Builder;
use crate::reaper::Puzzle;
use crate::rng::seeded_rng;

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
        let mut maze = Builder::new(seeded_rng(seed, &format!("reaper {self:?} {rooms} {keys}")));
        let build = match self {
            Self::Random => random,
            Self::Tree => tree,
            Self::Grid => grid,
            Self::Collect => collect,
            Self::Decoy => decoy,
            Self::Shortcut => shortcut,
        };
        build(&mut maze, rooms, keys);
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
    let detours = Vec::from_iter((0..keys).map(|_| maze.rng.random_range(2..=longest)));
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
                assert_eq!(Vec::from_iter(parse(&puzzle.to_string())), [Ok(puzzle)]);
            }
        }
    }

    #[test]
    fn a_locked_tree_takes_every_key() {
        for seed in 0..20 {
            let route = Solver::default()
                .solve(&PuzzleFamily::Tree.generate(90, 8, seed))
                .unwrap()
                .unwrap();
            assert_eq!(route.steps().iter().flat_map(|step| step.keys_picked_up()).count(), 8);
        }
    }
}
