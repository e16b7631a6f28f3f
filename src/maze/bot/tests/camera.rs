//! Runs in which the GPS is ignored, or fails on the way.

use super::*;
use crate::maze::geometry::Cell;
use crate::maze::map::Terrain;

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
fn the_camera_s_map_of_an_exact_game_has_no_wrong_cell() {
    for family in [Family::HuntAndKill, Family::Braided, Family::Halls] {
        let (mut bot, layout) = (Bot::new(by_camera()), family.generate(ROOMS, 2));
        memory::play(&mut bot, &mut small_game(family, 2).jam_gps_after(Some(0)));
        assert_eq!(bot.report().outcome, Some(Outcome::Won), "{family:?}");
        let is_wrong = |&cell: &Cell| match bot.mapper.map().terrain(cell) {
            Terrain::Unknown => false,
            terrain => (terrain == Terrain::Wall) != layout.is_wall(cell),
        };
        assert_eq!(bot.mapper.map().grid().cells().find(is_wrong), None, "{family:?}");
    }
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
        memory::play(&mut bot, &mut small_game(Family::HuntAndKill, 1).jam_gps_after(Some(frames)));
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
