//! Child processes, signals and pipes.

use std::io::Read;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use rustix::process::Signal;

use crate::harness::{Desk, Ended, finish, mazebot, signal};

#[test]
fn a_command_that_fails_is_closed_and_its_words_are_harmless() {
    let run = finish(mazebot("run --json --exec").arg(r"printf '\033[2Jno such game\n' >&2"));
    run.assert_lost("closed", r"the command said: \u{1b}[2Jno such game");
}

/// Signals a run whose server has a child of its own, and waits until that has ended too.
fn signalled(with: Signal) -> Output {
    let desk = Desk::new();
    assert!(Command::new("mkfifo").arg(desk.path("alive")).status().unwrap().success());
    let mut command = desk.command("run --json --exec");
    command.arg("sleep 100 > alive & wait");
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

    // Opening the pipe waits for the grandchild to start, and reading it waits for it to end.
    let mut alive = std::fs::File::open(desk.path("alive")).unwrap();
    signal(&run, with);
    let (ended, has_ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(alive.read(&mut [0]).unwrap()));
    assert_eq!(has_ended.recv_timeout(Duration::from_secs(60)), Ok(0));
    run.wait_with_output().unwrap()
}

#[test]
fn ctrl_c_ends_the_run_and_every_process_that_it_started() {
    for with in [Signal::INT, Signal::TERM] {
        let run = Ended::from(signalled(with));
        assert_eq!((run.status, &run.json()["outcome"]), (130, &"interrupted".into()));
    }
}

#[test]
fn even_a_killed_run_leaves_no_process_behind() {
    assert_eq!(signalled(Signal::KILL).status.code(), None);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for args in ["run --rooms 3 -v", "bench --rooms 3 --mazes 2", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = mazebot(args).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(0), "{args}");
    }
}
