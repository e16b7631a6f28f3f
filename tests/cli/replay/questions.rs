//! Where the keys went, `--csv`, `--frame`, `--set` and `--against`.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::harness::{Desk, SHORT_RUN, events};

fn rows(desk: &Desk, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(&desk.read(name)[..]).deserialize().map(Result::unwrap).collect()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn the_table_has_a_row_a_frame_with_the_keys_in_order() {
    let (desk, run) = Desk::with_a_run();
    let replay = desk.json("replay run.cast --csv frames.csv");
    assert_eq!((&replay["keys"], &replay["round_trips"]), (&run["keys"], &run["round_trips"]));
    let rows = rows(&desk, "frames.csv");
    assert_eq!(replay["frames"], rows.len());
    let sent = events(&desk.text("run.cast"), "i")[2..].concat();
    assert_eq!(rows.iter().map(|row| &*row["key"]).collect::<String>(), sent[..sent.len() - 1]);
    let first = ["frame", "x", "y", "pose_x", "heading", "batch"].map(|column| &*rows[0][column]);
    assert_eq!(first, ["1", "1", "1", "1.5", "0.0", ""]);
    assert_eq!((&*rows[1]["batch"], &*rows[1]["reason"]), ("3", "explore"));
    assert!(rows.iter().any(|row| row["reason"] == "align" && row["left"] != row["right"]));
}

#[test]
fn decisions_are_counted_tabled_and_tried_with_other_values() {
    let (desk, _) = Desk::with_a_run();
    let plain = desk.json("replay run.cast --csv frames.csv");
    let rows = rows(&desk, "frames.csv");
    let decided: Vec<_> = rows.iter().filter(|row| !row["decision"].is_empty()).collect();
    assert_eq!(plain["decisions"], json!({ "total": decided.len() }));
    let figure = |row: &HashMap<String, String>, column: &str| row[column].parse::<f64>().unwrap();
    let turns: Vec<_> =
        decided.iter().filter(|row| ["left", "right"].contains(&&*row["decision"])).collect();
    for row in &turns {
        let [left, right, lean] = ["left", "right", "lean"].map(|column| figure(row, column));
        assert!((lean - (left - right) / (left + right)).abs() < 1e-6);
        assert_eq!(row["decision"], if lean > 0.0 { "right" } else { "left" });
    }

    let within: Vec<_> = turns.iter().filter(|row| figure(row, "lean").abs() <= 0.7).collect();
    let first_changed = figure(within[0], "frame") as u64;
    assert_eq!(
        desk.json("replay run.cast --set dead_band=0.7")["decisions"],
        json!({ "total": decided.len(), "changed": within.len(), "first_changed": first_changed })
    );
    desk.fails("replay run.cast --set dead_band=0.7", 0, "--like run.cast --set dead_band=0.7");
    desk.fails("replay run.cast", 0, "mazebot replay run.cast --watch");
    desk.fails("replay run.cast", 0, "mazebot tune run.cast --out tuned.toml");
}

#[test]
fn a_screen_with_no_camera_has_no_pixel_counts() {
    let desk = Desk::new();
    desk.json("run --rooms 3 --seed 1 --size 19x14 --record run.cast");
    desk.json("replay run.cast --csv frames.csv");
    let row = &rows(&desk, "frames.csv")[5];
    assert_eq!(["left", "right", "lean"].map(|column| &*row[column]), [""; 3]);
}

#[test]
fn an_atlas_is_not_advised_to_one_who_has_it() {
    let desk = Desk::new();
    desk.write("run.cast", include_bytes!("../../../recordings/default.cast.zst"));
    let advice = |flags: &str| desk.json(&format!("replay {flags}"))["verdict"]["command"].take();
    assert_eq!(advice("run.cast"), "mazebot replay run.cast --atlas atlas");
    assert_eq!(advice("run.cast --atlas atlas"), json!(null));
}

#[test]
fn a_dead_end_is_found_with_its_frames_and_the_waste_adds_up() {
    let desk = Desk::new();
    // The branch nearest the exit runs out beyond the GPS box's reach.
    let corridor = |ends: &str| format!("#{}{ends}\n", ".".repeat(30));
    let walls = |first: &str, last: &str| format!("#{first}{}{last}#\n", "#".repeat(29));
    let maze = [
        walls("#", "#"),
        corridor("##").replacen('.', "S", 1),
        walls(".", "#"),
        corridor(".#"),
        walls("#", "E"),
        walls("#", "#"),
    ];
    desk.write("maze.txt", maze.concat());
    desk.json("run --classic --map maze.txt --record run.cast");
    let replay = desk.json("replay run.cast --csv frames.csv");
    let (detour, rows) = (&replay["detours"][0], rows(&desk, "frames.csv"));
    let x = |frame: u64| &*rows[frame as usize - 1]["x"];
    let (first, last) = (number(&detour["first_frame"]), number(&detour["last_frame"]));
    assert_eq!(
        (&detour["from"], [first - 1, first, last - 1, last].map(x)),
        (&json!([1, 1]), ["1", "2", "2", "1"])
    );
    assert_eq!(replay["waste"]["wrong_branches"], last - first);
    // The GPS box shows six cells to the east, and the corridor's end is at 31.
    let dead = number(&detour["dead_frame"]);
    assert_eq!([dead - 1, dead].map(x), ["24", "25"]);
    let parts: u64 = replay["waste"].as_object().unwrap().values().map(number).sum();
    assert_eq!(replay["wasted_keys"], parts);
    let best = number(&replay["keys"]) - parts;
    assert!((125..150).contains(&best), "33 cells and two turns take {best} keys");
    desk.fails("replay run.cast", 0, &format!("Detour from (1,1): frames {first} to {last}"));
}

#[test]
fn bumps_and_recoveries_are_told_apart() {
    let desk = Desk::new();
    desk.json("run --classic --rooms 7 --seed 1 --drift 0.2 --record run.cast");
    let waste = desk.json("replay run.cast")["waste"].take();
    assert!(number(&waste["bumps"]) > 0 && number(&waste["recovery"]) > 0, "{waste}");
}

#[test]
fn what_a_raw_dump_cannot_tell_is_null() {
    let (desk, _) = Desk::with_a_run();
    desk.write("dump", events(&desk.text("run.cast"), "o").concat());
    let (dump, ours) = (desk.json("replay dump --csv frames.csv"), desk.json("replay run.cast"));
    for field in ["keys", "round_trips", "seconds", "recoveries", "waste", "decisions"] {
        assert!(dump[field].is_null() && !ours[field].is_null(), "{field}");
    }
    // A link that holds nothing up has no rate.
    for (part, unknown) in [("link", 1), ("time", 0)] {
        let nulls =
            |run: &Value| run[part].as_object().unwrap().values().filter(|it| it.is_null()).count();
        assert_eq!((nulls(&dump), nulls(&ours)), (dump[part].as_object().unwrap().len(), unknown));
    }
    let row = &rows(&desk, "frames.csv")[9];
    assert_eq!(["seconds", "key", "batch", "reason"].map(|column| &*row[column]), [""; 4]);
}

#[test]
fn a_run_as_of_a_frame_is_the_run_that_was_cut_off_there() {
    let (desk, _) = Desk::with_a_run();
    let raw = events(&desk.text("run.cast"), "o").concat();
    desk.write("cut", &raw[..raw.match_indices("\x1b[2J").nth(100).unwrap().0]);
    let cut = desk.json("replay cut --save-map cut.txt");
    let early = desk.json("replay run.cast --frame 100 --save-map early.txt --png early.png");
    for field in ["outcome", "flag", "frames", "position", "cells_known", "cells_walked"] {
        assert_eq!(early[field], cut[field], "{field}");
    }
    assert_eq!((&early["keys"], desk.text("early.txt")), (&99.into(), desk.text("cut.txt")));
    desk.fails("replay run.cast --frame 100 --html early.html", 0, "Outcome: as of frame 100.");
    let page = desk.text("early.html");
    assert!(page.contains("as of frame 100") && !page.contains("unfinished"));
    desk.json("replay run.cast --png whole.png");
    assert!(desk.read("early.png") != desk.read("whole.png"));
}

#[test]
fn two_runs_part_at_the_first_key_that_differs() {
    let (desk, _) = Desk::with_a_run();
    desk.write("seven.toml", "presses_per_turn = 7");
    let other = desk.json(&format!("{SHORT_RUN} --params seven.toml --record other.cast"));
    let [a, b] = ["run.cast", "other.cast"].map(|name| events(&desk.text(name), "i")[2..].concat());
    let same_keys = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let both = desk.json("replay run.cast --against other.cast --png both.png");
    assert_eq!(
        (&both["parting_frame"], &both["against"]["keys"]),
        (&(same_keys + 2).into(), &other["keys"])
    );
    let picture = image::load_from_memory(&desk.read("both.png")).unwrap().into_rgb8();
    for trail in [[255, 200, 70], [70, 215, 240]] {
        assert!(picture.pixels().filter(|pixel| pixel.0 == trail).count() > 5000);
    }
    assert!(
        desk.run("replay run.cast --against run.cast")
            .stdout
            .ends_with("the same in every frame.\n")
    );
    desk.fails("replay run.cast --against seven.toml", 2, "seven.toml: found text");
}

#[test]
fn a_comparison_claims_no_more_than_it_has_seen() {
    let (desk, _) = Desk::with_a_run();
    desk.json("run --classic --rooms 7 --seed 2 --record elsewhere.cast");
    let both = desk.json("replay run.cast --against elsewhere.cast --png both.png");
    desk.json("replay run.cast --png alone.png");
    assert!(both["same_maze"] == false && desk.read("both.png") == desk.read("alone.png"));
    let said = |flags| desk.run(&format!("replay run.cast --against {flags}")).stdout;
    assert!(said("elsewhere.cast").contains("The runs are in different mazes"));
    assert!(said("run.cast --frame 9").ends_with("The runs are the same up to frame 9.\n"));
    assert_eq!(desk.json("replay run.cast --against run.cast")["same_maze"], true);
}

#[test]
fn a_comparison_gives_a_known_zero_as_a_figure() {
    let desk = Desk::new();
    desk.json("run --rooms 20 --seed 2 --record run.cast");
    let table = desk.run("replay run.cast --against run.cast").stdout;
    let row = table.lines().find_map(|row| row.strip_prefix("  the link")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>(), ["0", "0"]);
}

#[test]
fn one_frame_is_singular() {
    let (desk, _) = Desk::with_a_run();
    assert!(desk.run("replay run.cast --frame 1").stderr.contains(" 1 frame, "));
}

#[test]
fn a_run_points_out_a_costly_link_with_a_command_that_works() {
    let desk = Desk::new();
    let run = "run --rooms 15 --seed 1 --record run.cast --force";
    assert_eq!(desk.run(run).stderr.lines().count(), 1);
    let said = desk.run(&format!("{run} --lose-keys 0.3")).stderr;
    let verdict = desk.json("replay run.cast")["verdict"].take();
    let [text, command] = ["text", "command"].map(|field| verdict[field].as_str().unwrap());
    assert!(
        verdict["cause"] == "lost-keys" && said.ends_with(&format!("{text}\n  {command}\n")),
        "{said}"
    );
    desk.json(&(command.replace("mazebot ", "") + " --trials 1 --rooms 2"));
    desk.json(&format!("{run} --params tuned.toml"));
}
