use super::*;
use crate::conversation::{Marker, Traffic};
use crate::maze::bot::{Bot, Settings};
use crate::maze::geometry::Motion;
use crate::maze::sim::{Family, Layout, MazeGame};
use crate::recording::replay::tests::replay_to_the_end;
use crate::recording::{GameKind, Header};
use crate::testing::{answers, taped};
use crate::transport::memory::{Delays, play_over};

/// From the start the camera sees no floor to the west, so it takes (4,1) for (1,1).
const HOOK: &str = "
########
#..#S.E#
#.##.###
#....###
########";

fn output(game: &mut MazeGame, keys: &str) -> Vec<u8> {
    answers(game, &["19\n", "28\n", keys])
}

fn game() -> MazeGame {
    MazeGame::new(HOOK.parse::<Layout>().unwrap(), Motion::EXACT, 0)
}

/// A mapper that ignores the GPS and is told of the `noted` keys, while the game gets the `real`
/// ones.
fn by_camera(mut game: MazeGame, noted: &str, real: &str) -> Mapper {
    let mut mapper = Mapper::default();
    mapper.reader.ignores_gps = true;
    let output = output(&mut game, real);
    let mut unread = &output[..];
    while let Some(event) = mapper.next_event(&mut unread) {
        if matches!(event, ScreenEvent::Frame(_)) && mapper.counters.frames == 1 {
            mapper.sent(noted.as_bytes(), None);
        }
    }
    mapper
}

#[test]
fn a_position_is_known_from_an_ignored_gps_and_not_from_the_cameras_belief() {
    let ignoring = by_camera(game(), "www", "www");
    assert_eq!(ignoring.position(), Some(Cell::new(2, 1)));
    assert_eq!(ignoring.known_position(), Some(Cell::new(5, 1)));
    assert_eq!(by_camera(game().jam_gps_after(Some(0)), "www", "www").known_position(), None);
}

#[test]
fn the_win_moves_the_last_frame_into_the_games_coordinates() {
    let mapper = by_camera(game().jam_gps_after(Some(0)), "wwwwww", "wwwwww");
    assert!(mapper.has_won());
    assert_eq!(mapper.known_position(), Some(Cell::new(5, 1)));
    assert_eq!(mapper.frame().unwrap().pose.map(Pose::cell), Some(Cell::new(5, 1)));
    assert_eq!((mapper.trail().start(), mapper.trail().cells_walked), (Some(Cell::new(4, 1)), 2));
}

#[test]
fn a_win_that_the_pose_cannot_explain_adds_no_walk_and_no_position() {
    let hall: Layout = "#######\n#S...E#\n#######".parse().unwrap();
    let mut game = MazeGame::new(hall, Motion::EXACT, 0).jam_gps_after(Some(0));
    let mut mapper = Mapper::default();
    let output = [output(&mut game, ""), b"You saved Christmas\n".to_vec()].concat();
    let mut unread = &output[..];
    while mapper.next_event(&mut unread).is_some() {}
    assert!(mapper.has_won() && mapper.map().route(Cell::START, Cell::new(5, 1)).is_some());
    assert_eq!((mapper.trail().cells_walked, mapper.known_position()), (0, None));
}

#[test]
fn a_replay_has_the_map_of_a_bot_that_doubted_its_walls_and_the_true_last_position() {
    // No key is repeated. A bot may decide between that key's two frames, and a recording, which
    // has them in one read, cannot show so.
    let motion = Motion { drift: 0.2, lost_keys: 0.1, dropped_keys: 0.02, ..Motion::EXACT };
    let doubting_run = |seed| {
        let settings = Settings { seed, ..Settings::default().by_camera() };
        let header = Header::new(GameKind::Maze, Some(seed), serde_json::json!(settings));
        let mut game = MazeGame::new(Family::HuntAndKill.generate(8, seed), motion, seed);
        let mut bot = Bot::new(settings);
        let mut has_reopened = false;
        let file = taped("run.cast", &header, |mut tape| {
            let end = play_over(Delays::default(), &mut bot, &mut game, |time, it| {
                has_reopened |= matches!(it, Traffic::Marked(Marker::Reopened));
                tape.note(time, it);
            });
            tape.finish(end, &crate::testing::won());
        });
        (bot.mapper().has_won() && has_reopened).then_some((bot, file))
    };
    // About one run in twenty reopens a wall.
    let (bot, file) = (18..80).find_map(doubting_run).unwrap();
    let replay = replay_to_the_end(&file);
    let (live, replayed) = (bot.mapper(), replay.mapper());
    assert_eq!(replayed.counters, live.counters);
    assert!(replayed.map().grid() == live.map().grid());
    assert_eq!(replayed.trail().cells_walked, live.trail().cells_walked);
    assert_eq!(replayed.known_position().unwrap().chebyshev_distance(Cell::new(15, 15)), 1);
}

#[test]
fn only_a_capture_that_begins_with_keys_has_any_before_its_first_frame() {
    let keys_after = |mut shown: &[u8], write: &[u8]| {
        let mut mapper = Mapper::default();
        while mapper.next_event(&mut shown).is_some() {}
        mapper.sent(write, None);
        mapper.ledger().sent()
    };
    assert_eq!(keys_after(b"", b"wwdd"), 4);
    assert_eq!(keys_after(b"", b"19\n"), 0);
    assert_eq!(keys_after(b"$ ", b"ssh ada\r"), 0);
}

#[test]
fn a_mapper_with_no_map_has_no_wall_to_reopen() {
    assert!(!Mapper::default().reopen_the_way());
}
