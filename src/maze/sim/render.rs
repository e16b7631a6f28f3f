//! Draws frames as ANSI, in the original's way. A few cells differ from its own by rounding.

use std::ops::Range;
use std::sync::LazyLock;

use super::layout::Layout;
use crate::maze::geometry::projection::{self, GLYPHS, Projection, TINTS};
use crate::maze::geometry::{Cell, Direction, Pose, ScreenSize};
use crate::screen::Rgb;

const CLEAR: &[u8] = b"\x1b[2J";
const RESET: &[u8] = b"\x1b[0m";
const LABEL: &[u8] = b"\x1b[31;1m[ SANTA CAM ]\x1b[0m ";
const GPS_BORDER: &str = " +----------------+";
const GPS_TITLE: &str = " | \x1b[1;1m[ GPS ]\x1b[0m        |";
const WALL_COLOURS: [u32; 8] =
    [0xff0000, 0x00ff00, 0x0000ff, 0xffdd00, 0xdd00ff, 0x00ddff, 0x000000, 0xffffff];

/// A colour, and the escape sequence that selects it.
struct Ink {
    colour: Rgb,
    escape: String,
}

/// Each wall colour in each tint, so that no frame has numbers to format.
static INKS: LazyLock<[[Ink; TINTS.len()]; WALL_COLOURS.len()]> = LazyLock::new(|| {
    let ink = |wall_colour: u32, tint: u8| {
        let [_, red, green, blue] = wall_colour.to_be_bytes().map(|channel| channel & tint);
        let escape = format!("\x1b[0m\x1b[38;2;{red};{green};{blue}m");
        Ink { colour: [red, green, blue], escape }
    };
    WALL_COLOURS.map(|wall_colour| TINTS.map(|tint| ink(wall_colour, tint)))
});

/// One column's wall.
struct Stripe {
    rows: Range<usize>,
    glyph: u8,
    ink: &'static Ink,
}

/// Draws the frames of one game.
pub(super) struct Renderer {
    size: ScreenSize,
    /// The GPS box's rows as they were last drawn. Most keys leave them as they are.
    gps_box: Vec<String>,
    /// The position and the arrow in that box, or `None` if it is jammed.
    fix: Option<(Cell, Direction)>,
}

impl Renderer {
    pub fn new(size: ScreenSize) -> Self {
        Self { size, gps_box: Vec::new(), fix: None }
    }

    pub fn draw(&mut self, layout: &Layout, pose: Pose, has_gps: bool, output: &mut Vec<u8>) {
        let fix = has_gps.then(|| (pose.cell(), Direction::of_arrow(pose.heading)));
        self.update_gps_box(layout, fix);
        let stripes = self.cast_rays(layout, pose);
        let (box_row, box_column) = self.size.gps_corner();
        // A row repeats the one above unless the label, the box or some wall begins or ends there.
        let edges = stripes.iter().flat_map(|stripe| [stripe.rows.start, stripe.rows.end]);
        let new_rows = edges.chain([0, 1, box_row]).fold(0_u64, |rows, row| rows | 1 << row);
        let mut above = 0..0;
        output.extend_from_slice(CLEAR);
        for row in 0..self.size.height {
            let mut columns = 0..if row < box_row { self.size.width } else { box_column };
            if row == 0 && !columns.is_empty() {
                output.extend_from_slice(LABEL);
                columns.start = ScreenSize::LABEL_WIDTH.min(columns.end);
            }
            if new_rows & 1 << row == 0 {
                output.extend_from_within(above.clone());
            } else {
                above.start = output.len();
                draw_row(&stripes[columns], row, output);
                above.end = output.len();
            }
            if row >= box_row {
                output.extend_from_slice(RESET);
                output.extend_from_slice(self.gps_box[row - box_row].as_bytes());
            }
            output.extend_from_slice(RESET);
            output.push(b'\n');
        }
    }

    /// The wall of each column that the GPS box does not hide whole.
    fn cast_rays(&self, layout: &Layout, pose: Pose) -> Vec<Stripe> {
        let projection = Projection::at(pose, self.size);
        let stripe = |column| {
            let (wall, point) = projection.hit(column, |cell| layout.is_wall(cell));
            let inverse_depth = projection.inverse_depth(point);
            let inks = &INKS[usize::from(layout.cells[wall]) - 1];
            Stripe {
                rows: projection::wall_rows(inverse_depth, self.size),
                glyph: GLYPHS[projection::shade(GLYPHS, inverse_depth)],
                ink: &inks[projection::shade(&TINTS, inverse_depth)],
            }
        };
        let (box_row, box_column) = self.size.gps_corner();
        (0..if box_row == 0 { box_column } else { self.size.width }).map(stripe).collect()
    }

    /// The rows are numbered as in `docs/protocol.md`.
    fn update_gps_box(&mut self, layout: &Layout, fix: Option<(Cell, Direction)>) {
        let framed = |text: &str| format!(" | {text:<14} |");
        let coordinates = |label, Cell { x, y }| framed(&format!("{label}: {x:02} {y:02}"));
        if self.gps_box.is_empty() || (fix.is_none() && self.fix.is_some()) {
            let top = [GPS_BORDER.into(), GPS_TITLE.into()];
            let bottom =
                [framed("pos: -- --"), coordinates("end", layout.exit()), GPS_BORDER.into()];
            self.gps_box = [&top[..], &vec![framed(""); 9], &bottom].concat();
        }
        if let Some((position, arrow)) = fix.filter(|_| fix != self.fix) {
            let glyph = |cell| if cell == position { arrow.arrow() } else { glyph(layout, cell) };
            for (row, south) in self.gps_box[3..].iter_mut().zip(-3..=3) {
                row.truncate(" | ".len());
                row.extend((-7..7).map(|east| glyph(position.offset(east, south))));
                row.push_str(" |");
            }
            self.gps_box[11] = coordinates("pos", position);
        }
        self.fix = fix;
    }
}

fn draw_row(stripes: &[Stripe], row: usize, output: &mut Vec<u8>) {
    let mut colour = None;
    for Stripe { rows, glyph, ink } in stripes {
        if rows.contains(&row) {
            if colour.replace(ink.colour) != Some(ink.colour) {
                output.extend_from_slice(ink.escape.as_bytes());
            }
            output.push(*glyph);
        } else {
            if colour.take().is_some() {
                output.extend_from_slice(RESET);
            }
            output.push(b' ');
        }
    }
}

/// What the GPS map shows for `cell`.
fn glyph(layout: &Layout, cell: Cell) -> char {
    match cell {
        _ if cell == layout.start() => 's',
        _ if cell == layout.exit() => 'e',
        _ if !layout.is_wall(cell) => ' ',
        _ if cell.y == layout.size().1 - 1 => '▀',
        _ if !layout.is_wall(cell.step(Direction::North)) => '▄',
        _ if !layout.is_wall(cell.step(Direction::South)) => '▀',
        _ => '█',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_masked_by_its_tint_and_written_without_leading_zeros() {
        let [furthest, .., nearest] = &INKS[3];
        assert_eq!(furthest.escape, "\x1b[0m\x1b[38;2;128;128;0m");
        assert_eq!(nearest.escape, "\x1b[0m\x1b[38;2;255;221;0m");
    }
}
