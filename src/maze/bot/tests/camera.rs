//! Runs in which the GPS is ignored, or fails on the way.

use rand::seq::IteratorRandom;

use super::*;
use crate::maze::file::MazeFile;
use crate::maze::geometry::{Cell, Stride};
use crate::maze::map::Terrain;
use crate::maze::sim::Layout;
use crate::rng::seeded_rng;

fn by_camera() -> Settings {
    Settings::default().by_camera()
}

#[test]
fn by_camera_it_sends_the_same_keys_whether_the_gps_works_or_is_jammed() {
    let sent = [None, Some(0), Some(40)].map(|frames| {
        let mut bot = Bot::new(by_camera());
        let game = small_game(Family::HuntAndKill, 1).jam_gps_after(frames);
        let sent = play_through(&mut bot, game, usize::MAX, |answer| answer);
        assert_eq!(bot.report().outcome, Some(Outcome::Won));
        sent
    });
    assert!(sent[0] == sent[1] && sent[0] == sent[2]);
}

#[test]
fn a_look_that_shows_nothing_from_hard_by_a_wall_is_taken_from_elsewhere() {
    for seed in [3, 5] {
        let mut bot = Bot::new(Settings { seed, ..Settings::classic().by_camera() });
        let layout = Family::HuntAndKill.generate(15, seed);
        testing::play(&mut bot, &mut MazeGame::new(layout, Motion::EXACT, seed));
        assert_eq!(bot.report().outcome, Some(Outcome::Won), "{seed}");
    }
}

#[test]
fn the_camera_s_map_of_an_exact_game_has_no_wrong_cell() {
    for family in [Family::HuntAndKill, Family::Braided, Family::Halls] {
        let (mut bot, layout) = (Bot::new(by_camera()), family.generate(ROOMS, 2));
        testing::play(&mut bot, &mut small_game(family, 2).jam_gps_after(Some(0)));
        assert_eq!(bot.report().outcome, Some(Outcome::Won), "{family:?}");
        let is_wrong = |&cell: &Cell| match bot.mapper.map().terrain(cell) {
            Terrain::Unknown => false,
            terrain => (terrain == Terrain::Wall) != layout.is_wall(cell),
        };
        assert_eq!(bot.mapper.map().grid().cells().find(is_wrong), None, "{family:?}");
    }
}

fn played_by_camera(layout: Layout, motion: Motion, seed: u64) -> Bot {
    let mut bot = Bot::new(Settings { seed, ..by_camera() });
    testing::play(&mut bot, &mut MazeGame::new(layout, motion, seed).jam_gps_after(Some(0)));
    bot
}

/// A room with no inner wall, from the top left corner to `exit`.
fn empty_room(width: usize, height: usize, exit: Cell) -> Layout {
    let (wall, row) = ("1".repeat(width + 2), format!("1{}1\n", "0".repeat(width)));
    let room: Layout = format!("{wall}\n{}{wall}", row.repeat(height)).parse().unwrap();
    Layout::of_file(MazeFile { exit, ..room.as_file() })
}

#[test]
fn from_any_start_it_wins_and_knows_the_map_in_the_game_s_coordinates() {
    let families = [Family::HuntAndKill, Family::Backtracker, Family::Braided, Family::Halls];
    let layouts = (0..20).map(|seed| match families.get(seed as usize % 5) {
        Some(family) => family.generate(5, seed),
        None => empty_room(9, 7, Cell::new(9, 7)),
    });
    for (layout, seed) in layouts.zip(0..) {
        let truth = layout.as_file();
        let floor = truth.terrain.cells().filter(|&cell| !layout.is_wall(cell));
        let mut ends = floor.sample(&mut seeded_rng(seed, "ends"), 2);
        ends.rotate_left(seed as usize % 2);
        let maze = MazeFile { start: ends[0], exit: ends[1], ..truth };
        let bot = played_by_camera(Layout::of_file(maze.clone()), Motion::EXACT, seed);
        assert_eq!(bot.report().outcome, Some(Outcome::Won), "{seed}");
        let known = MazeFile::known_to(&bot.mapper).unwrap();
        assert_eq!((known.start, known.exit), (maze.start, maze.exit), "{seed}");
        let mut cells = known.terrain.cells().filter(|&it| known.terrain[it] != Terrain::Unknown);
        assert!(cells.all(|cell| maze.terrain.get(cell) == Some(known.terrain[cell])), "{seed}");
    }
}

