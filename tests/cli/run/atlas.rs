//! `--atlas` and `--save-map`.

use std::fs;

use crate::harness::Desk;

const RUN: &str = "run --rooms 14 --family backtracker --seed 1";
const PICTURE: &str = "*********\n*S  *   *\n*** * * *\n*     *E*\n*********\n";

fn entries(desk: &Desk) -> Vec<String> {
    let names = fs::read_dir(desk.path("atlas")).unwrap().map(|item| item.unwrap().file_name());
    let mut names = Vec::from_iter(names.map(|name| name.into_string().unwrap()));
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

fn with_entries(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.path("atlas")).unwrap();
    files.iter().for_each(|(name, text)| desk.write(&format!("atlas/{name}"), text));
    desk
}

#[test]
fn a_second_run_is_recognised_and_verifies_without_the_atlas() {
    let desk = Desk::new();
    let first = desk.json(&format!("{RUN} --atlas atlas"));
    let second = desk.json(&format!("{RUN} --atlas atlas --record run.cast"));
    assert!(first["recognised"].is_null() && second["recognised"] == "maze-0001.txt");
    assert!(second["round_trips"].as_u64() < first["round_trips"].as_u64());
    assert_eq!(entries(&desk), ["maze-0001.txt"]);
    fs::remove_dir_all(desk.path("atlas")).unwrap();
    assert_eq!(desk.json("replay run.cast --verify")["keys_matched"], second["keys"]);
}

#[cfg(unix)]
#[test]
fn a_run_verifies_whatever_its_entry_is_named() {
    for name in ["two\nlines", "ends\n", "a\nmazebot map 1\n"] {
        let desk = with_entries(&[]);
        desk.json(&format!("{RUN} --save-map map.txt"));
        fs::rename(desk.path("map.txt"), desk.path("atlas").join(name)).unwrap();
        let run = desk.json(&format!("{RUN} --atlas atlas --record run.cast"));
        assert_eq!(run["recognised"], name);
        assert_eq!(desk.json("replay run.cast --verify")["keys_matched"], run["keys"]);
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_waits_for_the_lock_saves_its_files_and_can_be_terminated() {
    let desk = with_entries(&[]);
    let lock = fs::File::create(desk.path("atlas/.lock")).unwrap();
    lock.lock().unwrap();
    let mut command = desk.command(&format!("{RUN} -q --atlas atlas --save-map map.txt"));
    let mut run = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    let map = desk.path("map.txt");
    let status = crate::harness::in_time(move || {
        while !map.exists() {
            std::thread::yield_now();
        }
        crate::harness::signal(&run, rustix::process::Signal::TERM);
        run.wait().unwrap()
    });
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&status), Some(15));
}

#[test]
fn a_run_and_its_replay_keep_the_same_map_which_can_be_played() {
    let desk = Desk::new();
    desk.json(&format!("{RUN} --record run.cast --save-map live.txt"));
    desk.json("replay run.cast --save-map replayed.txt --atlas atlas");
    assert_eq!(desk.text("replayed.txt"), desk.text("live.txt"));
    assert_eq!(desk.text("atlas/maze-0001.txt"), desk.text("live.txt"));
    assert_eq!(desk.json("run --map live.txt")["position"], serde_json::json!([27, 27]));
}

#[test]
fn a_lost_run_is_kept_and_its_entry_grows() {
    let desk = Desk::new();
    desk.json(&format!("{RUN} --record run.cast"));
    let cast = desk.read("run.cast");
    desk.write("cut.cast", &cast[..cast.len() / 3]);
    desk.json("replay cut.cast --atlas atlas");
    let floor = || desk.text("atlas/maze-0001.txt").matches('.').count();
    let before = floor();
    desk.json(&format!("{RUN} --atlas atlas"));
    assert!(floor() > before);

    desk.write("walled.txt", PICTURE.replace("* * *\n", "* ***\n"));
    desk.fails("run --map walled.txt --atlas atlas", 1, "no-route");
    assert_eq!(entries(&desk), ["maze-0001.txt", "maze-0002.txt"]);
}

#[test]
fn any_maze_file_is_an_entry_and_a_damaged_one_is_skipped_and_left_alone() {
    let damaged = "mazebot map 1\nsize 3x3\n###\n";
    let desk = with_entries(&[("mine", PICTURE), ("maze-0001.txt", damaged)]);
    let ended = desk.run("run --map atlas/mine --atlas atlas --json");
    assert_eq!(ended.json()["recognised"], "mine");
    assert!(ended.stderr.contains("maze-0001.txt: line 3: 1 rows of 3"), "{}", ended.stderr);
    desk.json(&format!("{RUN} --atlas atlas"));
    assert_eq!(entries(&desk), ["maze-0001.txt", "maze-0002.txt", "mine"]);
    assert_eq!([desk.text("atlas/maze-0001.txt"), desk.text("atlas/mine")], [damaged, PICTURE]);
}

#[test]
fn an_entry_of_version_1_is_recognised_and_does_not_grow_by_being_played() {
    let saved = include_str!("../../fixtures/map-v1.txt");
    let desk = with_entries(&[("old.txt", saved)]);
    assert_eq!(desk.json("run --map atlas/old.txt --atlas atlas")["recognised"], "old.txt");
    assert_eq!(desk.text("atlas/old.txt"), saved);
}

#[test]
fn runs_that_share_a_folder_leave_one_entry_a_maze() {
    let desk = Desk::new();
    std::thread::scope(|scope| {
        for seed in [1, 2, 3, 1, 2, 3] {
            let (desk, run) = (&desk, format!("run --rooms 8 --seed {seed} --atlas atlas"));
            scope.spawn(move || desk.json(&run));
        }
    });
    assert_eq!(entries(&desk), ["maze-0001.txt", "maze-0002.txt", "maze-0003.txt"]);
}

#[test]
fn bench_only_reads() {
    let desk = Desk::new();
    let bench = "bench --rooms 14 --family backtracker --seed 1 --mazes 2";
    desk.fails(&format!("{bench} --atlas atlas"), 2, "atlas: ");
    desk.json(&format!("{RUN} --atlas atlas"));
    let trips = |flags| desk.json(&format!("{bench} {flags}"))["mean_round_trips"].as_f64();
    assert!(trips("--atlas atlas") < trips(""));
    assert_eq!(entries(&desk), ["maze-0001.txt"]);
}
