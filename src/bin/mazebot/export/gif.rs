//! `--gif`: the camera and the map as an animation.

use std::io::Write;
use std::time::Duration;

use super::{Export, RunEnd};
use mazebot::maze::mapper::Mapper;
use mazebot::view::picture::Animation;

impl Export for Animation {
    fn kind(&self) -> super::Kind {
        super::Kind::Picture
    }

    fn offer(
        &mut self,
        run: &Mapper,
        _: Option<Duration>,
        _: &mut dyn Write,
    ) -> anyhow::Result<()> {
        Animation::offer(self, run);
        Ok(())
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        Ok(file.write_all(&self.gif(end.run)?)?)
    }
}
