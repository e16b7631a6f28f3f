//! Redraws the 3D view at any size, by casting rays from the pose through the map.
//!
//! The screen alone would not do: at the size that the bot asks for, the GPS box hides most of it.

use image::RgbImage;
use rustc_hash::FxHashMap;

use super::theme::{self, Colour, blend};
use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{Cell, Key, Pose, ScreenSize};
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::maze::perception::Camera;

/// As many as the widest picture has columns.
pub const RAYS: usize = 440;
/// Few enough that a GIF's palette holds them all.
const WALL_SHADES: f32 = 21.0;
const BACKGROUND_SHADES: f32 = 14.0;

/// What one ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Surface {
    /// A wall of the map. The `light` tells its faces and its neighbours apart.
    Mapped { cell: Cell, light: f32 },
    /// A wall that only the screen shows.
    Shown { hue: u8 },
    /// A cell that has not been seen.
    Fog,
}

/// What the player faces at one frame.
#[derive(Clone)]
pub struct FirstPerson {
    /// From left to right. An inverse depth is also a height, as a share of the view's width.
    rays: [(Surface, f32); RAYS],
    pub hues: WallHues,
    pub label: String,
}

impl FirstPerson {
    pub fn of(run: &Mapper, frame: &FrameEvent) -> Self {
        let (map, screen) = (run.map(), ScreenWalls::of(&frame.seen.camera));
        // Neither a pose nor the screen may tell what lies ahead.
        let is_rough = frame.pose.is_none() && !frame.seen.camera.size.suits_the_camera();
        let view = (frame.pose.is_some() || is_rough)
            .then(|| Projection::at(best_pose(run, frame), ScreenSize { width: RAYS, height: 0 }));
        let ray = |column| {
            let shown = screen.at(column).filter(|_| !is_rough);
            let Some(view) = &view else { return shown.unwrap_or((Surface::Fog, 0.0)) };
            let (cell, hit) = view.hit(column, |cell| !map.is_floor(cell));
            let inverse_depth = view.inverse_depth(hit);
            if !map.is_wall(cell) {
                return shown.unwrap_or((Surface::Fog, inverse_depth));
            }
            let face = if hit.0.fract() == 0.0 { 1.0 } else { 0.8 };
            let light = face - 0.08 * ((cell.x + cell.y) % 2) as f32;
            (Surface::Mapped { cell, light }, inverse_depth)
        };
        let (rays, hues) = (std::array::from_fn(ray), WallHues::in_view(run));
        Self { rays, hues, label: label(run, frame, is_rough) }
    }

    pub fn paint(&self, width: u32, height: u32, hues: &WallHues) -> RgbImage {
        let horizon = height as f32 / 2.0;
        let background = (0..height).map(|y| {
            let below = (y as f32 + 0.5) / horizon - 1.0;
            let near = if below < 0.0 { theme::SKY } else { theme::GROUND };
            fade(near, below.abs(), BACKGROUND_SHADES)
        });
        let background: Vec<_> = background.collect();
        let columns = (0..width as usize).map(|x| {
            let (surface, inverse_depth) = self.rays[(2 * x + 1) * RAYS / (2 * width as usize)];
            let wall = |hue: u8, light: f32| {
                // The bot grazes corners, which would flash if they were bright.
                let nearness = inverse_depth.sqrt();
                let brightness = (0.25 + nearness).min(0.4 + 0.45 / nearness) * light;
                fade(theme::HUES[usize::from(hue)], brightness, WALL_SHADES)
            };
            let colour = match surface {
                Surface::Mapped { cell, light } => Some(wall(hues.of(cell), light)),
                Surface::Shown { hue } => Some(wall(hue, 0.9)),
                Surface::Fog => None,
            };
            (colour, inverse_depth * width as f32 / 2.0)
        });
        let columns: Vec<_> = columns.collect();
        RgbImage::from_fn(width, height, |x, y| {
            let (colour, reach) = columns[x as usize];
            let off_horizon = (y as f32 + 0.5 - horizon).abs() / reach;
            match colour {
                _ if off_horizon >= 1.0 => background[y as usize],
                Some(wall) => wall,
                None => fade(theme::FOG, 1.0 - 0.8 * off_horizon.powi(2), BACKGROUND_SHADES),
            }
        })
    }
}

/// The hue and the inverse depth of the wall in each column of the server's screen, if one shows.
struct ScreenWalls(Vec<Option<(u8, f32)>>);

impl ScreenWalls {
    fn of(camera: &Camera) -> Self {
        let mut walls = vec![None; camera.size.width];
        for depth in camera.depths(walls.len()) {
            walls[depth.column] = depth.hue.map(|hue| (hue, depth.inverse_depth()));
        }
        Self(walls)
    }

