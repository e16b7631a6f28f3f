//! `mazebot run`, `serve maze` and `bench`, through the command line.

mod bench;
mod files;
mod hosting;
mod misbehaving;
#[cfg(unix)]
mod processes;
mod reference;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

fn mazebot(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mazebot"));
    command.args(args.split_whitespace());
    command
}

/// How a command ended.
struct Ended {
    status: i32,
    stdout: String,
    stderr: String,
}

fn finish(command: &mut Command) -> Ended {
    Ended::from(command.output().unwrap())
}

impl Ended {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
        let is_control = |c: char| c.is_control() && c != '\n';
        assert!(!stdout.contains(is_control) && !stderr.contains(is_control), "{stderr:?}");
        Self { status: output.status.code().expect(&stderr), stdout, stderr }
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    #[track_caller]
    fn assert_failed(&self, status: i32, words: &str) {
        assert!(self.status == status && self.stderr.contains(words), "{}", self.stderr);
    }

    #[track_caller]
    fn assert_lost(&self, outcome: &str, words: &str) {
        self.assert_failed(1, words);
        assert_eq!(self.json()["outcome"], outcome, "{}", self.stderr);
    }
}

/// A practice server on a free port, which ends when this is dropped.
struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(args: &str) -> Self {
        let mut command = mazebot(&format!("serve {args} -q --listen 127.0.0.1:0"));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let address = first_line.unwrap().unwrap().rsplit(' ').next().unwrap().to_owned();
        Self { process, address }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn with_no_arguments_it_escapes_a_maze_prints_the_flag_and_names_the_seed() {
    let run = finish(&mut mazebot("run"));
    assert!(run.status == 0 && run.stderr.contains("seed "), "{}", run.stderr);
    assert!(run.stdout.starts_with("MAZEBOT{") && run.stdout.ends_with("}\n"));
}

#[test]
fn the_json_has_the_promised_fields_and_quiet_is_quiet() {
    let run = finish(&mut mazebot("run --rooms 5 --seed 3 --json -q"));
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
    let flag = finish(&mut mazebot("run --rooms 5 --seed 3")).stdout;
    for target in [server.address.clone(), server.address.replace(':', " ")] {
        assert_eq!(finish(&mut mazebot(&format!("run {target} --classic"))).stdout, flag);
    }
}

#[test]
fn bad_usage_is_status_2() {
    for (args, words) in [
        ("run localhost", "no server address"),
        ("run 127.0.0.1:99999", "no server address"),
        ("run --size 18x14", "from 19x14 to 211x57"),
        ("run --drift 2", "from 0 to 0.5"),
        ("run --timeout 0", "positive number"),
        ("run 127.0.0.1:1 --family halls", "cannot be used with a server"),
        ("serve maze --listen nonsense", "expected host:port"),
    ] {
        finish(&mut mazebot(args)).assert_failed(2, words);
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let script = finish(&mut mazebot("completions bash")).stdout;
    let commands =
        "run,play,replay,tune,bench,reaper run,reaper solve,reaper bench,serve maze,serve reaper";
    for command in commands.split(',') {
        let help = finish(&mut mazebot(&format!("{command} --help"))).stdout;
        let examples = help.split_once("Example").expect(command).1;
        assert!(examples.contains(&format!("mazebot {command}")), "{command}");
        assert!(script.contains(command.rsplit(' ').next().unwrap()), "{command}");
    }
}
