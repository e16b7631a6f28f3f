//! About how many keys lead from a pose to the end of a corridor.
//!
//! The shortest path runs straight from one inner corner to the next, and turns least too. The
//! estimate is its length in steps plus its bends in turns. Angles are those of lines and not of
//! directions, since `s` goes as far as `w`.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_4, PI};

use crate::maze::geometry::{Cell, Grid, Point, Stride};
use crate::maze::map::Map;

/// How many steps off the route a cell may be. A rollout seldom strays further.
const MARGIN: i32 = 2;
/// How many cells ahead to look for a bend. It bounds the work in a large hall.
const LONGEST_STRAIGHT: usize = 32;

/// What the estimate counts.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub stride: Stride,
    /// How far from both sides of an inner corner to aim, in cells.
    pub clearance: f32,
    /// What a turn that is still to come counts as, in keys.
    pub turn_weight: f32,
    /// What a step into a wall costs beyond its key, in keys.
    pub bump_cost: f32,
}

/// The shortest path from some point on.
#[derive(Clone, Copy, Default)]
pub struct Course {
    /// The angle of its first line.
    bearing: f32,
    /// The keys that it takes a player who is lined up with that.
    keys: f32,
}

impl Course {
    pub fn has_arrived(self) -> bool {
        self.keys == 0.0
    }
}

/// A point at which the shortest path bends.
#[derive(Clone, Copy, Default)]
struct Waypoint {
    at: Point,
    /// Halfway between the way in and the way out.
    tangent: Point,
    /// At right angles to the path from here on, pointing to the inside of the bend.
    normal: Point,
    /// The waypoint that the path leads to from here, and how.
    next: usize,
    onward: Course,
}

pub struct Heuristic {
    corridor: Corridor,
    /// For each place, the first bend that lies ahead of it.
    waypoints: Vec<Waypoint>,
    /// The places of the route are numbered up to this one, its start.
    start: usize,
    keys_per_cell: f32,
    keys_per_radian: f32,
    pub bump_cost: f32,
}

impl Heuristic {
    pub fn along(route: &[Cell], map: &Map, costs: Costs) -> Self {
        let corridor = Corridor::along(route, map);
        let goal = Waypoint { at: middle(corridor.cell(Corridor::GOAL)), ..Waypoint::default() };
        let mut heuristic = Self {
            waypoints: vec![goal; corridor.places.len()],
            corridor,
            start: route.len() - 1,
            keys_per_cell: 1.0 / costs.stride.step,
            keys_per_radian: costs.turn_weight / costs.stride.turn,
            bump_cost: costs.bump_cost,
        };
        for place in 0..heuristic.corridor.places.len() {
            let bend = heuristic.corridor.last_in_sight(place, map);
            if bend != Corridor::GOAL {
                heuristic.waypoints[place] = heuristic.waypoint(place, bend, costs.clearance);
            }
        }
        heuristic
    }

    /// The point of `bend` that is `clearance` from both sides of its inner corner.
    fn waypoint(&self, from: usize, bend: usize, clearance: f32) -> Waypoint {
        let after = self.corridor.next(bend);
        let [start, cell, to] = [from, bend, after].map(|place| middle(self.corridor.cell(place)));
        let (across, out) = (difference(cell, start), difference(to, cell));
        let way_in = |along: f32, out: f32| if out == 0.0 { along.clamp(-1.0, 1.0) } else { 0.0 };
        let into = (way_in(across.0, out.0), way_in(across.1, out.1));
        let (inward, reach) = (difference(out, into), 0.5 - clearance);
        let at = (cell.0 + reach * inward.0, cell.1 + reach * inward.1);
        let (next, onward) = self.follow(if bend == from { after } else { bend }, at);
        let (east, south) = difference(self.waypoints[next].at, at);
        let clockwise = into.0 * out.1 - into.1 * out.0;
        let normal = (-south * clockwise, east * clockwise);
        Waypoint { at, tangent: (into.0 + out.0, into.1 + out.1), normal, next, onward }
    }

    /// The course from `point`. Returns `None` if that lies outside the corridor.
    #[inline(always)]
    pub fn course_from(&self, point: Point) -> Option<Course> {
        Some(match self.corridor.place_of(Cell::new(point.0 as i32, point.1 as i32))? {
            Corridor::GOAL => Course::default(),
            // A bend's waypoint lies inside its cell, and may be yet to come.
            place if place < self.start => self.follow(place + 1, point).1,
            place => self.follow(place, point).1,
        })
    }

    /// The keys that `course` takes a player with that `heading`.
    #[inline]
    pub fn keys(&self, course: Course, heading: f32) -> f32 {
        let to_line_up = angle_between(heading, course.bearing) * self.keys_per_radian;
        if course.has_arrived() { 0.0 } else { course.keys + to_line_up }
    }

    /// The course by way of waypoint `index`, or of the next if that one is no longer in the way.
    #[inline(always)]
    fn follow(&self, mut index: usize, point: Point) -> (usize, Course) {
        let first = &self.waypoints[index];
        let to_first = difference(first.at, point);
        if dot(to_first, first.tangent) <= 0.0 || dot(to_first, first.normal) > 0.0 {
            index = first.next;
        }
        let Waypoint { at, onward, .. } = self.waypoints[index];
        let line = difference(at, point);
        let bearing = angle_of(line);
        let keys = dot(line, line).sqrt() * self.keys_per_cell + self.keys(onward, bearing);
        (index, Course { bearing, keys })
    }
}

