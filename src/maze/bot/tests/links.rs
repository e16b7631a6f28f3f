//! Links that split, echo, pause, hold back, drop and double what they carry.

use std::time::Duration;

use super::*;
use crate::conversation::Traffic;
use crate::maze::geometry::Stride;
use crate::transport::memory::Delays;

/// A game behind a terminal, which echoes keys and ends lines with CRLF.
struct Terminal {
    game: MazeGame,
    /// Whether it holds keys back until their line ends.
    is_cooked: bool,
    line: Vec<u8>,
}

impl Terminal {
    fn show(bytes: &[u8], output: &mut Vec<u8>) {
        output.extend(str::from_utf8(bytes).unwrap().replace('\n', "\r\n").bytes());
    }
}

impl Game for Terminal {
    fn greet(&mut self, output: &mut Vec<u8>) {
        let mut banner = Vec::new();
        self.game.greet(&mut banner);
        Self::show(&banner, output);
    }

    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>) {
        Self::show(input, output);
        self.line.extend(std::mem::take(input));
        if !self.is_cooked || self.line.ends_with(b"\n") {
            let (line, mut answers) = (std::mem::take(&mut self.line), Vec::new());
            let mut keys = &line[..];
            while !keys.is_empty() {
                self.game.answer(&mut keys, &mut answers);
            }
            Self::show(&answers, output);
        }
    }

    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    fn time_limit(&self) -> Duration {
        self.game.time_limit()
    }
}

fn faulty_game(dropped_keys: f32, repeated_keys: f32, seed: u64) -> MazeGame {
    let motion = Motion { dropped_keys, repeated_keys, ..Motion::EXACT };
    MazeGame::new(Family::HuntAndKill.generate(ROOMS, seed), motion, seed)
}

#[test]
fn how_reads_are_split_changes_no_key() {
    for settings in every_bot() {
        let sent = [1, 7, usize::MAX].map(|read_size| {
            let game = MazeGame::new(Family::Halls.generate(5, 2), Motion::EXACT, 0);
            play_through(&mut Bot::new(settings), game, read_size, |answer| answer)
        });
        assert!(sent[0].len() > 30 && sent[0] == sent[1] && sent[1] == sent[2]);
    }
}

#[test]
fn a_terminal_that_waits_for_lines_costs_three_probes_and_one_that_echoes_none() {
    for (settings, is_cooked) in every_bot().into_iter().flat_map(|s| [(s, false), (s, true)]) {
        let game = || small_game(Family::HuntAndKill, 2);
        let mut bot = Bot::new(settings);
        let markers =
            testing::play(&mut bot, &mut Terminal { game: game(), is_cooked, line: Vec::new() });
        let report = bot.report();
        assert!(report.flag.is_some(), "{is_cooked} {settings:?} {report:?}");
        let probes = markers.iter().filter(|&marker| *marker == Marker::Quiet).count() as u64;
        assert_eq!(probes, if is_cooked { 3 } else { 0 });
        // Line ends count towards the link's trust, which may save the winning key's own trip.
        let direct = after_playing(settings, game()).mapper.ledger().writes();
        assert!(bot.mapper.ledger().writes() <= direct + probes);
    }
}

/// The moves that a bot sends to win over a link with `delays`, and the time that it takes.
fn moves_over(delays: Delays, settings: Settings) -> (Vec<u8>, Duration) {
    let (mut bot, mut moves) = (Bot::new(settings), Vec::new());
    // A pause in every batch would rightly lower a measured price.
    bot.fix_price(crate::maze::pilot::USUAL_PRICE);
    let mut game = small_game(Family::HuntAndKill, 4);
    let time = memory::play_over(delays, &mut bot, &mut game, |_, traffic| {
        if let Traffic::Sent(keys) = traffic {
            moves.extend(keys.iter().filter(|key| key.is_ascii_lowercase()));
        }
    });
    assert!(bot.report().flag.is_some(), "{delays:?} {settings:?}");
    (moves, time)
}

#[test]
fn a_pause_costs_its_own_length_and_no_move() {
    let clean = Delays { round_trip: Duration::from_millis(100), ..Delays::default() };
    for settings in every_bot().into_iter().chain([Settings::default().by_camera()]) {
        let (moves, time) = moves_over(clean, settings);
        for pause in [1, 20].map(Duration::from_secs) {
            let pausing = Delays { pause_every: 70.try_into().ok(), pause, ..clean };
            let (paused_moves, paused_time) = moves_over(pausing, settings);
            assert!(paused_moves == moves, "{pause:?} {settings:?}");
            let most_pauses = moves.len() as u32 / 60;
            assert!(paused_time > time + pause && paused_time <= time + pause * (most_pauses + 1));
        }
    }
}

/// All that a bot writes after the handshake, and whether it held its keys back in a silence.
fn writes_over(delays: Delays, bot: &mut Bot, mut game: MazeGame) -> (Vec<Vec<u8>>, bool) {
    let (mut writes, mut has_held) = (Vec::new(), false);
    memory::play_over(delays, bot, &mut game, |_, traffic| match traffic {
        Traffic::Sent(keys) => writes.push(keys.to_vec()),
        Traffic::Marked(Marker::Holding) => has_held = true,
        _ => {}
    });
    (writes.split_off(2), has_held)
}

