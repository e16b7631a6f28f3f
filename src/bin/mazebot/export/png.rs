//! `--png`: the explored map with the trail.

use std::io::Write;

use super::{Export, RunEnd};
use mazebot::maze::mapper::Mapper;
use mazebot::view::{Overlays, Plan, Scene, picture};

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
    fn kind(&self) -> super::Kind {
        super::Kind::Picture
    }

    fn choose(&mut self, run: &Mapper) {
        self.chosen = Scene::of(run, self.overlays);
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        if let Some(scene) = self.chosen.take().or_else(|| Scene::of(end.run, self.overlays)) {
            // A trail from another maze would lead through this one's walls.
            let rival = end.rival.filter(|(_, comparison)| !comparison.is_of_different_mazes());
            let rival = rival.and_then(|(rival, _)| Scene::of(rival, Overlays::default()));
            file.write_all(&picture::map_png(&scene, rival.as_ref())?)?;
        }
        Ok(())
    }

    fn show(&self, plan: &Plan, file: &mut dyn Write) -> anyhow::Result<()> {
        Ok(file.write_all(&plan.png()?)?)
    }
}
