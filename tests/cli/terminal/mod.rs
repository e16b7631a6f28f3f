//! `play` and `--watch`, on a pseudo-terminal.

mod keys;
mod session;

use rustix::process::Signal;

use crate::harness::{Desk, Ended, events, in_time, signal};
use session::{LEAVE_ALTERNATE_SCREEN, Session};

#[test]
fn a_person_drives_and_then_lets_the_bot_finish() {
    let desk = Desk::new();
    let mut session = Session::start(&desk, "play --rooms 4 --seed 1 --record mine.cast");
    session.wait_for("(1,1)").press("\x1b[CAws ++++++").wait_for("MAZEBOT{").press("q");
    let Ended { status, stdout: flag, .. } = session.end();
    assert_eq!(status, 0);
    assert_eq!(desk.json("replay mine.cast")["flag"], flag.trim_end());
    assert!(events(&desk.text("mine.cast"), "i")[2..].concat().starts_with("daws"));
    desk.fails("replay mine.cast --verify", 2, "its player was a person");
}

#[test]
fn a_watched_run_finishes_unwatched_after_q_and_stops_on_ctrl_c() {
    for (key, status, outcome) in [("q", 0, "\"won\""), ("\x03", 130, "\"interrupted\"")] {
        let desk = Desk::new();
        let mut session = Session::start(&desk, "run --classic --rooms 20 --seed 1 --watch --json");
        session.wait_for("recoveries").press(key);
        let ended = session.end();
        assert_eq!(ended.status, status);
        assert!(ended.stdout.contains(outcome), "{}", ended.stdout);
    }
}

#[test]
fn a_watched_replay_gives_the_terminal_back_when_it_is_terminated() {
    let (desk, _) = Desk::with_a_run();
    for (with, status) in [(Signal::TERM, 143), (Signal::HUP, 129)] {
        let mut session = Session::start(&desk, "replay run.cast --watch");
        session.wait_for("recoveries").press("\x1b[F").wait_for("MAZEBOT{");
        signal(&session.child, with);
        assert_eq!(session.end().status, status);
    }
}

/// It is not their controlling terminal, so they get no SIGHUP.
#[test]
fn every_view_ends_and_keeps_its_outputs_when_the_terminal_is_closed() {
    let (desk, _) = Desk::with_a_run();
    let views = ["play", "run --classic --watch", "replay run.cast --watch"];
    for (view, words) in views.into_iter().enumerate() {
        let mut session = Session::start(&desk, &format!("{words} --save-map {view}.txt"));
        session.sees("recoveries");
        let Session { terminal, child, .. } = session;
        drop(terminal);
        let ended = Ended::from(in_time(move || child.wait_with_output().unwrap()));
        assert!(matches!(ended.status, 1 | 130), "{words}");
        assert!(desk.path(&format!("{view}.txt")).exists(), "{words}");
    }
}

#[test]
fn half_an_escape_sequence_does_not_hold_up_a_signal() {
    let desk = Desk::new();
    let mut session = Session::start(&desk, "play");
    session.sees("you are driving").press("d\x1b[").sees("frame 2 ");
    signal(&session.child, Signal::TERM);
    assert_eq!(session.end().status, 143);
}

#[cfg(target_os = "linux")]
#[test]
fn keys_are_read_while_the_recording_comes_on_stdin() {
    let (desk, _) = Desk::with_a_run();
    let mut session = Session::in_a_shell(&desk, "cat run.cast | $MAZEBOT replay - --watch");
    session.sees("playing").press("q");
    assert_eq!(session.end().status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_redraws_the_view() {
    let desk = Desk::new();
    let script = "$MAZEBOT play --rooms 4; echo paused >&2; read -r; fg";
    let mut session = Session::in_a_shell(&desk, script);
    session.wait_for("(1,1)").press("\x1a").wait_for(LEAVE_ALTERNATE_SCREEN).wait_for("paused");
    session.press("\n").wait_for("(1,1)").press("q");
    assert_eq!(session.end().status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_can_ask_for_a_password_before_the_view_opens() {
    let (desk, _) = Desk::with_a_run();
    desk.write("frames", events(&desk.text("run.cast"), "o").concat());
    let ask = "stty -echo; printf password: >&0; read -r word; stty echo; echo checked >&0";
    desk.write(
        "ssh",
        format!("{{ {ask}; }} <> /dev/tty; [ $word = sesame ] && cat frames; cat > /dev/null"),
    );
    let mut session = Session::in_a_shell(&desk, "$MAZEBOT run --watch --exec 'sh ssh'; exit");
    session.wait_for("password:").press("sesame\n");
    assert_eq!(session.read_up_to("checked"), "checked", "the password was shown");
    session.wait_for("recoveries").press("\x03");
    assert_eq!(session.end().status, 130);
}

#[test]
fn the_views_refuse_a_pipe() {
    for words in ["play", "run --watch", "replay run.cast --watch"] {
        Desk::new().fails(words, 2, "needs a terminal");
    }
}
