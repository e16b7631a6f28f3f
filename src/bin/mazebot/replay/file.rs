//! Opens a recording, as often as a viewer who seeks backwards needs.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::Context;

use super::no_recording;
use crate::files;
use crate::status::BadInput;
use mazebot::recording::replay::Replay;
use mazebot::recording::{Fault, Format, Recording};

/// The most of a pipe that is kept on disk, to be read again.
const LARGEST_COPY: u64 = 4 << 30;

pub enum RecordingFile<'a> {
    Path(&'a Path),
    /// A copy of what came through a pipe, which can itself be read only once.
    Copy(File),
}

impl<'a> RecordingFile<'a> {
    pub fn new(path: &'a Path, will_reopen: bool) -> anyhow::Result<Self> {
        if !will_reopen || path.is_file() {
            return Ok(Self::Path(path));
        }
        let mut pipe = files::open(path)?.take(LARGEST_COPY + 1);
        let mut copy = tempfile::tempfile().context("cannot make a temporary file")?;
        let copied = io::copy(&mut pipe, &mut copy).map_err(|e| BadInput::in_file(path, e))?;
        if copied > LARGEST_COPY {
            let cause = format!(
                "past the limit of {} GiB for a pipe that is watched or compared",
                LARGEST_COPY >> 30
            );
            return Err(BadInput::in_file(path, cause).into());
        }
        Ok(Self::Copy(copy))
    }

    /// Starts from the beginning. A recording that was opened earlier must be read no more.
    pub fn open(&self) -> Result<Recording, Fault> {
        match self {
            Self::Path(path) if *path == "-" => Recording::open(io::stdin()),
            Self::Path(path) => Recording::open(File::open(path)?),
            Self::Copy(copy) => {
                let mut copy = copy.try_clone()?;
                copy.rewind()?;
                Recording::open(copy)
            }
        }
    }
}

/// Refuses a file that has been gone through and had no frame, with what it held instead.
pub fn check_for_frames(path: &Path, replay: &Replay) -> Result<(), BadInput> {
    if replay.mapper.frame().is_some() {
        return Ok(());
    }
    let screen = replay.mapper.screen().text();
    if screen.contains("[ GPS ]") && screen.contains("end:") && !screen.contains(['▄', '▀', '█'])
    {
        let cause = "the GPS box has lost its block characters, so the capture was saved in another \
                     code page than UTF-8; save the raw bytes, or convert it with `iconv`";
        return Err(BadInput::in_file(path, cause));
    }
    let found = match replay.format() {
        Format::Dump { looks_like } => looks_like.clone(),
        format @ Format::Asciicast { .. } => format!("an {format}"),
        format => format!("a {format}"),
    };
    let faults = String::from_iter(replay.warnings().iter().take(3).map(|w| format!("\n  {w}")));
    Err(no_recording(path, format!("found {found}, but no frame of the maze game{faults}")))
}
