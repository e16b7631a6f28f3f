//! A file that is written in place as a run goes, so that a killed run keeps what it had.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{ForceArgs, resolve};
use crate::status::BadInput;

/// Until it has [begun](Self::begin), dropping it leaves the folder as it was.
pub struct LiveFile {
    file: File,
    /// Set while the file is new and empty.
    placeholder: Option<PathBuf>,
}

impl LiveFile {
    /// Any file that exists needs `--force`.
    pub fn claim(path: &Path, args: &ForceArgs) -> Result<Self, BadInput> {
        let is_new = !(args.force && path.exists());
        let claimed = resolve(path).and_then(|real| {
            let file = File::options().write(true).create_new(is_new).open(&real)?;
            Ok(Self { file, placeholder: is_new.then_some(real) })
        });
        claimed.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => BadInput::in_file(path, "exists; --force replaces it"),
            _ => BadInput::in_file(path, error),
        })
    }

    /// Empties the file, and gives it for writing.
    pub fn begin(&mut self) -> io::Result<File> {
        self.placeholder = None;
        self.file.set_len(0)?;
        self.file.try_clone()
    }
}

impl Drop for LiveFile {
    fn drop(&mut self) {
        if let Some(path) = &self.placeholder {
            let _ = fs::remove_file(path);
        }
    }
}
