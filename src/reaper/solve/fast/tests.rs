use std::sync::atomic::AtomicBool;

use rand::RngExt;

use super::*;
use crate::reaper::solve::tests::{legal_moves, small_puzzles};
use crate::reaper::{Method, PuzzleFamily, Solver};
use crate::rng::seeded_rng;

fn budget() -> Budget<'static> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    Budget { limit_mib: 64, used: 0, cancelled: &NEVER, report: &|_, _| () }
}

fn reduced(maze: &Graph) -> Graph {
    contract(&trim(maze, budget()).unwrap(), budget()).unwrap().0
}

#[test]
fn the_reductions_keep_to_the_budget() {
    let puzzle = PuzzleFamily::Grid.generate(40_000, 26, 1);
    let (maze, raised) = (Graph::of(&puzzle), AtomicBool::new(true));
    let cancelled = Budget { cancelled: &raised, ..budget() };
    assert_eq!(trim(&maze, cancelled).err(), Some(SolveError::Cancelled));
    assert_eq!(contract(&maze, cancelled).err(), Some(SolveError::Cancelled));
    let no_room_for_a_copy = budget().less((64 << 20) - maze.bytes() + 1).unwrap();
    assert_eq!(
        reduce_and_search(&maze, &mut None, no_room_for_a_copy),
        Err(SolveError::MemoryLimit(64))
    );
}

#[test]
fn both_solvers_walk_legal_routes_of_the_same_length() {
    let (budget, mut unsolvable) = (budget(), 0);
    for puzzle in small_puzzles() {
        let maze = Graph::of(&puzzle);
        let moves = |walk: Option<Vec<_>>| walk.map(|walk| legal_moves(&puzzle, &walk));
        let expected = moves(bfs::shortest_walk(&maze, u32::MAX, budget).unwrap());
        let mut walk = None;
        reduce_and_search(&maze, &mut walk, budget).unwrap();
        assert_eq!(moves(walk), expected, "{puzzle}");
        unsolvable += usize::from(expected.is_none());
    }
    assert!((250..1500).contains(&unsolvable), "{unsolvable} had no way out");
}

/// A bound that is too high often hides behind a lucky first route, so this leaves it no slack.
#[test]
fn no_multipliers_rule_out_the_shortest_route() {
    let (budget, mut rng) = (budget(), seeded_rng(1, "multipliers"));
    for puzzle in small_puzzles() {
        let maze = Graph::of(&puzzle);
        let Some(walk) = bfs::shortest_walk(&maze, u32::MAX, budget).unwrap() else { continue };
        let (shortest, graph) = (walk.len() as u32 - 1, reduced(&maze));
        let legs = Legs::of(&graph, budget).unwrap();
        let mut bound = Bound::new(&graph, &legs, rng.random_range(0..5));
        let mut multipliers: Vec<_> =
            (0..LETTERS + graph.len()).map(|_| rng.random_range(-2.0..2.0)).collect();
        for steps in [0, 30] {
            let at_least = bound.maximize(&mut multipliers, steps, u32::MAX, budget).unwrap();
            assert!(at_least <= shortest.into(), "{at_least} for\n{puzzle}");
            let mut beam = Beam::new(&graph, rng.random_range(0..8));
            beam.best = shortest + 1;
            assert_eq!(beam.search(usize::MAX, &bound, budget), Ok(true));
            assert_eq!(beam.best, shortest, "{puzzle}");
        }
    }
}

/// Narrow beams drop the shortest route, and the bound that they report must still allow for it.
#[test]
fn a_beam_reports_only_true_bounds() {
    let mut unproven = 0;
    for puzzle in small_puzzles() {
        let answer = Solver::new(Method::Bfs).solve(&puzzle).unwrap();
        let Ok(shortest) = u32::try_from(answer) else { continue };
        let check = |lower, _| assert!(lower <= shortest, "{puzzle}");
        let budget = Budget { report: &check, ..budget() };
        let graph = reduced(&Graph::of(&puzzle));
        let legs = Legs::of(&graph, budget).unwrap();
        let mut bound = Bound::new(&graph, &legs, 0);
        bound.maximize(&mut vec![0.0; LETTERS + graph.len()], 1, u32::MAX, budget).unwrap();
        let mut beam = Beam::new(&graph, HEAD_START);
        let proven = beam.search(1, &bound, budget);
        assert!(proven == Ok(false) || beam.best == shortest, "{puzzle}");
        unproven += usize::from(beam.best > shortest);
    }
    assert!(unproven > 10, "{unproven}");
}

/// The BFS would need over 2²⁶ states for each of these.
#[test]
fn the_bound_keeps_the_largest_tours_in_little_memory() {
    for family in [PuzzleFamily::Collect, PuzzleFamily::Shortcut] {
        let route =
            Solver { memory_mib: 8, ..Solver::default() }.solve(&family.generate(2000, 26, 1));
        assert!(matches!(route, Ok(1..)), "{family:?}: {route:?}");
    }
}
