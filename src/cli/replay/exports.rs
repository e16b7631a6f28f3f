//! What only a replay can save: a table of its frames, one frame's pixels, and a playable cast.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::frame_table::Row;
use crate::cli::common::output::{self, OutputFile};
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::maze::perception::Camera;
use crate::recording::replay::Replay;
use crate::view::{Cast, picture};

#[derive(clap::Args)]
#[command(next_help_heading = "Showing")]
pub struct ExportArgs {
    /// Write a row a frame: the time, the key and its reason, the position and the pose
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save the pixel buffer of `--frame`, or of the last frame, as a picture
    #[arg(long, value_name = "FILE")]
    frame_png: Option<PathBuf>,
    /// Save the frames as a cast that `asciinema play` shows properly
    #[arg(long, value_name = "FILE")]
    cast: Option<PathBuf>,
}

impl ExportArgs {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.csv, &self.frame_png, &self.cast].into_iter().flatten().map(AsRef::as_ref)
    }

    pub fn start(&self) -> anyhow::Result<Exports<'_>> {
        let create = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::create).transpose();
        let (csv, cast) =
            (create(&self.csv)?.map(csv::Writer::from_writer), create(&self.cast)?.map(Cast::new));
        Ok(Exports { args: self, chosen_frame: None, csv, cast })
    }
}

pub struct Exports<'a> {
    args: &'a ExportArgs,
    chosen_frame: Option<Camera>,
    csv: Option<csv::Writer<OutputFile>>,
    cast: Option<Cast<OutputFile>>,
}

impl Exports<'_> {
    pub fn offer(&mut self, frame: &FrameEvent, replay: &Replay) -> anyhow::Result<()> {
        if let Some(csv) = &mut self.csv {
            csv.serialize(Row::new(frame, replay.clock.now))
                .with_context(|| failed(&self.args.csv))?;
        }
        let added = self.cast.as_mut().map_or(Ok(()), |cast| cast.add(&frame.seen.camera));
        added.with_context(|| failed(&self.args.cast))
    }

    /// Makes `frame` the one whose pixels are saved.
    pub fn choose(&mut self, frame: &FrameEvent) {
        self.chosen_frame = Some(frame.seen.camera.clone());
    }

    pub fn save(self, whole_run: &Mapper) -> anyhow::Result<()> {
        if let (Some(path), Some(last)) = (&self.args.frame_png, whole_run.frame()) {
            let frame = self.chosen_frame.as_ref().unwrap_or(&last.seen.camera);
            output::write(path, &picture::frame_png(frame)?)?;
        }
        if let Some(csv) = self.csv {
            let written = csv.into_inner().map_err(csv::IntoInnerError::into_error);
            written.with_context(|| failed(&self.args.csv))?.commit()?;
        }
        let Some(cast) = self.cast else { return Ok(()) };
        cast.finish(whole_run.flag()).with_context(|| failed(&self.args.cast))?.commit()
    }
}

fn failed(path: &Option<PathBuf>) -> String {
    format!("cannot write {}", path.clone().unwrap_or_default().display())
}
