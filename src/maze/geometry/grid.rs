//! A value for each cell.

use std::ops::{Index, IndexMut};

use ndarray::Array2;

use super::{Cell, Shift};

/// A rectangle of values whose top left cell is (0,0).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid<T>(Array2<T>);

impl<T: Copy> Grid<T> {
    /// A grid full of `fill`.
    pub fn new(width: i32, height: i32, fill: T) -> Self {
        Self(Array2::from_elem((height as usize, width as usize), fill))
    }

    /// A grid with the `value` of each cell, which is asked for in reading order.
    pub fn from_fn(width: i32, height: i32, mut value: impl FnMut(Cell) -> T) -> Self {
        let value = |(y, x)| value(Cell::new(x as i32, y as i32));
        Self(Array2::from_shape_fn((height as usize, width as usize), value))
    }

    /// Takes `values` in reading order.
    pub fn from_rows(width: i32, height: i32, values: Vec<T>) -> Self {
        let shape = (height as usize, width as usize);
        Self(Array2::from_shape_vec(shape, values).expect("each cell has a value"))
    }

    /// A grid of the same size, with each value converted.
    pub fn map<U: Copy>(&self, convert: impl Fn(T) -> U) -> Grid<U> {
        Grid(self.0.mapv(convert))
    }

    /// A grid of the same size, full of `fill`.
    pub fn like<U: Copy>(&self, fill: U) -> Grid<U> {
        Grid::new(self.width(), self.height(), fill)
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.0.ncols() as i32
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.0.nrows() as i32
    }

    /// The value at `cell`. Returns `None` if that lies outside.
    pub fn get(&self, cell: Cell) -> Option<T> {
        // Negative coordinates wrap to huge ones, and so fall outside too.
        self.0.get((cell.y as usize, cell.x as usize)).copied()
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<T> {
        let width = self.width();
        (0..self.height()).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// The grid with each value moved `by`. Those that pass the top or left edge are gone.
    pub(crate) fn shifted(&self, by: Shift, fill: T) -> Self {
        let value = |cell: Cell| self.get(cell.offset(-by.0, -by.1)).unwrap_or(fill);
        Self::from_fn(self.width() + by.0.max(0), self.height() + by.1.max(0), value)
    }

    /// Grows to the east and south, with `fill`, until `cell` lies inside.
    pub fn grow_to(&mut self, cell: Cell, fill: T) {
        if cell.x >= self.width() || cell.y >= self.height() {
            let (width, height) = (self.width().max(cell.x + 1), self.height().max(cell.y + 1));
            *self = Self::from_fn(width, height, |cell| self.get(cell).unwrap_or(fill));
        }
    }
}

impl<T: Copy> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[(cell.y as usize, cell.x as usize)]
    }
}

impl<T: Copy> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[(cell.y as usize, cell.x as usize)]
    }
}
