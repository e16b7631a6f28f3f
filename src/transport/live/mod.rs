//! The loop that joins a conversation to a live link, and tells it the time.

pub mod child;
mod gate;
pub mod host;
mod link;
pub mod signals;
mod tcp;

use std::future::pending;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use tracing::{trace, warn};

use crate::conversation::{Conversation, Hangup, Marker, Outcome, Phase, Time, Traffic};
pub use gate::Gate;
use link::Link;
pub use link::Target;
use signals::interrupted;

/// A timer that is this late was held up by Ctrl-Z or by the machine's sleep.
const SUSPENDED: Duration = Duration::from_secs(1);
/// Taking in a read is marked if it lasts longer, so that a replay does not blame the link.
const BUSY: Duration = Duration::from_millis(2);

/// How long to put up with a server.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For the whole run, connecting included.
    pub whole: Duration,
    /// For silence.
    pub idle: Duration,
}

/// What the link saw of a run.
pub struct LinkReport {
    /// Until the run ended.
    pub elapsed: Duration,
    /// Why the link hung up before the player had finished, in words for the user.
    pub trouble: Option<String>,
    /// Whether the run ended at a gate. The user has then been shown all that the server said.
    pub ended_at_a_gate: bool,
}

/// Follows a player through a run, and may hold it back or steer it.
#[expect(async_fn_in_trait, reason = "a run stays on one thread")]
pub trait Observer<C: Conversation> {
    /// Gives the server's bytes to `player`, looking at it on the way.
    fn receive(&mut self, player: &mut C, bytes: &[u8]);

    /// Whether reading should wait for [`tick`](Self::tick). That time is no silence.
    fn is_behind(&self) -> bool {
        false
    }

    /// Does the observer's own next piece of work. It must be cancel-safe.
    async fn tick(&mut self, _player: &mut C) -> Result<(), Hangup> {
        pending().await
    }

    /// Comes once the link is closed.
    async fn finish(&mut self, _player: &mut C) {}
}

/// Why the link is given up, and that in words.
type Trouble = (Hangup, String);

/// Carries `player`'s conversation until it is over, showing all traffic to `record`.
pub async fn carry<C: Conversation>(
    target: Target,
    timeouts: Timeouts,
    gate: Gate,
    player: &mut C,
    observer: &mut impl Observer<C>,
    record: impl FnMut(Traffic<'_>),
) -> LinkReport {
    let advice_on_silence = target.advice_on_silence();
    let origin = Instant::now();
    let mut run = Exchange {
        player,
        observer,
        record,
        gate,
        idle_timeout: timeouts.idle,
        origin,
        silent_since: Duration::ZERO,
        has_heard: false,
    };
    let mut link = None;
    let talk = async {
        let opened = timeout(timeouts.idle, Link::open(target)).await;
        let silent = format!("the server was silent for {:?} while connecting", timeouts.idle);
        let opened = opened.or(Err((Hangup::Timeout, silent)))?;
        let link = link.insert(opened.map_err(|words| (Hangup::Closed, words))?);
        run.silent_since = origin.elapsed();
        while run.player.phase() != Phase::Over {
            run.wait(link).await?;
            run.reply(link);
            // A signal or a timeout that came while the player was thinking must be seen first.
            tokio::task::yield_now().await;
        }
        Ok(())
    };
    let ending = tokio::select! {
        biased;
        () = interrupted() => Err((Hangup::Interrupted, "interrupted".to_owned())),
        () = sleep(timeouts.whole) => {
            Err((Hangup::Timeout, format!("the run took longer than {:?}", timeouts.whole)))
        }
        ending = talk => ending,
    };
    let mut trouble = None;
    if let Err((why, mut words)) = ending {
        if link.is_some() && why == Hangup::Timeout {
            words += &format!(", while {} was awaited", run.player.awaited());
        }
        if link.is_some() && why != Hangup::Interrupted && !run.has_heard {
            words += &advice_on_silence;
        }
        trouble = Some(words);
        run.player.hang_up(why);
    }
    let report =
        LinkReport { elapsed: origin.elapsed(), trouble, ended_at_a_gate: run.gate.close() };
    if let Some(link) = link {
        link.close(player.report().outcome == Some(Outcome::Won)).await;
    }
    observer.finish(player).await;
    report
}

/// A run in progress.
struct Exchange<'a, C, O, R> {
    player: &'a mut C,
    observer: &'a mut O,
    record: R,
    gate: Gate,
    idle_timeout: Duration,
    /// When the player's clock began. That stands still while nothing is expected of the server.
    origin: Instant,
    silent_since: Duration,
    has_heard: bool,
}

