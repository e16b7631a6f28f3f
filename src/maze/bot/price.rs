//! Measures the price of a wait: the round trip, over the time that one more frame takes to arrive.
//!
//! An *exchange* runs from the read that calls for keys to the read that calls for the next ones.
//! It takes a round trip and the time of its frames, however those are split into reads. Jitter and
//! pauses only ever add to that. So the round trip is the shortest exchange so far, and a frame's
//! time is a low quantile of what the latest exchanges took beyond it.

use std::collections::VecDeque;
use std::time::Duration;

use crate::maze::pilot::USUAL_PRICE;

/// On a quicker link the price stays the usual one, so that a seed gives the same keys every time.
const LEAST_ROUND_TRIP: Duration = Duration::from_millis(5);
/// About what the original takes to draw a frame, and the bot to read it.
const LEAST_FRAME_TIME: Duration = Duration::from_micros(50);
/// A shorter exchange tells more of the jitter than of the frames.
const FEWEST_FRAMES: u32 = 8;
const EXCHANGES_KEPT: usize = 9;
/// The price stands until it is off by this factor. Plans hardly change with less.
const WORTH_A_CHANGE: f64 = 1.3;

#[derive(Default)]
pub struct PriceMeter {
    /// The price in keys, once it has left the usual one.
    keys: Option<u32>,
    /// When the present exchange began, and how many frames had come by then.
    began: Option<(Duration, u64)>,
    round_trip: Option<Duration>,
    /// The duration and the frames of the latest exchanges, the newest first.
    exchanges: VecDeque<(Duration, u32)>,
}

impl PriceMeter {
    /// Ends one exchange and begins the next, after `frames` in all. Returns the price if it
    /// changes.
    pub fn lap(&mut self, now: Duration, frames: u64) -> Option<u32> {
        let (then, frames_before) = self.began.replace((now, frames))?;
        let (duration, frames) = (now.saturating_sub(then), (frames - frames_before) as u32);
        // A stray frame can end a short batch early, but none comes before the first.
        if duration.is_zero() || (frames < FEWEST_FRAMES && frames_before > 0) {
            return None;
        }
        let round_trip = self.round_trip.unwrap_or(duration).min(duration);
        self.round_trip = Some(round_trip);
        if frames < FEWEST_FRAMES {
            return None;
        }
        self.exchanges.push_front((duration, frames));
        self.exchanges.truncate(EXCHANGES_KEPT);
        let (old, new) = (self.keys.unwrap_or(USUAL_PRICE), self.estimate(round_trip));
        let factor = f64::from(old.max(new)) / f64::from(old.min(new));
        (factor > WORTH_A_CHANGE).then(|| *self.keys.insert(new))
    }

    fn estimate(&self, round_trip: Duration) -> u32 {
        if round_trip < LEAST_ROUND_TRIP {
            return USUAL_PRICE;
        }
        let per_frame = |&(duration, frames): &(Duration, u32)| (duration - round_trip) / frames;
        let mut times: Vec<_> = self.exchanges.iter().map(per_frame).collect();
        times.sort();
        let frame_time = times[times.len() / 3].max(LEAST_FRAME_TIME);
        round_trip.div_duration_f64(frame_time).ceil() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The changes of price after a handshake and batches of 100 frames, each `late` by so many ms.
    fn changes(round_trip_ms: f64, frame_ms: f64, late: &[f64]) -> Vec<u32> {
        let handshake = [(0.0, 0), (round_trip_ms, 0)];
        let batches = late.iter().map(|ms| (round_trip_ms + 100.0 * frame_ms + ms, 100));
        let (mut meter, mut now, mut frames) = (PriceMeter::default(), Duration::ZERO, 0);
        let lap = |(ms, more): (f64, u64)| {
            now += Duration::from_micros((1000.0 * ms).round() as u64);
            frames += more;
            meter.lap(now, frames)
        };
        handshake.into_iter().chain(batches).filter_map(lap).collect()
    }

    #[test]
    fn the_price_is_the_round_trip_over_the_time_of_a_frame() {
        assert_eq!(changes(100.0, 0.06, &[0.0; 20]), [1667]);
        assert_eq!(changes(30.0, 8.0, &[0.0; 20]), [4]);
    }

    #[test]
    fn jitter_and_pauses_leave_it_alone() {
        let late = [0.0, 2000.0, 1.0, 0.5, 2000.0, 9.0, 0.0, 20_000.0].repeat(5);
        assert_eq!(changes(100.0, 0.1, &late), [1000]);
    }

    #[test]
    fn it_recovers_from_a_first_pause_and_follows_a_link_that_narrows() {
        let late = [&[1000.0, 0.0, 0.0][..], &[190.0; 9]].concat();
        assert_eq!(changes(100.0, 0.1, &late), [10, 1000, 50]);
    }

    #[test]
    fn a_stray_frame_is_no_round_trip() {
        let laps = [(0, 0), (100, 0), (200, 1), (201, 2), (311, 102)];
        let mut meter = PriceMeter::default();
        let prices = laps.map(|(ms, frames)| meter.lap(Duration::from_millis(ms), frames));
        assert_eq!(prices, [None, None, None, None, Some(1000)]);
    }

    #[test]
    fn it_stays_as_usual_on_a_quick_link_and_without_a_clock() {
        assert_eq!(changes(4.9, 0.06, &[0.0, 30.0, 30.0]), [0_u32; 0]);
        assert_eq!(changes(0.0, 0.0, &[0.0; 3]), [0_u32; 0]);
    }
}
