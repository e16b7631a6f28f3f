//! `--frame-png`: one frame's pixels.

use std::io::Write;

use super::{Export, RunEnd};
use mazebot::maze::mapper::{FrameEvent, Mapper};
use mazebot::view::picture;

#[derive(Default)]
pub struct FramePng {
    chosen: Option<FrameEvent>,
}

impl Export for FramePng {
    fn kind(&self) -> super::Kind {
        super::Kind::Picture
    }

    fn choose(&mut self, run: &Mapper) {
        self.chosen = run.frame().cloned();
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        if let Some(frame) = self.chosen.as_ref().or(end.run.frame()) {
            file.write_all(&picture::frame_png(&frame.seen.camera)?)?;
        }
        Ok(())
    }
}
