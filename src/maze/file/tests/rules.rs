//! What is assumed of a file, and that each assumption is told.

use super::*;

/// The maze's rows on one line with its notes after them, or the fault.
fn told(bytes: impl AsRef<[u8]>, wall: Option<&str>) -> String {
    let read = Reading::of(bytes.as_ref(), Ends::default(), wall).and_then(|reading| {
        let notes = reading.notes();
        let maze = reading.maze()?.to_string();
        Ok(format!("{} {notes:?}", Vec::from_iter(maze.lines().skip(2)).join(" ")))
    });
    read.unwrap_or_else(|fault| fault.to_string())
}

#[track_caller]
fn assert_told(bytes: impl AsRef<[u8]>, maze: &str, note: &str) {
    let told = told(bytes, None);
    assert!(told.starts_with(maze) && told[maze.len()..].contains(note), "{told}");
}

#[test]
fn separators_are_not_floor() {
    for text in [
        "# # # # #\n# S # E #\n# # # # #",
        "#  # # # #\n# S #  E #\n# # # # #",
        "[[1, 1, 1, 1, 1],\n [1, 'S', 1, 'E', 1],\n [1, 1, 1, 1, 1]]",
        "-1 -1 -1 -1 -1\n-1 S -1 E -1\n-1 -1 -1 -1 -1",
    ] {
        assert_eq!(told(text, None), "##### #S#E# ##### []", "{text}");
    }
    let slipped = "# # # # #\n# S #  E #\n#   #   #\n# # # # #";
    assert!(told(slipped, None).starts_with("line 2: "));
}

#[test]
fn what_is_skipped_or_assumed_is_noted() {
    const MAZE: &str = "###### #S..E# ######";
    for (text, note) in [
        ("Level one\n######\n#S  E#\n######", "line 1 is skipped: `Level one`"),
        ("# a comment\n#\n######\n#S  E#\n######", "lines 1 to 2 are skipped"),
        ("111111\n1S00E1\n111111\n1 1\n4 1", "lines 4 to 5 are skipped: `1 1`"),
        ("######\n  #S  E#\n  ######", "line 1 lacks the indent"),
        ("######\n#S  E#\n\n######", "line 3 is blank"),
        ("######\n#S *E#\n######", "read as floor: `*`"),
        ("######\n#P  E#\n######", "the start is taken to be `P`"),
        ("%%%%%%\n%S  $%\n%%%%%%", "the exit is taken to be the only `$`"),
        ("111111\n100001\n111111", "the exit is taken to be the bottom right corner"),
    ] {
        assert_told(text, MAZE, note);
    }
    assert_told("####\n#S  \n####", "###### ###### ##S.E#", "taken to be the opening");
    assert_told("#S#\n   \n#E#", "##### ##S## #...# ##E## #####", "[]");
}

#[test]
fn digits_above_1_are_walls_or_marks_and_the_other_reading_is_named() {
    let marked = "11111\n13121\n10001\n11111";
    assert_told(marked, "##### #E#S# #...# #####", "`--wall 1,2,3` adds the other digits");
    assert!(told("11211\n10101\n10001\n11111", None).starts_with("no start or exit is marked"));
    let coloured = "11111\n10211\n10001\n11111";
    assert_told(coloured, "##### #S### #..E# #####", "with `--wall 1`, the others are floor");
    assert!(told(coloured, Some("1")).starts_with("##### #S.## #..E# #####"));
}

#[test]
fn where_the_wall_is_not_known_the_flag_is_asked_for() {
    let open = "S 0 0 0 0 0\n1 1 1 1 0 1\nE 0 0 0 0 0";
    assert!(told(open, None).ends_with("choose `--wall 0` or `--wall 1`"));
    assert!(told(open, Some("1")).contains("#S.....# #####.## #E.....#"));
    assert_eq!(told(open, Some("x")), "--wall names `x`, but the grid has only `0`, `1`, `E`, `S`");
    assert!(told("0 0 0 0 1 0\n0 0 1 0 1 0\n0 0 1 0 0 0", None).contains("--wall"));

    let mixed = "#######\n#S%%% #\n#    E#\n#######";
    assert!(told(mixed, None).ends_with("floor, with `--wall '#'`, or wall, with `--wall '#,%'`"));
    for both in ["#%", "#,%"] {
        assert!(told(mixed, Some(both)).contains("#S###.#"));
    }
}

#[test]
fn between_posts_the_middle_tells_a_wall_from_a_door() {
    let door = "+---+---+\n| S |   |\n+- -+ - +\n| G     |\n+---+---+";
    assert_told(door, "##### #S#.# #.### #E..# #####", "[]");
    let uneven = "+--+---+\n|S |   |\n+  +---+\n|    G |\n+--+---+";
    assert_told(uneven, "##### #S#.# #.### #..E# #####", "[]");
}

#[test]
fn hex_rooms_may_name_their_ends() {
    assert_told("D53\n956\nC57\n\n2,0\n0,2\nSWWS", "####### #....S# #####.#", "line 7 is skipped");
}

#[test]
fn green_and_red_mark_an_images_ends_and_other_colours_are_floor() {
    assert_told(png("####### #r#.#g# #bbbbb# #######"), "####### #E#.#S# #.....#", "blue");
}

#[test]
fn scattered_walls_keep_their_margin_and_their_pixels() {
    let ends = [[0, 0], [5, 4]].map(Some);
    let field = read_between(png("...... .##... .##... ...... ......"), ends[0], ends[1]);
    assert_eq!(field, "######## #S.....# #.##...# #.##...# #......# #.....E# ########");
}

#[test]
fn lines_that_rule_an_image_into_squares_are_not_walls() {
    let cells = ["#g###", "#...#", "###.#", "#r..#", "#####"].map(str::as_bytes);
    let pixel = |x: u32, y: u32| match x % 10 < 1 || y % 10 < 1 {
        true => colour(b'#'),
        false => colour(cells[y as usize / 10][x as usize / 10]),
    };
    let ruled = encode(&RgbImage::from_fn(51, 51, pixel), ImageFormat::Png);
    assert_told(ruled, "####### ##S#### ##...## ####.## ##E..##", "not read as walls");
}

#[test]
fn an_image_that_would_unpack_to_too_much_is_refused() {
    let wide = encode(&RgbImage::new(4097, 1), ImageFormat::Png);
    assert!(told(wide, None).starts_with("too large: an image has at most 4096 pixels a side"));
}

#[test]
fn other_files_are_named_for_what_they_are_and_resemble_no_maze() {
    let table = "frame,seconds,key\n1,0.013,w\n2,0.027,w\n3,0.044,a\n4,0.051,w\n".as_bytes();
    let prose = b"Dear reader,\nthis is not a maze at all,\nbut only a short letter.\n";
    for (file, found) in [
        (table, "no maze is found in the text that begins `frame,seconds,key`"),
        (prose, "no maze is found"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\n\n\n", "this is a JPEG image"),
        (b"\x7fELF\x02\x00\n1\n2\n", "binary data"),
    ] {
        assert!(told(file, None).starts_with(found), "{}", told(file, None));
        assert!(!MazeFile::resembles(file));
    }
    assert!(MazeFile::resembles(b"0 1 0\n0 1 0\n0 0 0"));
}
