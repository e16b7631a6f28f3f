//! Runs the binary, and the servers that it plays against.

mod desk;
mod ended;
mod servers;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

pub use desk::{Desk, SHORT_RUN, events};
pub use ended::Ended;
pub use servers::{Server, with_mock};

pub const BINARY: &str = env!("CARGO_BIN_EXE_mazebot");
/// A command that takes longer has hung, even on a busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// For a test that must set up the process itself. Others use [`run`] or [`Desk::run`].
pub fn mazebot(words: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(words.split_whitespace());
    command
}

/// Runs `command` to its end, with any streams that the test has set up for it.
pub fn finish(command: &mut Command) -> Ended {
    let mut command = std::mem::replace(command, Command::new(BINARY));
    Ended::from(in_time(move || command.output().unwrap()))
}

/// Waits for `work`, and fails the test if it hangs.
#[track_caller]
pub fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (done, result) = std::sync::mpsc::channel();
    std::thread::spawn(move || done.send(work()).ok());
    result.recv_timeout(TIME_LIMIT).expect("the wait hung or failed")
}

pub fn run(words: &str) -> Ended {
    run_with_stdin(words, [])
}

pub fn run_with_stdin(words: &str, stdin: impl AsRef<[u8]>) -> Ended {
    feed(mazebot(words), stdin.as_ref())
}

fn feed(command: Command, stdin: &[u8]) -> Ended {
    let mut command = assert_cmd::Command::from_std(command);
    Ended::from(command.write_stdin(stdin).timeout(TIME_LIMIT).output().unwrap())
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

/// A folder of the original servers' data.
pub fn reference(folder: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MAZEBOT_REFERENCE").unwrap()).join(folder)
}

/// `text` as a Windows shell saves what it redirects.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
