//! What must hold for any input at all. Each of the targets calls one of these.

use std::io::Cursor;

use mazebot::conversation::{Conversation, Hangup};
use mazebot::{Bot, Outcome, Settings};
use mazebot::maze::geometry::Motion;
use mazebot::maze::sim::{Layout, MazeGame};
use mazebot::reaper::{self, Method, Solver};
use mazebot::recording::Recording;
use mazebot::recording::Replay;
use mazebot::screen::Screen;

/// The screen is the same however its bytes are split, and its text is harmless.
pub fn screen(bytes: &[u8]) {
    let (mut whole, mut split) = (Screen::default(), Screen::default());
    whole.feed(bytes);
    bytes.chunks(read_size(bytes)).for_each(|read| split.feed(read));
    assert_eq!(whole.pixels(0..64, 0..32), split.pixels(0..64, 0..32));
    assert_eq!(whole.text(), split.text());
    assert!(!whole.text().contains(|c: char| c.is_control() && c != '\n'));
}

/// Whatever the GPS boxes say, each bot does the same however they are split.
pub fn gps(bytes: &[u8]) {
    let settings = if bytes.len() % 4 == 0 { Settings::classic() } else { Settings::default() };
    let [whole, split] = [usize::MAX, read_size(bytes)].map(|read_size| {
        let mut bot = Bot::new(settings);
        let sent = converse(&mut bot, bytes, read_size);
        (sent, bot.report())
    });
    assert_eq!(whole, split);
}

/// Both solvers agree on whatever parses, and a game goes the same however it is split.
pub fn puzzle(bytes: &[u8]) {
    const LONGEST_GAME: usize = 600;
    let solver = |method| Solver { memory_mib: 4, ..Solver::new(method) };
    for puzzle in reaper::parse(&String::from_utf8_lossy(bytes)).map_while(Result::ok) {
        let moves = |method| solver(method).solve(&puzzle);
        if let (Ok(oracle), Ok(fast)) = (moves(Method::Bfs), moves(Method::Fast)) {
            assert_eq!(oracle, fast);
        }
    }
    let game = &bytes[..bytes.len().min(LONGEST_GAME)];
    let sent =
        |read_size| converse(&mut reaper::Player::new(solver(Method::Fast)), game, read_size);
    assert_eq!(sent(usize::MAX), sent(read_size(bytes)));
}

/// The bot escapes any map that loads, just if it has a way out.
pub fn map(bytes: &[u8]) {
    let Ok(layout) = Layout::read(bytes) else { return };
    let has_a_way_out = layout.as_map().route(layout.start(), layout.exit()).is_some();
    let mut bot =
        Bot::new(if bytes.len() % 4 == 0 { Settings::classic() } else { Settings::default() });
    mazebot::transport::memory::play_over(
        Default::default(),
        &mut bot,
        &mut MazeGame::new(layout, Motion::EXACT, 0),
        |_, _| {},
    );
    let outcome = bot.report().outcome;
    assert!(outcome == Some(Outcome::Won) || (!has_a_way_out && outcome == Some(Outcome::NoRoute)));
}

/// Any file is refused, or replays to its end.
pub fn recording(bytes: &[u8]) {
    let Ok(recording) = Recording::open(Cursor::new(bytes.to_vec())) else { return };
    let _ = Replay::new(recording).choose(None, |replay| {
        replay.record.bot().copied().into_iter().for_each(|bot| replay.verify(bot));
        replay.try_for_each(|frame| frame.map(drop))
    });
}

fn read_size(bytes: &[u8]) -> usize {
    1 + bytes.len() % 7
}

fn converse(player: &mut impl Conversation, bytes: &[u8], read_size: usize) -> Vec<u8> {
    bytes.chunks(read_size).for_each(|read| player.receive(read));
    player.hang_up(Hangup::Closed);
    player.take_reply()
}
