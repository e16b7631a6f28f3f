//! The bot and the built-in game, paired in memory.

mod camera;
mod links;
mod mazes;
mod prices;
mod screens;

use super::*;
use crate::conversation::{Conversation, Game, Hangup, Marker, Outcome, Phase, Report};
use crate::maze::explore::{Explorer, ExplorerKind};
use crate::maze::geometry::Motion;
use crate::maze::pilot::PilotKind;
use crate::maze::sim::{Family, MazeGame};
use crate::testing;
use crate::transport::memory;

const ROOMS: i32 = 9;

fn every_bot() -> [Settings; 4] {
    let drunk = Settings { pilot: PilotKind::Drunk, ..Settings::default() };
    let tremaux = Settings { explorer: ExplorerKind::Tremaux, ..Settings::default() };
    [Settings::default(), Settings::classic(), drunk, tremaux]
}

fn small_game(family: Family, seed: u64) -> MazeGame {
    MazeGame::new(family.generate(ROOMS, seed), Motion::EXACT, seed)
}

fn play(settings: Settings, game: impl Game) -> Report {
    after_playing(settings, game).report()
}

fn after_playing(settings: Settings, mut game: impl Game) -> Bot {
    let mut bot = Bot::new(settings);
    testing::play(&mut bot, &mut game);
    bot
}

/// Plays with each of the server's answers passed through `tamper`, and returns what was sent.
fn play_through(
    bot: &mut Bot,
    mut game: MazeGame,
    read_size: usize,
    mut tamper: impl FnMut(String) -> String,
) -> Vec<u8> {
    let (mut sent, mut output) = (Vec::new(), Vec::new());
    game.greet(&mut output);
    while !output.is_empty() {
        output.chunks(read_size).for_each(|read| bot.receive(read));
        output.clear();
        let reply = bot.take_reply();
        let mut input = &reply[..];
        while !input.is_empty() && !game.is_over() {
            let mut answer = Vec::new();
            game.answer(&mut input, &mut answer);
            output.extend(tamper(String::from_utf8(answer).unwrap()).bytes());
        }
        sent.extend(reply);
    }
    bot.hang_up(Hangup::Closed);
    sent
}

fn tampered(tamper: impl FnMut(String) -> String) -> Report {
    let mut bot = Bot::new(Settings::default());
    play_through(&mut bot, small_game(Family::HuntAndKill, 1), usize::MAX, tamper);
    bot.report()
}
