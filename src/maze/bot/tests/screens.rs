//! Screens that are odd, damaged, or not this game's.

use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::rng::{Rng, seeded_rng};
use crate::testing::{seeded, terminal_noise};

#[test]
fn every_screen_size_will_do() {
    for size in ["19x14", "20x14", "32x14", "33x14", "19x15", "19x57", "211x14", "211x57"] {
        for settings in every_bot() {
            let settings = Settings { size: size.parse().unwrap(), ..settings };
            let game = MazeGame::new(Family::HuntAndKill.generate(4, 3), Motion::EXACT, 0);
            assert_eq!(play(settings, game).outcome, Some(Outcome::Won), "{settings:?}");
        }
    }
}

#[test]
fn a_banner_that_clears_the_screen_changes_no_key() {
    let sent = ["", "\x1b[2JWelcome: come in\n\n"].map(|banner| {
        let mut bot = Bot::new(Settings::default());
        bot.receive(banner.as_bytes());
        play_through(&mut bot, small_game(Family::HuntAndKill, 1), usize::MAX, |answer| answer)
    });
    assert!(sent[0].len() > 30 && sent[0] == sent[1]);
}

#[test]
fn a_win_stands_whatever_becomes_of_the_flag() {
    for (ending, flag) in [("", None), ("cat: no such file\n", None), ("\r\nF{x}", Some("F{x}"))] {
        let report = tampered(|answer| match answer.split_once("MAZEBOT") {
            Some((message, _)) => format!("{message}{ending}"),
            None => answer,
        });
        assert_eq!((report.outcome, report.flag.as_deref()), (Some(Outcome::Won), flag));
    }
}

#[test]
fn glitches_in_the_gps_box_cost_keys_and_not_the_run() {
    for (good, bad) in [("pos: 0", "pos: 5"), ("█", " "), ("pos:", "p?s:"), ("end: 1", "end: 0")]
    {
        let mut frames = 0;
        let report = tampered(|answer| {
            frames += 1;
            if frames % 13 == 0 { answer.replace(good, bad) } else { answer }
        });
        assert_eq!(report.outcome, Some(Outcome::Won), "{bad}");
    }
}

#[test]
fn a_screen_that_cannot_be_believed_is_named() {
    let mut first_frame = None;
    let frozen = tampered(|answer| {
        if answer.starts_with("height") {
            answer
        } else {
            first_frame.get_or_insert(answer).clone()
        }
    });
    assert_eq!(frozen.outcome, Some(Outcome::BadScreen));
    let unreadable = tampered(|answer| answer.replace("pos:", "loc:"));
    assert_eq!(unreadable.reason.unwrap(), "the frames hold no GPS box that can be read");
}

#[test]
fn another_kind_of_server_is_named_and_a_banner_cut_short_is_not() {
    for (said, outcome) in [
        ("SSH-2.0-other\r\n", Outcome::BadScreen),
        ("width: height: Goodbye\nand good luck\n", Outcome::BadScreen),
        ("width: height: error\nwidth: ", Outcome::BadScreen),
        ("▄▄▄\n██", Outcome::Closed),
        ("width: height: \x1b[2J[ SANTA CAM ] @@mm\nmmee\n", Outcome::Closed),
    ] {
        let mut bot = Bot::new(Settings::default());
        bot.receive(said.as_bytes());
        bot.hang_up(Hangup::Closed);
        assert_eq!(bot.report().outcome, Some(outcome), "{said}");
    }
}

#[test]
fn a_winning_message_with_no_frame_before_it_is_no_win() {
    let mut bot = Bot::new(Settings::default());
    bot.receive(b"width: height: You saved Christmas, here is your reward:\nF{x}\n");
    bot.hang_up(Hangup::Closed);
    assert!(bot.report().outcome != Some(Outcome::Won) && bot.report().flag.is_none());
}

/// Well-formed GPS boxes of a world with no outer wall, whose player heeds neither keys nor walls.
fn arbitrary_boxes(mut rng: Rng) -> impl Iterator<Item = String> {
    let density = rng.random_range(0.0..0.7);
    let mut walls: [[bool; 24]; 24] =
        [[(); 24]; 24].map(|row| row.map(|()| rng.random_bool(density)));
    let [mut x, mut y, exit_x, exit_y] = [(); 4].map(|()| rng.random_range(0..12_i32));
    std::iter::repeat_with(move || {
        let reach = if rng.random_bool(0.02) { 9 } else { 1 };
        [x, y] = [x, y].map(|at| (at + rng.random_range(-reach..=reach)).clamp(0, 23));
        walls[y as usize][x as usize] = false;
        let is_wall = |x: i32, y: i32| {
            walls.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&true)
        };
        let arrow = ['>', 'v', '<', '^'][rng.random_range(0..4)];
        let glyph = |column, row| match [row - 1, row, row + 1].map(|row| is_wall(column, row)) {
            _ if (column, row) == (x, y) => arrow,
            [_, false, _] => ' ',
            [false, ..] => '▄',
            [.., false] => '▀',
            _ => '█',
        };
        let mut rows = vec!["[ GPS ]".to_owned(), String::new()];
        rows.extend((y - 3..=y + 3).map(|row| (x - 7..x + 7).map(|x| glyph(x, row)).collect()));
        rows.extend([
            String::new(),
            format!("pos: {x:02} {y:02}"),
            format!("end: {exit_x:02} {exit_y:02}"),
        ]);
        let rows = String::from_iter(rows.iter().map(|row| format!(" | {row:<14} |\n")));
        format!(" +----------------+\n{rows} +----------------+\n")
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn noise_in_any_frame_never_closes_the_route(noise in terminal_noise(), frame in 0..60, at: usize) {
        let mut frames = 0;
        let report = tampered(|mut answer| {
            frames += 1;
            if frames == frame {
                let at = answer.floor_char_boundary(at % answer.len());
                answer.insert_str(at, &String::from_utf8_lossy(&noise));
            }
            answer
        });
        // Noise may hide a frame's end, but it changes no wall.
        prop_assert!(report.outcome != Some(Outcome::NoRoute) && report.keys < 20_000, "{report:?}");
    }

    #[test]
    fn no_well_formed_frame_makes_any_bot_panic(seed: u64) {
        for settings in every_bot() {
            let size = "19x20".parse().unwrap();
            let (mut bot, mut boxes) = (Bot::new(Settings { size, ..settings }), arbitrary_boxes(seeded_rng(seed, "boxes")));
            let mut frames = 0;
            // The views come from a real game, and have nothing to do with the boxes below them.
            play_through(&mut bot, small_game(Family::Halls, seed), usize::MAX, |answer| {
                frames += 1;
                match answer.split_inclusive('\n').take(6).collect() {
                    _ if frames > 120 => String::new(),
                    view if answer.contains("pos:") => [view, boxes.next().unwrap()].concat(),
                    _ => answer,
                }
            });
            // Each box was read as a frame, so the bot did meet them.
            prop_assert!(bot.mapper.counters.frames > 0 && bot.mapper.counters.garbled == 0);
        }
    }
}
