//! Turns a server's bytes into messages, one byte at a time, so that reads may be split anywhere.
//!
//! It relies on three phrases, in any letter case and any colours: `'start'`, `Challenge` and
//! `answer is:`. Prompts have no line end, so a colon is where one is noticed.

use super::parse::PuzzleReader;
use super::puzzle::Puzzle;
use crate::text::EscapeFilter;

/// In bytes, escape sequences included.
const LONGEST_LINE: usize = 16 << 10;
/// How far before its colon a phrase may begin.
const LONGEST_PROMPT: usize = 80;
/// How much of the server's text is kept for error messages.
const BYTES_QUOTED: usize = 1024;

/// What the server wants, or gives.
#[derive(Debug, PartialEq, Eq)]
pub enum Message {
    /// The prompt that ends the banner.
    StartPrompt,
    /// A line of a puzzle, so the game goes on.
    PuzzleLine,
    /// The prompt for an answer, and the puzzle that came since the last such prompt.
    Question(Option<Puzzle>),
    /// The words `flag is:`, with which the original announces its reward.
    Victory,
}

/// Reads the server's side of one game.
#[derive(Default)]
pub struct Decoder {
    filter: EscapeFilter,
    has_started: bool,
    /// Present from a round's heading to its question.
    round: Option<PuzzleReader>,
    puzzle: Option<Puzzle>,
    /// The end of what the server has said, without escape sequences.
    text: String,
    /// Where in `text` the present line begins, or the rest of it after a prompt.
    line_start: usize,
    bytes_in_line: usize,
}

impl Decoder {
    /// Takes the next byte. An error says why the text cannot be the game's, and is safe to print.
    pub fn feed(&mut self, byte: u8) -> Result<Option<Message>, String> {
        let length = self.text.len();
        self.filter.feed(&[byte], &mut self.text);
        self.bytes_in_line += 1;
        match self.text[length..].chars().last() {
            Some('\n' | '\r') => self.end_line(),
            _ if self.bytes_in_line > LONGEST_LINE => {
                Err(format!("a line is longer than the limit of {LONGEST_LINE} bytes"))
            }
            Some(':') => self.notice_prompt(),
            _ => Ok(None),
        }
    }

    pub(super) fn last_text(&self) -> &str {
        tail(&self.text, BYTES_QUOTED)
    }

    fn end_line(&mut self) -> Result<Option<Message>, String> {
        let mut message = None;
        if let Some(reader) = &mut self.round
            && !self.text.ends_with("\r\n")
        {
            let puzzle = reader.read(self.text[self.line_start..].trim());
            self.puzzle = puzzle.map_err(|error| error.to_string())?.or(self.puzzle.take());
            message = reader.due().map(|_| Message::PuzzleLine);
        }
        self.text.drain(..self.text.len() - self.last_text().len());
        self.line_start = self.text.len();
        self.bytes_in_line = 0;
        Ok(message)
    }

    fn notice_prompt(&mut self) -> Result<Option<Message>, String> {
        let words = tail(&self.text[self.line_start..], LONGEST_PROMPT).to_ascii_lowercase();
        let message = if !self.has_started {
            self.has_started = words.contains("'start'");
            self.has_started.then_some(Message::StartPrompt)
        } else if words.ends_with("answer is:") {
            let reader = self.round.take().unwrap_or_default();
            reader.expect_no_more().map_err(|error| error.to_string())?;
            Some(Message::Question(self.puzzle.take()))
        } else if words.ends_with("flag is:") {
            Some(Message::Victory)
        } else if words.contains("challenge") && self.round.is_none() {
            self.round = Some(PuzzleReader::default());
            None
        } else {
            return Ok(None);
        };
        self.line_start = self.text.len();
        Ok(message)
    }
}

/// The last `bytes` of `text`, or fewer where that would split a character.
fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}
