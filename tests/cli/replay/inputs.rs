//! What a replay accepts, and how it refuses the rest.

use std::fs;

use crate::harness::{Desk, events, run_with_stdin, utf16};

#[test]
fn other_tools_files_replay_like_our_own() {
    let (desk, _) = Desk::with_a_run();
    let ours = desk.json("replay run.cast");
    let raw = events(&desk.text("run.cast"), "o").concat();
    let on_a_terminal = raw.replace('\n', "\r\n").replace("\x1b[2J", "w\r\n\x1b[2J");
    let event = serde_json::json!([0.5, "o", on_a_terminal]);
    let record = |data: &[u8]| {
        [[7, 0, data.len() as u32].map(u32::to_le_bytes).as_flattened(), data].concat()
    };
    let ttyrec: Vec<_> = on_a_terminal.as_bytes().chunks(1000).flat_map(record).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut gzip, &ttyrec).unwrap();
    let version_1 = serde_json::json!({ "version": 1, "stdout": [[0.5, on_a_terminal]] });
    for (format, contents) in [
        ("ttyrec", ttyrec),
        ("ttyrec", gzip.finish().unwrap()),
        ("asciicast v1", format!("{version_1:#}").into()),
        ("raw dump", raw.clone().into_bytes()),
        ("raw dump", raw[raw.find("\x1b[2J").unwrap()..].trim_end().into()),
        ("raw dump", zstd::encode_all(raw.as_bytes(), 1).unwrap()),
        ("raw dump", utf16(&raw)),
        ("raw dump", raw.replace('\n', "  \n").into()),
        ("raw dump", raw.replace('\n', " \t\r\n").into()),
        ("typescript", format!("Script started on Monday\n{on_a_terminal}").into()),
        ("asciicast v2", format!("{{\"version\": 2}}\n{event}\n").into()),
        ("asciicast v3", format!("{{\"version\": 3}}\n# note\n{event}\n[0,\"x\",\"0\"]").into()),
    ] {
        desk.write("theirs", contents);
        let theirs = desk.json("replay theirs");
        assert_eq!(theirs["format"], format);
        for field in ["outcome", "flag", "frames", "position", "cells_known", "warnings"] {
            assert_eq!(theirs[field], ours[field], "{field} of a {format}");
        }
        desk.fails("replay theirs --verify", 2, "not made by `mazebot run --record`");
    }
}

#[test]
fn the_reward_is_all_that_the_server_said_and_nothing_of_the_shell() {
    let desk = Desk::new();
    let run = desk.json("run --rooms 2 --seed 1 --record run.cast");
    let raw = events(&desk.text("run.cast"), "o").concat();
    let game = &raw[..raw.find(run["flag"].as_str().unwrap()).unwrap()];
    for (reward, flag) in [
        (Some("# # #\n# F{x} #\n# # #"), Some("F{x}")),
        (Some("Well done!\n0123abcd"), None),
        (None, None),
    ] {
        for after in ["", "me@host:~$ exit\nlogout\n", "\x1b[?2004hroot@host:/# "] {
            desk.write("dump", format!("{game}{}\n{after}", reward.unwrap_or_default()));
            let replay = desk.json("replay dump");
            assert_eq!((replay["reward"].as_str(), replay["flag"].as_str()), (reward, flag));
            assert_eq!(desk.run("replay dump").stdout.trim_end(), flag.or(reward).unwrap_or(""));
        }
    }
}

