//! `mazebot tune`, as a user runs it.

use serde_json::Value;

use crate::harness::Desk;

/// A study of a fraction of a second.
const SMALL: &str = "tune --rooms 4 --mazes 8 --size 19x20";
/// A start whose gain is proven by the first challenger.
const POOR: &str = "presses_per_cell = 6\npresses_per_turn = 3";

fn keys(score: &Value) -> f64 {
    score["mean_keys"].as_f64().unwrap()
}

/// Runs one of the commands that a study ends with.
fn follow(desk: &Desk, command: &Value, flags: &str) -> Value {
    let command = command.as_str().unwrap().strip_prefix("mazebot ").unwrap();
    desk.json(&format!("{command} {flags}"))
}

#[test]
fn from_poor_values_a_study_writes_a_file_that_beats_the_published_settings() {
    let desk = Desk::new();
    desk.write("poor.toml", POOR);
    let game = "--rooms 5 --size 19x28";
    let result = desk
        .json(&format!("tune {game} --objective keys --mazes 8 --start poor.toml --out best.toml"));
    assert_eq!((&result["verdict"], &result["trials"]), (&"better".into(), &40.into()));
    assert_eq!((&result["best"]["won"], &result["best"]["runs"]), (&48.into(), &48.into()));
    let bench = desk.json(&format!("bench --classic {game} --mazes 20 --params best.toml"));
    assert!(keys(&bench) < keys(&bench["against"]));
}

#[test]
fn the_shipped_defaults_take_fewer_keys_than_the_published_settings() {
    let desk = Desk::new();
    desk.write("shipped.toml", mazebot::Params::default().to_toml(None));
    let change = |bot| {
        let flags = "--params shipped.toml --rooms 7 --mazes 8 --size 19x20";
        desk.json(&format!("bench {bot} {flags}"))["comparison"]["keys"]["change"].as_f64().unwrap()
    };
    assert_eq!(change("--pilot drunk"), 0.0);
    assert!(change("--classic") < 0.0);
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
    assert_eq!(result["commands"], serde_json::json!([]));
    let file = desk.text("same.toml");
    for line in ["# No better than the start", "\nnudge = 2\n", "\ndead_band = 0.2\n"] {
        assert!(file.contains(line), "{file}");
    }
}

#[test]
fn only_a_proven_gain_or_force_replaces_a_parameter_file() {
    let desk = Desk::new();
    let good = "# Written by `mazebot tune`\nkeys_per_wait = 57\n";
    desk.write("good.toml", good);
    desk.write("poor.toml", POOR);
    let study = |flags| format!("{SMALL} --out good.toml {flags}");
    desk.fails(&study("--trials 1"), 0, "No gain is proven, so good.toml is left as it was");
    assert_eq!(desk.text("good.toml"), good);
    desk.json(&study("--trials 2 --start poor.toml"));
    assert!(desk.text("good.toml").contains("fewer seconds than the start.\n"));
    desk.json(&study("--trials 1 --force"));
    assert!(desk.text("good.toml").contains("No better than the start"));
}

#[test]
fn a_file_is_refined_in_place_and_keeps_the_other_pilots_values() {
    let desk = Desk::new();
    let typed = format!("{POOR}\nkeys_per_wait = 57\n");
    desk.write("mine.toml", &typed);
    let study = |trials| {
        desk.json(&format!("{SMALL} --start mine.toml --out ./mine.toml --trials {trials}"))
    };
    study(1);
    assert_eq!(desk.text("mine.toml"), typed);
    assert_eq!(study(2)["verdict"], "better");
    let file = desk.text("mine.toml");
    assert!(file.contains("\npresses_per_turn = 6\n") && file.contains("\nkeys_per_wait = 57\n"));
}

