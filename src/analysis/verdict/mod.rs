//! The largest cost of a run that its user can do something about.

mod remedy;

use std::fmt;

use serde::Serialize;

use super::words::percent;
use super::{Player, Run, Summary};
use crate::maze::bot::Outcome;
use crate::maze::mapper::Circles;
use crate::maze::pilot::PilotKind;
use crate::text::counted;
use remedy::Remedy;

/// A cost below this share of the run is not worth a verdict.
const NOTABLE: f64 = 0.1;
/// A link that has cost more than this share of the time is pointed out unasked.
const COSTLY: f64 = 0.25;
/// Fewer faults may be frames that were misread.
const LEAST_FAULT_SHARE: f32 = 0.003;
const FEWEST_FAULTS: f32 = 2.5;
/// Less cannot be told from none.
const LEAST_DRIFT: f32 = 0.07;
/// Below this, a wait is the server's time to draw and not the link's.
const LEAST_LATENCY_MS: f64 = 10.0;
/// A bot that knows the maze still takes the handshake's two, and some looks to be sure of it.
const FEWEST_ROUND_TRIPS: u64 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    WrongBranches,
    Latency,
    Pauses,
    LostKeys,
    DroppedKeys,
    RepeatedKeys,
    Drift,
    Stuck,
    #[default]
    None,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Verdict {
    pub cause: Cause,
    /// One sentence.
    pub text: String,
    /// Ready for a POSIX shell.
    pub command: Option<String>,
}

/// One thing that a run paid for.
struct Cost {
    cause: Cause,
    /// Of the run's time, or of its keys where time is not known.
    share: f64,
    words: String,
}

impl Verdict {
    pub(super) fn of(run: &Run, summary: &Summary) -> Self {
        let (cause, finding, remedy) =
            defeat(run, summary).unwrap_or_else(|| match largest_cost(run, summary) {
                Some(Cost { cause, words, .. }) => {
                    (cause, words, Remedy::for_cost(cause, run, summary))
                }
                None => (Cause::None, nothing(run, summary), Remedy::default()),
            });
        let advice = remedy.advice.map_or(String::new(), |advice| format!("; {advice}"));
        Self { cause, text: format!("{finding}{advice}."), command: remedy.command }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)?;
        self.command.iter().try_for_each(|command| write!(f, "\n  {command}"))
    }
}

impl Summary {
    /// The verdict, if it blames the link and that took over a quarter of the time.
    pub fn on_a_costly_link(&self) -> Option<&Verdict> {
        let costs = [latency(self), pauses(self), key_fault(self)].into_iter().flatten();
        let (blamed, share) = costs.fold((false, 0.0), |(blamed, share), cost| {
            (blamed || cost.cause == self.verdict.cause, share + cost.share)
        });
        (blamed && share > COSTLY).then_some(&self.verdict)
    }

    fn share_of_time(&self, seconds: Option<f64>) -> f64 {
        seconds.zip(self.seconds.filter(|&all| all > 0.0)).map_or(0.0, |(part, all)| part / all)
    }

    /// The share of the run that `keys` took, if all keys take the same time outside silences.
    fn share_of_keys(&self, keys: u64) -> f64 {
        let all = self.keys.unwrap_or(self.frames).max(1);
        keys as f64 / all as f64 * (1.0 - self.share_of_time(self.time.silences))
    }
}

/// What kept the run from being won, or took most of it, if that is more than a cost.
fn defeat(run: &Run, summary: &Summary) -> Option<(Cause, String, Remedy)> {
    let has_stuck = |circles: &Circles| {
        let is_where_it_ended = circles.last_frame == summary.frames && !run.mapper.has_won();
        is_where_it_ended || 2 * circles.frames() > summary.frames
    };
    if let Some(circles @ Circles { place, first_frame, .. }) = summary.circles.filter(has_stuck) {
        let words = format!(
            "The player went in circles at {place} for {} frames, from frame {first_frame}",
            circles.frames()
        );
        return Some((Cause::Stuck, words, Remedy::watch(run, first_frame)));
    }
    let outcome = run.outcome?;
    let words = format!("The run was lost: {}", run.reason.unwrap_or(&summary.outcome));
    match outcome {
        Outcome::Timeout if run.clock.is_quiet() => Some((Cause::Pauses, words, Remedy::wait())),
        Outcome::Won | Outcome::Interrupted | Outcome::Timeout => None,
        _ => Some((Cause::None, words, Remedy::watch(run, summary.frames))),
    }
}

