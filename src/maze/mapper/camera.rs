//! Takes a frame into the map by its camera, and keeps that map in the game's coordinates.
//!
//! The screen gives the exit's coordinates, but not the start's. No floor lies above or left of
//! (1,1), so the map begins there and shifts whenever floor shows beyond its edge. That is the least
//! shift that fits; only the win tells the true one.

use rustc_hash::FxHashSet;
use tracing::{debug, info};

use super::findings::{COLUMNS_CARVED, Occupancy, ScanMatcher, carve};
use super::{Mapper, Movement};
use crate::maze::geometry::{Cell, Pose, Shift};
use crate::maze::map::{DistanceField, Terrain};
use crate::maze::perception::Observation;
use crate::maze::tracking::Faults;

/// The inverse depth of a wall that is more than three cells off.
const OPEN_SPACE: f32 = 0.12;
/// How far inside a cell an inexact pose must be for the player to be in it too, in cells.
const MARGIN: f32 = 0.15;

/// What the camera has added to the present map.
#[derive(Default)]
pub struct CameraMap {
    is_used: bool,
    occupancy: Occupancy,
    scan_matcher: ScanMatcher,
    /// The cells that the player has surely been in, with no win.
    stood_on: FxHashSet<Cell>,
    shifted_by: Shift,
    has_slipped: bool,
    /// Whether the GPS or the win has shown the map's coordinates to be the game's.
    is_anchored: bool,
}

impl Mapper {
    pub fn has_stood_on(&self, cell: Cell) -> bool {
        self.camera.stood_on.contains(&cell)
    }

    pub fn cells_stood_on(&self) -> usize {
        self.camera.stood_on.len()
    }

    /// Whether every pose so far has followed from the keys alone, and fitted its frame.
    pub fn has_reckoned_exactly(&self) -> bool {
        let is_clean = self.ledger.faults() == Faults::default() && self.counters.fresh_starts == 0;
        self.tracker.is_exact() && is_clean
    }

    /// Whether the map's coordinates are known to be the game's.
    pub fn is_anchored(&self) -> bool {
        !self.camera.is_used || self.camera.is_anchored
    }

    pub fn is_sure_of(&self, cell: Cell) -> bool {
        !self.camera.is_used
            || self.has_reckoned_exactly()
            || self.camera.occupancy.is_sure_of(cell)
    }

    /// Forgets walls that close the way to the exit, so that they are looked at again from nearer.
    /// Says whether there were any.
    pub fn reopen_the_way(&mut self) -> bool {
        let (map, exit) = (&self.map, self.map.exit());
        let beyond = DistanceField::over(map.grid(), exit, None, |cell| !map.is_wall(cell));
        let is_on_this_side = |&cell: &Cell| map.is_floor(cell) && beyond.distance(cell).is_none();
        let closes_the_way = |cell: &Cell| {
            map.is_wall(*cell) && (*cell == exit || cell.neighbours().iter().any(is_on_this_side))
        };
        let around = beyond.cells().iter().flat_map(|cell| cell.neighbours()).chain([exit]);
        let walls = around.filter(closes_the_way).collect();
        self.camera.occupancy.reopen(walls, &mut self.map)
    }

    /// Localizes against the map, then extends it. Returns whether the frame is believed, and the
    /// key that drew it.
    pub(super) fn follow_camera(&mut self, seen: &Observation) -> (bool, Option<u8>) {
        if !seen.camera.size().suits_the_camera() {
            return (false, self.tracker.follow(None, &self.map, &mut self.ledger));
        }
        self.map.set_exit(seen.exit);
        if let Some(last) = self.seen.as_deref().filter(|last| last.gps.is_some()) {
            info!(frame = self.counters.frames + 1, "the GPS has failed: going by the camera");
            self.tracker.catch_up(last, &self.map);
            self.camera.is_anchored = true;
        }
        let key = self.tracker.follow(Some(seen), &self.map, &mut self.ledger);
        self.camera.is_used = true;
        self.camera.is_anchored &= self.has_reckoned_exactly();
        let (revision, fits) = (self.map.revision(), self.tracker.fits());
        let has_slipped = fits && self.extend_map(seen);
        // A pose that is lost may stray through walls that were never mapped.
        let pose = self.tracker.pose();
        let [x, y] = [pose.x, pose.y].map(|n| (n as i32).clamp(0, Cell::LONGEST_SIDE - 1));
        let here = Cell::new(x, y);
        self.map.set(here, Terrain::Floor);
        self.move_to(here);
        self.position = Some(here);
        if fits && self.is_well_inside(pose) {
            self.camera.stood_on.insert(here);
        }
        let by = if self.map.revision() == revision { (0, 0) } else { self.least_shift() };
        self.shift(by);
        if has_slipped || by != (0, 0) {
            self.movement = Movement::Jumped;
        }
        (true, key)
    }

