//! `mazebot tune`, as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A study of a fraction of a second.
const SMALL: &str = "tune --rooms 4 --mazes 8 --size 19x28";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mazebot"));
        command.args(words.split_whitespace()).current_dir(&self.0);
        command
    }

    fn json(&self, words: &str) -> Value {
        let output = self.command(words).arg("--json").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn assert_refuses(&self, words: &str, cause: &str) {
        let output = self.command(words).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && stderr.contains(cause), "{stderr}");
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

fn keys(score: &Value) -> f64 {
    score["mean_keys"].as_f64().unwrap()
}

#[test]
fn from_poor_values_a_study_writes_a_file_that_beats_the_published_settings() {
    let folder = Folder::new();
    folder.write("poor.toml", "presses_per_cell = 6\npresses_per_turn = 3");
    let result = folder.json("tune --rooms 6 --mazes 16 --start poor.toml --out best.toml");
    assert_eq!((&result["verdict"], &result["trials"]), (&"better".into(), &40.into()));
    assert_eq!((&result["best"]["won"], &result["best"]["runs"]), (&48.into(), &48.into()));
    let bench =
        |flags| keys(&folder.json(&format!("bench --classic --rooms 6 --mazes 30 {flags}")));
    assert!(bench("--params best.toml") < bench(""));
}

#[test]
fn the_shipped_defaults_take_fewer_keys_than_the_published_settings() {
    let folder = Folder::new();
    let bench = |bot| keys(&folder.json(&format!("bench {bot} --rooms 7 --mazes 20 --size 19x28")));
    let shipped = include_str!("../src/pilot/default_params.toml");
    folder.write("shipped.toml", shipped);
    assert!(shipped.starts_with("# Written by `mazebot tune`"));
    assert_eq!(bench("--pilot drunk"), bench("--pilot drunk --params shipped.toml"));
    assert!(bench("--classic --params shipped.toml") < bench("--classic"));
}

#[test]
fn the_seed_decides_the_result_and_the_number_of_threads_does_not() {
    let folder = Folder::new();
    let study = |flags| folder.json(&format!("{SMALL} --trials 14 --drift 0.1 {flags}"));
    assert_eq!(study("--threads 1 --journal 1.jsonl"), study("--threads 5 --journal 5.jsonl"));
    assert_eq!(folder.read("1.jsonl"), folder.read("5.jsonl"));
    assert_ne!(study("--seed 1")["start"], study("--seed 2")["start"]);
}

#[test]
fn a_study_with_nothing_to_show_says_so_and_keeps_to_its_ranges() {
    let folder = Folder::new();
    let flags = "--trials 1 --fix nudge=2 --range dead_band=0.2..0.4 --out same.toml";
    let result = folder.json(&format!("{SMALL} {flags}"));
    assert_eq!((&result["verdict"], &result["best"]), (&"no-better".into(), &result["start"]));
    let file = folder.read("same.toml");
    for line in ["# No better than the start", "\nnudge = 2\n", "\ndead_band = 0.2\n"] {
        assert!(file.contains(line), "{file}");
    }
}

#[test]
fn a_cut_journal_resumes_to_the_same_end_and_no_trial_is_played_again() {
    let folder = Folder::new();
    folder.write("poor.toml", "presses_per_turn = 3");
    let study = || folder.json(&format!("{SMALL} --trials 12 --start poor.toml --journal j.jsonl"));
    let (result, journal) = (study(), folder.read("j.jsonl"));
    assert_eq!(journal.lines().count(), 1 + 12);
    folder.write("j.jsonl", &journal[..journal.len() * 2 / 3]);
    assert_eq!((study(), folder.read("j.jsonl")), (result.clone(), journal.clone()));

    // If the start's runs were played again, a false record of them would change nothing.
    let lines = Vec::from_iter(journal.lines());
    let (params, _) = lines[1].split_once("\"keys\"").unwrap();
    folder.write("j.jsonl", &format!("{}\n{params}\"keys\":[1,1,1,1,1,1,1,1]}}\n", lines[0]));
    assert_ne!(result["best"], result["start"]);
    assert_eq!(study()["best"], result["start"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_study_with_status_130() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let mut command = folder.command("tune --trials 9999 --journal j.jsonl --out best.toml");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().starts_with("Tuning on"));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(lines.next().unwrap(), "Interrupted. The same command resumes the study.");
}

#[test]
fn bad_input_is_refused_and_no_file_is_lost() {
    let folder = Folder::new();
    let journal = include_str!("fixtures/journal-v1.jsonl");
    let files = [("j.jsonl", journal), ("bad.toml", "\nnudge = 9"), ("notes.txt", "precious")];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    for (flags, cause) in [
        ("--journal j.jsonl", "j.jsonl: line 1: the journal is from another study"),
        ("--journal notes.txt", "not a tuning journal"),
        (
            "--start bad.toml",
            "bad.toml: line 2: `nudge` is 9, but must be a whole number from 1 to 4",
        ),
        ("--fix nuge=1", "unknown parameter `nuge`"),
        ("--start bad.toml --out bad.toml", "is also an input"),
        ("notes.txt --report notes.txt", "is also an input"),
        ("--journal j.jsonl --out j.jsonl", "named for two outputs"),
        ("notes.txt", "notes.txt: holds no frame of the maze game"),
        ("--trials 0", "1..=10000"),
    ] {
        folder.assert_refuses(&format!("{SMALL} {flags}"), cause);
    }
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
}

#[cfg(unix)]
#[test]
fn a_recorded_server_is_matched_and_reported_on() {
    let folder = Folder::new();
    folder.json("run --seed 1 --rooms 9 --step 0.2 --turn 0.3 --record <b>.cast");
    let result = folder.json(&format!("{SMALL} --trials 2 <b>.cast --report study.html"));
    for (name, truth) in [("step", 0.2), ("turn", 0.3)] {
        assert!((result["server"][name].as_f64().unwrap() / truth - 1.0).abs() < 0.03, "{result}");
    }
    assert_eq!(result["best"]["params"]["presses_per_turn"], 5);
    assert!(result["alignment"]["start"]["right_way"].as_u64() > Some(50), "{result}");

    let page = folder.read("study.html");
    assert!(page.contains("<li>&lt;b&gt;.cast: ") && page.contains("<table class=heat>"));
    assert_eq!(
        page.matches("<svg").count(),
        2 + result["best"]["params"].as_object().unwrap().len()
    );
    assert!(["<script", "src=", "href=", "url(", "NaN"].iter().all(|word| !page.contains(word)));
}
