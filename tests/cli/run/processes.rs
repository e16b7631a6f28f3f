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

/// Grandchildren that hold the pipe `alive` open: a plain one, an orphan, one in a process group of
/// its own, one that ignores SIGTERM, and one with no environment. In the last, not even the shell
/// has one, as it seems on macOS; it waits for an answer, by when the keeper has its id.
const GRANDCHILDREN: [&str; 6] = [
    "sleep 100 > alive & wait",
    "(sleep 100 > alive &); sleep 100",
    "bash -c 'set -m; sleep 100 > alive & wait'",
    "trap '' TERM INT; sleep 100 > alive",
    "env -i sh -c 'sleep 100 > alive & wait'",
    r#"echo width:; read w; exec env -i sh -c '(trap "" TERM; sleep 100 > alive) & wait'"#,
];

/// Signals a run whose server has a child of its own, and waits until that has ended too.
fn signalled(with: Signal, server: &str) -> Output {
    let desk = Desk::new();
    assert!(Command::new("mkfifo").arg(desk.path("alive")).status().unwrap().success());
    let mut command = desk.command("run --json --exec");
    command.arg(server);
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

    // Opening the pipe waits for the grandchild to start, and reading it waits for it to end.
    let mut alive = std::fs::File::open(desk.path("alive")).unwrap();
    signal(&run, with);
    let (ended, has_ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(alive.read(&mut [0]).unwrap()));
    assert_eq!(has_ended.recv_timeout(Duration::from_secs(60)), Ok(0), "{server}");
    run.wait_with_output().unwrap()
}

#[test]
fn ctrl_c_ends_the_run_and_every_process_that_it_started() {
    for (server, with) in
        GRANDCHILDREN.into_iter().zip([Signal::INT, Signal::TERM].into_iter().cycle())
    {
        let run = Ended::from(signalled(with, server));
        assert_eq!((run.status, &run.json()["outcome"]), (130, &"interrupted".into()));
    }
}

#[test]
fn even_a_killed_run_leaves_no_process_behind() {
    for server in GRANDCHILDREN {
        assert_eq!(signalled(Signal::KILL, server).status.code(), None);
    }
}

#[test]
fn ctrl_c_is_heard_while_an_animation_is_made() {
    let desk = Desk::new();
    let mut command = desk.command("run --seed 1 --gif run.gif -q");
    let mut run = command.stdout(Stdio::piped()).spawn().unwrap();
    // The flag is printed before the pictures are made.
    run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    while run.try_wait().unwrap().is_none() {
        signal(&run, Signal::INT);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn time_spent_suspended_is_not_the_server_s_silence() {
    let server = "sleep 0.2; kill -STOP $PPID; sleep 3.5; kill -CONT $PPID";
    let run = finish(mazebot("run --json --idle-timeout 2 --exec").arg(server));
    run.assert_lost("closed", "the server closed the connection");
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
