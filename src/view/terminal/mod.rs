//! The terminal views: of a live run, of a recording, and of a game played by hand.

mod alignment;
mod console;
mod dashboard;
mod live;
mod panels;
mod playback;

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use ratatui::crossterm::event::KeyCode::{self, Char, Down, Esc, Up};
use tokio::time::{Instant, sleep_until};

use super::scene::{Painter, Scene};
use crate::transport::signals;
use console::{Console, INTERRUPT, TICK};
use dashboard::{Caption, Dashboard, Toggles};
pub use live::{Driver, LiveView, Request};
pub use playback::watch_recording;

/// How a person left a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    /// By `q` or Esc.
    Quit,
    /// By Ctrl-C or a signal.
    Interrupted,
}

/// What every view has: a console, a clock, and the keys that change what is shown.
struct Viewer {
    console: Console,
    toggles: Toggles,
    /// The capital letters that are keys of their own. Others count as lower case, for Caps Lock.
    capitals: &'static str,
    painter: Painter,
    /// Whether every key goes to the view, which is asking for a number.
    is_prompting: bool,
    next_tick: Instant,
}

impl Viewer {
    fn open(capitals: &'static str, shows_alignment: bool) -> io::Result<Self> {
        signals::catch_hangups();
        signals::catch();
        Ok(Self {
            console: Console::open()?,
            toggles: Toggles { hides_alignment: !shows_alignment, ..Toggles::default() },
            capitals,
            painter: Painter::default(),
            is_prompting: false,
            next_tick: Instant::now(),
        })
    }

    /// Waits until it is time to draw again, and gives the keys that are for the view itself.
    /// Cancel-safe.
    async fn tick(&mut self) -> io::Result<ControlFlow<Leaving, Vec<KeyCode>>> {
        sleep_until(self.next_tick).await;
        let mut keys = Vec::new();
        while let Some(mut key) = self.console.pressed()? {
            if let Some(letter) = key.as_char().filter(|&it| !self.capitals.contains(it)) {
                key = Char(letter.to_ascii_lowercase());
            }
            match key {
                INTERRUPT => return Ok(Break(Leaving::Interrupted)),
                _ if self.is_prompting => keys.push(key),
                _ if self.toggles.take(key) => {}
                Char('q') | Esc => return Ok(Break(Leaving::Quit)),
                _ => keys.push(key),
            }
        }
        Ok(if signals::is_interrupted() { Break(Leaving::Interrupted) } else { Continue(keys) })
    }

    fn show(&mut self, scene: &Scene, caption: &Caption) -> io::Result<()> {
        let Self { console, toggles, painter, next_tick, .. } = self;
        console.draw(Dashboard { scene, caption, toggles: *toggles, painter })?;
        // On a slow terminal the next tick would always be due, and the run would get no turn.
        *next_tick = (*next_tick + TICK).max(Instant::now() + TICK / 2);
        Ok(())
    }
}

/// In frames a second. A cell takes about four frames to cross.
pub(super) const SPEEDS: [u32; 11] = [2, 5, 15, 30, 60, 100, 150, 250, 500, 1000, 2000];
/// A usual maze then takes about 40 s.
pub(super) const USUAL_LEVEL: usize = 5;

/// Lets frames through at a rate that a person can follow.
struct Speed {
    paused: bool,
    /// Indexes [`SPEEDS`].
    level: usize,
    /// The part of a frame that earlier ticks have left over.
    owed: f64,
}

impl Default for Speed {
    fn default() -> Self {
        Self { paused: false, level: USUAL_LEVEL, owed: 0.0 }
    }
}

impl Speed {
    /// Acts on `key`, if it pauses or sets the speed.
    fn take(&mut self, key: KeyCode) {
        match key {
            Char(' ') => self.paused ^= true,
            Char('+' | '=') | Up => self.level = (self.level + 1).min(SPEEDS.len() - 1),
            Char('-' | '_') | Down => self.level = self.level.saturating_sub(1),
            _ => {}
        }
    }

    /// How many frames to move on by at this tick.
    fn tick(&mut self) -> u64 {
        if !self.paused {
            self.owed += self.frames_a_tick();
        }
        let due = self.owed.floor();
        self.owed -= due;
        due as u64
    }

    fn frames_a_tick(&self) -> f64 {
        f64::from(SPEEDS[self.level]) * TICK.as_secs_f64()
    }

    fn describe(&self) -> String {
        let state = if self.paused { "paused" } else { "playing" };
        format!("{state} · {} frames/s", SPEEDS[self.level])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_speeds_add_up_over_ticks_and_a_pause_stops_them() {
        let mut speed = Speed::default();
        (0..20).for_each(|_| speed.take(Char('-')));
        assert_eq!((0..100).map(|_| speed.tick()).sum::<u64>(), 6, "3.3 s at 2 frames a second");
        speed.take(Char(' '));
        assert_eq!((0..1000).map(|_| speed.tick()).sum::<u64>(), 0);
    }
}
