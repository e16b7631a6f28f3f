//! `--against`: a second run, gone through beside the first.

use std::path::Path;

use super::file::{RecordingFile, check_for_frames};
use super::{Args, no_recording, warn};
use crate::analysis::{Comparison, FileSummary, Parting, Run, Source, Summary};
use crate::cli::common::status::BadInput;
use crate::cli::export::Exports;
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::recording::replay::Replay;
use crate::view::Overlays;

pub struct Rival<'a> {
    path: &'a Path,
    overlays: Overlays,
    replay: Replay,
    parting: Parting,
}

impl<'a> Rival<'a> {
    pub fn open(args: &Args, path: &'a Path) -> Result<Self, BadInput> {
        if args.file == Path::new("-") && path == "-" {
            return Err(BadInput("only one of the two runs can come from stdin".to_owned()));
        }
        let recording =
            RecordingFile::Path(path).open().map_err(|fault| no_recording(path, fault))?;
        let overlays = Overlays::recorded_in(recording.header.as_ref());
        Ok(Self { path, overlays, replay: Replay::new(recording), parting: Parting::default() })
    }

    pub fn mapper(&self) -> &Mapper {
        self.replay.mapper()
    }

    /// Moves on by a frame, to stand beside `theirs`. Says whether it had one more.
    pub fn follow(
        &mut self,
        theirs: Option<&FrameEvent>,
        exports: &mut Exports,
    ) -> Result<bool, BadInput> {
        let ours = self.replay.next().transpose();
        let ours = ours.map_err(|fault| BadInput::in_file(self.path, fault))?;
        self.parting.follow(ours.as_ref(), theirs);
        if ours.is_some() {
            exports.offer_rival(self.mapper(), self.replay.clock.now(), self.overlays);
        }
        Ok(ours.is_some())
    }

    /// Refuses a file with no frame, and warns of any damage.
    pub fn check(&self) -> Result<(), BadInput> {
        check_for_frames(self.path, &self.replay)?;
        warn(self.path, self.replay.warnings());
        Ok(())
    }

    pub fn comparison(&self, first: &Mapper, up_to: Option<u64>) -> Comparison {
        let run = Run::of(&self.replay, Some(Source { path: self.path, game: None }));
        let summary = FileSummary::new(Summary::of(&run), &self.replay);
        Comparison::new(summary, self.parting, [first, self.mapper()], up_to)
    }
}
