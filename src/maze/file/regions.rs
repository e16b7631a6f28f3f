//! Connected regions of cells, by flood fill.

use crate::maze::geometry::{Cell, Grid};

/// The regions of true cells, from the last in reading order.
pub fn all(mut unvisited: Grid<bool>) -> impl Iterator<Item = Vec<Cell>> {
    let seeds = unvisited.cells().rev();
    seeds.map(move |seed| take(seed, &mut unvisited)).filter(|region| !region.is_empty())
}

/// Whether one region holds nine in ten of the true cells, as a maze's floor does.
pub fn is_mostly_one(cells: Grid<bool>) -> bool {
    let sizes = Vec::from_iter(all(cells).map(|region| region.len()));
    sizes.iter().max().is_some_and(|&largest| 10 * largest >= 9 * sizes.iter().sum::<usize>())
}

/// The unvisited cells that are connected to `seed`, which are then visited.
fn take(seed: Cell, unvisited: &mut Grid<bool>) -> Vec<Cell> {
    let mut visit =
        |cell: &Cell| unvisited.get(*cell).is_some() && std::mem::take(&mut unvisited[*cell]);
    let (mut region, mut done) = (Vec::from_iter(Some(seed).filter(&mut visit)), 0);
    while let Some(&cell) = region.get(done) {
        region.extend(cell.neighbours().into_iter().filter(&mut visit));
        done += 1;
    }
    region
}