#[test]
fn a_cut_journal_resumes_to_the_same_end_and_no_trial_is_played_again() {
    let desk = Desk::new();
    desk.write("poor.toml", POOR);
    let study = || desk.json(&format!("{SMALL} --trials 12 --start poor.toml --journal j.jsonl"));
    let (result, journal) = (study(), desk.text("j.jsonl"));
    assert_eq!(journal.lines().count(), 1 + 12);
    desk.write("j.jsonl", &journal[..journal.len() * 2 / 3]);
    assert_eq!((study(), desk.text("j.jsonl")), (result.clone(), journal.clone()));

    // If the start's runs were played again, a false record of them would change nothing.
    let mut lines = journal.lines();
    let (heading, mut start) =
        (lines.next().unwrap(), lines.next().unwrap().parse::<Value>().unwrap());
    start["runs"].as_array_mut().unwrap().iter_mut().for_each(|run| run["microseconds"] = 1.into());
    desk.write("j.jsonl", format!("{heading}\n{start}\n"));
    assert_ne!(result["best"], result["start"]);
    assert_eq!(study()["best"], result["start"]);

    start["conditions"] = "those of another build".into();
    desk.write("j.jsonl", format!("{heading}\n{start}\n"));
    assert_eq!(study(), result);
}

#[test]
fn a_journals_results_count_for_their_own_link_only_and_for_any_objective() {
    let desk = Desk::new();
    let study = |flags| format!("{SMALL} --trials 2 --journal j.jsonl.zst {flags}");
    desk.json(&study(""));
    desk.fails(&study("--objective keys"), 0, "Resuming with 2 trials");
    desk.fails(&study("--mbits 4"), 0, "0 trials, and 2 older ones to try again");
}

