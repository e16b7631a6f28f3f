//! The keys that all terminal views share, and what they have set.

use std::time::Duration;

use ratatui::crossterm::event::KeyCode::{self, Char, Down, Up};

/// How often a view is drawn and its keys are read.
pub const TICK: Duration = Duration::from_millis(33);
/// In frames a second. A cell takes about four frames to cross.
pub const SPEEDS: [u32; 11] = [2, 5, 15, 30, 60, 100, 150, 250, 500, 1000, 2000];
/// A usual maze then takes about 40 s.
pub const USUAL_LEVEL: usize = 5;

/// A key, a word for it on the bottom line (if it earns a place there), and its line in the help.
pub struct Binding(pub &'static str, pub &'static str, pub &'static str);

pub const PAUSE: Binding = Binding("space", "pause", "pause or carry on");
pub const SPEED: Binding = Binding("- +", "speed", "slower or faster; also ↓ and ↑");
pub const COMMON_BINDINGS: [Binding; 5] = [
    Binding("l", "", "show or hide the alignment view, with its lean"),
    Binding("m", "map", "the whole map, or the part around the player"),
    Binding("v", "", "the screen as the server drew it"),
    Binding("?", "help", "this help"),
    Binding("q", "quit", "leave the view"),
];

/// What is shown, and how fast.
#[derive(Default)]
pub struct Controls {
    pub shows_alignment: bool,
    pub shows_whole_map: bool,
    pub shows_server_screen: bool,
    pub shows_help: bool,
    pub is_paused: bool,
    /// Indexes [`SPEEDS`].
    pub level: usize,
    /// The part of a frame that earlier ticks have left over.
    pub owed: f64,
}

impl Controls {
    pub fn take(&mut self, key: KeyCode) {
        match key {
            Char('l') => self.shows_alignment ^= true,
            Char('m') => self.shows_whole_map ^= true,
            Char('v') => self.shows_server_screen ^= true,
            Char('?' | 'h') => self.shows_help = true,
            Char(' ') => self.is_paused ^= true,
            Char('+' | '=') | Up => self.level = (self.level + 1).min(SPEEDS.len() - 1),
            Char('-' | '_') | Down => self.level = self.level.saturating_sub(1),
            _ => {}
        }
    }

    /// How many frames to move on by at this tick.
    pub fn frames_due(&mut self) -> u64 {
        let owed = self.owed + if self.is_paused { 0.0 } else { self.frames_a_tick() };
        self.owed = owed.fract();
        owed as u64
    }

    pub fn frames_a_tick(&self) -> f64 {
        f64::from(SPEEDS[self.level]) * TICK.as_secs_f64()
    }

    pub fn speed_in_words(&self) -> String {
        let state = if self.is_paused { "paused" } else { "playing" };
        format!("{state} · {} frames/s", SPEEDS[self.level])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_speeds_add_up_over_ticks_and_a_pause_stops_them() {
        let mut controls = Controls { level: USUAL_LEVEL, ..Controls::default() };
        (0..20).for_each(|_| controls.take(Char('-')));
        let frames: u64 = (0..100).map(|_| controls.frames_due()).sum();
        assert_eq!(frames, 6, "3.3 s at 2 frames a second");
        controls.take(Char(' '));
        assert_eq!((0..1000).map(|_| controls.frames_due()).sum::<u64>(), 0);
    }
}
