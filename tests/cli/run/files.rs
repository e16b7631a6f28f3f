//! Maps and parameter files, as people save them.

use serde_json::json;

use crate::harness::{Desk, Ended, run, utf16};

const MAP: &str = "1111111\n1000201\n1230001\n1000401\n1111111\n";
const PARAMS: &str = "# clumsy\npresses_per_cell = 2\npresses_per_turn = 7\n";

fn run_with(flags: &str, contents: &[u8]) -> Ended {
    let desk = Desk::new();
    desk.write("file", contents);
    desk.run(&format!("run --json --seed 1 {flags} file"))
}

fn as_people_save_it(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    [
        utf16(&windows),
        format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\u{feff}{text}").into(),
        format!("\n{}", text.replace('\n', " \n\n\t")).into(),
        text.trim_end().into(),
        windows.into(),
    ]
}

#[test]
fn an_untidy_file_gives_the_clean_one_s_result() {
    for (flags, text) in [("--map", MAP), ("--classic --rooms 4 --params", PARAMS)] {
        let keys = |contents: &[u8]| run_with(flags, contents).json()["keys"].as_u64().unwrap();
        let clean = keys(text.as_bytes());
        assert_eq!(as_people_save_it(text).map(|contents| keys(&contents)), [clean; 6], "{flags}");
    }
}

#[test]
fn parameters_override_the_classic_ones() {
    let keys = |text: &str| {
        run_with("--classic --rooms 4 --params", text.as_bytes()).json()["keys"].take()
    };
    assert_ne!(keys(PARAMS), keys(""));
}

#[test]
fn set_changes_one_parameter_over_the_file() {
    let keys = |set: &str, file: &str| {
        let flags = format!("--classic --rooms 4 {set} --params");
        run_with(&flags, file.as_bytes()).json()["keys"].as_u64().unwrap()
    };
    assert_eq!(keys("--set presses_per_cell=2 --set presses_per_turn=7", ""), keys("", PARAMS));
    assert_eq!(keys("--set presses_per_cell=4 --set presses_per_turn=6", PARAMS), keys("", ""));
    run("run --set nudge=9").assert_failed(2, "`nudge` is 9, but must be");
    run("run --set random_turn_min=5").assert_failed(2, "--set: `random_turn_min` (5) exceeds");
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    run_with("--map", MAP.replace("23", "2\x1b").as_bytes())
        .assert_failed(2, r"file: line 3: `\u{1b}` is not");
    run_with("--params", b"\nnudge = 0")
        .assert_failed(2, "file: line 2: `nudge` is 0, but must be");
    run("run --map no-such.map").assert_failed(2, "no-such.map: ");
}

#[test]
fn a_maze_is_played_between_its_own_ends_or_the_chosen_ones() {
    let picture = b"#B#  \n  # #\nA   #\n";
    let end = |flags: &str| run_with(&format!("{flags} --map"), picture).json()["position"].take();
    // The added outer wall moves every cell by one.
    assert_eq!([end(""), end("--from 1,0 --to 4,0")], [[2, 1], [5, 1]].map(|[x, y]| json!([x, y])));
    run_with("--from 0,0 --map", picture)
        .assert_failed(2, "line 1: the start (0,0) is not on the floor");
    run("run --to 3,3").assert_failed(2, "--map");
}

#[test]
fn a_huge_file_is_refused() {
    run_with("--map", &vec![b'1'; 5 << 20]).assert_failed(2, "larger than the limit of 4 MiB");
    run_with("--params", &vec![b'#'; 2 << 20]).assert_failed(2, "larger than the limit of 1 MiB");
}

#[test]
fn an_exit_that_is_walled_in_is_no_route() {
    let walled = MAP.replace("1230001", "1230551");
    run_with("--map", walled.as_bytes()).assert_lost("no-route", "there is no route to the exit");
}
