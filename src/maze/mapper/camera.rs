//! Maps the maze from the 3D view, where the GPS is blank or ignored.
//!
//! The pose comes first: from the keys, checked against the walls mapped so far. From that pose the
//! frame's depths give [findings](super::findings), which add up to the map.
//!
//! The screen gives the exit's coordinates, but not the start's. No floor lies above or left of
//! (1,1), so the map begins there and shifts whenever floor shows beyond its edge. That is the
//! least shift that fits; only the win tells the true one. Until then every position is a belief.

use rustc_hash::FxHashSet;
use tracing::{debug, info};

use super::chart::{Chart, Movement};
use super::findings::{COLUMNS_CARVED, Occupancy, ScanMatcher, carve};
use crate::maze::geometry::{Cell, Pose, Shift};
use crate::maze::map::{DistanceField, Map, Terrain};
use crate::maze::perception::{Camera, Observation};

/// The inverse depth of a wall that is more than three cells off.
const OPEN_SPACE: f32 = 0.12;
/// How far inside a cell an inexact pose must be for the player to be in it too, in cells.
const MARGIN: f32 = 0.15;

/// What the camera has added to the present map.
#[derive(Default)]
pub struct CameraMapper {
    /// The cells that the player has surely been in with no win, so that they are not the exit.
    pub stood_on: FxHashSet<Cell>,
    /// Whether the map's coordinates may differ from the game's: neither the GPS nor the win has
    /// anchored them.
    pub is_floating: bool,
    pub(super) occupancy: Occupancy,
    scan_matcher: ScanMatcher,
    shifted_by: Shift,
    has_slipped: bool,
}

impl CameraMapper {
    /// Localizes against the map, then extends it. Returns the key that drew the frame.
    pub(super) fn follow(&mut self, seen: &Observation, chart: &mut Chart) -> Option<u8> {
        chart.map.set_exit(seen.exit);
        if let Some(last) = chart.seen.as_deref().filter(|last| last.gps.is_some()) {
            info!("the GPS has failed: going by the camera");
            chart.tracker.catch_up(last, &chart.map);
            self.is_floating = false;
        }
        let key = chart.tracker.follow(Some(seen), &chart.map);
        self.is_floating |= chart.seen.is_none() || !chart.has_reckoned_exactly();
        let (revision, fits) = (chart.map.revision(), chart.tracker.fits());
        let has_slipped = fits && self.extend_map(&seen.camera, chart);
        let pose = chart.tracker.pose();
        // A pose that is lost may stray through walls that were never mapped.
        let here = pose.cell().clamped();
        chart.map.set(here, Terrain::Floor);
        chart.walk_to(here);
        chart.position = Some(here);
        if fits && is_well_inside(pose, chart) {
            self.stood_on.insert(here);
        }
        let has_learned = chart.map.revision() != revision;
        let has_shifted = has_learned && self.shift(self.least_shift(&chart.map), chart);
        if has_slipped || has_shifted {
            chart.movement = Movement::Jumped;
        }
        key
    }

    /// The winning key draws no frame, but the cell that it leads to is the exit.
    pub(super) fn anchor_at_the_exit(&mut self, chart: &mut Chart) {
        let (pose, exit) = (chart.tracker.pose(), chart.map.exit());
        let is_exact = chart.has_reckoned_exactly();
        let step = chart.tracker.motion().stride.step * if is_exact { 1.0 } else { 1.5 };
        let after = |key| pose.after(key, step, |cell| chart.map.is_wall(cell)).cell();
        let ahead = chart.tracker.ledger.expected_move().map(after);
        self.is_floating = match ahead.filter(|&ahead| ahead != pose.cell()) {
            _ if !is_exact && pose.cell().chebyshev_distance(exit) <= 1 => {
                self.has_slipped || chart.has_started_over || ahead != Some(exit)
            }
            Some(ahead) if ahead.x <= exit.x && ahead.y <= exit.y => {
                self.shift((exit.x - ahead.x, exit.y - ahead.y), chart);
                !is_exact
            }
            _ => true,
        };
        chart.map.set(exit, Terrain::Floor);
        // One key won. If the pose is far from the exit, the pose is wrong, and nobody walked
        // there.
        chart.has_gap |= chart.tracker.pose().cell().chebyshev_distance(exit) > 1;
    }

