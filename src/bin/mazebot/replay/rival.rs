//! `--against`: a second run, gone through beside the first.

use std::path::Path;

use super::file::{RecordingFile, check_for_frames};
use super::{Args, no_recording, warn};
use crate::export::Exports;
use crate::status::BadInput;
use crate::streams;
use mazebot::analysis::{Comparison, FileSummary, Parting, Run, Source, Summary};
use mazebot::maze::mapper::{FrameEvent, Mapper};
use mazebot::recording::Fault;
use mazebot::recording::replay::{Choice, Replay};
use mazebot::view::Overlays;

/// The second run's file, and the game in it that `replay` would choose.
pub struct RivalFile<'a> {
    path: &'a Path,
    file: RecordingFile<'a>,
    game: u64,
    games: u64,
}

pub struct Rival<'a> {
    source: &'a RivalFile<'a>,
    replay: Replay,
    overlays: Overlays,
    parting: Parting,
}

impl<'a> RivalFile<'a> {
    pub fn open(args: &Args, path: &'a Path) -> anyhow::Result<Self> {
        if args.file == Path::new("-") && path == "-" {
            return Err(BadInput("only one of the two runs can come from stdin".to_owned()).into());
        }
        let file = RecordingFile::new(path, true)?;
        let recording = file.open().map_err(|fault| no_recording(path, fault))?;
        let choice = Replay::new(recording).choose(None, |_| Ok::<_, Fault>(()));
        let Choice { game, games } = choice.map_err(|fault| BadInput::in_file(path, fault))?;
        let (replay, ()) = game.expect("with no number given, some game is chosen");
        check_for_frames(path, &replay)?;
        if games > 1 {
            let (name, game) = (path.display(), replay.game());
            streams::remark(&format!("{name} holds {games} games. The second run is game {game}."));
        }
        Ok(Self { path, file, game: replay.game(), games })
    }

    pub fn begin(&'a self) -> Result<Rival<'a>, BadInput> {
        let replay = self.file.open().and_then(|it| Replay::new(it).skip_to_game(self.game));
        let replay = replay.map_err(|fault| BadInput::in_file(self.path, fault))?;
        let overlays = Overlays::recorded_in(replay.header());
        Ok(Rival { source: self, replay, overlays, parting: Parting::default() })
    }
}

impl Rival<'_> {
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
        let ours = ours.map_err(|fault| BadInput::in_file(self.source.path, fault))?;
        self.parting.follow(ours.as_ref(), theirs);
        if ours.is_some() {
            exports.offer_rival(self.mapper(), self.replay.clock.now(), self.overlays);
        }
        Ok(ours.is_some())
    }

    pub fn warn(&self) {
        warn(self.source.path, self.replay.warnings());
    }

    pub fn comparison(&self, first: &Mapper, up_to: Option<u64>) -> Comparison {
        let run = Run::of(&self.replay, Some(Source { path: self.source.path, game: None }));
        let summary = FileSummary::new(Summary::of(&run), &self.replay, self.source.games);
        Comparison::new(summary, self.parting, [first, self.mapper()], up_to)
    }
}
