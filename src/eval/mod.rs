//! Many runs: measured, compared, and searched for better parameters.
//!
//! The [`Harness`] plays any player through many mazes over a simulated link, and gives a [`Run`]
//! for each. [`Figures`] adds those up, a [`Comparison`] sets two players side by side, and `tune`
//! searches with them. A `scenario` says what to play, and can follow a recording.

#[cfg(feature = "cli")]
mod command;
mod meter;
#[cfg(feature = "cli")]
pub mod scenario;
mod stats;
#[cfg(feature = "cli")]
pub mod tune;

use std::fs::File;
use std::io;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::conversation::{Conversation, Defeat, Outcome, Report, Traffic};
use crate::maze::{Maze, MazeGame};
use crate::recording::{GameKind, Header, Tape};
use crate::transport::memory::{self, Delays};

pub use meter::{Meter, Run};
pub use stats::{Change, Comparison, Figures, Paired, Spread};

/// About a hundred times what the published bot spends.
const KEYS_PER_CELL: u64 = 1000;

/// Measures players on the built-in game. A seed names a maze, and repeats a run exactly.
///
/// ```
/// use mazebot::{Bot, Harness, Layout, MazeGame, Motion, Outcome, Settings};
///
/// let sealed: Layout = "#####\n#S#E#\n#####".parse()?;
/// let harness = Harness::new(|seed| MazeGame::new(sealed.clone(), Motion::EXACT, seed));
/// let run = &harness.play([0], |_seed| Bot::new(Settings::default()))[0];
/// assert_eq!(run.outcome, Outcome::NoRoute);
/// assert_eq!(run.reason.as_deref(), Some("there is no route to the exit"));
/// # Ok::<(), mazebot::BadMap>(())
/// ```
pub struct Harness<'a> {
    new_game: Box<dyn Fn(u64) -> Box<dyn Maze> + Sync + 'a>,
    keys_per_cell: u64,
    delays: Delays,
}

impl<'a> Harness<'a> {
    /// A harness for the games that `new_game` makes, one a seed.
    pub fn new(new_game: impl Fn(u64) -> MazeGame + Sync + 'a) -> Self {
        Self::of_mazes(move |seed| Box::new(new_game(seed)))
    }

    /// The same for any server that a referee can look into, such as the original.
    pub fn of_mazes(new_game: impl Fn(u64) -> Box<dyn Maze> + Sync + 'a) -> Self {
        let new_game = Box::new(new_game);
        Self { new_game, keys_per_cell: KEYS_PER_CELL, delays: Delays::default() }
    }

    /// Sets the keys that each new cell earns, 1,000 by default. A run starts with 20 cells' worth
    /// and is lost when it has none left, so a player that goes in circles cannot hold up the rest.
    pub fn keys_per_cell(self, keys_per_cell: u64) -> Self {
        Self { keys_per_cell, ..self }
    }

    /// Sets the simulated link, which by default is as quick as loopback.
    pub fn with_delays(self, delays: Delays) -> Self {
        Self { delays, ..self }
    }

    /// Plays each of `seeds` with a player of its own, on all cores. The runs are in that order.
    pub fn play<P: Conversation>(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        new_player: impl Fn(u64) -> P + Sync,
    ) -> Vec<Run> {
        let seeds: Vec<u64> = seeds.into_iter().collect();
        let play = |seed| self.play_one(seed, new_player(seed), Tape::default());
        seeds.into_par_iter().map(play).collect()
    }

    /// Plays one maze, and keeps a recording that [`Replay`](crate::Replay) and `mazebot replay`
    /// open. It is compressed if `path` ends in `.zst` or `.gz`. An existing file is an error.
    pub fn record(
        &self,
        seed: u64,
        player: impl Conversation,
        path: impl AsRef<Path>,
    ) -> io::Result<Run> {
        let header = Header::new(GameKind::Maze, Some(seed), Value::Null);
        let tape = Tape::default().to_file(path.as_ref(), Ok(File::create_new(&path)?), &header);
        let run = self.play_one(seed, player, tape);
        run.recording.clone().transpose().map(|_| run).map_err(io::Error::other)
    }

    /// Plays one maze. The counts and the `tape` are taken at the player's end of the link, by the
    /// simulated clock.
    pub fn play_one(&self, seed: u64, mut player: impl Conversation, mut tape: Tape) -> Run {
        let mut game = self.meter(seed, Tape::default());
        let note = |time, traffic: Traffic| tape.note(time, traffic);
        let time = memory::play_over(self.delays, &mut player, &mut game, note);
        let Report { outcome, reason, .. } = player.report();
        let (outcome, reason) =
            outcome.zip(reason).unwrap_or((Outcome::Closed, "it stopped sending".into()));
        game.finish_by(tape, time, Defeat(outcome, reason))
    }

    fn meter(&self, seed: u64, tape: Tape) -> Meter {
        Meter::new((self.new_game)(seed), self.keys_per_cell, tape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::bot::{Bot, Settings};
    use crate::maze::geometry::Motion;
    use crate::maze::sim::Family;

    #[test]
    fn the_harness_counts_what_the_bot_reports() {
        let game = |seed| MazeGame::new(Family::default().generate(4, seed), Motion::EXACT, seed);
        for settings in [Settings::default(), Settings::classic()] {
            let mut bot = Bot::new(settings);
            crate::testing::play(&mut bot, &mut game(3));
            let report = bot.report();
            let run = Harness::new(game).play_one(3, Bot::new(settings), Default::default());
            assert!(run.won);
            assert_eq!(
                (run.keys, run.round_trips, run.cells_walked),
                (report.keys, bot.mapper().ledger().writes(), bot.mapper().trail().cells_walked)
            );
        }
    }
}
