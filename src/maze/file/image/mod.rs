//! PNG and BMP images, at any scale.

mod edges;
mod lattice;
mod sample;
mod tones;

use std::io::Cursor;

use image::{DynamicImage, ImageError, ImageFormat, ImageReader, ImageResult, Limits};

use super::{BadMap, Drawing, regions};
use crate::maze::geometry::Cell;
use crate::maze::map::Terrain;
use sample::Sample;
use tones::{Tone, Tones};

const LONGEST_SIDE: u32 = 4096;
/// As much as the largest image takes at four bytes a pixel.
const MOST_MIB: u64 = 64;

/// Decodes an image within limits, since a small file may inflate to any size.
pub fn decode(bytes: &[u8]) -> ImageResult<DynamicImage> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MOST_MIB << 20);
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    reader.decode()
}

/// Reads `bytes` if they are an image. `wall` is `black` or `white`.
pub fn read(bytes: &[u8], wall: Option<&str>) -> Option<Result<Drawing, BadMap>> {
    // Some signatures are plain letters, which a grid may begin with.
    let format = image::guess_format(bytes).ok().filter(|_| bytes.contains(&0))?;
    let name = format!("{format:?}").to_uppercase();
    if !matches!(format, ImageFormat::Png | ImageFormat::Bmp) {
        return Some(Err(BadMap::no_maze(&format!("this is a {name} image"))));
    }
    // The decoder would take the header for pixels.
    if format == ImageFormat::Bmp && bytes.get(10..14) == Some(&[0; 4]) {
        return Some(Err(BadMap::new("the BMP's header does not say where its pixels begin")));
    }
    let image = decode(bytes).map_err(|error| {
        BadMap::new(match error {
            ImageError::Limits(_) => format!(
                "too large: an image has at most {LONGEST_SIDE} pixels a side, and {MOST_MIB} MiB \
                 when unpacked"
            ),
            _ => format!("the {name} cannot be read; is it damaged or cut short?"),
        })
    });
    Some(image.and_then(|image| read_tones(&Tones::of(&image.into_rgba8()), wall)))
}

fn read_tones(tones: &Tones, wall: Option<&str>) -> Result<Drawing, BadMap> {
    let mut drawing = match wall {
        None => dark_or_light(tones)?,
        Some("black") => Sample::of(tones, Tone::Dark)?.drawing,
        Some("white") => Sample::of(tones, Tone::Light)?.drawing,
        Some(_) => return Err(BadMap::new("for an image, --wall is `black` or `white`")),
    };
    let note = |level| format!("there are middle tones; those below {level} of 255 count as black");
    drawing.notes.extend(tones.close_threshold.map(note));
    Ok(drawing.or_between_openings().or_by_one_opening())
}

/// The walls are dark, unless only the light pixels make the border of a maze.
fn dark_or_light(tones: &Tones) -> Result<Drawing, BadMap> {
    let has_border = |it: &Sample| {
        it.enclosure == 1.0 || (it.enclosure >= 0.8 && it.drawing.openings().len() <= 2)
    };
    let floor = |it: &Sample| it.drawing.terrain.map(|terrain| terrain == Terrain::Floor);
    let dark = Sample::of(tones, Tone::Dark);
    // A dark frame that is closed could be the margin round light walls.
    let is_frame = |it: &Sample| it.enclosure == 1.0 && !it.had_margin;
    if dark.as_ref().is_ok_and(|it| it.has_thin_walls || (has_border(it) && !is_frame(it))) {
        return dark.map(|it| it.drawing);
    }
    // White paper round walls that cannot be read is a closed light border too.
    let light = Sample::of(tones, Tone::Light).ok().filter(|it| dark.is_ok() || !is_frame(it));
    let Some(light) = light.filter(|it| has_border(it) && has_corridors(&it.drawing)) else {
        return dark.map(|it| it.drawing);
    };
    let is_sound = |it: &Sample| it.enclosure >= 0.8 && regions::is_mostly_one(floor(it));
    // Hardly any maze has a corridor all round, with no wall that crosses it.
    let is_surely_light =
        |dark: &Sample| light.has_thin_walls || (is_frame(dark) && light.enclosure == 1.0);
    let (mut drawing, read, other) = match dark {
        Ok(dark) if is_sound(&dark) && !is_surely_light(&dark) => (dark.drawing, "dark", "white"),
        _ => (light.drawing, "light", "black"),
    };
    let note = format!("the {read} pixels are read as walls; `--wall {other}` takes the others");
    drawing.notes.push(note);
    Ok(drawing)
}

/// Whether the floor is connected, narrow and all over, as no mere obstacle is.
fn has_corridors(drawing: &Drawing) -> bool {
    let floor = drawing.terrain.map(|terrain| terrain == Terrain::Floor);
    let is_wide = |cell: &Cell| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].iter().all(|&(x, y)| drawing.is_floor(cell.offset(x, y)))
    };
    let (all, count) = (floor.cells().count(), floor.cells().filter(|&cell| floor[cell]).count());
    3 * count >= all
        && 10 * floor.cells().filter(is_wide).count() <= count
        && regions::is_mostly_one(floor)
}
