//! Findings: what a frame's 3D view shows of single cells, and what is made of them.
//!
//! [`carve`] gets them from the depths. [`Occupancy`] adds them up over frames, and [`ScanMatcher`]
//! sees from them that the pose has slipped.

use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{Cell, Grid, Pose, Shift};
use crate::maze::map::{Map, Terrain};
use crate::maze::perception::{Camera, Depth};

/// A cell, and what one frame shows it to be.
pub(super) type Finding = (Cell, Terrain);

/// More columns than this cost time and map nothing more.
pub(super) const COLUMNS_CARVED: usize = 48;
/// The error in heading, in radians, that goes with an error in position of one cell.
const RADIANS_PER_CELL: f32 = 0.5;

/// Space carving: what `camera` shows from `pose`, each finding once.
///
/// The pose may be off by `error` cells. So each ray is cast from its left and from its right, and
/// only what both find counts. That also settles a ray that grazes a corner.
pub(super) fn carve(camera: &Camera, pose: Pose, error: f32, map: &Map) -> Vec<Finding> {
    let (east, south) = pose.forward();
    let sides = [-error, error].map(|right| {
        let (x, y) = (pose.x - south * right, pose.y + east * right);
        let heading = pose.heading + right * RADIANS_PER_CELL;
        Projection::at(Pose { x, y, heading }, camera.size)
    });
    // Where the two part just short of the range, the true wall's corner may lie between them.
    let last_floor_is_sure = |ray: &[Finding], other: &[Finding]| {
        ray.iter().nth_back(1).is_none_or(|last| map.is_floor(last.0) || other.contains(last))
    };
    let [mut findings, mut left, mut right] = [Vec::new(), Vec::new(), Vec::new()];
    for depth in camera.depths(COLUMNS_CARVED).map(|depth| depth.widened(error)) {
        trace(&sides[0], depth, map, &mut left);
        trace(&sides[1], depth, map, &mut right);
        let wall_is_sure = last_floor_is_sure(&left, &right) && last_floor_is_sure(&right, &left);
        let agreed = left.iter().filter(|finding| right.contains(finding));
        for finding in agreed.filter(|finding| wall_is_sure || finding.1 == Terrain::Floor) {
            if !findings.iter().rev().any(|known| known == finding) {
                findings.push(*finding);
            }
        }
    }
    findings
}

/// Replaces `findings` with what one ray shows.
///
/// A wall can begin only where the ray crosses a grid line. Every cell entered short of the
/// measured range is floor. If just one cell entered within the range may be a wall, it is one.
fn trace(view: &Projection, depth: Depth, map: &Map, findings: &mut Vec<Finding>) {
    findings.clear();
    // The count and the last of the cells within the range: those that may be walls, and those
    // that are mapped as floor.
    let (mut walls, mut floors) = ((0, None), (0, None));
    for (cell, point) in view.crossings(depth.column) {
        let inverse_depth = view.inverse_depth(point);
        if inverse_depth > depth.most {
            findings.push((cell, Terrain::Floor));
        } else if inverse_depth >= depth.least && walls.0 < 2 {
            let kind = if map.is_floor(cell) { &mut floors } else { &mut walls };
            *kind = (kind.0 + 1, Some(cell));
        } else {
            break;
        }
    }
    // If only floor lies at that depth, the map is wrong.
    let (count, cell) = if walls.0 > 0 { walls } else { floors };
    findings.extend(cell.filter(|_| count == 1).map(|cell| (cell, Terrain::Wall)));
}

/// The evidence that puts a cell on the map, and that overturns one. Each frame gives 1.
const EVIDENCE_TO_MAP: i8 = 2;
const EVIDENCE_TO_OVERTURN: i8 = 4;
/// Bounds the frames that it takes to undo a mistake.
const MOST_EVIDENCE: i8 = 6;

#[derive(Clone, Copy, Default)]
struct Evidence {
    /// The frames that showed a wall, less those that showed floor.
    sum: i8,
    /// Whether there have been both.
    is_disputed: bool,
    /// Whether it has been forgotten once. Only a frame from beside the cell then counts.
    is_reopened: bool,
}

/// An occupancy grid: findings add up, so that one bad frame does not spoil the map.
#[derive(Default)]
pub(super) struct Occupancy(Grid<Evidence>);

impl Occupancy {
    /// Counts one frame's `findings`, and maps what they settle. From an exact pose, one is enough.
    pub fn add(&mut self, findings: &[Finding], here: Cell, is_exact: bool, map: &mut Map) {
        let weight = if is_exact { EVIDENCE_TO_MAP } else { 1 };
        for &(cell, seen) in findings.iter().filter(|(cell, _)| cell.clamped() == *cell) {
            if self.0.get(cell).is_none() {
                // Growing copies the grid, so it grows by more than is needed.
                self.0.grow_to(cell.offset(16, 16), Evidence::default());
            }
            let evidence = &mut self.0[cell];
            if evidence.is_reopened && here.chebyshev_distance(cell) > 1 {
                continue;
            }
            let sign = if seen == Terrain::Wall { 1 } else { -1 };
            evidence.is_disputed |= sign * evidence.sum < 0;
            evidence.sum = (evidence.sum + sign * weight).clamp(-MOST_EVIDENCE, MOST_EVIDENCE);
            let is_new = map.terrain(cell) == Terrain::Unknown;
            if sign * evidence.sum >= if is_new { EVIDENCE_TO_MAP } else { EVIDENCE_TO_OVERTURN } {
                map.set(cell, seen);
            }
        }
    }

