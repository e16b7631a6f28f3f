//! `--record`: writes a run down as it happens.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::output::{ForceArgs, LiveFile, Places};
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
        self.force.places(inputs).with_own(self.record.as_deref())
    }

    pub fn path(&self) -> Option<&Path> {
        self.record.as_deref()
    }

    /// Claims the file, for a terminal with that many columns and rows. Without `--record`, the
    /// recorder does nothing.
    pub fn start(&self, header: Header, terminal: (usize, usize)) -> Result<Recorder, BadInput> {
        let Some(path) = self.record.clone() else { return Ok(Recorder(None)) };
        let (file, began) = (LiveFile::claim(&path, &self.force)?, Instant::now());
        Ok(Recorder(Some(Claim { path, file, header, terminal, began, tape: None })))
    }
}

pub struct Recorder(Option<Claim>);

struct Claim {
    path: PathBuf,
    file: LiveFile,
    header: Header,
    terminal: (usize, usize),
    began: Instant,
    /// Made on the first traffic, so that a server that never answers costs no old recording.
    tape: Option<Tape>,
}

impl Recorder {
    pub fn note(&mut self, traffic: Traffic) {
        let Some(Claim { path, file, header, terminal, began, tape }) = &mut self.0 else { return };
        let tape = tape.get_or_insert_with(|| Tape::new(path, file.begin(), *terminal, header));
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

/// Makes the folder of `--record DIR`, and makes sure that it takes files.
pub fn make_folder(folder: &Path) -> Result<(), BadInput> {
    let made = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    made.map(drop)
        .map_err(|cause| BadInput::in_file(folder, format!("cannot hold recordings: {cause}")))
}
