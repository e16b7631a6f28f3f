//! Plays many built-in mazes with any player, and measures each run on the game's side.

#[cfg(feature = "cli")]
mod command;
mod figures;
mod meter;

use std::fs::File;
use std::io;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::conversation::{Conversation, Outcome};
use crate::maze::sim::{Maze, MazeGame};
use crate::recording::{GameKind, Header, Tape};
use crate::transport::memory::{self, Delays};
pub use figures::{Figures, Spread};
pub use meter::{Meter, Run, RunReport};

/// About a hundred times what the published bot spends.
const KEYS_PER_CELL: u64 = 1000;

/// Measures players on the built-in game. A seed names a maze.
///
/// ```
/// use mazebot::{Bot, Harness, Layout, MazeGame, Motion, Outcome, Settings};
///
/// let sealed: Layout = "#####\n#S#E#\n#####".parse()?;
/// let harness = Harness::new(|seed| MazeGame::new(sealed.clone(), Motion::EXACT, seed));
/// let report = &harness.report([0], |_seed| Bot::new(Settings::default()))[0];
/// assert_eq!(report.outcome, Outcome::NoRoute);
/// assert_eq!(report.reason.as_deref(), Some("there is no route to the exit"));
/// # Ok::<(), mazebot::BadMap>(())
/// ```
pub struct Harness<'a> {
    new_game: Box<dyn Fn(u64) -> Box<dyn Maze> + Sync + 'a>,
    keys_per_cell: u64,
    delays: Delays,
}

impl std::fmt::Debug for Harness<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Harness")
            .field("keys_per_cell", &self.keys_per_cell)
            .finish_non_exhaustive()
    }
}

impl<'a> Harness<'a> {
    /// A harness for the games that `new_game` makes, one a seed.
    pub fn new(new_game: impl Fn(u64) -> MazeGame + Sync + 'a) -> Self {
        Self::of_mazes(move |seed| Box::new(new_game(seed)))
    }

    pub fn of_mazes(new_game: impl Fn(u64) -> Box<dyn Maze> + Sync + 'a) -> Self {
        Self {
            new_game: Box::new(new_game),
            keys_per_cell: KEYS_PER_CELL,
            delays: Delays::default(),
        }
    }

    /// Sets the keys that each new cell earns, 1,000 by default. A run starts with 20 cells' worth
    /// and is lost when it has none left, so a player that goes in circles cannot hold up the rest.
    pub fn keys_per_cell(self, keys_per_cell: u64) -> Self {
        Self { keys_per_cell, ..self }
    }

    pub fn with_delays(self, delays: Delays) -> Self {
        Self { delays, ..self }
    }

    /// Plays each of `seeds` with a player of its own, on all cores. The runs are in that order.
    pub fn play<P: Conversation>(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        new_player: impl Fn(u64) -> P + Sync,
    ) -> Vec<Run> {
        self.report(seeds, new_player).into_iter().map(|report| report.run).collect()
    }

    /// Does what [`play`](Self::play) does, and also tells how each run ended and why.
    pub fn report<P: Conversation>(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        new_player: impl Fn(u64) -> P + Sync,
    ) -> Vec<RunReport> {
        let play = |seed| self.play_one(seed, new_player(seed), None);
        Vec::from_iter(seeds).into_par_iter().map(play).collect()
    }

    /// Plays one maze, and keeps a recording that [`Replay`](crate::Replay) and `mazebot replay`
    /// open. It is compressed if `path` ends in `.zst` or `.gz`. An existing file is an error.
    pub fn record(
        &self,
        seed: u64,
        player: impl Conversation,
        path: impl AsRef<Path>,
    ) -> io::Result<RunReport> {
        let header = Header::new(GameKind::Maze, Some(seed), Value::Null);
        let tape = Tape::for_any_screen(path.as_ref(), Ok(File::create_new(&path)?), &header);
        let mut report = self.play_one(seed, player, Some(tape));
        report.recording.take().transpose().map(|_| report)
    }

    /// The `tape` gets the player's markers too, and its times are the simulated clock's.
    pub fn play_one(
        &self,
        seed: u64,
        mut player: impl Conversation,
        mut tape: Option<Tape>,
    ) -> RunReport {
        let mut game = self.meter(seed);
        let time = memory::play_over(self.delays, &mut player, &mut game, |time, traffic| {
            tape.iter_mut().for_each(|tape| tape.note(time, traffic));
        });
        let defeat = player.defeat().unwrap_or((Outcome::Closed, "it stopped sending".into()));
        let mut report = game.finish(defeat);
        report.run.link_seconds = time.as_secs_f64();
        report.closing(tape, time)
    }

    fn meter(&self, seed: u64) -> Meter {
        Meter::new((self.new_game)(seed), self.keys_per_cell)
    }
}

/// The keys that a run may use once it has visited `cells`.
pub fn ration(keys_per_cell: u64, cells: usize) -> u64 {
    keys_per_cell.saturating_mul(20 + cells as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conversation::Game;
    use crate::maze::bot::{Bot, Settings};
    use crate::maze::geometry::Motion;
    use crate::maze::sim::Family;
    use crate::testing::answers;

    fn game(seed: u64) -> MazeGame {
        MazeGame::new(Family::default().generate(4, seed), Motion::EXACT, seed)
    }

    fn hung_up() -> (Outcome, String) {
        (Outcome::Closed, "it hung up".into())
    }

    #[test]
    fn the_game_counts_what_the_bot_reports() {
        for settings in [Settings::default(), Settings::classic()] {
            let mut bot = Bot::new(settings);
            memory::play(&mut bot, &mut game(3));
            let (run, report) =
                (Harness::new(game).play([3], |_| Bot::new(settings))[0], bot.report());
            assert!(run.won);
            assert_eq!(
                (run.keys, run.round_trips, run.cells_walked),
                (report.keys, report.round_trips, report.cells_walked)
            );
        }
    }

    #[test]
    fn keys_that_share_a_read_with_the_handshake_are_counted() {
        let mut meter = Meter::new(Box::new(game(0)), 1000);
        let said = answers(&mut meter, &["19\n", &format!("{:48}aaa", 14), "dd"]);
        let Run { keys, round_trips, bytes_received, .. } = meter.finish(hung_up()).run;
        assert_eq!((keys, round_trips, bytes_received), (5, 3, said.len() as u64));
    }

    #[test]
    fn a_player_that_gets_nowhere_runs_out_of_keys() {
        let mut meter = Meter::new(Box::new(game(0)), 2);
        answers(&mut meter, &["19\n", "14\n", &"a".repeat(39)]);
        assert!(!meter.is_over());
        meter.answer(&mut &b"a"[..], &mut Vec::new());
        assert!(meter.is_over());
        let RunReport { run, outcome, reason, .. } = meter.finish(hung_up());
        assert_eq!((run.won, outcome), (false, Outcome::Timeout));
        assert_eq!(reason.unwrap(), "it ran out of keys");
    }
}
