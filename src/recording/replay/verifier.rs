//! Compares a recording's keys with those that the bot would send on the same frames.
//!
//! It needs no clock: what the time made the recorded bot do is in the recording's markers.

use std::{fmt, mem};

use serde::Serialize;

use crate::conversation::Outcome::{Closed, Interrupted, Timeout};
use crate::conversation::{Conversation, Marker};
use crate::maze::{Bot, Cell, Entry, Settings};
use crate::recording::Event;

/// Bounds memory. A run with an atlas of thousands uses about ten.
const MOST_ATLAS_ENTRIES: usize = 500;
const MOST_BYTES_UNREAD: usize = 1 << 20;

/// How the bot's keys compare with those recorded so far.
#[derive(Clone, Debug, Serialize)]
pub struct Verification {
    /// Whether they are the same.
    pub verified: bool,
    /// How many came before the first difference.
    pub keys_matched: u64,
    /// That difference.
    pub difference: Option<Difference>,
}

/// The first key on which a run and a bot disagree.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// Counted from 1. The answers to the size prompts are all key 0.
    key: u64,
    /// Where the player stood when the key was chosen.
    position: Option<Cell>,
    /// Either may be missing, if its batch of keys was over.
    recorded: Option<char>,
    bot: Option<char>,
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

/// A bot of its own, with its own mapper, so that nothing but the recording's traffic reaches it.
pub(super) struct Verifier {
    bot: Bot,
    pub verification: Verification,
    /// The end of a recorded batch that the bot has yet to send. It may send the same keys in two.
    owed: Vec<u8>,
    /// What the bot has sent since the last recorded batch.
    own: Vec<u8>,
    /// The latest output. The bot gets it after the markers that follow it, since those tell the
    /// price and the atlas entries that it was answered with.
    unread: Vec<u8>,
    atlas_entries: usize,
}

impl Verifier {
    pub fn new(settings: Settings) -> Self {
        let verification = Verification { verified: true, keys_matched: 0, difference: None };
        Self {
            bot: Bot::new(settings),
            verification,
            owed: Vec::new(),
            own: Vec::new(),
            unread: Vec::new(),
            atlas_entries: 0,
        }
    }

    pub fn follow(&mut self, event: &Event) {
        // After a difference the frames no longer answer the bot's keys.
        if !self.verification.verified {
            return;
        }
        match event {
            Event::Marker(Marker::Quiet | Marker::Outcome(_)) | Event::Input(_) => self.catch_up(),
            Event::Output(_) if self.unread.len() > MOST_BYTES_UNREAD => self.catch_up(),
            _ => {}
        }
        match event {
            Event::Output(bytes) => self.unread.extend(bytes),
            Event::Input(keys) => self.compare(keys),
            Event::Marker(Marker::Quiet) => self.bot.probe(),
            Event::Marker(Marker::Price(keys)) => self.bot.fix_price(*keys),
            // Unless the run was stopped from outside, the bot had nothing left to send.
            Event::Marker(Marker::Outcome(Timeout | Closed | Interrupted)) => {}
            Event::Marker(Marker::Outcome(_)) => self.compare(&[]),
            Event::Marker(marker) if self.atlas_entries < MOST_ATLAS_ENTRIES => {
                if let Some(entry) = Entry::from_marker(marker) {
                    self.bot.remember(&[entry.into()]);
                    self.atlas_entries += 1;
                }
            }
            Event::Marker(_) | Event::Restart(..) => {}
        }
        self.bot.take_markers();
    }

    /// Takes the bot's keys after each frame, since it drops those that it still holds at a win.
    fn catch_up(&mut self) {
        let mut bytes = &mem::take(&mut self.unread)[..];
        while self.bot.next_frame(&mut bytes).is_some() {
            self.own.extend(self.bot.take_reply());
        }
    }

    fn compare(&mut self, batch: &[u8]) {
        let own = [mem::take(&mut self.own), self.bot.take_reply()].concat();
        let position = self.bot.mapper().position();
        let owed = mem::take(&mut self.owed);
        let recorded = [&owed, batch].concat();
        let same = recorded.iter().zip(&own).take_while(|(a, b)| a == b).count();
        let in_the_maze = u64::from(position.is_some());
        self.verification.keys_matched += in_the_maze * same as u64;
        self.owed = recorded[same..].to_vec();
        if same < own.len() || same < owed.len() {
            let [recorded, bot] = [recorded, own].map(|keys| keys.get(same).map(|&b| b.into()));
            let key = self.verification.keys_matched + in_the_maze;
            self.verification.verified = false;
            self.verification.difference = Some(Difference { key, position, recorded, bot });
        }
    }
}
