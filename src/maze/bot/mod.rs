//! The bot: a mapper that reads the screen, and a controller that answers it.

mod controller;
mod defeat;
mod look;
mod navigator;
mod price;
mod settings;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use super::atlas::{Atlas, Entry};
use super::explore::Explorer;
use super::geometry::Key;
use super::mapper::{Config, FrameEvent, Mapper};
use super::perception::ScreenEvent;
use super::pilot::Pilot;
pub use crate::conversation::Outcome;
use crate::conversation::{Conversation, Hangup, Marker, Phase, Time};
use controller::Controller;
pub use controller::Report;
use defeat::Defeat;
pub use settings::Settings;

/// Several times the largest frame that the game can draw.
const MOST_BYTES_BETWEEN_EVENTS: usize = 1 << 20;

/// Plays "Lost in Maze". Drive it through [`Conversation`].
///
/// ```
/// use mazebot::{Bot, Conversation, Settings};
///
/// let mut bot = Bot::new(Settings::default());
/// bot.receive(b"width: ");
/// assert_eq!(bot.take_reply(), b"19\n");
/// ```
pub struct Bot {
    pub(crate) mapper: Mapper,
    controller: Controller,
    bytes_since_event: usize,
}

impl std::fmt::Debug for Bot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Bot").field("report", &self.report()).finish_non_exhaustive()
    }
}

impl Bot {
    /// A bot that has yet to see the server's banner.
    pub fn new(settings: Settings) -> Self {
        let controller = Controller::new(settings);
        let mapper = Mapper::new(Config {
            seed: settings.seed,
            needs_pose: controller.navigator.pilot.needs_pose(),
            ignores_gps: settings.camera_only,
        });
        Self { mapper, controller, bytes_since_event: 0 }
    }

    /// The same bot, with an explorer of your own in place of the one in its settings.
    pub fn with_explorer(mut self, explorer: impl Explorer + 'static) -> Self {
        self.controller.navigator.explorer.inner = Box::new(explorer);
        self
    }

    /// The same bot, with a pilot of your own in place of the one in its settings.
    pub fn with_pilot(mut self, pilot: impl Pilot + 'static) -> Self {
        self.mapper.configure(Config { needs_pose: pilot.needs_pose(), ..self.mapper.config() });
        self.controller.navigator.pilot = Box::new(pilot);
        self
    }

    /// The same bot, with the mazes of `atlas` to go by.
    pub fn with_atlas(mut self, atlas: &Atlas) -> Self {
        self.remember(&atlas.entries);
        self
    }

    /// Adds `entries` to the atlas that the bot goes by.
    pub fn remember(&mut self, entries: &[Arc<Entry>]) {
        self.controller.navigator.explorer.add(entries);
    }

    /// How the run has gone so far.
    pub fn report(&self) -> &Report {
        &self.controller.report
    }

    /// What the bot knows of the maze and of its own place in it.
    pub fn mapper(&self) -> &Mapper {
        &self.mapper
    }

    /// What the server's screen shows, as plain text.
    pub fn screen_text(&self) -> String {
        self.mapper.screen().text()
    }

    /// Does what [`Conversation::receive`] does, but stops after a frame and leaves the rest of
    /// `bytes` for the next call.
    pub fn next_frame(&mut self, bytes: &mut &[u8]) -> Option<&FrameEvent> {
        if !bytes.is_empty() {
            self.controller.wire.timer.received();
        }
        while !bytes.is_empty() && self.phase() != Phase::Over {
            let allowed = bytes.len().min(MOST_BYTES_BETWEEN_EVENTS - self.bytes_since_event);
            let mut unread = &bytes[..allowed];
            let event = self.mapper.next_event(&mut unread);
            *bytes = &bytes[allowed - unread.len()..];
            self.bytes_since_event += allowed - unread.len();
            if let Some(event) = event {
                self.bytes_since_event = 0;
                self.controller.react(&event, &mut self.mapper);
                if let ScreenEvent::Frame(_) = event {
                    return self.mapper.frame();
                }
            } else if self.bytes_since_event == MOST_BYTES_BETWEEN_EVENTS {
                self.controller
                    .give_up(Defeat::bad_screen("a megabyte came without a frame in it"));
            }
            self.controller.collect_reward(&self.mapper);
        }
        None
    }

    /// Probes a silence now, whatever the time: for repeating a run that [marks](Marker::Quiet) one.
    pub fn probe(&mut self) {
        self.controller.probe(&mut self.mapper);
    }

    /// Takes a wait to be worth so many `keys` from here on, and stops measuring it: for repeating
    /// a run that [marks](Marker::Price) its prices. A `keys_per_wait` in the settings still wins.
    pub fn fix_price(&mut self, keys: u32) {
        self.controller.price = None;
        self.controller.navigator.pilot.set_price(keys);
    }

    /// What the bot is waiting for, as in "the first frame".
    pub fn awaited(&self) -> String {
        self.controller.awaited(&self.mapper)
    }
}

/// Sharing the keys with a person.
impl Bot {
    /// Leaves the keys to a person, after the handshake.
    pub fn stand_by(&mut self) {
        self.controller.set_autopilot(false, &mut self.mapper);
    }

    /// Whether the bot presses the keys.
    pub fn has_autopilot(&self) -> bool {
        self.controller.has_autopilot()
    }

    /// Hands the keys to the bot, or takes them from it.
    pub fn toggle_autopilot(&mut self) {
        self.controller.set_autopilot(!self.has_autopilot(), &mut self.mapper);
    }

    /// Takes over from the autopilot and sends `key`, unless the keys in flight may have won.
    pub fn press(&mut self, key: Key) {
        self.controller.press(key, &mut self.mapper);
    }
}

impl Conversation for Bot {
    fn receive(&mut self, mut bytes: &[u8]) {
        while self.next_frame(&mut bytes).is_some() {}
    }

    fn take_reply(&mut self) -> Vec<u8> {
        self.controller.take_reply(&self.mapper)
    }

    fn take_markers(&mut self) -> Vec<Marker> {
        let entries = self.controller.navigator.explorer.take_markers();
        entries.chain(self.controller.markers.drain(..)).collect()
    }

    fn phase(&self) -> Phase {
        self.controller.phase(&self.mapper)
    }

    fn set_time(&mut self, time: Time) {
        self.controller.wire.timer.set(time);
    }

    fn deadline(&self) -> Option<Duration> {
        self.controller.deadline(&self.mapper)
    }

    fn quiet(&mut self) {
        self.controller.quiet(&mut self.mapper);
    }

    fn hang_up(&mut self, why: Hangup) {
        if self.phase() == Phase::Over {
            return;
        }
        let is_foreign = self.mapper.is_another_game();
        if self.mapper.finish() == Some(ScreenEvent::Won) {
            self.controller.react(&ScreenEvent::Won, &mut self.mapper);
        }
        self.controller.collect_reward(&self.mapper);
        if is_foreign && why != Hangup::Interrupted {
            self.controller.give_up(Defeat::bad_screen("this is not a \"Lost in Maze\" server"));
        }
        self.controller.end(why.into());
    }

    fn defeat(&self) -> Option<(Outcome, String)> {
        self.report().outcome.zip(self.report().reason.clone())
    }
}

#[cfg(test)]
mod tests;
