//! The player's side of a whole game.
//!
//! No copy of the original server survives, so little is asked of a server's words. What follows an
//! answer is its *response*, until the next puzzle begins. A response is the reward of a win if it
//!
//! - has the words `flag is:`, in which case the reward is what follows them;
//! - is the server's last, and has a word of the form `NAME{…}`; or
//! - is the server's last, follows the original's last round, and has whole lines after the praise
//!   with which the server accepted the answer before.
//!
//! In the last two cases it must not be a known refusal. Other words after the last round may be a
//! reward or a refusal, so they get neither verdict.

use std::time::Duration;
use std::{fmt, mem};

use super::decoder::Decoder;
use super::decoder::Message::{PuzzleLine, Question, StartPrompt, Victory};
use super::game::ROUNDS;
use super::puzzle::Puzzle;
use super::solve::{SolveError, Solver};
use crate::conversation::{Conversation, Hangup, Marker, Outcome, Phase, Report, Time};
use crate::reward::{Reward, find_flag};
use crate::text::{excerpt, printable};
use crate::timer::Timer;

/// A server that asks for ever and never reads must not fill our memory.
const MOST_ROUNDS: u32 = 100_000;
/// A flag that is not announced may be an example, so the next puzzle gets this long to begin.
const PATIENCE_FOR_A_PUZZLE: Duration = Duration::from_secs(3);
const WRONG_GAME: &str = "this is a \"Lost in Maze\" server: `mazebot run` plays it";

/// Plays MazeReaper over any transport, as a [`Conversation`].
///
/// Puzzles are solved inside [`Conversation::receive`]. If the [`Solver`] is cancelled, the player
/// sends no more answers.
#[derive(Default)]
pub struct Player {
    /// How many puzzles it has answered.
    pub rounds: u32,
    /// The last puzzle that was asked: the one to look at if the game was lost over it.
    pub last_puzzle: Option<Puzzle>,
    solver: Solver,
    decoder: Decoder,
    timer: Timer,
    report: Report,
    reply: Vec<u8>,
    markers: Vec<Marker>,
    /// It is [`Phase::AwaitingFlag`] only once the game is won.
    phase: Phase,
    last_answer: i64,
    /// Present from an answer until the next puzzle begins. After a win, it is the reward.
    response: Option<Reward>,
    /// The [`letters`] of each line with which the server last accepted an answer.
    praise: Vec<String>,
}

impl Player {
    /// A player that waits for the banner.
    pub fn new(solver: Solver) -> Self {
        Self { solver, ..Self::default() }
    }

    /// The end of what the server has sent, without blank lines, and safe to print.
    pub fn last_text(&self) -> String {
        let lines = self.decoder.last_text().split(['\n', '\r']).map(str::trim_end);
        lines.filter(|line| !line.is_empty()).map(printable).collect::<Vec<_>>().join("\n")
    }

    /// Fails on text that cannot be the game's.
    fn take_byte(&mut self, byte: u8) -> Result<(), String> {
        if let Some(response) = &mut self.response {
            response.feed(&[byte]);
        }
        if matches!(self.phase, Phase::AwaitingFlag | Phase::Over) {
            return Ok(());
        }
        match (self.decoder.feed(byte)?, &self.response) {
            (Some(StartPrompt), _) => {
                self.reply.extend(b"start\n");
                self.phase = Phase::Playing;
            }
            (Some(PuzzleLine), Some(response)) => {
                self.praise = praise_in(response.text().unwrap_or_default());
                self.response = None;
            }
            (Some(Question(Some(puzzle))), _) => self.solve(puzzle)?,
            (Some(Question(None)), Some(_)) => self.end(Outcome::Rejected, self.quoted_response()),
            (Some(Question(None)), None) => return Err("no puzzle came before the question".into()),
            (Some(Victory), Some(_)) => self.win(""),
            _ => {}
        }
        Ok(())
    }

    fn solve(&mut self, puzzle: Puzzle) -> Result<(), String> {
        if self.rounds == MOST_ROUNDS {
            return Err(format!("the limit is {MOST_ROUNDS} rounds"));
        }
        match self.solver.solve(self.last_puzzle.insert(puzzle)) {
            Ok(answer) => {
                self.last_answer = answer;
                self.rounds += 1;
                tracing::info!("round {}", self.rounds);
                self.reply.extend(format!("{answer}\n").bytes());
                self.markers.push(Marker::Round(self.rounds));
                self.response = Some(Reward::default());
            }
            Err(SolveError::Cancelled) => {}
            Err(error) => self.end(Outcome::MemoryLimit, self.in_this_round(error)),
        }
        Ok(())
    }

