//! Random mazes, drawn in each style and read back.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgb, RgbImage};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Cell, DistanceField, Drawing, Grid, Terrain, encode};
use crate::maze::sim::{Family, Layout};
use crate::testing::seeded;

/// A maze's walls, with an opening at the top and one at the bottom.
#[derive(Debug)]
struct Maze {
    walls: Grid<bool>,
    ends: [Cell; 2],
}

impl Maze {
    fn is_wall(&self, x: i32, y: i32) -> bool {
        self.walls.get(Cell::new(x, y)) == Some(true)
    }

    fn side(&self) -> i32 {
        self.walls.width()
    }

    /// A line for each of `ys`, which joins what `draw` gives for each cell.
    fn text(&self, ys: impl Iterator<Item = i32>, draw: impl Fn(i32, i32) -> String) -> String {
        ys.map(|y| (0..self.side()).map(|x| draw(x, y)).collect::<String>() + "\n").collect()
    }

    /// The walls round the room at (x,y): north, east, south and west, from the lowest bit.
    fn mask(&self, x: i32, y: i32) -> usize {
        let sides = [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().enumerate();
        sides.map(|(bit, (dx, dy))| usize::from(self.is_wall(x + dx, y + dy)) << bit).sum()
    }

    fn picture(&self, [thin, wide]: [u32; 2], margin: u32, [ink, paper]: [[u8; 3]; 2]) -> RgbImage {
        let side = self.side() as u32 / 2 * (thin + wide) + thin + 2 * margin;
        let cell = |pixel: u32| {
            let index = |at| 2 * (at / (thin + wide)) + u32::from(at % (thin + wide) >= thin);
            pixel.checked_sub(margin).map_or(-1, |at| index(at) as i32)
        };
        RgbImage::from_fn(side, side, |x, y| {
            Rgb(if self.is_wall(cell(x), cell(y)) { ink } else { paper })
        })
    }

    /// A cell's character, which at the ends is `S` or `E`.
    fn glyph(&self, x: i32, y: i32, [wall, floor]: [char; 2]) -> char {
        match self.ends.iter().position(|&end| end == Cell::new(x, y)) {
            Some(end) => ['S', 'E'][end],
            None if self.is_wall(x, y) => wall,
            None => floor,
        }
    }

    /// The maze without its outer wall, and with floor beyond the sides that `margin` gives.
    fn opened(&self, [left, top, right, bottom]: [i32; 4]) -> Self {
        let (inner, last) = (1..self.side() - 1, self.side() - 2);
        let walls = Grid::from_fn(left + last + right, top + last + bottom, |cell| {
            let Cell { x, y } = cell.offset(1 - left, 1 - top);
            inner.contains(&x) && inner.contains(&y) && self.is_wall(x, y)
        });
        Self { walls, ends: [Cell::new(left, top), Cell::new(left + last - 1, top + last - 1)] }
    }

    /// The maze on its side, so that its openings are on the left and the right.
    fn transposed(&self) -> Self {
        let walls = Grid::from_fn(self.side(), self.side(), |cell| self.is_wall(cell.y, cell.x));
        Self { walls, ends: self.ends.map(|cell| Cell::new(cell.y, cell.x)) }
    }

    fn read_back(&self, file: impl AsRef<[u8]>) -> Result<Drawing, TestCaseError> {
        let reading = Drawing::read(file.as_ref(), [None; 2], None)?;
        let walls = reading.terrain.map(|terrain| terrain == Terrain::Wall);
        prop_assert!(walls == self.walls, "{} by {}", walls.width(), walls.height());
        Ok(reading)
    }

    fn check(&self, file: impl AsRef<[u8]>) -> Result<(), TestCaseError> {
        prop_assert_eq!(self.read_back(file)?.ends()?, self.ends);
        Ok(())
    }
}

fn mazes(rooms: std::ops::RangeInclusive<i32>) -> impl Strategy<Value = Maze> {
    let families = prop::sample::select(&[Family::HuntAndKill, Family::Backtracker][..]);
    (families, rooms, any::<u64>(), 0..99, 0..99).prop_map(|(family, rooms, seed, top, bottom)| {
        let terrain = family.generate(rooms, seed).as_file().terrain;
        let mut walls = terrain.map(|terrain| terrain == Terrain::Wall);
        let ends = [(top, 0), (bottom, 2 * rooms)].map(|(x, y)| Cell::new(x % rooms * 2 + 1, y));
        ends.iter().for_each(|&cell| walls[cell] = false);
        Maze { walls, ends }
    })
}

fn inks() -> impl Strategy<Value = [[u8; 3]; 2]> {
    prop::sample::select(vec![
        [[0; 3], [255; 3]],
        [[120; 3], [240; 3]],
        [[0, 0, 200], [255; 3]],
        [[255; 3], [0; 3]],
        [[40, 40, 255], [0; 3]],
    ])
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_grid_is_read_back(
        maze in mazes(4..=12),
        symbols in prop::sample::select(vec!["# ", "#.", "*.", "X ", "%-", "10", "01", "█ ", "WO"]),
        separator in prop::sample::select(vec!["", " ", ",", ", ", ";", "\t"]),
        title in prop::sample::select(vec!["", "My first maze\n", "9 9\n", "# drawn at night\n"]),
    ) {
        let symbol = |x, y| symbols.chars().nth(usize::from(!maze.is_wall(x, y))).unwrap();
        let text = maze.text(0..maze.side(), |x, y| format!("{}{separator}", symbol(x, y)));
        maze.check(format!("{title}{text}"))?;
    }

    #[test]
    fn an_open_maze_keeps_all_its_floor(
        maze in mazes(4..=12),
        margin in [0..2, 0..2, 0..2, 0..2],
        wall in prop::sample::select(vec!['#', '*', 'X', '█']),
    ) {
        let maze = maze.opened(margin);
        let text = maze.text(0..maze.walls.height(), |x, y| maze.glyph(x, y, [wall, ' ']).into());
        let reading = Drawing::read(text.as_bytes(), [None; 2], None)?;
        // A margin may go where that changes no route.
        let shortest = DistanceField::over(&maze.walls, maze.ends[0], None, |at| !maze.walls[at]);
        let steps = reading.route(reading.ends()?).map(|route| route.len() as u32 - 1);
        prop_assert_eq!(steps, shortest.distance(maze.ends[1]), "\n{}", text);
    }

    #[test]
    fn labels_beside_the_openings_name_the_ends(
        maze in mazes(4..=12),
        labels in prop::sample::select(vec![["IN -->", "--> OUT"], ["Start", "<- exit"]]),
        has_posts: bool,
    ) {
        let maze = maze.transposed();
        let glyph = |x, y| match (maze.is_wall(x, y), x % 2, y % 2) {
            (false, ..) => " ",
            _ if !has_posts => "#",
            (_, 0, 0) => "+",
            (_, 0, _) => "|",
            _ => "-",
        };
        let label = |end: usize, x, y| if maze.ends[end] == Cell::new(x, y) { labels[end] } else { "" };
        maze.check(maze.text(0..maze.side(), |x, y| match x {
            0 => format!("{:8}{}", label(0, x, y), glyph(x, y)),
            _ if x == maze.side() - 1 => format!("{} {}", glyph(x, y), label(1, x, y)),
            _ => glyph(x, y).into(),
        }))?;
    }

    #[test]
    fn json_is_read_back(
        maze in mazes(4..=12),
        symbols in prop::sample::select(vec![json!([1, 0]), json!([false, true]), json!(["#", " "])]),
        is_pretty: bool,
    ) {
        let symbol = |x, y| &symbols[usize::from(!maze.is_wall(x, y))];
        let row = |y| (0..maze.side()).map(|x| symbol(x, y)).collect::<Vec<_>>();
        let rows = json!((0..maze.side()).map(row).collect::<Vec<_>>());
        let write = |json: &Value| if is_pretty { format!("{json:#}") } else { json.to_string() };
        maze.check(write(&rows))?;

        let [exit, start] = maze.ends.map(|cell| json!({"row": cell.y, "col": cell.x}));
        let backwards = Maze { walls: maze.walls.clone(), ends: [maze.ends[1], maze.ends[0]] };
        backwards.check(write(&json!({"start": start, "goal": exit, "grid": rows})))?;
    }

    #[test]
    fn a_drawing_of_walls_is_read_back(maze in mazes(4..=12), width in 1..4_usize) {
        let between = |x, y, dash: &str| match (x % 2, maze.is_wall(x, y)) {
            (1, true) => dash.repeat(width),
            (1, false) => " ".repeat(width),
            (_, wall) => String::from(if wall { "|" } else { " " }),
        };
        let post = |x, y| if x % 2 + y % 2 == 0 { "+".into() } else { between(x, y, "-") };
        maze.check(maze.text(0..maze.side(), post))?;

        let joint = |x, y| " ╵╶└╷│┌├╴┘─┴┐┤┬┼".chars().nth(maze.mask(x, y)).unwrap().to_string();
        let boxed = |x, y| if x % 2 + y % 2 == 0 { joint(x, y) } else { between(x, y, "─") };
        for step in [1, 2] {
            maze.check(maze.text((0..maze.side()).step_by(step), boxed).replace('|', "│"))?;
        }

        let underscore = |x, y| between(x, if x % 2 == 0 { y } else { y + 1 }, "_");
        maze.check(maze.text((-1..maze.side() - 1).step_by(2), underscore))?;
    }

    #[test]
    fn rooms_with_their_walls_are_read_back(maze in mazes(16..=16)) {
        let hex = |x, y| if x % 2 == 1 { format!("{:X}", maze.mask(x, y)) } else { String::new() };
        maze.check(maze.text((1..33).step_by(2), hex))?;

        let masks = (0..256).map(|room| maze.mask(room / 16 * 2 + 1, 31 - room % 16 * 2) as u8);
        maze.read_back(masks.clone().collect::<Vec<_>>())?;
        let line = |(mask, room): (u8, i32)| {
            let [n, e, s, w] = [0, 1, 2, 3].map(|bit| mask >> bit & 1);
            format!("{} {} {n} {e} {s} {w}\n", room / 16, room % 16)
        };
        maze.read_back(masks.zip(0..).map(line).collect::<String>())?;
    }

    #[test]
    fn an_image_is_read_back_at_any_scale(
        maze in mazes(5..=9),
        (thin, more) in (1..5_u32, prop_oneof![Just(0), 1..12_u32]),
        margin in prop_oneof![Just(0), 1..9_u32],
        inks in inks(),
        format in prop::sample::select(vec![ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif]),
    ) {
        maze.check(encode(&maze.picture([thin, thin + more], margin, inks), format))?;
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_originals_digits_are_read_back_with_their_colours(rooms in 2..60, seed: u64) {
        let layout = Family::HuntAndKill.generate(rooms, seed);
        prop_assert!(layout.to_digits().parse::<Layout>()? == layout);
    }

    #[test]
    fn walls_drawn_with_a_pen_from_post_to_post_are_read_back(
        maze in mazes(5..=8),
        (pitch, pen) in (10..24, 1..4),
    ) {
        let side = (maze.side() / 2 * pitch + 20) as u32;
        let mut picture = RgbImage::from_pixel(side, side, Rgb([255; 3]));
        for Cell { x, y } in maze.walls.cells().filter(|&c| maze.walls[c] && (c.x + c.y) % 2 == 1) {
            let [xs, ys] = [x, y].map(|at| match 10 + at / 2 * pitch {
                post if at % 2 == 1 => post..post + pitch + 1,
                post => post - pen / 2..post - pen / 2 + pen,
            });
            for (x, y) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
                picture.put_pixel(x as u32, y as u32, Rgb([0; 3]));
            }
        }
        maze.check(encode(&picture, ImageFormat::Bmp))?;
    }

    #[test]
    fn a_jpeg_is_read_back_with_its_marks(
        maze in mazes(4..=7),
        [thin, wide] in prop::sample::select(vec![[2, 14], [3, 12], [9, 9]]),
        hues in prop::sample::select(vec![[[0, 200, 0], [255, 0, 0]], [[150, 240, 150], [255, 170, 180]]]),
        quality in 60..100_u8,
    ) {
        let mut picture = maze.picture([thin, wide], 5, [[0; 3], [255; 3]]);
        let rooms = [Cell::new(maze.side() - 2, 3), Cell::new(3, maze.side() - 2)];
        for (room, hue) in rooms.into_iter().zip(hues) {
            let [x, y] = [room.x, room.y].map(|at| 5 + thin + at as u32 / 2 * (thin + wide));
            imageops::replace(&mut picture, &RgbImage::from_pixel(wide, wide, Rgb(hue)), x.into(), y.into());
        }
        let mut file = Vec::new();
        picture.write_with_encoder(JpegEncoder::new_with_quality(&mut file, quality))?;
        Maze { ends: rooms, ..maze }.check(file)?;
    }

    #[test]
    fn a_resized_image_is_read_back(
        maze in mazes(5..=8),
        pitch in prop::sample::select(vec![[2, 8], [3, 10], [5, 5]]),
        scales in [0.9..1.8_f32, 0.9..1.8],
        filter in prop::sample::select(vec![FilterType::Nearest, FilterType::Triangle]),
    ) {
        let picture = maze.picture(pitch, 6, [[0; 3], [255; 3]]);
        let [width, height] = scales.map(|scale| (picture.width() as f32 * scale) as u32);
        maze.check(encode(&imageops::resize(&picture, width, height, filter), ImageFormat::Bmp))?;
    }
}
