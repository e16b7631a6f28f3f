//! `mazebot tune`, as a user runs it.

use serde_json::Value;

use crate::harness::Desk;

/// A study of a fraction of a second.
const SMALL: &str = "tune --rooms 4 --mazes 8 --size 19x20";

fn keys(score: &Value) -> f64 {
    score["mean_keys"].as_f64().unwrap()
}

#[test]
fn from_poor_values_a_study_writes_a_file_that_beats_the_published_settings() {
    let desk = Desk::new();
    desk.write("poor.toml", "presses_per_cell = 6\npresses_per_turn = 3");
    let result =
        desk.json("tune --rooms 5 --mazes 8 --size 19x28 --start poor.toml --out best.toml");
    assert_eq!((&result["verdict"], &result["trials"]), (&"better".into(), &40.into()));
    assert_eq!((&result["best"]["won"], &result["best"]["runs"]), (&48.into(), &48.into()));
    let bench = |flags| {
        keys(&desk.json(&format!("bench --classic --rooms 5 --size 19x28 --mazes 20 {flags}")))
    };
    assert!(bench("--params best.toml") < bench(""));
}

#[test]
fn the_shipped_defaults_take_fewer_keys_than_the_published_settings() {
    let desk = Desk::new();
    let bench = |bot| keys(&desk.json(&format!("bench {bot} --rooms 7 --mazes 8 --size 19x20")));
    let shipped = include_str!("../../src/maze/pilot/default_params.toml");
    desk.write("shipped.toml", shipped);
    assert!(shipped.starts_with("# Written by `mazebot tune`"));
    assert_eq!(bench("--pilot drunk"), bench("--pilot drunk --params shipped.toml"));
    assert!(bench("--classic --params shipped.toml") < bench("--classic"));
}

#[test]
fn the_seed_decides_the_result_and_the_number_of_threads_does_not() {
    let desk = Desk::new();
    let study = |flags| desk.json(&format!("{SMALL} --trials 6 --drift 0.1 {flags}"));
    assert_eq!(study("--threads 1 --journal 1.jsonl"), study("--threads 5 --journal 5.jsonl"));
    assert_eq!(desk.text("1.jsonl"), desk.text("5.jsonl"));
    assert_ne!(study("--seed 1")["start"], study("--seed 2")["start"]);
}

#[test]
fn a_study_with_nothing_to_show_says_so_and_keeps_to_its_ranges() {
    let desk = Desk::new();
    let flags = "--trials 1 --fix nudge=2 --range dead_band=0.2..0.4 --out same.toml";
    let result = desk.json(&format!("{SMALL} {flags}"));
    assert_eq!((&result["verdict"], &result["best"]), (&"no-better".into(), &result["start"]));
    let file = desk.text("same.toml");
    for line in ["# No better than the start", "\nnudge = 2\n", "\ndead_band = 0.2\n"] {
        assert!(file.contains(line), "{file}");
    }
}

