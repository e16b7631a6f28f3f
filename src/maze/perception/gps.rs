//! Reads the GPS box.

use std::array;

use super::camera::Camera;
use crate::maze::geometry::{Cell, Direction};

/// Where the map lies in the box, and where the player lies in the map.
const MAP_TOP: usize = 3;
const TEXT_LEFT: usize = 3;
const MAP_ROWS: usize = 7;
const MAP_COLUMNS: usize = 14;
const PLAYER: (usize, usize) = (3, 7);
/// The row and the label of each line of coordinates.
pub(super) const POSITION: (usize, &str) = (11, "pos:");
pub(super) const EXIT: (usize, &str) = (12, "end:");

/// What is known of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// It has not been seen.
    #[default]
    Unknown,
    /// The player can stand there.
    Floor,
    /// A move that would end there does nothing.
    Wall,
}

/// What the GPS box says.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Gps {
    /// The player's cell.
    pub position: Cell,
    /// The cell that wins the game.
    pub exit: Cell,
    /// Roughly where the player heads: see [`Direction::of_arrow`].
    pub arrow: Direction,
    /// The cells around the player: the box's window, and one more row above and below it, which
    /// the half-block glyphs of the window's walls tell in part.
    rows: [[Terrain; MAP_COLUMNS]; MAP_ROWS + 2],
}

impl Gps {
    /// Whether the window of a player at `position` takes in `cell`.
    pub(crate) fn shows(position: Cell, cell: Cell) -> bool {
        let row = cell.y - position.y + PLAYER.0 as i32;
        let column = cell.x - position.x + PLAYER.1 as i32;
        (0..MAP_ROWS as i32).contains(&row) && (0..MAP_COLUMNS as i32).contains(&column)
    }

    /// Each cell that the box tells of, but for the blanks beyond the maze's top and left edges.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Terrain)> {
        let corner = self.position.offset(-(PLAYER.1 as i32), -(PLAYER.0 as i32) - 1);
        let rows = self.rows.iter().zip(corner.y..);
        rows.flat_map(move |(row, y)| (corner.x..).map(move |x| Cell::new(x, y)).zip(*row))
            .filter(|&(cell, terrain)| terrain != Terrain::Unknown && cell.x >= 0 && cell.y >= 0)
    }

    /// Returns `None` if the box is garbled.
    pub(super) fn read(camera: &Camera) -> Option<Self> {
        use Terrain::{Floor, Unknown, Wall};
        let (position, exit) = (coordinates(camera, POSITION)?, coordinates(camera, EXIT)?);
        let player = glyph(camera, MAP_TOP + PLAYER.0, PLAYER.1);
        let arrow = Direction::ALL.into_iter().find(|way| way.arrow() == player)?;
        let mut rows = [[Unknown; MAP_COLUMNS]; MAP_ROWS + 2];
        #[expect(clippy::needless_range_loop, reason = "a glyph tells of three rows at once")]
        for row in 0..MAP_ROWS {
            for column in 0..MAP_COLUMNS {
                // A wall's glyph says which of the cells above and below it are floor.
                let (above, here, below) = match glyph(camera, MAP_TOP + row, column) {
                    '▄' => (Floor, Wall, Unknown),
                    '▀' => (Wall, Wall, Floor),
                    '█' => (Wall, Wall, Wall),
                    ' ' | 's' | 'e' => (Unknown, Floor, Unknown),
                    _ if (row, column) == PLAYER => (Unknown, Floor, Unknown),
                    _ => return None,
                };
                rows[row + 1][column] = here;
                if row == 0 {
                    rows[0][column] = above;
                } else if row == MAP_ROWS - 1 {
                    rows[MAP_ROWS + 1][column] = below;
                }
            }
        }
        Some(Self { position, exit, arrow, rows })
    }
}

/// Whether the box's map shows nothing, not even the arrow.
pub(super) fn is_blank(camera: &Camera) -> bool {
    (MAP_TOP..POSITION.0).all(|row| (0..MAP_COLUMNS).all(|it| glyph(camera, row, it) == ' '))
}

/// The cell on the [`POSITION`] or the [`EXIT`] line. Returns `None` if that is blank or garbled.
pub(super) fn coordinates(camera: &Camera, (row, label): (usize, &str)) -> Option<Cell> {
    let byte = |column| glyph(camera, row, column).try_into().unwrap_or(b'?');
    let text: [u8; MAP_COLUMNS] = array::from_fn(byte);
    let mut words = str::from_utf8(&text).ok()?.strip_prefix(label)?.split_ascii_whitespace();
    let cell = Cell::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    (cell.clamped() == cell).then_some(cell)
}

/// The character in a `row` of the box, and a `column` of its text.
fn glyph(camera: &Camera, row: usize, column: usize) -> char {
    let (top, left) = camera.size.gps_corner();
    camera.pixels[(top + row, left + TEXT_LEFT + column)].glyph
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::geometry::ScreenSize;
    use crate::screen::Screen;

    const BOX: &str = "
 +----------------+
 | [ GPS ]        |
 |                |
 | ▄▀█            |
 |                |
 |                |
 |        ^       |
 |                |
 |                |
 | ▄▀█          e |
 |                |
 | pos: 20 09     |
 | end: 26 12     |
 +----------------+";

    fn read(text: &str) -> Option<Gps> {
        let mut screen = Screen::default();
        screen.feed(&text.as_bytes()[1..]);
        let pixels = screen.pixels(0..14, 0..19);
        Gps::read(&Camera { size: ScreenSize::GPS_BOX, pixels, has_exact_colours: true })
    }

    #[test]
    fn position_exit_and_arrow_are_read() {
        let gps = read(BOX).unwrap();
        assert_eq!((gps.position, gps.exit), (Cell::new(20, 9), Cell::new(26, 12)));
        assert_eq!(gps.arrow, Direction::North);
    }

    #[test]
    fn half_blocks_tell_about_the_rows_outside_the_window() {
        use Terrain::{Floor, Wall};
        let gps = read(BOX).unwrap();
        let row = |y| gps.cells().filter(move |(cell, _)| cell.y == y).map(|(c, t)| (c.x, t));
        assert_eq!(row(5).collect::<Vec<_>>(), [(13, Floor), (14, Wall), (15, Wall)]);
        assert_eq!(row(13).collect::<Vec<_>>(), [(14, Floor), (15, Wall)]);
    }

    #[test]
    fn a_garbled_box_is_refused() {
        for (good, bad) in
            [("^", " "), ("█", "?"), ("20", "2x"), ("20 09", "-2 09"), ("26 ", "999 ")]
        {
            assert_eq!(read(&BOX.replace(good, bad)), None, "{bad}");
        }
    }
}
