//! How well a pose explains a frame.
//!
//! The *misfit* of a pose is the negative logarithm of the frame's likelihood there.

use super::pairing::Weights;
use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{Cell, Direction, Key, Pose, ScreenSize};
use crate::maze::map::{Map, Terrain};
use crate::maze::perception::{Depth, Observation};

/// More columns than this cost time and add little.
const COLUMNS: usize = 10;
const COLUMNS_WITHOUT_GPS: usize = 16;
const COLUMNS_FOR_EDGES: usize = 48;
/// Beyond this inverse depth, two and a half cells off, an edge could be any of several corners.
const FURTHEST_EDGE: f32 = 0.16;
/// In cells.
const EDGE_TOLERANCE: f32 = 0.03;
/// How near to a corner a ray must pass for rounding to decide its side, in radians.
const TIE: f32 = 0.002;
/// How far the server's arithmetic may put a heading from ours, in radians.
const ROUNDING: f32 = 1e-3;
/// An error in inverse depth of about one tint.
const TOLERANCE: f32 = 0.025;
/// A ray that grazes a corner can be far off for a pose that is nearly right.
const WORST_COLUMN: f32 = 3.0;
/// A misfit that is too large for a pose that is even roughly right. A wrong cell or arrow has it.
pub(super) const HOPELESS: f32 = 15.0;
/// Routes keep to known floor, so an unknown cell is more likely a wall that was never in view.
const OFF_THE_MAP: f32 = 3.0;
/// What it costs a column to contradict a map that the camera made.
const MAP_ERROR: f32 = 0.25;
/// The chances that a turn and a step leave the frame as it was. A wall may stop a step.
const UNSEEN_TURN: f64 = 0.02;
const UNSEEN_STEP: f64 = 0.2;
/// Not zero, since a frame may be damaged.
const IMPOSSIBLE: f64 = 1e-6;

/// What one frame says about the pose.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Measurement {
    /// The GPS position and arrow, if there are any.
    pub fix: Option<(Cell, Direction)>,
    size: ScreenSize,
    depths: Vec<Depth>,
    /// Without the GPS, only these tell how far along a corridor the player is.
    edges: Vec<Edge>,
}

/// What a frame shows of its key's effect, beside the frame before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// The frames differ.
    Moved,
    /// They are the same, and nearly any move would have shifted an edge.
    Still,
    /// They are the same, but so may two views of a plain wall be.
    SeemsStill,
    /// A frame is missing, or the screen shows no camera.
    Unknown,
}

impl Change {
    pub fn between(before: Option<&Measurement>, now: Option<&Measurement>) -> Self {
        match before.zip(now) {
            Some((before, now)) if now != before => Self::Moved,
            Some((_, now)) if !now.edges.is_empty() => Self::Still,
            Some((_, now)) if !now.is_blind() => Self::SeemsStill,
            _ => Self::Unknown,
        }
    }
}

/// A change of colour between two columns. Each wall has one colour, so a corner lies there.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Edge {
    columns: [usize; 2],
    /// Of the nearer wall.
    inverse_depth: f32,
}

impl Edge {
    fn between(&[left, right]: &[Depth; 2]) -> Option<Self> {
        let inverse_depth = left.inverse_depth().max(right.inverse_depth());
        let edge = Self { columns: [left.column, right.column], inverse_depth };
        (left.hue? != right.hue? && inverse_depth > FURTHEST_EDGE).then_some(edge)
    }

    /// Whether both of its columns would show the same wall.
    fn splits_a_wall(&self, projection: &Projection, map: &Map) -> bool {
        let first_stop = |column| projection.hit(column, |cell| !map.is_floor(cell)).0;
        let [left, right] = self.columns.map(first_stop);
        left == right && map.is_wall(left)
    }
}

impl Measurement {
    pub fn of(seen: &Observation) -> Self {
        let fix = seen.gps.as_ref().map(|gps| (gps.position, gps.arrow));
        let columns = if fix.is_some() { COLUMNS } else { COLUMNS_FOR_EDGES };
        let depths: Vec<Depth> = seen.camera.depths(columns).collect();
        let edges = depths.array_windows().filter_map(Edge::between);
        let edges = if fix.is_some() { Vec::new() } else { edges.collect() };
        Self { fix, size: seen.camera.size, depths, edges }
    }

