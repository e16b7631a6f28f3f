//! `--html`, `--png`, `--gif`, `--frame-png` and `--cast`

use image::{Rgb, RgbImage};

use crate::harness::{Desk, events};

const TRAIL: Rgb<u8> = Rgb([255, 200, 70]);

fn picture(desk: &Desk, name: &str) -> RgbImage {
    image::load_from_memory(&desk.read(name)).unwrap().into_rgb8()
}

#[test]
fn a_run_and_its_replay_draw_the_same_pictures() {
    let desk = Desk::new();
    let run = desk.json("run --rooms 2 --seed 1 --record run.cast --png live.png --gif live.gif");
    desk.json("replay run.cast --png again.png --gif again.gif");
    assert!(desk.read("live.png") == desk.read("again.png"));
    assert!(desk.read("live.gif") == desk.read("again.gif"));

    let (file, mut delays) = (desk.read("live.gif"), Vec::new());
    let mut animation = gif::Decoder::new(&file[..]).unwrap();
    while let Some(frame) = animation.read_next_frame().unwrap() {
        delays.push(frame.delay);
    }
    assert_eq!(delays.len(), run["keys"].as_u64().unwrap() as usize + 1);
    assert!(delays.iter().all(|&hundredths| hundredths >= 5));
}

#[test]
fn the_map_shows_the_trail_where_the_player_went() {
    let desk = Desk::new();
    desk.write("bend.map", "11111\n10001\n11101\n10001\n11111\n");
    desk.json("run --map bend.map --png map.png");
    let map = picture(&desk, "map.png");
    let has_trail = |x: u32, y: u32| map[(24 + 166 * x + 83, 68 + 166 * y + 83)] == TRAIL;
    assert!(has_trail(2, 1) && has_trail(3, 2));
    assert!(!has_trail(2, 2) && !has_trail(1, 3));
}

#[test]
fn any_frame_can_be_saved() {
    let (desk, run) = Desk::with_a_run();
    desk.json("replay run.cast --frame 1 --frame-png first.png");
    desk.json(&format!("replay run.cast --frame {} --frame-png last.png", run["keys"]));
    desk.json("replay run.cast --frame-png default.png");
    let [first, last, default] =
        ["first.png", "last.png", "default.png"].map(|n| picture(&desk, n));
    assert_eq!(first.dimensions(), (20 * 7, 50 * 14));
    assert_eq!(first[(0, 25 * 14)], Rgb([255, 0, 0]), "the outer wall is close by on the left");
    assert!(last == default && last != first);
    desk.fails("replay run.cast --frame 99999 --frame-png none.png", 2, "there is no frame 99999");
}

#[test]
fn the_exported_cast_homes_the_cursor_and_returns_the_carriage() {
    let (desk, run) = Desk::with_a_run();
    let original = desk.json("replay run.cast --cast playable.cast");
    let cast = desk.text("playable.cast");
    assert!(!cast.contains(run["flag"].as_str().unwrap()));
    for frame in events(&cast, "o") {
        assert!(frame.starts_with("\x1b[2J\x1b[H"));
        assert_eq!((frame.matches('\n').count(), frame.matches("\r\n").count()), (50, 50));
    }
    let exported = desk.json("replay playable.cast");
    for field in ["frames", "position", "cells_known"] {
        assert_eq!(exported[field], original[field], "{field}");
    }
}

#[test]
fn the_way_that_was_kept_is_no_virtual_wall() {
    const VIRTUAL_WALL: Rgb<u8> = Rgb([76, 62, 112]);
    let desk = Desk::new();
    desk.write("fork.map", "11111\n10001\n10101\n11101\n11111\n");
    desk.json("run --map fork.map --png map.png");
    let map = picture(&desk, "map.png");
    let is_virtual = |x: u32, y: u32| map[(24 + 166 * x + 9, 68 + 166 * y + 9)] == VIRTUAL_WALL;
    assert!(is_virtual(1, 2) && !is_virtual(1, 1) && !is_virtual(2, 1) && !is_virtual(3, 2));
}

/// `tests/page` drives the page in a browser.
#[test]
fn a_page_is_small_and_replaces_an_earlier_one() {
    let desk = Desk::new();
    desk.write("run.cast", include_bytes!("../../../recordings/default.cast.zst"));
    desk.json("replay run.cast --frame 9 --html run.html");
    let short = desk.read("run.html").len();
    desk.json("replay run.cast --html run.html");
    assert!((short + 30_000..150_000).contains(&desk.read("run.html").len()));
}

#[cfg(unix)]
#[test]
fn no_text_can_end_the_page_s_script() {
    let (desk, _) = Desk::with_a_run();
    desk.write("<!--<script><img>", desk.read("run.cast"));
    desk.json("replay <!--<script><img> --html run.html");
    let page = desk.text("run.html");
    assert!(page.contains(r"\u003c!--\u003cscript>\u003cimg>") && !page.contains("<img"));
}

#[test]
fn nothing_that_is_shown_depends_on_the_flag_or_the_folder() {
    let desk = Desk::new();
    let run = desk.json("run --classic --rooms 2 --seed 1 --record run.cast");
    let other = desk.text("run.cast").replace(run["flag"].as_str().unwrap(), "OTHER{flag}");
    std::fs::create_dir(desk.path("private")).unwrap();
    desk.write("private/run.cast", other);
    for kind in ["html", "png", "gif", "frame-png", "cast"] {
        let first = desk.json(&format!("replay run.cast --{kind} first.{kind}"));
        let second = desk.json(&format!("replay private/run.cast --{kind} second.{kind}"));
        assert_ne!(first["flag"], second["flag"]);
        assert!(
            desk.read(&format!("first.{kind}")) == desk.read(&format!("second.{kind}")),
            "{kind}"
        );
    }
}
