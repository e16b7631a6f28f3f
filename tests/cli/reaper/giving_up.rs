//! What `mazebot reaper solve` shows when it gets no answer.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::{Value, from_value};

use crate::harness::{Desk, Ended, in_time, mazebot, run_with_stdin};

const WIDTH: usize = 14;

/// An open square with three scattered copies of each key, where the bound is weak.
fn hard_grid() -> String {
    let mut cells = [b'.'; WIDTH * WIDTH];
    let mut free: Vec<_> = (0..cells.len()).collect();
    for (index, cell) in (b'a'..=b'z').cycle().take(78).chain([b'@']).enumerate() {
        cells[free.remove((index * index * 31 + 7) % free.len())] = cell;
    }
    String::from_utf8(cells.chunks(WIDTH).collect::<Vec<_>>().join(&b'\n')).unwrap()
}

/// Checks that there is no answer, but a bound and a legal walk to every key.
fn assert_bracketed(json: &Value, outcome: &str) {
    assert_eq!((json.get("answer"), &json["outcome"]), (Some(&Value::Null), &outcome.into()));
    let route: Vec<[usize; 2]> = from_value(json["route"].clone()).unwrap();
    assert!(route.windows(2).all(|w| w[0][0].abs_diff(w[1][0]) + w[0][1].abs_diff(w[1][1]) == 1));
    let grid = hard_grid().into_bytes();
    let cells: Vec<_> = route.iter().map(|[x, y]| grid[y * (WIDTH + 1) + x]).collect();
    let keys: BTreeSet<_> = cells.iter().filter(|cell| cell.is_ascii_lowercase()).collect();
    assert_eq!((cells[0], keys.len(), &json["best"]), (b'@', 26, &(route.len() - 1).into()));
    assert!((26..route.len() as u64).contains(&json["lower_bound"].as_u64().unwrap()), "{json}");
}

#[test]
fn the_memory_limit_leaves_the_best_route_and_a_bound() {
    let ended = run_with_stdin("reaper solve --json --memory-limit=1 -", hard_grid());
    ended.assert_failed(1, "memory limit of 1 MiB; best found");
    assert_bracketed(&ended.json(), "memory-limit");
}

/// How far the search gets in the time depends on the machine, so that is not checked.
#[test]
fn the_timeout_ends_a_search() {
    let desk = Desk::new();
    desk.write("hard.txt", hard_grid());
    let ended = desk.run("reaper solve --json --timeout=0.6 hard.txt");
    ended.assert_failed(1, "timeout of 0.6 s; best found");
    assert_eq!(
        (&ended.json()["answer"], &ended.json()["outcome"]),
        (&Value::Null, &"timeout".into())
    );
}

#[test]
fn a_route_that_is_not_proven_stays_off_stdout() {
    let ended = run_with_stdin("reaper solve --route --memory-limit=1 -", hard_grid());
    ended.assert_failed(1, "[z]");
    assert_eq!(ended.stdout, "");
}

#[test]
fn the_timeout_ends_a_wait_for_input() {
    let mut command = mazebot("reaper solve --timeout=0.1 -");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    Ended::from(in_time(|| child.wait_with_output().unwrap())).assert_failed(1, "timeout of 0.1 s");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_best_route_and_a_bound() {
    use std::io::{BufRead, BufReader};

    let desk = Desk::new();
    desk.write("hard.txt", hard_grid());
    let mut command = desk.command("reaper solve --json -vv hard.txt");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let _open = in_time(move || {
        log.by_ref().filter(|line| line.contains("searched")).nth(2).unwrap();
        log
    });
    crate::harness::signal(&child, rustix::process::Signal::INT);
    let ended = Ended::from(in_time(|| child.wait_with_output().unwrap()));
    assert_eq!(ended.status, 130);
    assert_bracketed(&ended.json(), "interrupted");
}
