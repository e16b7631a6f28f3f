//! `--png`: the explored map with the trail.

use std::io::Write;

use super::{Export, RunEnd};
use crate::maze::mapper::Mapper;
use crate::view::{Overlays, Scene, picture};

pub struct MapPng {
    overlays: Overlays,
    chosen: Option<Scene>,
}

impl MapPng {
    pub fn new(overlays: Overlays) -> Self {
        Self { overlays, chosen: None }
    }
}

impl Export for MapPng {
    fn choose(&mut self, run: &Mapper) {
        self.chosen = Scene::of(run, self.overlays);
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        if let Some(scene) = self.chosen.take().or_else(|| Scene::of(end.run, self.overlays)) {
            let rival = end.rival.and_then(|rival| Scene::of(rival, Overlays::default()));
            file.write_all(&picture::map_png(&scene, rival.as_ref())?)?;
        }
        Ok(())
    }
}
