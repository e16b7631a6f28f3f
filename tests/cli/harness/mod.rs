//! Runs the binary, and the servers that it plays against.

mod desk;
mod ended;
mod servers;

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

pub use desk::{Desk, SHORT_RUN, events};
pub use ended::Ended;
pub use servers::{Server, with_mock};

pub const BINARY: &str = env!("CARGO_BIN_EXE_mazebot");

pub fn mazebot(words: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(words.split_whitespace());
    command
}

pub fn finish(command: &mut Command) -> Ended {
    Ended::from(command.output().unwrap())
}

pub fn run(words: &str) -> Ended {
    finish(&mut mazebot(words))
}

pub fn run_with_stdin(words: &str, stdin: impl AsRef<[u8]>) -> Ended {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(stdin.as_ref()).and_then(|()| file.rewind()).unwrap();
    finish(mazebot(words).stdin(file))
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
