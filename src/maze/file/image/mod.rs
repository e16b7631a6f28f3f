//! Pictures of mazes, at any scale.
//!
//! The pixels are sorted into [tones], a [lattice] is fitted to the edges between them, and the
//! middle of each of its cells says whether that is a wall.

mod lattice;
mod tones;

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageError, ImageReader, Limits};

use super::drawing::{Attempt, BadMap, Drawing, Marks};
use super::drawing::{check_size, is_connected, regions, with_joints};
use crate::maze::geometry::{Cell, Grid};
use lattice::{Edges, Lattice, Strip, squares};
use tones::{HUES, Tone, Tones};

const LONGEST_SIDE: u32 = 4096;
/// The share of the edge that an outer wall with a few openings takes.
const WALLED: f32 = 0.8;
const CROP: &str = "if the picture has a caption or a frame, crop it to the maze";

/// The top left and the bottom right pixel.
type Bounds = [Cell; 2];

/// Reads `bytes` if they are an image. `wall` is `black` or `white`.
pub fn read(bytes: &[u8], wall: Option<&str>) -> Attempt {
    // Some signatures are plain letters, which a grid may begin with.
    let format = image::guess_format(bytes).ok().filter(|_| bytes.contains(&0))?;
    let name = format!("{format:?}").to_uppercase();
    // A small file may inflate to any size. The largest image takes 64 MiB at four bytes a pixel.
    let mut limits = Limits::default();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    limits.max_alloc = Some(64 << 20);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits.clone());
    let is_animated = |mut gif: GifDecoder<_>| {
        gif.set_limits(limits).is_ok() && gif.into_frames().take(2).flatten().count() > 1
    };
    let cause = match reader.decode() {
        // The decoder has taken the header for pixels.
        _ if name == "BMP" && bytes.get(10..14) == Some(&[0; 4]) => {
            "does not say where its pixels begin"
        }
        _ if GifDecoder::new(Cursor::new(bytes)).is_ok_and(is_animated) => {
            "is animated; save the maze's frame alone"
        }
        Ok(image) => return Some(read_tones(&Tones::of(image), wall)),
        Err(ImageError::Limits(_)) => "is too large; the limits are 4096 pixels a side and 64 MiB",
        Err(_) if !format.reading_enabled() => "is not supported; save it as a PNG",
        Err(_) => "cannot be read; is it damaged or cut short?",
    };
    Some(Err(BadMap::new(format!("the {name} {cause}"))))
}

fn read_tones(tones: &Tones, wall: Option<&str>) -> Result<Drawing, BadMap> {
    let Sample { mut drawing, .. } = match wall {
        None => dark_or_light(tones)?,
        Some("black") => Sample::of(tones, Tone::Dark)?,
        Some("white") => Sample::of(tones, Tone::Light)?,
        Some(_) => return Err(BadMap::new("for an image, --wall is `black` or `white`")),
    };
    let note = |level| format!("there are middle tones; those below {level} of 255 count as black");
    drawing.notes.extend(tones.close_threshold.map(note));
    Ok(drawing)
}

/// The walls are dark, unless only the light pixels make the border of a maze.
fn dark_or_light(tones: &Tones) -> Result<Sample, BadMap> {
    let dark = Sample::of(tones, Tone::Dark);
    // A dark frame that is closed could be the margin round light walls.
    if dark.as_ref().is_ok_and(|it| it.has_thin_walls || (it.has_border() && !it.is_frame)) {
        return dark;
    }
    // White paper round walls that cannot be read is a closed light border too.
    let light = Sample::of(tones, Tone::Light).ok().filter(|it| dark.is_ok() || !it.is_frame);
    let Some(mut light) = light.filter(Sample::is_like_a_maze) else { return dark };
    // Hardly any maze has a corridor all round, with no wall that crosses it.
    let is_margin = |dark: &Sample| dark.is_frame && light.drawing.enclosure() == 1.0;
    let is_sound = |it: &Drawing| it.enclosure() >= WALLED && is_connected(it.floor());
    if !light.has_thin_walls
        && dark.as_ref().is_ok_and(|it| is_sound(&it.drawing) && !is_margin(it))
    {
        return dark;
    }
    light.drawing.notes.push("the light pixels are walls; `--wall black` takes the others".into());
    Ok(light)
}

/// An image's cells, with one tone taken for the walls.
struct Sample {
    drawing: Drawing,
    /// Whether the walls are closed all round the edge of the picture.
    is_frame: bool,
    has_lattice: bool,
    has_thin_walls: bool,
}

