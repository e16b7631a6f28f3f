//! Pairs a player with a built-in game over a simulated link, whose clock takes no real time.

use std::collections::VecDeque;
use std::fmt;
use std::num::NonZeroU64;
use std::time::Duration;

use crate::conversation::{Conversation, Game, Hangup, Marker, Phase, Time, Traffic};

/// What the original and a reader take on loopback, for each byte of a frame and for each read.
const TIME_PER_BYTE: Duration = Duration::from_nanos(60);
const TIME_PER_READ: Duration = Duration::from_micros(300);
/// The original closes this long after the win.
const CLOSING_TIME: Duration = Duration::from_secs(1);
/// The game's answers to the two prompts come before those to keys.
const FIRST_KEY: u64 = 3;

/// How a simulated link delays what it carries: by default, not at all. The game itself drops and
/// doubles keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Delays {
    /// There and back, for an empty message.
    pub round_trip: Duration,
    /// Megabits a second towards the player, if the link is narrow enough to matter.
    pub mbits: Option<f64>,
    /// A pause comes after so many keys: in the middle of a frame, and next on the keys' way.
    pub pause_every: Option<NonZeroU64>,
    /// How long each lasts.
    pub pause: Duration,
    /// A stall before the answer to the first key.
    pub first_pause: Duration,
    /// A stall before the win message.
    pub win_pause: Duration,
}

impl fmt::Display for Delays {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ms a round trip", self.round_trip_ms())?;
        if let Some(mbits) = self.mbits {
            write!(f, " at {mbits} Mbit/s")?;
        }
        if let Some(keys) = self.pause_every {
            write!(f, ", with a pause of {} s every {keys} keys", self.pause.as_secs_f64())?;
        }
        Ok(())
    }
}

impl Delays {
    /// The round trip in milliseconds.
    pub fn round_trip_ms(self) -> f64 {
        self.round_trip.as_nanos() as f64 / 1e6
    }

    /// The time that a run takes if it has no pause and no silence.
    pub fn time_for(self, round_trips: u64, bytes: u64) -> Duration {
        // The greeting comes a round trip after connecting.
        let waits = self.round_trip + (self.round_trip + TIME_PER_READ) * round_trips as u32;
        waits + self.time_to_carry(bytes)
    }

    fn time_to_carry(self, bytes: u64) -> Duration {
        let on_the_wire = self.mbits.map_or(0.0, |mbits| bytes as f64 * 8e-6 / mbits);
        let to_draw = Duration::from_nanos(TIME_PER_BYTE.as_nanos() as u64 * bytes);
        to_draw.max(Duration::from_secs_f64(on_the_wire))
    }
}

/// Plays a conversation to its end, and returns how long that took on the simulated clock.
/// `record` is shown all traffic, with its time on the player's side.
pub fn play_over(
    delays: Delays,
    player: &mut impl Conversation,
    game: &mut impl Game,
    mut record: impl FnMut(Duration, Traffic<'_>),
) -> Duration {
    let mut link = SimulatedLink { delays, clock: delays.round_trip / 2, ..Default::default() };
    let mut greeting = Vec::new();
    game.greet(&mut greeting);
    link.send(greeting);
    // As on a live link by default, beyond the link's own delays.
    let idle_timeout = Time::default().idle_timeout + delays.round_trip + delays.pause;
    let (mut now, mut silent_since) = (Duration::ZERO, Duration::ZERO);
    while player.phase() != Phase::Over {
        let give_up = silent_since + idle_timeout;
        let deadline = player.deadline().map_or(give_up, |deadline| deadline.clamp(now, give_up));
        if let Some((arrival, bytes)) = link.receive_by(deadline, game) {
            now = arrival;
            silent_since = arrival;
            record(now, Traffic::Received(&bytes));
            player.set_time(Time { now, idle_timeout });
            player.receive(&bytes);
        } else if link.to_player.is_empty() && game.is_over() {
            player.hang_up(Hangup::Closed);
        } else if deadline == give_up {
            now = give_up;
            player.hang_up(Hangup::Timeout);
        } else {
            now = deadline;
            player.set_time(Time { now, idle_timeout });
            player.quiet();
        }
        for marker in player.take_markers() {
            // As on a live link, the probe that ends a chosen silence gets a whole idle timeout.
            if marker == Marker::Holding {
                silent_since = player.deadline().unwrap_or(silent_since);
            }
            record(now, Traffic::Marked(&marker));
        }
        let reply = player.take_reply();
        if !reply.is_empty() {
            record(now, Traffic::Sent(&reply));
            link.to_game.push_back((now + delays.round_trip / 2, reply));
        }
    }
    now
}

/// Bytes on their way, with the time at which they arrive.
type Packet = (Duration, Vec<u8>);

/// The game answers only when the player is ready for more, so one frame is held at a time.
#[derive(Default)]
struct SimulatedLink {
    delays: Delays,
    to_game: VecDeque<Packet>,
    to_player: VecDeque<Packet>,
    /// What is left of the game's latest read.
    unanswered: VecDeque<u8>,
    /// The time on the game's side.
    clock: Duration,
    answers: u64,
    /// When the game closes, once it has ended.
    closes_at: Option<Duration>,
}

impl SimulatedLink {
    fn receive_by(&mut self, deadline: Duration, game: &mut impl Game) -> Option<Packet> {
        while self.to_player.is_empty() && !game.is_over() {
            if self.unanswered.is_empty() {
                self.read_keys()?;
            }
            self.answer(game);
        }
        if let Some(reset) = self.reset_at() {
            let one_way = self.delays.round_trip / 2;
            self.to_player.retain(|(arrival, _)| *arrival - one_way <= reset);
        }
        self.to_player.pop_front_if(|(arrival, _)| *arrival <= deadline)
    }

    /// A byte that reaches a game that has ended resets the connection once that is closed, and
    /// what has not left by then is lost.
    fn reset_at(&self) -> Option<Duration> {
        let closes_at = self.closes_at?;
        if !self.unanswered.is_empty() {
            return Some(closes_at);
        }
        self.to_game.front().map(|(arrival, _)| closes_at.max(*arrival))
    }

    /// Waits for the next write, and reads it with all others that have arrived by then.
    fn read_keys(&mut self) -> Option<()> {
        self.clock = self.clock.max(self.to_game.front()?.0);
        while let Some((_, keys)) = self.to_game.pop_front_if(|(at, _)| *at <= self.clock) {
            self.unanswered.extend(keys);
        }
        self.clock += TIME_PER_READ;
        Some(())
    }

    fn answer(&mut self, game: &mut impl Game) {
        let (mut input, mut output) = (&*self.unanswered.make_contiguous(), Vec::new());
        game.answer(&mut input, &mut output);
        let left = input.len();
        self.unanswered.drain(..self.unanswered.len() - left);
        self.answers += 1;
        if game.is_over() {
            self.closes_at = Some(self.clock + CLOSING_TIME);
            self.clock += self.delays.win_pause;
        } else if self.answers == FIRST_KEY {
            self.clock += self.delays.first_pause;
        }
        if let Some(every) = self.delays.pause_every.filter(|&every| self.answers % every == 0) {
            if self.answers / every % 2 == 1 {
                let second_half = output.split_off(output.len() / 2);
                self.send(std::mem::replace(&mut output, second_half));
            }
            self.clock += self.delays.pause;
        }
        self.send(output);
    }

    fn send(&mut self, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.clock += self.delays.time_to_carry(bytes.len() as u64);
            self.to_player.push_back((self.clock + self.delays.round_trip / 2, bytes));
        }
    }
}
