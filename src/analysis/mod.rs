//! What a run means: where its keys and its time went, what its link did, and what would help.

pub mod audit;
mod comparison;
mod link;
mod summary;
mod verdict;
mod waste;
mod words;

use std::path::Path;

use crate::maze::bot::{Outcome, Settings};
use crate::maze::mapper::Mapper;
use crate::recording::clock::Clock;
use crate::recording::replay::Replay;
pub use comparison::{Comparison, Parting};
pub use link::Link;
pub use summary::{FileSummary, Summary};
pub use verdict::Verdict;

/// All that is known of a run, live or recorded.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub mapper: &'a Mapper,
    pub clock: &'a Clock,
    pub player: Player,
    pub outcome: Option<Outcome>,
    /// Why it was lost, in words.
    pub reason: Option<&'a str>,
    pub has_ended: bool,
    /// Where a command can read the run again.
    pub file: Option<Source<'a>>,
}

/// Who chose the keys.
#[derive(Clone, Copy)]
pub enum Player {
    Mazebot(Settings),
    /// A person or another program, recorded by mazebot.
    Guest,
    /// The same, but recorded by the game, which cannot tell the link from the player.
    Client,
    /// A person at a terminal that another tool recorded. The keys' times are not the link's.
    Typist,
    /// Another tool made the recording, which may lack the keys.
    Unknown,
}

/// A recording, as a command line names it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub game: Option<u64>,
}

impl<'a> Run<'a> {
    /// As of the frame that `replay` has reached.
    pub fn of(replay: &'a Replay, file: Option<Source<'a>>) -> Self {
        let player = match replay.header() {
            Some(header) if header.game_side => Player::Client,
            Some(header) => header.bot().map_or(Player::Guest, Player::Mazebot),
            None if replay.is_typed() => Player::Typist,
            None => Player::Unknown,
        };
        Self {
            mapper: replay.mapper(),
            clock: &replay.clock,
            player,
            outcome: replay.outcome(),
            reason: replay.defeat(),
            has_ended: replay.has_ended(),
            file,
        }
    }

    /// Whether mazebot saw the traffic, so that no key is missing and recoveries are marked.
    fn is_ours(&self) -> bool {
        matches!(self.player, Player::Mazebot(_) | Player::Guest | Player::Client)
    }

    fn shows_the_camera(&self) -> bool {
        self.mapper.frame().is_some_and(|frame| frame.seen.camera.depths(1).next().is_some())
    }

    fn keys(&self) -> Option<u64> {
        let ledger = self.mapper.ledger();
        // In the middle of a batch, some keys have yet to be drawn.
        let keys = if self.has_ended { ledger.sent() } else { ledger.answered() };
        (ledger.sent() > 0 || self.is_ours()).then_some(keys as u64)
    }
}

impl Replay {
    /// What the frames so far have cost, and why.
    ///
    /// ```
    /// let file = std::fs::File::open("recordings/default.cast.zst")?;
    /// let mut replay = mazebot::Replay::open(file)?;
    /// replay.by_ref().try_for_each(|frame| frame.map(drop))?;
    /// let summary = replay.summary();
    /// assert!(summary.wasted_keys() < summary.keys());
    /// assert!(summary.verdict().starts_with("Wrong branches took"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn summary(&self) -> Summary {
        Summary::of(&Run::of(self, None))
    }
}

#[cfg(test)]
mod tests;
