//! Runs of the built-in game over a simulated link, whose faults are known.

use std::io::Cursor;
use std::time::Duration;

use rand::RngExt;
use serde_json::json;

use super::*;
use crate::conversation;
use crate::conversation::Conversation;
use crate::maze::bot::{Bot, Settings};
use crate::maze::geometry::{Motion, ScreenSize};
use crate::maze::pilot::PilotKind;
use crate::maze::sim::{Family, MazeGame};
use crate::recording::replay::tests::{replay, replay_to_the_end, walk};
use crate::recording::{GameKind, Header, Replay};
use crate::rng::seeded_rng;
use crate::summary::{Source, Summary, link_in_words};
use crate::testing::taped;
use crate::transport::memory::{Delays, play_over};

fn far() -> Delays {
    Delays { round_trip: Duration::from_millis(100), ..Delays::default() }
}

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
            delays: far(),
        }
    }

    /// Any bot, on a link with any mixture of faults.
    fn drawn(seed: u64) -> Self {
        let rng = &mut seeded_rng(seed, "a link");
        let mut sometimes =
            |chance, range| rng.random_bool(chance).then(|| rng.random_range(range));
        let mut share = |range| sometimes(0.3, range).unwrap_or(0.0) as f32;
        let motion = Motion {
            drift: share(0.03..0.3),
            lost_keys: share(0.005..0.1),
            dropped_keys: share(0.005..0.05),
            repeated_keys: share(0.005..0.05),
            ..Motion::EXACT
        };
        let round_trip = sometimes(0.1, 0.3..1.2).or(sometimes(0.8, 0.001..0.3)).unwrap_or(0.0);
        let delays = Delays {
            round_trip: Duration::from_secs_f64(round_trip),
            mbits: sometimes(0.1, 0.05..0.5).or(sometimes(0.3, 0.5..20.0)),
            pause_every: sometimes(0.3, 80.0..300.0).and_then(|keys| (keys as u64).try_into().ok()),
            pause: Duration::from_secs_f64(2.0 * round_trip + rng.random_range(0.6..3.0)),
            ..Delays::default()
        };
        let usual = Settings::default();
        let bots = [
            usual,
            usual,
            Settings::classic(),
            Settings { pilot: PilotKind::Drunk, ..usual },
            Settings { size: ScreenSize { width: 19, height: 14 }, ..usual },
            usual.by_camera(),
        ];
        Self { settings: bots[seed as usize % bots.len()], rooms: 10, seed, motion, delays }
    }

    fn recording(self) -> String {
        self.play().0
    }

    /// The recording, and how many pauses the link made.
    fn play(self) -> (String, u64) {
        let layout = Family::default().generate(self.rooms, self.seed);
        let mut game = Counted(MazeGame::new(layout, self.motion, self.seed), 0);
        let header = Header::new(GameKind::Maze, Some(0), json!(self.settings));
        let mut bot = Bot::new(self.settings);
        let file = taped("run.cast", &header, |mut tape| {
            let note = |time, traffic: conversation::Traffic| tape.note(time, traffic);
            let end = play_over(self.delays, &mut bot, &mut game, note);
            tape.finish(end, &bot.report());
        });
        let file = String::from_utf8(file).unwrap();
        (file, self.delays.pause_every.map_or(0, |every| game.1 / every))
    }

    fn summary(self) -> Summary {
        summary_of(&self.recording(), "run.cast")
    }
}

/// Counts a game's answers, by which the simulated link times its pauses.
struct Counted(MazeGame, u64);

impl conversation::Game for Counted {
    fn greet(&mut self, output: &mut Vec<u8>) {
        self.0.greet(output);
    }

    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>) {
        self.1 += 1;
        self.0.answer(input, output);
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn time_limit(&self) -> Duration {
        self.0.time_limit()
    }
}

fn summary_of(file: &str, name: &str) -> Summary {
    let source = Source { path: Some(name.as_ref()), ..Source::default() };
    Summary::of(&replay_to_the_end(file.as_bytes()).record, source)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected, "{found} is not {expected}");
}

