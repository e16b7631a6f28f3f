//! Reads an image's cells, given the tone of its walls.

use super::edges::Edges;
use super::lattice::{self, Lattice, Strip};
use super::tones::{HUES, Tone, Tones};
use crate::maze::file::drawing::edge;
use crate::maze::file::marks::Marks;
use crate::maze::file::{BadMap, Drawing, check_size};
use crate::maze::geometry::{Cell, Grid};

/// The top left and the bottom right pixel.
type Bounds = [Cell; 2];

pub struct Sample {
    pub drawing: Drawing,
    pub had_margin: bool,
    pub has_thin_walls: bool,
    /// The share of the edge that is wall.
    pub enclosure: f32,
    is_by_pixels: bool,
}

impl Sample {
    /// Leaves out the margin if an outer wall lies within it. Round scattered walls it is floor.
    pub fn of(tones: &Tones, wall: Tone) -> Result<Self, BadMap> {
        let pixels = &tones.pixels;
        let whole = [Cell::new(0, 0), Cell::new(pixels.width() - 1, pixels.height() - 1)];
        let Some(bounds) = bounds_of(pixels, wall).filter(|&bounds| bounds != whole) else {
            return Self::within(whole, tones, wall);
        };
        let trimmed =
            Self::within(bounds, tones, wall).map(|it| Self { had_margin: true, ..it })?;
        let is_closed = trimmed.enclosure == 1.0;
        // A margin that nobody can reach may stay, so that cells are counted as pixels are.
        if trimmed.enclosure >= 0.8 && !(is_closed && trimmed.is_by_pixels) {
            return Ok(trimmed);
        }
        match Self::within(whole, tones, wall) {
            Ok(whole) if is_closed => Ok(Self { drawing: whole.drawing, ..trimmed }),
            Err(_) if is_closed => Ok(trimmed),
            whole => whole,
        }
    }

    fn within([corner, last]: Bounds, tones: &Tones, wall: Tone) -> Result<Self, BadMap> {
        let (width, height) = (last.x - corner.x + 1, last.y - corner.y + 1);
        let pixels = Grid::from_fn(width, height, |at| tones.pixels[at.offset(corner.x, corner.y)]);
        let ink = pixels.map(|tone| tone == wall);
        let edges = Edges::of(&ink);
        let found = find_lattice(&edges);
        let (is_by_pixels, mut notes) = (found.is_none(), Vec::new());
        let is_small = check_size(width as usize, height as usize).is_ok();
        if is_by_pixels && !edges.is_fine() {
            if !is_small || tones.close_threshold.is_some() {
                return Err(BadMap::no_maze("no square lattice of walls is found in this image"));
            }
            notes.push("no lattice of walls is found, so each pixel is a cell".into());
        }
        let by_pixels = |side| (0..side).map(|x| Strip { pixels: x..x + 1, is_thin: false });
        let mut lattice = found.unwrap_or_else(|| [width, height].map(|n| by_pixels(n).collect()));
        if has_grid_lines(&ink, &lattice) {
            lattice.iter_mut().for_each(|strips| strips.retain(|strip| !strip.is_thin));
            notes.push("the thin lines between all cells are not read as walls".into());
        }
        check_size(lattice[0].len(), lattice[1].len())?;
        let walls = walls(&ink, &lattice).map_err(|pixel| {
            let pixel = pixel.offset(corner.x, corner.y);
            BadMap::new(format!("the cell at pixel {pixel} is part wall and part floor"))
        })?;
        let is_room = |cell: &Cell| strips(&lattice, *cell).iter().all(|strip| !strip.is_thin);
        let solid_rooms = walls.cells().filter(is_room).filter(|&cell| walls[cell]).count();
        let has_thin_walls = lattice[0].iter().any(|strip| strip.is_thin)
            && 2 * solid_rooms < walls.cells().filter(is_room).count();
        let walls = if has_thin_walls { with_joints(&walls, &lattice) } else { walls };
        let enclosure =
            edge(&walls).filter(|&cell| walls[cell]).count() as f32 / edge(&walls).count() as f32;
        let drawing = Drawing { notes, ..Drawing::of_walls("image", &walls, &[]) };
        let drawing = drawing.with_marks(marks(&pixels, &lattice, &walls));
        Ok(Self { drawing, had_margin: false, has_thin_walls, enclosure, is_by_pixels })
    }
}

/// Stray edges may fit a very fine lattice by chance, so such a fit is the last choice.
fn find_lattice(edges: &Edges) -> Option<Lattice> {
    let bands = edges.exact_bands();
    match lattice::fit(&bands) {
        Some(exact) if exact[0].len() <= 2 * bands[0].len() && !edges.is_frayed(&bands) => {
            Some(exact)
        }
        exact => edges.blurred_bands().and_then(|bands| lattice::fit(&bands)).or(exact),
    }
}

