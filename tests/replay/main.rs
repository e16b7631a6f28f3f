//! Recording a run, replaying it and showing it, through the command line.

mod inputs;
mod pictures;
mod record;
mod reference;
#[cfg(unix)]
mod terminal;
mod verify;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A short run whose pilot has to recover now and then.
const SHORT_RUN: &str = "run --classic --rooms 7 --seed 1";

/// A folder to run `mazebot` in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A desk with a short run's recording in `run.cast`, and that run's report.
    fn with_a_run() -> (Self, Value) {
        let desk = Self::new();
        let report = desk.json(&format!("{SHORT_RUN} --record run.cast"));
        (desk, report)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mazebot"));
        command.args(words.split_whitespace()).current_dir(&self.0);
        command
    }

    /// The result of a command that must succeed.
    fn json(&self, words: &str) -> Value {
        let output = self.command(words).arg("--json").output().unwrap();
        assert!(output.status.success(), "{words}: {}", stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn fails(&self, words: &str, status: i32, message: &str) {
        let output = self.command(words).output().unwrap();
        assert!(stderr(&output).contains(message), "{words}: {}", stderr(&output));
        assert_eq!(output.status.code(), Some(status), "{words}");
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The data of a cast's events with that `code`.
fn events(cast: &str, code: &str) -> Vec<String> {
    let parse = |line| serde_json::from_str::<(f64, String, String)>(line).unwrap();
    cast.lines().skip(1).map(parse).filter(|event| event.1 == code).map(|event| event.2).collect()
}
