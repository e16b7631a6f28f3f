//! Lets frames through at a rate that a person can follow.

use std::time::Duration;

use ratatui::crossterm::event::KeyCode::{self, Char, Down, Up};

use super::Binding;

/// How often a view is drawn and its keys are read.
pub const TICK: Duration = Duration::from_millis(33);

/// In frames a second. A cell takes about four frames to cross.
pub const SPEEDS: [u32; 11] = [2, 5, 15, 30, 60, 100, 150, 250, 500, 1000, 2000];
/// A usual maze then takes about 40 s.
pub const USUAL_LEVEL: usize = 5;

pub struct Speed {
    pub paused: bool,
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
    pub const PAUSE: Binding = Binding("space", "pause", "pause or carry on");
    pub const SPEED: Binding = Binding("- +", "speed", "slower or faster; also ↓ and ↑");
    pub const BINDINGS: [Binding; 2] = [Self::PAUSE, Self::SPEED];

    /// Acts on `key`, if it is one of [`Self::BINDINGS`].
    pub fn take(&mut self, key: KeyCode) {
        match key {
            Char(' ') => self.paused ^= true,
            Char('+' | '=') | Up => self.level = (self.level + 1).min(SPEEDS.len() - 1),
            Char('-' | '_') | Down => self.level = self.level.saturating_sub(1),
            _ => {}
        }
    }

    /// How many frames to move on by at this tick.
    pub fn tick(&mut self) -> u64 {
        if !self.paused {
            self.owed += f64::from(SPEEDS[self.level]) * TICK.as_secs_f64();
        }
        let due = self.owed.floor();
        self.owed -= due;
        due as u64
    }

    pub fn most_a_tick(&self) -> usize {
        (f64::from(SPEEDS[self.level]) * TICK.as_secs_f64()).ceil() as usize
    }

    pub fn describe(&self) -> String {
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
