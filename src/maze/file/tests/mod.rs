mod rules;
mod styles;

use ::image::{ImageFormat, Rgb, RgbImage};
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const DIGITS: &str = "11111\n10201\n10001\n11111\n";
const COLOURS: &str = "11111\n10231\n14001\n11111\n";
const STARS: &str = "*****\n*E* *\n*  S*\n*****\n";
const OPEN_PICTURE: &str = "#B#\n  #\nA##\n";
const MOUSE: &str = "\
o---o---o---o
| G         |
o   o---o   o
| S     | G |
o---o---o---o
";
const BOXES: &str = "┌───┬─┐\n│ ╷ ╵ │\n└─┴───┘\n";
const UNDERSCORES: &str = " _ _\n|_  |\n|_ _|\n";
const ROOM_LIST: &str = "0 0 0 1 1 1\n0 1 1 0 0 1\n1 0 0 1 1 1\n1 1 1 1 0 0\n";
const GRID: &str = "type octile\nheight 2\nwidth 5\nmap\n.@..T\n@T.S.\n";
const JSON: &str = "{\n\"end\": {\"x\": 2, \"y\": 0},\n\"maze\": [\"S#.\",\n\"...\"]\n}\n";
const SAVED: &str = include_str!("../../../../tests/fixtures/map-v1.txt");
const SAMPLES: [&str; 11] =
    [COLOURS, BOXES, UNDERSCORES, DIGITS, STARS, OPEN_PICTURE, MOUSE, ROOM_LIST, GRID, JSON, SAVED];

fn rows_of(maze: &MazeFile) -> String {
    maze.to_string().lines().skip(2).collect::<Vec<_>>().join(" ")
}

/// The maze's rows on one line, or the fault.
fn read_between(bytes: impl AsRef<[u8]>, from: Option<[i32; 2]>, to: Option<[i32; 2]>) -> String {
    let [from, to] = [from, to].map(|end| end.map(|[x, y]| Cell::new(x, y)));
    match Drawing::read(bytes.as_ref(), [from, to], None).and_then(|it| it.maze()) {
        Ok(maze) => rows_of(&maze),
        Err(fault) => fault.to_string(),
    }
}

fn read(bytes: impl AsRef<[u8]>) -> String {
    read_between(bytes, None, None)
}

fn colour(symbol: u8) -> Rgb<u8> {
    Rgb(match symbol {
        b'#' => [10, 10, 10],
        b'r' => [255, 0, 0],
        b'g' => [0, 200, 0],
        b'b' => [0, 0, 255],
        b'G' => [200, 250, 200],
        b'R' => [255, 200, 205],
        _ => [255, 255, 250],
    })
}

