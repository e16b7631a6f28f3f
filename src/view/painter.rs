//! Paints scenes at any size: the map, and the 3D view.
//!
//! The view is redrawn by casting rays from the pose through the map. The screen alone would not
//! do: at the size that the bot asks for, the GPS box hides most of it.

use image::RgbImage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::map::{Framing, MapLayers};
use super::scene::Scene;
use super::theme::{self, Colour, LegendEntry, blend};
use crate::maze::geometry::projection::Projection;
use crate::maze::map::Terrain::{self, Floor, Wall};
use crate::maze::{Camera, Cell, FrameEvent, Grid, ScreenSize};

/// Few enough that a GIF's palette holds them all.
const WALL_SHADES: f32 = 21.0;
const BACKGROUND_SHADES: f32 = 14.0;

/// One column of the view: a wall's colour or else fog, and its inverse depth. That is also its
/// height, as a share of the view's width.
type Column = (Option<Colour>, f32);

/// Paints one scene after another, and remembers what a single scene does not hold.
#[derive(Clone, Default)]
pub struct Painter {
    pub hues: WallHues,
    /// On any map so far, so that an entry of the legend does not blink.
    map_colours: FxHashSet<Colour>,
}

impl Painter {
    pub fn map(&mut self, map: &MapLayers, width: u32, height: u32, framing: Framing) -> RgbImage {
        let picture = map.paint(width, height, framing);
        let runs = picture.as_chunks().0.chunk_by(PartialEq::eq);
        self.map_colours.extend(runs.map(|run| Colour::from(run[0])));
        picture
    }

    /// Those of the `entries` that have been drawn.
    pub fn legend(&self, entries: &[LegendEntry]) -> Vec<LegendEntry> {
        entries.iter().copied().filter(|(colour, _)| self.map_colours.contains(colour)).collect()
    }

    pub fn first_person(&mut self, scene: &Scene, width: u32, height: u32) -> RgbImage {
        self.hues.learn(&scene.frame, &scene.terrain);
        let columns = self.columns(scene, width as usize);
        let below_the_horizon = |y| y as f32 + 0.5 - height as f32 / 2.0;
        let background: Vec<_> =
            (0..height).map(|y| background(below_the_horizon(y) * 2.0 / height as f32)).collect();
        RgbImage::from_fn(width, height, |x, y| {
            let (colour, inverse_depth) = columns[x as usize];
            let off_horizon = below_the_horizon(y).abs() / (inverse_depth * width as f32 / 2.0);
            match colour {
                _ if off_horizon >= 1.0 => background[y as usize],
                Some(wall) => wall,
                None => fade(theme::FOG, 1.0 - 0.8 * off_horizon.powi(2), BACKGROUND_SHADES),
            }
        })
    }

    /// The map's walls, and the screen's wherever the map or the pose falls short.
    fn columns(&self, scene: &Scene, width: usize) -> Vec<Column> {
        let Scene { frame, terrain, is_rough, .. } = scene;
        // With twice the columns, each odd ray goes through the middle of a pixel.
        let view = Projection::at(scene.pose, ScreenSize { width: 2 * width, height: 0 });
        let column = |(x, shown): (usize, Option<Column>)| {
            let (cell, hit) = view.hit(2 * x + 1, |cell| terrain.get(cell) != Some(Floor));
            let inverse_depth = view.inverse_depth(hit);
            if frame.pose.is_none() && !is_rough {
                shown.unwrap_or((None, 0.0))
            } else if terrain.get(cell) == Some(Wall) {
                // The light tells a wall's faces and its neighbours apart.
                let face = if hit.0.fract() == 0.0 { 1.0 } else { 0.8 };
                let light = face - 0.08 * ((cell.x + cell.y) % 2) as f32;
                wall(self.hues.of(cell), inverse_depth, light)
            } else {
                shown.filter(|_| !is_rough).unwrap_or((None, inverse_depth))
            }
        };
        shown_walls(&frame.seen.camera, width).enumerate().map(column).collect()
    }
}

/// The walls' colours. The map has none, and a small screen shows only those of the nearest walls.
///
/// It counts how often each wall has been seen in each hue. Where the pose is a little off, a
/// few columns take a wall for its neighbour, and the majority overrules them.
#[derive(Clone, Default)]
pub struct WallHues(FxHashMap<Cell, [u64; 8]>);

