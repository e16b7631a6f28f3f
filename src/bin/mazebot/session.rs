//! One game against a server, from connecting to the exit status. Both games' commands use it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::console::{self, Ending, Status};
use crate::flags::seconds;
use crate::flags::server::{ServerArgs, block_on};
use crate::output::{ForceArgs, Kind, Places, begin_recording};
use mazebot::conversation::{Conversation, Outcome, Report, Traffic};
use mazebot::recording::{Header, Tape};
use mazebot::transport::{self, Gate, LinkReport, Observer, Target, Timeouts};

#[derive(clap::Args)]
pub struct SessionArgs {
    #[command(flatten)]
    pub server: ServerArgs,

    /// Give up when the whole run has taken this long
    #[arg(long, value_name = "SECS", default_value = "1200", value_parser = seconds)]
    pub timeout: Duration,

    /// Give up when the server has been silent this long
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = seconds)]
    idle_timeout: Duration,

    /// Record the run as asciicast v3, compressed if the name ends in `.zst` or `.gz`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArgs,
}

/// A game that has been played, and has yet to be reported.
pub struct Played {
    pub report: Report,
    pub link: LinkReport,
    pub bytes_received: u64,
    seed: Option<u64>,
    /// Why the recording stops short.
    failure: Option<io::Error>,
}

impl SessionArgs {
    /// The places of a command that makes this recording and reads these `inputs`.
    pub fn places<'a>(&'a self, inputs: impl IntoIterator<Item = &'a Path>) -> Places<'a> {
        self.force.places(inputs).with_outputs(Kind::Recording, self.record.as_deref())
    }

    /// Plays to the end, and puts all of it on the `tape`.
    pub fn play<C: Conversation>(
        &self,
        target: Target,
        header: &Header,
        player: &mut C,
        observer: &mut impl Observer<C>,
        mut tape: Tape,
    ) -> io::Result<Played> {
        let timeouts = Timeouts { whole: self.timeout, idle: self.idle_timeout };
        let is_built_in = matches!(target, Target::BuiltIn(_));
        let gate = Gate::new(if is_built_in { |_| () } else { console::remark });
        let (began, mut unopened) = (Instant::now(), self.record.as_deref());
        let record = |traffic: Traffic<'_>| {
            let time = began.elapsed();
            // No sooner, so that a server that never answers costs no old recording.
            if let Some(path) = unopened.take() {
                let file = begin_recording(path, self.force.force);
                tape = std::mem::take(&mut tape).to_file(path, file, header);
            }
            tape.note(time, traffic);
        };
        let link = block_on(transport::carry(target, timeouts, gate, player, observer, record))?;
        let (mut report, bytes_received) = (player.report(), tape.counts.bytes_received);
        let outcome = *report.outcome.get_or_insert(Outcome::Closed);
        if outcome != Outcome::Won {
            report.reason = report.reason.or(link.trouble.clone());
        }
        let kept = tape.finish(began.elapsed(), outcome, report.reason.as_deref());
        Ok(Played {
            report,
            link,
            bytes_received,
            seed: header.seed,
            failure: kept.and_then(Result::err),
        })
    }
}

impl Played {
    pub fn is_won(&self) -> bool {
        self.report.outcome == Some(Outcome::Won)
    }

    /// Prints the result, and only then reports a failed recording, so that no flag is lost to it.
    ///
    /// The `json` has the game's own figures, if the user asked for JSON. A game that never began has
    /// no `summary`. The `details` follow the reason for a loss.
    pub fn conclude(self, json: Option<Value>, summary: Option<String>, details: &str) -> Ending {
        let Self { report, link, failure, .. } = &self;
        // No sooner, so that Ctrl-C cannot cost the flag while a live replay catches up.
        transport::signals::release();
        summary.iter().for_each(|sentence| console::remark(sentence));
        let flag = report.flag.as_deref().or(report.reward.as_deref());
        if let Some(Value::Object(figures)) = json {
            let mut json = json!(report);
            json["bytes_received"] = self.bytes_received.into();
            json["seconds"] = link.elapsed.as_secs_f64().into();
            json["seed"] = self.seed.into();
            figures.into_iter().for_each(|(name, figure)| json[name] = figure);
            console::print_json(&json)?;
        } else if let Some(flag) = flag {
            console::print(flag)?;
        }
        if self.is_won() && flag.is_none() {
            console::remark("The server sent no flag after the win.");
        }
        if let Some(failure) = failure {
            console::complain(&failure.to_string());
        }
        if self.is_won() {
            return Ok(if failure.is_some() { Status::Failed } else { Status::Done });
        } else if report.outcome == Some(Outcome::Interrupted) {
            return Ok(Status::Interrupted);
        }
        // A gate may have echoed a password to the screen.
        let details = if link.ended_at_a_gate { "" } else { details };
        let reason = report.reason.as_deref().unwrap_or("the run ended");
        anyhow::bail!("{reason} ({}){details}", report.outcome.unwrap_or(Outcome::Closed))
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
