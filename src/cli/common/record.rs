//! `--record`: writes a run down as it happens.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;

use super::output::{ForceArgs, LiveFile, Places};
use super::status::BadInput;
use crate::compression::Compression;
use crate::recording::{Header, Writer};
use crate::transport::Traffic;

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

    /// Claims the file, for a terminal with that many columns and rows. Without `--record`, the
    /// recorder does nothing.
    pub fn start(&self, header: Header, terminal: (usize, usize)) -> Result<Recorder, BadInput> {
        let Some(path) = self.record.clone() else { return Ok(Recorder(None)) };
        let (file, began) = (LiveFile::claim(&path, &self.force)?, Instant::now());
        Ok(Recorder(Some(Tape { path, file, header, terminal, began, writer: None })))
    }
}

/// A failure to write, such as a full disk, stops the recording but never the run.
pub struct Recorder(Option<Tape>);

struct Tape {
    path: PathBuf,
    file: LiveFile,
    header: Header,
    terminal: (usize, usize),
    began: Instant,
    /// Made on the first traffic, so that a server that never answers costs no old recording.
    writer: Option<io::Result<Writer<File>>>,
}

impl Recorder {
    pub fn note(&mut self, traffic: Traffic) {
        let Some(tape) = &mut self.0 else { return };
        let state = tape.writer.get_or_insert_with(|| {
            let compression = Compression::for_name(&tape.path)?;
            Writer::new(tape.file.begin()?, compression, tape.terminal, &tape.header)
        });
        let (Ok(writer), time) = (&mut *state, tape.began.elapsed()) else { return };
        let written = match traffic {
            Traffic::Received(bytes) => writer.output(time, bytes),
            Traffic::Sent(keys) => writer.input(time, keys),
            Traffic::Marked(label) => writer.marker(time, label),
        };
        if let Err(error) = written {
            *state = Err(error);
        }
    }

    /// Closes the recording with the run's `outcome`, and reports any failure along the way.
    /// Print the run's result before passing that failure on, so that no flag is lost to it.
    pub fn finish(self, outcome: &str) -> anyhow::Result<()> {
        let Some(tape) = self.0 else { return Ok(()) };
        let finish = |writer: Writer<File>| writer.finish(tape.began.elapsed(), outcome).map(drop);
        let finished = tape.writer.map_or(Ok(()), |writer| writer.and_then(finish));
        finished.with_context(|| format!("the recording {} stops short", tape.path.display()))
    }
}
