//! Paints the global map at any size.

mod viewport;

use image::RgbImage;

use super::canvas::{Canvas, Point};
use super::theme::{self, Colour};
use crate::maze::explore::Frontier;
use crate::maze::geometry::projection::Projection;
use crate::maze::geometry::{self, Cell, Direction, Grid};
use crate::maze::map::{Map, Terrain};
use crate::maze::mapper::Mapper;
pub use viewport::Framing;
use viewport::Viewport;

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
    player: Cell,
}

impl MapLayers {
    pub fn of(run: &Mapper) -> Self {
        let (map, player) = (&with_virtual_walls(run), run.trail().head().unwrap_or_default());
        let corner = south_east_corner(map);
        let terrain = Grid::from_fn(corner.x + 1, corner.y + 1, |cell| match map.terrain(cell) {
            Terrain::Unknown => theme::UNKNOWN,
            Terrain::Wall => theme::WALL,
            Terrain::Floor if map.is_sealed(cell) => theme::VIRTUAL_WALL,
            Terrain::Floor => theme::FLOOR,
        });
        let route = route_ahead(run);
        let strokes = (run.trail().abandoned().map(|step| (step, theme::ABANDONED)))
            .chain(run.trail().kept().map(|step| (step, theme::TRAIL)))
            .chain(route.array_windows().map(|&step| (step, theme::ROUTE)));
        let marks = marks_at_junctions(run);
        let (rays, strokes, rival_strokes) = (field_of_view(run), strokes.collect(), Vec::new());
        Self { terrain, rays, strokes, rival_strokes, marks, exit: map.exit(), player }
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
        Self { terrain, rays: Vec::new(), strokes, rival_strokes, marks: Vec::new(), ..*self }
    }

    pub fn legend(&self) -> theme::Legend {
        let in_view = |entry: (Colour, _)| match entry.0 == theme::PLAYER && !self.rays.is_empty() {
            true => (theme::IN_VIEW, "in view"),
            false => entry,
        };
        theme::LEGEND.map(in_view)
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

    pub fn paint(&self, width: u32, height: u32, framing: Framing) -> RgbImage {
        let maze = Point::new(self.terrain.width(), self.terrain.height());
        let viewport =
            Viewport::to_fit(maze, Point::new(width as i32, height as i32), self.player, framing);
        let mut canvas = Canvas(RgbImage::from_fn(width, height, |x, y| {
            self.terrain
                .get(viewport.cell_at(Point::new(x as i32, y as i32)))
                .unwrap_or(theme::BACKDROP)
        }));
        let pen = (viewport.pixels * 2 / 5 + 1).min(viewport.pixels);
        let pen = pen + (viewport.pixels - pen) % 2;
        for &[from, to] in &self.rays {
            canvas.line(viewport.pixel_at(from), viewport.pixel_at(to), 1, theme::IN_VIEW);
        }
        let (pen, aside) =
            if self.rival_strokes.is_empty() { (pen, 0) } else { (pen * 2 / 3, pen / 3) };
        for (strokes, aside) in [(&self.strokes, -aside), (&self.rival_strokes, aside)] {
            for &(step, colour) in strokes {
                let [from, to] =
                    step.map(|cell| viewport.centred(cell, pen) + Point::new_equal(aside));
                canvas.line(from, to, pen as u32, colour);
            }
        }
        let mut dot = |cell, diameter, colour| {
            canvas.disc(viewport.centred(cell, diameter), diameter as u32, colour);
        };
        // A shrunken map has no room for marks.
        for &(cell, colour) in self.marks.iter().filter(|_| viewport.cells == 1) {
            dot(cell, viewport.pixels - viewport.pixels / 8 * 2, colour);
        }
        let bold = viewport.pixels + viewport.pixels / 3 * 2 + viewport.pixels / 4 % 2 * 2;
        dot(self.exit, bold, theme::EXIT);
        dot(
            self.player,
            if self.player == self.exit { viewport.pixels } else { bold },
            theme::PLAYER,
        );
        canvas.0
    }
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
        Frontier::survey(here, &mut map);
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
    route.extend(run.keys_ahead().map(|key| {
        pose = pose.after(key, stride.of(key), |cell| run.map().is_wall(cell));
        pose.cell()
    }));
    route.dedup();
    route
}

/// How often each passage was walked, shown at its mouth as Trémaux marks it.
fn marks_at_junctions(run: &Mapper) -> Vec<(Cell, Colour)> {
    let (map, marks) = (run.map(), run.trail().marks());
    let ways_out = |cell: Cell| cell.neighbours().into_iter().filter(|&n| map.is_floor(n)).count();
    let junctions = map.grid().cells().filter(|&cell| marks.touch(cell) && ways_out(cell) > 2);
    let mouths = junctions.flat_map(|junction| Direction::ALL.map(|way| (junction, way)));
    let mark = |(junction, way): (Cell, Direction)| match marks.on(junction, way) {
        0 => None,
        1 => Some((junction.step(way), theme::MARKED_ONCE)),
        _ => Some((junction.step(way), theme::MARKED_TWICE)),
    };
    mouths.filter_map(mark).collect()
}