fn encode(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(picture: &str) -> Vec<u8> {
    let rows: Vec<_> = picture.split(' ').map(str::as_bytes).collect();
    let pixel = |x: u32, y: u32| colour(rows[y as usize][x as usize]);
    encode(&RgbImage::from_fn(rows[0].len() as u32, rows.len() as u32, pixel), ImageFormat::Png)
}

#[test]
fn each_format_is_told_by_its_content() {
    assert_eq!(read(DIGITS), "##### #S#.# #..E# #####");
    assert_eq!(read(STARS), "##### #E#.# #..S# #####");
    assert_eq!(read(OPEN_PICTURE), "##### ##E## #..## #S### #####");
    assert_eq!(read(MOUSE), "####### #E....# #.###.# #S..#.# #######");
    assert_eq!(read(ROOM_LIST), "##### #E..# #.#.# #S#.# #####");
    assert_eq!(read(GRID), "####### #.#S.## ###..E# #######");
    assert_eq!(read(JSON), "##### #S#E# #...# #####");
    assert_eq!(read(png("#.## #..# ##.#")), "###### ##S### ##..## ###E## ######");
}

#[test]
fn a_saved_map_of_version_1_opens_whole_and_is_written_the_same() {
    assert_eq!(
        Drawing::read(SAVED.as_bytes(), [None; 2], None)
            .and_then(|it| it.maze())
            .unwrap()
            .to_string(),
        SAVED
    );
    assert!(read(SAVED).starts_with("#######?? #S..#..?? ###.#.#??"));
}

#[test]
fn without_marks_a_mouse_runs_from_the_bottom_left_to_the_middle() {
    let unmarked =
        "+--+--+--+\n|        |\n+  +  +  +\n|  |  |  |\n+  +--+  +\n|        |\n+--+--+--+";
    assert_eq!(read(unmarked), "####### #.....# #.#.#.# #.#E#.# #.###.# #S....# #######");
}

#[test]
fn the_exit_is_the_goal_with_the_shortest_walk() {
    assert_eq!(read("######\n#E#S #\n#   E#\n######"), "###### #.#S.# #...E# ######");
    assert_eq!(read("#######\n#E#S E#\n#######"), "####### #.#S.E# #######");
}

#[test]
fn chosen_ends_are_in_the_files_own_cells() {
    let between = |text, from, to| read_between(text, Some(from), Some(to));
    assert_eq!(between(OPEN_PICTURE, [1, 1], [0, 1]), "##### ##.## #ES## #.### #####");
    assert_eq!(between(MOUSE, [2, 1], [1, 0]), "####### #....S# #.###.# #..E#.# #######");
    assert_eq!(read_between(GRID, Some([4, 1]), None), "####### #.#E.## ###..S# #######");
    assert_eq!(between(GRID, [1, 0], [2, 0]), "line 5: the start (1,0) is not on the floor");
    assert_eq!(between(GRID, [2, 0], [2, 0]), "line 5: the start and the exit are the same");
    assert!(between(MOUSE, [0, 0], [3, 0]).ends_with("outside the maze, which ends at (2,1)"));
}

#[test]
fn a_file_saved_untidily_is_the_same_maze() {
    for text in SAMPLES {
        let indented: String = text.lines().map(|it| format!("  {it} \t\r\n\r\n")).collect();
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for untidy in
            [format!("\u{feff}\n{indented}").into_bytes(), text.replace('\n', "\r").into(), utf16]
        {
            assert_eq!(read(untidy), read(text));
        }
    }
    assert_eq!(read(DIGITS.replace("10201", "\t1 0 2 0 1")), read(DIGITS));
    assert_eq!(read("#S#\n#\n#E#"), "##### ##S## ##..# ##E## #####");
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (text, good, bad, message) in [
        (COLOURS, "14001", "14091", "line 3: cell (3,2): a wall's colour is a digit from 1 to 8"),
        (DIGITS, "10001", "\n1001", "line 4: 4 cells, but a row has 5"),
        (COLOURS, "14001", "04001", "line 3: cell (0,2): the edge must be wall"),
        (COLOURS, "10231", "12231", "line 2: the start (1,1) is not on the floor"),
        (DIGITS, "10001", "10011", "line 3: the exit (3,2) is not on the floor"),
        (
            COLOURS,
            "1\n11111",
            "1\n10001",
            "line 4: cell (3,3): the last row must be the outer wall",
        ),
        (DIGITS, DIGITS, " \n", "the file is empty"),
        (STARS, "*  S*", "*\x1b S*", "line 3: `\\u{1b}` is not a symbol"),
        (STARS, "*  S*", "*\tS*", "line 3: a tab could be any number of cells"),
        (STARS, "* *", "*A*", "line 3: 2 starts are marked; choose one with --from"),
        (STARS, "E", " ", "no exit is marked; choose one with --to X,Y"),
        (STARS, "*E", " *E", "line 2: this row is longer than all others"),
        (OPEN_PICTURE, "  #\n", "  .\n\n", "line 3: a blank line could be floor"),
        (MOUSE, "| S", " | S", "line 4: column 2: this stroke is out of line"),
        (MOUSE, "G |\no---o---o---o", "G |", "line 4: the last row must be the outer wall"),
        (ROOM_LIST, "1 0 0 1 1 1", "1 0 0 1 1 0", "line 3: two rooms disagree"),
        (ROOM_LIST, "1 1 1 1 0 0", "", "line 3: some rooms are missing"),
        (GRID, "height 2", "height 3", "line 6: 2 rows of 3; is the file cut short?"),
        (GRID, "height 2", "height 1", "line 6: more rows than the 1 that the header gives"),
        (GRID, "width 5\n", "", "line 3: expected `height N` and `width N`"),
        (GRID, "width 5", "width 9999999999", "too large: 9999999999 by 2 cells"),
        (JSON, "]\n}", "", "this is not valid JSON: EOF while parsing a list at line 5"),
        (JSON, "...", "..", "row 2 has 2 cells, but the first has 3"),
        (SAVED, "map 1", "map 2", "line 1: map format `2` is unknown to this release"),
    ] {
        let refusal = read(text.replace(good, bad));
        assert!(refusal.starts_with(message), "{refusal}");
    }
    assert!(read(png("#.# ..# #.#")).starts_with("no start or exit is marked"));
    assert!(read(&png("#.# #.# #.#")[..50]).starts_with("the PNG cannot be read"));
}

#[test]
fn a_grid_of_512_fits_with_its_added_wall() {
    let grid = |width| format!("height 1\nwidth {width}\nmap\n{}", ".".repeat(width));
    assert!(read(grid(512)).contains(".E# #"));
    assert!(read(grid(513)).ends_with("at most 512 within the outer wall"));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_file_is_refused_or_can_be_played(
        text in prop::sample::select(&SAMPLES[..]),
        (at, cut) in (any::<prop::sample::Index>(), 0..40_usize),
        patch in "[019 #.?SEGo+|é_┼,\t\n-]{0,2}",
    ) {
        let [at, end] = [0, cut].map(|more| text.floor_char_boundary(at.index(text.len()) + more));
        let damaged = format!("{}{patch}{}", &text[..at], &text[end..]);
        if let Ok(maze) = Drawing::read(damaged.as_bytes(), [None; 2], None).and_then(|it| it.maze()) {
            let is_floor = |&cell: &Cell| maze.terrain[cell] == Terrain::Floor;
            prop_assert!(is_floor(&maze.start) && is_floor(&maze.exit) && maze.start != maze.exit);
            let mut beside_floor = maze.terrain.cells().filter(is_floor).flat_map(Cell::neighbours);
            prop_assert!(beside_floor.all(|cell| maze.terrain.get(cell).is_some()));
        }
    }
}
