//! `--record`: writes a run down as it happens.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::output::{ForceArgs, Kind, Places, begin_recording};
use mazebot::conversation::Traffic;
use mazebot::recording::{Feed, Header, Tape};

#[derive(clap::Args)]
pub struct RecordArgs {
    /// Record the run as asciicast v3, compressed if the name ends in `.zst` or `.gz`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

impl RecordArgs {
    /// The places of a command that makes this recording and reads these `inputs`.
    pub fn places<'a>(&'a self, inputs: impl IntoIterator<Item = &'a Path>) -> Places<'a> {
        self.force.places(inputs).with_outputs(Kind::Irreplaceable, self.record.as_deref())
    }

    pub fn path(&self) -> Option<&Path> {
        self.record.as_deref()
    }

    /// Claims the file, for a terminal with that many columns and rows. Without `--record`, the
    /// recorder writes none.
    pub fn start(&self, header: Header, terminal: (usize, usize)) -> Recorder {
        let force = self.force.force;
        let claim =
            self.record.clone().map(|path| Claim { path, force, header, terminal, tape: None });
        Recorder { began: Instant::now(), claim, feed: None, failure: None }
    }
}

/// Gives each event one time, for the file and for any replay that follows the run live.
pub struct Recorder {
    began: Instant,
    claim: Option<Claim>,
    pub feed: Option<Feed>,
    /// Why the file stops short, once it is closed.
    pub failure: Option<io::Error>,
}

struct Claim {
    path: PathBuf,
    force: bool,
    header: Header,
    terminal: (usize, usize),
    /// Made on the first traffic, so that a server that never answers costs no old recording.
    tape: Option<Tape>,
}

impl Recorder {
    pub fn note(&mut self, traffic: Traffic) {
        let time = self.began.elapsed();
        if let Some(Claim { path, force, header, terminal, tape }) = &mut self.claim {
            let begin = || Tape::new(path, begin_recording(path, *force), *terminal, header);
            tape.get_or_insert_with(begin).note(time, traffic);
        }
        if let Some(feed) = &mut self.feed {
            feed.note(time, traffic);
        }
    }

    /// Ends the recording with the run's `outcome` and the `reason` for it, unless it has ended.
    pub fn close(&mut self, outcome: &str, reason: Option<&str>) {
        let time = self.began.elapsed();
        if let Some(tape) = self.claim.take().and_then(|claim| claim.tape) {
            self.failure = tape.finish(time, outcome, reason).err();
        }
        if let Some(feed) = self.feed.take() {
            feed.finish(time, outcome, reason);
        }
    }
}
