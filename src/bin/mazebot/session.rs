//! One game against a server, from connecting to the exit status. Both games' commands use it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;
use serde_json::Value;

use crate::flags::server::block_on;
use crate::output::{ForceArgs, Kind, Places, begin_recording};
use crate::status::{Ending, Status};
use crate::streams;
use mazebot::ScreenSize;
use mazebot::conversation::{Conversation, Hangup, Outcome, Traffic};
use mazebot::recording::{Header, Tape};
use mazebot::transport::{self, Gate, LinkReport, Observer, Target, Timeouts};

#[derive(clap::Args)]
pub struct RecordArgs {
    /// Record the run as asciicast v3, compressed if the name ends in `.zst` or `.gz`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

impl RecordArgs {
    /// The places of a command that makes this recording and reads these `inputs`.
    pub fn places<'a>(&'a self, inputs: impl IntoIterator<Item = &'a Path>) -> Places<'a> {
        self.force.places(inputs).with_outputs(Kind::Recording, self.record.as_deref())
    }
}

/// A game that is about to be played, and how it is recorded.
pub struct Session<'a> {
    pub target: Target,
    pub timeouts: Timeouts,
    pub flags: &'a RecordArgs,
    pub header: Header,
    pub terminal: ScreenSize,
}

/// An observer that can also say how its player's game stands.
pub trait Referee<C: Conversation>: Observer<C> {
    fn standing(&self, player: &C) -> Standing;
}

/// The fields that both games' reports have.
#[derive(Serialize)]
pub struct Standing {
    pub outcome: Option<Outcome>,
    pub reason: Option<String>,
    pub flag: Option<String>,
    pub reward: Option<String>,
}

/// A game that has been played, and has yet to be reported.
pub struct Played {
    pub link: LinkReport,
    standing: Standing,
    seed: Option<u64>,
    /// Why the recording stops short.
    failure: Option<io::Error>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    #[serde(flatten)]
    figures: Value,
    bytes_received: u64,
    seconds: f64,
    seed: Option<u64>,
}

impl Session<'_> {
    /// Plays to the end, and puts all of it on the `tape`.
    pub fn play<C: Conversation>(
        self,
        player: &mut C,
        referee: &mut impl Referee<C>,
        mut tape: Tape,
    ) -> io::Result<Played> {
        let Self { target, timeouts, flags, header, terminal } = self;
        let is_built_in = matches!(target, Target::BuiltIn(_));
        let gate = Gate::new(if is_built_in { |_| () } else { streams::remark });
        let (began, mut unopened) = (Instant::now(), flags.record.as_deref());
        let record = |traffic: Traffic<'_>| {
            let time = began.elapsed();
            // No sooner, so that a server that never answers costs no old recording.
            if let Some(path) = unopened.take() {
                tape.write_to(path, begin_recording(path, flags.force.force), terminal, &header);
            }
            tape.note(time, traffic);
        };
        let link = block_on(transport::carry(target, timeouts, gate, player, referee, record))?;
        let mut standing = referee.standing(player);
        let outcome = *standing.outcome.get_or_insert(Outcome::Closed);
        if outcome != Outcome::Won {
            standing.reason = standing.reason.or(link.trouble.clone());
        }
        let kept = tape.finish(began.elapsed(), outcome, standing.reason.as_deref());
        Ok(Played { link, standing, seed: header.seed, failure: kept.and_then(Result::err) })
    }
}

impl Played {
    pub fn is_won(&self) -> bool {
        self.standing.outcome == Some(Outcome::Won)
    }

    /// Prints the result, and only then reports a failed recording, so that no flag is lost to it.
    ///
    /// The game's own `figures` join the JSON. A game that never began has no `summary`. The
    /// `details` follow the reason for a loss.
    pub fn conclude(
        self,
        figures: Value,
        summary: Option<String>,
        details: &str,
        as_json: bool,
    ) -> Ending {
        let Self { link, standing, seed, failure } = &self;
        // No sooner, so that Ctrl-C cannot cost the flag while a live replay catches up.
        transport::signals::release();
        summary.iter().for_each(|sentence| streams::remark(sentence));
        let (bytes_received, seconds) = (link.bytes_received, link.elapsed.as_secs_f64());
        let json = Json { standing, figures, bytes_received, seconds, seed: *seed };
        let flag = standing.flag.as_deref().or(standing.reward.as_deref());
        streams::print_flag_or_json(flag, &json, as_json)?;
        if self.is_won() && flag.is_none() {
            streams::remark("The server sent no flag after the win.");
        }
        if let Some(failure) = failure {
            streams::complain(&failure.to_string());
        }
        if self.is_won() {
            return Ok(if failure.is_some() { Status::Failed } else { Status::Done });
        } else if link.hangup == Some(Hangup::Interrupted) {
            return Ok(Status::Interrupted);
        }
        // A gate may have echoed a password to the screen.
        let details = if link.ended_at_a_gate { "" } else { details };
        let reason = standing.reason.as_deref().unwrap_or("the run ended");
        anyhow::bail!("{reason} ({}){details}", standing.outcome.unwrap_or(Outcome::Closed))
    }
}

/// The last `count` lines of `text` under its `name`, on lines of their own; nothing if it is empty.
pub fn quote_end(name: &str, text: &str, count: usize) -> String {
    let lines: Vec<&str> = text.lines().collect();
    if lines.is_empty() {
        return String::new();
    }
    let indent = |line| format!("\n  {line}").trim_end().to_owned();
    let quoted: String = lines[lines.len().saturating_sub(count)..].iter().map(indent).collect();
    format!("\n{name} ended with:{quoted}")
}
