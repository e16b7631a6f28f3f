//! The walls' colours. The map has none, and a small screen shows only those of the nearest walls.

use rustc_hash::FxHashMap;

use crate::maze::geometry::Cell;
use crate::maze::geometry::projection::Projection;
use crate::maze::mapper::Mapper;

/// How often each wall has been seen in each hue. Where the pose is a little off, a few columns
/// take a wall for its neighbour, and the majority overrules them.
#[derive(Clone, Default)]
pub struct WallHues(FxHashMap<Cell, [u64; 8]>);

impl WallHues {
    /// Those in the frame that `run` has just shown.
    pub fn in_view(run: &Mapper) -> Self {
        let mut hues = Self::default();
        let Some((frame, pose)) = run.frame().zip(run.pose()) else { return hues };
        let camera = &frame.seen.camera;
        let view = Projection::at(pose, camera.size());
        for depth in camera.depths(camera.size().width) {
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

    /// Those that have shown their colour.
    pub fn walls(&self) -> impl Iterator<Item = Cell> {
        self.0.keys().copied()
    }

    /// An index into [`HUES`](crate::view::theme::HUES). A wall that has not shown its colour is grey.
    pub fn of(&self, wall: Cell) -> u8 {
        let commonest = |counts: &[u64; 8]| (0..8).max_by_key(|&hue| counts[usize::from(hue)]);
        self.0.get(&wall).and_then(commonest).unwrap_or(0)
    }
}
