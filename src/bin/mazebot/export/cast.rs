//! `--cast`: the frames, redrawn for `asciinema play`.

use std::io::Write;
use std::time::Duration;

use super::{Export, RunEnd};
use mazebot::maze::mapper::Mapper;
use mazebot::view::Cast;

impl Export for Cast {
    fn kind(&self) -> super::Kind {
        super::Kind::Cast
    }

    fn offer(
        &mut self,
        run: &Mapper,
        _: Option<Duration>,
        file: &mut dyn Write,
    ) -> anyhow::Result<()> {
        Ok(run.frame().map_or(Ok(()), |frame| self.add_frame(&frame.seen.camera, file))?)
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        Ok(end.run.flag().map_or(Ok(()), |flag| self.add_flag(flag, file))?)
    }
}
