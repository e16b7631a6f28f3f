//! Runs of the built-in game over a simulated link, whose faults are known.

use std::io::Cursor;
use std::time::Duration;

use super::*;
use crate::compression::Encoder;
use crate::maze::bot::{Bot, Settings};
use crate::maze::geometry::Motion;
use crate::maze::sim::{Family, MazeGame};
use crate::recording::replay::tests::{replay, replay_to_the_end, walk};
use crate::recording::{GameKind, Header, Replay, Writer};
use crate::summary::{Source, Summary, link_in_words};
use crate::transport::memory::{Delays, play_over};

const FAR: Delays = Delays { round_trip: Duration::from_millis(100), ..Delays::NONE };

/// A game, and all that is true of it.
#[derive(Clone, Copy, Debug)]
struct Game {
    settings: Settings,
    rooms: i32,
    seed: u64,
    motion: Motion,
    delays: Delays,
}

impl Game {
    fn usual() -> Self {
        Self {
            settings: Settings::default(),
            rooms: 21,
            seed: 2,
            motion: Motion::EXACT,
            delays: FAR,
        }
    }

    fn recording(self) -> String {
        let layout = Family::default().generate(self.rooms, self.seed);
        let mut game = MazeGame::new(layout, self.motion, self.seed);
        let header = Header::new(GameKind::Maze, Some(0), serde_json::json!(self.settings));
        let mut writer = Writer::new(Encoder::Plain(Vec::new()), (19, 20), &header).unwrap();
        let mut bot = Bot::new(self.settings);
        let end = play_over(self.delays, &mut bot, &mut game, |time, traffic| {
            writer.note(time, traffic).unwrap();
        });
        let outcome = bot.report().outcome.unwrap().to_string();
        String::from_utf8(writer.finish(end, &outcome, None).unwrap()).unwrap()
    }

    fn summary(self) -> Summary {
        summary_of(&self.recording(), "run.cast")
    }
}

fn summary_of(file: &str, name: &str) -> Summary {
    let source = Source { path: Some(name.as_ref()), ..Source::default() };
    Summary::of(replay_to_the_end(file.as_bytes()).record(), source)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected, "{found} is not {expected}");
}

#[test]
fn a_clean_link_is_its_round_trips() {
    let Summary { figures, verdict, .. } = Game::usual().summary();
    let Analysis { link, time, round_trips, waste, .. } = figures;
    assert_near(link.rtt_ms.unwrap(), 100.0, 0.02);
    assert_eq!((link.is_faultless(), link.pauses, link.mbits), (true, Some(0), None));
    assert_near(time.round_trips.unwrap(), 0.1 * (round_trips.unwrap() + 1) as f64, 0.02);
    assert_eq!((time.silences, waste.unwrap().link), (Some(0.0), Some(0)));
    assert_eq!((verdict.cause, verdict.is_urgent), (Cause::Latency, true));
    assert_eq!(verdict.command.as_deref(), Some("mazebot replay run.cast --atlas atlas"));
}

#[test]
fn with_no_delay_the_cost_is_wrong_branches() {
    let verdict = Game { delays: Delays::NONE, ..Game::usual() }.summary().verdict;
    assert_eq!((verdict.cause, verdict.is_urgent), (Cause::WrongBranches, false));
}

#[test]
fn each_fault_of_a_key_is_measured_named_and_charged_to_the_link() {
    let clean = Game::usual().summary().figures;
    for (index, cause, motion) in [
        (0, Cause::LostKeys, Motion { lost_keys: 0.05, ..Motion::EXACT }),
        (1, Cause::DroppedKeys, Motion { dropped_keys: 0.05, ..Motion::EXACT }),
        (2, Cause::RepeatedKeys, Motion { repeated_keys: 0.05, ..Motion::EXACT }),
    ] {
        let summary = Game { motion, ..Game::usual() }.summary();
        let Analysis { link, keys, waste, .. } = summary.figures;
        let mut faults = link.faults();
        assert_near(std::mem::take(&mut faults[index]).into(), 0.05, 0.3);
        assert!(faults.iter().all(|&share| share < 0.005), "{summary}");
        assert_eq!((summary.verdict.cause, link.pauses), (cause, Some(0)), "{summary}");
        let extra_keys = keys.unwrap() - clean.keys.unwrap();
        assert_near(waste.unwrap().link.unwrap() as f64, extra_keys as f64, 0.25);
    }
}

