//! Paints one scene after another, and remembers what a single scene does not hold.

use image::RgbImage;

use super::Scene;
use super::first_person::WallHues;
use super::map::{Framing, MapLayers};
use super::theme::{Colour, LegendEntry};

#[derive(Default)]
pub struct Painter {
    pub hues: WallHues,
    /// On any map so far, so that an entry of the legend does not blink.
    map_colours: Vec<Colour>,
}

impl Painter {
    pub fn first_person(&mut self, scene: &Scene, width: u32, height: u32) -> RgbImage {
        self.hues.add(&scene.first_person.hues);
        scene.first_person.paint(width, height, &self.hues)
    }

    pub fn map(&mut self, map: &MapLayers, width: u32, height: u32, framing: Framing) -> RgbImage {
        let picture = map.paint(width, height, framing);
        let mut latest = None;
        for &colour in picture.pixels() {
            if latest.replace(colour) != Some(colour) && !self.map_colours.contains(&colour) {
                self.map_colours.push(colour);
            }
        }
        picture
    }

    /// Those of the `entries` that have been drawn.
    pub fn legend(&self, entries: &[LegendEntry]) -> Vec<LegendEntry> {
        entries.iter().copied().filter(|(colour, _)| self.map_colours.contains(colour)).collect()
    }
}
