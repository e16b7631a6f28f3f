//! `mazebot reaper solve` and `bench`, as a user runs them.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Desk, events, reference, run_with_stdin, utf16};

const THREE_MOVES: &str = "3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n";
const NO_WAY: &str = "2 0 0 0\n1 2\n";

/// The exit status, stdout and stderr of `mazebot reaper ...`.
fn reaper(words: &str, stdin: impl AsRef<[u8]>) -> (i32, String, String) {
    let ended = run_with_stdin(&format!("reaper {words}"), stdin);
    (ended.status, ended.stdout, ended.stderr)
}

#[test]
fn each_puzzle_gets_a_line_with_its_route_on_request() {
    let both = [THREE_MOVES, NO_WAY].concat();
    assert_eq!(reaper("solve -", &*both), (0, "3\n-1\n".into(), String::new()));
    assert_eq!(
        reaper("solve --route --solver=bfs -", both).1,
        "3: 1 0[a] 1 2[A]\n-1: no corridors lead to the exit\n"
    );
}

#[test]
fn json_has_the_route_its_keys_and_its_doors() {
    let stdout = reaper("solve --json -", [THREE_MOVES, NO_WAY].concat()).1;
    let lines: Vec<Value> = stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&lines[0]["answer"], &lines[0]["route"]), (&json!(3), &json!([1, 0, 1, 2])));
    assert_eq!(lines[0]["keys"], json!([{"letter": "a", "room": 0, "step": 1}]));
    assert_eq!(lines[0]["doors"], json!([{"letter": "A", "room": 2, "step": 3}]));
    assert_eq!((&lines[1]["answer"], &lines[1]["route"]), (&json!(-1), &json!([])));
}

#[test]
fn no_way_is_explained_by_the_doors_that_matter() {
    // Door A shuts the exit off and door B its key. Door C is on a closet.
    let barred = "5 4 2 3\n0 1\n0 1\n0 2\n2 3\n0 4\n3 a\n4 c\n1 A\n2 B\n4 C\n";
    let locked_start = "3 2 2 2\n0 2\n0 1\n0 2\n1 a\n2 z\n2 A\n0 Z\n";
    assert_eq!(
        reaper("solve --route -", [barred, locked_start].concat()).1,
        "-1: doors that bar the way: 1[A] 2[B]; keys that cannot be reached: 3[a]; \
         keys that lie nowhere: b\n\
         -1: doors that bar the way back through the start: 0[Z]; \
         keys that cannot all be reached: 2[z]\n"
    );
    let json: Value = reaper("solve --json -", barred).1.parse().unwrap();
    assert_eq!(json["barring_doors"][1], json!({"letter": "B", "room": 2}));
    assert_eq!(json["unreachable_keys"][1], json!({"letter": "b", "room": null}));
}

#[test]
fn a_grid_is_answered_in_coordinates() {
    let grid = "######\n#bA@a#\n######\n";
    assert_eq!(reaper("solve --route -", grid).1, "4: 3,1 4,1[a] 3,1 2,1[A] 1,1[b]\n");
    let json: Value = reaper("solve --json -", utf16(grid)).1.parse().unwrap();
    assert_eq!((&json["answer"], &json["route"][4]), (&json!(4), &json!([1, 1])));
    assert_eq!(json["doors"], json!([{"letter": "A", "room": [2, 1], "step": 3}]));
    assert_eq!(
        reaper("solve --route -", "aA@#b").1,
        "-1: doors that bar the way: 1,0[A]; keys that cannot be reached: 0,0[a] 4,0[b]\n"
    );
    run_with_stdin("reaper solve -", "@a\n#@").assert_failed(2, "line 2: a second `@`");
    assert_eq!(reaper("solve -", format!("#####\n#.@.#\n{THREE_MOVES}")).1, "3\n");
}

#[test]
fn a_recorded_game_gets_the_answers_that_were_sent() {
    let desk = Desk::new();
    desk.json("reaper run --seed 3 --record game.cast");
    desk.json("reaper run --seed 3 --record game.cast.zst");
    let cast = desk.text("game.cast");
    let sent = events(&cast, "i")[1..].concat();
    assert_eq!((sent.lines().count(), &desk.run("reaper solve game.cast.zst").stdout), (50, &sent));

    let (status, stdout, _) = reaper("solve -", &cast[..cast.find("Challenge 31").unwrap()]);
    assert!(status == 2 && stdout.lines().count() == 30 && sent.starts_with(&stdout), "{stdout}");
}

