//! Turns a server's bytes into cues, one byte at a time, so that reads may be split anywhere.
//!
//! It relies on four phrases, in any letter case: `'start'`, `Challenge`, `answer is:` and
//! `flag is:`. Prompts have no line end, so a colon is where one is noticed.

use super::fault::ParseError;
use super::parse::Reader;
use super::puzzle::Puzzle;

const LONGEST_LINE: usize = 16 << 10;
/// How far before its colon a phrase may begin.
const LONGEST_PROMPT: usize = 80;

/// What the server wants, or gives.
#[derive(Debug, PartialEq, Eq)]
pub enum Cue {
    Invitation,
    NewRound,
    Question(Puzzle),
    /// The prompt for an answer, with no new puzzle.
    AskedAgain,
    Victory,
    Flag(String),
}

/// Text that cannot be the game's.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Garbled {
    #[error("a line is longer than the limit of {LONGEST_LINE} bytes")]
    EndlessLine,
    #[error("an answer was asked for, but no puzzle came")]
    NoPuzzle,
    #[error(transparent)]
    Puzzle(#[from] ParseError),
}

#[derive(Default)]
enum Stage {
    #[default]
    Banner,
    BetweenRounds,
    Round(Box<Round>),
    Flag,
    Finished,
}

#[derive(Default)]
struct Round {
    reader: Reader,
    puzzle: Option<Puzzle>,
}

#[derive(Default)]
pub struct Listener {
    stage: Stage,
    line: Vec<u8>,
    after_return: bool,
}

impl Listener {
    pub fn hear(&mut self, byte: u8) -> Result<Option<Cue>, Garbled> {
        let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
        match byte {
            b'\n' if after_return => Ok(None),
            b'\n' | b'\r' => self.end_line(),
            _ if self.line.len() == LONGEST_LINE => Err(Garbled::EndlessLine),
            _ => {
                self.line.push(byte);
                if byte == b':' { self.notice_prompt() } else { Ok(None) }
            }
        }
    }

    /// Takes a flag that had no line end, once no more bytes will come.
    pub fn last_flag(&mut self) -> Option<String> {
        let flag = String::from_utf8_lossy(&self.line).trim().to_owned();
        let is_flag = matches!(self.stage, Stage::Flag) && !flag.is_empty();
        is_flag.then(|| self.stage = Stage::Finished).and(Some(flag))
    }

    fn end_line(&mut self) -> Result<Option<Cue>, Garbled> {
        if let Stage::Round(round) = &mut self.stage
            && let Some(puzzle) = round.reader.read(&String::from_utf8_lossy(&self.line))?
        {
            round.puzzle = Some(puzzle);
        }
        let flag = self.last_flag();
        self.line.clear();
        Ok(flag.map(Cue::Flag))
    }

    fn notice_prompt(&mut self) -> Result<Option<Cue>, Garbled> {
        let recent = &self.line[self.line.len().saturating_sub(LONGEST_PROMPT)..];
        let words = String::from_utf8_lossy(recent).to_ascii_lowercase();
        let asks = words.ends_with("answer is:");
        let (cue, stage) = match &mut self.stage {
            Stage::Banner if words.contains("'start'") => (Cue::Invitation, Stage::BetweenRounds),
            Stage::Round(round) if asks => {
                round.reader.expect_no_more()?;
                (Cue::Question(round.puzzle.take().ok_or(Garbled::NoPuzzle)?), Stage::BetweenRounds)
            }
            Stage::BetweenRounds if asks => (Cue::AskedAgain, Stage::BetweenRounds),
            Stage::BetweenRounds | Stage::Round(_) if words.ends_with("flag is:") => {
                (Cue::Victory, Stage::Flag)
            }
            Stage::BetweenRounds if words.contains("challenge") => {
                (Cue::NewRound, Stage::Round(Box::default()))
            }
            _ => return Ok(None),
        };
        self.stage = stage;
        self.line.clear();
        Ok(Some(cue))
    }
}
