//! Links that split, echo, hold back, drop and double what they carry.

use std::time::Duration;

use super::*;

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
fn a_terminal_in_between_costs_one_round_trip_at_most() {
    for (settings, is_cooked) in every_bot().into_iter().flat_map(|s| [(s, false), (s, true)]) {
        let game = || small_game(Family::HuntAndKill, 2);
        let report = play(settings, Terminal { game: game(), is_cooked, line: Vec::new() });
        assert!(report.flag.is_some(), "{is_cooked} {settings:?} {report:?}");
        assert_eq!(report.round_trips, play(settings, game()).round_trips + u64::from(is_cooked));
    }
}

#[test]
fn every_bot_wins_when_one_key_in_fifty_is_dropped_or_doubled() {
    for (settings, seed) in every_bot().into_iter().zip(0..) {
        for (dropped, repeated) in [(0.02, 0.0), (0.0, 0.02), (0.02, 0.02)] {
            let report = play(settings, faulty_game(dropped, repeated, seed));
            assert_eq!(report.outcome, Some(Outcome::Won), "{dropped} {repeated} {settings:?}");
        }
    }
}

#[test]
fn reckoning_is_exact_again_after_a_dropped_or_doubled_key() {
    for (dropped, repeated) in [(0.005, 0.0), (0.0, 0.005)] {
        let mut recoveries = 0;
        for seed in 0..6 {
            let mut bot = Bot::new(Settings::default());
            memory::play(&mut bot, &mut faulty_game(dropped, repeated, seed));
            assert_eq!(bot.report().outcome, Some(Outcome::Won));
            assert!(bot.mapper.tracker().is_exact(), "{dropped} {repeated} {seed}");
            recoveries += bot.report().recoveries;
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
        awaited.extend(bot.awaiting());
        bot.receive(&std::mem::take(&mut output));
        game.answer(&mut &bot.take_reply()[..], &mut output);
    }
    let prompts = ["the `width:` prompt", "the `height:` prompt"];
    assert_eq!(awaited, [prompts, ["the first frame", "frame 2"]].concat());
}
