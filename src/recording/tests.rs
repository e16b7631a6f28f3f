use std::io::Cursor;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use super::*;
use crate::conversation::{Marker, Traffic};
use crate::testing::{seeded, taped};

/// All that a recording holds, however it was split into events.
#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    pub output: Vec<u8>,
    pub input: Vec<u8>,
    pub faults: Vec<String>,
}

fn open(file: &[u8]) -> Result<Recording, Fault> {
    Recording::open(Cursor::new(file.to_vec()))
}

pub fn read(file: &[u8]) -> Contents {
    let mut contents = Contents::default();
    for event in open(file).map_or_else(|fault| vec![Err(fault)], Iterator::collect) {
        match event {
            Ok(Event::Output(bytes)) => contents.output.extend(bytes),
            Ok(Event::Input(keys)) => contents.input.extend(keys),
            Ok(_) => {}
            Err(fault) => contents.faults.push(fault.to_string()),
        }
    }
    contents
}

pub fn times_in_millis(file: &[u8]) -> Vec<Option<u128>> {
    let mut recording = open(file).unwrap();
    let times = std::iter::from_fn(|| recording.next().map(|_| recording.time));
    times.map(|time| time.map(|time| time.as_millis())).collect()
}

fn header() -> Header {
    Header::new(GameKind::Maze, Some(7), json!({ "long forgotten": [1] }))
}

/// A recording in which each of `reads` is answered by one key.
fn record(name: &str, reads: &[impl AsRef<[u8]>]) -> Vec<u8> {
    taped(name, &header(), |mut tape| {
        for (n, bytes) in reads.iter().enumerate() {
            let time = Duration::from_micros(400 * n as u64);
            tape.note(time, Traffic::Received(bytes.as_ref()));
            tape.note(time, Traffic::Sent(b"w"));
        }
        tape.finish(Duration::ZERO, &crate::testing::won());
    })
}

/// A recording of `reads` that was never finished.
fn abandoned(name: &str, reads: &[impl AsRef<[u8]>]) -> Vec<u8> {
    taped(name, &header(), |mut tape| {
        reads.iter().for_each(|read| tape.note(Duration::ZERO, Traffic::Received(read.as_ref())));
    })
}

#[test]
fn a_recording_gives_back_its_header_and_events() {
    let recording = open(&record("a.zst", &["a"])).unwrap();
    assert_eq!(recording.header, Some(header()));
    let events = [
        Event::Output("a".into()),
        Event::Input("w".into()),
        Event::Marker(crate::conversation::Marker::Outcome(crate::Outcome::Won)),
    ];
    assert_eq!(recording.collect::<Result<Vec<_>, _>>().unwrap(), events);
}

