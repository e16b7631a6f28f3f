//! `--save-map`: the explored map as text.

use std::io::Write;

use super::{Export, RunEnd};
use mazebot::maze::file::MazeFile;
use mazebot::maze::mapper::Mapper;
use mazebot::view::Plan;

#[derive(Default)]
pub struct SavedMap {
    chosen: Option<MazeFile>,
}

impl Export for SavedMap {
    fn kind(&self) -> super::Kind {
        super::Kind::Irreplaceable
    }

    fn choose(&mut self, run: &Mapper) {
        self.chosen = MazeFile::seen_by(run);
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        if let Some(maze) = self.chosen.take().or_else(|| MazeFile::seen_by(end.run)) {
            write!(file, "{maze}")?;
        }
        Ok(())
    }

    fn show(&self, plan: &Plan, file: &mut dyn Write) -> anyhow::Result<()> {
        Ok(write!(file, "{}", plan.reading().maze()?)?)
    }
}
