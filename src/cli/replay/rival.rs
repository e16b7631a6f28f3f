//! `--against`: a second run, gone through beside the first.

use std::path::Path;

use serde::Serialize;

use super::figures::RunFigures;
use super::file::RecordingFile;
use super::maze::check_for_frames;
use super::summary::RunSummary;
use super::{no_recording, warn};
use crate::cli::common::status::BadInput;
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::recording::replay::Replay;
use crate::recording::{Format, Header};

pub struct Rival<'a> {
    /// The first run's, and then this one's.
    paths: [&'a Path; 2],
    format: Format,
    header: Option<Header>,
    replay: Replay,
    parting_frame: Option<u64>,
}

#[derive(Serialize)]
pub struct Comparison {
    against: RunSummary,
    /// The first frame that the runs do not share, if there is one.
    parting_frame: Option<u64>,
    #[serde(skip)]
    names: [String; 2],
}

impl<'a> Rival<'a> {
    pub fn open(paths @ [first, path]: [&'a Path; 2]) -> Result<Self, BadInput> {
        if first == "-" && path == "-" {
            return Err(BadInput("only one of the two runs can come from stdin".to_owned()));
        }
        let recording =
            RecordingFile::Path(path).open().map_err(|fault| no_recording(path, fault))?;
        let (format, header) = (recording.format.clone(), recording.header.clone());
        let replay = Replay::new(recording);
        Ok(Self { paths, format, header, replay, parting_frame: None })
    }

    pub fn mapper(&self) -> &Mapper {
        &self.replay.mapper
    }

    /// Moves on by a frame, to stand beside `theirs`. Says whether it had one more.
    pub fn follow(&mut self, theirs: Option<&FrameEvent>) -> Result<bool, BadInput> {
        let ours = self
            .replay
            .next()
            .transpose()
            .map_err(|fault| BadInput::in_file(self.paths[1], fault))?;
        let parting = match (ours.as_ref(), theirs) {
            (Some(ours), Some(theirs)) if are_alike(ours, theirs) => None,
            (ours, theirs) => ours.or(theirs).map(|frame| frame.number),
        };
        self.parting_frame = self.parting_frame.or(parting);
        Ok(ours.is_some())
    }

    pub fn comparison(&self) -> Result<Box<Comparison>, BadInput> {
        check_for_frames(self.paths[1], &self.format, &self.replay)?;
        warn(self.paths[1], self.replay.warnings());
        let figures = RunFigures::of(&self.replay);
        Ok(Box::new(Comparison {
            against: RunSummary::new(figures, &self.replay, &self.format, self.header.as_ref()),
            parting_frame: self.parting_frame,
            names: self.paths.map(|path| path.display().to_string()),
        }))
    }
}

/// By all that both frames tell, but for the walls' colours: the original paints a maze anew.
fn are_alike(a: &FrameEvent, b: &FrameEvent) -> bool {
    let is_same_size = a.seen.camera.size() == b.seen.camera.size();
    a.key.zip(b.key).is_none_or(|(a, b)| a == b)
        && a.position() == b.position()
        && a.seen.gps.as_ref().zip(b.seen.gps.as_ref()).is_none_or(|(a, b)| a == b)
        && (!is_same_size || a.wall_pixels() == b.wall_pixels())
}

impl Comparison {
    pub fn table(&self, first: &RunFigures) -> String {
        let width = self.names.iter().map(|name| name.chars().count()).fold(10, usize::max) + 2;
        let line =
            |label: &str, [a, b]: [String; 2]| format!("{label:<18}{a:>width$}{b:>width$}\n");
        let row = |label, figure: fn(&RunFigures) -> Option<String>| {
            line(label, [first, &self.against.figures].map(|run| figure(run).unwrap_or("-".into())))
        };
        let parting = match self.parting_frame {
            Some(frame) => format!("The runs part at frame {frame}."),
            None => "The runs are the same in every frame.".to_owned(),
        };
        [
            line("", self.names.clone()),
            row("outcome", |run| Some(run.outcome.clone())),
            row("last position", |run| Some(run.position?.to_string())),
            row("frames", |run| Some(run.frames.to_string())),
            row("keys", |run| Some(run.keys?.to_string())),
            row("round trips", |run| Some(run.round_trips?.to_string())),
            row("seconds", |run| Some(format!("{:.2}", run.seconds?))),
            row("cells walked", |run| Some(run.cells_walked.to_string())),
            row("wasted keys", |run| Some(run.wasted_keys?.to_string())),
            row("  wrong branches", |run| Some(run.waste?.wrong_branches.to_string())),
            row("  bumps", |run| Some(run.waste?.bumps.to_string())),
            row("  recovery", |run| Some(run.waste?.recovery?.to_string())),
            row("  other", |run| Some(run.waste?.other.to_string())),
            format!("\n{parting}"),
        ]
        .concat()
    }
}
