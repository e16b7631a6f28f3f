//! A value for each cell.

use std::ops::{Index, IndexMut};

use ndarray::{Array2, s};

use super::Cell;

/// A rectangle of values whose top left cell is (0,0).
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T>(Array2<T>);

impl<T: Copy> Grid<T> {
    pub fn new(width: i32, height: i32, fill: T) -> Self {
        Self(Array2::from_elem((height as usize, width as usize), fill))
    }

    pub fn from_fn(width: i32, height: i32, mut value: impl FnMut(Cell) -> T) -> Self {
        let shape = (height as usize, width as usize);
        Self(Array2::from_shape_fn(shape, |(y, x)| value(Cell::new(x as i32, y as i32))))
    }

    pub fn width(&self) -> i32 {
        self.0.ncols() as i32
    }

    pub fn height(&self) -> i32 {
        self.0.nrows() as i32
    }

    /// The value at `cell`, unless that lies outside.
    pub fn get(&self, cell: Cell) -> Option<T> {
        self.0.get(slot(cell)).copied()
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let width = self.width();
        (0..self.height()).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// Grows to the east and south, with `fill`, until `cell` lies inside.
    pub fn grow_to(&mut self, cell: Cell, fill: T) {
        if cell.x >= self.width() || cell.y >= self.height() {
            let (width, height) = (self.width().max(cell.x + 1), self.height().max(cell.y + 1));
            let mut grown = Self::new(width, height, fill);
            grown.0.slice_mut(s![..self.0.nrows(), ..self.0.ncols()]).assign(&self.0);
            *self = grown;
        }
    }
}

impl<T: Default> Default for Grid<T> {
    fn default() -> Self {
        Self(Array2::default((0, 0)))
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[slot(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[slot(cell)]
    }
}

/// Negative coordinates wrap to huge ones, and so fall outside too.
fn slot(cell: Cell) -> (usize, usize) {
    (cell.y as usize, cell.x as usize)
}
