//! What to do about a cost.

use super::Cause;
use crate::analysis::{Player, Run, Source, Summary};
use crate::maze::geometry::Motion;
use crate::maze::pilot::{Params, PilotKind};
use crate::text::printable;

#[derive(Default)]
pub struct Remedy {
    /// The second half of the verdict's sentence.
    pub advice: Option<&'static str>,
    pub command: Option<String>,
}

impl Remedy {
    pub fn for_cost(cause: Cause, run: &Run, summary: &Summary) -> Self {
        let (pilot, is_tuned) = match run.player {
            Player::Mazebot(bot) => {
                (bot.pilot, ![Params::default(), Params::PUBLISHED].contains(&bot.params))
            }
            Player::Unknown if summary.keys.is_some() => (PilotKind::Reckon, false),
            // No setting of ours changes how someone else plays.
            _ => {
                let detour = summary.detours.first().filter(|_| cause == Cause::WrongBranches);
                return detour.map_or_else(Self::default, |it| Self::watch(run, it.first_frame));
            }
        };
        let has_fixed_batches = pilot == PilotKind::Drunk;
        let is_for_the_pilot = match cause {
            Cause::WrongBranches | Cause::Pauses => false,
            Cause::Latency => has_fixed_batches,
            _ => true,
        };
        if is_for_the_pilot && !has_fixed_batches && !run.shows_the_camera() {
            Self::advice(
                "the default `--size` shows the camera, by which the pilot mends its course",
            )
        } else if is_for_the_pilot && !is_tuned {
            Self::tune(pilot, run, summary)
        } else if has_fixed_batches && cause != Cause::WrongBranches {
            Self::advice(
                "the default pilot, `--pilot reckon`, takes far fewer keys and round trips",
            )
        } else if 2 * run.mapper.counters().by_atlas > summary.frames {
            Self::advice("the run had an atlas already, and no other setting would help much")
        } else {
            Self::atlas(run)
        }
    }

    pub fn watch(run: &Run, frame: u64) -> Self {
        let command = replay(run).map(|replay| format!("{replay} --watch --frame {frame}"));
        Self { advice: command.as_ref().and(Some("watch it happen")), command }
    }

    pub fn wait() -> Self {
        Self::advice("if the link only paused, a longer `--idle-timeout` outlasts that")
    }

    fn advice(advice: &'static str) -> Self {
        Self { advice: Some(advice), command: None }
    }

    fn atlas(run: &Run) -> Self {
        let Some(replay) = replay(run) else {
            return Self::advice("if this maze may come again, add `--atlas DIR` to every `run`");
        };
        Self {
            advice: Some("if this maze may come again, save it and add `--atlas atlas` to `run`"),
            command: Some(format!("{replay} --atlas atlas")),
        }
    }

    fn tune(pilot: PilotKind, run: &Run, summary: &Summary) -> Self {
        // `tune` reads a file's usual game, and no other.
        let file = run.file.filter(|file| file.game.is_none()).and_then(quoted);
        let link = file.unwrap_or_else(|| flags_for(run, summary));
        let (flags, advice) = match pilot {
            PilotKind::Reckon => (
                "--pilot reckon",
                "tune the pilot for that, and add `--params tuned.toml` to `run`",
            ),
            PilotKind::Drunk => (
                "--pilot drunk --objective time",
                "use the default pilot, or tune this one and add `--params tuned.toml` to `run`",
            ),
        };
        let command = format!("mazebot tune {link} {flags} --out tuned.toml");
        Self { advice: Some(advice), command: Some(command) }
    }
}

/// The flags that describe the run's game and link to `tune`.
fn flags_for(run: &Run, summary: &Summary) -> String {
    let ([lost, dropped, repeated], motion) =
        (summary.link.faults(), run.mapper.tracker().motion());
    let (most_noise, most_faults) = (*Motion::NOISE.end(), *Motion::LINK_FAULTS.end());
    let shares = [
        ("drift", motion.drift.min(most_noise)),
        ("lose-keys", lost.min(most_noise)),
        ("drop-keys", dropped.min(most_faults)),
        ("repeat-keys", repeated.min(most_faults)),
    ];
    let shares = shares.into_iter().filter(|&(_, share)| share >= 0.001);
    let shares = String::from_iter(shares.map(|(flag, share)| format!(" --{flag} {share:.3}")));
    format!("--rtt-ms {}{shares}", summary.link.rtt_ms.unwrap_or_default())
}

fn replay(run: &Run) -> Option<String> {
    let game = run.file?.game.map_or(String::new(), |game| format!(" --game {game}"));
    Some(format!("mazebot replay {}{game}", quoted(run.file?)?))
}

/// The file's name as one word for a shell, unless it cannot be shown as it is.
fn quoted(file: Source) -> Option<String> {
    let name = file.path.to_str().filter(|&name| name != "-" && printable(name) == name)?;
    let folder = if name.starts_with('-') { "./" } else { "" };
    Some(shlex::try_quote(&format!("{folder}{name}")).ok()?.into_owned())
}
