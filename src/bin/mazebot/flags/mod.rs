//! The flags that several subcommands share, and how their values are parsed or drawn.

pub mod bot;
pub mod map_file;
pub mod maze;
pub mod outputs;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

/// A parser for a number in `range`.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: Clone + Display + FromStr + PartialOrd,
{
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or(format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// Parses a flag's value as a span of time.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    let expected = "expected a positive number of seconds, up to a billion";
    seconds.map(Duration::from_secs_f64).ok_or(expected.into())
}

/// A seed for a user who named none, short enough to type again.
pub fn random_seed() -> u64 {
    rand::random_range(0..1_000_000)
}