#[test]
fn a_cut_journal_resumes_to_the_same_end_and_no_trial_is_played_again() {
    let desk = Desk::new();
    desk.write("poor.toml", "presses_per_turn = 3");
    let study = || desk.json(&format!("{SMALL} --trials 12 --start poor.toml --journal j.jsonl"));
    let (result, journal) = (study(), desk.text("j.jsonl"));
    assert_eq!(journal.lines().count(), 1 + 12);
    desk.write("j.jsonl", &journal[..journal.len() * 2 / 3]);
    assert_eq!((study(), desk.text("j.jsonl")), (result.clone(), journal.clone()));

    // If the start's runs were played again, a false record of them would change nothing.
    let lines = Vec::from_iter(journal.lines());
    let (params, _) = lines[1].split_once("\"keys\"").unwrap();
    desk.write("j.jsonl", format!("{}\n{params}\"keys\":[1,1,1,1,1,1,1,1]}}\n", lines[0]));
    assert_ne!(result["best"], result["start"]);
    assert_eq!(study()["best"], result["start"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_best_so_far_and_status_130() {
    use std::process::Stdio;

    let desk = Desk::new();
    desk.write("poor.toml", "presses_per_turn = 3");
    desk.write("j.jsonl", "");
    let flags = "--trials 9999 --start poor.toml --journal j.jsonl --out best.toml --json";
    let mut command = desk.command(&format!("{SMALL} {flags}"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first generation has been judged once the second is in the journal.
    while desk.text("j.jsonl").lines().count() < 8 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    crate::harness::signal(&child, rustix::process::Signal::INT);
    let ended = crate::harness::Ended::from(child.wait_with_output().unwrap());
    ended.assert_failed(130, "Interrupted. The same command resumes the study.");
    let result = ended.json();
    assert_eq!((&result["interrupted"], &result["verdict"]), (&true.into(), &"unproven".into()));
    assert!(keys(&result["best"]) < keys(&result["start"]));
    assert!(!desk.text("best.toml").contains("presses_per_turn = 3"));
}

#[test]
fn the_objective_decides_between_keys_and_round_trips() {
    let desk = Desk::new();
    let study = |objective| {
        let game = "--rooms 8 --lose-keys 0.15 --trials 2 --mazes 8";
        desk.json(&format!(
            "tune --pilot reckon {game} --objective {objective} --out {objective}.toml"
        ))
    };
    let (frugal, hasty) = (study("keys"), study("round-trips"));
    let round_trips = |result: &Value| result["best"]["mean_round_trips"].as_f64().unwrap();
    assert!(
        keys(&frugal["best"]) < keys(&hasty["best"])
            && round_trips(&hasty) < 0.8 * round_trips(&frugal)
    );
    let file = desk.text("keys.toml");
    for line in [
        "# Bot: the reckon pilot and the scout",
        "lost keys 0.15.\n",
        "# Objective: the fewest keys.",
    ] {
        assert!(file.contains(line) && !file.contains("nudge"), "{file}");
    }
}

#[test]
fn a_version_2_journal_is_resumed_and_is_for_its_own_maze_only() {
    let desk = Desk::new();
    let journal = include_str!("../fixtures/journal-v2.jsonl");
    desk.write("j.jsonl", journal);
    desk.write("start.toml", include_str!("../fixtures/params-v2.toml"));
    desk.write("maze.txt", "#######\n#S..#E#\n###.#.#\n#.....#\n#######");
    let study =
        "tune --pilot reckon --start start.toml --drift 0.2 --trials 3 --mazes 4 --journal j.jsonl";
    let ended = desk.run(&format!("{study} --map maze.txt"));
    assert!(
        ended.stderr.contains("Resuming with 3 trials")
            && ended.stdout.contains("runs of the given maze")
            && ended.stdout.contains("50 ms a round trip, with no silences")
    );
    assert!(desk.text("j.jsonl").starts_with(journal));
    desk.fails(&format!("{study} --map maze.txt --to 5,3"), 2, "whose `maps` is");
}

#[test]
fn a_version_3_journal_keeps_its_times_for_their_own_link_only() {
    let desk = Desk::new();
    desk.write("j.jsonl", include_str!("../fixtures/journal-v3.jsonl"));
    let study = "tune --rooms 3 --trials 2 --mazes 2 --journal j.jsonl --pause-every 50";
    desk.fails(study, 0, "Resuming with 2 trials");
    let further = desk.run(&format!("{study} --rtt-ms 200"));
    assert!(further.status == 0 && !further.stderr.contains("Resuming"));
    assert!(further.stdout.contains("200 ms a round trip, with a pause of 2 s every 50 keys"));
}

#[test]
fn tuning_or_running_the_other_pilot_is_warned_of() {
    let desk = Desk::new();
    desk.json("run --seed 1 --rooms 4 --record run.cast");
    let warns = |command: &str| desk.run(command).stderr.contains("warning");
    let study = format!("{SMALL} run.cast --trials 1 --out drunk.toml");
    assert!(warns(&study) && !warns(&format!("{study} --pilot drunk")));
    desk.write("drunk.toml", "nudge = 2");
    desk.write("reckon.toml", "caution = 2");
    for (flags, is_idle) in [
        ("drunk.toml", true),
        ("drunk.toml --classic", false),
        ("reckon.toml", false),
        ("reckon.toml --classic", true),
    ] {
        assert_eq!(warns(&format!("run --rooms 2 --seed 1 --params {flags}")), is_idle, "{flags}");
    }
}

#[test]
fn a_report_with_nothing_better_has_no_green_tile_and_says_what_to_try() {
    let desk = Desk::new();
    desk.json("tune --pilot reckon --rooms 2 --trials 1 --mazes 1 --report study.html");
    let page = desk.text("study.html");
    assert!(!page.contains("card best") && page.contains("<code>run --atlas DIR</code>"));
}

#[test]
fn a_recording_of_the_built_in_game_gives_its_settings_and_its_link() {
    let desk = Desk::new();
    desk.json("run --seed 1 --rooms 4 --lose-keys 0.07 --drift 0.03 --record run.cast");
    assert!(
        desk.text("run.cast")
            .lines()
            .next()
            .unwrap()
            .contains(r#""family":"hunt-and-kill","rooms":4,"#)
    );
    let result = desk.json("tune run.cast --pilot reckon --rooms 3 --trials 1 --mazes 2");
    assert_eq!(
        (&result["server"]["lost_keys"], &result["server"]["drift"]),
        (&0.07.into(), &0.03.into())
    );
    assert_eq!(
        (&result["objective"], &result["rtt_ms"]),
        (&"time".into(), &result["server"]["rtt_ms"])
    );
}

#[test]
fn bad_input_is_refused_and_no_file_is_lost() {
    let desk = Desk::new();
    let journal = include_str!("../fixtures/journal-v1.jsonl");
    let files = [("j.jsonl", journal), ("bad.toml", "\nnudge = 9"), ("notes.txt", "precious")];
    files.iter().for_each(|(name, text)| desk.write(name, text));
    for (flags, cause) in [
        ("--journal j.jsonl", "j.jsonl: line 1: the journal is from another study"),
        ("--journal notes.txt", "not a tuning journal"),
        (
            "--start bad.toml",
            "bad.toml: line 2: `nudge` is 9, but must be a whole number from 1 to 4",
        ),
        ("--pilot reckon --fix nudge=1", "belongs to the other pilot"),
        ("--fix nuge=1", "unknown parameter `nuge`"),
        ("--start bad.toml --out bad.toml", "is also an input"),
        ("notes.txt --report notes.txt", "is also an input"),
        ("--journal j.jsonl --out j.jsonl", "named for two outputs"),
        ("notes.txt", "notes.txt: holds no frame of the maze game"),
        ("--trials 0", "1..=10000"),
    ] {
        desk.fails(&format!("{SMALL} {flags}"), 2, cause);
    }
    files.iter().for_each(|(name, text)| assert_eq!(desk.text(name), *text));
}

#[cfg(unix)]
#[test]
fn a_recorded_server_is_matched_and_reported_on() {
    let desk = Desk::new();
    desk.json("run --seed 1 --rooms 9 --step 0.2 --turn 0.3 --record <b>.cast");
    let result = desk.json(&format!("{SMALL} --trials 2 <b>.cast --report study.html"));
    for (name, truth) in [("step", 0.2), ("turn", 0.3)] {
        assert!((result["server"][name].as_f64().unwrap() / truth - 1.0).abs() < 0.03, "{result}");
    }
    assert_eq!(result["best"]["params"]["presses_per_turn"], 5);
    assert!(result["alignment"]["start"]["right_way"].as_u64() > Some(50), "{result}");

    let page = desk.text("study.html");
    assert!(page.contains("<li>&lt;b&gt;.cast: ") && page.contains("<table class=heat>"));
    assert!(page.contains("'card best'"));
    assert_eq!(
        page.matches("<svg").count(),
        3 + result["best"]["params"].as_object().unwrap().len()
    );
    assert!(["<script", "src=", "href=", "url(", "NaN"].iter().all(|word| !page.contains(word)));
}
