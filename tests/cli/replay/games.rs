//! Several games in one file.

use serde_json::json;

use crate::harness::{Desk, events, run_with_stdin};

/// A desk with the casts `lost`, `won` and `other`, which is won too, and each one's frames.
fn desk() -> (Desk, [u64; 3]) {
    let desk = Desk::new();
    desk.write("sealed.txt", "#######\n#S..#E#\n#######");
    desk.run("run --map sealed.txt --record lost");
    desk.json("run --rooms 3 --seed 1 --record won");
    desk.json("run --rooms 4 --seed 2 --record other");
    let frames =
        ["lost", "won", "other"].map(|name| output(&desk, name).matches("\x1b[2J").count());
    (desk, frames.map(|count| count as u64))
}

fn output(desk: &Desk, name: &str) -> String {
    events(&desk.text(name), "o").concat()
}

/// A record a line, a millisecond apart, the first at `start` seconds.
fn ttyrec(start: u32, output: &str) -> Vec<u8> {
    let record = |(n, line): (u32, &str)| {
        let heading = [start + n / 1000, n % 1000 * 1000, line.len() as u32].map(u32::to_le_bytes);
        [heading.as_flattened(), line.as_bytes()].concat()
    };
    (0..).zip(output.split_inclusive('\n')).flat_map(record).collect()
}

#[test]
fn games_are_told_apart_in_every_format() {
    let (desk, frames) = desk();
    let names = ["lost", "won", "other"];
    let outputs = names.map(|name| output(&desk, name));
    let each = |make: &dyn Fn(&String) -> String| outputs.iter().map(make).collect::<String>();
    let by_three = |output: &String| -> String {
        let event =
            |piece: &[char]| format!("{}\n", json!([0, "o", piece.iter().collect::<String>()]));
        output.chars().collect::<Vec<_>>().chunks(3).map(event).collect()
    };
    let script = |output: &String| {
        format!(
            "Script started on 12:00:00\n{}\nScript done on 12:01:00\n",
            output.replace('\n', "\r\n")
        )
    };
    let files: [Vec<u8>; 6] = [
        names.map(|name| desk.read(name)).concat(),
        outputs.concat().into(),
        each(&script).into(),
        format!("{{\"version\":3}}\n{}", each(&by_three)).into(),
        each(&|output| json!({ "version": 1, "stdout": [[0, output]] }).to_string()).into(),
        [900, 500, 700].into_iter().zip(&outputs).flat_map(|(at, it)| ttyrec(at, it)).collect(),
    ];
    for file in files {
        desk.write("joined", file);
        let usual = desk.json("replay joined");
        let format = &usual["format"];
        assert_eq!((&usual["games"], &usual["game"]), (&3.into(), &2.into()), "{format}");
        for ((number, name), frames) in (1..).zip(names).zip(frames) {
            let game = desk.json(&format!("replay joined --game {number}"));
            let flag = &desk.json(&format!("replay {name}"))["flag"];
            assert_eq!((&game["frames"], &game["flag"]), (&frames.into(), flag), "{format}");
            assert!(game["seconds"].as_f64() < Some(20.0), "{game}");
            assert_eq!(game["warnings"], json!([]), "{format}");
        }
    }
    desk.fails("replay joined", 0, "The file holds 3 games. This is game 2;");
    desk.fails("replay joined --game 4", 2, "there is no game 4: the file holds 3 games");
}

#[test]
fn only_the_chosen_game_is_verified_exported_and_compared() {
    let (desk, [_, frames, _]) = desk();
    let cut = desk.text("other");
    let joined = [&cut[..cut.len() / 2], &desk.text("won"), &desk.text("lost")].concat();
    desk.write("joined", &joined);
    let replay = desk.json("replay joined --verify --csv frames.csv");
    assert_eq!((&replay["game"], &replay["verified"]), (&2.into(), &true.into()));
    assert_eq!(desk.text("frames.csv").lines().count() as u64, 1 + frames);
    assert!(desk.run("replay won --against joined").stdout.ends_with("same in every frame.\n"));
    assert_eq!(run_with_stdin("replay - --json", joined).json()["frames"], frames);
}

#[test]
fn with_no_win_the_last_game_is_taken_with_the_cause_that_its_run_gave() {
    let (desk, _) = desk();
    desk.write("joined", [desk.text("lost"), desk.text("lost")].concat());
    let (replay, live) =
        (desk.json("replay joined"), desk.run("run --map sealed.txt --json").json());
    assert_eq!((&replay["game"], &replay["reason"]), (&2.into(), &live["reason"]));
    assert!(replay["verdict"]["text"].as_str().unwrap().contains("no route to the exit"));
}

#[test]
fn a_game_without_its_handshake_may_follow_a_win() {
    let (desk, [.., frames]) = desk();
    let other = output(&desk, "other");
    desk.write("joined", output(&desk, "won") + &other[other.find("\x1b[2J").unwrap()..]);
    assert_eq!(desk.json("replay joined --game 2")["frames"], frames);
}

#[test]
fn the_next_banner_is_no_flag() {
    let (desk, _) = desk();
    let won = output(&desk, "won");
    desk.write("joined", [&won[..won.find("MAZEBOT{").unwrap()], &won].concat());
    let first = desk.json("replay joined");
    assert_eq!((&first["outcome"], &first["flag"]), (&"won".into(), &json!(null)));
}

#[test]
fn joined_games_of_the_reaper_are_audited_one_at_a_time() {
    let desk = Desk::new();
    let flags =
        [1, 2].map(|n| desk.json(&format!("reaper run --seed {n} --record {n}"))["flag"].take());
    desk.write("joined", [desk.read("1"), desk.read("2")].concat());
    assert_eq!(desk.json("replay joined --verify")["flag"], flags[0]);
    let second = desk.json("replay joined --game 2 --verify");
    assert_eq!((&second["flag"], &second["games"]), (&flags[1], &2.into()));
}
