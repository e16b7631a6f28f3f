//! Child processes, signals and pipes.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Ended, finish, mazebot};

#[test]
fn a_command_that_fails_is_closed_and_its_words_are_harmless() {
    let run = finish(mazebot("run --json --exec").arg(r"printf '\033[2Jno such game\n' >&2"));
    run.assert_lost("closed", r"the command said: \u{1b}[2Jno such game");
}

#[test]
fn ctrl_c_ends_the_run_and_every_process_that_it_started() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("alive");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = mazebot("run --json --exec");
    command.arg("sleep 600 > alive & wait").current_dir(&folder);
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

    // Opening the pipe waits for the grandchild to start, and reading it waits for it to end.
    let mut alive = std::fs::File::open(&pipe).unwrap();
    let interrupt = format!("kill -INT {}", run.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    let (ended, has_ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(alive.read(&mut [0]).unwrap()));
    assert_eq!(has_ended.recv_timeout(Duration::from_secs(60)), Ok(0));

    let run = Ended::from(run.wait_with_output().unwrap());
    assert_eq!((run.status, &run.json()["outcome"]), (130, &"interrupted".into()));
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
