//! `mazebot bench`

use serde_json::json;

use crate::harness::{Desk, finish, mazebot, reference, run};

#[test]
fn the_same_seed_gives_the_same_figures_on_any_number_of_cores() {
    let [one, two] = ["1", "3"].map(|threads| {
        let mut command = mazebot("bench --mazes 6 --rooms 4 --drift 0.1 --seed 5 --json");
        let mut json = finish(command.env("RAYON_NUM_THREADS", threads)).json();
        json["seconds"].take();
        json
    });
    assert_eq!(one, two);
    assert_eq!((&one["runs"], &one["won"]), (&6.into(), &6.into()));
}

#[test]
fn a_bench_of_one_maze_is_that_run() {
    let bench = run("bench --mazes 1 --rooms 9 --seed 8 --json").json();
    let run = run("run --rooms 9 --seed 8 --json").json();
    for field in ["keys", "round_trips", "cells_walked"] {
        assert_eq!(bench[format!("mean_{field}")].as_f64(), run[field].as_f64(), "{field}");
    }
}

#[test]
fn classic_stands_beside_the_default_and_needs_more_keys() {
    let json = run("bench --classic --mazes 4 --rooms 6 --json").json();
    assert!(
        json["mean_keys"].as_f64().unwrap() > 1.3 * json["default"]["mean_keys"].as_f64().unwrap()
    );
    let table = run("bench --classic --mazes 4 --rooms 2").stdout;
    assert_eq!(table.matches("4 of 4").count(), 2, "{table}");
    assert!(table.contains("classic against default") && table.contains("% to +"), "{table}");
    assert!(table.contains("better   worse   tied"), "{table}");
}

#[test]
fn a_bot_ties_with_itself_and_a_worse_one_has_an_interval_above_zero() {
    let desk = Desk::new();
    desk.write("same.toml", "");
    let mut bench = desk.command("bench --pilot drunk --mazes 4 --rooms 4 --json");
    let json = finish(bench.args(["--against", "--pilot drunk --params same.toml"])).json();
    let tie = json!({ "change": 0.0, "interval": [0.0, 0.0], "won": 0, "lost": 0, "tied": 4 });
    assert_eq!(
        (&json["comparison"]["keys"], &json["against"]["results"]),
        (&tie, &json["results"])
    );

    let worse = &desk.json("bench --explorer tremaux --mazes 12 --rooms 10")["comparison"];
    for figure in ["link_seconds", "round_trips"] {
        assert!(worse[figure]["interval"][0].as_f64().unwrap() > 0.0, "{worse}");
    }
    assert!(desk.json("bench --mazes 1 --rooms 2").get("comparison").is_none());
    desk.fails("bench --against --rooms", 2, "expected a bot's flags");
    desk.fails("bench --against --params=same.toml --csv same.toml", 2, "is also an input");
}

#[test]
fn the_map_known_figure_follows_the_stride() {
    let desk = Desk::new();
    desk.write("corridor.txt", format!("{0}\n#S{1}E#\n{0}", "#".repeat(44), ".".repeat(40)));
    for step in [0.1, 0.4] {
        let ratio = &desk.json(&format!("bench corridor.txt --step {step}"))["ratio_to_map_known"];
        assert!((0.95..1.4).contains(&ratio.as_f64().unwrap()), "{step}: {ratio}");
    }
}

#[test]
fn a_loss_has_its_reason_in_the_table_the_json_and_the_csv() {
    let desk = Desk::new();
    desk.write("sealed.txt", "#####\n#S#E#\n#####");
    let reason = "there is no route to the exit";
    let table = desk.run("bench sealed.txt --csv rows.csv").stdout;
    assert!(table.contains(&format!("default lost 1: {reason}\n  sealed.txt at (1,1)")), "{table}");
    assert!(desk.text("rows.csv").contains(&format!("\"{reason}, at (1,1)\"")));
    let json = desk.run("bench sealed.txt --json").json();
    assert_eq!(json["results"][0]["reason"], format!("{reason}, at (1,1)"));
}

#[test]
fn inexact_moves_cost_a_bounded_multiple_of_exact_ones() {
    let cost = |flaws: &str| {
        let json = run(&format!("bench --mazes 6 --rooms 12 --json {flaws}")).json();
        assert_eq!(json["won"], 6, "{flaws}");
        ["mean_keys", "mean_round_trips"].map(|figure| json[figure].as_f64().unwrap())
    };
    let exact = cost("");
    for (flaws, most) in [
        ("--lose-keys 0.05", [1.6, 3.6]),
        ("--drift 0.1", [1.5, 2.7]),
        ("--drift 0.3", [1.8, 4.5]),
        ("--step 0.2 --turn 0.3", [1.3, 1.4]),
    ] {
        let flawed = cost(flaws);
        let ratios = [flawed[0] / exact[0], flawed[1] / exact[1]];
        assert!(ratios[0] <= most[0] && ratios[1] <= most[1], "{flaws}: {ratios:?}");
    }
    assert!(cost("--drift 0.2 --size 19x14")[0] > exact[0]);
}

