//! One game against a server, from connecting to the exit status. Both games' commands use it.

use serde::Serialize;

use crate::flags::record::Recorder;
use crate::flags::server::block_on;
use crate::status::{Ending, Status};
use crate::streams;
use mazebot::conversation::{Conversation, Hangup, Traffic};
use mazebot::transport::{self, Gate, LinkReport, Observer, Target, Timeouts};

/// A game that has been played, and has yet to be reported.
pub struct Session {
    pub link: LinkReport,
    pub recorder: Recorder,
}

/// How a game went, in the terms that both games share.
pub struct GameResult<'a, R> {
    /// The game's own fields of the JSON.
    pub report: R,
    pub seed: Option<u64>,
    pub outcome: String,
    pub is_won: bool,
    /// What stdout gets: the flag, or else the whole reward.
    pub flag: Option<&'a str>,
    /// One sentence, unless the game never began.
    pub summary: Option<String>,
    /// Why the game was lost, and any lines to follow that.
    pub reason: Option<&'a str>,
    pub details: String,
}

#[derive(Serialize)]
struct Json<R> {
    #[serde(flatten)]
    report: R,
    bytes_received: u64,
    seconds: f64,
    seed: Option<u64>,
}

impl Session {
    pub fn play<C: Conversation>(
        target: Target,
        timeouts: Timeouts,
        mut recorder: Recorder,
        player: &mut C,
        observer: &mut impl Observer<C>,
    ) -> std::io::Result<Self> {
        let is_built_in = matches!(target, Target::BuiltIn(_));
        let gate = Gate::new(if is_built_in { |_| () } else { streams::remark });
        let link = block_on(async {
            let record = |traffic: Traffic<'_>| recorder.note(traffic);
            transport::carry(target, timeouts, gate, player, observer, record).await
        })?;
        Ok(Self { link, recorder })
    }

    /// Prints the result, and only then reports a failed recording, so that no flag is lost to it.
    pub fn conclude(mut self, result: GameResult<impl Serialize>, as_json: bool) -> Ending {
        let GameResult { report, seed, outcome, is_won, flag, summary, reason, details } = result;
        let (bytes_received, seconds) = (self.link.bytes_received, self.link.elapsed.as_secs_f64());
        self.recorder.close(&outcome, reason);
        // No sooner, so that Ctrl-C cannot cost the flag while a live replay catches up.
        transport::signals::release();
        summary.iter().for_each(|sentence| streams::remark(sentence));
        streams::print_flag_or_json(
            flag,
            &Json { report, bytes_received, seconds, seed },
            as_json,
        )?;
        if is_won && flag.is_none() {
            streams::remark("The server sent no flag after the win.");
        }
        // A gate may have echoed a password to the screen.
        let details = if self.link.ended_at_a_gate { String::new() } else { details };
        if let Some(failure) = &self.recorder.failure {
            streams::complain(&failure.to_string());
        }
        match self.link.hangup {
            _ if is_won => Ok(self.recorder.failure.map_or(Status::Done, |_| Status::Failed)),
            Some(Hangup::Interrupted) => Ok(Status::Interrupted),
            _ => anyhow::bail!("{} ({outcome}){details}", reason.unwrap_or("the run ended")),
        }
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