    /// The misfit of `pose`, which is 0 for a perfect fit.
    pub fn misfit(&self, pose: Pose, map: &Map) -> f32 {
        let projection = Projection::at(pose, self.size);
        let of_error = |error: f32| (error * error / 2.0).min(WORST_COLUMN);
        let of_column = |&depth: &Depth| {
            let on = |map: &Map| of_error(residual(depth, &projection, map) / TOLERANCE);
            let misfit = on(map);
            // A map that the camera made may be wrong, but the lattice is not.
            let doubts_map = misfit > MAP_ERROR && self.fix.is_none();
            if doubts_map { misfit.min(on(&Map::default()) + MAP_ERROR) } else { misfit }
        };
        let of_edge = |&Edge { columns, inverse_depth }| {
            of_error(projection.corner_error(columns, inverse_depth) / EDGE_TOLERANCE)
        };
        let camera: f32 = self.weighed().map(of_column).chain(self.edges.iter().map(of_edge)).sum();
        let place = match map.terrain(pose.cell()) {
            _ if self.fix.is_some() => 0.0,
            Terrain::Floor => 0.0,
            Terrain::Unknown => OFF_THE_MAP,
            Terrain::Wall => HOPELESS,
        };
        camera + place + f32::from(self.gps_errors(pose)) * HOPELESS
    }

    /// How many columns differ from what `pose` would show, up to `most`. A wrong GPS fix is
    /// `most`.
    pub fn mismatches(&self, pose: Pose, map: &Map, most: u32) -> u32 {
        if self.gps_errors(pose) > 0 {
            return most;
        }
        let projection = Projection::at(pose, self.size);
        let differs = |&&depth: &&Depth| residual(depth, &projection, map) > Depth::ROUNDING;
        let columns = self.weighed().filter(differs).take(most as usize).count() as u32;
        // A ray through a corner may fall on either side of it, so a near miss is none.
        let turned = |by| Projection::at(Pose { heading: pose.heading + by, ..pose }, self.size);
        let is_wrong = |edge: &&Edge| {
            edge.splits_a_wall(&projection, map)
                && [-TIE, TIE].into_iter().all(|by| edge.splits_a_wall(&turned(by), map))
        };
        let edges = self.edges.iter().filter(is_wrong).count();
        most.min(columns + 2 * edges as u32)
    }

    /// How likely each action is to lead from the frame `before` to this one, whatever the pose.
    pub fn plain_signs(&self, before: &Self) -> Weights {
        let fixes = self.fix.zip(before.fix);
        let has_moved = fixes.is_some_and(|((now, _), (before, _))| now != before);
        let has_turned = fixes.is_some_and(|((_, now), (_, before))| now != before);
        // A GPS box that fails changes the frame by itself.
        let has_changed = self.fix.is_some() == before.fix.is_some() && self != before;
        let is_still = !self.is_blind() && self == before;
        Weights::by(|action| match action.map(Key::is_turn) {
            None if has_changed => IMPOSSIBLE,
            Some(true) if has_moved => IMPOSSIBLE,
            Some(false) if has_turned => IMPOSSIBLE,
            Some(true) if is_still => UNSEEN_TURN,
            Some(false) if is_still => UNSEEN_STEP,
            _ => 1.0,
        })
    }

    /// Whether the screen is too small to show the camera.
    pub fn is_blind(&self) -> bool {
        self.depths.is_empty()
    }

    /// Only some columns are weighed, though all of them tell whether two frames are the same.
    fn weighed(&self) -> impl Iterator<Item = &Depth> {
        self.depths.iter().step_by(self.depths.len().div_ceil(COLUMNS_WITHOUT_GPS).max(1))
    }

    /// In how many of the cell and the arrow `pose` differs from the fix.
    fn gps_errors(&self, pose: Pose) -> u8 {
        let Some((cell, arrow)) = self.fix else { return 0 };
        let shows = |error| Direction::of_arrow(pose.heading + error) == arrow;
        // The original may show `>` for any heading within rounding of a compass point.
        let is_square = || libm::sinf(2.0 * pose.heading).abs() < ROUNDING;
        let fits_arrow =
            shows(ROUNDING) || shows(-ROUNDING) || (arrow == Direction::East && is_square());
        u8::from(pose.cell() != cell) + u8::from(!fits_arrow)
    }
}

/// How far a column's `depth` is from the nearest wall that the map allows on its ray. Any unknown
/// cell may be one, so even unmapped walls tell the pose: they begin on grid lines.
fn residual(depth: Depth, projection: &Projection, map: &Map) -> f32 {
    let mut least = f32::INFINITY;
    for (cell, point) in projection.crossings(depth.column) {
        if !map.is_floor(cell) {
            let inverse_depth = projection.inverse_depth(point);
            least = least.min(depth.residual(inverse_depth));
            if map.is_wall(cell) || inverse_depth <= depth.most {
                break;
            }
        }
    }
    least
}