#[test]
fn no_byte_follows_the_winning_key_through_a_stall_even_after_a_slow_first_answer() {
    let [first_pause, win_pause] = [1, 20].map(Duration::from_secs);
    for settings in every_bot().into_iter().chain([Settings::default().by_camera()]) {
        let (mut bot, game) = (Bot::new(settings), small_game(Family::HuntAndKill, 4));
        let (writes, has_held) =
            writes_over(Delays { first_pause, win_pause, ..Delays::default() }, &mut bot, game);
        assert!(has_held && bot.report().flag.is_some(), "{settings:?}");
        let line_ends = writes.iter().filter(|keys| keys.ends_with(b"\n"));
        assert!(line_ends.eq([b"\n"]), "{settings:?}");
    }
}

#[test]
fn the_last_resort_is_a_probe_which_the_simulated_link_punishes() {
    let stall = Delays { win_pause: Duration::from_secs(25), ..Delays::default() };
    let mut bot = Bot::new(Settings::default());
    let (writes, _) = writes_over(stall, &mut bot, small_game(Family::HuntAndKill, 4));
    assert_eq!(writes.last().unwrap(), b".");
    assert_eq!((bot.report().outcome, &bot.report().flag), (Some(Outcome::Closed), &None));
}

#[test]
fn a_transport_with_no_clock_sends_nothing_after_the_winning_key_for_24_silences() {
    let mut bot = Bot::new(Settings::default());
    let mut game = small_game(Family::HuntAndKill, 4);
    let mut output = Vec::new();
    game.greet(&mut output);
    while !game.is_over() {
        bot.receive(&std::mem::take(&mut output));
        let mut keys = &bot.take_reply()[..];
        assert!(!keys.is_empty());
        while !keys.is_empty() {
            game.answer(&mut keys, &mut output);
        }
    }
    let probes_after = |_: &u32| {
        bot.quiet();
        !bot.take_reply().is_empty()
    };
    assert_eq!((1..30).find(probes_after), Some(24));
}

#[test]
fn a_dropped_key_is_rarely_taken_for_the_win() {
    let motion = Motion { dropped_keys: 0.02, ..Motion::EXACT };
    let holds = (0..100).filter(|&seed| {
        let game = MazeGame::new(Family::HuntAndKill.generate(3, seed), motion, seed);
        writes_over(Delays::default(), &mut Bot::new(Settings::default()), game).1
    });
    // Only the loss of a step just beside the exit cannot be told from a win.
    let count = holds.count();
    assert!(count <= 5, "{count}");
}

#[test]
fn every_bot_wins_when_one_key_in_ten_is_dropped_or_doubled() {
    for (settings, seed) in every_bot().into_iter().zip(0..) {
        for (dropped, repeated) in [(0.1, 0.0), (0.0, 0.1), (0.1, 0.1)] {
            let report = play(settings, faulty_game(dropped, repeated, seed));
            assert_eq!(report.outcome, Some(Outcome::Won), "{dropped} {repeated} {settings:?}");
        }
    }
}

#[test]
fn the_shares_of_dropped_and_doubled_keys_are_learned_with_the_particle_filter_too() {
    for drift in [0.0, 0.1] {
        let motion = Motion { drift, dropped_keys: 0.03, repeated_keys: 0.06, ..Motion::EXACT };
        let mut bot = Bot::new(Settings::default());
        testing::play(&mut bot, &mut MazeGame::new(Family::Backtracker.generate(15, 1), motion, 1));
        let found = bot.mapper.tracker().motion();
        assert!((0.015..0.045).contains(&found.dropped_keys), "{found:?}");
        assert!((0.04..0.08).contains(&found.repeated_keys), "{found:?}");
    }
}

#[test]
fn no_key_follows_the_winning_one_even_with_long_steps_that_drift() {
    let stride = Stride { step: 0.4, ..Stride::ORIGINAL };
    for seed in 0..30 {
        let motion = Motion { stride, drift: 0.1, ..Motion::EXACT };
        let mut bot = Bot::new(Settings::default());
        testing::play(&mut bot, &mut MazeGame::new(Family::Halls.generate(4, seed), motion, seed));
        // The first frame has no key, and the winning key no frame.
        assert_eq!(bot.report().keys, bot.mapper.counters.frames, "{seed}");
    }
}

#[test]
fn reckoning_is_exact_again_after_a_dropped_or_doubled_key() {
    for (dropped, repeated) in [(0.005, 0.0), (0.0, 0.005)] {
        let mut recoveries = 0;
        for seed in 0..6 {
            let mut bot = Bot::new(Settings::default());
            testing::play(&mut bot, &mut faulty_game(dropped, repeated, seed));
            assert_eq!(bot.report().outcome, Some(Outcome::Won));
            assert!(bot.mapper.tracker().is_exact(), "{dropped} {repeated} {seed}");
            recoveries += bot.mapper.ledger().recoveries;
        }
        assert!(recoveries > 0, "no key went wrong");
    }
}

#[test]
fn it_says_what_it_awaits() {
    let (mut bot, mut game) = (Bot::new(Settings::default()), small_game(Family::Halls, 0));
    let (mut output, mut awaited) = (Vec::new(), Vec::new());
    game.greet(&mut output);
    for _ in 0..4 {
        awaited.push(bot.awaited());
        bot.receive(&std::mem::take(&mut output));
        game.answer(&mut &bot.take_reply()[..], &mut output);
    }
    let prompts = ["the `width:` prompt", "the `height:` prompt"];
    assert_eq!(awaited, [prompts, ["the first frame", "frame 2"]].concat());
}