impl Sample {
    /// Leaves out the margin if an outer wall lies within it. Round scattered walls it is floor.
    fn of(tones: &Tones, wall: Tone) -> Result<Self, BadMap> {
        let pixels = &tones.pixels;
        let whole = [Cell::new(0, 0), Cell::new(pixels.width() - 1, pixels.height() - 1)];
        let Some(bounds) = bounds_of(pixels.cells().filter(|&at| pixels[at] == wall))
            .filter(|&bounds| bounds != whole)
        else {
            return Self::within(whole, tones, wall);
        };
        let mut sample = match Self::within(bounds, tones, wall) {
            Ok(sample) if sample.has_lattice => sample,
            other => Self::of_largest(tones, wall).filter(|it| it.has_lattice).map_or(other, Ok)?,
        };
        let is_by_pixels = sample.drawing.terrain.width() == bounds[1].x - bounds[0].x + 1;
        if sample.drawing.enclosure() < WALLED {
            return Self::within(whole, tones, wall);
        } else if sample.is_frame && is_by_pixels {
            // A margin that nobody can reach may stay, so that cells are counted as pixels are.
            sample.drawing =
                Self::within(whole, tones, wall).map_or(sample.drawing, |it| it.drawing);
        }
        Ok(Self { is_frame: false, ..sample })
    }

    /// Reads just the large strokes, if they make an outer wall. The rest is then a caption.
    fn of_largest(tones: &Tones, wall: Tone) -> Option<Self> {
        let strokes: Vec<_> = regions(tones.pixels.map(|tone| tone == wall)).collect();
        let most = strokes.iter().map(Vec::len).max()?;
        let large = strokes.into_iter().filter(|stroke| 4 * stroke.len() > most).flatten();
        let bounds @ [corner, last] = bounds_of(large)?;
        let mut sample = Self::within(bounds, tones, wall).ok().filter(Self::is_like_a_maze)?;
        sample.drawing.notes.push(format!("only the pixels from {corner} to {last} are read"));
        Some(sample)
    }

    fn within([corner, last]: Bounds, tones: &Tones, wall: Tone) -> Result<Self, BadMap> {
        let (width, height) = (last.x - corner.x + 1, last.y - corner.y + 1);
        let pixels = Grid::from_fn(width, height, |at| tones.pixels[at.offset(corner.x, corner.y)]);
        let ink = pixels.map(|tone| tone == wall);
        let (edges, mut notes) = (Edges::of(&ink), Vec::new());
        let fitted = edges.lattice();
        let has_lattice = fitted.is_some();
        let is_blurred = !edges.is_fine() && tones.close_threshold.is_some();
        if !has_lattice && (is_blurred || width.max(height) > Cell::LONGEST_SIDE) {
            return Err(BadMap::new(format!(
                "no lattice of at most 512 cells a side fits; {CROP}"
            )));
        } else if !has_lattice && !edges.is_fine() {
            notes.push("no lattice of walls is found, so each pixel is a cell".into());
        }
        let mut lattice = fitted.unwrap_or_else(|| squares(1, [width as usize, height as usize]));
        if has_grid_lines(&ink, &lattice) {
            lattice.iter_mut().for_each(|strips| strips.retain(|strip| !strip.is_thin));
            notes.push("the thin lines between all cells are not read as walls".into());
        }
        check_size(lattice[0].len(), lattice[1].len())?;
        let mut walls = Grid::new(lattice[0].len() as i32, lattice[1].len() as i32, false);
        for cell in walls.cells() {
            let [x, y] = strips(&lattice, cell);
            let pixel = corner.offset(x.pixels.start, y.pixels.start);
            let fault = || format!("the cell at pixel {pixel} is part wall and part floor; {CROP}");
            walls[cell] = is_wall(&ink, [x, y]).ok_or_else(|| BadMap::new(fault()))?;
        }
        let thin_sides = |cell| strips(&lattice, cell).iter().filter(|strip| strip.is_thin).count();
        let rooms = || walls.cells().filter(|&cell| thin_sides(cell) == 0);
        let has_thin_walls = lattice[0].iter().any(|strip| strip.is_thin)
            && 2 * rooms().filter(|&cell| walls[cell]).count() < rooms().count();
        let walls = with_joints(&walls, |cell| has_thin_walls && thin_sides(cell) == 2);
        // Pixel by pixel, a pale speck at a blurred edge would pass for a mark.
        let marks = marks(&pixels, &lattice, &walls, has_lattice || edges.is_fine());
        let drawing = Drawing { notes, marks, ..Drawing::of_walls("image", &walls) };
        Ok(Self { is_frame: drawing.enclosure() == 1.0, drawing, has_lattice, has_thin_walls })
    }

    fn has_border(&self) -> bool {
        self.drawing.enclosure() >= WALLED && self.drawing.openings().len() <= 2
    }