/// A fault of the link and drift come before latency, since they multiply the round trips, and
/// latency before the keys that those were for.
fn largest_cost(run: &Run, summary: &Summary) -> Option<Cost> {
    let largest = |costs: [Option<Cost>; 2]| {
        costs.into_iter().flatten().max_by(|a, b| a.share.total_cmp(&b.share))
    };
    let latency = latency(summary).filter(|cost| cost.share > COSTLY);
    let is_notable = |cost: &Cost| cost.share > NOTABLE;
    let fault = largest([pauses(summary).filter(is_notable), key_fault(summary)]);
    let drift = steering(run, summary).filter(|_| latency.is_some() && drift(run) > 0.0);
    let of_keys =
        largest([wrong_branches(run, summary), steering(run, summary)]).filter(is_notable);
    match fault {
        Some(fault) if is_notable(&fault) || latency.is_some() => Some(fault),
        slight => drift.or(latency).or(of_keys).or(slight),
    }
}

fn latency(summary: &Summary) -> Option<Cost> {
    let rtt_ms = summary.link.rtt_ms.filter(|&millis| millis >= LEAST_LATENCY_MS)?;
    let trips = summary.round_trips.filter(|&trips| trips > FEWEST_ROUND_TRIPS)?;
    let share = summary.share_of_time(summary.time.round_trips);
    let words =
        format!("{trips} round trips of {rtt_ms} ms took {:.0}% of the time", 100.0 * share);
    Some(Cost { cause: Cause::Latency, share, words })
}

fn pauses(summary: &Summary) -> Option<Cost> {
    let pauses = counted(summary.link.pauses.filter(|&count| count > 0)?, "pause");
    let share = summary.share_of_time(summary.link.paused_seconds);
    let words = format!("{pauses} of the link took {:.0}% of the time", 100.0 * share);
    Some(Cost { cause: Cause::Pauses, share, words })
}

/// The commonest fault of a key, at the cost of all three.
fn key_fault(summary: &Summary) -> Option<Cost> {
    let kinds = [
        (Cause::LostKeys, "lost"),
        (Cause::DroppedKeys, "dropped"),
        (Cause::RepeatedKeys, "doubled"),
    ];
    let faults = summary.link.faults().into_iter().zip(kinds);
    let (rate, (cause, verb)) = faults.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let (keys, wasted) = (summary.keys?, summary.waste?.link);
    if rate < LEAST_FAULT_SHARE || rate * (keys as f32) < FEWEST_FAULTS {
        return None;
    }
    let silences = summary.time.silences.zip(summary.link.paused_seconds);
    let probing = summary.share_of_time(silences.map(|(all, pauses)| all - pauses));
    let words = format!(
        "The link {verb} {} of the keys, which cost {wasted} extra ones, of {keys} in all",
        percent(rate)
    );
    Some(Cost { cause, share: summary.share_of_keys(wasted) + probing, words })
}

fn wrong_branches(run: &Run, summary: &Summary) -> Option<Cost> {
    let trail = run.mapper.trail();
    let (count, all, unit) = match summary.waste.zip(summary.keys) {
        Some((waste, keys)) => (waste.wrong_branches, keys, "keys"),
        None => {
            (trail.tally().frames - trail.tally_without_detours().frames, summary.frames, "frames")
        }
    };
    let words = format!("Wrong branches took {count} of {all} {unit}");
    Some(Cost { cause: Cause::WrongBranches, share: summary.share_of_keys(count), words })
}

fn steering(run: &Run, summary: &Summary) -> Option<Cost> {
    // With exact moves, the default pilot's other keys are the price of looking.
    let reckons = matches!(run.player, Player::Mazebot(bot) if bot.pilot == PilotKind::Reckon);
    if reckons && run.mapper.tracker().is_exact() {
        return None;
    }
    let (wasted, keys) = (summary.waste?.steering(), summary.keys?);
    let drift = drift(run);
    let words = match drift > 0.0 {
        true => {
            format!("Moves drift by about {drift:.2}, and steering wasted {wasted} of {keys} keys")
        }
        false => format!("Steering wasted {wasted} of {keys} keys"),
    };
    Some(Cost { cause: Cause::Drift, share: summary.share_of_keys(wasted), words })
}

fn drift(run: &Run) -> f32 {
    let drift = run.mapper.tracker().motion().drift;
    if drift >= LEAST_DRIFT && run.shows_the_camera() { drift } else { 0.0 }
}

fn nothing(run: &Run, summary: &Summary) -> String {
    match (summary.waste, run.outcome) {
        (_, Some(Outcome::Timeout)) => {
            format!("The run was lost: {}", run.reason.unwrap_or(&summary.outcome))
        }
        (None, _) => {
            "Few frames went on wrong branches, and the file tells of no other cost".into()
        }
        _ => "Nothing would help much: no cost that can be cut took a tenth of the run".into(),
    }
}