/// The figures of `game`'s replay that are beyond their tolerance, and the faults that it made up.
fn untruths(game: Game) -> Vec<String> {
    let (Game { motion, delays, .. }, (file, pauses)) = (game, game.play());
    let Summary { figures, verdict, .. } = summary_of(&file, "run.cast");
    let (link, keys) = (figures.link, figures.keys.unwrap() as f64);
    let mut untruths = Vec::new();
    let mut check = |name: &str, found: Option<f64>, truth: f64, tolerance: f64| {
        let tolerance = if truth == 0.0 && name != "rtt_ms" { 0.0 } else { tolerance };
        if let Some(found) = found.filter(|found| (found - truth).abs() > tolerance) {
            untruths.push(format!("{name} is {found}, not {truth}"));
        }
    };
    let (rtt_ms, mbits) = (delays.round_trip_ms(), delays.mbits.unwrap_or(0.0));
    check("rtt_ms", link.rtt_ms.or(Some(f64::MAX)), rtt_ms, 2.0 + 0.05 * rtt_ms);
    // A short run on a link that is nearly wide enough is not held up.
    check("mbits", link.mbits.or((mbits < 5.0).then_some(0.0)), mbits, 0.1 * mbits);
    let (pauses, pause) = (pauses as f64, delays.pause.as_secs_f64());
    check("pauses", link.pauses.map(|count| count as f64), pauses, 1.0);
    check("paused_seconds", link.paused_seconds, pauses * pause, pause * (1.0 + 0.1 * pauses));
    check("drift", figures.drift.map(f64::from), motion.drift.into(), 0.1);
    for (name, found, truth) in [
        ("lost_keys", link.lost_keys, motion.lost_keys),
        ("dropped_keys", link.dropped_keys, motion.dropped_keys),
        ("repeated_keys", link.repeated_keys, motion.repeated_keys),
    ] {
        // A third of the share, and the luck of the draw: three standard deviations.
        let truth = f64::from(truth);
        check(name, found.map(f64::from), truth, truth / 3.0 + 3.0 * (truth / keys).sqrt());
    }
    let has_happened = match verdict.cause {
        Cause::Latency => rtt_ms > 5.0,
        Cause::Bandwidth => mbits > 0.0,
        Cause::Pauses => pauses > 0.0,
        Cause::LostKeys => motion.lost_keys > 0.0,
        Cause::DroppedKeys => motion.dropped_keys > 0.0,
        Cause::RepeatedKeys => motion.repeated_keys > 0.0,
        Cause::Drift => motion.drift > 0.0,
        Cause::WrongBranches | Cause::Steering | Cause::Stuck | Cause::Nothing => true,
    };
    if !has_happened {
        untruths.push(verdict.text);
    }
    untruths
}

#[test]
fn a_replay_tells_the_truth_about_any_link() {
    // The last few have frames that are left over from one write when the next is made.
    for game in (0..30).chain([160, 235, 406, 596]).map(Game::drawn) {
        assert_eq!(untruths(game), [""; 0], "{game:?}");
    }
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
    let verdict = Game { delays: Delays::default(), ..Game::usual() }.summary().verdict;
    assert_eq!((verdict.cause, verdict.is_urgent), (Cause::WrongBranches, false));
}

