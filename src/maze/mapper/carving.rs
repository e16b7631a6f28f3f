//! Space carving: what the depth of one column says of the cells along its ray.
//!
//! A wall can begin only where the ray crosses a grid line. Every cell entered short of the
//! measured range is floor. If just one cell entered within the range may be a wall, it is one.

use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{Cell, Pose, ScreenSize};
use crate::maze::map::{Map, Terrain};
use crate::maze::perception::Depth;

/// The error in heading, in radians, that goes with an error in position of one cell.
const RADIANS_PER_CELL: f32 = 0.5;

/// What a frame shows from `pose`, each finding once.
///
/// The pose may be off by `pose_error` cells. So each ray is cast from its left and from its right,
/// and only what both find counts. That also settles a ray that grazes a corner.
pub fn carve(
    depths: impl Iterator<Item = Depth>,
    size: ScreenSize,
    pose: Pose,
    pose_error: f32,
    map: &Map,
) -> Vec<(Cell, Terrain)> {
    let (east, south) = pose.forward();
    let sides = [-pose_error, pose_error].map(|right| {
        let heading = pose.heading + right * RADIANS_PER_CELL;
        Projection::at(Pose { x: pose.x - south * right, y: pose.y + east * right, heading }, size)
    });
    let mut findings = Vec::new();
    let [mut left, mut right] = [Vec::new(), Vec::new()];
    for depth in depths.map(|depth| depth.widened(pose_error)) {
        trace(&sides[0], depth, map, &mut left);
        trace(&sides[1], depth, map, &mut right);
        // Where they part just short of the range, the true wall's corner may lie between them.
        let last_floor_is_sure = |ray: &[(Cell, Terrain)], other: &[(Cell, Terrain)]| {
            ray.iter().rev().nth(1).is_none_or(|last| map.is_floor(last.0) || other.contains(last))
        };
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

/// Puts what one ray shows in `findings`.
fn trace(view: &Projection, depth: Depth, map: &Map, findings: &mut Vec<(Cell, Terrain)>) {
    findings.clear();
    // The cells entered within the range: those that may be walls, and those mapped as floor.
    let (mut walls, mut floors) = ((0, None), (0, None));
    for (cell, inverse_depth) in view.crossings(depth.column) {
        if !depth.allows_before(inverse_depth) {
            findings.push((cell, Terrain::Floor));
        } else if depth.allows_beyond(inverse_depth) && walls.0 < 2 {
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
