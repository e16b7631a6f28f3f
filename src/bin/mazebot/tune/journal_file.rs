//! A file that one process at a time resumes and adds to.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::files;
use crate::output::{cannot_write, replacement};
use crate::status::BadInput;
use mazebot::compression::{Compression, decoder};

const LIMIT_MIB: u64 = 256;

/// Locked until it is dropped, or the process ends in any way.
pub struct JournalFile {
    path: PathBuf,
    file: File,
    /// Another process may have opened the file just before it was replaced, so it stays locked.
    _replaced: Option<File>,
}

impl JournalFile {
    /// Locks the file, which is made if it is missing, and gives its text.
    pub fn open(path: &Path) -> Result<(Self, String), BadInput> {
        let bad = |error| BadInput::in_file(path, error);
        let file = File::options().read(true).append(true).create(true).open(path).map_err(bad)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => BadInput::in_file(path, "is in use by another `tune`"),
            TryLockError::Error(error) => bad(error),
        })?;
        let source = decoder(&file).map_err(bad)?;
        let mut bytes = Vec::new();
        match source.take((LIMIT_MIB << 20) + 1).read_to_end(&mut bytes) {
            // A compressed line that was cut short is dropped, as a plain one is.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof && !bytes.is_empty() => {}
            read => drop(read.map_err(bad)?),
        }
        let text = files::decode(&files::within_limit(bytes, path, LIMIT_MIB)?);
        Ok((Self { path: path.to_owned(), file, _replaced: None }, text))
    }

    /// Replaces the text in one step. What is written afterwards is added to it.
    pub fn restart_with(self, text: &str) -> anyhow::Result<Self> {
        let restarted = replacement(&self.path).and_then(|new| {
            let (path, file) = (self.path.clone(), new.as_file().try_clone()?);
            file.lock()?;
            let mut journal = Self { path, file, _replaced: Some(self.file) };
            journal.write_all(text.as_bytes())?;
            new.commit().map(|()| journal)
        });
        restarted.with_context(|| cannot_write(&self.path))
    }
}

impl Write for JournalFile {
    /// Each write is compressed by itself, so that the file is whole after each.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut encoder = Compression::for_name(&self.path)?.encoder(Vec::new())?;
        encoder.write_all(bytes)?;
        self.file.write_all(&encoder.finish()?)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