/// The floor that a plan may use: a route and the cells near it, as a tree with the route's end
/// for its root.
struct Corridor {
    /// Each place's cell, and the place that is one step nearer the end. That one comes earlier.
    places: Vec<(Cell, usize)>,
    /// Indexes `places`, for the rectangle whose top left cell is `corner`.
    index: Grid<Option<u16>>,
    corner: Cell,
}

impl Corridor {
    /// The place of the route's last cell.
    const GOAL: usize = 0;

    fn along(route: &[Cell], map: &Map) -> Self {
        let (least, most) = route.iter().fold((route[0], route[0]), enclose);
        let (corner, far) = (least.offset(-MARGIN, -MARGIN), most.offset(MARGIN + 1, MARGIN + 1));
        let index = Grid::new(far.x - corner.x, far.y - corner.y, None);
        let mut corridor = Self { places: Vec::new(), index, corner };
        for &cell in route.iter().rev() {
            corridor.add(cell, corridor.places.len().saturating_sub(1));
        }
        let mut ring = Self::GOAL + 1..corridor.places.len();
        for _ in 0..MARGIN {
            for place in ring.clone() {
                let beside = corridor.cell(place).neighbours().into_iter();
                for cell in beside.filter(|&cell| map.is_floor(cell)) {
                    corridor.add(cell, place);
                }
            }
            ring = ring.end..corridor.places.len();
        }
        corridor
    }

    fn add(&mut self, cell: Cell, next: usize) {
        self.index[cell.offset(-self.corner.x, -self.corner.y)].get_or_insert_with(|| {
            self.places.push((cell, next));
            self.places.len() as u16 - 1
        });
    }

    fn cell(&self, place: usize) -> Cell {
        self.places[place].0
    }

    fn next(&self, place: usize) -> usize {
        self.places[place].1
    }

    #[inline]
    fn place_of(&self, cell: Cell) -> Option<usize> {
        self.index.get(cell.offset(-self.corner.x, -self.corner.y)).flatten().map(usize::from)
    }

    /// The last place on the way from `start` that shares a rectangle of floor with it, so that a
    /// straight line leads there.
    fn last_in_sight(&self, start: usize, map: &Map) -> usize {
        // A route may lead through cells that the explorer has only inferred.
        let is_floor = |cell| map.is_floor(cell) || self.place_of(cell).is_some();
        let (mut place, mut bounds) = (start, (self.cell(start), self.cell(start)));
        for _ in 0..LONGEST_STRAIGHT {
            let (here, next) = (self.cell(place), self.cell(self.next(place)));
            let (least, most) = enclose(bounds, &next);
            let column = || (least.y..=most.y).all(|y| is_floor(Cell::new(next.x, y)));
            let row = || (least.x..=most.x).all(|x| is_floor(Cell::new(x, next.y)));
            let is_clear = (next.x == here.x || column()) && (next.y == here.y || row());
            if place == Self::GOAL || !is_clear {
                break;
            }
            place = self.next(place);
            bounds = (least, most);
        }
        place
    }
}

/// The corners of a rectangle, grown to take in `cell`.
fn enclose((least, most): (Cell, Cell), cell: &Cell) -> (Cell, Cell) {
    (
        Cell::new(least.x.min(cell.x), least.y.min(cell.y)),
        Cell::new(most.x.max(cell.x), most.y.max(cell.y)),
    )
}

fn middle(cell: Cell) -> Point {
    (cell.x as f32 + 0.5, cell.y as f32 + 0.5)
}

fn difference(a: Point, b: Point) -> Point {
    (a.0 - b.0, a.1 - b.1)
}

fn dot(a: Point, b: Point) -> f32 {
    a.0 * b.0 + a.1 * b.1
}

/// The arctangent of `y / x` to within 0.006, by a cubic about the diagonal.
fn angle_of((x, y): Point) -> f32 {
    let tangent = (y.abs() - x.abs()) / (y.abs() + x.abs() + f32::MIN_POSITIVE);
    (FRAC_PI_4 + tangent * (0.9724 - 0.187 * tangent * tangent)).copysign(x * y)
}

/// The acute angle between two lines.
fn angle_between(a: f32, b: f32) -> f32 {
    let half_turns = ((a - b) * FRAC_1_PI).abs();
    let fraction = half_turns - half_turns as i32 as f32;
    (0.5 - (fraction - 0.5).abs()) * PI
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn the_estimate_is_the_length_and_the_bends_of_the_shortest_path() {
        let map = Map::from_picture("###### #....# ####.# #E...# ######");
        let route = map.route(Cell::START, map.exit()).unwrap();
        let costs =
            Costs { stride: Stride::ORIGINAL, clearance: 0.0, turn_weight: 1.0, bump_cost: 0.0 };
        let heuristic = Heuristic::along(&route, &map, costs);
        let keys = |heading| heuristic.keys(heuristic.course_from((1.5, 1.5)).unwrap(), heading);
        // Round the corners at (4,2) and (4,3), and on to the middle of the exit.
        let (slant, cells) = (libm::atan2f(0.5, 2.5), 2.0 * 6.5_f32.sqrt() + 1.0);
        let expected = 4.0 * (cells + 2.0 * (FRAC_PI_2 - slant) + slant);
        assert!((keys(0.0) - expected).abs() < 0.1, "{} {expected}", keys(0.0));
        assert!((keys(PI) - keys(0.0)).abs() < 0.001, "backwards is as good as forwards");
        assert!(heuristic.course_from((1.5, 2.5)).is_none());
    }
}
