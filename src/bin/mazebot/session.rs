//! One game against a server, from its address to the exit status. Both games' commands use it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::console::{self, BadInput, Ending, Status};
use crate::flags::seconds;
use crate::output::{ForceArgs, Kind, Places, begin_recording};
use mazebot::conversation::{Conversation, Outcome, Report, Traffic};
use mazebot::recording::{Header, Tape};
use mazebot::transport::{self, Gate, LinkReport, Observer, Target, Timeouts};

#[derive(clap::Args)]
pub struct SessionArgs {
    /// The server, as `host:port`, `[::1]:port` or `host port` [default: the built-in game]
    #[arg(num_args = 0..=2)]
    target: Vec<String>,
    /// Talk to this shell command's stdin and stdout instead
    #[arg(long, value_name = "COMMAND", conflicts_with = "target")]
    exec: Option<String>,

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
    /// The server that the user named, if any.
    pub fn target(&self) -> Result<Option<Target>, BadInput> {
        // A shell variable in quotes may hold both the host and the port.
        let words: Vec<&str> = self.target.iter().flat_map(|it| it.split_whitespace()).collect();
        let address = match &words[..] {
            _ if self.target.is_empty() => return Ok(self.exec.clone().map(Target::Exec)),
            [host, port] if host.contains(':') && !host.starts_with('[') => {
                format!("[{host}]:{port}")
            }
            words => words.join(":"),
        };
        match address.rsplit_once(':') {
            Some((host, port))
                if !host.is_empty()
                    && (host.starts_with('[') || !host.contains(':'))
                    && port.parse::<u16>().is_ok_and(|port| port > 0) =>
            {
                Ok(Some(Target::Tcp(address)))
            }
            _ => {
                let target = self.target.join(" ");
                Err(BadInput(format!("`{target}` is no server address: {}", hint(target.as_ref()))))
            }
        }
    }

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
        let failure = tape.finish(began.elapsed(), &report).and_then(Result::err);
        Ok(Played { report, link, bytes_received, seed: header.seed, failure })
    }
}

impl Played {
    pub fn is_won(&self) -> bool {
        self.report.outcome == Some(Outcome::Won)
    }

    /// Prints the result, and only then reports a failed recording, so that no flag is lost to it.
    ///
    /// The `json` has the game's own figures, if the user asked for JSON. A game that never began
    /// has no `summary`. The `details` follow the reason for a loss.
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
        // A gate may have echoed a password to the screen.
        let details = if link.ended_at_a_gate { "" } else { details };
        let reason = report.reason.as_deref().unwrap_or("the run ended");
        match report.outcome.unwrap_or(Outcome::Closed) {
            Outcome::Won => Ok(if failure.is_some() { Status::Failed } else { Status::Done }),
            Outcome::Interrupted => Ok(Status::Interrupted),
            outcome => anyhow::bail!("{reason} ({outcome}){details}"),
        }
    }
}

/// The last `count` lines of `text` under its `name`, on lines of their own; nothing if it is
/// empty.
pub fn quote_end(name: &str, text: &str, count: usize) -> String {
    let lines: Vec<&str> = text.lines().collect();
    if lines.is_empty() {
        return String::new();
    }
    let indent = |line| format!("\n  {line}").trim_end().to_owned();
    let quoted: String = lines[lines.len().saturating_sub(count)..].iter().map(indent).collect();
    format!("\n{name} ended with:{quoted}")
}

/// What someone who gave `target` as the server may have meant.
fn hint(target: &Path) -> &'static str {
    if target.is_file() {
        "it is a file; `replay` opens a recording, and `run --map FILE` plays a maze"
    } else if target.is_dir() {
        "it is a folder; `mazebot run --original DIR` plays the original"
    } else {
        "write host:port, [::1]:port or host port"
    }
}

/// Runs a command's networking on this thread.
pub fn block_on<T>(task: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(task);
    // A name lookup cannot be cancelled, and must not outlast the timeout.
    runtime.shutdown_background();
    Ok(result)
}
