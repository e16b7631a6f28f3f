//! How faithfully a game carries out a key.

use std::fmt;
use std::ops::RangeInclusive;

use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Key, Stride};
use crate::rng::Rng;

/// What a key does. A player is never told, and has to find out.
///
/// Start from [`Motion::EXACT`], and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// How far a press goes, before any drift.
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

    /// What the built-in game's flags allow.
    pub const STEPS: RangeInclusive<f32> = 0.1..=0.4;
    pub const TURNS: RangeInclusive<f32> = 0.1..=0.5;
    pub const NOISE: RangeInclusive<f32> = 0.0..=0.5;
    pub const LINK_FAULTS: RangeInclusive<f32> = 0.0..=0.1;

    /// How many times a key arrives this time.
    pub fn arrivals(self, rng: &mut Rng) -> usize {
        match rng.random::<f32>() {
            roll if roll < self.dropped_keys => 0,
            roll if roll < self.dropped_keys + self.repeated_keys => 2,
            _ => 1,
        }
    }

    /// How far one press of `key` goes this time.
    pub fn amount(self, key: Key, rng: &mut Rng) -> f32 {
        let wobble = rng.sample::<f32, _>(StandardNormal).clamp(-3.0, 3.0);
        let amount = self.stride.of(key) * (1.0 + self.drift * wobble);
        if rng.random::<f32>() < self.lost_keys { 0.0 } else { amount }
    }
}

impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { stride: Stride { step, turn }, drift, lost_keys, dropped_keys, repeated_keys } =
            *self;
        write!(f, "step {step}, turn {turn}, drift {drift}, lost keys {lost_keys}")?;
        if dropped_keys + repeated_keys > 0.0 {
            write!(f, ", dropped keys {dropped_keys}, repeated keys {repeated_keys}")?;
        }
        Ok(())
    }
}