    /// Whether it has a border, and floor that is connected, narrow and all over, as no obstacle
    /// is.
    fn is_like_a_maze(&self) -> bool {
        let floor = self.drawing.floor();
        let cells = || floor.cells().filter(|&cell| floor[cell]);
        let square = |at: Cell| [at.offset(1, 0), at.offset(0, 1), at.offset(1, 1)];
        let wide = cells().filter(|&at| square(at).iter().all(|&it| self.drawing.is_floor(it)));
        let is_narrow = 10 * wide.count() <= cells().count();
        let is_all_over = 3 * cells().count() >= floor.cells().count();
        self.has_border() && is_narrow && is_all_over && is_connected(floor)
    }
}

fn bounds_of(pixels: impl Iterator<Item = Cell>) -> Option<Bounds> {
    pixels.map(|at| [at, at]).reduce(|[a, b], [at, _]| {
        [Cell::new(a.x.min(at.x), a.y.min(at.y)), Cell::new(b.x.max(at.x), b.y.max(at.y))]
    })
}

fn strips(lattice: &Lattice, cell: Cell) -> [&Strip; 2] {
    [&lattice[0][cell.x as usize], &lattice[1][cell.y as usize]]
}

/// The share of ink in the middle of a cell.
fn share(ink: &Grid<bool>, strips: [&Strip; 2]) -> f32 {
    let [xs, ys] = strips.map(|Strip { pixels, .. }| {
        let inset = pixels.len() as i32 / 4;
        pixels.start + inset..pixels.end - inset
    });
    let pixels = ys.clone().flat_map(|y| xs.clone().map(move |x| Cell::new(x, y)));
    pixels.filter(|&at| ink[at]).count() as f32 / (xs.len() * ys.len()).max(1) as f32
}

/// Returns `None` if the cell is part wall and part floor.
fn is_wall(ink: &Grid<bool>, [x, y]: [&Strip; 2]) -> Option<bool> {
    match share(ink, [x, y]) {
        share if x.is_thin && y.is_thin => Some(share >= 0.25),
        // A blurred line may be a pixel off.
        0.3..0.7 if x.is_thin != y.is_thin && x.pixels.len().min(y.pixels.len()) == 2 => Some(true),
        0.3..0.7 => None,
        share => Some(share > 0.5),
    }
}

/// Whether the thin strips look the same all over, and so only rule the picture into squares.
fn has_grid_lines(ink: &Grid<bool>, lattice: &Lattice) -> bool {
    let [columns, rows] = lattice.each_ref().map(|all| all.get(1..all.len() - 1).unwrap_or(&[]));
    let cells = rows.iter().flat_map(|y| columns.iter().map(move |x| [x, y]));
    let mut lines = cells.filter(|[x, y]| x.is_thin != y.is_thin).map(|it| share(ink, it) > 0.5);
    let is_ruled = [columns, rows].iter().all(|it| it.iter().filter(|s| s.is_thin).count() > 1);
    is_ruled && lines.next().is_some_and(|first| lines.all(|line| line == first))
}

/// Each hue's cells. A small patch is one mark, in the cell at its middle.
fn marks(pixels: &Grid<Tone>, lattice: &Lattice, walls: &Grid<bool>, takes_pale: bool) -> Marks {
    let index = |strips: &[Strip], at| {
        strips.partition_point(|strip| strip.pixels.end <= at).min(strips.len() - 1) as i32
    };
    let cell_at = |at: Cell| Cell::new(index(&lattice[0], at.x), index(&lattice[1], at.y));
    let middle = |[a, b]: Bounds| cell_at(Cell::new(a.x.midpoint(b.x), a.y.midpoint(b.y)));
    let bounds = |tone| bounds_of(pixels.cells().filter(|&at| pixels[at] == tone));
    let mark = |(name, hue): (&str, u8)| {
        // A JPEG has pale specks round each mark, so a pale patch must take the middle of its cell.
        let centre = |at| strips(lattice, at).map(|it| it.pixels.start.midpoint(it.pixels.end));
        let is_solid = |[x, y]: [i32; 2]| takes_pale && pixels[Cell::new(x, y)] == Tone::Pale(hue);
        let pale = || bounds(Tone::Pale(hue)).filter(|&it| is_solid(centre(middle(it))));
        let bounds = bounds(Tone::Vivid(hue)).or_else(pale)?;
        let (cell, [first, last]) = (middle(bounds), bounds.map(cell_at));
        let is_patch = first.chebyshev_distance(last) <= 3 && !walls[cell];
        // Any other name keeps a route in green or red from being taken for an end.
        Some(if is_patch { (name.into(), vec![cell]) } else { (format!("{name} pixels"), vec![]) })
    };
    HUES.into_iter().zip(0..).filter_map(mark).collect()
}
