//! How well a pose explains a frame.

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
/// An error in inverse depth of about one tint.
const TOLERANCE: f32 = 0.025;
/// A ray that grazes a corner can be far off for a pose that is nearly right.
const WORST_COLUMN: f32 = 3.0;
const WRONG_CELL_OR_ARROW: f32 = 15.0;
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
pub struct Measurement {
    /// The GPS position and arrow, if there are any.
    pub fix: Option<(Cell, Direction)>,
    size: ScreenSize,
    depths: Vec<Depth>,
    /// Every so many of `depths` are weighed. All of them tell whether two frames are the same.
    spacing: usize,
    /// Without the GPS, only these tell how far along a corridor the player is.
    edges: Vec<Edge>,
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

    fn error(&self, projection: &Projection) -> f32 {
        projection.corner_error(self.columns, self.inverse_depth)
    }

    /// Whether both of its columns would show the same wall.
    fn splits_a_wall(&self, projection: &Projection, map: &Map) -> bool {
        let first_stop = |column| projection.hit(column, |cell| !map.is_floor(cell)).0;
        let [left, right] = self.columns.map(first_stop);
        left == right && map.is_wall(left)
    }
}

impl Measurement {
    pub fn from(seen: &Observation) -> Self {
        let fix = seen.gps.as_ref().map(|gps| (gps.position, gps.arrow));
        let size = seen.camera.size();
        if fix.is_some() {
            let depths = seen.camera.depths(COLUMNS).collect();
            return Self { fix, size, depths, spacing: 1, edges: Vec::new() };
        }
        let depths = Vec::from_iter(seen.camera.depths(COLUMNS_FOR_EDGES));
        let edges = depths.array_windows().filter_map(Edge::between).collect();
        let spacing = depths.len().div_ceil(COLUMNS_WITHOUT_GPS).max(1);
        Self { fix, size, depths, spacing, edges }
    }

    /// The negative logarithm of the frame's likelihood at `pose`: 0 for a perfect fit.
    pub fn nll(&self, pose: Pose, map: &Map) -> f32 {
        let projection = Projection::at(pose, self.size);
        let nll = |error: f32| (error * error / 2.0).min(WORST_COLUMN);
        let column_nll = |&depth: &Depth| {
            let by = |map: &Map| nll(residual(depth, &projection, map) / TOLERANCE);
            match by(map) {
                // A map that the camera made may be wrong, but the lattice is not.
                nll if nll > MAP_ERROR && self.fix.is_none() => {
                    nll.min(by(&Map::default()) + MAP_ERROR)
                }
                nll => nll,
            }
        };
        let edge_nll = |edge: &Edge| nll(edge.error(&projection) / EDGE_TOLERANCE);
        let camera: f32 =
            self.weighed().map(column_nll).chain(self.edges.iter().map(edge_nll)).sum();
        let place = match map.terrain(pose.cell()) {
            _ if self.fix.is_some() => 0.0,
            Terrain::Floor => 0.0,
            Terrain::Unknown => OFF_THE_MAP,
            Terrain::Wall => WRONG_CELL_OR_ARROW,
        };
        camera + place + f32::from(self.gps_errors(pose)) * WRONG_CELL_OR_ARROW
    }

    /// How many columns differ from what `pose` would show, up to `most`. A wrong GPS fix is `most`.
    pub fn mismatches(&self, pose: Pose, map: &Map, most: u32) -> u32 {
        if self.gps_errors(pose) > 0 {
            return most;
        }
        let projection = Projection::at(pose, self.size);
        let differs = |&&depth: &&Depth| residual(depth, &projection, map) > Depth::ROUNDING;
        let columns = self.weighed().filter(differs).take(most as usize).count() as u32;
        // A ray through a corner may fall on either side of it, so a near miss is none.
        let is_wrong = |edge: &&Edge| {
            let turned =
                |by| Projection::at(Pose { heading: pose.heading + by, ..pose }, self.size);
            edge.splits_a_wall(&projection, map)
                && [-TIE, TIE].into_iter().all(|by| edge.splits_a_wall(&turned(by), map))
        };
        let edges = self.edges.iter().filter(is_wrong).count();
        most.min(columns + 2 * edges as u32)
    }

    /// How likely each action is to lead from the frame `before` to this one, whatever the pose.
    pub fn plain_signs(&self, before: &Self) -> Weights {
        let (has_moved, has_turned) = match self.fix.zip(before.fix) {
            Some((now, before)) => (now.0 != before.0, now.1 != before.1),
            None => (false, false),
        };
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

    /// Whether nearly any move would change the frame.
    pub fn has_landmarks(&self) -> bool {
        !self.edges.is_empty()
    }

    /// Whether the screen is too small to show the camera.
    pub fn is_blind(&self) -> bool {
        self.depths.is_empty()
    }

    /// Whether an nll is too large for a pose that is even roughly right.
    pub fn is_hopeless(nll: f32) -> bool {
        nll >= WRONG_CELL_OR_ARROW
    }

    fn weighed(&self) -> impl Iterator<Item = &Depth> {
        self.depths.iter().step_by(self.spacing)
    }

    fn gps_errors(&self, pose: Pose) -> u8 {
        let Some((cell, arrow)) = self.fix else { return 0 };
        const ROUNDING: f32 = 1e-3;
        let shows = |error| Direction::of_arrow(pose.heading + error) == arrow;
        // The original may show `>` for any heading within rounding of a compass point.
        let is_quirk =
            || arrow == Direction::East && libm::sinf(2.0 * pose.heading).abs() < ROUNDING;
        let fits_arrow = shows(ROUNDING) || shows(-ROUNDING) || is_quirk();
        u8::from(pose.cell() != cell) + u8::from(!fits_arrow)
    }
}

/// How far a column's `depth` is from the nearest wall that the map allows on its ray. Any unknown
/// cell may be one, so even unmapped walls tell the pose: they begin on grid lines.
fn residual(depth: Depth, projection: &Projection, map: &Map) -> f32 {
    let mut least = f32::INFINITY;
    for (cell, inverse_depth) in projection.crossings(depth.column) {
        if !map.is_floor(cell) {
            least = least.min(depth.residual(inverse_depth));
            if map.is_wall(cell) || depth.allows_before(inverse_depth) {
                break;
            }
        }
    }
    least
}
