//! Child processes, signals and pipes.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use rustix::process::Signal;

use crate::harness::{Desk, Ended, finish, in_time, mazebot, signal};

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
    let path = desk.path("alive");
    let mut alive = in_time(move || std::fs::File::open(path).unwrap());
    signal(&run, with);
    assert_eq!(in_time(move || alive.read(&mut [0]).unwrap()), 0, "{server}");
    in_time(move || run.wait_with_output().unwrap())
}

/// A shell leaves a loop only if its command died of the signal.
#[test]
fn a_signal_ends_every_process_that_the_run_started_and_then_the_run_dies_of_it() {
    for (server, with) in
        GRANDCHILDREN.into_iter().zip([Signal::INT, Signal::TERM].into_iter().cycle())
    {
        let run = signalled(with, server);
        assert_eq!(run.status.signal(), Some(with.as_raw()));
        assert_eq!(Ended::from(run).json()["outcome"], "interrupted");
    }
}

#[test]
fn even_a_killed_run_leaves_no_process_behind() {
    for server in GRANDCHILDREN {
        assert_eq!(signalled(Signal::KILL, server).status.code(), None);
    }
}

#[test]
fn ctrl_c_is_heard_while_the_run_s_files_are_saved() {
    let desk = Desk::new();
    // With this lock held, the run cannot finish by itself.
    let lock = std::fs::File::create(desk.path(".lock")).unwrap();
    lock.lock().unwrap();
    let mut command = desk.command("run --rooms 3 --atlas . -q");
    let mut run = command.stdout(Stdio::piped()).spawn().unwrap();
    let status = in_time(move || {
        // The flag is printed before anything is saved.
        run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        signal(&run, Signal::INT);
        run.wait().unwrap()
    });
    assert_eq!(status.signal(), Some(Signal::INT.as_raw()));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn time_spent_suspended_is_not_the_server_s_silence() {
    // Once it has resumed the run, the server waits for the probe that shows the run to be alive.
    let server = "printf width:; read w; printf height:; read h; cat frame; head -c1 > /dev/null; \
                  kill -STOP $PPID; sleep 4; kill -CONT $PPID; read probe";
    let desk = Desk::new();
    desk.write("frame", super::misbehaving::frame(1));
    let run = finish(desk.command("run --json --idle-timeout 3 --exec").arg(server));
    run.assert_lost("closed", "the server closed the connection");
}

#[test]
fn after_a_win_the_command_may_finish_once_its_input_has_ended() {
    let desk = Desk::new();
    desk.write("game", super::misbehaving::won_at_once() + "F{x}\n");
    let server = "cat game; cat > /dev/null; echo finished > log";
    assert_eq!(finish(desk.command("run --exec").arg(server)).stdout, "F{x}\n");
    assert_eq!(desk.text("log"), "finished\n");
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