#[test]
fn a_character_split_between_reads_stays_text() {
    let file =
        String::from_utf8(abandoned("a", &"█".as_bytes().chunks(1).collect::<Vec<_>>())).unwrap();
    assert_eq!(file.lines().nth(1), Some(r#"[0.0,"o","█"]"#));
}

#[test]
fn intervals_too_short_to_write_still_add_up() {
    let file = String::from_utf8(record("a", &["a"; 101])).unwrap();
    assert_eq!(file.matches("[0.001,").count(), 40);
}

#[test]
fn times_count_from_the_start_and_never_run_backwards() {
    let events = "[0.5,\"o\",\"a\"]\n[1,\"r\",\"9x9\"]\n[2,\"i\",\"w\"]\n[-1,\"o\",\"b\"]";
    let times =
        |version| times_in_millis(format!("{{\"version\":{version}}}\n{events}").as_bytes());
    assert_eq!(times(2), [500, 2000, 2000].map(Some));
    assert_eq!(times(3), [500, 3500, 3500].map(Some));
    assert_eq!(times_in_millis(b"a raw dump"), [None]);
}

#[test]
fn a_cast_reads_the_same_however_it_was_saved() {
    let clean = String::from_utf8(record("a", &["█\n", "b"])).unwrap();
    let untidy = format!("\u{feff}\n{}", clean.replace('\n', " \r\n\r\n# note\r\n  "));
    let utf16: Vec<_> = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [untidy.as_bytes(), &utf16, clean.trim_end().as_bytes()] {
        assert_eq!(read(file), read(clean.as_bytes()));
    }
}

#[test]
fn a_damaged_line_is_named_and_the_rest_is_read() {
    let contents =
        read(b"{\"version\":2}\n[1,\"o\",\"a\"]\n[2,?\n[3,\"r\",\"9x9\"]\n[4,\"o\",\"b\"]\n[5,");
    assert_eq!(contents.output, b"ab");
    assert_eq!(contents.faults, ["line 3: not an event", "line 6: it is cut off"]);
}

#[test]
fn reading_stops_when_the_faults_do_not() {
    let contents = read(format!("{{\"version\":2}}\n{}", "?\n".repeat(2 * MOST_FAULTS)).as_bytes());
    assert_eq!(contents.faults[MOST_FAULTS - 1..], ["the rest: reading stops after 10000 faults"]);
}

#[test]
fn reading_stops_after_events_of_any_kind_that_lead_nowhere() {
    let keys = Event::Input(vec![b'w'; 1 << 20]);
    let (won, restart) = (Event::Marker(Marker::Won), Event::Restart(Format::Ttyrec, None));
    for event in [keys.clone(), won, restart, Event::Output(Vec::new())] {
        let events = Box::new(std::iter::repeat_n(Ok((None, event)), 2_000_000));
        let last = Recording::new(Format::Ttyrec, None, events).last().unwrap();
        assert!(last.unwrap_err().to_string().contains("limit of 32 MiB with no frame"));
    }
    let events = Box::new(std::iter::repeat_n(Ok((None, keys)), 40));
    let mut recording = Recording::new(Format::Ttyrec, None, events);
    while let Some(event) = recording.next() {
        assert!(event.is_ok());
        recording.note_progress();
    }
}

#[test]
fn a_typescript_loses_its_first_and_last_line() {
    let contents = read(b"Script started on Monday\nyour reward:\r\n\nScript done on Monday\n");
    assert_eq!(contents.output, b"your reward:\r\n\n");
    let german = "Skript gestartet auf 2026-01-02 10:20:30+01:00 [TERM=\"xterm\"]\nX{12:00:00}\n\
                  Skript beendet auf 2026-01-02 10:21:00+01:00 [COMMAND_EXIT_CODE=\"0\"]\n";
    assert_eq!(read(german.as_bytes()).output, b"X{12:00:00}\n");
    assert_eq!(read(german.replace('\n', "\r\n").as_bytes()).output, b"X{12:00:00}\r\n");
}

#[test]
fn a_typescript_keeps_a_time_that_the_game_said_and_loses_the_footer_of_bsd() {
    let said = "your reward:\r\nOut at 10:20:59, well done\r\n\n";
    let file = format!(
        "Script started on Tue 10:20:30\n{said}Command exit status: 0\nScript done on Tue 10:21:00\n"
    );
    for file in [&file, file.split_once('\n').unwrap().1] {
        assert_eq!(read(file.as_bytes()).output, said.as_bytes());
    }
}

fn ttyrec(records: &[(u32, u32, &[u8])]) -> Vec<u8> {
    let record = |&(seconds, micros, data): &(u32, u32, &[u8])| {
        [[seconds, micros, data.len() as u32].map(u32::to_le_bytes).as_flattened(), data].concat()
    };
    records.iter().flat_map(record).collect()
}

#[test]
fn a_ttyrec_counts_from_its_first_record_even_if_that_begins_like_utf16() {
    let file = ttyrec(&[(0x6000_feff, 900_000, b"ab"), (0x6000_ff01, 100_000, b"cd")]);
    assert_eq!(
        (read(&file).output, times_in_millis(&file)),
        (b"abcd".into(), vec![Some(0), Some(1200)])
    );
    let cut = read(&file[..file.len() - 1]);
    assert_eq!((cut.output, cut.faults), (b"ab".into(), vec!["byte 14: it is cut off".into()]));
}

#[test]
fn an_asciicast_v1_is_read_however_it_is_laid_out() {
    let cast = json!({ "title": "\"stdout\":[", "stdout": [[0.5, "a]"], [1, "█"]], "version": 1 });
    for file in [cast.to_string(), format!("\u{feff}{cast:#}").replace('\n', "\r\n")] {
        assert_eq!(read(file.as_bytes()), Contents { output: "a]█".into(), ..Contents::default() });
        assert_eq!(times_in_millis(file.as_bytes()), [Some(500), Some(1500)]);
    }
    let cut = read(br#"{"version":1,"stdout":[[0,"a"],[1,"b"#);
    assert!(cut.output == b"a" && cut.faults[0].starts_with("entry 2 of `stdout`: it is cut off"));
}

#[test]
fn what_we_cannot_read_is_refused_by_name() {
    let endless_line = [&b"{\"version\":3}\n"[..], &vec![b'['; 17 << 20]].concat();
    let pack = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    let comments = pack(&format!("#{:999}\n", "").repeat(1000));
    let resizes = pack(&format!("[0,\"r\",\"{:999}\"]\n", "").repeat(1000));
    let endless_resizes = [pack("{\"version\":3}\n"), resizes.repeat(10_000)].concat();
    let endless_padding = [pack("{\"version\":3}\n"), comments.repeat(10_000)].concat();
    for (file, words) in [
        (&br#"{"version":4}"#[..], "line 1 is no asciicast header"),
        (br#"{"version":3,"mazebot":{"format":2}}"#, "format 2 by a newer mazebot"),
        (&endless_line, "line 2 is past the limit of 16 MiB"),
        (&endless_padding, "is past the limit of 16 MiB"),
        (&endless_resizes, "is past the limit of 16 MiB"),
        (b"\xfd7zXZ\0", "found xz data"),
    ] {
        let fault = open(file).and_then(|mut events| events.try_for_each(|event| event.map(drop)));
        assert!(matches!(&fault, Err(Fault::Refused(why)) if why.contains(words)), "{fault:?}");
    }
}

#[test]
fn every_event_flushed_before_a_cut_is_read() {
    for name in ["a", "a.gz", "a.zst"] {
        let flushed = abandoned(name, &["one", "two", "three"]);
        // After a power cut, a file may end in zeros.
        for tail in [&[][..], &[0; 512]] {
            assert_eq!(read(&[&flushed, tail].concat()).output, b"onetwothree");
        }
        // gzip adds a marker after each flush, and an empty block and a checksum when it is
        // dropped.
        let trailer = if name == "a.gz" { 18 } else { 0 };
        let cut = read(&flushed[..flushed.len() - trailer - 3]);
        assert_eq!((&cut.output[..], cut.faults.len()), (&b"onetwo"[..], 1));
    }
}

#[test]
fn damage_in_a_compressed_file_costs_at_most_one_buffer_of_what_came_before() {
    let reads: Vec<_> = (0..2000).map(|number| format!("{number:100}")).collect();
    let flushed = abandoned("a.zst", &reads);
    let contents = read(&[&flushed[..], b"\xff\xff\xff\xff"].concat());
    assert!(reads.concat().as_bytes().starts_with(&contents.output));
    assert!(contents.output.len() >= reads.concat().len() - (8 << 10));
    assert_eq!(contents.faults.len(), 1);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_bytes_come_back_exactly(
        text in ".{0,40}", noise in vec(any::<u8>(), 0..9), size in 1..30_usize, zstd: bool,
    ) {
        let said = [text.as_bytes(), &noise, text.as_bytes()].concat();
        let reads: Vec<_> = said.chunks(size).collect();
        let file = record(if zstd { "a.zst" } else { "a" }, &reads);
        let input = vec![b'w'; reads.len()];
        prop_assert_eq!(read(&file), Contents { output: said, input, faults: vec![] });
    }

    #[test]
    fn a_damaged_file_ends_and_a_cut_one_gives_only_what_was_said(
        which: Index, edits in vec(any::<(Index, u8)>(), 0..6), cut: Index,
        noise in vec(any::<u8>(), 0..99),
    ) {
        let casts = ["a", "a.zst"].map(|name| record(name, &["a█", "b"]));
        let others = [ttyrec(&[(1, 2, b"a"), (3, 4, b"bc")]), br#"{"stdout":[[0,"a"],[1,"b"]]}"#.into()];
        let mut file = which.get(&[casts, others, capture::tests::samples()].concat()).clone();
        // Too short a piece to have a format is taken for a dump.
        let (whole, short) = (read(&file).output, read(&file[..cut.index(file.len())]).output);
        prop_assert!(whole.starts_with(&short) || file.starts_with(&short));
        edits.iter().for_each(|(place, byte)| *place.get_mut(&mut file) = *byte);
        let spliced = [&file[..cut.index(file.len())], &noise].concat();
        for file in [file, spliced, noise] {
            read(&file);
        }
    }
}
