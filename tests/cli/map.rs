//! `mazebot map`

use serde_json::{Value, json};

use crate::harness::{Desk, reference, run, run_with_stdin};

#[test]
fn a_maze_is_drawn_with_its_route_and_what_was_assumed() {
    let shown = run_with_stdin("map -", "Level one\nXXXXX\nXS EX\nXXXXX\n").stdout;
    let expected = "    0
  0 ██████████
  1 ██S · E ██
  2 ██████████

kind      grid
size      5 by 3 cells
start     (1,1)
exit      (3,1)
shortest  2 steps
note      line 1 is skipped: `Level one`
";
    assert_eq!(shown, expected);
}

#[test]
fn a_maze_without_ends_is_drawn_so_that_they_can_be_chosen() {
    let maze = "#####\n# # #\n#####\n";
    let unmarked = run_with_stdin("map -", maze);
    unmarked.assert_failed(2, "--from X,Y and --to X,Y");
    assert!(unmarked.stdout.contains("██  ██  ██"));
    let chosen = run_with_stdin("map - --from 1,1 --to 3,1 --json", maze).json();
    assert_eq!([&chosen["exit"], &chosen["shortest"]], [&json!([3, 1]), &Value::Null]);
}

#[test]
fn a_generated_maze_is_exported_as_run_plays_it() {
    let desk = Desk::new();
    let shown = desk.json("map --rooms 5 --seed 3 --png maze.png --save-map maze.txt");
    assert_eq!([&shown["seed"], &shown["size"]], [&json!(3), &json!([11, 11])]);
    for file in ["maze.png", "maze.txt"] {
        let read = desk.json(&format!("map {file}"));
        for field in ["size", "start", "exit", "shortest"] {
            assert_eq!(read[field], shown[field], "{file}");
        }
    }
    let walked = |maze| desk.json(&format!("run --seed 3 {maze}"))["cells_walked"].take();
    assert_eq!(walked("--map maze.txt"), walked("--rooms 5"));
}

#[test]
fn run_takes_the_wall_and_tells_what_it_assumed() {
    let maze = "2 0 0\n1 1 0\n3 0 0\n";
    run_with_stdin("run --map -", maze).assert_failed(2, "`--wall 1`");
    let won = run_with_stdin("run --map - --wall 1", maze);
    assert!(won.status == 0 && won.stderr.contains("the only `2`"), "{}", won.stderr);
}

#[test]
fn a_maze_that_cannot_be_read_is_still_not_replaced_by_a_saved_map() {
    let (desk, maze) = (Desk::new(), "walls:\n- from: [0, 0]\n  to: [0, 9]\n");
    for command in ["map", "run"] {
        desk.write("mine", maze);
        desk.fails(&format!("{command} --rooms 2 --save-map mine"), 2, "--force replaces it");
        assert_eq!(desk.text("mine"), maze);
        desk.json(&format!("{command} --rooms 2 --save-map mine --force"));
        assert!(desk.text("mine").starts_with("mazebot map 1"));
    }
}

#[test]
fn flags_that_change_no_map_are_refused() {
    run("map --rooms 2 --drift 0.1").assert_failed(2, "--drift");
}

#[test]
fn a_recording_of_any_size_is_named_as_one() {
    let desk = Desk::new();
    desk.json("run --rooms 20 --seed 1 --record run.cast.zst");
    desk.fails("bench run.cast.zst", 2, "this is a recording");
}

#[test]
#[ignore = "needs MAZEBOT_REFERENCE"]
fn open_mazes_labels_json_and_pictures_have_their_shortest_routes() {
    let map =
        |file| run(&format!("map --json {}/{file}", reference("faults/more-mazes").display()));
    for (file, steps) in [
        ("open-edge-floor.txt", 7),
        ("open-first-row-shifted.txt", 16),
        ("open-row-too-long.txt", 8),
        ("last-row-dropped.txt", 5),
        ("dot-walls.txt", 10),
        ("dot-walls-bad-advice.txt", 8),
        ("side-labels.txt", 13),
        ("side-labels-refused.txt", 20),
        ("o-as-mark.txt", 10),
        ("letter-in-wall.txt", 12),
        ("one-line.json", 8),
        ("json-ends.json", 6),
        ("pale-green.png", 15),
        ("pale-green-one-gap.png", 15),
        ("emoji-green-red.txt", 10),
        ("maze.jpg", 15),
        ("caption.png", 46),
        ("white-on-transparent.png", 22),
    ] {
        assert_eq!(map(file).json()["shortest"], steps, "{file}");
    }
    assert_eq!(map("emoji-green-red.txt").json()["start"], json!([1, 3]));
    assert_eq!(map("side-labels-refused.txt").json()["start"], json!([0, 7]));
}

#[test]
#[ignore = "needs MAZEBOT_REFERENCE"]
fn the_reference_files_have_their_shortest_routes() {
    let cases = [
        ("spaced.txt", json!(6)),
        ("spaced-no-way.txt first-line-unindented.txt", Value::Null),
        ("thin-walls.png thick-cells.png wide-margin.png white-margin.png", json!(22)),
        ("grey-walls.png coloured-ends.png plain.bmp", json!(22)),
        ("binary-openings.txt binary.csv binary-2-3.csv", json!(22)),
        ("exit-f.txt wall-x.txt size-line.txt", json!(22)),
        ("binary-letters.ber percent.lay", json!(10)),
        ("route-plus.txt box-drawing.txt", json!(8)),
        ("titled-maze.txt", json!(38)),
        ("underscores.txt", json!(16)),
        ("mouse.maz", json!(28)),
    ];
    let map =
        |words: &str| run(&format!("map --json {}/{words}", reference("faults/mazes").display()));
    for (files, steps) in cases {
        for file in files.split(' ') {
            assert_eq!(map(file).json()["shortest"], steps, "{file}");
        }
    }
    assert_eq!(map("size-start-end.txt --from 1,1 --to 1,3").json()["shortest"], 6);
    map("binary-six-wide.txt").assert_failed(2, "--wall");
    assert_eq!(map("binary-six-wide.txt --wall 1 --from 0,0 --to 5,4").json()["shortest"], 15);
}
