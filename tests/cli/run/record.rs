//! `--record`

use std::io::{Read, Write};
use std::net::TcpListener;

use crate::harness::{Desk, SHORT_RUN, events};

#[test]
fn a_replay_agrees_with_its_run() {
    let desk = Desk::new();
    for name in ["plain.cast", "packed.cast.zst"] {
        let run = desk.json(&format!("{SHORT_RUN} --record {name}"));
        let replay = desk.json(&format!("replay {name}"));
        let figures = ["keys", "round_trips", "cells_walked", "recoveries", "seconds"];
        for field in ["outcome", "flag", "reward", "seed"].into_iter().chain(figures) {
            assert_eq!(replay[field], run[field], "{field}");
        }
        // The first frame is free, and the winning key draws none.
        assert_eq!(replay["frames"], run["keys"]);
    }
    let unpacked = zstd::decode_all(&desk.read("packed.cast.zst")[..]).unwrap();
    let [packed, plain] = [String::from_utf8(unpacked).unwrap(), desk.text("plain.cast")];
    assert_eq!(events(&packed, "o").concat(), events(&plain, "o").concat());
}

#[test]
fn a_run_and_its_replay_write_the_same_page() {
    for flags in [
        "",
        "--classic --drift 0.1",
        "--pilot drunk",
        "--camera-only --drift 0.1",
        "--lose-keys 0.05 --drop-keys 0.05 --repeat-keys 0.05",
    ] {
        let desk = Desk::new();
        desk.json(&format!("run --rooms 4 --seed 4 {flags} --record run.cast --html live.html"));
        desk.json("replay run.cast --html again.html");
        assert!(desk.read("live.html") == desk.read("again.html"), "{flags}");
    }
}

#[test]
fn a_lost_run_replays_with_its_outcome() {
    let desk = Desk::new();
    desk.write("walled.map", "1111111\n1001001\n1001001\n1111111\n");
    desk.fails("run --map walled.map --record lost.cast", 1, "no-route");
    assert_eq!(desk.json("replay lost.cast --verify")["outcome"], "no-route");
}

#[test]
fn nothing_is_overwritten_by_accident() {
    let (desk, _) = Desk::with_a_run();
    let before = desk.read("run.cast");
    desk.write("mine.toml", "");
    desk.fails("run --record run.cast", 2, "run.cast: exists, and would be lost");
    desk.fails("run --params mine.toml --record mine.toml --force", 2, "is also an input");
    desk.fails("run --record new --png new", 2, "is named for two outputs");
    for flag in ["--png", "--gif", "--cast", "--frame-png"] {
        desk.fails(&format!("replay run.cast {flag} ./run.cast"), 2, "is also an input");
    }
    assert_eq!(desk.read("run.cast"), before);
    desk.json("run --rooms 2 --record run.cast --force");
    assert_eq!(desk.json("replay run.cast")["warnings"], serde_json::json!([]));
}

#[test]
fn a_server_that_says_nothing_leaves_the_files_as_they_were() {
    let (desk, listener) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    desk.write("old.cast", "precious");
    for name in ["old.cast", "new.cast"] {
        let address = listener.local_addr().unwrap();
        desk.fails(
            &format!("run {address} --idle-timeout 0.05 --record {name} --force"),
            1,
            "silent",
        );
    }
    assert_eq!(desk.text("old.cast"), "precious");
    assert!(!desk.path("new.cast").exists());
}

#[test]
fn a_killed_run_keeps_all_that_it_had_answered() {
    let (desk, _) = Desk::with_a_run();
    let output = events(&desk.text("run.cast"), "o").concat();
    let first_frame = &output[output.find("\x1b[2J").unwrap()..];
    let first_frame = &first_frame[..first_frame[1..].find("\x1b[2J").unwrap() + 1];

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let words = format!("run {} --classic --record killed.zst", listener.local_addr().unwrap());
    let mut run = desk.command(&words).spawn().unwrap();
    let (mut client, _) = listener.accept().unwrap();
    for said in ["width: ", "height: ", first_frame] {
        client.write_all(said.as_bytes()).unwrap();
        assert!(client.read(&mut [0; 64]).unwrap() > 0);
    }
    run.kill().unwrap();
    run.wait().unwrap();

    let replay = desk.json("replay killed.zst --verify");
    assert_eq!((&replay["outcome"], &replay["frames"]), (&"unfinished".into(), &1.into()));
    assert!(replay["warnings"][0].as_str().unwrap().contains("cut off"));
}

/// Records `run` in `full.cast`, on a disk with room for so many `blocks`.
#[cfg(unix)]
fn on_a_full_disk(desk: &Desk, run: &str, blocks: u32) -> crate::harness::Ended {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {run} --record full.cast");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, crate::harness::BINARY]).current_dir(desk.path("."));
    crate::harness::finish(&mut shell)
}

#[cfg(unix)]
#[test]
fn a_recording_that_fails_is_reported_on_a_lost_run_too() {
    let desk = Desk::new();
    desk.write("sealed.txt", "#######\n#S..#E#\n#######");
    let run = on_a_full_disk(&desk, "run --map sealed.txt", 1);
    run.assert_failed(1, "the recording full.cast stops short");
    run.assert_failed(1, "no-route");
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_the_rest_of_the_recording_but_not_the_flag() {
    let desk = Desk::new();
    let run = on_a_full_disk(&desk, SHORT_RUN, 400);
    assert!(run.stdout.starts_with("MAZEBOT{"));
    run.assert_failed(1, "the recording full.cast stops short");
    assert_eq!(desk.json("replay full.cast --verify")["outcome"], "unfinished");
}
