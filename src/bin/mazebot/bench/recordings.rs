//! `bench --record`: a folder with a recording a maze.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::output::ForceArgs;
use crate::output::make_folder;
use crate::status::BadInput;
use mazebot::recording::{Header, Tape};

pub struct Recordings {
    folder: PathBuf,
    may_replace: bool,
}

impl Recordings {
    /// Refuses a `folder` that has the recording of one of `seeds` already, unless forced.
    pub fn claim(folder: &Path, seeds: &[u64], force: &ForceArgs) -> Result<Self, BadInput> {
        let recordings = Self { folder: folder.to_owned(), may_replace: force.force };
        match seeds.iter().map(|&seed| recordings.path(seed)).find(|path| path.exists()) {
            Some(path) if !force.force => {
                Err(BadInput::in_file(&path, "exists; --force replaces it"))
            }
            _ => make_folder(folder).map(|()| recordings),
        }
    }

    pub fn tape(&self, seed: u64, header: &Header) -> Tape {
        let path = self.path(seed);
        let file = if self.may_replace { File::create(&path) } else { File::create_new(&path) };
        Tape::for_any_screen(&path, file, header)
    }

    fn path(&self, seed: u64) -> PathBuf {
        self.folder.join(format!("seed-{seed}.cast.zst"))
    }
}
