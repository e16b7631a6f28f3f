//! `--png`: the explored map with the trail.

use std::io::Write;

use super::{Export, RunEnd};
use crate::maze::mapper::Mapper;
use crate::view::{Scene, picture};

#[derive(Default)]
pub struct MapPng {
    chosen: Option<Scene>,
}

impl Export for MapPng {
    fn choose(&mut self, run: &Mapper) {
        self.chosen = Scene::of(run);
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        if let Some(scene) = self.chosen.take().or_else(|| Scene::of(end.run)) {
            file.write_all(&picture::map_png(&scene, end.rival.and_then(Scene::of).as_ref())?)?;
        }
        Ok(())
    }
}
