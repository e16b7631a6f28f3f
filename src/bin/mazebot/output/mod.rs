//! Writes every output file: through symlinks, compressed as named, and whole or not at all.
//!
//! A command first has [`Places::check`] pass all of its outputs, before it does any work.

mod check;
mod content;
mod journal;
mod live;

use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;

pub use check::{ForceArgs, Places};
pub use content::Protected;
pub use journal::JournalFile;
pub use live::LiveFile;
use mazebot::compression::{Compression, Encoder};

/// As many as Linux follows in one path.
const MOST_SYMLINKS: usize = 40;

/// Replaces the file at `path` in one step, so that a failure leaves it as it was.
pub fn write(path: &Path, contents: &[u8]) -> anyhow::Result<()> {
    let mut file = OutputFile::new(path);
    file.write_all(contents).with_context(|| cannot_write(path))?;
    file.commit()
}

/// An output that is written in pieces. Until it is committed, the file at its path is untouched.
pub struct OutputFile {
    path: PathBuf,
    /// Made by the first write, so that a run that is killed before it leaves no temporary file.
    sink: Option<Sink>,
}

type Sink = BufWriter<Encoder<AtomicWriteFile>>;

impl OutputFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), sink: None }
    }

    pub fn is_empty(&self) -> bool {
        self.sink.is_none()
    }

    pub fn commit(mut self) -> anyhow::Result<()> {
        let sink = self.take_sink();
        let encoder = sink.and_then(|sink| sink.into_inner().map_err(IntoInnerError::into_error));
        let file = encoder.and_then(Encoder::finish);
        file.and_then(AtomicWriteFile::commit).with_context(|| cannot_write(&self.path))
    }

    fn take_sink(&mut self) -> io::Result<Sink> {
        let open = || Compression::for_name(&self.path)?.encoder(replacement(&self.path)?);
        self.sink.take().map_or_else(|| open().map(BufWriter::new), Ok)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Some(sink) => sink.write(bytes),
            None => {
                let sink = self.take_sink()?;
                self.sink.insert(sink).write(bytes)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.as_mut().map_or(Ok(()), Sink::flush)
    }
}

/// A temporary file that takes the place of what `path` leads to, once it is committed.
fn replacement(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::open(resolve(path)?)
}

/// Like [`Path::canonicalize`], for a file that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_SYMLINKS {
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        let (Some(folder), Some(name)) = (folder, path.file_name()) else {
            return Err(io::Error::other("its folder does not exist"));
        };
        // Replacing what `/dev/fd/3` leads to would destroy the log of `3>> log`.
        if Path::new("/dev/fd").canonicalize().is_ok_and(|streams| streams == folder) {
            return Err(io::Error::other("is an open stream; name the file itself"));
        }
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            // Where case is ignored, only an existing file can tell its true spelling.
            Err(_) => return Ok(path.canonicalize().unwrap_or(folder.join(name))),
        }
    }
    Err(io::Error::other("is a loop of symbolic links"))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
