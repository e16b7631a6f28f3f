//! Ray casting over the grid.

use super::Cell;

/// A half-line, as a point and a direction of any length.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: (f32, f32),
    pub direction: (f32, f32),
}

impl Ray {
    /// The first cell beyond the origin's that `stops` the ray, and how far off it is, in lengths
    /// of the direction. Some cell must stop it.
    pub fn cast(self, stops: impl Fn(Cell) -> bool) -> (Cell, f32) {
        let mut x = Crossings::along(self.origin.0, self.direction.0);
        let mut y = Crossings::along(self.origin.1, self.direction.1);
        loop {
            let distance = if x.next < y.next { x.cross() } else { y.cross() };
            let cell = Cell::new(x.cell, y.cell);
            if stops(cell) {
                return (cell, distance);
            }
        }
    }
}

/// The grid lines that a ray crosses on one axis.
struct Crossings {
    cell: i32,
    sign: i32,
    next: f32,
    spacing: f32,
}

impl Crossings {
    fn along(origin: f32, direction: f32) -> Self {
        let (cell, spacing) = (origin.floor(), direction.abs().recip());
        let (sign, gap) =
            if direction < 0.0 { (-1, origin - cell) } else { (1, cell + 1.0 - origin) };
        Self { cell: cell as i32, sign, next: gap * spacing, spacing }
    }

    fn cross(&mut self) -> f32 {
        let distance = self.next;
        self.cell += self.sign;
        self.next += self.spacing;
        distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_along_an_axis_meets_the_wall_ahead() {
        let ray = Ray { origin: (1.5, 1.0), direction: (0.5, 0.0) };
        assert_eq!(ray.cast(|cell| cell.x == 4), (Cell::new(4, 1), 5.0));
    }

    #[test]
    fn a_slanted_ray_meets_the_side_wall() {
        let ray = Ray { origin: (5.5, 5.5), direction: (-1.0, -0.25) };
        assert_eq!(ray.cast(|cell| cell.y < 5), (Cell::new(3, 4), 2.0));
    }
}
