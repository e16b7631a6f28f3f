use super::*;

/// A ledger that has sent `keys`, and seen frames that plainly show the actions in `shown`.
fn after(keys: &str, shown: &str) -> Ledger {
    let mut ledger = Ledger::default();
    ledger.enter(keys.as_bytes(), None);
    for action in shown.bytes().map(Key::from_byte) {
        ledger.answer(Weights::by(|it| if it == action { 1.0 } else { 1e-6 }));
    }
    ledger
}

#[test]
fn a_move_is_in_flight_until_its_frame_comes() {
    assert!(after("wwdd", "wwd").has_moves_in_flight());
    let ledger = after("wwdd", "wwdd");
    assert!(!ledger.has_moves_in_flight());
    assert_eq!((ledger.answered(), ledger.faults()), (4, Faults::default()));
}

#[test]
fn late_frames_after_a_probe_are_no_fault() {
    assert!(after("wwdd..", "wwd").has_moves_in_flight());
    assert_eq!(after("wwdd..", "wwdd..").faults(), Faults::default());
}

#[test]
fn later_frames_tell_each_fault_from_the_others() {
    for (shown, lost, dropped, repeated) in
        [("ww.ddssaa", 1, 0, 0), ("wwddssaa", 0, 1, 0), ("wwwwddssaa", 0, 0, 1)]
    {
        let ledger = after("wwwddssaa", shown);
        assert_eq!(ledger.faults(), Faults { lost, dropped, repeated }, "{shown}");
        assert!(ledger.answered() == 9 && !ledger.has_moves_in_flight(), "{shown}");
    }
}

#[test]
fn an_idle_key_shows_whether_the_last_move_was_doubled() {
    assert!(after("wwddss.", "wwwdddss").has_moves_in_flight());
    assert!(!after("wwddss.", "wwwdddsss.").has_moves_in_flight());
}

#[test]
fn it_finds_its_place_again_after_missing_frames() {
    let mut ledger = after("wwwwddddssssaaaa", "ww");
    ledger.skip();
    for action in "ssa".bytes().map(Key::from_byte) {
        ledger.answer(Weights::by(|it| if it == action { 1.0 } else { 1e-6 }));
    }
    assert_eq!((ledger.answered(), ledger.faults()), (13, Faults::default()));
}

#[test]
fn frames_that_show_nothing_use_up_the_moves_in_flight() {
    let (keys, doubled) = ("wd".repeat(200), "wwd".repeat(200));
    let probed = format!("{keys}{}{}", "a".repeat(40), ".".repeat(60));
    assert!(!after(&probed, &(doubled + &".".repeat(60))).has_moves_in_flight());
}

#[test]
fn idle_keys_whose_frames_never_come_do_not_hold_up_later_moves() {
    let mut ledger = after(&format!("wwdd{}", ".".repeat(30)), "wwdd");
    ledger.enter(b"aass", None);
    for action in "aass".bytes().map(Key::from_byte) {
        ledger.answer(Weights::by(|it| if it == action { 1.0 } else { 1e-6 }));
    }
    assert!(ledger.answered() == 38 && !ledger.has_moves_in_flight());
}