    /// Judges the response that turns out to be the server's last words. Its `news` is what goes
    /// beyond the usual praise.
    fn judge_response(&mut self, why: Hangup) {
        let Some(said) = self.response.as_ref().and_then(Reward::text) else { return };
        let after_praise = after_praise(said, &self.praise);
        let news = after_praise.as_deref().unwrap_or(said).to_owned();
        let words = news.split('{').next().unwrap_or_default().to_lowercase();
        let promises_more = news.is_empty() || news.ends_with(':');
        let is_whole = !promises_more && self.decoder.last_text().ends_with('\n');
        let was_the_last = self.rounds == ROUNDS;
        // The close may cut the praise short.
        let (heard, usual) = (letters(said), self.praise.first().map_or("correct", |line| line));
        let is_unusual = !promises_more && !usual.starts_with(&heard) && !heard.starts_with(usual);

        if words.contains("time over") {
            self.end(Outcome::Timeout, self.quoted_response());
        } else if words.contains("wrong") || words.contains("incorrect") {
            self.end(Outcome::Rejected, self.quoted_response());
        } else if find_flag(&news).is_some() || (was_the_last && after_praise.is_some() && is_whole)
        {
            self.win(&news);
        } else if was_the_last && !news.is_empty() {
            let doubt = |quote| format!("{quote}, which shows neither a win nor a refusal");
            self.end(why.into(), self.quoted_response().map(doubt));
        } else if is_unusual && why == Hangup::Closed {
            self.end(Outcome::Rejected, self.quoted_response());
        }
    }

    /// The response, while it is a reward or has a flag that may make it one.
    fn awaited_reward(&self) -> Option<&Reward> {
        let response = self.response.as_ref()?;
        let may_be_won = self.phase == Phase::Playing && response.has_a_flag();
        (may_be_won || self.phase == Phase::AwaitingFlag).then_some(response)
    }

    /// Begins the reward with `news`.
    fn win(&mut self, news: &str) {
        self.response.insert(Reward::default()).feed(news.as_bytes());
        self.report.outcome = Some(Outcome::Won);
        self.markers.push(Marker::Won);
        self.phase = Phase::AwaitingFlag;
    }

    fn end(&mut self, outcome: Outcome, reason: Option<String>) {
        self.report.outcome = Some(outcome);
        self.report.reason = reason;
        self.phase = Phase::Over;
    }

    fn in_this_round(&self, cause: impl fmt::Display) -> Option<String> {
        Some(format!("round {}: {cause}", self.rounds + 1))
    }

    fn quoted_response(&self) -> Option<String> {
        let words: Vec<_> = self.response.as_ref()?.text()?.split_whitespace().collect();
        let (round, answer, words) = (self.rounds, self.last_answer, words.join(" "));
        Some(format!("round {round}: to the answer {answer} the server said `{}`", excerpt(&words)))
    }
}

/// The letters of `line`, in lower case. Praise may count the rounds, or follow an echoed answer.
fn letters(line: &str) -> String {
    line.to_lowercase().matches(char::is_alphabetic).collect()
}

/// The lines of a `response` that have words, up to the next round's heading.
fn praise_in(response: &str) -> Vec<String> {
    let mut lines: Vec<_> = response.lines().map(letters).filter(|line| !line.is_empty()).collect();
    lines.truncate(lines.iter().rposition(|line| line.contains("challenge")).unwrap_or(0));
    lines
}

/// The rest of `response`. Returns `None` unless it begins with all the lines of some `praise`.
fn after_praise(response: &str, praise: &[String]) -> Option<String> {
    let mut lines = response.split_inclusive('\n');
    let mut worded = lines.by_ref().map(letters).filter(|line| !line.is_empty());
    let is_praised = praise.iter().all(|line| worded.next().as_ref() == Some(line));
    (is_praised && !praise.is_empty()).then(|| lines.collect())
}

impl Conversation for Player {
    fn receive(&mut self, bytes: &[u8]) {
        self.timer.received();
        if let Err(cause) = bytes.iter().try_for_each(|&byte| self.take_byte(byte)) {
            self.end(Outcome::BadScreen, self.in_this_round(cause));
        }
        if self.awaited_reward().is_some_and(|reward| reward.has_ended) {
            self.hang_up(Hangup::Closed);
        }
        // The other game's first question, which this player will never answer.
        if self.phase == Phase::Greeting && self.decoder.last_text().trim_end().ends_with("width:")
        {
            self.end(Outcome::BadScreen, Some(WRONG_GAME.to_owned()));
        }
    }

    fn take_reply(&mut self) -> Vec<u8> {
        mem::take(&mut self.reply)
    }

    fn take_markers(&mut self) -> Vec<Marker> {
        mem::take(&mut self.markers)
    }

    fn phase(&self) -> Phase {
        if self.awaited_reward().is_some() { Phase::AwaitingFlag } else { self.phase }
    }

    fn set_time(&mut self, time: Time) {
        self.timer.set(time);
    }

    fn deadline(&self) -> Option<Duration> {
        let (patience, is_won) = (self.awaited_reward()?.patience(), self.report.outcome.is_some());
        Some(self.timer.after(if is_won { patience } else { PATIENCE_FOR_A_PUZZLE }))
    }

    fn quiet(&mut self) {
        if self.timer.has_reached(self.deadline()) {
            self.hang_up(Hangup::Timeout);
        }
    }

    fn hang_up(&mut self, why: Hangup) {
        if self.phase == Phase::Playing {
            self.judge_response(why);
        }
        self.report.outcome.get_or_insert(why.into());
        self.phase = Phase::Over;
    }

    fn report(&self) -> Report {
        let reward = self.response.as_ref().filter(|_| self.report.outcome == Some(Outcome::Won));
        self.report.with_reward(reward.unwrap_or(&Reward::default()))
    }

    fn awaited(&self) -> String {
        match self.rounds {
            0 => "the first puzzle".to_owned(),
            round => format!("what follows round {round}"),
        }
    }
}
