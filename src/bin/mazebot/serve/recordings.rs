//! `serve maze --record`: a folder with a recording a client.

use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::output::make_folder;
use crate::status::BadInput;
use mazebot::recording::{Header, Tape};

pub struct Recordings {
    folder: PathBuf,
    next_number: AtomicU64,
}

impl Recordings {
    pub fn open(folder: PathBuf) -> Result<Self, BadInput> {
        make_folder(&folder).map(|()| Self { folder, next_number: 1.into() })
    }

    /// Takes the next number that is free, so that no earlier game is replaced.
    pub fn tape(&self, header: &Header) -> Tape {
        loop {
            let number = self.next_number.fetch_add(1, Ordering::Relaxed);
            let path = self.folder.join(format!("game-{number:04}.cast.zst"));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                file => return Tape::for_any_screen(&path, file, header),
            }
        }
    }
}
