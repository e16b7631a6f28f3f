//! The public library, as another crate uses it.

use std::f32::consts::{PI, TAU};

use mazebot::{
    Batch, Bot, Cell, Conversation, Explorer, Game, Key, Leg, Map, Mapper, Pilot, Settings,
};
use mazebot::{Family, Figures, Harness, Layout, MazeGame, Motion, Outcome, Replay, Stride};

fn harness() -> Harness<'static> {
    Harness::new(|seed| MazeGame::new(Family::HuntAndKill.generate(4, seed), Motion::EXACT, seed))
}

/// Faces the middle of the next cell, and then takes one step.
struct OneKeyAtATime;

impl Pilot for OneKeyAtATime {
    fn steer(&mut self, leg: &Leg, mapper: &Mapper) -> Batch {
        let (pose, next) = (mapper.pose().unwrap(), leg.cells[1]);
        let bearing = (next.y as f32 + 0.5 - pose.y).atan2(next.x as f32 + 0.5 - pose.x);
        Batch::new([match (bearing - pose.heading + PI).rem_euclid(TAU) - PI {
            off if off.abs() < Stride::ORIGINAL.turn => Key::Forward,
            off if off < 0.0 => Key::Left,
            _ => Key::Right,
        }])
    }
}

#[test]
fn a_pilot_from_outside_wins_with_the_built_in_explorer() {
    let runs = harness().play(0..4, |_| Bot::new(Settings::default()).with_pilot(OneKeyAtATime));
    let figures = Figures::of(&runs);
    assert_eq!(figures.won, 4);
    assert_eq!(figures.round_trips.mean, figures.keys.mean + 2.0);
}

/// Seals cells that do not exist, and sets out along these.
struct Reckless(&'static [(i32, i32)]);

impl Explorer for Reckless {
    fn next_leg(&mut self, _here: Cell, map: &mut Map) -> Option<Leg> {
        map.seal(Cell::new(-5, 9000));
        map.fill_dead_ends(Cell::new(9000, -5));
        Some(Leg::along(self.0.iter().map(|&(x, y)| Cell::new(x, y)).collect()))
    }
}

#[test]
fn an_explorer_that_asks_the_impossible_loses_its_run_and_is_told_which_cell_was_wrong() {
    for (cells, fault) in [
        (&[(1, 1), (1, 0)][..], "goes from (1,1) to (1,0), which is a wall"),
        (&[(1, 1), (3, 3)], "goes from (1,1) to (3,3), which is not beside it"),
        (&[(2, 1), (3, 1)], "begins at (2,1), and not at (1,1)"),
        (&[], "has no cell to go to from (1,1)"),
    ] {
        let bot = |_| Bot::new(Settings::default()).with_explorer(Reckless(cells));
        let report = harness().play([0], bot).remove(0);
        assert_eq!((report.won, report.keys, report.outcome), (false, 0, Outcome::NoRoute));
        assert_eq!(report.reason, Some(format!("the explorer's route {fault}")));
    }
}

#[test]
fn a_harness_run_is_recorded_but_never_over_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.cast.zst");
    let bot = || Bot::new(Settings::default()).with_pilot(OneKeyAtATime);
    let run = harness().record(1, bot(), &path).unwrap();
    assert!(harness().record(2, bot(), &path).is_err());
    let mut replay = Replay::open(std::fs::File::open(path).unwrap()).unwrap();
    assert_eq!((replay.by_ref().count() as u64, replay.outcome()), (run.keys, Some(Outcome::Won)));
}

#[test]
fn a_bad_picture_of_a_map_is_refused_with_its_cause() {
    for (picture, cause) in
        [("", "one `E`"), ("#E █.", "line 2: `█`"), ("#E ###", "line 2: 3 cells")]
    {
        assert!(picture.parse::<Map>().unwrap_err().to_string().contains(cause), "{picture}");
    }
}

#[test]
fn the_manual_shows_a_frame_that_the_game_draws() {
    let mut game = MazeGame::new(Family::HuntAndKill.generate(3, 1), Motion::EXACT, 1);
    let (mut bot, mut screen) = (Bot::new(Settings::default()), Vec::new());
    game.greet(&mut screen);
    for mut input in ["40\n", "18\n", "ddddddwwwwwwwwaaaaaa"].map(str::as_bytes) {
        while !input.is_empty() {
            game.answer(&mut input, &mut screen);
        }
    }
    bot.receive(&screen);
    let (frame, manual) = (bot.mapper().reader.screen.text(), include_str!("../docs/protocol.md"));
    assert_eq!(frame.lines().filter(|row| manual.contains(row)).count(), 18, "{frame}");
}

#[test]
fn a_layout_is_read_from_a_picture() {
    let layout: Layout = "#####\n#E.S#\n#####".parse().unwrap();
    assert_eq!((layout.start(), layout.exit()), (Cell::new(3, 1), Cell::new(1, 1)));
    let harness = Harness::new(|seed| MazeGame::new(layout.clone(), Motion::EXACT, seed));
    assert_eq!(harness.play([0], |_| Bot::new(Settings::default()))[0].cells_walked, 2);
}

#[test]
fn a_recording_is_read_frame_by_frame() {
    let mut replay = Replay::open(&include_bytes!("../recordings/default.cast.zst")[..]).unwrap();
    let frames = Vec::from_iter(replay.by_ref().map(Result::unwrap));
    assert_eq!((frames[0].key, frames[0].position()), (None, Some(Cell::new(1, 1))));
    for (frame, number) in frames.iter().zip(1..).skip(1) {
        assert!(frame.number == number && frame.key.is_some() && frame.believed);
        assert_eq!(frame.pose.map(|pose| pose.cell()), frame.position());
    }
    assert_eq!((replay.outcome(), replay.warnings()), (Some(Outcome::Won), &[][..]));
}

#[test]
fn the_bot_and_its_settings_keep_their_auto_traits() {
    fn portable<T: Send + Sync + Unpin>(_: &T) {}
    let settings = Settings::default();
    let copy = settings;
    portable(&Bot::new(settings));
    assert_eq!(settings, copy);
}
