//! The loop that joins a conversation to a link, and minds the clock for it.

use std::future::pending;
use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};
use tracing::trace;

use super::interrupted;
use super::link::{Link, Target};
use super::timer::Timer;
use crate::conversation::{BUSY_MARKER, Conversation, Hangup, Phase, Traffic};

/// A timer that is this late was held up by Ctrl-Z or by the machine's sleep.
const SUSPENDED: Duration = Duration::from_secs(1);

/// Taking in a read is marked if it lasts longer than this.
const BUSY: Duration = Duration::from_millis(50);

/// How long to put up with a server.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For the whole run, connecting included.
    pub whole: Duration,
    /// For silence.
    pub idle: Duration,
}

/// What the link saw of a run.
#[derive(Debug, Default)]
pub struct LinkReport {
    pub bytes_received: u64,
    pub elapsed: Duration,
    pub hangup: Option<Hangup>,
    /// Why the link hung up on an undecided game, in words for the user.
    pub trouble: Option<String>,
}

/// Follows a player through a run, and may hold it back or steer it.
#[expect(async_fn_in_trait, reason = "a run stays on one thread")]
pub trait Observer<C: Conversation> {
    /// Gives the server's bytes to `player`, looking at it on the way.
    fn receive(&mut self, player: &mut C, bytes: &[u8]);

    /// Is shown all traffic, as it is recorded.
    fn note(&mut self, _player: &C, _traffic: Traffic<'_>) {}

    /// Whether reading should wait for [`tick`](Self::tick). That time is no silence.
    fn is_behind(&self) -> bool {
        false
    }

    /// Does the observer's own next piece of work. It must be cancel-safe.
    async fn tick(&mut self, _player: &mut C) -> Result<(), Hangup> {
        pending().await
    }

    /// Comes once the link is closed.
    async fn finish(&mut self, player: &C, was_interrupted: bool);
}

/// Carries `player`'s conversation until it is over, showing all traffic to `record`.
pub async fn carry<C: Conversation>(
    target: Target,
    timeouts: Timeouts,
    player: &mut C,
    observer: &mut impl Observer<C>,
    mut record: impl FnMut(Traffic<'_>),
) -> LinkReport {
    let (began, mut report, mut link) = (Instant::now(), LinkReport::default(), None);
    let run = async {
        let opened = timeout(timeouts.idle, Link::open(target)).await;
        let silent = format!("the server was silent for {:?} while connecting", timeouts.idle);
        let opened = opened.or(Err((Hangup::Timeout, silent)))?;
        let link = link.insert(opened.map_err(|error| (Hangup::Closed, error.to_string()))?);
        let record = |traffic: Traffic<'_>| {
            if let Traffic::Received(bytes) = traffic {
                report.bytes_received += bytes.len() as u64;
            }
            record(traffic);
        };
        exchange(link, timeouts.idle, player, observer, record).await
    };
    let ending = tokio::select! {
        biased;
        () = interrupted() => Err((Hangup::Interrupted, "interrupted".to_owned())),
        () = sleep_until(began + timeouts.whole) => {
            Err((Hangup::Timeout, format!("the run took longer than {:?}", timeouts.whole)))
        }
        ending = run => ending,
    };
    if let Err((why, mut words)) = ending {
        if let Some(awaited) =
            player.awaiting().filter(|_| why == Hangup::Timeout && link.is_some())
        {
            words += &format!(", while {awaited} was awaited");
        }
        report.trouble = (player.phase() == Phase::Playing).then_some(words);
        report.hangup = Some(why);
        player.hang_up(why);
    }
    report.elapsed = began.elapsed();
    if let Some(link) = link {
        link.close().await;
    }
    observer.finish(player, report.hangup == Some(Hangup::Interrupted)).await;
    report
}

async fn exchange<C: Conversation, O: Observer<C>>(
    link: &mut Link,
    idle: Duration,
    player: &mut C,
    observer: &mut O,
    mut record: impl FnMut(Traffic<'_>),
) -> Result<(), (Hangup, String)> {
    let (began, mut timer) = (Instant::now(), Timer::new(idle));
    let mut note = |observer: &mut O, player: &C, traffic: Traffic<'_>| {
        record(traffic);
        observer.note(player, traffic);
    };
    while player.phase() != Phase::Over {
        let is_reading = !observer.is_behind();
        let is_waiting = is_reading && player.awaiting().is_some();
        let deadline = began + timer.deadline(player);
        // A flag is not awaited for ever, whatever else keeps coming.
        let is_flag_overdue =
            is_waiting && player.phase() == Phase::AwaitingFlag && deadline <= Instant::now();
        let was_busy;
        tokio::select! {
            biased;
            ticked = observer.tick(player) => {
                ticked.map_err(|why| (why, "interrupted".to_owned()))?;
                was_busy = !is_reading && !observer.is_behind();
                if !is_waiting {
                    timer.resume(began.elapsed());
                }
            }
            bytes = link.receive(), if is_reading && !is_flag_overdue => {
                let bytes = bytes.ok_or((Hangup::Closed, "the server closed the connection".into()))?;
                trace!(count = bytes.len(), "received");
                let arrival = began.elapsed();
                timer.received(arrival);
                // First, so that a frame that breaks the player is kept, and its time is the link's.
                note(observer, player, Traffic::Received(bytes));
                observer.receive(player, bytes);
                timer.restart(began.elapsed());
                was_busy = began.elapsed() - arrival > BUSY;
            }
            () = sleep_until(deadline), if is_waiting => {
                was_busy = deadline.elapsed() >= SUSPENDED;
                if was_busy {
                    timer.resume(began.elapsed());
                } else if let Err(why) = timer.expire(began.elapsed(), player) {
                    return Err((why, format!("the server was silent for {idle:?}")));
                }
            }
        }
        for marker in was_busy.then(|| BUSY_MARKER.to_owned()).iter().chain(&player.take_markers())
        {
            note(observer, player, Traffic::Marked(marker));
        }
        let reply = player.take_reply();
        if !reply.is_empty() {
            trace!(reply = %reply.escape_ascii(), "sending");
            timer.sent(began.elapsed());
            link.send(&reply);
            note(observer, player, Traffic::Sent(&reply));
        }
        // A signal or a timeout that came while the player was thinking must be seen first.
        tokio::task::yield_now().await;
    }
    Ok(())
}
