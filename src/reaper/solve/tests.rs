use std::sync::atomic::Ordering;

use rand::RngExt;

use super::*;
use crate::reaper::puzzle::Room;
use crate::reaper::{PuzzleFamily, parse};
use crate::rng::{Rng, seeded_rng};

/// Anything goes: loops, islands, repeated letters, crowded rooms, a locked start or exit.
fn arbitrary_puzzle(rng: &mut Rng) -> Puzzle {
    let (rooms, letters) = (rng.random_range(2..30_u32), rng.random_range(1..9));
    let mut corridors = Vec::new();
    for room in 1..rooms {
        corridors.push((room, rng.random_range(room.saturating_sub(4)..room)));
    }
    for _ in 0..rng.random_range(0..=rooms / 3) {
        corridors.push((rng.random_range(0..rooms), rng.random_range(0..rooms)));
    }
    corridors.retain(|_| rng.random_bool(0.98));
    let mut scatter = |most: usize| {
        let count = rng.random_range(most / 2..=most);
        (0..count).map(|item| (rng.random_range(0..rooms), item % letters)).collect::<Vec<_>>()
    };
    let (keys, mut doors) = (scatter(2 * letters), scatter(letters + 1));
    let start = rng.random_range(0..rooms - 1);
    let locked_ends = [start, rooms - 1].into_iter().filter(|_| rng.random_bool(0.3));
    doors.extend(locked_ends.zip([0, letters - 1]));
    Puzzle { rooms, start, exit: rooms - 1, corridors, keys, doors, ..Puzzle::default() }
}

pub fn small_puzzles() -> impl Iterator<Item = Puzzle> {
    let mut rng = seeded_rng(1, "arbitrary");
    let families = <PuzzleFamily as clap::ValueEnum>::value_variants();
    let generated = (0..25).flat_map(|seed| families.iter().map(move |f| f.generate(70, 9, seed)));
    std::iter::repeat_with(move || arbitrary_puzzle(&mut rng)).take(3000).chain(generated)
}

/// The walk's length, once it has been checked against the rules with none of the solvers' code.
pub fn legal_moves(puzzle: &Puzzle, walk: &[usize]) -> usize {
    let walk: Vec<_> = walk.iter().map(|&room| room as Room).collect();
    assert_eq!((walk[0], walk[walk.len() - 1]), (puzzle.start, puzzle.exit), "{puzzle}");
    for step in 1..walk.len() {
        let (from, to) = (walk[step - 1], walk[step]);
        assert!(puzzle.corridors.iter().any(|&ends| ends == (from, to) || ends == (to, from)));
        for &(_, door) in puzzle.doors.iter().filter(|door| door.0 == to) {
            let has_key = walk[..step].iter().any(|&room| puzzle.keys.contains(&(room, door)));
            assert!(has_key, "step {step} of {walk:?} in\n{puzzle}");
        }
    }
    walk.len() - 1
}

#[test]
fn the_rules_at_their_edges() {
    for (rule, text, expected) in [
        ("the start is the exit, even if locked", "1 0 0 1;0 0;0 A", 0),
        ("a key does not open its own room", "2 1 1 1;0 1;0 1;1 a;1 A", -1),
        ("the start's keys are held at once", "2 1 1 1;0 1;0 1;0 a;1 A", 1),
        ("a locked start can be left", "2 1 0 1;0 1;0 1;0 Z", 1),
        ("but not crossed again", "3 2 1 2;0 2;0 1;0 2;1 a;2 A;0 Z", -1),
        ("unless its key is found", "3 2 2 2;0 2;0 1;0 2;1 a;1 z;2 A;0 Z", 3),
        ("every door in a room counts", "3 2 2 2;1 3;1 2;1 3;1 a;2 b;3 A;3 B", 3),
    ] {
        let puzzle = parse(&text.replace(';', "\n")).next().unwrap().unwrap();
        for method in [Method::Fast, Method::Bfs] {
            assert_eq!(Solver::new(method).solve(&puzzle), Ok(expected), "{rule}");
        }
    }
}

#[test]
fn a_search_that_cannot_finish_gives_no_answer() {
    let puzzle = PuzzleFamily::Tree.generate(2000, 26, 1);
    for solver in [Method::Fast, Method::Bfs].map(Solver::new) {
        assert_eq!(
            Solver { memory_mib: 1, ..solver.clone() }.solve(&puzzle),
            Err(SolveError::MemoryLimit(1))
        );
        let cancelled = Solver { cancelled: Arc::new(AtomicBool::new(true)), ..solver };
        assert_eq!(cancelled.solve(&puzzle), Err(SolveError::Cancelled));
    }
}

#[test]
fn a_search_cancelled_at_any_point_brackets_the_answer() {
    let puzzle = PuzzleFamily::Collect.generate(70, 10, 1);
    let shortest = Solver::new(Method::Bfs).solve(&puzzle).unwrap() as usize;
    for method in [Method::Fast, Method::Bfs] {
        let (mut routes, mut highest_bound) = (0, 0);
        for reports in (0..).step_by(2) {
            let (flag, heard) = (Arc::new(AtomicBool::new(false)), Cell::new(0));
            let cancel =
                |_, _| flag.store(heard.replace(heard.get() + 1) >= reports, Ordering::Relaxed);
            let solver = Solver { cancelled: flag.clone(), ..Solver::new(method) };
            let unfinished = solver.search(&puzzle, cancel);
            if unfinished.error.is_none() {
                break;
            }
            highest_bound = highest_bound.max(unfinished.lower_bound as usize);
            if let Some(walk) = unfinished.best {
                assert!(legal_moves(&puzzle, &walk) >= shortest);
                routes += 1;
            }
        }
        assert!((shortest / 2..=shortest).contains(&highest_bound), "{highest_bound}");
        assert_eq!(routes > 0, method == Method::Fast);
    }
}