fn bounds_of(pixels: &Grid<Tone>, tone: Tone) -> Option<Bounds> {
    let boxes = pixels.cells().filter(|&at| pixels[at] == tone).map(|at| [at, at]);
    boxes.reduce(|[a, b], [at, _]| {
        [Cell::new(a.x.min(at.x), a.y.min(at.y)), Cell::new(b.x.max(at.x), b.y.max(at.y))]
    })
}

fn strips(lattice: &Lattice, cell: Cell) -> [&Strip; 2] {
    [&lattice[0][cell.x as usize], &lattice[1][cell.y as usize]]
}

/// The share of wall in the middle of a cell.
fn share(ink: &Grid<bool>, strips: [&Strip; 2]) -> f32 {
    let [xs, ys] = strips.map(|Strip { pixels, .. }| {
        let inset = pixels.len() as i32 / 4;
        pixels.start + inset..pixels.end - inset
    });
    let pixels = ys.clone().flat_map(|y| xs.clone().map(move |x| Cell::new(x, y)));
    pixels.filter(|&at| ink[at]).count() as f32 / (xs.len() * ys.len()).max(1) as f32
}

/// Fails with a pixel of the first cell that is neither.
fn walls(ink: &Grid<bool>, lattice: &Lattice) -> Result<Grid<bool>, Cell> {
    let shape = Grid::new(lattice[0].len() as i32, lattice[1].len() as i32, ());
    let wall = |cell| match strips(lattice, cell) {
        [x, y] if x.is_thin && y.is_thin => Ok(share(ink, [x, y]) >= 0.25),
        [x, y] => match share(ink, [x, y]) {
            // A blurred line may be a pixel off.
            0.3..0.7 if x.is_thin != y.is_thin && x.pixels.len().min(y.pixels.len()) == 2 => {
                Ok(true)
            }
            0.3..0.7 => Err(Cell::new(x.pixels.start, y.pixels.start)),
            share => Ok(share > 0.5),
        },
    };
    let walls = shape.cells().map(wall).collect::<Result<_, _>>()?;
    Ok(Grid::from_rows(shape.width(), shape.height(), walls))
}

/// Makes a wall of each post that a thin wall touches.
fn with_joints(drawn: &Grid<bool>, lattice: &Lattice) -> Grid<bool> {
    // A pen leaves notches where lines meet or end.
    let is_joint = |cell: Cell| {
        strips(lattice, cell).iter().all(|strip| strip.is_thin)
            && cell.neighbours().iter().any(|&beside| drawn.get(beside) == Some(true))
    };
    Grid::from_fn(drawn.width(), drawn.height(), |cell| drawn[cell] || is_joint(cell))
}

/// Whether the thin strips look the same all over, and so only rule the picture into squares.
fn has_grid_lines(ink: &Grid<bool>, [columns, rows]: &Lattice) -> bool {
    let inner = |strips: &'_ [Strip]| strips.get(1..strips.len() - 1).unwrap_or_default().to_vec();
    let (columns, rows) = (inner(columns), inner(rows));
    let cells = rows.iter().flat_map(|y| columns.iter().map(move |x| [x, y]));
    let mut lines = cells.filter(|[x, y]| x.is_thin != y.is_thin).map(|it| share(ink, it) > 0.5);
    let is_ruled = [&columns, &rows].iter().all(|it| it.iter().filter(|s| s.is_thin).count() > 1);
    is_ruled && lines.next().is_some_and(|first| lines.all(|line| line == first))
}

/// Each hue's cells. A small patch is one mark, in the cell at its middle.
fn marks(pixels: &Grid<Tone>, lattice: &Lattice, walls: &Grid<bool>) -> Marks {
    let index = |strips: &[Strip], at| {
        strips.partition_point(|strip| strip.pixels.end <= at).min(strips.len() - 1) as i32
    };
    let cell_at = |at: Cell| Cell::new(index(&lattice[0], at.x), index(&lattice[1], at.y));
    let mark = |(name, hue): (&str, u8)| {
        let [first, last] = bounds_of(pixels, Tone::Coloured(hue))?;
        let middle = cell_at(Cell::new(first.x.midpoint(last.x), first.y.midpoint(last.y)));
        let is_patch = cell_at(first).chebyshev_distance(cell_at(last)) <= 3 && !walls[middle];
        // Any other name keeps a route in green or red from being taken for an end.
        Some(match is_patch {
            true => (name.to_owned(), vec![middle]),
            false => (format!("{name} pixels"), Vec::new()),
        })
    };
    HUES.into_iter().zip(0..).filter_map(mark).collect()
}