#[test]
fn stdin_is_read_and_stdout_gets_only_the_flag() {
    let (desk, run) = Desk::with_a_run();
    let replay = run_with_stdin("replay -", desk.read("run.cast"));
    assert_eq!(replay.stdout, format!("{}\n", run["flag"].as_str().unwrap()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_on_stdin_is_not_overwritten() {
    let (desk, _) = Desk::with_a_run();
    let stdin = fs::File::open(desk.path("run.cast")).unwrap();
    crate::harness::finish(desk.command("replay - --cast run.cast").stdin(stdin))
        .assert_failed(2, "is also an input");
}

#[test]
fn a_cut_file_gives_its_frames_and_says_where_it_ends() {
    let (desk, _) = Desk::with_a_run();
    let cast = desk.text("run.cast");
    let whole_lines = cast.lines().take(30).collect::<Vec<_>>().join("\n");
    let frames = whole_lines.matches("+----------------+").count() / 2;
    for (tail, warning) in [
        ("\n[0.0,\"o", "line 31: it is cut off"),
        ("\n", "the recording is cut off before its run's end"),
    ] {
        desk.write("cut.cast", whole_lines.clone() + tail);
        assert_eq!(desk.json("replay cut.cast")["frames"], frames);
        desk.fails("replay cut.cast", 0, &format!("cut.cast: {warning} (after frame {frames})"));
    }
}

#[test]
fn a_win_is_believed_only_from_the_screen() {
    let (desk, _) = Desk::with_a_run();
    desk.write("boast.cast", desk.text("run.cast").replace("You saved", "You lost"));
    assert_eq!(desk.json("replay boast.cast")["outcome"], "unfinished");
    desk.fails("replay boast.cast", 0, "marked as won, but the server's message is missing");
}

#[test]
fn a_file_with_no_frame_is_described() {
    let desk = Desk::new();
    for (contents, found) in [
        (&b""[..], "found an empty file"),
        (b"\nDear \xc2\x9bSanta,\n", r#"found text that starts with "Dear \u{9b}Santa,""#),
        (b"PK\x03\x04", "found a zip archive"),
        (b"BZh91AY&SY\0", "found bzip2 data (unpack it first)"),
        (b"You saved Christmas, here is your reward:\nX{no}\n", "but no frame"),
        (b"{\"version\":2}\n[0,\"o\",\"$ ls\"]\n", "found an asciicast v2, but no frame"),
        (b"{\"name\":\"package\"}", "line 1 is no asciicast header"),
    ] {
        desk.write("odd", contents);
        desk.fails("replay odd --png map.png --cast out.cast", 2, found);
        desk.fails("replay odd", 2, "Accepted: asciicast, ttyrec");
    }
    assert_eq!(fs::read_dir(desk.path(".")).unwrap().count(), 1, "no output is left behind");
}

#[test]
fn a_small_file_that_expands_hugely_is_refused() {
    let (desk, _) = Desk::with_a_run();
    let padding = format!("#{}\n", " ".repeat(1 << 20));
    let pack = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    desk.write("bomb.zst", [pack(&desk.text("run.cast")), pack(&padding).repeat(99_999)].concat());
    desk.fails("replay bomb.zst", 2, "past the limit of 16 MiB");
}

#[test]
fn frames_may_compress_without_limit() {
    let desk = Desk::new();
    desk.json("run --rooms 2 --seed 1 --size 211x57 --record run.cast");
    let raw = events(&desk.text("run.cast"), "o").concat();
    let frame = format!("\x1b[2J{}", raw.split("\x1b[2J").nth(1).unwrap());
    let count = (100 << 20) / frame.len();
    desk.write("still.zst", zstd::encode_all(frame.repeat(count).as_bytes(), 1).unwrap());
    assert!(desk.read("still.zst").len() < (100 << 20) / 6000);
    assert_eq!(desk.json("replay still.zst")["frames"], count);
}

#[test]
fn a_capture_in_another_code_page_is_named_as_such() {
    let (desk, _) = Desk::with_a_run();
    let raw = events(&desk.text("run.cast"), "o").concat();
    let in_437: Vec<_> = raw.chars().map(|c| if c.is_ascii() { c as u8 } else { 0xdc }).collect();
    let read_as_1252 = encoding_rs::WINDOWS_1252.decode(raw.as_bytes()).0;
    for contents in [in_437, utf16(&read_as_1252)] {
        desk.write("saved.txt", contents);
        desk.fails("replay saved.txt", 2, "saved in another code page than UTF-8");
    }
}

#[test]
fn format_1_stays_readable() {
    let desk = Desk::new();
    desk.write("old.cast", include_bytes!("../../fixtures/recording-format-1.cast"));
    let replay = desk.json("replay old.cast");
    let expected = serde_json::json!({
        "outcome": "won", "flag": "MAZEBOT{found_a_way_out_c14e0240}", "position": [3, 2],
        "frames": 21, "seed": 7, "warnings": [],
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&replay[field], value, "{field}");
    }
}