#[test]
fn the_csv_has_the_rows_of_the_json_and_no_formula() {
    let desk = Desk::new();
    desk.write("=a,b.map", "1111\n1001\n1101\n1111");
    let row = &desk.json("bench =a,b.map --seed 3 --csv rows.csv")["results"][0];
    assert_eq!((&row["maze"], &row["won"]), (&"=a,b.map".into(), &true.into()));
    let heading =
        "maze,seed,won,keys,round_trips,cells_walked,bytes_received,link_seconds,reason,recording";
    let seconds = &row["link_seconds"];
    let (keys, trips, bytes) = (&row["keys"], &row["round_trips"], &row["bytes_received"]);
    assert_eq!(
        desk.text("rows.csv"),
        format!("{heading}\n\"./=a,b.map\",3,true,{keys},{trips},2,{bytes},{seconds},,\n")
    );
    desk.fails("bench =a,b.map --csv =a,b.map", 2, "is also an input");
}

#[test]
fn a_recording_has_its_row_s_figures_and_replaces_no_other_unasked() {
    let desk = Desk::new();
    let bench = "bench --pilot drunk --mazes 2 --rooms 4 --drop-keys 0.05 --rtt-ms 80 --pause-every 30 --record =runs";
    let json = desk.json(&format!("{bench} --csv rows.csv"));
    for row in [&json["results"][1], &json["default"]["results"][1]] {
        let replay = desk.json(&format!("replay --verify {}", row["recording"].as_str().unwrap()));
        assert_eq!((&replay["keys"], &replay["outcome"]), (&row["keys"], &"won".into()));
        assert_eq!(replay["round_trips"], row["round_trips"]);
        let seconds = |value: &serde_json::Value| value.as_f64().unwrap();
        assert!((seconds(&replay["seconds"]) - seconds(&row["link_seconds"])).abs() < 0.1);
    }
    assert!(desk.text("rows.csv").contains(",./=runs"));
    desk.fails(bench, 2, "seed-0.cast.zst: exists, and would be lost; --force replaces it");
    desk.json(&format!("{bench} --force"));
    desk.fails("bench --record rows.csv", 2, "cannot hold recordings");
}

#[test]
fn no_recording_replaces_an_input_under_any_name() {
    let desk = Desk::new();
    let maze = "#####\n#S.E#\n#####";
    desk.write("maze.txt", maze);
    std::fs::hard_link(desk.path("maze.txt"), desk.path("seed-0.cast.zst")).unwrap();
    desk.fails("bench maze.txt --record . --force", 2, "seed-0.cast.zst: is also an input");
    assert_eq!(desk.text("maze.txt"), maze);

    desk.json("bench --mazes 1 --rooms 2 --record runs");
    desk.fails("bench --like runs/seed-0.cast.zst --record runs --force", 2, "is also an input");
    desk.fails("bench runs/seed-0.cast.zst", 2, "is a recording");
}

#[test]
fn parameters_stand_beside_the_same_bot_without_them() {
    let desk = Desk::new();
    let bench = |flags| desk.json(&format!("bench --mazes 3 --rooms 4 {flags}"));
    let classic = bench("--classic --size 19x20");
    let changed = bench("--classic --size 19x20 --set presses_per_cell=3");
    assert_eq!(changed["against"]["results"], classic["results"]);
    assert_ne!(changed["results"], classic["results"]);
    assert_eq!(bench("--set caution=2")["default"]["results"], classic["default"]["results"]);
}

#[test]
fn a_bench_like_a_recording_has_its_bot_its_game_and_its_link() {
    let desk = Desk::new();
    let game = "--family backtracker --rooms 5 --drift 0.1 --rtt-ms 40";
    let bot = "--classic --size 19x28 --set nudge=2";
    let recorded = desk.json(&format!("bench {bot} {game} --mazes 2 --record runs"));
    let like = |flags| desk.json(&format!("bench --like runs/seed-1.cast.zst --mazes 2 {flags}"));
    let figures = |json: &serde_json::Value| [json["keys"].clone(), json["link_seconds"].clone()];

    let same = like("");
    assert!(figures(&same) == figures(&recorded) && same.get("comparison").is_none());
    for flags in ["--set nudge=1", "--pilot reckon"] {
        let other = like(flags);
        assert!(figures(&other["against"]) == figures(&recorded) && other["keys"] != same["keys"]);
    }
    let further = like("--rtt-ms 400");
    assert_eq!(further["keys"], same["keys"]);
    assert!(further["mean_link_seconds"].as_f64() > same["mean_link_seconds"].as_f64());
    desk.write("notes.txt", "no game");
    desk.fails("bench --like notes.txt", 2, "notes.txt: holds no frame");
}

