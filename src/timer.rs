//! A player's sense of time: how long the link takes to answer, and when a silence is overdue.

use std::time::Duration;

use crate::conversation::Time;

/// The least time beyond the round trip that an answer is given.
const GRANULARITY: Duration = Duration::from_millis(15);
/// What each call of `quiet` stands for, if the transport tells no time.
const UNTIMED_SILENCE: Duration = Duration::from_secs(1);

/// The retransmission timer of RFC 6298, with Karn's rule and exponential back-off.
#[derive(Default)]
pub struct Timer {
    /// As it was last told.
    pub time: Time,
    /// False for a transport with no clock.
    pub is_told_the_time: bool,
    /// The smoothed round-trip time and its mean deviation.
    round_trip: Option<(Duration, Duration)>,
    /// The oldest write that nothing has followed. After a probe, an answer times neither.
    timed_write: Option<Duration>,
    last_traffic: Duration,
    has_probed: bool,
    back_offs: u32,
}

impl Timer {
    /// Takes the time from the transport.
    pub fn set(&mut self, time: Time) {
        self.time = time;
        self.is_told_the_time = true;
    }

    /// Takes note of a write.
    pub fn sent(&mut self) {
        self.timed_write = self.timed_write.or(Some(self.time.now)).filter(|_| !self.has_probed);
        self.last_traffic = self.time.now;
    }

    /// Takes note of a read.
    pub fn received(&mut self) {
        if let Some(sent) = self.timed_write.take() {
            let sample = self.time.now.saturating_sub(sent);
            let smooth = |(mean, deviation): (Duration, Duration)| {
                ((7 * mean + sample) / 8, (3 * deviation + mean.abs_diff(sample)) / 4)
            };
            self.round_trip = Some(self.round_trip.map_or((sample, sample / 2), smooth));
            self.back_offs = 0;
        }
        self.last_traffic = self.time.now;
        self.has_probed = false;
    }

    /// Takes note that the next write probes a silence.
    pub fn back_off(&mut self) {
        self.has_probed = true;
        self.back_offs += 1;
    }

    /// The moment at which the present silence will have lasted for `wait`.
    pub fn after(&self, wait: Duration) -> Duration {
        self.last_traffic.saturating_add(wait)
    }

    /// When the answer to the last write is overdue, given that it may take `least`.
    pub fn overdue(&self, least: Duration) -> Duration {
        let (mean, deviation) = self.round_trip.unwrap_or_default();
        let wait = least.max(mean + GRANULARITY.max(4 * deviation));
        let wait = wait.saturating_mul(2u32.saturating_pow(self.back_offs));
        // A probe must have time for its answer before the transport hangs up.
        self.after(wait.min(self.time.idle_timeout / 2).max(GRANULARITY))
    }

    /// The last moment for a probe, which leaves it a fifth of the idle timeout to be answered.
    pub fn last_resort(&self) -> Duration {
        self.after(self.time.idle_timeout / 5 * 4)
    }

    /// Takes note of a call of `quiet`, and says whether the `deadline` has come.
    pub fn has_reached(&mut self, deadline: Option<Duration>) -> bool {
        if !self.is_told_the_time {
            self.time.now += UNTIMED_SILENCE;
        }
        deadline.is_some_and(|deadline| self.time.now >= deadline)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALF_A_SECOND: Duration = Duration::from_millis(500);

    fn at(timer: &mut Timer, millis: u64) -> &mut Timer {
        timer.set(Time { now: Duration::from_millis(millis), ..Time::default() });
        timer
    }

    /// A timer that has measured fifty round trips of 100 ms, the last of which ended at 5 s.
    fn settled() -> Timer {
        let mut timer = Timer::default();
        for trip in 0..50 {
            at(&mut timer, 100 * trip).sent();
            at(&mut timer, 100 * trip + 100).received();
        }
        timer
    }

    /// The first probes of a silence that never ends, in ms from its start.
    fn probes<const N: usize>(mut timer: Timer, least: Duration) -> [u64; N] {
        let began = timer.time.now.as_millis() as u64;
        [(); N].map(|()| {
            let due = timer.overdue(least).as_millis() as u64;
            at(&mut timer, due).back_off();
            timer.sent();
            due - began
        })
    }

    #[test]
    fn probes_back_off_up_to_half_the_idle_timeout() {
        assert_eq!(probes(settled(), HALF_A_SECOND), [500, 1500, 3500, 7500, 15500, 30500]);
    }

    #[test]
    fn with_no_least_wait_a_probe_comes_just_after_the_round_trip() {
        assert_eq!(probes(settled(), Duration::ZERO), [115, 345]);
    }

    #[test]
    fn a_probed_exchange_is_not_timed_and_keeps_the_back_off() {
        let mut timer = settled();
        timer.sent();
        at(&mut timer, 5500).back_off();
        timer.sent();
        at(&mut timer, 6000).received();
        assert_eq!(timer.round_trip.unwrap().0, Duration::from_millis(100));
        assert_eq!(probes(timer, HALF_A_SECOND), [1000]);
    }

    #[test]
    fn with_no_clock_each_silence_counts_as_a_second() {
        let mut timer = Timer::default();
        let deadline = Some(timer.last_resort());
        assert_eq!((1..).find(|_| timer.has_reached(deadline)), Some(24));
    }
}
