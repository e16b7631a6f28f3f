//! The server's side of MazeReaper, in the original's wire format.

use std::io::BufRead;
use std::time::Duration;

use super::families::PuzzleFamily;
use super::puzzle::Puzzle;
use super::solve::{Method, Solver};
use crate::conversation::Game;

/// As in the original.
pub(super) const ROUNDS: u32 = 50;
const MOST_ROOMS: u32 = 200;
const MOST_KEYS: u32 = 20;
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// What the referee may use on one puzzle.
const REFEREE_MIB: u32 = 64;

/// Clients wait for its last line, as for the other prompts, so those are the original's exactly.
const BANNER: &str = r"
   ,--------.
  /  ,----.  \      M A Z E   R E A P E R
  `-'      \ |      a practice game from mazebot
           | |
           |_|      Fifty mazes lie between you and the flag.

 Each maze:   rooms, corridors, keys, doors (how many of each)
 Then:        the start room and the exit room
 Corridors:   two rooms, one move apart
 Keys:        a room and a letter, a to z
 Doors:       a room and a letter, A to Z; no entry without the key
 You reply:   the fewest moves to the exit, or -1 if there is no way

 [+] Type 'start' for try to runaway:";

/// The built-in game. Its seed chooses its rounds.
pub struct ReaperGame {
    seed: u64,
    /// 0 during the banner, and one past the last after a win.
    round: u32,
    /// What the client must type next, or `None` once the game is over.
    expected: Option<String>,
    typed: Vec<u8>,
}

impl ReaperGame {
    /// A game that has yet to greet its client.
    pub fn new(seed: u64) -> Self {
        Self { seed, round: 0, expected: Some("start".into()), typed: Vec::new() }
    }

    /// What a client gets for winning.
    pub fn flag(&self) -> String {
        format!("MAZEBOT{{outran_the_reaper_with_seed_{}}}", self.seed)
    }

    /// The rounds that the client has won, and how many there are.
    pub fn score(&self) -> (u32, u32) {
        (self.round.saturating_sub(1), ROUNDS)
    }

    fn go_on(&mut self) -> String {
        let praise = if self.round == 0 { "Run!" } else { "Correct!" };
        self.round += 1;
        if self.round > ROUNDS {
            self.expected = None;
            return format!(" [+] {praise}\n\n [+] Nice, the flag is:\n{}\n", self.flag());
        }
        let (puzzle, right) = question(self.seed, self.round, REFEREE_MIB);
        self.expected = Some(right.to_string());
        format!(" [+] {praise}\n\n [+] Challenge {}:\n{puzzle}\nThe answer is:", self.round)
    }
}

/// A round's puzzle and its answer. The BFS referees, so that a game checks the default solver.
/// A puzzle that is too large for it is not asked: the next one is drawn.
fn question(seed: u64, round: u32, referee_mib: u32) -> (Puzzle, i64) {
    let rooms = (MOST_ROOMS * round / ROUNDS).max(PuzzleFamily::ROOMS_PER_KEY + round);
    let keys = (MOST_KEYS * round).div_ceil(ROUNDS) as usize;
    let puzzle = PuzzleFamily::Random.generate(rooms, keys, seed);
    let referee = Solver { memory_mib: referee_mib, ..Solver::new(Method::Bfs) };
    match referee.solve(&puzzle) {
        Ok(answer) => (puzzle, answer),
        Err(_) => question(seed.wrapping_add(1), round, referee_mib),
    }
}

impl Game for ReaperGame {
    fn greet(&mut self, output: &mut Vec<u8>) {
        output.extend(BANNER.bytes());
    }

    /// Some clients send no line end, so a reply is judged as soon as a read ends with it right,
    /// or past saving.
    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>) {
        input.read_until(b'\n', &mut self.typed).expect("a slice can be read");
        let Some(expected) = &self.expected else { return };
        let typed = self.typed.trim_ascii_start();
        let words = if typed.trim_ascii_end() == expected.as_bytes() {
            self.go_on()
        } else if typed.is_empty() {
            String::new()
        } else if expected.as_bytes().starts_with(typed) {
            return;
        } else {
            let right = self.expected.take().unwrap_or_default();
            format!(" [-] Wrong, it was {right}. The reaper has you.\n")
        };
        self.typed.clear();
        output.extend(words.bytes());
    }

    fn is_over(&self) -> bool {
        self.expected.is_none()
    }

    fn time_limit(&self) -> Duration {
        TIME_LIMIT
    }

    fn time_up(&mut self, output: &mut Vec<u8>) {
        output.extend(b"\n [-] Time over. The reaper has you.\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conversation::{Conversation, Outcome};
    use crate::reaper::Player;
    use crate::testing::play;

    fn say(game: &mut ReaperGame, words: &str) -> String {
        let (mut input, mut output) = (words.as_bytes(), Vec::new());
        while !input.is_empty() {
            game.answer(&mut input, &mut output);
        }
        String::from_utf8(output).unwrap()
    }

    #[test]
    fn the_player_wins_all_fifty_rounds() {
        for seed in 0..4 {
            let (mut player, mut game) = (Player::default(), ReaperGame::new(seed));
            play(&mut player, &mut game);
            let report = player.report();
            assert_eq!((report.outcome, player.rounds), (Some(Outcome::Won), 50));
            assert_eq!(report.flag, Some(game.flag()));
        }
    }

    #[test]
    fn the_rounds_grow_to_full_size_and_some_have_no_way_out() {
        let puzzles: Vec<_> = (1..=ROUNDS).map(|round| question(1, round, REFEREE_MIB).0).collect();
        assert!(puzzles.is_sorted_by_key(|puzzle| (puzzle.rooms, puzzle.keys.len())));
        assert_eq!((puzzles[49].rooms, puzzles[49].keys.len()), (200, 20));
        let unsolvable = puzzles.iter().filter(|puzzle| Solver::default().solve(puzzle) == Ok(-1));
        assert!((5..30).contains(&unsolvable.count()));
    }

    #[test]
    fn a_puzzle_that_the_referee_cannot_solve_is_not_asked() {
        let referee = Solver { memory_mib: 1, ..Solver::new(Method::Bfs) };
        let drawn = |seed| PuzzleFamily::Random.generate(MOST_ROOMS, MOST_KEYS as usize, seed);
        let seed = (0..999).find(|&seed| referee.solve(&drawn(seed)).is_err()).unwrap();
        let (puzzle, right) = question(seed, ROUNDS, 1);
        assert_eq!(referee.solve(&puzzle), Ok(right));
    }

    #[test]
    fn a_reply_may_come_in_pieces_and_with_any_line_end_or_none() {
        let mut game = ReaperGame::new(1);
        assert_eq!(say(&mut game, "\r\n st"), "");
        assert!(say(&mut game, "art").contains("Challenge 1:"));
        let right = game.expected.clone().unwrap();
        assert!(say(&mut game, &format!("\n{right} \r\n")).contains("Challenge 2:"));
    }

    #[test]
    fn a_wrong_answer_ends_the_game() {
        for wrong in ["999\n", "999", "-\n", "x"] {
            let mut game = ReaperGame::new(1);
            say(&mut game, "start\n");
            assert!(say(&mut game, wrong).contains("Wrong"), "{wrong:?}");
            assert!(game.is_over());
        }
    }
}
