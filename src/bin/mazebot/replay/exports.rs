//! The flags for what only a replay can save.

use std::path::PathBuf;

use crate::export::{FramePng, FrameTable, Request};
use mazebot::view::Cast;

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
    pub fn requests(&self) -> impl Iterator<Item = Request<'_>> {
        let requests = [
            Request::of::<FrameTable>(&self.csv),
            Request::of::<FramePng>(&self.frame_png),
            Request::of::<Cast>(&self.cast),
        ];
        requests.into_iter().flatten()
    }
}
