//! Turns a server's bytes into messages, one byte at a time, so that reads may be split anywhere.
//!
//! It relies on four phrases, in any letter case: `'start'`, `Challenge`, `answer is:` and
//! `flag is:`. Prompts have no line end, so a colon is where one is noticed.

use super::parse::{ParseError, PuzzleReader};
use super::puzzle::Puzzle;

const LONGEST_LINE: usize = 16 << 10;
/// How far before its colon a phrase may begin.
const LONGEST_PROMPT: usize = 80;

/// What the server wants, or gives.
#[derive(Debug, PartialEq, Eq)]
pub enum Message {
    StartPrompt,
    NewRound,
    Question(Puzzle),
    /// The prompt for an answer, with no new puzzle.
    AskedAgain,
    Victory,
    Flag(String),
}

/// Text that cannot be the game's.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProtocolError {
    #[error("a line is longer than the limit of {LONGEST_LINE} bytes")]
    LongLine,
    #[error("an answer was asked for, but no puzzle came")]
    NoPuzzle,
    #[error(transparent)]
    Puzzle(#[from] ParseError),
}

#[derive(Default)]
enum Section {
    #[default]
    Banner,
    BetweenRounds,
    Round(Box<Round>),
    Flag,
    Finished,
}

#[derive(Default)]
struct Round {
    reader: PuzzleReader,
    puzzle: Option<Puzzle>,
}

#[derive(Default)]
pub struct Decoder {
    section: Section,
    line: Vec<u8>,
    after_return: bool,
}

impl Decoder {
    pub fn feed(&mut self, byte: u8) -> Result<Option<Message>, ProtocolError> {
        let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
        match byte {
            b'\n' if after_return => Ok(None),
            b'\n' | b'\r' => self.end_line(),
            _ if self.line.len() == LONGEST_LINE => Err(ProtocolError::LongLine),
            _ => {
                self.line.push(byte);
                if byte == b':' { self.notice_prompt() } else { Ok(None) }
            }
        }
    }

    /// Takes a flag that had no line end, once no more bytes will come.
    pub fn last_flag(&mut self) -> Option<String> {
        let flag = String::from_utf8_lossy(&self.line).trim().to_owned();
        let is_flag = matches!(self.section, Section::Flag) && !flag.is_empty();
        is_flag.then(|| self.section = Section::Finished).and(Some(flag))
    }

    fn end_line(&mut self) -> Result<Option<Message>, ProtocolError> {
        if let Section::Round(round) = &mut self.section
            && let Some(puzzle) = round.reader.read(String::from_utf8_lossy(&self.line).trim())?
        {
            round.puzzle = Some(puzzle);
        }
        let flag = self.last_flag();
        self.line.clear();
        Ok(flag.map(Message::Flag))
    }

    fn notice_prompt(&mut self) -> Result<Option<Message>, ProtocolError> {
        let recent = &self.line[self.line.len().saturating_sub(LONGEST_PROMPT)..];
        let words = String::from_utf8_lossy(recent).to_ascii_lowercase();
        let asks = words.ends_with("answer is:");
        let (message, section) = match &mut self.section {
            Section::Banner if words.contains("'start'") => {
                (Message::StartPrompt, Section::BetweenRounds)
            }
            Section::Round(round) if asks => {
                round.reader.expect_no_more()?;
                (
                    Message::Question(round.puzzle.take().ok_or(ProtocolError::NoPuzzle)?),
                    Section::BetweenRounds,
                )
            }
            Section::BetweenRounds if asks => (Message::AskedAgain, Section::BetweenRounds),
            Section::BetweenRounds | Section::Round(_) if words.ends_with("flag is:") => {
                (Message::Victory, Section::Flag)
            }
            Section::BetweenRounds if words.contains("challenge") => {
                (Message::NewRound, Section::Round(Box::default()))
            }
            _ => return Ok(None),
        };
        self.section = section;
        self.line.clear();
        Ok(Some(message))
    }
}