impl WallHues {
    /// Counts those that `frame` shows, if its pose is known.
    pub fn learn(&mut self, frame: &FrameEvent, terrain: &Grid<Terrain>) {
        let (Some(pose), camera) = (frame.pose, &frame.seen.camera) else { return };
        let view = Projection::at(pose, camera.size);
        for depth in camera.depths(camera.size.width) {
            let (cell, _) = view.hit(depth.column, |cell| terrain.get(cell) != Some(Floor));
            if let (Some(hue), Some(Wall)) = (depth.hue, terrain.get(cell)) {
                self.0.entry(cell).or_default()[usize::from(hue)] += 1;
            }
        }
    }

    /// The walls that have shown that `hue`.
    pub fn walls(&self, hue: u8) -> impl Iterator<Item = Cell> {
        self.0.keys().copied().filter(move |&wall| self.of(wall) == hue)
    }

    /// An index into [`theme::HUES`]. A wall that has not shown its colour is grey.
    fn of(&self, wall: Cell) -> u8 {
        let commonest = |counts: &[u64; 8]| (0..8).max_by_key(|&hue| counts[usize::from(hue)]);
        self.0.get(&wall).and_then(commonest).unwrap_or(0)
    }
}

/// The walls that the server's screen shows, stretched to that `width`.
fn shown_walls(camera: &Camera, width: usize) -> impl Iterator<Item = Option<Column>> {
    let mut walls = vec![None; camera.size.width];
    for depth in camera.depths(walls.len()) {
        walls[depth.column] = depth.hue.map(|hue| (hue, depth.inverse_depth()));
    }
    (0..width).map(move |x| {
        let place = (x as f32 + 0.5) / width as f32 * walls.len() as f32;
        let place = place.min((walls.len() - 1) as f32);
        let (hue, nearest) = walls[place.round() as usize]?;
        let inverse_depth = match [place.floor(), place.ceil()].map(|it| walls[it as usize]) {
            // Along one wall, inverse depth is linear. A larger step is an edge between two.
            [Some((_, left)), Some((_, right))] if (0.7..1.4).contains(&(left / right)) => {
                left + (right - left) * place.fract()
            }
            _ => nearest,
        };
        Some(wall(hue, inverse_depth, 0.9))
    })
}

fn wall(hue: u8, inverse_depth: f32, light: f32) -> Column {
    // The bot grazes corners, which would flash if they were bright.
    let nearness = inverse_depth.sqrt();
    let brightness = (0.25 + nearness).min(0.4 + 0.45 / nearness) * light;
    (Some(fade(theme::HUES[usize::from(hue)], brightness, WALL_SHADES)), inverse_depth)
}

/// The sky or the ground, from -1 at the view's top to 1 at its bottom.
fn background(downward: f32) -> Colour {
    fade(if downward < 0.0 { theme::SKY } else { theme::GROUND }, downward.abs(), BACKGROUND_SHADES)
}

fn fade(colour: Colour, brightness: f32, shades: f32) -> Colour {
    blend(theme::BACKDROP, colour, (brightness.min(1.0) * shades).round() / shades)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::replay::tests::{replay_to_the_end, walk_a_corridor};

    const WIDTH: usize = 440;

    /// After a walk by those `keys`, on a screen of that `size`.
    fn scene(size: &str, keys: &[u8]) -> Scene {
        let run = replay_to_the_end(&walk_a_corridor(size, keys));
        Scene::of(run.mapper(), &run.record.decisions).unwrap()
    }

    #[test]
    fn the_smallest_useful_screen_gives_the_walls_that_the_largest_shows() {
        let [small, large] = ["19x20", "211x57"].map(|size| scene(size, b"wwwwwwd"));
        let agrees = |&((colour, ours), shown): &(Column, Option<Column>)| {
            let theirs = shown.unwrap().1;
            if colour.is_none() {
                theirs <= ours * 1.1
            } else {
                // The screen draws all nearer walls alike.
                (ours.min(1.0) / theirs - 1.0).abs() < 0.1
            }
        };
        let columns = Painter::default().columns(&small, WIDTH).into_iter();
        let agreeing =
            columns.zip(shown_walls(&large.frame.seen.camera, WIDTH)).filter(agrees).count();
        assert!(agreeing > WIDTH * 95 / 100, "{agreeing}");
    }

    #[test]
    fn an_unseen_cell_is_fog_unless_the_screen_shows_what_lies_there() {
        let has_fog = |size| {
            let columns = Painter::default().columns(&scene(size, b""), WIDTH);
            columns.iter().any(|(colour, _)| colour.is_none())
        };
        assert_eq!(["19x20", "211x57"].map(has_fog), [true, false]);
    }
}