    /// Whether many frames have shown `cell`, and all alike.
    pub fn is_sure_of(&self, cell: Cell) -> bool {
        self.0.get(cell).is_some_and(|it| it.sum.abs() == MOST_EVIDENCE && !it.is_disputed)
    }

    /// Takes `walls` off the map, each once at most: those that are not sure, or else all. Says
    /// whether there were any.
    pub fn reopen(&mut self, mut walls: Vec<Cell>, map: &mut Map) -> bool {
        walls.retain(|&cell| self.0.get(cell).is_some_and(|it| !it.is_reopened));
        if walls.iter().any(|&cell| !self.is_sure_of(cell)) {
            walls.retain(|&cell| !self.is_sure_of(cell));
        }
        for &cell in &walls {
            self.0[cell] = Evidence { is_reopened: true, ..Evidence::default() };
            map.set(cell, Terrain::Unknown);
        }
        !walls.is_empty()
    }

    pub fn shift(&mut self, by: Shift) {
        self.0 = self.0.shifted(by, Evidence::default());
    }
}

const SLIPS: [Shift; 9] =
    [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
/// What a finding that contradicts the map scores, where one that agrees scores 1.
const CONTRADICTION: i32 = -3;
/// Fewer than it takes to overturn a cell of the map, and more than a glitch lasts.
const FRAMES_TO_SLIP: u32 = 3;
/// The score by which a neighbouring cell must lead, over those frames.
const LEAD: i32 = 15;

/// Scan matching: finds a pose that has slipped by a whole cell.
///
/// Walls lie on a lattice, so a frame tells the pose only within its cell. Which cell that is shows
/// in how well the findings agree with the map, over a run of frames that contradict it. At a drift
/// of 0.3 this saves a sixth of the keys.
#[derive(Default)]
pub(super) struct ScanMatcher {
    frames: u32,
    scores: [i32; SLIPS.len()],
}

impl ScanMatcher {
    /// Takes in a frame's `findings` as seen from `here`, and returns the shift of the pose that
    /// has proved better, if one has. `from_elsewhere` gives the findings after a shift.
    pub fn follow(
        &mut self,
        here: Cell,
        findings: &[Finding],
        from_elsewhere: impl Fn(Shift) -> Vec<Finding>,
        map: &Map,
    ) -> Option<Shift> {
        let score = |&(cell, seen): &Finding| match map.terrain(cell) {
            Terrain::Unknown => 0,
            known if known == seen => 1,
            _ => CONTRADICTION,
        };
        if findings.iter().all(|finding| score(finding) >= 0) {
            *self = Self::default();
            return None;
        }
        self.frames += 1;
        for (total, shift) in self.scores.iter_mut().zip(SLIPS) {
            let is_floor = map.is_floor(here.shifted(shift));
            *total += if is_floor { from_elsewhere(shift).iter().map(score).sum() } else { -LEAD };
        }
        let (&best, shift) = self.scores.iter().zip(SLIPS).max()?;
        let leads = best >= self.scores[0].max(0) + LEAD;
        if self.frames < FRAMES_TO_SLIP || !leads || !map.is_floor(here.shifted(shift)) {
            return None;
        }
        *self = Self::default();
        Some(shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reopened_wall_is_mapped_again_only_from_beside_it_and_is_reopened_only_once() {
        let (mut occupancy, mut map, wall) =
            (Occupancy::default(), Map::default(), Cell::new(5, 1));
        let mut is_seen_from = |x, occupancy: &mut Occupancy, reopens: bool| {
            assert_eq!(occupancy.reopen(vec![wall], &mut map), reopens);
            occupancy.add(&[(wall, Terrain::Wall)], Cell::new(x, 1), true, &mut map);
            map.is_wall(wall)
        };
        assert!(is_seen_from(1, &mut occupancy, false));
        assert!(!is_seen_from(1, &mut occupancy, true));
        assert!(is_seen_from(4, &mut occupancy, false));
    }

    #[test]
    fn a_pose_that_slipped_along_a_corridor_is_put_back_and_a_true_one_is_left() {
        let map = Map::from_picture("######## #......# ###.#### ###E####");
        let (truth, around) = (Cell::new(3, 1), Map::from_picture("##### ..... ##.## ##E##"));
        // What the player sees from the junction, if it believes that it is in `here`.
        let findings = |here: Cell| {
            let seen = around.grid().cells().filter(|&it| around.terrain(it) != Terrain::Unknown);
            seen.map(|it| (it.offset(here.x - 2, here.y - 1), around.terrain(it)))
                .collect::<Vec<_>>()
        };
        for (here, last) in [(truth.offset(1, 0), Some((-1, 0))), (truth, None)] {
            let mut matcher = ScanMatcher::default();
            let elsewhere = |shift| findings(here.shifted(shift));
            let shifts = [(); 3].map(|()| matcher.follow(here, &findings(here), elsewhere, &map));
            assert_eq!(shifts, [None, None, last]);
        }
    }
}
