//! Compares a recording's keys with those that the bot would send on the same frames.

use std::fmt;

use serde::Serialize;

use crate::conversation::{Conversation, Marker};
use crate::maze::atlas::Entry;
use crate::maze::bot::{Bot, Outcome, Settings};
use crate::maze::geometry::Cell;
use crate::recording::Event;

/// Keeps memory constant. A run with an atlas of thousands uses about ten.
const MOST_ATLAS_ENTRIES: usize = 500;

/// The first key on which a run and a bot disagree.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// Counted from 1. The answers to the size prompts are all key 0.
    pub key: u64,
    /// Where the player stood when the key was chosen.
    pub position: Option<Cell>,
    /// Either may be missing, if its batch of keys was over.
    pub recorded: Option<char>,
    pub bot: Option<char>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |key: Option<char>| key.map_or("nothing more".into(), |key| format!("{key:?}"));
        match self.position {
            Some(position) => write!(f, "key {}, chosen at {position}, differs", self.key)?,
            None => f.write_str("the screen size differs")?,
        }
        write!(f, ": the recording has {}, the bot sends {}", name(self.recorded), name(self.bot))
    }
}

/// How the bot's keys compare with those recorded so far.
#[derive(Serialize)]
pub struct Verification {
    pub verified: bool,
    pub keys_matched: u64,
    pub difference: Option<Difference>,
}

/// A bot of its own, with its own mapper, so that nothing but the recording's traffic reaches it.
pub struct Verifier {
    bot: Bot,
    keys_matched: u64,
    difference: Option<Difference>,
    atlas_entries: usize,
}

impl Verifier {
    pub(super) fn new(settings: Settings) -> Self {
        Self { bot: Bot::new(settings), keys_matched: 0, difference: None, atlas_entries: 0 }
    }

    pub(super) fn verification(&self) -> Verification {
        let (keys_matched, difference) = (self.keys_matched, self.difference.clone());
        Verification { verified: difference.is_none(), keys_matched, difference }
    }

    pub(super) fn follow(&mut self, event: &Event) {
        // After a difference the frames no longer answer the bot's keys.
        if self.difference.is_some() {
            return;
        }
        match event {
            Event::Output(bytes) => self.bot.receive(bytes),
            Event::Input(keys) => self.compare(keys),
            Event::Marker(Marker::Quiet) => self.bot.probe(),
            Event::Marker(label) => self.add_atlas_entry(label),
            Event::Restart(..) => {}
            Event::Outcome(name) => {
                // Unless the run was stopped from outside, the bot had nothing left to send.
                if let Some(Outcome::Won | Outcome::NoRoute | Outcome::BadScreen) =
                    Outcome::named(name)
                {
                    self.compare(&[]);
                }
            }
        }
        self.bot.take_markers();
    }

    fn add_atlas_entry(&mut self, label: &Marker) {
        if self.atlas_entries < MOST_ATLAS_ENTRIES
            && let Some(entry) = Entry::from_marker(label)
        {
            self.bot.remember(&[entry.into()]);
            self.atlas_entries += 1;
        }
    }

    fn compare(&mut self, recorded: &[u8]) {
        let (own, position) = (self.bot.take_reply(), self.bot.mapper().position());
        let same = recorded.iter().zip(&own).take_while(|(a, b)| a == b).count();
        let in_maze = u64::from(position.is_some());
        self.keys_matched += in_maze * same as u64;
        if recorded != own {
            let [recorded, bot] = [recorded, &own].map(|keys| keys.get(same).map(|&b| b.into()));
            let key = self.keys_matched + in_maze;
            self.difference = Some(Difference { key, position, recorded, bot });
        }
    }
}
