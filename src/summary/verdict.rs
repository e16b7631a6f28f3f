//! A run's largest cost as a sentence, and what to do about it.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::analysis::{Analysis, Cause, largest_cost};
use crate::conversation::Outcome;
use crate::maze::{Params, PilotKind};
use crate::recording::Record;
use crate::text::{counted, printable, shell_word};

/// A link that has cost more than this share of the time is pointed out unasked.
const COSTLY: f64 = 0.25;
/// A bot that knows the maze still takes the handshake's two, and some looks to be sure of it.
const FEWEST_ROUND_TRIPS: u64 = 10;

/// Where a command can read a run again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source<'a> {
    /// Its recording, if it has one.
    pub path: Option<&'a Path>,
    /// Which game of that file, if it is not the one that a command takes by itself.
    pub game: Option<u64>,
    /// Whether its maze is being added to an atlas.
    pub is_in_an_atlas: bool,
}

/// The largest cost of a run, and what would help.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// What that cost was for.
    pub cause: Cause,
    /// One sentence.
    pub text: String,
    /// Ready for a POSIX shell.
    pub command: Option<String>,
    /// Whether the link took so much of the time that the advice is worth giving unasked.
    #[serde(skip)]
    pub is_urgent: bool,
}

/// The second half of the verdict's sentence, and its command.
type Remedy = (&'static str, Option<String>);

impl Verdict {
    /// For the run that `figures` are of.
    pub fn of(record: &Record, figures: &Analysis, source: Source) -> Self {
        let (cause, share) = largest_cost(record, figures);
        let finding = finding(cause, share, record, figures);
        let Some((advice, command)) = remedy(cause, record, figures, source) else {
            return Self { cause, text: format!("{finding}."), command: None, is_urgent: false };
        };
        let is_own =
            matches!(cause, Cause::WrongBranches | Cause::Steering | Cause::Drift | Cause::Stuck);
        let is_urgent = !is_own && share > COSTLY;
        Self { cause, text: format!("{finding}; {advice}."), command, is_urgent }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)?;
        self.command.iter().try_for_each(|command| write!(f, "\n  {command}"))
    }
}

impl Source<'_> {
    /// The command that replays the run with these `flags`.
    pub fn replay(&self, flags: &str) -> Option<String> {
        let game = self.game.map_or(String::new(), |game| format!(" --game {game}"));
        Some(format!("mazebot replay {}{game} {flags}", self.quoted()?))
    }

    /// The command that tunes the run's pilot for its link.
    pub fn tune(&self) -> Option<String> {
        Some(format!("mazebot tune {} --out tuned.toml", self.usual_game()?))
    }

    /// The command that measures the run's bot with these `flags`, on its game and link.
    pub fn bench(&self, flags: &str) -> Option<String> {
        Some(format!("mazebot bench --like {} {flags}", self.usual_game()?))
    }

    /// The file, for a command that has no `--game`.
    fn usual_game(&self) -> Option<String> {
        self.quoted().filter(|_| self.game.is_none())
    }

    /// The file's name as one word for a shell, or `None` if it cannot be shown as it is.
    fn quoted(&self) -> Option<String> {
        let name = self.path?.to_str().filter(|&name| name != "-" && printable(name) == name)?;
        Some(shell_word(name))
    }
}

