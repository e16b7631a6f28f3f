//! What the map of one moment shows.

mod paint;

pub use paint::Framing;

use super::theme::{self, Colour};
use crate::conversation::Reason;
use crate::maze::explore::{ExplorerKind, survey};
use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{Cell, Direction, Grid, Point, Pose, ScreenSize};
use crate::maze::{FrameEvent, Map, Mapper, Settings, Terrain};

/// Enough to fill the field of view in a corridor.
const RAYS_DRAWN: usize = 80;

/// A line from one cell to the next.
pub type Stroke = ([Cell; 2], Colour);

/// The map as layers of colour, from the bottom up.
#[derive(Clone)]
pub struct MapLayers {
    terrain: Grid<Colour>,
    /// The lines of sight that the map is growing from, if it goes by the camera.
    rays: Vec<[Point; 2]>,
    trail: Vec<Stroke>,
    route: Vec<Stroke>,
    /// A second run's, which is drawn beside the first's.
    rival_trail: Vec<Stroke>,
    marks: Vec<(Cell, Colour)>,
    exit: Cell,
    player: Pose,
}

impl MapLayers {
    /// At the latest `frame` of `run`. Marks are shown only of a `bot` that goes by them.
    pub fn of(run: &Mapper, frame: &FrameEvent, bot: Option<&Settings>) -> Self {
        let (map, trail, exit) = (&with_virtual_walls(run), run.trail(), run.map().exit());
        let corner = south_east_corner(map);
        let colour_of = |cell| match map.terrain(cell) {
            Terrain::Unknown => theme::UNKNOWN,
            Terrain::Wall => theme::WALL,
            Terrain::Floor if map.is_sealed(cell) => theme::VIRTUAL_WALL,
            Terrain::Floor => theme::FLOOR,
        };
        let mut terrain = Grid::from_fn(corner.x + 1, corner.y + 1, colour_of);
        // The start is a dead end, so dead-end filling also closes the way behind the player.
        for cell in trail.kept().flatten().filter(|&it| map.is_floor(it) && map.is_charted(it)) {
            terrain[cell] = theme::FLOOR;
        }
        let abandoned = trail.abandoned().map(|step| (step, theme::ABANDONED));
        let trail = abandoned.chain(trail.kept().map(|step| (step, theme::TRAIL))).collect();
        let has_marks = bot.is_some_and(|bot| bot.explorer == ExplorerKind::Tremaux);
        let marks = if has_marks { marks_at_junctions(run) } else { Vec::new() };
        // The winning key draws no frame, so the last pose lies short of the exit.
        let player = if run.has_won() { Pose::starting_in(exit) } else { best_pose(run, frame) };
        let (rays, route) = (field_of_view(run), route_ahead(run, frame));
        Self { terrain, rays, trail, route, rival_trail: Vec::new(), marks, exit, player }
    }

    /// What either run has seen, and nothing on it but their two trails.
    pub fn beside(&self, rival: &Self) -> Self {
        let [width, height] = [0, 1].map(|axis| self.size()[axis].max(rival.size()[axis]));
        let terrain = Grid::from_fn(width, height, |cell| {
            let mut colours = [self, rival].into_iter().filter_map(|map| map.terrain.get(cell));
            match colours.find(|&colour| colour != theme::UNKNOWN) {
                Some(theme::VIRTUAL_WALL) => theme::FLOOR,
                colour => colour.unwrap_or(theme::UNKNOWN),
            }
        });
        let recolour = |&(step, colour): &Stroke| match colour {
            theme::TRAIL => (step, theme::ROUTE),
            _ => (step, theme::RIVAL_ABANDONED),
        };
        let (trail, rival_trail) = (self.trail.clone(), rival.trail.iter().map(recolour).collect());
        Self { terrain, trail, rival_trail, rays: vec![], route: vec![], marks: vec![], ..*self }
    }

    /// All that is drawn. A cell or a dot is a stroke that stays where it is.
    pub fn all_strokes(&self) -> impl Iterator<Item = Stroke> {
        let terrain = self.terrain.cells().map(|cell| (cell, self.terrain[cell]));
        let known = terrain.filter(|&(_, colour)| colour != theme::UNKNOWN);
        let cells = known.chain(self.marks.iter().copied()).chain([(self.exit, theme::EXIT)]);
        let lines = self.trail.iter().chain(&self.route).copied();
        cells.map(|(cell, colour)| ([cell; 2], colour)).chain(lines)
    }