#[test]
fn every_game_of_a_joined_recording_is_solved() {
    let desk = Desk::new();
    let casts = [1, 2].map(|seed| {
        desk.json(&format!("reaper run --seed {seed} --record {seed}.cast"));
        desk.text(&format!("{seed}.cast"))
    });
    let sent = casts.each_ref().map(|cast| events(cast, "i")[1..].concat());
    assert_eq!(reaper("solve -", casts.concat()), (0, sent.concat(), String::new()));
}

#[test]
fn a_transcript_in_colours_reads_the_same() {
    assert_eq!(reaper("solve -", THREE_MOVES.replace('\n', "\x1b[0m\r\n\x1b[1;32m")).1, "3\n");
}

#[test]
fn a_file_from_a_windows_redirect_reads_the_same() {
    let text = THREE_MOVES.replace('\n', " \r\n");
    assert_eq!(reaper("solve -", utf16(&text)).1, "3\n");
    assert_eq!(reaper("solve -", format!("\u{feff}{text}")).1, "3\n");
}

#[test]
fn bad_input_names_the_file_and_line_and_keeps_earlier_answers() {
    let desk = Desk::new();
    desk.write("two.txt", format!("{THREE_MOVES}2 0 0 0\n0 7\n"));
    let ended = desk.run("reaper solve two.txt");
    ended.assert_failed(2, "two.txt: line 8: room 7 is out of range");
    assert_eq!(ended.stdout, "3\n");

    let (status, _, stderr) = reaper("solve -", "Dear diary\n");
    assert!(status == 2 && stderr.contains("no puzzle found"), "{stderr}");
}

#[test]
fn past_the_memory_limit_there_is_no_answer() {
    // A hub with 20 keys around it, and an exit that takes them all.
    let spokes: String = (1..=21).map(|room| format!("0 {room}\n")).collect();
    let keys: String = (1..).zip('a'..='t').map(|(room, key)| format!("{room} {key}\n")).collect();
    let doors: String = ('A'..='T').map(|door| format!("21 {door}\n")).collect();
    let star = format!("22 21 20 20\n0 21\n{spokes}{keys}{doors}");
    assert_eq!(reaper("solve --memory-limit=1 -", &*star).1, "41\n");
    let (status, stdout, stderr) = reaper("solve --memory-limit=1 --solver=bfs -", star);
    assert_eq!((status, &*stdout), (1, ""));
    assert!(stderr.contains("puzzle 1: no answer within the memory limit of 1 MiB"), "{stderr}");
}

#[test]
fn the_memory_limit_covers_the_graph_of_an_easy_puzzle_too() {
    let grid = format!("@a{}", ".".repeat(100_000));
    assert_eq!(reaper("solve --memory-limit=4 -", &*grid).1, "1\n");
    let (status, _, stderr) = reaper("solve --memory-limit=2 -", grid);
    assert!(status == 1 && stderr.contains("memory limit of 2 MiB"), "{stderr}");
}

#[test]
fn the_benchmark_counts_what_was_answered() {
    let bench = "bench --json --family=collect,random --puzzles=2 --memory-limit=1";
    let answered = |solver| {
        let report: Value = reaper(&format!("{bench} {solver}"), "").1.parse().unwrap();
        report["families"][0]["answered"].clone()
    };
    assert_eq!((answered("--solver=fast"), answered("--solver=bfs")), (json!(2), json!(0)));
    assert_eq!(reaper("bench --rooms=10", "").0, 2);
}

#[test]
#[ignore = "needs MAZEBOT_REFERENCE"]
fn every_reference_puzzle_gets_its_known_answer() {
    let cases = reference("reaper/cases");
    let answers = fs::read_to_string(cases.join("answers.tsv")).unwrap();
    assert!(answers.lines().count() >= 63);
    for (name, answer) in answers.lines().map(|line| line.split_once('\t').unwrap()) {
        let puzzle = fs::read(cases.join(format!("{name}.txt"))).unwrap();
        assert_eq!(reaper("solve -", puzzle).1.trim(), answer, "{name}");
    }
}