    /// What that `ray` meets. Along one wall, inverse depth is linear.
    fn at(&self, ray: usize) -> Option<(Surface, f32)> {
        let place = ((ray * self.0.len()) as f32 / RAYS as f32).min((self.0.len() - 1) as f32);
        let (hue, nearest) = self.0[place.round() as usize]?;
        let inverse_depth = match [place.floor(), place.ceil()].map(|it| self.0[it as usize]) {
            // A larger step in depth is an edge between two walls.
            [Some((_, left)), Some((_, right))] if (0.7..1.4).contains(&(left / right)) => {
                left + (right - left) * place.fract()
            }
            _ => nearest,
        };
        Some((Surface::Shown { hue }, inverse_depth))
    }
}

/// The walls' colours. The map has none, and a small screen shows only those of the nearest walls.
///
/// It counts how often each wall has been seen in each hue. Where the pose is a little off, a
/// few columns take a wall for its neighbour, and the majority overrules them.
#[derive(Clone, Default)]
pub struct WallHues(FxHashMap<Cell, [u64; 8]>);

impl WallHues {
    /// Those in the frame that `run` has just shown.
    pub fn in_view(run: &Mapper) -> Self {
        let mut hues = Self::default();
        let Some((frame, pose)) = run.frame().zip(run.pose()) else { return hues };
        let camera = &frame.seen.camera;
        let view = Projection::at(pose, camera.size);
        for depth in camera.depths(camera.size.width) {
            let (cell, _) = view.hit(depth.column, |cell| !run.map().is_floor(cell));
            if let Some(hue) = depth.hue.filter(|_| run.map().is_wall(cell)) {
                hues.0.entry(cell).or_default()[usize::from(hue)] += 1;
            }
        }
        hues
    }

    pub fn add(&mut self, more: &Self) {
        for (&cell, counts) in &more.0 {
            let sums = self.0.entry(cell).or_default();
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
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

/// The tracked pose, or failing that the middle of the player's cell and the GPS arrow.
pub fn best_pose(run: &Mapper, frame: &FrameEvent) -> Pose {
    let middle = Pose::starting_in(run.position().unwrap_or_default());
    frame.pose.unwrap_or(Pose { heading: frame.arrow.heading(), ..middle })
}

/// What a viewer must know in order to read the view. A turn counts as the step that it leads to.
pub fn label(run: &Mapper, frame: &FrameEvent, is_rough: bool) -> String {
    let mut keys = frame.action().into_iter().chain(run.ledger().keys_ahead());
    let is_reversing = keys.find(|key| !key.is_turn()) == Some(Key::Back);
    let origin = if is_rough { "roughly redrawn" } else { "redrawn" };
    format!("{origin}{}", if is_reversing { " · driving backwards" } else { "" })
}

fn fade(colour: Colour, brightness: f32, shades: f32) -> Colour {
    blend(theme::BACKDROP, colour, (brightness.min(1.0) * shades).round() / shades)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::replay::tests::{replay, walk_a_corridor};

    /// The view after the same walk, on a screen of that `size`.
    fn view(size: &str) -> FirstPerson {
        let mut run = replay(&walk_a_corridor(size, b"wwwwwwd"));
        let frame = run.by_ref().last().unwrap().unwrap();
        FirstPerson::of(run.mapper(), &frame)
    }

    #[test]
    fn the_smallest_useful_screen_gives_the_walls_that_the_largest_shows() {
        let mut large = replay(&walk_a_corridor("211x57", b"wwwwwwd"));
        let shown = ScreenWalls::of(&large.by_ref().last().unwrap().unwrap().seen.camera);
        let agrees = |&(column, &(surface, ours)): &(usize, &(Surface, f32))| {
            let theirs = shown.at(column).unwrap().1;
            if surface == Surface::Fog {
                theirs <= ours * 1.1
            } else {
                // The screen draws all nearer walls alike.
                (ours.min(1.0) / theirs - 1.0).abs() < 0.1
            }
        };
        let agreeing = view("19x20").rays.iter().enumerate().filter(agrees).count();
        assert!(agreeing > RAYS * 95 / 100, "{agreeing}");
    }

    #[test]
    fn an_unseen_cell_is_fog_unless_the_screen_shows_what_lies_there() {
        let has_fog = |size| {
            let mut run = replay(&walk_a_corridor(size, b""));
            let frame = run.next().unwrap().unwrap();
            let view = FirstPerson::of(run.mapper(), &frame);
            view.rays.iter().any(|&(surface, _)| surface == Surface::Fog)
        };
        assert_eq!(["19x20", "211x57"].map(has_fog), [true, false]);
    }
}
