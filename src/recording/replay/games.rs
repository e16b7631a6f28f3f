//! Several games in one file, as appending and `cat` make.

use std::mem;

use memchr::memmem;

use super::Replay;
use crate::recording::{Fault, Record};

const PROMPT: &[u8] = b"width:";
const CLEAR_SCREEN: &[u8] = b"\x1b[2J";
/// What may come before a prompt: a line end, or the end of a terminal's control sequence.
const LINE_STARTS: &[u8] = b"\n\rHJKm";

/// The game of a file that was chosen.
pub struct Choice<T> {
    /// That game and what came of it, or `None` if the file has none of the wanted number.
    pub game: Option<(Replay, T)>,
    /// How many games the file holds. One with no frame does not count.
    pub games: u64,
}

impl Replay {
    /// Skips what is left of this game, and returns the next one in the file if there is one.
    ///
    /// The last may turn out to have no frames.
    pub fn next_game(&mut self) -> Result<Option<Self>, Fault> {
        if !self.record.has_ended {
            self.verifier = None;
            self.record.mapper.chart.tracker.needs_pose = false;
            while self.advance()? {}
        }
        let Some(mut recording) = self.recording.take() else { return Ok(None) };
        let mut next = if self.output.is_at_another_game() {
            // A header says nothing of what was appended to its recording.
            recording.header = None;
            let origin = recording.time().unwrap_or_default();
            let mut next =
                Self { origin, output: mem::take(&mut self.output), ..Self::new(recording) };
            next.record.mapper.reader.take_screen_from(&mut self.record.mapper.reader);
            next.health.clears = next.mapper().reader.screen.clears();
            next.output.look_for_another_game(&next.record);
            next
        } else {
            Self::new(recording)
        };
        next.record.game = self.game() + u64::from(self.mapper().frame().is_some());
        Ok(Some(next))
    }

    /// This game's number in its file, counted from 1.
    pub fn game(&self) -> u64 {
        self.record.game
    }

    /// Goes on to the game with that number, or else to the last.
    pub fn skip_to_game(mut self, number: u64) -> Result<Self, Fault> {
        while self.game() < number
            && let Some(next) = self.next_game()?
        {
            self = next;
        }
        Ok(self)
    }

    /// Chooses the `wanted` game, or else the first won one, or else the last. The file is read only
    /// once, so each game that may be the one is given to `go_through`.
    pub fn choose<T, E: From<Fault>>(
        self,
        wanted: Option<u64>,
        mut go_through: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<Choice<T>, E> {
        let mut choice: Choice<T> = Choice { game: None, games: 0 };
        let mut next = Some(self);
        while let Some(mut replay) = next {
            let has_a_win = choice.game.as_ref().is_some_and(|(it, _)| it.mapper().has_won());
            let may_be_it = wanted.map_or(!has_a_win, |number| number == replay.game());
            let result = may_be_it.then(|| go_through(&mut replay)).transpose()?;
            next = replay.next_game()?;
            let has_frames = replay.mapper().frame().is_some();
            choice.games += u64::from(has_frames);
            // With no frame at all, the first part is what tells what the file holds.
            let is_all_there_is = choice.games == 0 && choice.game.is_none();
            if let Some(result) = result.filter(|_| has_frames || is_all_there_is) {
                choice.game = Some((replay, result));
            }
        }
        Ok(choice)
    }
}

/// The server's bytes, handed out up to where another game may begin on the same terminal.
#[derive(Default)]
pub(super) struct Output {
    /// The latest read, after the few bytes before it in which a prompt may have begun.
    bytes: Vec<u8>,
    consumed: usize,
    another_game: Option<usize>,
}

impl Output {
    /// Takes the next read of the game in `record`, once all before it is consumed.
    pub fn push(&mut self, bytes: &[u8], record: &Record) {
        self.bytes.drain(..self.bytes.len().saturating_sub(PROMPT.len()));
        self.consumed = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.look_for_another_game(record);
    }

    /// Its sign is a prompt or, after a win, a frame. A recording of ours says where its game ends.
    pub fn look_for_another_game(&mut self, record: &Record) {
        self.another_game = None;
        if record.awaits_outcome() {
            return;
        }
        let from = (self.consumed + 1).saturating_sub(PROMPT.len());
        let starts_a_line =
            |&at: &usize| self.bytes[..at].last().is_none_or(|it| LINE_STARTS.contains(it));
        let mut prompts = memmem::find_iter(&self.bytes[from..], PROMPT).map(|at| from + at);
        let prompt = prompts.find(starts_a_line).map(|at| at + PROMPT.len());
        // A multiplexer may draw the old frame again.
        let is_over = record.mapper.has_won() && !record.mapper.reader.screen.is_full_screen();
        let frame = is_over.then(|| memmem::find(self.unread(), CLEAR_SCREEN)).flatten();
        self.another_game = prompt.into_iter().chain(frame.map(|at| self.consumed + at)).min();
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.consumed..self.another_game.unwrap_or(self.bytes.len())]
    }

    pub fn consume(&mut self, count: usize) {
        self.consumed += count;
    }

    pub fn is_at_another_game(&self) -> bool {
        self.another_game == Some(self.consumed)
    }
}