    /// The winning key draws no frame, but the cell that it leads to is the exit.
    pub(super) fn anchor_at_the_exit(&mut self) {
        let (pose, exit, is_exact) =
            (self.tracker.pose(), self.map.exit(), self.has_reckoned_exactly());
        let key = self.ledger.forecast().and_then(|forecast| forecast.heaviest());
        let step = self.tracker.motion().stride.step * if is_exact { 1.0 } else { 1.5 };
        let ahead = key.map(|key| pose.after(key, step, |cell| self.map.is_wall(cell)).cell());
        match ahead.filter(|&ahead| ahead != pose.cell()) {
            _ if !is_exact && pose.cell().chebyshev_distance(exit) <= 1 => {
                let is_steady = !self.camera.has_slipped && self.counters.fresh_starts == 0;
                self.camera.is_anchored = is_steady && ahead == Some(exit);
            }
            Some(ahead) if ahead.x <= exit.x && ahead.y <= exit.y => {
                self.shift((exit.x - ahead.x, exit.y - ahead.y));
                self.camera.is_anchored = is_exact;
            }
            _ => self.camera.is_anchored = false,
        }
        self.map.set(exit, Terrain::Floor);
    }

    /// Adds what `seen` shows, unless it shows that the pose has slipped. Says whether it has.
    fn extend_map(&mut self, seen: &Observation) -> bool {
        let (pose, error, is_exact) =
            (self.tracker.pose(), self.tracker.pose_error(), self.tracker.is_exact());
        let findings_after = |shift| carve(&seen.camera, pose.shifted(shift), error, &self.map);
        let (mut findings, matcher) = (findings_after((0, 0)), &mut self.camera.scan_matcher);
        if !is_exact
            && let Some(by) = matcher.follow(pose.cell(), &findings, findings_after, &self.map)
        {
            debug!(cell = %pose.cell(), ?by, "the pose has slipped");
            self.tracker.shift(by);
            self.camera.has_slipped = true;
            return true;
        }
        // With no wall near, the pose is too vague to map by, but the floor ahead is plain.
        let depths = || seen.camera.depths(COLUMNS_CARVED);
        if !is_exact && depths().all(|depth| depth.inverse_depth() < OPEN_SPACE) {
            let mut ahead = carve(&seen.camera, pose, 0.0, &self.map);
            ahead.retain(|it| it.0.chebyshev_distance(pose.cell()) <= 1 && !findings.contains(it));
            findings.extend(ahead);
        }
        self.camera.occupancy.add(&findings, pose.cell(), is_exact, &mut self.map);
        false
    }

    fn is_well_inside(&self, pose: Pose) -> bool {
        let margin = if self.has_reckoned_exactly() { 0.0 } else { MARGIN };
        [(margin, 0.0), (-margin, 0.0), (0.0, margin), (0.0, -margin)].iter().all(
            |(east, south)| {
                let near = Pose { x: pose.x + east, y: pose.y + south, ..pose }.cell();
                near == pose.cell() || self.map.is_wall(near)
            },
        )
    }

    /// The shift that keeps floor off the map's edge, or that takes back one that nothing calls for.
    fn least_shift(&self) -> Shift {
        let (grid, (east, south)) = (self.map.grid(), self.camera.shifted_by);
        let along = |length: i32, lines: i32, so_far: i32, cell: fn(i32, i32) -> Cell| {
            let has_floor = |line| (0..length).any(|n| self.map.is_floor(cell(line, n)));
            match has_floor(0) {
                true => i32::from(lines <= Cell::LONGEST_SIDE),
                false => -i32::from(so_far > 0 && !has_floor(1)),
            }
        };
        (
            along(grid.height(), grid.width(), east, Cell::new),
            along(grid.width(), grid.height(), south, |y, x| Cell::new(x, y)),
        )
    }

    fn shift(&mut self, by: Shift) {
        if by == (0, 0) {
            return;
        }
        debug!(?by, "the start was elsewhere: shifting the map");
        self.map.shift(by);
        self.tracker.shift(by);
        self.trail.shift(by);
        self.position = self.position.map(|cell| cell.shifted(by));
        let CameraMap { occupancy, stood_on, shifted_by, .. } = &mut self.camera;
        occupancy.shift(by);
        *stood_on = stood_on.iter().map(|cell| cell.shifted(by)).collect();
        *shifted_by = (shifted_by.0 + by.0, shifted_by.1 + by.1);
    }
}