    /// In cells, across and down.
    pub fn size(&self) -> [i32; 2] {
        [self.terrain.width(), self.terrain.height()]
    }

    pub fn longest_side(&self) -> u32 {
        self.terrain.width().max(self.terrain.height()) as u32
    }
}

/// The tracked pose, or failing that the middle of the player's cell and the GPS arrow.
pub fn best_pose(run: &Mapper, frame: &FrameEvent) -> Pose {
    let middle = Pose::starting_in(run.position().unwrap_or_default());
    frame.pose.unwrap_or(Pose { heading: frame.arrow.heading(), ..middle })
}

/// How far the picture reaches: to the wall behind the exit, or further if the maze does.
fn south_east_corner(map: &Map) -> Cell {
    let charted = map.grid().cells().filter(|&cell| map.is_charted(cell));
    charted.fold(map.exit().offset(1, 1), |a, b| Cell::new(a.x.max(b.x), a.y.max(b.y)))
}

/// The virtual walls follow from the map and the position, whoever is playing.
fn with_virtual_walls(run: &Mapper) -> Map {
    let mut map = run.map().clone();
    map.unseal();
    if let Some(here) = run.position() {
        survey(here, &mut map);
    }
    map
}

/// Each line of sight, from the player to the first cell that is not known to be floor.
fn field_of_view(run: &Mapper) -> Vec<[Point; 2]> {
    let Some(pose) = run.pose().filter(|_| run.goes_by_camera() && !run.has_won()) else {
        return Vec::new();
    };
    let view = Projection::at(pose, ScreenSize { width: RAYS_DRAWN, height: 0 });
    let ray = |column| [(pose.x, pose.y), view.hit(column, |cell| !run.map().is_floor(cell)).1];
    (0..=RAYS_DRAWN).map(ray).collect()
}

/// The way that the rest of the current batch of keys should lead. Only an atlas tells
/// where keys lead beyond the known floor.
fn route_ahead(run: &Mapper, frame: &FrameEvent) -> Vec<Stroke> {
    let Some(mut pose) = run.pose().filter(|_| !run.has_won()) else { return Vec::new() };
    let (stride, mut route) = (run.tracker().motion().stride, vec![pose.cell()]);
    for key in run.ledger().keys_ahead() {
        let from = pose.cell();
        pose = pose.after(key, stride.of(key), |cell| run.map().is_wall(cell));
        let to = pose.cell();
        if !run.map().is_floor(to) && frame.reason != Some(Reason::Atlas) {
            break;
        }
        // A cut corner is drawn as the two steps round it, as in the trail.
        let corners = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        route.extend(corners.into_iter().find(|&cell| run.map().is_floor(cell)));
        route.push(to);
    }
    route.dedup();
    let colour = if frame.reason == Some(Reason::Blind) { theme::BLIND } else { theme::ROUTE };
    route.array_windows().map(|&step| (step, colour)).collect()
}

/// How often each passage was walked, shown at its mouth as Trémaux marks it.
fn marks_at_junctions(run: &Mapper) -> Vec<(Cell, Colour)> {
    let (map, marks) = (run.map(), &run.trail().marks);
    let ways_out = |cell: Cell| cell.neighbours().into_iter().filter(|&n| map.is_floor(n)).count();
    // In a hall every cell is a junction, and its marks would bury the trail.
    let is_in_a_hall = |cell: Cell| {
        let square =
            |way: Direction| [cell.step(way), cell.diagonal(way), cell.step(way.turned_right(1))];
        Direction::ALL.into_iter().any(|way| square(way).into_iter().all(|cell| map.is_floor(cell)))
    };
    let is_junction = |&cell: &Cell| marks.touch(cell) && ways_out(cell) > 2 && !is_in_a_hall(cell);
    let junctions = map.grid().cells().filter(is_junction);
    let mouths = junctions.flat_map(|junction| Direction::ALL.map(|way| (junction, way)));
    let mark = |(junction, way): (Cell, Direction)| match marks.on(junction, way) {
        0 => None,
        1 => Some((junction.step(way), theme::MARKED_ONCE)),
        _ => Some((junction.step(way), theme::MARKED_TWICE)),
    };
    mouths.filter_map(mark).collect()
}