#[test]
fn a_narrow_link_takes_the_time_of_its_bytes_and_a_recording_passes_it_on() {
    let desk = Desk::new();
    let seconds = |json: &serde_json::Value| json["mean_link_seconds"].as_f64().unwrap();
    let narrow = desk.json("bench --mazes 1 --rooms 8 --mbits 1 --record runs");
    let on_the_wire = narrow["bytes_received"]["mean"].as_f64().unwrap() * 8e-6;
    assert!((1.0..1.05).contains(&(seconds(&narrow) / on_the_wire)), "{narrow}");
    let like = desk.json("bench --mazes 1 --like runs/seed-0.cast.zst");
    assert!((0.9..1.1).contains(&(seconds(&like) / seconds(&narrow))), "{like}");
}

#[cfg(unix)]
mod exec {
    use super::*;
    use crate::harness::{BINARY, Ended};

    fn bench(flags: &str, command: &str) -> Ended {
        let mut bench = mazebot(&format!("bench --mazes 2 --rooms 4 --json {flags} --exec"));
        finish(bench.arg(command).env("BOT", BINARY))
    }

    #[test]
    fn our_own_bot_as_a_command_has_the_figures_that_it_has_in_memory() {
        for command in
            ["\"$BOT\" run {addr}", "head -c 999999 /dev/zero; \"$BOT\" run 127.0.0.1 {port}"]
        {
            let ended = bench("", command);
            assert_eq!((ended.status, ended.stderr.as_str()), (0, ""));
            assert_eq!(ended.json()["results"], ended.json()["default"]["results"]);
        }
    }

    #[test]
    fn a_command_that_boasts_crashes_or_hangs_loses_and_the_table_goes_on() {
        for (flags, command, cause) in [
            ("", "echo You saved Christmas {port}", "before it connected"),
            ("", "echo oops {port} >&2; kill -9 $$", "the command said: oops"),
            ("--idle-timeout 0.1", "sleep 999 # {port}", "did not connect within 100ms"),
            ("--timeout 0.1", "sleep 999 # {port}", "its time ran out"),
            ("", "\"$BOT\" reaper run {addr} --idle-timeout 0.3", "it hung up"),
        ] {
            let ended = bench(flags, command);
            ended.assert_failed(1, cause);
            assert_eq!(ended.json()["lost"], json!(["seed 0", "seed 1"]));
            assert_eq!(ended.json()["default"]["won"], 2);
            assert!(ended.json()["ratio_to_map_known"].is_null());
            assert!(ended.json()["comparison"]["keys"]["change"].is_null());
        }
    }

    #[test]
    fn the_end_of_stderr_is_shown_once_for_each_distinct_failure() {
        let said = |last: &str| bench("", &format!("(seq 9999; echo {last}) >&2; exit 3")).stderr;
        let same = said("KeyError: {port}");
        assert!(same.contains("exec lost 2: ") && same.contains("(exit status: 3)"), "{same}");
        assert_eq!(same.matches("KeyError").count(), 1, "{same}");
        let distinct = said("$(echo {seed} | tr 01 AB)Error {port}");
        assert!(distinct.contains("AError") && distinct.contains("BError"), "{distinct}");
    }

    #[test]
    fn a_command_is_recorded_on_the_game_s_side() {
        let desk = Desk::new();
        let mut bench = desk.command("bench --mazes 1 --rooms 5 --json --record runs --exec");
        let json = finish(bench.arg("\"$BOT\" run {addr} --classic").env("BOT", BINARY)).json();
        let (row, replay) = (&json["results"][0], desk.json("replay runs/seed-0.cast.zst"));
        assert_eq!(row["recording"], "runs/seed-0.cast.zst");
        for figure in ["keys", "round_trips", "cells_walked"] {
            assert_eq!(replay[figure], row[figure], "{figure}");
        }
    }

    #[test]
    fn a_command_can_be_the_baseline() {
        let mut bench = mazebot("bench --mazes 2 --rooms 4 --json --timeout 200");
        let json =
            finish(bench.args(["--against", r#"--exec '"$BOT" run {addr}'"#]).env("BOT", BINARY))
                .json();
        assert_eq!(json["comparison"]["round_trips"]["tied"], 2);
    }

    #[test]
    fn a_command_must_name_its_game_and_takes_no_bot_flags() {
        bench("", "true").assert_failed(2, "needs {addr} or {port}");
        bench("--classic", "true {addr}").assert_failed(2, "cannot be used with");
    }
}

#[test]
#[ignore = "needs MAZEBOT_REFERENCE"]
fn both_bots_win_every_layout_within_their_key_budgets() {
    let maps = reference("otw/maps").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let classic = finish(mazebot("bench --classic --json").args(maps)).json();
    for (figures, budget) in [(&classic, 16_402.0), (&classic["default"], 3200.0)] {
        assert_eq!(figures["won"], 14);
        assert!(figures["mean_keys"].as_f64().unwrap() < budget, "{figures}");
    }
}
