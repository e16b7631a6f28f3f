//! Where the player is, what each key does to that, and how faithfully a game carries a key out.

use std::f32::consts::{PI, TAU};
use std::fmt;
use std::ops::RangeInclusive;

use rand::RngExt;
use rand_distr::StandardNormal;

use serde::{Deserialize, Serialize};

use super::{Cell, Point, Shift};
use crate::rng::Rng;

/// A key that the game acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// `w`: a step along the heading.
    Forward,
    /// `s`: a step against it.
    Back,
    /// `a`: a turn anticlockwise.
    Left,
    /// `d`: a turn clockwise.
    Right,
}

impl Key {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Forward, Self::Back, Self::Left, Self::Right];

    /// The key that a byte is, in either case. Returns `None` if the game ignores the byte.
    pub fn from_byte(byte: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.byte() == byte.to_ascii_lowercase())
    }

    /// The letter that is sent.
    pub fn byte(self) -> u8 {
        b"wsad"[self as usize]
    }

    /// Whether it changes the heading, and not the position.
    pub fn is_turn(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// The presses for a turn to the right; a negative count turns left.
    pub fn turn(presses: i32) -> impl Iterator<Item = Self> {
        let key = if presses < 0 { Self::Left } else { Self::Right };
        std::iter::repeat_n(key, presses.unsigned_abs() as usize)
    }
}

/// How far one press goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    /// In cells.
    pub step: f32,
    /// In radians.
    pub turn: f32,
}

impl Stride {
    /// The original server's.
    pub const ORIGINAL: Self = Self { step: 0.25, turn: 0.25 };

    /// How far a press of `key` goes: the step or the turn.
    pub fn of(self, key: Key) -> f32 {
        if key.is_turn() { self.turn } else { self.step }
    }
}

/// The player: a point, and a heading.
///
/// The arithmetic is the original's, bit for bit, so that a reckoned pose never strays from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In cells, to the east.
    pub x: f32,
    /// In cells, to the south.
    pub y: f32,
    /// In radians, clockwise from east. It is never wrapped.
    pub heading: f32,
}

impl Pose {
    /// Where a game of the original begins.
    pub const START: Self = Self { x: 1.5, y: 1.5, heading: 0.0 };

    /// Where a game begins: in the middle of `cell`, heading east.
    pub fn starting_in(cell: Cell) -> Self {
        Self { x: cell.x as f32 + 0.5, y: cell.y as f32 + 0.5, heading: 0.0 }
    }

    pub(crate) fn shifted(self, (east, south): Shift) -> Self {
        Self { x: self.x + east as f32, y: self.y + south as f32, ..self }
    }

    /// The cell that the player is in. No pose lies left of or above the maze.
    pub fn cell(self) -> Cell {
        Cell::new(self.x as i32, self.y as i32)
    }

    /// The unit vector along the heading. Only the rounded 64-bit result matches the original.
    pub fn forward(self) -> Point {
        let (sin, cos) = libm::sincos(f64::from(self.heading));
        (cos as f32, sin as f32)
    }

    /// How far apart two poses are, with a radian counting as a cell.
    pub fn gap(self, other: Self) -> f32 {
        let turn = (self.heading - other.heading + PI).rem_euclid(TAU) - PI;
        let (east, south) = (self.x - other.x, self.y - other.y);
        (east * east + south * south + turn * turn).sqrt()
    }

    /// The pose after a press that goes `amount` cells or radians.
    ///
    /// Only a move's end point is tested: there is no sliding along walls, but corners can be cut.
    pub fn after(self, key: Key, amount: f32, is_wall: impl Fn(Cell) -> bool) -> Self {
        let distance = match key {
            Key::Left => return Self { heading: self.heading - amount, ..self },
            Key::Right => return Self { heading: self.heading + amount, ..self },
            Key::Forward => amount,
            Key::Back => -amount,
        };
        let (east, south) = self.forward();
        let moved = Self { x: self.x + east * distance, y: self.y + south * distance, ..self };
        if is_wall(moved.cell()) { self } else { moved }
    }
}

/// What a key does. A player is never told, and has to find out.
///
/// Start from [`Motion::EXACT`], and change its fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// How far a press goes, before any drift.
    #[serde(flatten)]
    pub stride: Stride,
    /// Each step and turn is scaled by 1 + `drift` × a standard normal number within ±3.
    pub drift: f32,
    /// The share of keys that do nothing.
    pub lost_keys: f32,
    /// The share of keys that never arrive, and so draw no frame.
    pub dropped_keys: f32,
    /// The share of keys that arrive twice.
    pub repeated_keys: f32,
}

impl Motion {
    /// The original server's.
    pub const EXACT: Self = Self {
        stride: Stride::ORIGINAL,
        drift: 0.0,
        lost_keys: 0.0,
        dropped_keys: 0.0,
        repeated_keys: 0.0,
    };

    /// The steps that the built-in game's flags allow.
    pub const STEPS: RangeInclusive<f32> = 0.1..=0.4;
    /// The turns that they allow.
    pub const TURNS: RangeInclusive<f32> = 0.1..=0.5;
    /// The drift and the share of lost keys that they allow.
    pub const NOISE: RangeInclusive<f32> = 0.0..=0.5;
    /// The shares of dropped and of repeated keys that they allow.
    pub const LINK_FAULTS: RangeInclusive<f32> = 0.0..=0.1;

    /// How many times a key arrives this time.
    pub(crate) fn arrivals(self, rng: &mut Rng) -> usize {
        match rng.random::<f32>() {
            roll if roll < self.dropped_keys => 0,
            roll if roll < self.dropped_keys + self.repeated_keys => 2,
            _ => 1,
        }
    }

    /// How far one press of `key` goes this time.
    pub(crate) fn amount(self, key: Key, rng: &mut Rng) -> f32 {
        let wobble = rng.sample::<f32, _>(StandardNormal).clamp(-3.0, 3.0);
        let amount = self.stride.of(key) * (1.0 + self.drift * wobble);
        if rng.random::<f32>() < self.lost_keys { 0.0 } else { amount }
    }
}

impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { stride, drift, lost_keys, dropped_keys, repeated_keys } = *self;
        let Stride { step, turn } = stride;
        write!(f, "step {step}, turn {turn}, drift {drift}, lost keys {lost_keys}")?;
        if dropped_keys + repeated_keys > 0.0 {
            write!(f, ", dropped keys {dropped_keys}, repeated keys {repeated_keys}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(keys: &str, is_wall: impl Fn(Cell) -> bool) -> Pose {
        let keys = keys.bytes().filter_map(Key::from_byte);
        keys.fold(Pose::START, |pose, key| pose.after(key, 0.25, &is_wall))
    }

    #[test]
    fn four_presses_make_a_cell_and_capitals_work() {
        assert_eq!(walk("wWwwws.d", |_| false), Pose { x: 2.5, y: 1.5, heading: 0.25 });
    }

    #[test]
    fn a_move_into_a_wall_does_not_slide() {
        let is_wall = |cell: Cell| cell.y < 1;
        assert_eq!(walk("aaawwwwww", is_wall), walk("aaaww", is_wall));
    }
}
