//! Each key of the manual, but for Ctrl-C and Ctrl-Z.

use super::Session;
use crate::harness::{Desk, events};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const HOME: &str = "\x1b[H";
const END: &str = "\x1b[F";
const ESC: &str = "\x1b";

/// The number of the frame on a `screen`, from the end of the timeline.
fn frame_on(screen: &str) -> u64 {
    screen.rsplit_once(" / ").unwrap().0.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn each_key_of_a_replay_goes_to_its_frame() {
    let desk = Desk::new();
    desk.json("run --classic --rooms 14 --seed 3 --record run.cast");
    let last = desk.json("replay run.cast")["frames"].as_u64().unwrap();
    let mut session = Session::start(&desk, "replay run.cast --watch --frame 5");
    let mut frame = frame_on(&session.screen_that(|text| text.contains("paused")));
    let mut go = |keys: &str| {
        frame = frame_on(&session.press(keys).screen_that(|text| frame_on(text) != frame));
        frame
    };
    let leap = last.div_ceil(20);
    assert_eq!([".", ",", RIGHT, LEFT].map(&mut go), [6, 5, 5 + leap, 5]);
    assert_eq!([END, HOME, "g42\r", "0"].map(&mut go), [last, 1, 42, 1]);
    for tenths in 1..=9 {
        assert_eq!(go(&tenths.to_string()), last * tenths / 10);
    }
    for [next, previous] in [["d", "D"], ["n", "p"], ["N", "P"], ["a", "A"], ["f", "F"]] {
        let [_, first, second, back] = [HOME, next, next, previous].map(&mut go);
        assert!(first < second && back == first, "{previous}: {first}, {second}, {back}");
    }
    let detours = desk.json("replay run.cast")["detours"].as_array().unwrap().clone();
    let dead = detours.iter().find_map(|detour| detour["dead_frame"].as_u64()).unwrap();
    for (from, key) in [(dead - 1, "e"), (dead + 1, "E")] {
        go(&format!("g{from}\r"));
        assert_eq!(go(key), dead, "{key}");
    }
    session.press(" ").sees("playing").press(ESC);
    assert_eq!(session.end().status, 0);
}

#[test]
fn keys_try_other_parameters_and_leaving_prints_their_flags() {
    let (desk, _) = Desk::with_a_run();
    let decisions =
        &desk.json("replay run.cast --set dead_band=0.9 --set rows_to=0.9")["decisions"];
    let changes = format!("{} of {} change", decisions["changed"], decisions["total"]);
    let mut session = Session::start(&desk, "replay run.cast --watch --frame 1");
    session.sees("No decision so far").press("a").sees("Decision 1 of");
    session.press("]]").sees("what if").press("u").screen_that(|text| !text.contains("what if"));
    session.press(&"]".repeat(20)).press("\t\t\t[[").sees("rows_to=0.9 ").sees(&changes);
    session.press(HOME).sees("No decision so far").press("c");
    let screen = session.screen_that(|text| text.contains("; changed"));
    assert_eq!(frame_on(&screen), decisions["first_changed"]);
    session.press("l").screen_that(|text| !text.contains("Decision"));
    session.press("q").wait_for("--set dead_band=0.9 --set rows_to=0.9");
    assert_eq!(session.end_after_the_view().status, 0);
}

#[test]
fn a_key_that_comes_together_with_q_still_counts() {
    let (desk, _) = Desk::with_a_run();
    let mut session = Session::start(&desk, "replay run.cast --watch --frame 1");
    session.sees("paused").press("]q").wait_for("--set dead_band=");
    assert_eq!(session.end_after_the_view().status, 0);
}

#[test]
fn leaving_counts_the_decisions_that_the_view_did_wherever_it_began() {
    let (desk, _) = Desk::with_a_run();
    let total = desk.json("replay run.cast --set nudge=2")["decisions"]["total"].take();
    let mut session = Session::start(&desk, "replay run.cast --watch --frame 1 --set nudge=2");
    session.sees("paused").press("q").wait_for(&format!(" of {total} alignment decisions"));
    assert_eq!(session.end_after_the_view().status, 0);
}

#[test]
fn a_watched_run_steps_from_decision_to_decision() {
    let desk = Desk::new();
    let mut session = Session::start(&desk, "run --classic --rooms 14 --seed 3 --watch");
    let mut screen = session.sees("playing").press(" ").screen_that(|text| text.contains("paused"));
    let number_after = |screen: &str, words| -> Option<u64> {
        screen.split_once(words)?.1.split([' ', ',']).next()?.parse().ok()
    };
    for _ in 0..3 {
        let next = number_after(&screen, "Decision ").unwrap_or(0) + 1;
        screen = session.press("a").screen_that(|text| text.contains(&format!("Decision {next},")));
        assert_eq!(number_after(&screen, " frame "), number_after(&screen, "on frame "));
        session.sees("; the next move");
    }
    session.press("q");
    assert_eq!(session.end().status, 0);
}

#[test]
fn the_shared_keys_work_in_every_view() {
    let (desk, _) = Desk::with_a_run();
    for words in ["run --classic --watch", "replay run.cast --watch", "play"] {
        let mut session = Session::start(&desk, words);
        session.sees("recoveries").press(" ").sees(if words == "play" {
            "autopilot playing"
        } else {
            "paused"
        });
        for (key, speed) in [("+", 150), ("-", 100), ("-", 60)] {
            session.press(key).sees(&format!("· {speed} frames/s"));
        }
        session.press("?").sees("any key closes this").press("x");
        session.press("v").sees("[ GPS ]").press("v").sees("recoveries").press("\x03");
        assert_eq!(session.end().status, 130, "{words}");
    }
}

#[test]
fn m_switches_the_map_of_a_large_maze_and_back() {
    let desk = Desk::new();
    desk.json("run --seed 1 --record run.cast");
    let mut session = Session::start(&desk, "replay run.cast --watch");
    let whole = session.sees("playing").press(END).screen_that(|text| text.contains("the end"));
    session.press("m").screen_that(|text| text != whole);
    session.press("m").screen_that(|text| text == whole);
    session.press("q");
    assert_eq!(session.end().status, 0);
}

#[test]
fn each_key_of_play_drives_or_hands_over() {
    let desk = Desk::new();
    let mut session = Session::start(&desk, "play --seed 1 --record mine.cast");
    session.sees("you are driving").press(&["wasdWASD", UP, LEFT, DOWN, RIGHT].concat());
    session.sees("frame 13 ");
    for (hand_over, take_back) in [(" ", " "), ("\t", "\t"), (" ", "w")] {
        session.press(hand_over).sees("autopilot playing").press(take_back).sees("you are driving");
    }
    session.press("q");
    assert_eq!(session.end().status, 0);
    assert!(events(&desk.text("mine.cast"), "i")[2..].concat().starts_with("wasdwasdwasd"));
}
