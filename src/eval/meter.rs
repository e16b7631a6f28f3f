//! Measures one run, and ends its game when the player's keys run out.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::conversation::{Defeat, Game, Outcome, Report, Traffic};
use crate::maze::{Cell, Maze};
use crate::recording::{Counts, Tape};
#[cfg(feature = "cli")]
use crate::transport::signals::is_interrupted;

/// A run starts with the keys that this many cells earn.
const CELLS_IN_ADVANCE: u64 = 20;

/// One player's run through one maze.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Whether the player reached the exit, and the reward reached the player.
    pub won: bool,
    /// How it ended. Running out of keys is [`Outcome::Timeout`].
    pub outcome: Outcome,
    /// Why it was lost, in words.
    pub reason: Option<String>,
    /// The player's last cell, or `None` if the run ended in the handshake.
    pub position: Option<Cell>,
    /// Bytes that the player sent after the handshake.
    pub keys: u64,
    /// The player's writes, the handshake's two included.
    pub round_trips: u64,
    /// Steps from a cell to its neighbour.
    pub cells_walked: u64,
    /// Bytes that the player was sent.
    pub bytes_received: u64,
    /// The real time that the game spent waiting for the player.
    pub seconds: f64,
    /// The run's time on the simulated link: round trips, frames, pauses and silences. The
    /// player's thinking takes none.
    pub link_seconds: f64,
    /// The last lines that a command wrote to its stderr, if it lost.
    pub stderr: Vec<String>,
    /// If the run was recorded: the file, or why it stops short.
    pub recording: Option<Result<PathBuf, String>>,
}

/// A game that measures its player.
pub struct Meter {
    game: Box<dyn Maze>,
    keys_per_cell: u64,
    visited: FxHashSet<Cell>,
    cells_walked: u64,
    answers: u64,
    /// Whether the rest of the read that is being answered is on the tape already.
    is_read_logged: bool,
    began: Instant,
    /// When the player's turn began, and how long its turns have taken.
    answered_at: Instant,
    waited: Duration,
    /// The game's end of the link, by the real clock.
    tape: Tape,
}

impl Meter {
    /// Measures a run of `game` in which each new cell earns `keys_per_cell`, and writes what the
    /// game reads and answers to the `tape`.
    pub fn new(game: Box<dyn Maze>, keys_per_cell: u64, tape: Tape) -> Self {
        Self {
            game,
            keys_per_cell,
            visited: FxHashSet::default(),
            cells_walked: 0,
            answers: 0,
            is_read_logged: false,
            began: Instant::now(),
            answered_at: Instant::now(),
            waited: Duration::ZERO,
            tape,
        }
    }

    /// Ends the run. `defeat` says why the player stopped, and counts only if the game would have
    /// gone on.
    pub fn finish(mut self, defeat: Defeat) -> Run {
        let tape = std::mem::take(&mut self.tape);
        self.finish_by(tape, self.began.elapsed(), defeat)
    }

    /// Ends the run with the counts of `tape`, which stops at `time`.
    pub(super) fn finish_by(&self, tape: Tape, time: Duration, defeat: Defeat) -> Run {
        let Counts { keys, round_trips, bytes_received } = tape.counts;
        let is_cut_off = bytes_received < self.tape.counts.bytes_received;
        let (outcome, reason) = match self.game.fault() {
            _ if self.game.is_won() && is_cut_off => {
                (Outcome::Closed, Some("it escaped, but the reward never reached it".to_owned()))
            }
            _ if self.game.is_won() => (Outcome::Won, None),
            _ if is_interrupted() => (Outcome::Interrupted, Some("it was interrupted".to_owned())),
            Some(fault) => (Outcome::Closed, Some(fault.to_owned())),
            None if self.is_over() => (Outcome::Timeout, Some("it ran out of keys".to_owned())),
            None => (defeat.0, Some(defeat.1)),
        };
        let report = Report { outcome: Some(outcome), reason, ..Report::default() };
        let closed = tape.finish(time, &report);
        Run {
            won: outcome == Outcome::Won,
            outcome,
            reason: report.reason,
            position: self.game.position(),
            keys,
            round_trips,
            cells_walked: self.cells_walked,
            bytes_received,
            seconds: self.waited.as_secs_f64(),
            link_seconds: time.as_secs_f64(),
            stderr: Vec::new(),
            recording: closed.map(|file| file.map_err(|failure| failure.to_string())),
        }
    }

    fn note(&mut self, traffic: Traffic) {
        self.tape.note(self.began.elapsed(), traffic);
    }
}

/// Only the command hears signals.
#[cfg(not(feature = "cli"))]
fn is_interrupted() -> bool {
    false
}

/// The keys that a run may use once it has visited `cells`.
pub(super) fn ration(keys_per_cell: u64, cells: usize) -> u64 {
    keys_per_cell.saturating_mul(CELLS_IN_ADVANCE + cells as u64)
}

impl Game for Meter {
    fn greet(&mut self, output: &mut Vec<u8>) {
        self.began = Instant::now();
        self.game.greet(output);
        self.note(Traffic::Received(output));
        self.answered_at = Instant::now();
    }

    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>) {
        self.waited += self.answered_at.elapsed();
        let (read, written, from) = (*input, output.len(), self.game.position());
        // Keys are logged a whole read at once, so that those past the winning one count too.
        if from.is_some() && !self.is_read_logged {
            self.note(Traffic::Sent(read));
        }
        self.game.answer(input, output);
        // An answer to a prompt may share its read with the first keys.
        if from.is_none() {
            self.note(Traffic::Sent(&read[..read.len() - input.len()]));
        }
        self.is_read_logged = from.is_some() && !input.is_empty();
        self.note(Traffic::Received(&output[written..]));

        let to = self.game.position();
        if let Some((from, to)) = from.zip(to) {
            self.cells_walked += u64::from(to.x.abs_diff(from.x) + to.y.abs_diff(from.y));
        }
        self.visited.extend(to);
        self.answers += 1;
        self.answered_at = Instant::now();
    }

    fn is_over(&self) -> bool {
        let keys = ration(self.keys_per_cell, self.visited.len());
        self.game.is_over() || self.answers >= keys || is_interrupted()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::geometry::Motion;
    use crate::maze::sim::{Family, MazeGame};
    use crate::testing::answers;

    fn meter(keys_per_cell: u64) -> Meter {
        let game = MazeGame::new(Family::default().generate(4, 0), Motion::EXACT, 0);
        Meter::new(Box::new(game), keys_per_cell, Tape::default())
    }

    fn hung_up() -> Defeat {
        Defeat(Outcome::Closed, "it hung up".into())
    }

    #[test]
    fn keys_that_share_a_read_with_the_handshake_are_counted() {
        let mut meter = meter(1000);
        let said = answers(&mut meter, &["19\n", &format!("{:48}aaa", 14), "dd"]);
        let Run { keys, round_trips, bytes_received, .. } = meter.finish(hung_up());
        assert_eq!((keys, round_trips, bytes_received), (5, 4, said.len() as u64));
    }

    #[test]
    fn a_player_that_gets_nowhere_runs_out_of_keys() {
        let mut meter = meter(2);
        answers(&mut meter, &["19\n", "14\n", &"a".repeat(39)]);
        assert!(!meter.is_over());
        meter.answer(&mut &b"a"[..], &mut Vec::new());
        assert!(meter.is_over());
        let run = meter.finish(hung_up());
        assert_eq!((run.won, run.outcome), (false, Outcome::Timeout));
        assert_eq!(run.reason.unwrap(), "it ran out of keys");
    }
}
