//! The floor that a plan may use: a route, and the cells beside it.

use crate::geometry::{Cell, Grid, Pose};
use crate::map::Map;

/// One cell of a corridor.
#[derive(Clone, Copy)]
pub struct Place {
    /// Numbers the corridor's cells from 0.
    pub index: usize,
    /// How many steps along the route it lies.
    pub progress: u32,
    /// Roughly the way that the route goes on from here.
    pub onward: (f32, f32),
}

pub struct Corridor {
    /// The top left cell of the rectangle that `places` covers.
    corner: Cell,
    places: Grid<Option<Place>>,
    cell_count: usize,
    length: u32,
}

impl Corridor {
    pub fn along(route: &[Cell], map: &Map) -> Self {
        let extreme = |pick: fn(i32, i32) -> i32| {
            route.iter().fold(route[0], |a, b| Cell::new(pick(a.x, b.x), pick(a.y, b.y)))
        };
        let (corner, far) = (extreme(i32::min).offset(-1, -1), extreme(i32::max).offset(2, 2));
        let places = Grid::new(far.x - corner.x, far.y - corner.y, None);
        let mut corridor = Self { corner, places, cell_count: 0, length: route.len() as u32 - 1 };
        (0..route.len()).for_each(|step| corridor.add(route[step], route, step));
        // The cells beside the route let a plan cross a hall diagonally.
        for (step, cell) in route[..route.len() - 1].iter().enumerate() {
            let beside = cell.neighbours().into_iter().filter(|&cell| map.is_floor(cell));
            beside.for_each(|cell| corridor.add(cell, route, step));
        }
        corridor
    }

    fn add(&mut self, cell: Cell, route: &[Cell], step: usize) {
        let ahead = route[(step + 2).min(route.len() - 1)];
        let onward = ((ahead.x - cell.x) as f32, (ahead.y - cell.y) as f32);
        let place = &mut self.places[cell.offset(-self.corner.x, -self.corner.y)];
        if place.is_none() {
            *place = Some(Place { index: self.cell_count, progress: step as u32, onward });
            self.cell_count += 1;
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cell_count
    }

    /// The progress of the route's last cell, and of no other.
    pub fn length(&self) -> u32 {
        self.length
    }

    pub fn place(&self, cell: Cell) -> Option<Place> {
        self.places.get(cell.offset(-self.corner.x, -self.corner.y)).flatten()
    }

    /// How far `pose` is from the corridor's edge, up to half a cell.
    pub fn clearance(&self, pose: Pose) -> f32 {
        let cell = pose.cell();
        let nearer_side = |within: f32| if within < 0.5 { (-1, within) } else { (1, 1.0 - within) };
        let (east, across) = nearer_side(pose.x - cell.x as f32);
        let (south, down) = nearer_side(pose.y - cell.y as f32);
        let corner = (across * across + down * down).sqrt();
        let edges = [((east, 0), across), ((0, south), down), ((east, south), corner)];
        let is_outside = |&((east, south), _): &_| self.place(cell.offset(east, south)).is_none();
        edges.into_iter().filter(is_outside).fold(0.5, |least, (_, gap)| gap.min(least))
    }
}
