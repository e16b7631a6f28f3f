//! A value for each cell.

use std::ops::{Index, IndexMut};

use super::{Cell, Shift};

/// A rectangle of values whose top left cell is (0,0).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid<T> {
    width: i32,
    height: i32,
    /// In reading order.
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    /// A grid full of `fill`.
    pub fn new(width: i32, height: i32, fill: T) -> Self {
        Self { width, height, values: vec![fill; (width * height) as usize] }
    }

    /// A grid with the `value` of each cell, which is asked for in reading order.
    pub fn from_fn(width: i32, height: i32, mut value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            values.extend((0..width).map(|x| value(Cell::new(x, y))));
        }
        Self { width, height, values }
    }

    /// Takes `values` in reading order.
    pub fn from_rows(width: i32, height: i32, values: Vec<T>) -> Self {
        assert_eq!(values.len(), (width * height) as usize);
        Self { width, height, values }
    }

    /// A grid of the same size, with each value converted.
    pub fn map<U: Copy>(&self, convert: impl Fn(T) -> U) -> Grid<U> {
        Grid::from_rows(self.width, self.height, self.values.iter().map(|&v| convert(v)).collect())
    }

    /// A grid of the same size, full of `fill`.
    pub fn like<U: Copy>(&self, fill: U) -> Grid<U> {
        Grid::new(self.width, self.height, fill)
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// The value at `cell`. Returns `None` if that lies outside.
    pub fn get(&self, cell: Cell) -> Option<T> {
        self.slot(cell).map(|slot| self.values[slot])
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// The grid with each value moved `by`. Those that pass the top or left edge are gone.
    pub(crate) fn shifted(&self, by: Shift, fill: T) -> Self {
        let value = |cell: Cell| self.get(cell.offset(-by.0, -by.1)).unwrap_or(fill);
        Self::from_fn(self.width + by.0.max(0), self.height + by.1.max(0), value)
    }

    /// Grows to the east and south, with `fill`, until `cell` lies inside.
    pub fn grow_to(&mut self, cell: Cell, fill: T) {
        if cell.x >= self.width || cell.y >= self.height {
            let (width, height) = (self.width.max(cell.x + 1), self.height.max(cell.y + 1));
            *self = Self::from_fn(width, height, |cell| self.get(cell).unwrap_or(fill));
        }
    }

    fn slot(&self, Cell { x, y }: Cell) -> Option<usize> {
        // Negative coordinates wrap to huge ones, and so fall outside too.
        let is_inside = (x as u32) < self.width as u32 && (y as u32) < self.height as u32;
        is_inside.then(|| (y * self.width + x) as usize)
    }
}

impl<T: Copy> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[self.slot(cell).expect("the cell lies inside the grid")]
    }
}

impl<T: Copy> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let slot = self.slot(cell).expect("the cell lies inside the grid");
        &mut self.values[slot]
    }
}
