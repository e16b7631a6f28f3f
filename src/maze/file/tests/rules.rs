//! What is assumed of a file, and that each assumption is told.

use super::*;

/// The maze's rows on one line with its notes after them, or the fault.
fn told(bytes: impl AsRef<[u8]>, wall: Option<&str>) -> String {
    let read = Drawing::read(bytes.as_ref(), [None; 2], wall)
        .and_then(|reading| Ok(format!("{} {:?}", rows_of(&reading.maze()?), reading.notes)));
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
        ",1,1,1,1,1\n,1,S,1,E,1\n,1,1,1,1,1",
        "-1 -1 -1 -1 -1\n-1 S -1 E -1\n-1 -1 -1 -1 -1",
    ] {
        assert_eq!(told(text, None), "##### #S#E# ##### []", "{text}");
    }
    let slipped = "# # # # #\n# S #  E #\n#   #   #\n# # # # #";
    assert!(told(slipped, None).starts_with("line 2: "));
}

#[test]
fn letters_that_titles_and_a_footer_share_are_not_the_grids() {
    let text = "width 17\nheight 3\nWWWWWWWWWWWWWWWWW\nWA.............BW\nWWWWWWWWWWWWWWWWW\n\n\
                Path: SSEENNW";
    let spaced = |line: &str| line.chars().map(|cell| format!("{cell} ")).collect();
    let lines = text.lines().map(|it| if it.starts_with('W') { spaced(it) } else { it.to_owned() });
    let maze = "################# #S.............E# #################";
    assert_told(lines.collect::<Vec<String>>().join("\n"), maze, "line 7 is skipped");
}