    /// Forgets walls that close the way to the exit. Says whether there were any.
    pub(super) fn reopen_the_way(&mut self, map: &mut Map) -> bool {
        let exit = map.exit();
        let beyond = DistanceField::over(map.grid(), exit, None, |cell| !map.is_wall(cell));
        let is_on_this_side = |&cell: &Cell| map.is_floor(cell) && beyond.distance(cell).is_none();
        let closes_the_way = |&cell: &Cell| {
            map.is_wall(cell) && (cell == exit || cell.neighbours().iter().any(is_on_this_side))
        };
        let around = beyond.cells().iter().flat_map(|cell| cell.neighbours()).chain([exit]);
        self.occupancy.reopen(around.filter(closes_the_way).collect(), map)
    }

    /// Adds what `camera` shows, or else corrects a pose that has slipped. Says whether it has.
    fn extend_map(&mut self, camera: &Camera, Chart { map, tracker, .. }: &mut Chart) -> bool {
        let (pose, error, is_exact) = (tracker.pose(), tracker.pose_error(), tracker.is_exact());
        let findings_after = |shift| carve(camera, pose.shifted(shift), error, map);
        let (here, mut findings) = (pose.cell(), findings_after((0, 0)));
        if !is_exact
            && let Some(by) = self.scan_matcher.follow(here, &findings, findings_after, map)
        {
            debug!(%here, ?by, "the pose has slipped");
            tracker.shift(by);
            self.has_slipped = true;
            return true;
        }
        // With no wall near, the pose is too vague to map by, but the floor ahead is plain.
        if !is_exact && camera.depths(COLUMNS_CARVED).all(|it| it.inverse_depth() < OPEN_SPACE) {
            let mut ahead = carve(camera, pose, 0.0, map);
            ahead.retain(|it| it.0.chebyshev_distance(here) <= 1 && !findings.contains(it));
            findings.extend(ahead);
        }
        self.occupancy.add(&findings, here, is_exact, map);
        false
    }

    /// The shift that keeps floor off the map's edge, or that takes back one that nothing calls
    /// for.
    fn least_shift(&self, map: &Map) -> Shift {
        // Along one axis: `cell` gives a line's nth cell, and the map has `lines` of this `length`.
        let along = |length: i32, lines: i32, so_far: i32, cell: fn(i32, i32) -> Cell| {
            let has_floor = |line| (0..length).any(|n| map.is_floor(cell(line, n)));
            if has_floor(0) {
                return i32::from(lines <= Cell::LONGEST_SIDE);
            }
            -i32::from(so_far > 0 && !has_floor(1))
        };
        let (width, height) = (map.grid().width(), map.grid().height());
        let east = along(height, width, self.shifted_by.0, Cell::new);
        let south = along(width, height, self.shifted_by.1, |y, x| Cell::new(x, y));
        (east, south)
    }

    /// Says whether anything has moved.
    fn shift(&mut self, by: Shift, chart: &mut Chart) -> bool {
        if by == (0, 0) {
            return false;
        }
        debug!(?by, "the start was elsewhere: shifting the map");
        chart.shift(by);
        self.occupancy.shift(by);
        self.stood_on = self.stood_on.iter().map(|cell| cell.shifted(by)).collect();
        self.shifted_by = (self.shifted_by.0 + by.0, self.shifted_by.1 + by.1);
        true
    }
}

/// Whether the player is in the cell of `pose`, even if that is a little off.
fn is_well_inside(pose: Pose, chart: &Chart) -> bool {
    let margin = if chart.has_reckoned_exactly() { 0.0 } else { MARGIN };
    let near = |(east, south)| Pose { x: pose.x + east, y: pose.y + south, ..pose }.cell();
    let around = [(margin, 0.0), (-margin, 0.0), (0.0, margin), (0.0, -margin)].map(near);
    around.into_iter().all(|cell| cell == pose.cell() || chart.map.is_wall(cell))
}
