//! What the map of one moment shows.

mod paint;
mod viewport;

use super::Overlays;
use super::canvas::Point;
use super::theme::{self, Colour};
use crate::maze::explore::survey;
use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{self, Cell, Direction, Grid, Pose};
use crate::maze::map::{Map, Terrain};
use crate::maze::mapper::Mapper;
use viewport::Extent;
pub use viewport::Framing;

/// Enough to fill the field of view in a corridor.
const RAYS_DRAWN: usize = 80;

/// The map as layers of colour, from the bottom up.
#[derive(Clone)]
pub struct MapLayers {
    terrain: Grid<Colour>,
    /// The lines of sight that the map is growing from, if it goes by the camera.
    rays: Vec<[geometry::Point; 2]>,
    strokes: Vec<([Cell; 2], Colour)>,
    /// A second run's, which are drawn beside the first's.
    rival_strokes: Vec<([Cell; 2], Colour)>,
    marks: Vec<(Cell, Colour)>,
    exit: Cell,
    player: Pose,
    extent: Extent,
}

impl MapLayers {
    pub fn of(run: &Mapper, player: Pose, overlays: Overlays) -> Self {
        let map = &with_virtual_walls(run);
        let corner = south_east_corner(map);
        let mut terrain =
            Grid::from_fn(corner.x + 1, corner.y + 1, |cell| match map.terrain(cell) {
                Terrain::Unknown => theme::UNKNOWN,
                Terrain::Wall => theme::WALL,
                Terrain::Floor if map.is_sealed(cell) => theme::VIRTUAL_WALL,
                Terrain::Floor => theme::FLOOR,
            });
        // The start is a dead end, so dead-end filling also closes the way behind the player.
        for cell in
            run.trail().kept().flatten().filter(|&cell| map.is_floor(cell) && map.is_charted(cell))
        {
            terrain[cell] = theme::FLOOR;
        }
        let route = route_ahead(run);
        let strokes = (run.trail().abandoned().map(|step| (step, theme::ABANDONED)))
            .chain(run.trail().kept().map(|step| (step, theme::TRAIL)))
            .chain(route.array_windows().map(|&step| (step, theme::ROUTE)));
        Self {
            rays: field_of_view(run),
            strokes: strokes.collect(),
            rival_strokes: Vec::new(),
            marks: if overlays.marks { marks_at_junctions(run) } else { Vec::new() },
            exit: map.exit(),
            player,
            extent: extent(&terrain, map.exit(), player.cell()),
            terrain,
        }
    }

    /// What either run has seen, and nothing on it but their two trails.
    pub fn beside(&self, rival: &Self) -> Self {
        let [width, height] =
            [Grid::width, Grid::height].map(|side| side(&self.terrain).max(side(&rival.terrain)));
        let terrain = Grid::from_fn(width, height, |cell| {
            let colours = [self, rival].into_iter().filter_map(|map| map.terrain.get(cell));
            match colours.into_iter().find(|&colour| colour != theme::UNKNOWN) {
                Some(theme::VIRTUAL_WALL) => theme::FLOOR,
                colour => colour.unwrap_or(theme::UNKNOWN),
            }
        });
        let trail = |map: &Self, [kept, abandoned]: [Colour; 2]| {
            let walked = map.strokes.iter().filter(|stroke| stroke.1 != theme::ROUTE);
            walked
                .map(|&(step, colour)| {
                    (step, if colour == theme::TRAIL { kept } else { abandoned })
                })
                .collect()
        };
        let strokes = trail(self, [theme::TRAIL, theme::ABANDONED]);
        let rival_strokes = trail(rival, [theme::ROUTE, theme::RIVAL_ABANDONED]);
        let extent = extent(&terrain, self.exit, self.player.cell());
        Self {
            terrain,
            rays: Vec::new(),
            strokes,
            rival_strokes,
            marks: Vec::new(),
            extent,
            ..*self
        }
    }

    /// Visits all that is known or drawn. A cell or a dot is a step that stays where it is.
    pub fn for_each_step(&self, mut visit: impl FnMut([Cell; 2], Colour)) {
        let terrain = self.terrain.cells().map(|cell| (cell, self.terrain[cell]));
        let known = terrain.filter(|(_, colour)| *colour != theme::UNKNOWN);
        let cells = known.chain(self.marks.iter().copied()).chain([(self.exit, theme::EXIT)]);
        cells.for_each(|(cell, colour)| visit([cell; 2], colour));
        self.strokes.iter().for_each(|&(step, colour)| visit(step, colour));
    }

    /// In cells, across and down.
    pub fn size(&self) -> [i32; 2] {
        [self.terrain.width(), self.terrain.height()]
    }

    pub fn longest_side(&self) -> u32 {
        self.terrain.width().max(self.terrain.height()) as u32
    }

    pub fn bytes(&self) -> usize {
        (self.terrain.width() * self.terrain.height()) as usize * size_of::<Colour>()
            + size_of_val(&self.rays[..])
            + size_of_val(&self.strokes[..])
            + size_of_val(&self.marks[..])
    }
}

fn extent(terrain: &Grid<Colour>, exit: Cell, player: Cell) -> Extent {
    // The exit is known to be floor long before anything near it is.
    let known = terrain.cells().filter(|&cell| terrain[cell] != theme::UNKNOWN && cell != exit);
    let here = Point::new(player.x, player.y);
    let (first, last) = known.fold((here, here), |(first, last), Cell { x, y }| {
        (first.component_min(Point::new(x, y)), last.component_max(Point::new(x, y)))
    });
    let maze = Point::new(terrain.width(), terrain.height());
    Extent { maze, known: (first, last - first + Point::new(1, 1)), player }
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
fn field_of_view(run: &Mapper) -> Vec<[geometry::Point; 2]> {
    let Some(pose) = run.pose().filter(|_| run.goes_by_camera() && !run.has_won()) else {
        return Vec::new();
    };
    let view = Projection::at(pose, geometry::ScreenSize { width: RAYS_DRAWN, height: 0 });
    let ray = |column| [(pose.x, pose.y), view.hit(column, |cell| !run.map().is_floor(cell)).1];
    (0..=RAYS_DRAWN).map(ray).collect()
}

/// The cells that the rest of the current batch of keys should lead through.
fn route_ahead(run: &Mapper) -> Vec<Cell> {
    let Some(mut pose) = run.pose().filter(|_| !run.has_won()) else { return Vec::new() };
    let (stride, mut route) = (run.tracker().motion().stride, vec![pose.cell()]);
    for key in run.keys_ahead() {
        let from = pose.cell();
        pose = pose.after(key, stride.of(key), |cell| run.map().is_wall(cell));
        let to = pose.cell();
        // A cut corner is drawn as the two steps round it, as in the trail.
        let corners = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        route.extend(corners.into_iter().find(|&cell| run.map().is_floor(cell)));
        route.push(to);
    }
    route.dedup();
    route
}

/// How often each passage was walked, shown at its mouth as Trémaux marks it.
fn marks_at_junctions(run: &Mapper) -> Vec<(Cell, Colour)> {
    let (map, marks) = (run.map(), run.trail().marks());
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
