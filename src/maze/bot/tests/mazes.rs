//! Mazes of every kind, on a perfect link.

use super::*;
use crate::maze::explore::Leg;
use crate::maze::geometry::{Cell, Key, Stride};
use crate::maze::map::Map;
use crate::maze::sim::Layout;

/// The way out leads through a gap in each of the four diagonal directions.
const GAPS: &str = "\
###########
#S.########
###..######
####.#...##
####..##.##
#########.#
#####E###.#
######...##
###########";

#[test]
fn every_bot_escapes_every_family_with_no_key_past_the_winning_one() {
    for settings in every_bot() {
        for (&family, seed) in <Family as strum::VariantArray>::VARIANTS.iter().cycle().zip(0..10) {
            let (mut bot, mut frames) = (Bot::new(settings), 0);
            play_through(&mut bot, small_game(family, seed), usize::MAX, |answer| {
                frames += u64::from(answer.starts_with("\x1b[2J"));
                answer
            });
            // The first frame is free, and the winning key draws none.
            assert_eq!(bot.report().keys, frames);
            assert_eq!(bot.report().outcome, Some(Outcome::Won), "{family:?} {seed} {settings:?}");
            assert!(bot.report().flag.as_ref().unwrap().starts_with("MAZEBOT{"));
            assert_eq!(
                bot.mapper.trail().head(),
                Some(crate::Cell::new(2 * ROOMS - 1, 2 * ROOMS - 1))
            );
        }
    }
}

#[test]
fn an_exit_that_is_walled_in_means_no_route() {
    for (&family, settings) in
        <Family as strum::VariantArray>::VARIANTS.iter().flat_map(|f| every_bot().map(|s| (f, s)))
    {
        let walled = family.generate(ROOMS, 5).with_the_exit_walled_in();
        let report = play(settings, MazeGame::new(walled, Motion::EXACT, 0));
        assert_eq!(report.outcome, Some(Outcome::NoRoute), "{family:?} {settings:?}");
    }
}

#[test]
fn the_bot_finishes_what_a_person_began() {
    let (mut bot, mut game) = (Bot::new(Settings::default()), small_game(Family::Halls, 4));
    bot.set_autopilot(false);
    let mut output = Vec::new();
    game.greet(&mut output);
    let mut by_hand = "wwwdddwwwwwwaawwwwssd".bytes().filter_map(Key::from_byte);
    while bot.phase() != Phase::Over {
        assert!(!output.is_empty(), "neither side has anything to say");
        bot.receive(&std::mem::take(&mut output));
        if bot.mapper.position().is_some() && !bot.has_autopilot() {
            match by_hand.next() {
                Some(key) => bot.press(key),
                None => bot.set_autopilot(true),
            }
        }
        let reply = bot.take_reply();
        let mut input = &reply[..];
        while !input.is_empty() {
            game.answer(&mut input, &mut output);
        }
    }
    assert_eq!(bot.report().outcome, Some(Outcome::Won));
}

#[test]
fn every_bot_slips_through_diagonal_gaps_whatever_the_stride() {
    for settings in every_bot() {
        for (step, turn) in [(0.25, 0.25), (0.1, 0.1), (0.4, 0.1), (0.1, 0.5), (0.4, 0.5)] {
            let motion = Motion { stride: Stride { step, turn }, ..Motion::EXACT };
            let report = play(settings, MazeGame::new(GAPS.parse::<Layout>().unwrap(), motion, 0));
            assert_eq!(report.outcome, Some(Outcome::Won), "{step} {turn} {settings:?} {report:?}");
        }
    }
}

#[test]
fn the_published_press_counts_give_way_on_a_game_that_they_do_not_suit() {
    let size = Settings::default().size;
    for (step, turn, seed) in
        [(0.25, 0.35, 10), (0.4, 0.5, 6), (0.17, 0.5, 9), (0.1, 0.5, 8), (0.1, 0.1, 0)]
    {
        let motion = Motion { stride: Stride { step, turn }, ..Motion::EXACT };
        let game = MazeGame::new(Family::HuntAndKill.generate(12, seed), motion, seed);
        let report = play(Settings { size, seed, ..Settings::classic() }, game);
        assert_eq!(report.outcome, Some(Outcome::Won), "{step} {turn} {report:?}");
    }
}

#[test]
fn on_a_screen_with_no_camera_the_gps_is_enough_to_plan_for_drift_and_lost_keys() {
    let settings = Settings { size: "19x14".parse().unwrap(), ..Settings::default() };
    let motion = Motion { drift: 0.1, lost_keys: 0.05, ..Motion::EXACT };
    let bot =
        after_playing(settings, MazeGame::new(Family::HuntAndKill.generate(15, 1), motion, 1));
    let (round_trips, cells) = (bot.mapper.ledger().writes(), bot.mapper.trail().cells_walked);
    assert!(bot.report().flag.is_some() && 2 * round_trips < cells, "{round_trips} {cells}");
}

#[test]
fn a_gap_that_does_not_give_way_is_named() {
    let layout: Layout = "####\n#S##\n##E#\n####".parse().unwrap();
    let game = MazeGame::new(layout, Motion { lost_keys: 1.0, ..Motion::EXACT }, 0);
    let reason = play(Settings::default(), game).reason.unwrap();
    assert!(reason.contains("diagonal gap from (1,1) to (2,2)"), "{reason}");
}

#[test]
fn an_explorer_that_gives_up_gets_no_help() {
    struct Quitter;
    impl Explorer for Quitter {
        fn next_leg(&mut self, _: Cell, _: &mut Map) -> Option<Leg> {
            None
        }
    }
    let mut bot = Bot::new(Settings::default()).with_explorer(Quitter);
    testing::play(&mut bot, &mut small_game(Family::Halls, 0));
    assert_eq!((bot.report().outcome, bot.report().keys), (Some(Outcome::NoRoute), 0));
}