#[test]
fn the_exit_is_found_where_no_wall_tells_the_start() {
    let layout = "########\n#.######\n########\n###E..##\n###..S##\n########".parse().unwrap();
    let bot = played_by_camera(layout, Motion::EXACT, 0);
    assert_eq!(bot.mapper.trail().start(), Some(Cell::new(5, 4)));
    assert_eq!(bot.report().outcome, Some(Outcome::Won));
}

#[test]
fn there_is_no_route_only_once_every_cell_has_been_stood_on() {
    for motion in [Motion::EXACT, Motion { drift: 0.05, ..Motion::EXACT }] {
        let layout = "########\n#...##E#\n#.#S####\n#...####\n########".parse().unwrap();
        let bot = played_by_camera(layout, motion, 0);
        assert_eq!(
            (bot.report().outcome, bot.mapper.camera.stood_on.len()),
            (Some(Outcome::NoRoute), 8)
        );
        assert_eq!(MazeFile::known_to(&bot.mapper), None, "only a win tells the coordinates");
    }
}

#[test]
fn an_empty_room_is_crossed_though_the_pose_slips() {
    let exact = Motion::EXACT;
    let stride = Stride { step: 0.2, turn: 0.3 };
    let motions = [
        Motion { lost_keys: 0.05, ..exact },
        Motion { stride, ..exact },
        Motion { drift: 0.1, ..exact },
    ];
    for (motion, seed) in motions.into_iter().cycle().zip(0..6) {
        let bot = played_by_camera(empty_room(24, 16, Cell::new(19, 11)), motion, seed);
        assert_eq!(bot.report().outcome, Some(Outcome::Won), "{motion:?} {seed}");
    }
}

#[test]
fn a_bot_that_gets_nowhere_by_camera_says_that_it_is_lost() {
    let frozen = Motion { lost_keys: 1.0, ..Motion::EXACT };
    let bot = played_by_camera(empty_room(4, 4, Cell::new(4, 4)), frozen, 0);
    assert_eq!(bot.report().outcome, Some(Outcome::Lost));
    assert!(bot.report().reason.as_ref().unwrap().starts_with("the bot is lost"));
}

#[test]
fn every_bot_wins_by_camera() {
    for settings in every_bot() {
        let game = small_game(Family::HuntAndKill, 3).jam_gps_after(Some(0));
        assert_eq!(play(settings.by_camera(), game).outcome, Some(Outcome::Won), "{settings:?}");
    }
}

#[test]
fn it_wins_by_camera_when_moves_drift_or_keys_are_lost() {
    let exact = Motion::EXACT;
    for motion in [Motion { drift: 0.1, ..exact }, Motion { lost_keys: 0.05, ..exact }] {
        let game = MazeGame::new(Family::HuntAndKill.generate(ROOMS, 4), motion, 4);
        let report = play(by_camera(), game.jam_gps_after(Some(0)));
        assert_eq!(report.outcome, Some(Outcome::Won), "{motion:?}");
    }
}

#[test]
fn a_black_wall_is_still_a_wall() {
    let blacken = |answer: String| {
        let mut parts = answer.split("\x1b[38;2;");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |so_far, part| {
            so_far + "\x1b[38;2;0;0;0m" + part.split_once('m').unwrap().1
        })
    };
    let mut bot = Bot::new(by_camera());
    play_through(&mut bot, small_game(Family::HuntAndKill, 1), usize::MAX, blacken);
    assert_eq!(bot.report().outcome, Some(Outcome::Won));
}

#[test]
fn an_ordinary_run_carries_on_by_camera_when_the_gps_fails() {
    for (settings, frames) in every_bot().into_iter().flat_map(|s| [(s, 1), (s, 60)]) {
        let mut bot = Bot::new(Settings { size: "40x30".parse().unwrap(), ..settings });
        testing::play(
            &mut bot,
            &mut small_game(Family::HuntAndKill, 1).jam_gps_after(Some(frames)),
        );
        assert_eq!(bot.report().outcome, Some(Outcome::Won), "{frames} {settings:?}");
        assert!(bot.mapper.goes_by_camera());
    }
}

#[test]
fn on_too_small_a_screen_a_failed_gps_ends_the_run_and_names_the_flag() {
    let game = small_game(Family::HuntAndKill, 1).jam_gps_after(Some(20));
    let report = play(Settings::default(), game);
    assert_eq!(report.outcome, Some(Outcome::BadScreen));
    assert!(report.reason.unwrap().contains("--camera-only"));
}
