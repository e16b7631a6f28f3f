//! `mazebot run`

mod atlas;
mod files;
#[cfg(unix)]
mod gate;
mod misbehaving;
#[cfg(unix)]
mod original;
#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod pty;
mod record;
mod reference;

use crate::harness::{Desk, Server, finish, mazebot, run};

#[test]
fn with_no_arguments_it_escapes_a_maze_prints_the_flag_and_names_the_seed() {
    let run = run("run");
    assert!(run.status == 0 && run.stderr.contains("seed "), "{}", run.stderr);
    assert!(run.stdout.starts_with("MAZEBOT{") && run.stdout.ends_with("}\n"));
}

#[test]
fn the_json_has_the_promised_fields_and_quiet_is_quiet() {
    let run = run("run --rooms 5 --seed 3 --json -q");
    let json = run.json();
    assert_eq!((&json["outcome"], &json["position"]), (&"won".into(), &[9, 9].into()));
    for field in ["keys", "round_trips", "cells_walked", "bytes_received", "seconds", "seed"] {
        assert!(json[field].as_f64().unwrap() > 0.0, "{field}");
    }
    assert_eq!(run.stderr, "");
}

#[test]
fn a_server_is_named_in_either_way() {
    let server = Server::start("maze --rooms 5 --seed 3");
    let flag = run("run --rooms 5 --seed 3").stdout;
    for target in [server.address.clone(), server.address.replace(':', " ")] {
        assert_eq!(run(&format!("run {target} --classic")).stdout, flag);
    }
    assert_eq!(finish(mazebot("run").arg(server.address.replace(':', " "))).stdout, flag);
}

#[test]
fn a_file_in_the_server_s_place_gets_a_hint() {
    let (desk, _) = Desk::with_a_run();
    desk.write("maze.txt", "#####\n#S.E#\n#####\n");
    desk.fails("run maze.txt", 2, "--map");
    desk.fails("run run.cast", 2, "`replay` opens");
    desk.fails("run .", 2, "--original");
}

#[test]
fn the_other_game_s_server_gets_a_hint_without_a_wait() {
    let (maze, reaper) = (Server::start("maze"), Server::start("reaper"));
    let patient = "--json --idle-timeout 1000";
    run(&format!("run {} {patient}", reaper.address))
        .assert_lost("bad-screen", "`mazebot reaper run`");
    run(&format!("reaper run {} {patient}", maze.address)).assert_failed(1, "`mazebot run`");
}
