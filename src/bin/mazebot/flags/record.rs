//! `--record`: writes a run down as it happens.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::output::{ForceArgs, Kind, Places, begin_recording};
use crate::status::BadInput;
use mazebot::conversation::Traffic;
use mazebot::recording::{Header, Tape};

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
    /// recorder does nothing.
    pub fn start(&self, header: Header, terminal: (usize, usize)) -> Result<Recorder, BadInput> {
        let Some(path) = self.record.clone() else { return Ok(Recorder(None)) };
        let (force, began) = (self.force.force, Instant::now());
        Ok(Recorder(Some(Claim { path, force, header, terminal, began, tape: None })))
    }
}

pub struct Recorder(Option<Claim>);

struct Claim {
    path: PathBuf,
    force: bool,
    header: Header,
    terminal: (usize, usize),
    began: Instant,
    /// Made on the first traffic, so that a server that never answers costs no old recording.
    tape: Option<Tape>,
}

impl Recorder {
    pub fn note(&mut self, traffic: Traffic) {
        let Some(Claim { path, force, header, terminal, began, tape }) = &mut self.0 else {
            return;
        };
        let tape = tape.get_or_insert_with(|| {
            Tape::new(path, begin_recording(path, *force), *terminal, header)
        });
        tape.note(began.elapsed(), traffic);
    }

    /// Closes the recording with the run's `outcome`, and reports any failure along the way.
    /// Print the run's result before passing that failure on, so that no flag is lost to it.
    pub fn finish(self, outcome: &str, reason: Option<&str>) -> anyhow::Result<()> {
        if let Some(Claim { tape: Some(tape), began, .. }) = self.0 {
            tape.finish(began.elapsed(), outcome, reason)?;
        }
        Ok(())
    }
}
