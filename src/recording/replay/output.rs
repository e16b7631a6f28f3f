//! Finds where another game begins in a terminal's output.

use memchr::memmem;

use crate::recording::Record;

const PROMPT: &[u8] = b"width:";
const CLEAR_SCREEN: &[u8] = b"\x1b[2J";
/// What may come before a prompt: a line end, or the end of a terminal's control sequence.
const LINE_STARTS: &[u8] = b"\n\rHJKm";

/// The server's bytes, handed out up to where another game may begin on the same terminal.
#[derive(Default)]
pub(super) struct Output {
    /// The latest read, after the few bytes before it in which a prompt may have begun.
    bytes: Vec<u8>,
    pub consumed: usize,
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

    pub fn is_at_another_game(&self) -> bool {
        self.another_game == Some(self.consumed)
    }
}