#[test]
fn pauses_are_counted_also_when_one_ends_just_after_its_probe() {
    for pause in [600, 2000].map(Duration::from_millis) {
        let delays = Delays { pause_every: 200.try_into().ok(), pause, ..FAR };
        let Summary { figures, verdict, .. } = Game { delays, ..Game::usual() }.summary();
        let pauses = (figures.keys.unwrap() + 2) / 200;
        assert_eq!((figures.link.pauses, verdict.cause), (Some(pauses), Cause::Pauses));
        assert_near(
            figures.link.paused_seconds.unwrap(),
            pauses as f64 * pause.as_secs_f64(),
            0.05,
        );
    }
}

#[test]
fn time_that_the_player_was_busy_is_no_pause() {
    let cast = Game::usual().recording();
    let with = |marker: &str| {
        let mut lines: Vec<&str> = cast.lines().collect();
        let line = format!("[3.0,\"m\",\"{marker}\"]");
        let is_output = |line: &&str| line.contains(",\"o\",");
        let place = (30..).find(|&n| lines[n - 1..=n].iter().all(is_output)).unwrap();
        lines.insert(place, &line);
        let figures = summary_of(&lines.join("\n"), "run.cast").figures;
        (figures.link.pauses.unwrap(), figures.time.bot.unwrap().round())
    };
    assert_eq!((with("busy"), with("anything else")), ((0, 3.0), (1, 0.0)));
}

#[test]
fn a_command_names_its_file_safely_or_is_left_out() {
    let cast = Game { rooms: 10, ..Game::usual() }.recording();
    let replay = replay_to_the_end(cast.as_bytes());
    for (name, word) in
        [("my run; ls", Some("'my run; ls'")), ("-x", Some("./-x")), ("-", None), ("a\nb", None)]
    {
        let source = Source { path: Some(name.as_ref()), ..Source::default() };
        let command = word.map(|word| format!("mazebot replay {word} --atlas atlas"));
        assert_eq!(Summary::of(replay.record(), source).verdict.command, command);
    }
}

#[test]
fn a_player_that_goes_in_circles_is_told_where_and_for_how_long() {
    let spinning = replay_to_the_end(&walk("19x14", &[b'd'; 300])).summary();
    assert_eq!(spinning.verdict.cause, Cause::Stuck);
    assert!(spinning.verdict().contains("in circles at (1,1) for 301 frames"), "{spinning}");
    let brief = replay_to_the_end(&walk("19x14", &[b'd'; 100])).summary();
    assert_eq!(brief.verdict.cause, Cause::Nothing);
}

#[test]
fn keys_typed_at_a_terminal_tell_nothing_of_the_link() {
    let game = String::from_utf8(walk("19x14", b"dd")).unwrap();
    let (first, rest) = game.split_at(game.match_indices("\x1b[2J").nth(1).unwrap().0);
    let events = [(0, "o", first), (1, "i", "d"), (1, "o", "d"), (4, "i", "\r"), (5, "o", rest)];
    let lines = events.map(|event| serde_json::json!(event).to_string()).join("\n");
    let mut replay = Replay::open(Cursor::new(format!("{{\"version\":2}}\n{lines}"))).unwrap();
    assert_eq!(replay.by_ref().count(), 3);
    let figures = replay.summary().figures;
    assert_eq!((link_in_words(&figures.link), figures.time.bot), (None, None));
    assert_eq!((figures.keys, figures.seconds), (Some(2), Some(5.0)));
}

#[test]
fn runs_are_in_one_maze_whoever_played_them() {
    let footprints = |settings, seed| {
        let game = Game { settings, seed, delays: Delays::NONE, ..Game::usual() };
        let (mut replay, mut footprints) =
            (replay(game.recording().as_bytes()), Footprints::default());
        replay.by_ref().for_each(|frame| footprints.add(&frame.unwrap()));
        footprints.close(replay.mapper());
        footprints
    };
    let first = footprints(Settings::default(), 1);
    let is_same = |settings, seed| first.compare(&footprints(settings, seed)).same_maze;
    let by_camera = Settings::default().by_camera();
    assert_eq!([is_same(by_camera, 1), is_same(by_camera, 2)], [Some(true), Some(false)]);
    assert_eq!(is_same(Settings::default(), 2), Some(false));
}
