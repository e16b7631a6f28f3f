//! Captures of the original server.

use std::fs;

use serde_json::Value;

use crate::harness::{Desk, reference};

#[test]
#[ignore = "needs the original server's captures, under MAZEBOT_REFERENCE"]
fn the_original_servers_captures_replay() {
    let files = fs::read_dir(reference("otw/captures")).unwrap();
    let files = files.map(|entry| entry.unwrap().path());
    let captures: Vec<_> = files.filter(|path| path.extension().unwrap() == "zst").collect();
    assert!(!captures.is_empty());
    for path in captures {
        let (desk, packed) = (Desk::new(), fs::read(&path).unwrap());
        desk.write("capture", &packed);
        let replay = desk.json("replay capture");

        let text = String::from_utf8(zstd::decode_all(&packed[..]).unwrap()).unwrap();
        let position = text.rsplit_once("pos: ").unwrap().1.split(' ').take(2);
        let position = Value::from_iter(position.map(|number| number.parse::<u8>().unwrap()));
        let won = path.file_name().unwrap().to_str().unwrap().starts_with("win-");
        assert_eq!(replay["frames"], text.matches("\x1b[2J").count(), "{path:?}");
        assert_eq!(replay["position"], position, "{path:?}");
        assert_eq!(replay["flag"].as_str(), text.lines().last().filter(|_| won), "{path:?}");
    }
}

#[test]
#[ignore = "needs other programs' recordings, under MAZEBOT_REFERENCE"]
fn a_game_in_tmux_with_echo_has_its_whole_flag() {
    let desk = Desk::new();
    desk.write("tmux", fs::read(reference("faults/recordings/tmux-with-echo.out.zst")).unwrap());
    assert_eq!(desk.json("replay tmux")["flag"], "MAZEBOT{found_a_way_out_74052f2b}");
}

#[test]
#[ignore = "needs the recordings of several games, under MAZEBOT_REFERENCE"]
fn recordings_of_two_games_give_the_won_one() {
    let desk = Desk::new();
    for (name, game) in
        [("abandoned-then-won.ttyrec", 2), ("won-then-second.ttyrec", 1), ("two-casts.cast", 1)]
    {
        desk.write("two", fs::read(reference(&format!("faults/recordings/{name}.zst"))).unwrap());
        let replay = desk.json("replay two");
        assert_eq!([&replay["games"], &replay["game"], &replay["frames"]], [2, game, 19], "{name}");
        assert!(replay["seconds"].as_f64().unwrap() < 30.0, "{name}");
    }
}

#[test]
#[ignore = "needs other programs' recordings, under MAZEBOT_REFERENCE"]
fn odd_recordings_give_their_true_figures() {
    let desk = Desk::new();
    let replay = |name: &str| {
        let file = fs::read(reference(&format!("faults/more-recordings/{name}.zst"))).unwrap();
        desk.write("odd", file);
        desk.json("replay odd")
    };
    let mid_game = replay("begins-mid-game.cast");
    assert_eq!(mid_game["keys"], 101);
    assert_eq!(mid_game["link"]["lost_keys"].as_f64().unwrap_or(0.0), 0.0);
    assert!(replay("bsd-script-no-flag.out")["reward"].is_null());
    for name in ["long-comment.pcapng", "ppp.pcap"] {
        assert_eq!(replay(name)["frames"], 56, "{name}");
    }
    for name in ["two-link-types.pcap", "ports-used-twice.pcap", "two-time-units.pcap"] {
        assert_eq!(replay(name)["games"], 2, "{name}");
        let second = desk.json("replay odd --game 2");
        assert!(second["frames"] == 73 && second["seconds"].as_f64().unwrap() < 1.0, "{name}");
    }
    desk.write("odd", fs::read(reference("faults/more-recordings/headers-only.pcap.zst")).unwrap());
    desk.fails("replay odd", 2, "the snapshot length is 54 bytes");
}
