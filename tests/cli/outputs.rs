//! What an output may replace, and how it is written.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use image::{GrayImage, Luma};

use crate::harness::{Desk, Ended, events, finish, utf16};

const RUN: &str = "run --rooms 2 --seed 1";
const TUNE: &str = "tune --rooms 2 --mazes 1 --trials 2";
const WRITERS: [&str; 8] = [
    "run --rooms 2 --seed 1 --png",
    "run --rooms 2 --seed 1 --gif",
    "replay run.cast --png",
    "replay run.cast --frame-png",
    "replay run.cast --cast",
    "bench --rooms 2 --mazes 1 --csv",
    "replay run.cast --html",
    "tune --rooms 2 --mazes 1 --trials 1 --report",
];
const STAYS: &str = "exists, and would be lost; --force replaces it";

/// The recording has no camera, so its frames are as black and white as a map.
fn desk_with_a_tiny_run() -> Desk {
    let desk = Desk::new();
    desk.json(&format!("{RUN} --size 19x14 --record run.cast"));
    desk
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 0).unwrap()
}

#[test]
fn no_output_replaces_a_recording_without_force() {
    let desk = desk_with_a_tiny_run();
    for writer in WRITERS {
        desk.write("old", desk.read("run.cast"));
        desk.fails(&format!("{writer} old"), 2, STAYS);
        assert_eq!(desk.read("old"), desk.read("run.cast"));
    }
    for writer in &WRITERS[2..7] {
        desk.write("old", desk.read("run.cast"));
        desk.json(&format!("{writer} old --force"));
        assert_ne!(desk.read("old"), desk.read("run.cast"), "{writer}");
    }
}

#[test]
fn every_file_but_an_output_of_the_same_kind_stays() {
    let desk = desk_with_a_tiny_run();
    let (cast, journal) = (desk.text("run.cast"), include_str!("../fixtures/journal-v1.jsonl"));
    let dump = events(&cast, "o").concat();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(cast.as_bytes()).unwrap();
    let corridor = GrayImage::from_fn(5, 3, |_, y| Luma([if y == 1 { 255 } else { 0 }]));
    corridor.save(desk.path("map.png")).unwrap();
    let files: [Vec<u8>; _] = [
        zstd(cast.as_bytes()),
        gzip.finish().unwrap(),
        cast[..40].into(),
        cast.replace("\"format\":", "\"format\":9").into(),
        utf16(&dump),
        dump.into(),
        b"Script started on Monday\n".into(),
        b"\xd4\xc3\xb2\xa1\x02\x00\x04\x00".into(),
        zstd(journal.as_bytes()),
        format!("\u{feff}\r\n{journal}").into(),
        include_bytes!("../fixtures/map-v1.txt").into(),
        b"#####\n#S E#\n#####\n".into(),
        utf16("111\r\n1x1\r\n111\r\n"),
        desk.read("map.png"),
        b"GIF89a of a cat".into(),
        b"a note".into(),
        b"frame,seconds,key,batch,x,y\n".into(),
    ];
    for bytes in files {
        desk.write("old.png", &bytes);
        desk.fails(&format!("{RUN} --png old.png"), 2, STAYS);
        assert_eq!(desk.read("old.png"), bytes);
    }
}

#[test]
fn a_script_can_write_each_output_again_or_to_an_empty_file() {
    let desk = desk_with_a_tiny_run();
    for writer in WRITERS.into_iter().chain(["replay run.cast --csv"]) {
        for name in ["out", "out.zst"] {
            desk.write(name, "");
            desk.json(&format!("{writer} {name}"));
            desk.json(&format!("{writer} {name}"));
            assert!(!desk.read(name).is_empty(), "{writer}");
        }
    }
}

#[test]
fn a_recording_or_a_saved_map_replaces_only_an_empty_file() {
    let desk = Desk::new();
    for flag in ["--record", "--save-map"] {
        desk.write("out", "");
        desk.json(&format!("{RUN} {flag} out"));
        desk.fails(&format!("{RUN} {flag} out"), 2, STAYS);
    }
}

#[test]
fn an_output_named_zst_is_compressed_and_can_be_read_back() {
    let desk = desk_with_a_tiny_run();
    for (writer, name) in WRITERS[2..7].iter().zip(["a", "b", "cast", "c", "page"]) {
        desk.json(&format!("{writer} {name}"));
        desk.json(&format!("{writer} {name}.zst"));
        let unpacked = zstd::decode_all(&desk.read(&format!("{name}.zst"))[..]).unwrap();
        assert_eq!(unpacked, desk.read(name), "{writer}");
    }
    desk.write("params.zst", zstd(b"keys_per_wait = 57\n"));
    desk.json(&format!("{RUN} --params params.zst"));
    desk.json("replay cast.zst");
}

#[test]
fn an_output_named_gz_is_compressed_and_other_archives_are_refused() {
    let desk = Desk::new();
    desk.json(&format!("{RUN} --record run.gz --save-map map.gz"));
    desk.json("replay run.gz --verify --save-map map");
    desk.json("run --map map.gz");
    let study = || desk.json(&format!("{TUNE} --journal journal.gz"));
    assert_eq!(study(), study());
    let unpacked = |name| {
        let mut text = String::new();
        flate2::read::MultiGzDecoder::new(&desk.read(name)[..]).read_to_string(&mut text).unwrap();
        text
    };
    assert_eq!(unpacked("map.gz"), desk.text("map"));
    assert!(unpacked("run.gz").contains("MAZEBOT{") && unpacked("journal.gz").starts_with('{'));
    for output in ["--record run.bz2", "--png run.xz"] {
        desk.fails(&format!("{RUN} {output}"), 2, "use `.zst` or `.gz`");
    }
}

