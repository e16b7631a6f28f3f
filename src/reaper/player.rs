//! The player's side of a whole game.

use std::collections::VecDeque;
use std::time::Duration;

use super::decoder::{Decoder, Message, ProtocolError};
use super::puzzle::{Puzzle, answer};
use super::report::{Outcome, Report};
use super::solve::{SolveError, Solver};
use super::verdict::outcome_of_closing_after;
use crate::conversation::{Conversation, Hangup, Marker, Phase, Time};
use crate::reward::Reward;
use crate::text::{excerpt, printable};
use crate::timer::Timer;

/// The original has 50. A server that asks for ever and never reads must not fill our memory.
const MOST_ROUNDS: u32 = 100_000;
/// How much of the server's text is kept for messages.
const BYTES_QUOTED: usize = 1024;

/// Plays MazeReaper over any transport, as a [`Conversation`].
///
/// Puzzles are solved inside [`Conversation::receive`]. If the [`Solver`] is cancelled, the player
/// ignores all else until it is hung up on.
#[derive(Default)]
pub struct Player {
    solver: Solver,
    decoder: Decoder,
    report: Report,
    reply: Vec<u8>,
    markers: Vec<Marker>,
    timer: Timer,
    reward: Reward,
    has_started: bool,
    is_over: bool,
    is_cancelled: bool,
    last_puzzle: Option<Puzzle>,
    last_answer: i64,
    /// What the server has said to the last answer, until it goes on to something else.
    verdict: Option<Vec<u8>>,
    last_bytes: VecDeque<u8>,
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Player").field("report", &self.report).finish_non_exhaustive()
    }
}

impl Player {
    /// A player that waits for the banner.
    pub fn new(solver: Solver) -> Self {
        Self { solver, ..Self::default() }
    }

    /// Where the game stands.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The last puzzle that was asked: the one to look at if the game was lost over it.
    pub fn last_puzzle(&self) -> Option<&Puzzle> {
        self.last_puzzle.as_ref()
    }

    /// The end of what the server has sent, without blank lines, and safe to print.
    pub fn last_text(&self) -> String {
        let bytes = Vec::from_iter(self.last_bytes.iter().copied());
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        lines.map(printable).collect::<Vec<_>>().join("\n")
    }

    /// What the player is waiting for, as in "the first puzzle".
    pub fn awaited(&self) -> String {
        match self.report.rounds {
            0 => "the first puzzle".to_owned(),
            round => format!("what follows round {round}"),
        }
    }

    fn remember(&mut self, byte: u8) {
        if self.last_bytes.len() == BYTES_QUOTED {
            self.last_bytes.pop_front();
        }
        self.last_bytes.push_back(byte);
        if let Some(verdict) = self.verdict.as_mut().filter(|words| words.len() < BYTES_QUOTED) {
            verdict.push(byte);
        }
    }

    fn follow(&mut self, message: Message) {
        match message {
            Message::StartPrompt => {
                self.has_started = true;
                self.reply.extend(b"start\n");
            }
            Message::NewRound => self.verdict = None,
            Message::Question(puzzle) => self.solve(puzzle),
            Message::AskedAgain if self.verdict.is_some() => {
                self.lose_to_verdict(Outcome::Rejected)
            }
            Message::AskedAgain => self.lose_round(Outcome::BadScreen, ProtocolError::NoPuzzle),
            Message::Victory => {
                self.report.outcome = Some(Outcome::Won);
                self.markers.push(Marker::Won);
            }
            Message::Flag(flag) => (self.report.flag, self.is_over) = (Some(flag), true),
        }
    }

    fn solve(&mut self, puzzle: Puzzle) {
        if self.report.rounds == MOST_ROUNDS {
            return self
                .lose_round(Outcome::BadScreen, format!("the limit is {MOST_ROUNDS} rounds"));
        }
        match self.solver.solve(self.last_puzzle.insert(puzzle)) {
            Ok(route) => {
                self.last_answer = answer(route.as_ref());
                self.report.rounds += 1;
                self.reply.extend(format!("{}\n", self.last_answer).bytes());
                self.markers.push(Marker::Round(self.report.rounds));
                self.verdict = Some(Vec::new());
            }
            Err(SolveError::Cancelled) => self.is_cancelled = true,
            Err(error) => self.lose_round(Outcome::MemoryLimit, error),
        }
    }

    /// Gives up on the round that has not been answered yet.
    fn lose_round(&mut self, outcome: Outcome, cause: impl std::fmt::Display) {
        self.end(outcome, Some(format!("round {}: {cause}", self.report.rounds + 1)));
    }

    fn lose_to_verdict(&mut self, outcome: Outcome) {
        let (round, answer) = (self.report.rounds, self.last_answer);
        let words = excerpt(&self.verdict_words().split_whitespace().collect::<Vec<_>>().join(" "));
        self.end(
            outcome,
            Some(format!("round {round}: to the answer {answer} the server said `{words}`")),
        );
    }

    fn verdict_words(&self) -> String {
        String::from_utf8_lossy(self.verdict.as_deref().unwrap_or_default()).into_owned()
    }

    /// A game that is already won stays won.
    fn end(&mut self, outcome: Outcome, reason: Option<String>) {
        self.is_over = true;
        if self.report.outcome.is_none() {
            (self.report.outcome, self.report.reason) = (Some(outcome), reason);
        }
    }
}

impl Conversation for Player {
    fn receive(&mut self, bytes: &[u8]) {
        self.timer.received();
        for &byte in bytes {
            if self.is_over || self.is_cancelled {
                return;
            }
            self.remember(byte);
            match self.decoder.feed(byte) {
                Ok(None) => (),
                Ok(Some(message)) => self.follow(message),
                Err(error) => self.lose_round(Outcome::BadScreen, error),
            }
        }
    }

    fn take_reply(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.reply)
    }

    fn take_markers(&mut self) -> Vec<Marker> {
        std::mem::take(&mut self.markers)
    }

    fn phase(&self) -> Phase {
        match self.report.outcome {
            _ if self.is_over => Phase::Over,
            Some(_) => Phase::AwaitingFlag,
            None if self.has_started => Phase::Playing,
            None => Phase::Greeting,
        }
    }

    fn set_time(&mut self, time: Time) {
        self.timer.set(time);
    }

    fn deadline(&self) -> Option<Duration> {
        (self.phase() == Phase::AwaitingFlag).then(|| self.timer.after(self.reward.patience()))
    }

    fn quiet(&mut self) {
        if self.timer.has_reached(self.deadline()) {
            self.hang_up(Hangup::Timeout);
        }
    }

    fn hang_up(&mut self, why: Hangup) {
        if self.is_over {
            return;
        }
        self.report.flag = self.decoder.last_flag();
        match (why, outcome_of_closing_after(&self.verdict_words())) {
            (Hangup::Interrupted, _) => self.end(Outcome::Interrupted, None),
            (Hangup::Timeout, _) => self.end(Outcome::Timeout, None),
            (Hangup::Closed, Outcome::Closed) => self.end(Outcome::Closed, None),
            (Hangup::Closed, outcome) => self.lose_to_verdict(outcome),
        }
    }
}
