//! `--verify`

use crate::harness::{Desk, events};

#[test]
fn each_bot_reproduces_its_own_run() {
    let desk = Desk::new();
    for flags in ["", "--classic", "--pilot drunk", "--drift 0.2", "--size 19x14 --lose-keys 0.1"] {
        let run = desk.json(&format!("run --rooms 6 --seed 2 {flags} --record run.zst --force"));
        let replay = desk.json("replay run.zst --verify");
        assert_eq!((&replay["verified"], &replay["keys_matched"]), (&true.into(), &run["keys"]));
    }
}

#[test]
fn a_run_with_dropped_and_doubled_keys_verifies() {
    let desk = Desk::new();
    let run =
        desk.json("run --rooms 5 --seed 2 --drop-keys 0.1 --repeat-keys 0.02 --record run.cast");
    assert!(events(&desk.text("run.cast"), "m").contains(&"quiet".to_owned()));
    let replay = desk.json("replay run.cast --verify");
    assert_eq!((&replay["verified"], &replay["keys_matched"]), (&true.into(), &run["keys"]));
}

#[test]
fn a_run_on_a_far_link_verifies_by_its_recorded_prices() {
    let desk = Desk::new();
    desk.json("bench --rtt-ms 100 --rooms 12 --mazes 1 --seed 1 --record runs");
    let cast = zstd::decode_all(&desk.read("runs/seed-1.cast.zst")[..]).unwrap();
    let cast = String::from_utf8(cast).unwrap();
    assert!(cast.contains("\"price: ") && cast.contains("\"blind: "));
    assert_eq!(desk.json("replay runs/seed-1.cast.zst --verify")["verified"], true);
    desk.write("unpriced.cast", cast.replace("\"price: ", "\"chapter "));
    desk.fails("replay unpriced.cast --verify", 1, "differs");
}

#[test]
fn a_bot_that_tracks_no_pose_until_its_gps_fails_verifies() {
    let desk = Desk::new();
    let flags = "--classic --rooms 10 --seed 1 --size 40x30 --drift 0.1 --jam-gps-after 60";
    desk.json(&format!("run {flags} --record run.cast"));
    assert_eq!(desk.json("replay run.cast --verify")["verified"], true);
}

#[test]
fn the_first_key_that_differs_is_named() {
    let (desk, _) = Desk::with_a_run();
    let mut lines: Vec<_> = desk.text("run.cast").lines().map(str::to_owned).collect();
    let batches = events(&desk.text("run.cast"), "i");
    let fifth_batch = lines.iter_mut().filter(|line| line.contains(r#","i","#)).nth(4).unwrap();
    *fifth_batch = format!(r#"[0,"i","{}x"]"#, &batches[4][..1]);
    desk.write("edited.cast", lines.join("\n"));
    // The first two batches are the screen's width and height.
    let key = batches[2].len() + batches[3].len() + 2;
    desk.fails("replay edited.cast --verify", 1, &format!("key {key}, chosen at"));
    desk.fails("replay edited.cast --verify", 1, "the recording has 'x'");
    assert_eq!(desk.json("replay edited.cast")["outcome"], "won");
}

#[test]
fn a_recording_without_its_keys_does_not_pass() {
    let (desk, _) = Desk::with_a_run();
    let cast = desk.text("run.cast");
    desk.write("mute.cast", cast.replace(r#","i","#, r#","?","#));
    desk.fails("replay mute.cast --verify", 1, "the recording has nothing more");
}

#[test]
fn other_parameters_show_where_they_would_first_act_differently() {
    let (desk, _) = Desk::with_a_run();
    desk.write("same.toml", "presses_per_cell = 4");
    desk.write("other.toml", "presses_per_cell = 5");
    assert_eq!(desk.json("replay run.cast --verify --params same.toml")["verified"], true);
    let difference = "chosen at (1,1), differs: the recording has nothing more, the bot sends 'w'";
    desk.fails("replay run.cast --verify --params other.toml", 1, difference);
}

#[test]
fn a_recording_opens_even_if_its_settings_no_longer_fit() {
    let (desk, run) = Desk::with_a_run();
    desk.write("old.cast", desk.text("run.cast").replacen("\"drunk\"", "\"retired\"", 1));
    assert_eq!(desk.json("replay old.cast --png map.png")["flag"], run["flag"]);
    desk.fails("replay old.cast --verify", 2, "do not fit this bot: unknown variant `retired`");
}
