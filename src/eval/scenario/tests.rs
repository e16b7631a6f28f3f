//! Calibrations of recordings of the built-in game, whose true motion and poses are known.

use std::io::Cursor;
use std::time::Duration;

use serde_json::Value;

use super::*;
use crate::conversation::{Conversation, Game, Traffic};
use crate::maze::bot::{Bot, Settings};
use crate::maze::pilot::Params;
use crate::maze::sim::{Family, MazeGame};
use crate::recording::{GameKind, Header};
use crate::testing::taped;

const OTHER: Motion = Motion { stride: Stride { step: 0.2, turn: 0.3 }, ..Motion::EXACT };

/// A run of the classic bot.
struct Tape {
    cast: String,
    /// The server's side alone.
    dump: Vec<u8>,
    /// The views that the true poses give.
    views: Vec<(Silhouette, bool)>,
}

fn record(motion: Motion, rooms: i32, size: &str) -> Tape {
    let mut game = MazeGame::new(Family::Backtracker.generate(rooms, 1), motion, 1);
    let mut bot = Bot::new(Settings { size: size.parse().unwrap(), ..Settings::classic() });
    let header = Header::new(GameKind::Maze, None, Value::Null);
    let (mut dump, mut views, mut keys) = (Vec::new(), Vec::new(), Vec::new());
    let mut output = Vec::new();
    game.greet(&mut output);
    let cast = taped("run.cast", &header, |mut tape| {
        while !game.is_over() {
            tape.note(Duration::ZERO, Traffic::Received(&output));
            bot.receive(&output);
            dump.append(&mut output);
            let (mapper, pose) = (bot.mapper(), game.pose());
            let walls = mapper.chart.seen.as_ref().map(|seen| seen.camera.silhouette());
            views.extend(walls.zip(is_askew_to_the_left(pose, mapper.map())));
            if keys.is_empty() {
                keys = bot.take_reply();
                tape.note(Duration::ZERO, Traffic::Sent(&keys));
            }
            let mut unread = &keys[..];
            game.answer(&mut unread, &mut output);
            keys = unread.to_vec();
        }
        tape.finish(Duration::ZERO, &crate::testing::won());
    });
    let cast = String::from_utf8(cast).unwrap();
    Tape { cast, dump, views }
}

fn calibrate(bytes: impl Into<Vec<u8>>) -> Calibration {
    Calibration::read(Path::new("run.cast"), Cursor::new(bytes.into())).unwrap()
}

fn counts(params: &Params, views: &[(Silhouette, bool)]) -> [usize; 3] {
    let recording =
        Calibration { has_camera: true, askew_views: views.to_vec(), ..Default::default() };
    turn_counts(params, &[recording])
}

#[test]
fn step_turn_and_noise_are_recovered() {
    for motion in [OTHER, Motion { drift: 0.2, ..OTHER }, Motion { lost_keys: 0.1, ..OTHER }] {
        let found = calibrate(record(motion, 11, "20x50").cast).motion().unwrap();
        let off = |key| (found.stride.of(key) / motion.stride.of(key) - 1.0).abs();
        assert!(off(Key::Forward) < 0.03 && off(Key::Left) < 0.03, "{found:?}");
        assert!((found.drift - motion.drift).abs() < 0.06, "{found:?}");
        assert!((found.lost_keys - motion.lost_keys).abs() < 0.03, "{found:?}");
    }
}

#[test]
fn on_the_original_physics_the_motion_and_every_heading_are_exact() {
    let tape = record(Motion::EXACT, 7, "20x50");
    let (calibration, truth) = (calibrate(tape.cast), counts(&Params::PUBLISHED, &tape.views));
    assert_eq!(
        (calibration.motion(), counts(&Params::PUBLISHED, &calibration.askew_views)),
        (Ok(Motion::EXACT), truth)
    );
    assert!(truth[0] > 2 * truth[1] && truth[1] > 0, "{truth:?}");
    let timid = Params { dead_band: 0.9, ..Params::PUBLISHED };
    assert!(counts(&timid, &calibration.askew_views)[2] > tape.views.len() / 2);
}