impl<C: Conversation, O: Observer<C>, R: FnMut(Traffic<'_>)> Exchange<'_, C, O, R> {
    /// Waits for bytes, a deadline, the observer or the user, and deals with the first of them.
    async fn wait(&mut self, link: &mut Link) -> Result<(), Trouble> {
        let is_reading = !self.observer.is_behind();
        let awaits_a_person =
            self.player.phase() == Phase::AwaitingPerson || self.gate.awaits_a_person();
        let is_waiting = is_reading && !awaits_a_person;
        let is_greeting = self.player.phase() == Phase::Greeting;
        let give_up = self.silent_since.saturating_add(self.idle_timeout);
        // However short the idle timeout is, a question is asked before it.
        let patience = self.gate.patience().filter(|_| is_greeting);
        let question = patience.map(|it| self.silent_since + it.min(self.idle_timeout / 2));
        let deadline = self.player.deadline().or(question).map_or(give_up, |it| it.min(give_up));
        let began = Instant::now();
        let wait = deadline.saturating_sub(self.origin.elapsed());
        tokio::select! {
            biased;
            ticked = self.observer.tick(self.player) => {
                ticked.map_err(|why| (why, "interrupted".to_owned()))?;
                if !is_waiting {
                    self.origin += began.elapsed();
                }
                if !is_reading && !self.observer.is_behind() {
                    (self.record)(Traffic::Marked(&Marker::Busy));
                }
            }
            bytes = link.receive(), if is_reading => {
                self.receive(bytes.ok_or((Hangup::Closed, "the server closed the connection".into()))?);
            }
            answer = self.gate.answer() => {
                link.send(&answer);
                self.silent_since = self.origin.elapsed();
            }
            () = sleep(wait), if is_waiting || question.is_some() => {
                if began.elapsed() >= wait.saturating_add(SUSPENDED) {
                    self.origin += began.elapsed();
                    (self.record)(Traffic::Marked(&Marker::Busy));
                } else if deadline == give_up {
                    let words = format!("the server was silent for {:?}", self.idle_timeout);
                    return Err((Hangup::Timeout, words));
                } else if is_greeting {
                    self.gate.ask();
                } else {
                    self.tell_the_time();
                    self.player.quiet();
                }
            }
        }
        Ok(())
    }

    fn receive(&mut self, bytes: &[u8]) {
        trace!(count = bytes.len(), "received");
        self.has_heard = true;
        let (arrival, is_greeting) = (Instant::now(), self.player.phase() == Phase::Greeting);
        let may_echo_a_secret = is_greeting && self.gate.has_answered();
        if is_greeting {
            self.gate.receive(bytes);
        }
        // First, so that a frame that breaks the player is kept, and its time is the link's.
        if !may_echo_a_secret {
            (self.record)(Traffic::Received(bytes));
        }
        self.tell_the_time();
        self.observer.receive(self.player, bytes);
        if is_greeting && self.player.phase() == Phase::Playing {
            let prompt = self.gate.open();
            if may_echo_a_secret {
                (self.record)(Traffic::Received(format!("\n{prompt}").as_bytes()));
            }
        }
        self.silent_since = self.origin.elapsed();
        if arrival.elapsed() > BUSY {
            (self.record)(Traffic::Marked(&Marker::Busy));
        }
    }

    fn reply(&mut self, link: &mut Link) {
        for marker in self.player.take_markers() {
            if marker == Marker::Holding {
                // The probe that ends a chosen silence gets a whole idle timeout.
                self.silent_since = self.player.deadline().unwrap_or(self.silent_since);
                warn!(
                    "waiting for the reward: the last key may have won, and another could lose it"
                );
            }
            (self.record)(Traffic::Marked(&marker));
        }
        self.tell_the_time();
        let reply = self.player.take_reply();
        if !reply.is_empty() {
            trace!(reply = %reply.escape_ascii(), "sending");
            link.send(&reply);
            (self.record)(Traffic::Sent(&reply));
        }
    }

    fn tell_the_time(&mut self) {
        self.player.set_time(Time { now: self.origin.elapsed(), idle_timeout: self.idle_timeout });
    }
}
