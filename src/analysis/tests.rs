//! Runs of the built-in game over a simulated link, whose faults are known.

use std::io::Cursor;
use std::time::Duration;

use super::verdict::Cause;
use super::*;
use crate::compression::Compression;
use crate::conversation::Traffic;
use crate::maze::bot::Bot;
use crate::maze::geometry::Motion;
use crate::maze::sim::{Family, MazeGame};
use crate::recording::replay::tests::{replay_to_the_end, walk};
use crate::recording::{GameKind, Header, Writer};
use crate::transport::memory::{Delays, play_over};

const FAR: Delays = Delays { round_trip: Duration::from_millis(100), ..Delays::NONE };

fn record(settings: Settings, maze: u64, motion: Motion, delays: Delays) -> String {
    let mut game = MazeGame::new(Family::default().generate(21, maze), motion, maze);
    let header = Header::new(GameKind::Maze, Some(0), serde_json::json!(settings));
    let mut writer = Writer::new(Vec::new(), Compression::None, (19, 20), &header).unwrap();
    let end = play_over(delays, &mut Bot::new(settings), &mut game, |time, traffic| {
        match traffic {
            Traffic::Received(bytes) => writer.output(time, bytes),
            Traffic::Sent(keys) => writer.input(time, keys),
            Traffic::Marked(label) => writer.marker(time, label),
        }
        .unwrap();
    });
    String::from_utf8(writer.finish(end, "won").unwrap()).unwrap()
}

fn summary_of(file: &str, name: &str) -> Summary {
    let source = Source { path: name.as_ref(), game: None };
    Summary::of(&Run::of(&replay_to_the_end(file.as_bytes()), Some(source)))
}

fn played(motion: Motion, delays: Delays) -> Summary {
    summary_of(&record(Settings::default(), 2, motion, delays), "run.cast")
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected, "{found} is not {expected}");
}

#[test]
fn a_clean_link_is_its_round_trips() {
    let summary = played(Motion::EXACT, FAR);
    let (link, time) = (summary.link, summary.time);
    assert_near(link.rtt_ms.unwrap(), 100.0, 0.02);
    assert_eq!((link.faults(), link.pauses), ([0.0; 3], Some(0)));
    assert_near(time.round_trips.unwrap(), 0.1 * (summary.round_trips.unwrap() + 1) as f64, 0.02);
    assert_eq!((time.silences, summary.waste.unwrap().link), (Some(0.0), 0));
    let verdict = summary.on_a_costly_link().unwrap();
    assert_eq!(verdict.cause, Cause::Latency);
    assert_eq!(verdict.command.as_deref(), Some("mazebot replay run.cast --atlas atlas"));
}

#[test]
fn with_no_delay_the_cost_is_wrong_branches() {
    let summary = played(Motion::EXACT, Delays::default());
    assert_eq!(summary.verdict.cause, Cause::WrongBranches);
    assert!(summary.on_a_costly_link().is_none());
}

#[test]
fn each_fault_of_a_key_is_measured_named_and_charged_to_the_link() {
    let clean = played(Motion::EXACT, FAR);
    for (index, cause, motion) in [
        (0, Cause::LostKeys, Motion { lost_keys: 0.05, ..Motion::EXACT }),
        (1, Cause::DroppedKeys, Motion { dropped_keys: 0.05, ..Motion::EXACT }),
        (2, Cause::RepeatedKeys, Motion { repeated_keys: 0.05, ..Motion::EXACT }),
    ] {
        let summary = played(motion, FAR);
        assert_near(summary.link.rtt_ms.unwrap(), 100.0, 0.02);
        let mut faults = summary.link.faults();
        assert_near(std::mem::take(&mut faults[index]).into(), 0.05, 0.3);
        assert!(faults.iter().all(|&share| share < 0.005), "{summary}");
        assert_eq!((summary.verdict.cause, summary.link.pauses), (cause, Some(0)), "{summary}");
        let extra_keys = summary.keys.unwrap() - clean.keys.unwrap();
        assert_near(summary.waste.unwrap().link as f64, extra_keys as f64, 0.25);
    }
}