#[test]
fn without_keys_there_is_no_motion_but_the_rule_is_still_scored() {
    let tape = record(OTHER, 6, "20x50");
    let calibration = calibrate(tape.dump);
    assert_eq!(calibration.motion(), Err(NO_KEYS));
    let [found, truth] = [
        counts(&Params::PUBLISHED, &calibration.askew_views),
        counts(&Params::PUBLISHED, &tape.views),
    ];
    let share = |[right, wrong, none]: [usize; 3]| right as f64 / (right + wrong + none) as f64;
    assert!((share(found) - share(truth)).abs() < 0.05, "{found:?} {truth:?}");
}

#[test]
fn a_recording_that_cannot_tell_says_why() {
    assert_eq!(calibrate(record(OTHER, 2, "20x50").cast).motion(), Err(TOO_SHORT));
    let drifting = Motion { drift: 0.2, ..OTHER };
    assert_eq!(calibrate(record(drifting, 6, "19x14").cast).motion(), Err(NO_CAMERA));
    let wrong_keys = record(OTHER, 6, "20x50").cast.replace("wwww\"]", "adsd\"]");
    assert_eq!(calibrate(wrong_keys).motion(), Err(UNEXPLAINED));
}

#[test]
fn the_round_trip_time_is_the_wait_for_a_batchs_first_frame() {
    let tape = record(Motion::EXACT, 4, "19x20");
    let mut lines: Vec<_> = tape.cast.lines().map(str::to_owned).collect();
    for index in 2..lines.len() {
        let interval = if lines[index - 1].contains(",\"i\",") { "[0.08," } else { "[0.003," };
        lines[index] = lines[index].replacen("[0.0,", interval, 1);
    }
    assert_eq!(
        (calibrate(lines.join("\n")).link.rtt_ms, calibrate(tape.dump).link.rtt_ms),
        (Some(80.0), None)
    );
}

#[test]
fn a_damaged_recording_counts_up_to_its_fault() {
    let cast = record(Motion::EXACT, 9, "19x28").cast;
    let mut lines: Vec<_> = cast.lines().collect();
    let place = lines.len() * 3 / 4;
    lines[place] = "[0.0, \"o\", \"cut";
    let calibration = calibrate(lines.join("\n"));
    assert!(
        calibration.to_string().contains(&format!("up to a fault (line {}", place + 1)),
        "{calibration}"
    );
    assert_eq!(calibration.motion(), Ok(Motion::EXACT));
}

#[test]
fn a_stranger_s_recording_tells_the_screen_and_the_size_of_the_maze() {
    let recording = calibrate(record(Motion::EXACT, 6, "19x28").dump);
    let classic = Scenario { bot: Settings::classic(), ..Scenario::default() };
    let Scenario { bot, rooms, link, .. } = classic.like(&[recording]);
    assert_eq!(bot, Settings { size: "19x28".parse().unwrap(), ..Settings::classic() });
    assert_eq!((rooms, link), (6, Delays::default()));
}

#[test]
fn recordings_are_weighed_by_length_unless_they_are_of_different_servers() {
    let of = |frames, motion| Calibration {
        frames,
        estimates: vec![motion; frames],
        turns: frames / 2,
        has_camera: true,
        ..Calibration::default()
    };
    let drifting = |drift| Motion { drift, ..OTHER };
    let recordings = [of(0, OTHER), of(100, drifting(0.1)), of(300, drifting(0.3))];
    assert_eq!(joint_motion(&recordings[..1]), None);
    assert_eq!(joint_motion(&recordings), Some(drifting(0.25)));
    let original = of(100, Motion::EXACT);
    assert_eq!(recordings.each_ref().map(|it| it.contradicts(&original)), [false, true, true]);
    assert!(!recordings[1].contradicts(&recordings[2]));
}
