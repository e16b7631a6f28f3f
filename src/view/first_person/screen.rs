//! The walls that the server's own screen shows.

use crate::maze::perception::Camera;

#[derive(Clone, Copy)]
pub struct ShownWall {
    pub hue: u8,
    pub inverse_depth: f32,
}

impl ShownWall {
    /// Whether a neighbouring column sees the same wall go on, and not one behind an edge.
    fn joins(self, neighbour: Self) -> bool {
        (0.7..1.4).contains(&(self.inverse_depth / neighbour.inverse_depth))
    }
}

/// The wall that each column of the screen sees, where one shows.
pub struct DepthBuffer(Vec<Option<ShownWall>>);

impl DepthBuffer {
    pub fn of(camera: &Camera) -> Self {
        let mut walls = vec![None; camera.size().width];
        for depth in camera.depths(walls.len()) {
            let wall = |hue| ShownWall { hue, inverse_depth: depth.inverse_depth() };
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

    /// The wall at `share` of the way across. Along one wall, inverse depth is linear.
    pub fn wall_at(&self, share: f32) -> Option<ShownWall> {
        let place = (share * self.0.len() as f32).min((self.0.len() - 1) as f32);
        match [place.floor(), place.ceil()].map(|column| self.0[column as usize]) {
            [Some(left), Some(right)] if left.joins(right) => {
                let inverse_depth =
                    left.inverse_depth + (right.inverse_depth - left.inverse_depth) * place.fract();
                Some(ShownWall { inverse_depth, ..if place.fract() < 0.5 { left } else { right } })
            }
            _ => self.0[place.round() as usize],
        }
    }
}
