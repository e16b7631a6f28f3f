use std::io::Cursor;

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::maze::geometry::Motion;
use crate::maze::sim::{Family, Layout, MazeGame};
use crate::recording::Recording;
use crate::testing::{answers, seeded, terminal_noise};
#[cfg(feature = "cli")]
use crate::view::{Scene, picture};

/// All that a built-in game of that screen size says to `keys`.
pub fn walk(size: &str, keys: &[u8]) -> Vec<u8> {
    walk_in(Family::default().generate(Family::ORIGINAL_ROOMS, 1), size, keys)
}

/// The same, along a corridor that is longer than the GPS box shows.
pub fn walk_a_corridor(size: &str, keys: &[u8]) -> Vec<u8> {
    let picture = "
#####################
#S..................#
#.#####.###########.#
#.#####.###########E#
#####################";
    walk_in(picture.parse().unwrap(), size, keys)
}

fn walk_in(layout: Layout, size: &str, keys: &[u8]) -> Vec<u8> {
    let (width, height) = size.split_once('x').unwrap();
    let mut game = MazeGame::new(layout, Motion::EXACT, 1);
    answers(&mut game, &[width.as_bytes(), height.as_bytes(), keys])
}

pub fn replay(file: &[u8]) -> Replay {
    Replay::new(Recording::open(Cursor::new(file.to_vec())).unwrap())
}

pub fn replay_to_the_end(file: &[u8]) -> Replay {
    let mut replay = replay(file);
    assert!(replay.by_ref().all(|frame| frame.is_ok()));
    replay
}

#[test]
fn a_dump_may_begin_and_end_mid_frame() {
    let output = walk("19x14", b"dddddddd");
    let starts = memchr::memmem::find_iter(&output, b"\x1b[2J").collect::<Vec<_>>();
    let replay = replay_to_the_end(&output[starts[1] + 100..starts[7] + 100]);
    assert_eq!(replay.mapper().counters.frames, 5);
    assert_eq!(replay.warnings(), ["it ends in the middle of a frame (after frame 5)"]);
}

#[test]
fn halves_of_two_frames_are_not_joined_across_damage() {
    let output = String::from_utf8(walk("19x14", b"ddd")).unwrap();
    let event = |line: &str| serde_json::json!([0, "o", line]).to_string();
    let mut lines: Vec<_> = output.split_inclusive('\n').map(event).collect();
    let middle_of_second = lines.len() - 2 * 14 - 7;
    lines.splice(middle_of_second..middle_of_second + 14, ["lost".to_owned()]);
    let replay = replay_to_the_end(format!("{{\"version\":2}}\n{}", lines.join("\n")).as_bytes());
    assert_eq!((replay.mapper().counters.frames, replay.warnings().len()), (2, 1));
}

#[test]
fn endless_output_without_a_frame_is_given_up_on() {
    let mut replay = Replay::new(Recording::open(std::io::repeat(0)).unwrap());
    assert!(replay.next().is_none());
    assert!(replay.warnings()[0].contains("limit of 32 MiB"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn damage_loses_no_frame_before_it_and_can_still_be_drawn(
        place: Index, noise in terminal_noise(), digits in prop::array::uniform2(0..999),
    ) {
        let output = walk("24x16", b"wwwwdddwwww");
        let (before, after) = output.split_at(place.index(output.len()));
        let jump = format!("pos: {:<3} {:<3}", digits[0], digits[1]);
        let after = String::from_utf8_lossy(after).replacen("pos: 01 01  ", &jump, 1);
        let run = replay_to_the_end(&[before, &noise, after.as_bytes()].concat()).record.mapper;
        prop_assert!(run.counters.frames as usize >= crate::testing::frames(before).len());
        #[cfg(feature = "cli")]
        if let Some(last) = Scene::of(&run, &Default::default()) {
            prop_assert!(picture::Animation::default().gif(&last).is_ok());
        }
    }
}
