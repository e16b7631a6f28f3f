//! The price of a wait on simulated links, and the blind keys that it buys.

use std::time::Duration;

use super::*;
use crate::conversation::{Reason, Traffic};
use crate::maze::geometry::Cell;
use crate::maze::pilot::Params;
use crate::maze::sim::Layout;
use crate::transport::memory::Delays;

/// What a won game came to.
#[derive(Default)]
struct Played {
    recoveries: u64,
    seconds: f64,
    prices: Vec<u32>,
    /// Each write, and after how many keys it went blind.
    writes: Vec<(Vec<u8>, Option<usize>)>,
}

impl Played {
    fn blind_keys(&self) -> usize {
        self.writes.iter().filter_map(|(keys, known)| Some(keys.len() - (*known)?)).sum()
    }
}

fn link(round_trip_ms: u64, mbits: Option<f64>) -> Delays {
    Delays { round_trip: Duration::from_millis(round_trip_ms), mbits, ..Delays::default() }
}

fn maze(seed: u64) -> Layout {
    Family::HuntAndKill.generate(20, seed)
}

fn with(params: Params) -> Settings {
    Settings { params, ..Settings::default() }
}

fn priced(keys: f64) -> Settings {
    with(Params { keys_per_wait: Some(keys), ..Params::default() })
}

fn play_on(delays: Delays, settings: Settings, layout: Layout) -> Played {
    let (mut bot, mut game) = (Bot::new(settings), MazeGame::new(layout, Motion::EXACT, 0));
    let (mut played, mut blind_after) = (Played::default(), None);
    let time = memory::play_over(delays, &mut bot, &mut game, |_, traffic| match traffic {
        Traffic::Marked(Marker::Price(keys)) => played.prices.push(*keys),
        Traffic::Marked(Marker::Blind(keys)) => blind_after = Some(*keys),
        Traffic::Sent(keys) => played.writes.push((keys.to_vec(), blind_after.take())),
        _ => {}
    });
    assert!(bot.report().flag.is_some(), "{:?}", bot.report());
    assert_eq!(bot.mapper().trail().circles(), None);
    let recoveries = bot.mapper().ledger().recoveries;
    Played { recoveries, seconds: time.as_secs_f64(), ..played }
}

#[test]
fn dear_waits_buy_blind_keys_that_save_time_and_need_no_recovery() {
    let (mut usual, mut measured) = (0.0, 0.0);
    for seed in 0..4 {
        let played = play_on(link(100, None), Settings::default(), maze(seed));
        assert!(played.prices.iter().all(|keys| (1000..=2000).contains(keys)));
        assert!(played.blind_keys() > 0 && played.recoveries == 0);
        measured += played.seconds;
        usual += play_on(link(100, None), priced(16.0), maze(seed)).seconds;
    }
    assert!(measured < 0.85 * usual, "{measured} {usual}");
}

#[test]
fn a_quick_link_a_narrow_one_and_a_given_price_get_the_usual_keys() {
    let usual = play_on(Delays::default(), priced(16.0), maze(1)).writes;
    let without_blind_keys = with(Params { most_blind_keys: 0, ..Params::default() });
    for (delays, settings, has_prices) in [
        (link(4, None), Settings::default(), false),
        (link(30, Some(1.0)), Settings::default(), true),
        (link(100, None), priced(16.0), false),
        (link(100, None), without_blind_keys, true),
    ] {
        let played = play_on(delays, settings, maze(1));
        assert!(played.writes == usual, "{delays}");
        assert_eq!(!played.prices.is_empty(), has_prices, "{delays}");
    }
}

#[test]
fn no_blind_key_is_sent_in_a_hall_or_by_camera() {
    let floor = format!("#{}#\n", ".".repeat(40));
    let (wall, inner) = ("#".repeat(42), ".".repeat(39));
    let hall = format!("{wall}\n#S{inner}#\n{}#{inner}E#\n{wall}", floor.repeat(38));
    assert_eq!(play_on(Delays::default(), priced(2000.0), hall.parse().unwrap()).blind_keys(), 0);
    let small = Family::HuntAndKill.generate(ROOMS, 1);
    assert_eq!(play_on(Delays::default(), priced(2000.0).by_camera(), small).blind_keys(), 0);
}

#[test]
fn blind_keys_have_their_own_reason_and_could_not_win_with_every_wall_gone() {
    for seed in 0..10 {
        let (mut bot, mut game) = (Bot::new(priced(10_000.0)), small_game(Family::Braided, seed));
        let mut output = Vec::new();
        game.greet(&mut output);
        // The cell where the present blind keys began, and their steps so far.
        let (mut edge, mut steps, mut blind_frames) = (Cell::START, 0, 0);
        while !output.is_empty() {
            let mut unread = &output[..];
            while let Some(frame) = bot.next_frame(&mut unread).cloned() {
                if frame.reason == Some(Reason::Blind) {
                    steps += i32::from(!frame.action().unwrap().is_turn());
                    blind_frames += 1;
                    assert!(steps / 4 < edge.chebyshev_distance(bot.mapper().map().exit()) - 1);
                } else {
                    (edge, steps) = (frame.position().unwrap(), 0);
                }
            }
            output.clear();
            let reply = bot.take_reply();
            let mut input = &reply[..];
            while !input.is_empty() {
                assert!(!game.is_over(), "a key followed the winning one");
                game.answer(&mut input, &mut output);
            }
        }
        assert!(blind_frames > 0 && bot.report().outcome == Some(Outcome::Won), "{seed}");
    }
}
