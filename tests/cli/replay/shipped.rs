//! Each file in `recordings/` is a regression test: its replay must find what the file itself says,
//! and today's bot must send the keys of each one that is ours.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{finish, mazebot};

#[test]
fn every_recording_replays_and_verifies() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/recordings")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let claims = claims(&path);
        let verify = claims.get("verified").map(|_| "--verify");
        let ended = finish(mazebot("replay --json").args(verify).arg(&path));
        assert_eq!(ended.status, 0, "{path:?}: {}", ended.stderr);
        let replay = ended.json();
        for (field, value) in claims.as_object().unwrap() {
            assert_eq!(&replay[field], value, "{field} of {path:?}");
        }
    }
}

/// What a plain search of the file finds, with none of the code under test.
fn claims(path: &Path) -> Value {
    let file = fs::read(path).unwrap();
    let text = String::from_utf8(zstd::decode_all(&file[..]).unwrap_or(file)).unwrap_or_default();
    let mut lines = text.lines().map(|line| serde_json::from_str(line).unwrap_or(Value::Null));
    let header = lines.next().unwrap_or_default()["mazebot"].take();
    if header.is_null() {
        // Another tool's file makes no claims, but must be read without a fault.
        return json!({ "warnings": [] });
    }
    let events: Vec<_> = lines.collect();
    let data = |code| events.iter().filter(move |e| e[1] == code).filter_map(|e| e[2].as_str());
    let output: String = data("o").collect();
    let outcome = data("m").find_map(|label| label.strip_prefix("outcome: ")).unwrap();
    let flag = output.lines().last().map(str::trim).filter(|_| outcome == "won");
    if header["game"] != "maze" {
        return json!({ "outcome": outcome, "flag": flag, "verified": true });
    }
    let position = output.rsplit_once("pos: ").unwrap().1.split_whitespace().take(2);
    json!({
        "outcome": outcome,
        "flag": flag,
        "frames": output.matches("\x1b[2J").count(),
        "position": position.map(|number| number.parse::<u16>().unwrap()).collect::<Vec<_>>(),
        "recoveries": data("m").filter(|label| label.starts_with("recovery")).count(),
        "warnings": [],
        "verified": true,
    })
}
