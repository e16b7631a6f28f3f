//! The server's bytes, handed out up to where another game may begin.

use memchr::memmem;

const PROMPT: &[u8] = b"width:";
const CLEAR_SCREEN: &[u8] = b"\x1b[2J";
/// What may come before a prompt: a line end, or the end of a terminal's control sequence.
const LINE_STARTS: &[u8] = b"\n\rHJKm";

/// What would show that another game begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// The recording itself says where its game ends.
    None,
    Prompt,
    /// After a win, a frame is another game's even without the handshake.
    PromptOrFrame,
}

#[derive(Default)]
pub struct Output {
    /// The latest read, after the few bytes before it in which a prompt may have begun.
    bytes: Vec<u8>,
    read: usize,
    /// Where the next sign ends the game.
    stop: Option<usize>,
}

impl Output {
    /// Takes the next read, once all before it is consumed.
    pub fn push(&mut self, bytes: &[u8], sign: Sign) {
        self.bytes.drain(..self.bytes.len().saturating_sub(PROMPT.len()));
        self.read = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.look_for(sign);
    }

    /// Moves the stop to the first `sign` in the bytes that are not yet consumed.
    pub fn look_for(&mut self, sign: Sign) {
        let from = (self.read + 1).saturating_sub(PROMPT.len());
        let starts_a_line =
            |&at: &usize| self.bytes[..at].last().is_none_or(|it| LINE_STARTS.contains(it));
        let prompt = || {
            memmem::find_iter(&self.bytes[from..], PROMPT).map(|at| from + at).find(starts_a_line)
        };
        let prompt = || prompt().map(|at| at + PROMPT.len());
        let frame =
            || memmem::find(&self.bytes[self.read..], CLEAR_SCREEN).map(|at| self.read + at);
        self.stop = match sign {
            Sign::None => None,
            Sign::Prompt => prompt(),
            Sign::PromptOrFrame => prompt().into_iter().chain(frame()).min(),
        };
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.read..self.stop.unwrap_or(self.bytes.len())]
    }

    pub fn consume(&mut self, count: usize) {
        self.read += count;
    }

    pub fn is_at_a_stop(&self) -> bool {
        self.stop == Some(self.read)
    }
}
