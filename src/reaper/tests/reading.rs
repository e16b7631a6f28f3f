use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::reaper::{Method, Puzzle, Solution, Solver, parse};
use crate::rng::seeded_rng;

const CLEAN: &str = "3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n";

fn puzzles(text: &str) -> Vec<Puzzle> {
    parse(text).map(Result::unwrap).collect()
}

#[test]
fn a_puzzle_displays_as_it_was_written() {
    assert_eq!(puzzles(CLEAN)[0].to_string(), CLEAN);
}

#[test]
fn a_puzzle_shows_its_contents() {
    let puzzle = &puzzles(CLEAN)[0];
    assert_eq!((puzzle.rooms, puzzle.start, puzzle.exit), (3, 1, 2));
    assert_eq!(puzzle.corridors, [(0, 1), (1, 2)]);
    assert_eq!((&puzzle.keys[..], &puzzle.doors[..]), (&[(0, 0)][..], &[(2, 0)][..]));
}

#[test]
fn line_ends_and_spacing_make_no_difference() {
    let ends = ["\r\n", "\r", "\n\n", "  \n\t"].map(|end| CLEAN.replace('\n', end));
    let gaps = ["\t", "   ", "\u{a0}"].map(|gap| CLEAN.replace(' ', gap));
    for text in ends.into_iter().chain(gaps).chain([format!("\u{feff}{}", CLEAN.trim())]) {
        assert_eq!(puzzles(&text), puzzles(CLEAN), "{text:?}");
    }
}

#[test]
fn the_talk_in_a_transcript_is_passed_over() {
    let text = format!(
        "50 rounds to go: 3... 2... 1...\n [+] Challenge 1:\n{CLEAN}\nThe answer is: 3\n\
         Challenge 2:\n{CLEAN}The answer is:\n3\n [+] Correct!"
    );
    assert_eq!(puzzles(&text), puzzles(&CLEAN.repeat(2)));
    assert_eq!(puzzles(&text).len(), 2);
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (text, message) in [
        (
            "3 2 1;0 1",
            "line 1: expected the counts of rooms, corridors, keys and doors, found `3 2 1`",
        ),
        ("3 -2 0 0", "line 1: expected the counts"),
        (";0 0 0 0", "line 2: a puzzle needs at least one room"),
        ("1000001 0 0 0", "line 1: 1000001 rooms are more than the limit of 1000000"),
        ("2 99999999999999999999 0 0", "corridors are more than the limit of 4000000"),
        ("3 2 1 0;0 2;0 1;1 a", "line 4: expected corridor 2 of the 2 counted on line 1"),
        ("3 1 1 0;0 2;0 1;1 2;1 a", "line 4: expected key 1 of the 1 counted on line 1"),
        ("3 1 0 0;0 2;0 1;1 2", "line 4: `1 2` is outside any puzzle"),
        ("3 1 0 1;0 2;0 1", "line 3: the puzzle ends before door 1 of the 1"),
        ("3 1 0 0;0 2;0 4", "line 3: room 4 is out of range: the puzzle has 3 rooms"),
        ("3 0 0 0;-1 2", "line 2: room -1 is out of range"),
        ("3 1 0 0;0 2;2 3", "line 3: room 0 or room 3 is out of range"),
        ("3 0 1 0;0 2;1 \x1b", r"(a room and a letter from a to z), found `1 \u{1b}`"),
        ("3 0 0 1;0 2;1 a", "(a room and a letter from A to Z), found `1 a`"),
    ] {
        let error = parse(&text.replace(';', "\r\n")).find_map(Result::err).unwrap().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_route_notes_each_key_and_door_once() {
    let puzzle = &puzzles("4 3 3 2\n0 3\n0 1\n1 2\n0 3\n0 a\n2 a\n2 b\n1 A\n3 B")[0];
    let solution = Solution::of(puzzle, &Solver::default().search(puzzle, |_, _| ()));
    assert_eq!(solution.to_string(), "5: 0[a] 1[A] 2[b] 1 0 3[B]");
}

#[test]
fn whatever_survives_mangling_can_be_solved() {
    let (mut rng, mut survivors) = (seeded_rng(1, "mangle"), 0);
    for _ in 0..20_000 {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let likely = *b"0123 \n\r-abAB".choose(&mut rng).unwrap();
            let byte = if rng.random_bool(0.8) { likely } else { rng.random() };
            let at = rng.random_range(0..bytes.len());
            bytes.splice(at..at + rng.random_range(0..2), [byte]);
        }
        for puzzle in parse(&String::from_utf8_lossy(&bytes)).flatten() {
            let solve = |method| Solver::new(method).solve(&puzzle).unwrap();
            assert_eq!(solve(Method::Fast), solve(Method::Bfs), "{puzzle}");
            survivors += 1;
        }
    }
    assert!(survivors > 1000, "{survivors}");
}