#[test]
fn each_fault_of_a_key_is_measured_named_and_charged_to_the_link() {
    let clean = Game::usual().summary().figures;
    let mut sighted = Game::usual();
    sighted.settings.params.most_blind_keys = 0;
    let best_keys = sighted.summary().figures.keys.unwrap();
    for (index, cause, motion) in [
        (0, Cause::LostKeys, Motion { lost_keys: 0.05, ..Motion::EXACT }),
        (1, Cause::DroppedKeys, Motion { dropped_keys: 0.05, ..Motion::EXACT }),
        (2, Cause::RepeatedKeys, Motion { repeated_keys: 0.05, ..Motion::EXACT }),
    ] {
        let replay = replay_to_the_end(Game { motion, ..Game::usual() }.recording().as_bytes());
        let summary = replay.summary();
        let Analysis { link, keys, waste, seconds, .. } = summary.figures;
        let added_share = 1.0 - clean.seconds.unwrap() / seconds.unwrap();
        assert_near(largest_cost(&replay.record, &summary.figures).1, added_share, 0.25);
        let mut faults = link.faults();
        assert_near(std::mem::take(&mut faults[index]).into(), 0.05, 0.3);
        assert!(faults.iter().all(|&share| share < 0.005), "{summary}");
        assert_eq!((summary.verdict.cause, link.pauses), (cause, Some(0)), "{summary}");
        let extra_keys = keys.unwrap() - waste.unwrap().blind - best_keys;
        assert_near(waste.unwrap().link.unwrap() as f64, extra_keys as f64, 0.25);
    }
}

