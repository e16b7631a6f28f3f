//! Pairs a player with a built-in game over a simulated link, whose clock takes no real time.

use std::collections::VecDeque;
use std::fmt;
use std::num::NonZeroU64;
use std::time::Duration;

use super::timer::Timer;
use crate::conversation::{Conversation, Game, Hangup, Phase, Traffic};

/// What the original and a reader take on loopback, for each byte of a frame and for each read.
const TIME_PER_BYTE: Duration = Duration::from_nanos(60);
const TIME_PER_READ: Duration = Duration::from_micros(300);
/// As on a live link by default, beyond the link's own delays.
const IDLE: Duration = Duration::from_secs(30);

/// How a simulated link delays what it carries. The game itself drops and doubles keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Delays {
    pub round_trip: Duration,
    /// A pause comes after so many keys: in the middle of a frame, and next on the keys' way.
    pub pause_every: Option<NonZeroU64>,
    pub pause: Duration,
}

impl fmt::Display for Delays {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ms a round trip", self.round_trip_ms())?;
        let pauses =
            |keys| write!(f, ", with a pause of {} s every {keys} keys", self.pause.as_secs_f64());
        self.pause_every.map_or(Ok(()), pauses)
    }
}

impl Delays {
    pub fn round_trip_ms(self) -> f64 {
        self.round_trip.as_nanos() as f64 / 1e6
    }

    /// The time that a run takes if it has no pause and no silence.
    pub fn time_for(self, round_trips: u64, bytes: u64) -> Duration {
        // The greeting comes a round trip after connecting.
        let waits = self.round_trip + (self.round_trip + TIME_PER_READ) * round_trips as u32;
        waits + Duration::from_nanos(TIME_PER_BYTE.as_nanos() as u64 * bytes)
    }
}

/// Plays a conversation to its end over a link with no delays, and returns its markers.
#[cfg(any(test, fuzzing))]
pub fn play(player: &mut impl Conversation, game: &mut impl Game) -> Vec<String> {
    let mut markers = Vec::new();
    play_over(Delays::default(), player, game, |_, traffic| {
        if let Traffic::Marked(label) = traffic {
            markers.push(label.to_owned());
        }
    });
    markers
}

/// Plays a conversation to its end, and returns how long that took on the simulated clock.
/// `record` is shown all traffic, with its time on the player's side.
pub fn play_over(
    delays: Delays,
    player: &mut impl Conversation,
    game: &mut impl Game,
    mut record: impl FnMut(Duration, Traffic<'_>),
) -> Duration {
    let mut link = SimulatedLink::to(game, delays);
    let mut timer = Timer::new(IDLE + delays.round_trip + delays.pause);
    let mut now = Duration::ZERO;
    while player.phase() != Phase::Over {
        let deadline = timer.deadline(player);
        let step = if let Some((arrival, bytes)) = link.receive_by(deadline) {
            now = arrival;
            timer.received(now);
            record(now, Traffic::Received(&bytes));
            player.receive(&bytes);
            Ok(())
        } else if link.is_closed() {
            Err(Hangup::Closed)
        } else {
            now = deadline;
            timer.expire(now, player)
        };
        if let Err(why) = step {
            player.hang_up(why);
            break;
        }
        player.take_markers().iter().for_each(|marker| record(now, Traffic::Marked(marker)));
        let reply = player.take_reply();
        if !reply.is_empty() {
            timer.sent(now);
            record(now, Traffic::Sent(&reply));
            link.to_game.push_back((now + delays.round_trip / 2, reply));
        }
    }
    now
}

/// Bytes on their way, with the time at which they arrive.
type Packet = (Duration, Vec<u8>);

/// The game answers only when the player is ready for more, so one frame is held at a time.
struct SimulatedLink<'a, G> {
    game: &'a mut G,
    delays: Delays,
    to_game: VecDeque<Packet>,
    to_player: VecDeque<Packet>,
    /// The game's latest read, and how many of its bytes are still unanswered.
    read: Vec<u8>,
    unanswered: usize,
    /// The time on the game's side.
    clock: Duration,
    answers: u64,
}

impl<'a, G: Game> SimulatedLink<'a, G> {
    fn to(game: &'a mut G, delays: Delays) -> Self {
        let (clock, mut greeting) = (delays.round_trip / 2, Vec::new());
        game.greet(&mut greeting);
        let (to_game, to_player, read) = Default::default();
        let mut link =
            Self { game, delays, to_game, to_player, read, unanswered: 0, clock, answers: 0 };
        link.send(greeting);
        link
    }

    fn is_closed(&self) -> bool {
        self.to_player.is_empty() && self.game.is_over()
    }

    fn receive_by(&mut self, deadline: Duration) -> Option<Packet> {
        while self.to_player.is_empty() && !self.game.is_over() {
            if self.unanswered == 0 {
                self.read_keys()?;
            }
            self.answer();
        }
        self.to_player.pop_front_if(|(arrival, _)| *arrival <= deadline)
    }

    /// Waits for the next write, and reads it with all others that have arrived by then.
    fn read_keys(&mut self) -> Option<()> {
        self.clock = self.clock.max(self.to_game.front()?.0);
        self.read.clear();
        while let Some((_, keys)) = self.to_game.pop_front_if(|(at, _)| *at <= self.clock) {
            self.read.extend(keys);
        }
        (self.unanswered, self.clock) = (self.read.len(), self.clock + TIME_PER_READ);
        Some(())
    }

    fn answer(&mut self) {
        let (mut input, mut output) = (&self.read[self.read.len() - self.unanswered..], Vec::new());
        self.game.answer(&mut input, &mut output);
        (self.unanswered, self.answers) = (input.len(), self.answers + 1);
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
            self.clock += TIME_PER_BYTE * bytes.len() as u32;
            self.to_player.push_back((self.clock + self.delays.round_trip / 2, bytes));
        }
    }
}