#[test]
fn an_older_journal_stays_whole_and_its_trials_are_played_again() {
    let desk = Desk::new();
    let old = include_str!("../fixtures/journal-v1.jsonl");
    desk.write("j.jsonl", old);
    let study = format!("{SMALL} --trials 5 --journal j.jsonl");
    desk.fails(&study, 0, "0 trials, and 4 older ones to try again");
    let journal = desk.text("j.jsonl");
    let added = journal.strip_prefix(&old.replace("journal\":1", "journal\":4")).unwrap();
    assert!(added.contains("\"dead_band\":0.5") && added.contains("\"nudge\":2"), "{added}");
    desk.fails(&study, 0, "Resuming with 5 trials");
    assert_eq!(desk.text("j.jsonl"), journal);
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_best_so_far_and_replaces_no_file() {
    use std::process::Stdio;

    use crate::harness::{Ended, in_time, signal};

    let desk = Desk::new();
    desk.write("poor.toml", POOR);
    for out in ["new.toml", "poor.toml"] {
        desk.write("j.jsonl", "");
        let flags = format!("--trials 9999 --start poor.toml --journal j.jsonl --out {out} --json");
        let mut command = desk.command(&format!("{SMALL} {flags}"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let journal = desk.path("j.jsonl");
        // The first generation has been judged once the second is in the journal.
        in_time(move || {
            while std::fs::read_to_string(&journal).unwrap().lines().count() < 8 {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
        });
        signal(&child, rustix::process::Signal::INT);
        let ended = Ended::from(in_time(|| child.wait_with_output().unwrap()));
        ended.assert_failed(130, "Interrupted. The same command resumes the study.");
        let result = ended.json();
        assert_eq!(
            (&result["interrupted"], &result["verdict"]),
            (&true.into(), &"unproven".into())
        );
        assert!(keys(&result["best"]) < keys(&result["start"]));
    }
    assert!(!desk.text("new.toml").contains("presses_per_turn = 3"));
    assert_eq!(desk.text("poor.toml"), POOR);
}

#[test]
fn the_objective_decides_between_keys_and_round_trips() {
    let desk = Desk::new();
    let study = |objective| {
        let game = "--rooms 8 --lose-keys 0.15 --trials 2 --mazes 8 --rtt-ms 0";
        desk.json(&format!(
            "tune --pilot reckon {game} --objective {objective} --out {objective}.toml"
        ))
    };
    let (frugal, hasty) = (study("keys"), study("round-trips"));
    let round_trips = |result: &Value| result["best"]["mean_round_trips"].as_f64().unwrap();
    assert!(keys(&frugal["best"]) < keys(&hasty["best"]));
    assert!(round_trips(&hasty) < 0.8 * round_trips(&frugal));
    let file = desk.text("keys.toml");
    for line in ["# Bot: the reckon pilot and the scout", "lost keys 0.15.\n", "the fewest keys"] {
        assert!(file.contains(line) && !file.contains("nudge"), "{file}");
    }
}

#[test]
fn with_no_recording_it_tunes_the_classic_bot_for_time_at_50_ms() {
    let desk = Desk::new();
    desk.write("poor.toml", POOR);
    desk.write("maze.txt", "#######\n#S..#E#\n###.#.#\n#.....#\n#######");
    let study = "tune --map maze.txt --to 5,2 --mazes 4 --trials 2 --start poor.toml --drift 0.1";
    let text = desk.run(study).stdout;
    assert!(text.contains("On 48 further runs") && !text.contains("never saw"), "{text}");
    let result = desk.json(study);
    assert_eq!((&result["pilot"], &result["explorer"]), (&"drunk".into(), &"tremaux".into()));
    assert_eq!((&result["objective"], &result["rtt_ms"]), (&"time".into(), &50.0.into()));
    let check = result["commands"][1].as_str().unwrap();
    assert!(check.starts_with("mazebot bench maze.txt --to 5,2 --drift 0.1 --rtt-ms 50 --classic"));
    assert!(text.ends_with(&format!("{check}\n")), "{text}");
    assert_eq!(follow(&desk, &result["commands"][1], "")["won"], 1);
}

#[test]
fn a_study_follows_its_recording_and_flags_override_each_part() {
    let desk = Desk::new();
    let game = "--family braided --rooms 4 --lose-keys 0.07 --drift 0.03 --rtt-ms 80";
    desk.json(&format!(
        "bench --explorer tremaux --size 30x20 --set caution=2 {game} --mazes 1 --record ."
    ));
    let study = "tune seed-0.cast.zst --trials 1 --mazes 2";
    let result = desk.json(study);
    assert_eq!(
        (&result["server"]["lost_keys"], &result["server"]["drift"]),
        (&0.07.into(), &0.03.into())
    );
    assert_eq!((&result["objective"], &result["rtt_ms"]), (&"time".into(), &80.0.into()));
    assert_eq!(result["start"]["params"]["caution"], 2.0);
    let text = desk.run(study).stdout;
    assert!(text.contains("the reckon pilot and the tremaux explorer at 30x20."), "{text}");
    assert!(text.contains("Game: 2 braided mazes of 4 by 4 rooms"), "{text}");
    let flags = "--pilot drunk --rooms 3 --drift 0 --objective keys --mbits 9";
    let text = desk.run(&format!("{study} {flags}")).stdout;
    for words in [
        "the drunk pilot and the tremaux explorer at 30x20",
        "3 rooms, seed 0; step 0.25, turn 0.25, drift 0, lost keys 0.07.",
        "the fewest keys, at 80 ms a round trip at 9 Mbit/s",
    ] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn the_commands_that_a_study_ends_with_use_its_result_and_show_its_gain() {
    let desk = Desk::new();
    desk.write("poor.toml", POOR);
    desk.json("run --classic --size 19x20 --params poor.toml --rooms 4 --seed 1 --record run.cast");
    for flags in ["--out tuned.toml", "--rtt-ms 30 --explorer scout"] {
        let result = desk.json(&format!("tune run.cast --trials 2 --mazes 8 {flags}"));
        let run =
            follow(&desk, &result["commands"][0], "--rooms 3 --seed 1 --record again.cast --force");
        assert_eq!(run["outcome"], "won");
        let again = desk.json("tune again.cast --trials 1 --mazes 1");
        assert_eq!(again["start"]["params"], result["best"]["params"]);
        assert_eq!(again["explorer"], result["explorer"]);
        let check = follow(&desk, &result["commands"][1], "--mazes 12");
        assert!(check["comparison"]["link_seconds"]["interval"][1].as_f64() < Some(0.0), "{check}");
    }
}

#[test]
fn running_the_other_pilots_parameters_is_warned_of() {
    let desk = Desk::new();
    desk.write("drunk.toml", "nudge = 2");
    desk.write("reckon.toml", "caution = 2");
    for (flags, is_idle) in [
        ("drunk.toml", true),
        ("drunk.toml --classic", false),
        ("reckon.toml", false),
        ("reckon.toml --classic", true),
    ] {
        let run = desk.run(&format!("run --rooms 2 --seed 1 --params {flags}"));
        assert_eq!(run.stderr.contains("warning"), is_idle, "{flags}");
    }
}

#[test]
fn a_report_with_nothing_better_shows_no_winner_and_says_what_to_try() {
    let desk = Desk::new();
    desk.json("tune --pilot reckon --rooms 2 --trials 1 --mazes 1 --report study.html");
    let page = desk.text("study.html");
    assert!(["card best", "winner", "<pre>", "NaN"].iter().all(|word| !page.contains(word)));
    assert!(page.contains("<code>run --atlas DIR</code>"));
}

#[test]
fn bad_input_is_refused_and_no_file_is_lost() {
    let desk = Desk::new();
    let journal = include_str!("../fixtures/journal-v1.jsonl");
    let files = [("j.jsonl", journal), ("bad.toml", "\nnudge = 9"), ("notes.txt", "precious")];
    files.iter().for_each(|(name, text)| desk.write(name, text));
    for (flags, cause) in [
        ("--journal notes.txt", "notes.txt: is not a tuning journal"),
        ("--start bad.toml --out bad.toml", "bad.toml: line 2: `nudge` is 9, but must be a whole"),
        ("--out bad.toml", "--force replaces it"),
        ("--pilot reckon --fix nudge=1", "belongs to the other pilot"),
        ("--fix nuge=1", "unknown parameter `nuge`"),
        ("--start bad.toml --report bad.toml --force", "is also an input"),
        ("--start bad.toml --out bad.toml --report bad.toml --force", "named for two outputs"),
        ("notes.txt --report notes.txt", "is also an input"),
        ("--journal j.jsonl --out j.jsonl --force", "named for two outputs"),
        ("notes.txt", "notes.txt: holds no frame of the maze game"),
        ("--trials 0", "a number from 1 to 10000"),
        ("--mbits 0", "a number from 0.01 to 100000"),
    ] {
        desk.fails(&format!("{SMALL} {flags}"), 2, cause);
    }
    files.iter().for_each(|(name, text)| assert_eq!(desk.text(name), *text));
}

#[cfg(unix)]
#[test]
fn a_recorded_server_is_matched_and_its_report_is_safe_to_publish() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("private")).unwrap();
    let game = "--seed 1 --rooms 9 --step 0.2 --turn 0.3";
    let run = desk.json(&format!("run --classic --size 19x28 {game} --record private/<b>.cast"));
    let outputs = "--out private/tuned.toml --report study.html";
    let result = desk.json(&format!("{SMALL} --trials 3 private/<b>.cast {outputs}"));
    assert_eq!((&result["server"]["step"], &result["server"]["turn"]), (&0.2.into(), &0.3.into()));
    assert_eq!(result["best"]["params"]["presses_per_turn"], 5);
    assert!(result["alignment"]["start"]["right_way"].as_u64() > Some(50), "{result}");

    let page = desk.text("study.html");
    assert!(page.contains("&lt;b&gt;.cast: ") && page.contains("'card best'"));
    assert!(page.contains("<pre>mazebot bench --like '&lt;b&gt;.cast' --rooms 4 "));
    let parameters = result["best"]["params"].as_object().unwrap().len();
    assert_eq!(page.matches("<table class=heat>").count(), parameters);
    let flag = run["flag"].as_str().unwrap();
    for word in ["private", flag, "<script", "src=", "href=", "url(", "NaN"] {
        assert!(!page.contains(word), "{word}");
    }
}
