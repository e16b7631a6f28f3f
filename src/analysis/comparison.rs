//! How alike two runs are.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::maze::atlas::CELLS_THAT_IDENTIFY;
use crate::maze::{Cell, FrameEvent, Map, Mapper, ScreenSize};

/// The share of cells that a map made by the camera may have wrong. Two mazes differ in a fifth.
const CAMERA_ERRORS: f64 = 0.05;

/// As much of a run as it takes to compare it with another.
#[derive(Default)]
pub struct Footprints {
    frames: Vec<Footprint>,
    map: Map,
    is_by_camera: bool,
}

/// All that a frame tells, but for the walls' colours: the original paints a maze anew.
struct Footprint {
    key: Option<char>,
    position: Option<Cell>,
    gps_hash: Option<u64>,
    size: ScreenSize,
    wall_pixels: (u32, u32),
}

impl Footprints {
    /// Takes in the run's next frame.
    pub fn add(&mut self, frame: &FrameEvent) {
        self.frames.push(Footprint {
            key: frame.key,
            position: frame.position(),
            gps_hash: frame.seen.gps.as_ref().map(|gps| FxBuildHasher.hash_one(gps)),
            size: frame.seen.camera.size,
            wall_pixels: frame.wall_pixels(),
        });
    }

    /// Ends them with the map that `run` has now.
    pub fn close(&mut self, run: &Mapper) {
        self.map = run.map().clone();
        self.is_by_camera = run.goes_by_camera();
    }

    /// The first frame that two runs do not share, if there is one.
    pub fn parting_frame(&self, other: &Self) -> Option<u64> {
        let pairs = self.frames.iter().zip(&other.frames);
        let shared = pairs.take_while(|(ours, theirs)| ours.is_like(theirs)).count();
        let have_parted = shared < self.frames.len().max(other.frames.len());
        have_parted.then_some(shared as u64 + 1)
    }

    /// Compares the cells that both runs have seen, once they are closed. Returns `None` if those
    /// are too few to tell.
    pub fn are_in_one_maze(&self, other: &Self) -> Option<bool> {
        let (a, b) = (&self.map, &other.map);
        let cells = || a.grid().cells().filter(|&cell| a.is_charted(cell) && b.is_charted(cell));
        let shared = cells().count();
        let differing = cells().filter(|&cell| a.terrain(cell) != b.terrain(cell)).count();
        let errors = if self.is_by_camera || other.is_by_camera { CAMERA_ERRORS } else { 0.0 };
        if a.exit() != b.exit() || differing as f64 > errors * shared as f64 {
            return Some(false);
        }
        let is_most_of_both = 2 * shared > a.cells_known().max(b.cells_known());
        (shared >= CELLS_THAT_IDENTIFY || is_most_of_both).then_some(true)
    }
}

impl Footprint {
    fn is_like(&self, other: &Self) -> bool {
        self.key.zip(other.key).is_none_or(|(a, b)| a == b)
            && self.position == other.position
            && self.gps_hash.zip(other.gps_hash).is_none_or(|(a, b)| a == b)
            && (self.size != other.size || self.wall_pixels == other.wall_pixels)
    }
}
