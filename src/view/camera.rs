//! Paints the 3D view at any size, from the walls' depths, without the label and the GPS box.

use image::{Rgb, RgbImage};

use super::theme::{self, Colour, blend};
use crate::maze::perception::Camera;

/// The game's eight wall colours, by which of red, green and blue they hold. They are muted to
/// much the same lightness, so that a fast animation does not flash.
const HUES: [[u8; 3]; 8] = [
    [100, 106, 124],
    [184, 96, 96],
    [84, 148, 112],
    [164, 138, 84],
    [92, 122, 192],
    [152, 106, 176],
    [76, 146, 164],
    [140, 146, 160],
];
/// Few enough that a GIF's palette holds them all.
const WALL_SHADES: f32 = 22.0;
const BACKGROUND_SHADES: f32 = 14.0;

#[derive(Clone, Copy)]
struct Wall {
    hue: usize,
    /// Also its height, as a share of the view's width.
    inverse_depth: f32,
}

impl Wall {
    /// Whether a neighbouring column sees the same wall go on, and not one behind an edge.
    fn joins(self, neighbour: Self) -> bool {
        (0.7..1.4).contains(&(self.inverse_depth / neighbour.inverse_depth))
    }
}

/// The wall that each column of the screen sees, where one shows.
#[derive(Clone)]
pub struct DepthBuffer(Vec<Option<Wall>>);

impl DepthBuffer {
    pub fn of(camera: &Camera) -> Self {
        let mut walls = vec![None; camera.size().width];
        for depth in camera.depths(walls.len()) {
            let wall = |hue| Wall { hue: usize::from(hue), inverse_depth: depth.inverse_depth() };
            walls[depth.column] = depth.hue.map(wall);
        }
        Self(walls).smoothed()
    }

    /// Depths come in coarse steps, which would make the edges of a wall wobble.
    fn smoothed(&self) -> Self {
        let mut walls = self.0.clone();
        for (three, middle) in self.0.array_windows().zip(&mut walls[1..]) {
            if let (&[Some(left), _, Some(right)], Some(wall)) = (three, middle)
                && left.joins(*wall)
                && wall.joins(right)
            {
                wall.inverse_depth =
                    (left.inverse_depth + wall.inverse_depth + right.inverse_depth) / 3.0;
            }
        }
        Self(walls)
    }

    pub fn paint(&self, width: u32, height: u32) -> RgbImage {
        let horizon = height as f32 / 2.0;
        let background = Vec::from_iter((0..height).map(|y| {
            let below = (y as f32 + 0.5) / horizon - 1.0;
            let near = if below < 0.0 { theme::SKY } else { theme::GROUND };
            fade(near, below.abs(), BACKGROUND_SHADES)
        }));
        let columns = Vec::from_iter((0..width).map(|x| {
            let wall = self.wall_at((x as f32 + 0.5) / width as f32)?;
            let colour = fade(Rgb(HUES[wall.hue]), 0.15 + wall.inverse_depth.sqrt(), WALL_SHADES);
            Some((colour, wall.inverse_depth * width as f32 / 2.0))
        }));
        RgbImage::from_fn(width, height, |x, y| match columns[x as usize] {
            Some((colour, reach)) if (y as f32 + 0.5 - horizon).abs() < reach => colour,
            _ => background[y as usize],
        })
    }

    /// The wall at `share` of the way across. Along one wall, inverse depth is linear.
    fn wall_at(&self, share: f32) -> Option<Wall> {
        let place = (share * self.0.len() as f32 - 0.5).clamp(0.0, (self.0.len() - 1) as f32);
        match [place.floor(), place.ceil()].map(|column| self.0[column as usize]) {
            [Some(left), Some(right)] if left.joins(right) => {
                let inverse_depth =
                    left.inverse_depth + (right.inverse_depth - left.inverse_depth) * place.fract();
                Some(Wall { inverse_depth, ..if place.fract() < 0.5 { left } else { right } })
            }
            _ => self.0[place.round() as usize],
        }
    }
}

fn fade(colour: Colour, brightness: f32, shades: f32) -> Colour {
    blend(theme::BACKDROP, colour, (brightness.min(1.0) * shades).round() / shades)
}