#[test]
fn pauses_are_counted_also_when_one_ends_just_after_its_probe() {
    for pause in [600, 2000].map(Duration::from_millis) {
        let delays = Delays { pause_every: 200.try_into().ok(), pause, ..far() };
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
fn a_stall_at_the_end_counts_and_a_steady_long_round_trip_does_not() {
    let delays = Delays { round_trip: Duration::from_secs(1), ..far() };
    let cast = Game { rooms: 10, delays, ..Game::usual() }.recording();
    assert_eq!(summary_of(&cast, "run.cast").figures.link.pauses, Some(0));

    let fourth_write = cast.match_indices(",\"i\",").nth(3).unwrap().0;
    let before = &cast[..fourth_write + cast[fourth_write..].find('\n').unwrap()];
    for ending in ["outcome: timeout", "quiet"] {
        let stalled = summary_of(&format!("{before}\n[27.0,\"m\",\"{ending}\"]"), "run.cast");
        let Analysis { link, seconds, .. } = stalled.figures;
        assert_eq!((link.pauses, stalled.verdict.cause), (Some(1), Cause::Pauses));
        assert_near(link.paused_seconds.unwrap(), 26.0, 0.01);
        assert_near(seconds.unwrap(), 31.0, 0.01);
    }
}

#[test]
fn a_silence_that_a_line_end_breaks_is_no_pause_and_a_split_character_breaks_none() {
    let game = String::from_utf8(walk("19x14", b"d")).unwrap();
    let (first, second) = game.split_at(game.rfind("\x1b[2J").unwrap());
    let pauses = |middle: &[(f64, &str, &str)]| {
        let events = [&[(0.0, "o", first), (0.0, "i", "d."), (0.1, "o", "\r\n")], middle].concat();
        let lines =
            events.into_iter().chain([(0.1, "o", second)]).map(|it| format!("{}\n", json!(it)));
        let file = format!("{{\"version\":3}}\n{}", lines.collect::<String>());
        summary_of(&file, "run.cast").figures.link.pauses
    };
    assert_eq!([pauses(&[(0.5, "i", "\n")]), pauses(&[(0.5, "i", ".")])], [Some(0), Some(1)]);
    assert_eq!(pauses(&[(0.5, "b", "e296"), (0.5, "m", "won")]), Some(1));
}

#[test]
fn the_game_s_side_tells_no_recoveries_and_no_times() {
    let cast = Game { rooms: 4, settings: Settings::classic(), ..Game::usual() }.recording();
    let header = json!({ "version": 3, "mazebot": Header::of_game(Some(0), None) }).to_string();
    let traffic = cast.lines().skip(1).filter(|line| !line.contains(",\"m\","));
    let lines: Vec<&str> = [header.as_str()].into_iter().chain(traffic).collect();
    let Analysis { recoveries, link, time, .. } = summary_of(&lines.join("\n"), "run.cast").figures;
    assert_eq!((recoveries, link.rtt_ms, time.bot), (None, None, None));
    assert!(link.is_faultless());
}

#[test]
fn a_narrow_link_is_named_with_its_rate() {
    let delays = Delays { round_trip: Duration::from_millis(20), mbits: Some(4.0), ..far() };
    let summary = Game { delays, ..Game::usual() }.summary();
    assert_eq!(summary.verdict.cause, Cause::Bandwidth);
    let text = &summary.verdict.text;
    assert!(text.contains("4.0 Mbit/s") && text.contains("--size 19x14"), "{text}");
}

#[test]
fn a_clumsy_pilot_in_an_exact_game_is_not_drift() {
    let settings = Settings { pilot: PilotKind::Drunk, ..Settings::default() };
    let game = Game { settings, rooms: 4, delays: Delays::default(), ..Game::usual() };
    let summary = game.summary();
    assert_eq!(
        (summary.verdict.cause, summary.figures.drift),
        (Cause::Steering, None),
        "{summary}"
    );
}

#[test]
fn blind_keys_are_no_bumps_and_no_fault_of_the_link() {
    let Analysis { waste, recoveries, keys, .. } = Game::usual().summary().figures;
    let Waste { blind, bumps, link, .. } = waste.unwrap();
    assert!(blind > keys.unwrap() / 5, "{blind} of {keys:?}");
    assert_eq!((bumps, link, recoveries), (0, Some(0), Some(0)));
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
    let cast = Game { delays: Delays::default(), ..Game::usual() }.recording();
    let replay = replay_to_the_end(cast.as_bytes());
    for (name, word) in
        [("my run; ls", Some("'my run; ls'")), ("-x", Some("./-x")), ("-", None), ("a\nb", None)]
    {
        let source = Source { path: Some(name.as_ref()), ..Source::default() };
        let command = word.map(|word| format!("mazebot replay {word} --atlas atlas"));
        assert_eq!(Summary::of(&replay.record, source).verdict.command, command);
    }
}

#[test]
fn a_player_that_goes_in_circles_is_told_where_and_for_how_long() {
    let spinning = replay_to_the_end(&walk("19x14", &[b'd'; 300])).summary();
    assert_eq!(spinning.verdict.cause, Cause::Stuck);
    assert!(spinning.verdict.text.contains("in circles at (1,1) for 301 frames"), "{spinning}");
    let brief = replay_to_the_end(&walk("19x14", &[b'd'; 100])).summary();
    assert_eq!(brief.verdict.cause, Cause::Nothing);
}

#[test]
fn keys_typed_at_a_terminal_tell_nothing_of_the_link() {
    let game = String::from_utf8(walk("19x14", b"dd")).unwrap();
    let (first, rest) = game.split_at(game.match_indices("\x1b[2J").nth(1).unwrap().0);
    let events = [(0, "o", first), (1, "i", "d"), (1, "o", "d"), (4, "i", "\r"), (5, "o", rest)];
    let lines = events.map(|event| json!(event).to_string()).join("\n");
    let mut replay = Replay::open(Cursor::new(format!("{{\"version\":2}}\n{lines}"))).unwrap();
    assert_eq!(replay.by_ref().count(), 3);
    let figures = replay.summary().figures;
    assert_eq!((link_in_words(&figures.link), figures.time.bot), (None, None));
    assert_eq!((figures.keys, figures.seconds), (Some(2), Some(5.0)));
}

#[test]
fn runs_are_in_one_maze_whoever_played_them() {
    let footprints = |settings, seed| {
        let game = Game { settings, seed, delays: Delays::default(), ..Game::usual() };
        let (mut replay, mut footprints) =
            (replay(game.recording().as_bytes()), Footprints::default());
        replay.by_ref().for_each(|frame| footprints.add(&frame.unwrap()));
        footprints.close(replay.mapper());
        footprints
    };
    let first = footprints(Settings::default(), 1);
    let is_same = |settings, seed| first.are_in_one_maze(&footprints(settings, seed));
    let by_camera = Settings::default().by_camera();
    assert_eq!([is_same(by_camera, 1), is_same(by_camera, 2)], [Some(true), Some(false)]);
    assert_eq!(is_same(Settings::default(), 2), Some(false));
}