#[test]
fn pauses_are_counted_also_when_one_ends_just_after_its_probe() {
    for millis in [600, 2000] {
        let pause = Duration::from_millis(millis);
        let summary =
            played(Motion::EXACT, Delays { pause_every: 200.try_into().ok(), pause, ..FAR });
        let pauses = (summary.keys.unwrap() + 2) / 200;
        assert_eq!((summary.link.pauses, summary.verdict.cause), (Some(pauses), Cause::Pauses));
        let found = Link::delays(&[summary.link]).unwrap();
        assert_near(found.pause.as_secs_f64(), pause.as_secs_f64(), 0.05);
        let time = summary.time;
        let parts = [time.round_trips, time.silences, time.frames, time.bot];
        assert_near(parts.into_iter().flatten().sum(), summary.seconds.unwrap(), 0.001);
    }
}

#[test]
fn time_that_the_player_was_busy_is_no_pause() {
    let cast = record(Settings::default(), 2, Motion::EXACT, FAR);
    let with = |marker: &str| {
        let mut lines = Vec::from_iter(cast.lines());
        let line = format!("[3.0,\"m\",\"{marker}\"]");
        let is_output = |line: &&str| line.contains(",\"o\",");
        let place = (30..).find(|&n| lines[n - 1..=n].iter().all(is_output)).unwrap();
        lines.insert(place, &line);
        let summary = summary_of(&lines.join("\n"), "run.cast");
        (summary.link.pauses.unwrap(), summary.time.bot.unwrap().round())
    };
    assert_eq!((with("busy"), with("anything else")), ((0, 3.0), (1, 0.0)));
}

#[test]
fn a_command_names_its_file_safely_or_does_without_it() {
    let motion = Motion { lost_keys: 0.1, ..Motion::EXACT };
    let cast = record(Settings::default(), 2, motion, FAR);
    for (name, start) in [
        ("my run; ls", "'my run; ls' --pilot"),
        ("-x", "./-x --pilot"),
        ("-", "--rtt-ms 10"),
        ("a\nb", "--rtt-ms 10"),
    ] {
        let command = summary_of(&cast, name).verdict.command.unwrap();
        assert!(command.starts_with(&format!("mazebot tune {start}")), "{command}");
    }
}

#[test]
fn a_player_that_goes_in_circles_is_told_where_and_for_how_long() {
    let spinning = replay_to_the_end(&walk("19x14", &[b'd'; 300])).summary();
    assert_eq!(spinning.verdict.cause, Cause::Stuck);
    assert!(spinning.verdict().contains("in circles at (1,1) for 301 frames"), "{spinning}");
    let brief = replay_to_the_end(&walk("19x14", &[b'd'; 100])).summary();
    assert_eq!(brief.verdict.cause, Cause::None);
}

#[test]
fn keys_typed_at_a_terminal_tell_nothing_of_the_link() {
    let game = String::from_utf8(walk("19x14", b"dd")).unwrap();
    let (first, rest) = game.split_at(game.match_indices("\x1b[2J").nth(1).unwrap().0);
    let events = [(0, "o", first), (1, "i", "d"), (1, "o", "d"), (4, "i", "\r"), (5, "o", rest)];
    let lines = events.map(|event| serde_json::json!(event).to_string()).join("\n");
    let file = Cursor::new(format!("{{\"version\":2}}\n{lines}"));
    let mut replay = Replay::open(file).unwrap();
    assert_eq!(replay.by_ref().count(), 3);
    let summary = replay.summary();
    assert_eq!((summary.link.in_words(), summary.time.bot), (None, None));
    assert_eq!((summary.keys, summary.seconds), (Some(2), Some(5.0)));
}

#[test]
fn runs_are_in_one_maze_whoever_played_them() {
    let run = |settings, maze| {
        replay_to_the_end(record(settings, maze, Motion::EXACT, Delays::default()).as_bytes())
    };
    let first = run(Settings::default(), 1);
    let differs = |other: Replay| {
        let against = FileSummary::new(other.summary(), &other, 1);
        let runs = [first.mapper(), other.mapper()];
        Comparison::new(against, Parting::default(), runs, None).is_of_different_mazes()
    };
    let by_camera = Settings::default().by_camera();
    assert!(!differs(run(by_camera, 1)) && differs(run(by_camera, 2)));
    assert!(differs(run(Settings::default(), 2)));
}
