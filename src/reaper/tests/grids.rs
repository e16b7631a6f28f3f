use crate::reaper::{Method, Puzzle, Solver, parse_grid};

const CLEAN: &str = "#######\n#b.A.@#\n#####.#\n#a....#\n#######\n";

fn grid(text: &str) -> Puzzle {
    parse_grid(text).unwrap().unwrap()
}

#[test]
fn the_answer_is_the_shortest_walk_to_every_key() {
    for (rule, text, moves) in [
        ("a door takes its key", CLEAN, Some(16)),
        ("the walk ends at the last key", "a@..b", Some(5)),
        ("no key, no move", "#@.#", Some(0)),
        ("a door with no key stays shut", "@Za\n...", Some(4)),
        ("either copy of a key will do", "a..@a", Some(1)),
        ("rows do not wrap around", "#.@\na##", None),
        ("a walled row of letters is no title", "###\nabc\n@..", Some(3)),
        ("keys are not joined to each other", "@a#b", None),
    ] {
        for method in [Method::Fast, Method::Bfs] {
            let puzzle = grid(text);
            let search = Solver::new(method).search(&puzzle, |_, _| ());
            assert_eq!(crate::reaper::Solution::of(&puzzle, &search).moves(), moves, "{rule}");
        }
    }
}

#[test]
fn line_ends_and_spacing_make_no_difference() {
    let ends = ["\r\n", "\r", "\n\n", "  \n\t"].map(|end| CLEAN.replace('\n', end));
    for text in ends.into_iter().chain([format!("\u{feff}\n{}", CLEAN.trim())]) {
        assert_eq!(grid(&text), grid(CLEAN), "{text:?}");
    }
}

#[test]
fn a_fault_names_its_line_and_cause() {
    let huge = format!("@{}", ".".repeat(1_000_000));
    for (text, message) in [
        ("#@#\n\n#@#", "line 3: a second `@`"),
        ("###\n#a#", "line 2: the grid has no `@`"),
        ("#@a#\n##", "line 2: this row has 2 cells, but the first has 4"),
        ("####\n#@\x1b#", r"line 2: column 3 has `\u{1b}`"),
        (&format!("Example\n{CLEAN}"), "line 1: `Example` looks like a title"),
        (&format!("\n#Part.b\nhard\n{CLEAN}"), "line 2: `#Part.b` looks like a title"),
        (&format!("{CLEAN}\nSixteen"), "line 7: `Sixteen` looks like a title"),
        ("Small\na.@.b", "line 1: `Small` looks like a title"),
        (&"#\n".repeat(1_000_001), "line 1000001: there are more rows than the limit"),
        (&huge, "line 1: there are more open cells than the limit of 1000000"),
    ] {
        let error = parse_grid(text).unwrap().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(parse_grid("Dear diary\n# a heading\n..."), None);
}