#[test]
fn not_even_force_replaces_an_input_under_another_name() {
    let desk = desk_with_a_tiny_run();
    desk.json(&format!("{RUN} --atlas atlas --save-map map"));
    let entry = "atlas/maze-0001.txt";
    for (file, link) in [("run.cast", "run-link"), ("map", "map-link"), (entry, "entry-link")] {
        fs::hard_link(desk.path(file), desk.path(link)).unwrap();
    }
    for words in [
        "replay run.cast --csv run-link",
        "run --map map --record map-link",
        "run --atlas atlas --record entry-link",
        "run --atlas atlas --png atlas/maze-0001.txt",
        "replay run.cast --atlas atlas --save-map atlas/maze-0001.txt",
        "bench --mazes 1 --atlas atlas --csv atlas/maze-0001.txt",
    ] {
        desk.fails(&format!("{words} --force"), 2, "is also an input");
    }
    desk.fails(&format!("{RUN} --record map --png map-link --force"), 2, "named for two outputs");
}

#[cfg(unix)]
#[test]
fn a_log_that_a_stream_goes_to_is_kept() {
    let desk = desk_with_a_tiny_run();
    desk.write("log", "earlier\n");
    let log = || File::options().append(true).open(desk.path("log")).unwrap();
    let replay = |csv| desk.command(&format!("replay run.cast --force --csv {csv}"));
    finish(replay("log").stdout(log())).assert_failed(2, "log: is where stdout goes");
    finish(replay("/dev/stdout").stdout(log())).assert_failed(2, "/dev/stdout: is");
    finish(replay("/dev/fd/0").stdin(log())).assert_failed(2, "is an open stream");
    assert_eq!(finish(replay("log").stderr(log())).status, 2);
    assert!(desk.text("log").starts_with("earlier\nerror: log: is where stderr goes"));
}

#[test]
fn an_output_that_fails_costs_no_other() {
    let flags = ["save-map", "csv", "frame-png", "cast", "png", "gif"];
    let cast = desk_with_a_tiny_run().text("run.cast");
    let (first_line, rest) = cast.split_once('\n').unwrap();
    for failing in flags {
        let desk = Desk::new();
        flags.iter().for_each(|flag| fs::create_dir(desk.path(flag)).unwrap());
        let outputs = flags.map(|flag| format!("--{flag} {flag}/out")).join(" ");
        let mut command = desk.command(&format!("replay - --atlas atlas {outputs}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut replay = command.spawn().unwrap();
        let mut stdin = replay.stdin.take().unwrap();
        // The blank lines fill the pipe, so the outputs have been checked when this write returns.
        write!(stdin, "{first_line}{}", "\n".repeat(1 << 20)).unwrap();
        fs::remove_dir(desk.path(failing)).unwrap();
        stdin.write_all(rest.as_bytes()).map(|()| drop(stdin)).unwrap();
        let ended = Ended::from(replay.wait_with_output().unwrap());
        ended.assert_failed(1, &format!("cannot write {failing}/out"));
        assert!(ended.stdout.starts_with("MAZEBOT{") && desk.path("atlas/maze-0001.txt").exists());
        assert_eq!(
            flags.map(|flag| desk.path(flag).join("out").exists()),
            flags.map(|flag| flag != failing)
        );
    }
}

#[test]
fn a_compressed_journal_resumes_after_a_cut() {
    let desk = Desk::new();
    let study = || desk.json(&format!("{TUNE} --journal j.zst"));
    let unpacked = || zstd::decode_all(&desk.read("j.zst")[..]).unwrap();
    let (result, packed, text) = (study(), desk.read("j.zst"), unpacked());
    desk.write("j.zst", &packed[..packed.len() - 9]);
    assert_eq!((study(), unpacked()), (result, text));
}

#[test]
fn a_journal_serves_one_study_at_a_time() {
    let desk = Desk::new();
    let study = "tune --rooms 2 --mazes 1 --threads 1 --journal j --trials";
    let mut first = desk.command(&format!("{study} 10000")).stderr(Stdio::piped()).spawn().unwrap();
    let mut remarks = BufReader::new(first.stderr.take().unwrap()).lines();
    assert!(remarks.next().unwrap().unwrap().starts_with("Tuning the"));
    let second = desk.run(&format!("{study} 1"));
    first.kill().and_then(|()| first.wait()).unwrap();
    second.assert_failed(2, "j: is in use by another `tune`");
    desk.json(&format!("{study} 1"));
}

#[cfg(unix)]
#[test]
fn outputs_are_written_through_symlinks() {
    let desk = Desk::new();
    let link = |name: &str, target: &str| std::os::unix::fs::symlink(target, desk.path(name));
    fs::create_dir(desk.path("links")).unwrap();
    let writers = [(RUN, "png"), (RUN, "record"), (TUNE, "journal")];
    for (command, flag) in writers {
        link(&format!("links/{flag}"), &format!("../{flag}")).unwrap();
        // The link dangles at first, and then leads to a file.
        for _ in 0..2 {
            desk.json(&format!("{command} --{flag} links/{flag} --force"));
            assert!(desk.path("links").join(flag).is_symlink() && !desk.read(flag).is_empty());
        }
    }
    desk.fails(&format!("{RUN} --png links/record"), 2, STAYS);
    desk.fails("replay record --cast links/record --force", 2, "is also an input");
    link("alias", "new").and_then(|()| link("loop", "loop")).unwrap();
    desk.fails(&format!("{RUN} --png alias --gif new"), 2, "is named for two outputs");
    desk.fails(&format!("{RUN} --png loop"), 2, "is a loop of symbolic links");
}
