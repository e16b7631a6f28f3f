//! When a silence is worth a probe, and when it ends the run. It is given the time, so that a live
//! link and a simulated one keep the same rules.

use std::time::Duration;

use crate::conversation::{Conversation, Hangup, Phase};

/// The least wait for a probe, while a silence is most likely a pause that will end by itself.
const LEAST_WAIT: Duration = Duration::from_millis(500);
/// The least time beyond the round trip, once the link has dropped or doubled keys.
const GRANULARITY: Duration = Duration::from_millis(15);
/// How long a won game waits for its flag. The original closes a second after the win.
const FLAG_GRACE: Duration = Duration::from_secs(3);

/// The retransmission timer of RFC 6298, with Karn's rule and exponential back-off.
///
/// Times count from the start of the run.
#[derive(Default)]
pub struct Timer {
    idle: Duration,
    /// The smoothed round-trip time and its mean deviation.
    round_trip: Option<(Duration, Duration)>,
    /// The oldest write that nothing has followed. After a probe, an answer times neither.
    timed_write: Option<Duration>,
    silent_since: Duration,
    /// When this silence last had a probe.
    probed_at: Option<Duration>,
    back_offs: u32,
    longest_silence: Duration,
    won_at: Option<Duration>,
}

impl Timer {
    /// A timer that gives up after a silence of `idle`.
    pub fn new(idle: Duration) -> Self {
        Self { idle, ..Self::default() }
    }

    pub fn sent(&mut self, now: Duration) {
        self.timed_write = self.timed_write.or(Some(now)).filter(|_| self.probed_at.is_none());
    }

    pub fn received(&mut self, now: Duration) {
        if let Some(sample) = self.timed_write.take().map(|sent| now.saturating_sub(sent)) {
            let smooth = |(mean, deviation): (Duration, Duration)| {
                ((7 * mean + sample) / 8, (3 * deviation + mean.abs_diff(sample)) / 4)
            };
            self.round_trip = Some(self.round_trip.map_or((sample, sample / 2), smooth));
            self.back_offs = 0;
        }
        self.longest_silence = self.longest_silence.max(now.saturating_sub(self.silent_since));
        self.restart(now);
    }

    /// Counts the silence from `now`, since the time before was not spent waiting for the server.
    pub fn restart(&mut self, now: Duration) {
        (self.silent_since, self.probed_at) = (now, None);
    }

    /// Forgets how long it has waited, after the process was suspended.
    pub fn resume(&mut self, now: Duration) {
        (self.timed_write, self.won_at) = (None, None);
        self.restart(now);
    }

    /// When to call [`Self::expire`], unless bytes come first.
    pub fn deadline(&mut self, player: &impl Conversation) -> Duration {
        if player.phase() == Phase::AwaitingFlag {
            return self.last_moment(player);
        }
        let (mean, deviation) = self.round_trip.unwrap_or_default();
        let wait = mean + GRANULARITY.max(4 * deviation);
        let wait = if player.has_unreliable_link() { wait } else { wait.max(LEAST_WAIT) };
        // A probe must have time for its answer before the run is given up.
        let wait = wait.saturating_mul(2u32.saturating_pow(self.back_offs)).min(self.idle / 2);
        let is_last_resort = player.may_have_won() && self.probed_at.is_none();
        let wait = if is_last_resort { self.idle / 5 * 4 } else { wait };
        let since = self.probed_at.unwrap_or(self.silent_since);
        since.saturating_add(wait.max(GRANULARITY)).min(self.last_moment(player))
    }

    /// Tells `player` of the silence, unless that has lasted too long.
    pub fn expire(&mut self, now: Duration, player: &mut impl Conversation) -> Result<(), Hangup> {
        if now >= self.last_moment(player) {
            return Err(Hangup::Timeout);
        }
        (self.probed_at, self.back_offs) = (Some(now), self.back_offs + 1);
        player.quiet();
        Ok(())
    }

    fn last_moment(&mut self, player: &impl Conversation) -> Duration {
        match player.phase() {
            Phase::AwaitingFlag => {
                let grace = (FLAG_GRACE + 2 * self.longest_silence).min(self.idle.max(FLAG_GRACE));
                self.won_at.get_or_insert(self.silent_since).saturating_add(grace)
            }
            _ => self.silent_since.saturating_add(self.idle),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Player {
        phase: Phase,
        has_unreliable_link: bool,
    }

    impl Conversation for Player {
        fn receive(&mut self, _: &[u8]) {}
        fn take_reply(&mut self) -> Vec<u8> {
            Vec::new()
        }
        fn take_markers(&mut self) -> Vec<String> {
            Vec::new()
        }
        fn phase(&self) -> Phase {
            self.phase
        }
        fn has_unreliable_link(&self) -> bool {
            self.has_unreliable_link
        }
        fn hang_up(&mut self, _: Hangup) {}
    }

    const PLAYER: Player = Player { phase: Phase::Playing, has_unreliable_link: false };

    /// A timer that has measured fifty round trips of 100 ms, the last of which ended at 5 s.
    fn settled() -> Timer {
        let mut timer = Timer::new(Duration::from_secs(30));
        for trip in 0..50 {
            timer.sent(Duration::from_millis(100 * trip));
            timer.received(Duration::from_millis(100 * trip + 100));
        }
        timer
    }

    /// The deadlines of a silence that never ends, in ms from its start.
    fn deadlines(mut timer: Timer, mut player: Player) -> Vec<u128> {
        let (began, mut times) = (timer.silent_since, Vec::new());
        loop {
            let now = timer.deadline(&player);
            times.push((now - began).as_millis());
            if timer.expire(now, &mut player).is_err() {
                return times;
            }
            timer.sent(now);
        }
    }

    #[test]
    fn probes_back_off_until_the_idle_timeout() {
        assert_eq!(deadlines(settled(), PLAYER), [500, 1500, 3500, 7500, 15500, 30000]);
    }

    #[test]
    fn a_link_that_drops_keys_is_probed_just_after_its_round_trip() {
        let player = Player { has_unreliable_link: true, ..PLAYER };
        assert_eq!(deadlines(settled(), player)[..2], [115, 345]);
    }

    #[test]
    fn a_probed_exchange_is_not_timed_and_keeps_the_back_off() {
        let (mut timer, mut player) = (settled(), PLAYER);
        timer.sent(Duration::from_secs(5));
        timer.expire(Duration::from_millis(5500), &mut player).unwrap();
        timer.sent(Duration::from_millis(5500));
        timer.received(Duration::from_secs(6));
        assert_eq!(timer.round_trip.unwrap().0, Duration::from_millis(100));
        assert_eq!(deadlines(timer, player)[0], 1000);
    }

    #[test]
    fn a_flag_is_awaited_longer_on_a_link_that_has_paused() {
        let (mut timer, winner) = (settled(), || Player { phase: Phase::AwaitingFlag, ..PLAYER });
        assert_eq!(deadlines(settled(), winner()), [3200]);
        timer.received(Duration::from_secs(10));
        assert_eq!(deadlines(timer, winner()), [13000]);
    }
}