fn finding(cause: Cause, share: f64, record: &Record, figures: &Analysis) -> String {
    let Analysis { link, time, waste, .. } = figures;
    let of_the_time = |seconds: Option<f64>| {
        let share = seconds.zip(figures.seconds).map_or(0.0, |(part, whole)| part / whole);
        format!("{:.0}% of the time", 100.0 * share)
    };
    let (all, unit) = figures.keys.map_or((figures.frames, "frames"), |keys| (keys, "keys"));
    let estimate = format!("which cost about {:.0}% of the run", 10.0 * (10.0 * share).round());
    let fault = |verb, keys: Option<f32>| {
        format!("The link {verb} {} of the keys, {estimate}", percent(keys.unwrap_or(0.0)))
    };
    match (cause, figures.circles) {
        (Cause::Stuck, Some(circles)) => format!(
            "The player went in circles at {} for {} frames, from frame {}",
            circles.place,
            circles.frames(),
            circles.first_frame
        ),
        (Cause::WrongBranches, _) => {
            let wrong = waste.map_or((share * all as f64).round() as u64, |it| it.wrong_branches);
            format!("Wrong branches took {wrong} of {all} {unit}")
        }
        (Cause::Latency, _) => format!(
            "{} round trips of {} ms took {}",
            record.counts.round_trips,
            link.rtt_ms.unwrap_or(0.0),
            of_the_time(time.round_trips)
        ),
        (Cause::Bandwidth, _) => {
            let rate = rate(link.mbits.unwrap_or(0.0));
            format!("Frames came at {rate}, and took {}", of_the_time(time.frames))
        }
        (Cause::Pauses, _) => {
            let pauses = counted(link.pauses.unwrap_or(0), "pause");
            format!("{pauses} of the link took {}", of_the_time(link.paused_seconds))
        }
        (Cause::LostKeys, _) => fault("lost", link.lost_keys),
        (Cause::DroppedKeys, _) => fault("dropped", link.dropped_keys),
        (Cause::RepeatedKeys, _) => fault("doubled", link.repeated_keys),
        (Cause::Drift | Cause::Steering, _) => {
            let wasted = format!("wasted {} of {all} keys", waste.map_or(0, |it| it.steering()));
            let drifting =
                |drift| format!("Moves drift by about {drift:.2}, and steering {wasted}");
            figures.drift.map_or(format!("Steering {wasted}"), drifting)
        }
        _ if let Some(outcome) = loss(figures) => {
            format!("The run was lost: {}", record.defeat().unwrap_or(&outcome.to_string()))
        }
        _ if waste.is_none() => {
            "Few frames went on wrong branches, and the file tells of no other cost".into()
        }
        _ => "Nothing would help much: no cost that can be cut took a tenth of the run".into(),
    }
}

fn remedy(cause: Cause, record: &Record, figures: &Analysis, source: Source) -> Option<Remedy> {
    let watch = |frame| {
        let command = source.replay(&format!("--watch --frame {frame}"))?;
        Some(("watch it happen", Some(command)))
    };
    let ended_in_a_silence = figures.silences.last().is_some_and(|it| it.frame > figures.frames);
    let bot = match cause {
        Cause::Stuck => return watch(figures.circles?.first_frame),
        Cause::Nothing => return loss(figures).and_then(|_| watch(figures.frames)),
        Cause::Pauses if ended_in_a_silence && figures.outcome == Some(Outcome::Timeout) => {
            return Some((
                "if the link only paused, a longer `--idle-timeout` outlasts that",
                None,
            ));
        }
        // No setting of ours changes how someone else plays.
        Cause::WrongBranches if record.bot().is_none() => {
            return watch(figures.detours.first()?.first_frame);
        }
        _ => record.bot()?,
    };
    let is_drunk = bot.pilot == PilotKind::Drunk;
    let is_tuned = ![Params::default(), Params::PUBLISHED].contains(&bot.params);
    let needs_the_camera = record.mapper.goes_by_camera()
        || !record.mapper.tracker().is_exact()
        || !figures.link.is_faultless();
    let is_for_the_pilot = match cause {
        Cause::WrongBranches | Cause::Pauses | Cause::Bandwidth => false,
        Cause::Latency => is_drunk,
        _ => true,
    };
    let has_few_waits = record.counts.round_trips <= FEWEST_ROUND_TRIPS;
    let has_an_atlas = source.is_in_an_atlas || record.header.as_ref().is_some_and(|it| it.atlas);
    Some(if is_for_the_pilot && !record.has_camera() {
        ("the default `--size` shows the camera, by which the pilot mends its course", None)
    } else if is_for_the_pilot && !is_tuned {
        ("tune the pilot on a recording, and add `--params tuned.toml` to `run`", source.tune())
    } else if is_drunk && cause != Cause::WrongBranches {
        ("the default pilot, `--pilot reckon`, takes far fewer keys and round trips", None)
    } else if cause == Cause::Bandwidth && record.has_camera() && !needs_the_camera {
        ("`--size 19x14` on `run` halves the bytes, or better", None)
    } else if has_an_atlas || (cause == Cause::Latency && has_few_waits) {
        return None;
    } else if let Some(command) = source.replay("--atlas atlas") {
        ("if this maze may come again, save it and add `--atlas atlas` to `run`", Some(command))
    } else {
        ("if this maze may come again, add `--atlas DIR` to every `run`", None)
    })
}

/// The run's outcome, if it was lost. To stop it is not to lose.
fn loss(figures: &Analysis) -> Option<Outcome> {
    figures.outcome.filter(|outcome| !matches!(outcome, Outcome::Won | Outcome::Interrupted))
}

/// With a decimal, or two where one would show nothing.
pub(super) fn percent(share: f32) -> String {
    format!("{:.*}%", if share < 0.001 { 2 } else { 1 }, 100.0 * share)
}

pub(super) fn rate(mbits: f64) -> String {
    format!("{mbits:.*} Mbit/s", if mbits < 1.0 { 2 } else { 1 })
}
