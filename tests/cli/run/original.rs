//! `--original`, with a script in the original program's place.

use std::fs;

use crate::harness::{Desk, Server, events, finish, mazebot};

/// A desk with a challenge in `it's here`, whose program replays a short run and then fetches its
/// flag as the original does. Like a file from an archive, it has no permission to run.
fn desk_with_a_challenge() -> (Desk, std::path::PathBuf) {
    let desk = Desk::new();
    desk.json("run --rooms 3 --seed 0 --record run.cast");
    let said = events(&desk.text("run.cast"), "o").concat();
    let files = desk.path("it's here/files");
    fs::create_dir_all(files.join("maps")).unwrap();
    fs::write(files.join("maps/0.map"), &said[..said.rfind("MAZEBOT{").unwrap()]).unwrap();
    fs::write(files.join("flag.txt"), "AOTW{from_the_folder}\n").unwrap();
    let program = "#!/bin/sh\ntail -n +1 maps/0.map; cat /home/ctf/flag.txt; sleep 1";
    fs::write(files.join("maze"), program).unwrap();
    (desk, files)
}

#[test]
fn the_flag_comes_from_the_folder_and_nothing_is_written_there() {
    let (_desk, files) = desk_with_a_challenge();
    for folder in [&files, files.parent().unwrap()] {
        let run = finish(mazebot("run --original").arg(folder));
        assert_eq!((run.status, &*run.stdout), (0, "AOTW{from_the_folder}\n"), "{}", run.stderr);
    }
    assert_eq!(fs::read_dir(&files).unwrap().count(), 3);
}

#[test]
fn the_original_is_hosted_for_each_client_in_turn() {
    let (desk, files) = desk_with_a_challenge();
    fs::rename(files, desk.path("files")).unwrap();
    let mut server = Server::talkative(&format!("maze --original {}", desk.path("").display()));
    for _ in 0..2 {
        assert_eq!(desk.json(&format!("run {}", server.address))["flag"], "AOTW{from_the_folder}");
        server.await_remark("escaped after");
    }
}

/// An empty hall of the original's size, whose walls have that `colour`, with one `pillar` in it.
fn hall(colour: char, pillar: usize) -> String {
    let is_wall = |x, y| x % 82 == 0 || y % 82 == 0 || (x, y) == (pillar, 5);
    let row = |y| (0..83).map(move |x| if is_wall(x, y) { colour } else { '0' }).chain(['\n']);
    (0..83).flat_map(row).collect()
}

/// Adds the challenge `halls`, with two layouts in three maps. Its program notes the map that it
/// finds in `loaded`, and then does what the other challenge's does.
fn add_halls(desk: &Desk, files: &std::path::Path) {
    fs::create_dir_all(desk.path("halls/maps")).unwrap();
    for (name, map) in [("10", hall('2', 7)), ("9", hall('3', 7)), ("11", hall('2', 8))] {
        desk.write(&format!("halls/maps/{name}.map"), map);
    }
    fs::copy(files.join("maps/0.map"), desk.path("said")).unwrap();
    let [loaded, said] = ["loaded", "said"].map(|name| desk.path(name).display().to_string());
    let program = format!("tail -n +1 maps/8191.map >>{loaded}; tail -n +1 {said}; echo FLAG");
    desk.write("halls/maze", format!("#!/bin/sh\n{program}; sleep 1"));
}

#[test]
fn a_chosen_layout_is_the_one_that_the_program_loads() {
    let (desk, files) = desk_with_a_challenge();
    add_halls(&desk, &files);
    desk.write("mine.map", format!("\u{feff}{}", hall('4', 9).replace('\n', "\r\n")));
    assert_eq!(desk.json("run --original halls --map mine.map")["flag"], "FLAG");
    assert_eq!(desk.text("loaded"), hall('4', 9));
    desk.write("small.map", "1111\n1001\n1101\n1111");
    desk.fails("run --original halls --map small.map", 2, "the original plays only 83 by 83");
}

#[test]
fn a_bench_plays_each_layout_once_and_says_when_the_program_fails() {
    let (desk, files) = desk_with_a_challenge();
    add_halls(&desk, &files);
    let json = desk.json("bench --original halls");
    let names = Vec::from_iter(json["results"].as_array().unwrap().iter().map(|row| &row["maze"]));
    assert_eq!(names, ["halls/maps/9.map", "halls/maps/11.map"]);
    assert_eq!(desk.text("loaded").len(), 2 * hall('2', 7).len());
    desk.fails("bench --original halls --drift 0.1", 2, "built-in maze");

    desk.write("halls/maze", "#!/bin/sh\necho no such luck >&2");
    let broken = desk.run("bench --original halls");
    assert!(broken.status == 1 && broken.stdout.contains("the original ended: no such luck"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_starts_after_the_binary_has_been_removed() {
    let (desk, files) = desk_with_a_challenge();
    // Unlike a copy, a link is never open for writing while another test forks.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = folder.path().join("mazebot");
    fs::hard_link(crate::harness::BINARY, &binary).unwrap();
    let mut command = std::process::Command::new(binary);
    command.args(["serve", "maze", "-q", "--original"]).arg(files);
    let server = Server::of(&mut command);
    drop(folder);
    assert_eq!(desk.json(&format!("run {}", server.address))["flag"], "AOTW{from_the_folder}");
}

#[test]
fn a_folder_that_is_not_the_challenge_s_is_refused() {
    let (desk, files) = desk_with_a_challenge();
    desk.fails("run --original .", 2, "holds neither `maze` nor `files/maze`");
    desk.fails("serve maze --original missing", 2, "missing: ");
    desk.fails("run --original . 127.0.0.1:1", 2, "cannot be used with");
    finish(mazebot("run --drift 0.1 --original").arg(&files)).assert_failed(2, "built-in maze");
    fs::remove_dir_all(files.join("maps")).unwrap();
    finish(mazebot("run --original").arg(&files)).assert_failed(2, "lacks the `maps` folder");
}
