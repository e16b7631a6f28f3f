//! Counts what a player spends, and ends the game when its keys run out.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::ration;
use crate::conversation::{Game, Outcome, Traffic};
use crate::maze::geometry::Cell;
use crate::maze::sim::Maze;
use crate::recording::Tape;

/// One player's run through one maze, as the game saw it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Run {
    /// Whether the player reached the exit.
    pub won: bool,
    /// Bytes that the player sent after the handshake.
    pub keys: u64,
    /// Times that the game had answered everything and got more, the handshake's two included.
    pub round_trips: u64,
    /// Steps from a cell to its neighbour.
    pub cells_walked: u64,
    /// Bytes that the player was sent.
    pub bytes_received: u64,
    /// The time that the game spent waiting for the player.
    pub seconds: f64,
    /// The run's time on the simulated link: round trips, frames, pauses and silences. The
    /// player's thinking takes none.
    pub link_seconds: f64,
}

/// A [`Run`], with how it ended and why.
#[derive(Debug)]
pub struct RunReport {
    /// The figures.
    pub run: Run,
    /// How it ended. Running out of keys is [`Outcome::Timeout`].
    pub outcome: Outcome,
    /// Why it was lost, in words.
    pub reason: Option<String>,
    /// The player's last cell, unless the run ended in the handshake.
    pub position: Option<Cell>,
    /// The last lines that a command wrote there, if it lost.
    pub stderr: Vec<String>,
    pub recording: Option<io::Result<PathBuf>>,
}

impl RunReport {
    /// Closes the run's recording, if it has one.
    pub(super) fn closing(self, tape: Option<Tape>, time: Duration) -> Self {
        let close =
            |tape: Tape| tape.finish(time, &self.outcome.to_string(), self.reason.as_deref());
        Self { recording: tape.map(close), ..self }
    }
}

/// A game, with its player's figures.
pub struct Meter {
    game: Box<dyn Maze>,
    run: Run,
    keys_per_cell: u64,
    visited: FxHashSet<Cell>,
    answers: u64,
    /// Of the read that is being answered: its bytes that are left, and whether they are in `keys`.
    unanswered: usize,
    are_counted: bool,
    /// When the player's turn began.
    answered_at: Instant,
    began: Instant,
    tape: Option<Tape>,
}

impl Meter {
    pub fn new(game: Box<dyn Maze>, keys_per_cell: u64) -> Self {
        Self {
            game,
            run: Run::default(),
            keys_per_cell,
            visited: FxHashSet::default(),
            answers: 0,
            unanswered: 0,
            are_counted: false,
            answered_at: Instant::now(),
            began: Instant::now(),
            tape: None,
        }
    }

    /// Also writes down what the game reads and answers, by the real clock.
    pub fn recording_to(self, tape: Option<Tape>) -> Self {
        Self { tape, ..self }
    }

    pub fn is_won(&self) -> bool {
        self.game.is_won()
    }

    /// `defeat` says why the player stopped. It counts only if the game would have gone on.
    pub fn finish(self, defeat: (Outcome, String)) -> RunReport {
        let (outcome, reason) = match self.game.fault() {
            _ if self.is_won() => (Outcome::Won, None),
            Some(fault) => (Outcome::Closed, Some(fault.to_owned())),
            None if self.is_over() => (Outcome::Timeout, Some("it ran out of keys".to_owned())),
            None => (defeat.0, Some(defeat.1)),
        };
        let run = Run { won: self.is_won(), ..self.run };
        let position = self.game.position();
        RunReport { run, outcome, reason, position, stderr: Vec::new(), recording: None }
            .closing(self.tape, self.began.elapsed())
    }

    fn note(&mut self, traffic: Traffic) {
        self.tape.iter_mut().for_each(|tape| tape.note(self.began.elapsed(), traffic));
    }
}

impl Game for Meter {
    fn greet(&mut self, output: &mut Vec<u8>) {
        self.began = Instant::now();
        self.game.greet(output);
        self.note(Traffic::Received(output));
        self.run.bytes_received += output.len() as u64;
        self.answered_at = Instant::now();
    }

    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>) {
        self.run.seconds += self.answered_at.elapsed().as_secs_f64();
        if self.unanswered == 0 {
            self.run.round_trips += 1;
            self.are_counted = false;
        }
        // A whole read at once, so that keys sent past the winning one count too.
        if self.game.position().is_some() && !self.are_counted {
            self.run.keys += input.len() as u64;
            self.are_counted = true;
            self.note(Traffic::Sent(input));
        }
        let (read, written, from) = (*input, output.len(), self.game.position());
        self.game.answer(input, output);
        if from.is_none() {
            self.note(Traffic::Sent(&read[..read.len() - input.len()]));
        }
        self.note(Traffic::Received(&output[written..]));
        let to = self.game.position();
        if let Some((from, to)) = from.zip(to) {
            self.run.cells_walked += u64::from(to.x.abs_diff(from.x) + to.y.abs_diff(from.y));
        }
        self.run.bytes_received += (output.len() - written) as u64;
        self.visited.extend(to);
        self.answers += 1;
        (self.unanswered, self.answered_at) = (input.len(), Instant::now());
    }

    fn is_over(&self) -> bool {
        self.game.is_over() || self.answers >= ration(self.keys_per_cell, self.visited.len())
    }

    fn time_limit(&self) -> Duration {
        self.game.time_limit()
    }
}
