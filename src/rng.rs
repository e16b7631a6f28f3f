//! Seeded randomness that stays the same from release to release.

use rand::SeedableRng;

/// Named outright, because `rand` may swap the generators behind `StdRng` and `SmallRng`.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A generator for one `purpose`, independent of those that share its seed.
pub fn seeded_rng(seed: u64, purpose: &str) -> Rng {
    let fnv1a = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    Rng::seed_from_u64(seed ^ purpose.bytes().fold(0xcbf2_9ce4_8422_2325, fnv1a))
}

/// Nearly a standard normal number: the sum of four uniform ones. Unlike a true sampler, it needs
/// no logarithm, whose last bit differs between platforms.
pub fn nearly_normal(rng: &mut Rng) -> f32 {
    let bits = rand::Rng::next_u64(rng);
    let sum: u32 = [0, 16, 32, 48].map(|shift| u32::from((bits >> shift) as u16)).iter().sum();
    (sum as f32 / f32::from(u16::MAX) - 2.0) * 3.0_f32.sqrt()
}