#[test]
fn what_is_skipped_or_assumed_is_noted() {
    const MAZE: &str = "###### #S..E# ######";
    for (text, note) in [
        ("Level one\n######\n#S  E#\n######", "line 1 is skipped: `Level one`"),
        ("Maze\n======\n######\n#S  E#\n######", "lines 1 to 2 are skipped"),
        ("# 7\n######\n#S  E#\n######", "line 1 is skipped"),
        ("xxxxxx\nxS  Ex\nxxxxxx", "[]"),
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
    assert_told(marked, "##### #E#S# #...# #####", "`--wall 1,2,3` adds the rest");
    assert!(told("11211\n10101\n10001\n11111", None).starts_with("no start or exit is marked"));
    let coloured = "11111\n10211\n10001\n11111";
    assert_told(coloured, "##### #S### #..E# #####", "with `--wall 1`, the others are floor");
    assert!(told(coloured, Some("1")).starts_with("##### #S.## #..E# #####"));
}

#[test]
fn where_the_wall_is_not_known_the_flag_is_asked_for() {
    let open = "S 0 0 0 0 0\n1 1 1 1 0 1\nE 0 0 0 0 0";
    assert!(told(open, None).ends_with("with `--wall 0` or `--wall 1`"));
    assert!(told(open, Some("1")).contains("#S.....# #####.## #E.....#"));
    assert_eq!(told(open, Some("x")), "--wall names `x`, but the grid has only `0`, `1`, `E`, `S`");
    assert!(told("0 0 0 0 1 0\n0 0 1 0 1 0\n0 0 1 0 0 0", None).contains("--wall"));

    let mixed = "#######\n#S%%% #\n#    E#\n#######";
    assert!(told(mixed, None).ends_with("with `--wall '#'` or `--wall '#,%'`"));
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
fn without_posts_a_blank_line_is_a_line_without_walls() {
    let drawing = " - -\n|S| |\n\n| | |\n\n|  E|\n - -";
    assert_told(drawing, "##### #S#.# #.#.# #.#.# #.#.# #..E# #####", "[]");
}

#[test]
fn the_outside_of_a_ragged_maze_is_no_opening() {
    let ragged = "####\n#  #\n#  #\n#  ######\n#      E#\n#########";
    assert!(told(ragged, None).starts_with("no start is marked"));
}

#[test]
fn a_caption_is_left_out_and_an_animation_is_refused() {
    let cells = ["#.#######", "#.......#", "#######.#", "#...#...#", "#.#...###", "#.#######"];
    let picture = RgbImage::from_fn(120, 100, |x, y| {
        let row = cells.get((y as usize).wrapping_sub(5) / 12);
        let cell = row.and_then(|row| row.as_bytes().get((x as usize).wrapping_sub(5) / 12));
        let is_letter = (85..94).contains(&y) && x > 20 && x % 7 < 3;
        Rgb(if is_letter { [110; 3] } else { colour(*cell.unwrap_or(&b'.')).0 })
    });
    let read = "########### ##S######## ##.......## ########.## ##...#...## ##.#...#### ##E";
    assert_told(encode(&picture, ImageFormat::Png), read, "from (5,5) to (112,76) are read");

    let mut gif = Vec::new();
    let frame = ::image::Frame::new(::image::RgbaImage::new(9, 9));
    ::image::codecs::gif::GifEncoder::new(&mut gif).encode_frames([frame.clone(), frame]).unwrap();
    assert!(told(gif, None).starts_with("the GIF is animated"));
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
    assert!(told(wide, None).starts_with("the PNG is too large"));
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let table = "frame,seconds,key\n1,0.013,w\n2,0.027,w\n3,0.044,a\n4,0.051,w\n".as_bytes();
    let prose = b"Dear reader,\nthis is not a maze at all,\nbut only a short letter.\n";
    let cast = include_bytes!("../../../../tests/fixtures/recording-format-1.cast");
    let dump = "\x1b[31m█\x1b[0m".repeat(LARGEST_FILE / 8);
    for (file, found) in [
        (table, "no maze is found"),
        (prose, "no maze is found in the text that begins `Dear reader,`"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "the WEBP is not supported"),
        (b"\x7fELF\x02\x00\n1\n2\n", "this is binary data"),
        (b"{\"walls\": [[0, 1], [2, 1]]}", "the JSON has no rows"),
        (cast, "this is a recording"),
        (dump.as_bytes(), "this is a recording"),
        (&vec![b'#'; LARGEST_FILE + 1], "larger than the limit of 4 MiB"),
    ] {
        assert!(told(file, None).starts_with(found), "{}", told(file, None));
    }
}

#[test]
fn without_an_outer_wall_the_spaces_at_the_edge_are_floor() {
    for (text, maze) in [
        ("S  \n## \nE  ", "##### #S..# ###.# #E..# #####"),
        (" S#\n ##\n E#", "##### #.S## #.### #.E## #####"),
        ("S,,\nX,X,\nE,,", "##### #S..# ###.# #E..# #####"),
        ("   \nS#E\n # \n###", "##### #...# #S#E# #.#.# ##### #####"),
        ("S #\n  # #\n  #E#\n  ###", "####### #S.#..# #..#.## #..#E## #..#### #######"),
    ] {
        assert_told(text, maze, "");
    }
}

#[test]
fn spaces_round_an_outer_wall_or_round_dots_are_no_floor() {
    assert_told(
        "  #####\n  S # #\n  ### #\n  E   #\n  #####",
        "####### ####### #S.#.## ####.## #E...##",
        "[]",
    );
    assert_told(" S.# \n ### \n E.. ", "##### #S.## ##### #E..# #####", "[]");
    assert_told("S #   \n###\nE #", "##### #S.## ##### #E.## #####", "[]");
}

#[test]
fn a_label_is_no_part_of_its_row_and_may_name_an_end() {
    let grid = "     #####\n     #     <- entry\n     ### #\nEXIT     #\n     #####";
    assert_told(grid, "####### ####### ##...S# ####.## #E...##", "read as labels: `<- entry`");
    let posts = "+--+--+\n|       <-- START\n+  +--+\n|       --> FINISH\n+--+--+";
    assert_told(posts, "####### ####### ##...S# ##.#### ##...E#", "`<-- START`");
}

#[test]
fn lines_that_may_be_rows_are_read_or_refused_and_never_skipped() {
    assert_told("####\nS  #\n#  #\n x# ", "###### ###### #S..## ##..## #.E#.#", "the only `x`");
    assert_told("#S##\n#  #\n  x", "###### ##S### ##..## #..E.#", "the only `x`");
    for (text, refusal) in [
        ("#####\n#S  #\nand then\n#  E#\n#####", "line 3: this is no row"),
        ("Go ## here ## now\n#####\n#S E#\n#####", "line 1: this holds walls"),
        ("####\n#SE#\n####\n\n####\n#  #\n####", "line 4: this line parts two mazes"),
        ("+--+\n|SE|\n+--+\nNext\n+--+\n|  |\n+--+", "line 6: this holds walls"),
    ] {
        assert!(told(text, None).starts_with(refusal), "{}", told(text, None));
    }
}

#[test]
fn any_symbol_may_be_the_wall() {
    assert_told(".....\n.S  .\n... .\n.E  .\n.....", "##### #S..# ###.# #E..# #####", "[]");
    assert_told("S  \n@@ \nE  ", "##### #S..# ###.# #E..# #####", "");
    let field = "#*****\n*----*\n*-****\n***-*$";
    assert!(told(field, None).ends_with("it reads as a maze with `--wall -`"));
    assert!(told("sxe\noxo\nooo", Some("x")).starts_with("##### #S#E# #.#.# #...# #####"));
    assert_told("S....\n.XX..\n....E", "####### #S....# #.##..# #....E#", "[]");
}

#[test]
fn a_flag_is_offered_only_if_it_gives_a_route() {
    let sealed = "S 0 1 0 0\n0 0 1 1 1\n1 1 1 0 0\n0 0 1 0 E";
    assert!(told(sealed, None).ends_with("does not tell the wall (found `0`, `1`)"));
    let skewed = "+---+---+\n|S |    |\n+   +   +\n|      E|\n+---+---+";
    assert!(told(skewed, None).ends_with("it reads as a maze with `--wall '+-|'`"));
    assert!(told(skewed, Some("+-|")).contains("#S.#....#"));
    assert!(told(skewed.replace("|      E", "| |  |E|"), None).ends_with("with the others"));
}

#[test]
fn between_posts_a_letter_is_a_mark_even_in_a_wall() {
    assert_told("+--+--+\n|o  x |\n+--+--+", "##### #S.E# #####", "the only `o`");
    assert_told("+--+-E+\n|     |\n+S-+--+", "####### ####E## ##...## ##S####", "[]");
}

#[test]
fn json_rows_hold_numbers_booleans_or_strings() {
    for rows in [
        "[[1,0,1],[1,0,1],[1,0,1],[1,0,1]]",
        "[[true,false,true],[true,false,true],[true,false,true],[true,false,true]]",
        r#"{"level": {"grid": ["x x", "x x", "x x", "x x"]}, "path": [[0,1,2],[1,1,2]]}"#,
        r#"[{"row": ["x","","x"]}, {"row": ["x","","x"]}, {"row": ["x","","x"]}, {"row": ["x","","x"]}]"#,
    ] {
        assert_told(rows, "##### ##S## ##.## ##.## ##E## #####", "[]");
    }
    assert_told("[[1,null,1],[1,null,1],[1,null,1]]", "##### ##S## ##.## ##E## #####", "[]");
    assert!(told(r#"{"a": ["S.E"], "b": ["E.S"]}"#, None).contains("could be the maze"));
}

#[test]
fn json_may_name_its_ends_and_is_asked_about_if_they_have_two_readings() {
    let with = |ends| format!(r#"{{{ends}, "maze": ["....", ".XX.", "...X"]}}"#);
    for ends in [
        r#""start": {"x": 1, "y": 0}, "goal": {"col": 3, "row": 1}"#,
        r#""startX": 1, "startY": 0, "end_row": 1, "end_col": 3"#,
        r#""start": [1, 0], "exit": [3, 1]"#,
        r#""start": ["1", "0"], "exit": [3.0, 1.0]"#,
        r#""entrance": [0, 1], "finish": [1, 3]"#,
    ] {
        assert_told(with(ends), "###### #.S..# #.##E# #...## ######", "[]");
    }
    let either = with(r#""start": [0, 0], "end": [1, 0]"#);
    assert!(told(&either, None).ends_with("row and column; choose --to 1,0 or --to 0,1"));
    assert_eq!(read_between(either, None, Some([0, 1])), "###### #S...# #E##.# #...## ######");
    let dead_end = r#"{"start": [0, 0], "end": [0, 2], "maze": ["...", "XX.", "..."]}"#;
    assert_told(dead_end, "##### #S..# ###.# #E..#", "the dead end (0,2), though [0, 2] could be");
}

#[test]
fn green_starts_and_red_ends_whether_pale_or_emoji() {
    assert_told(png("####### #R...G# #######"), "####### #E...S# #######", "[]");
    assert_told("⬛⬛⬛⬛⬛\n⬛🟥⬜🟢⬛\n⬛⬜⬜⬜⬛\n⬛⬛⬛⬛⬛", "##### #E.S# #...#", "[]");
}

#[test]
fn what_is_transparent_is_the_opposite_of_what_is_drawn() {
    let cells = ["#.#####", "#.....#", "#####.#", "#.....#", "#.#####"].map(str::as_bytes);
    for ink in [0, 255] {
        let picture = ::image::RgbaImage::from_fn(70, 50, |x, y| {
            let is_wall = cells[y as usize / 10][x as usize / 10] == b'#';
            ::image::Rgba([ink, ink, ink, if is_wall { 255 } else { 0 }])
        });
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, ImageFormat::Png).unwrap();
        assert_told(
            file.get_ref(),
            "######### ##S###### ##.....## ######.## ##.....## ##E######",
            "",
        );
    }
}
