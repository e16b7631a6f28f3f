//! A process on a pseudo-terminal, and what a person would see of it.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command, Stdio};

use nix::poll::{PollFd, PollFlags, poll};
use nix::pty::{Winsize, openpty};
use nix::sys::termios::{LocalFlags, tcgetattr};

use crate::harness::{Desk, Ended, in_time};

const HIDE_CURSOR: &str = "\x1b[?25l";
/// About a minute's worth.
const MOST_DRAWS_AWAITED: usize = 2000;
/// In milliseconds. A view that draws nothing for so long has hung, even on a busy machine.
const LONGEST_SILENCE: u16 = 60_000;
/// A view that draws so much without the text that is awaited never will.
const MOST_BYTES_AWAITED: usize = 4 << 20;
pub const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";

/// `mazebot` on a pseudo-terminal, with its stdout kept apart.
pub struct Session {
    pub terminal: File,
    pub child: Child,
    screen: avt::Terminal,
}

impl Session {
    pub fn start(desk: &Desk, words: &str) -> Self {
        Self::of(desk.command(words))
    }

    /// Runs `script` in a shell that controls the terminal and has jobs, as a person's does.
    #[cfg(target_os = "linux")]
    pub fn in_a_shell(desk: &Desk, script: &str) -> Self {
        let mut command = Command::new("setsid");
        command.args(["--ctty", "bash", "-mc", script]).env("MAZEBOT", crate::harness::BINARY);
        command.current_dir(desk.path(""));
        Self::of(command)
    }

    fn of(mut command: Command) -> Self {
        let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        // Unlike the originals, copies are not inherited, so a failed test leaves no child behind.
        let ends = openpty(&size, None).map(|pty| [pty.master, pty.slave]).unwrap();
        let [ours, theirs] = ends.map(|end| end.try_clone().unwrap());
        command.stdin(theirs.try_clone().unwrap()).stderr(theirs).stdout(Stdio::piped());
        Self {
            terminal: ours.into(),
            child: command.spawn().unwrap(),
            screen: avt::Terminal::new(80, 24).unwrap(),
        }
    }

    /// Reads what the terminal is sent up to the end of `text`, and gives it.
    #[track_caller]
    pub fn read_up_to(&mut self, text: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            let mut byte = [0];
            let mut terminal = [PollFd::new(self.terminal.as_fd(), PollFlags::POLLIN)];
            let has_come = poll(&mut terminal, LONGEST_SILENCE) == Ok(1)
                && self.terminal.read_exact(&mut byte).is_ok();
            assert!(has_come && shown.len() < MOST_BYTES_AWAITED, "no {text:?} came");
            shown.extend(byte);
        }
        let shown = String::from_utf8_lossy(&shown).into_owned();
        self.screen.feed(&*shown);
        shown
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.read_up_to(text);
        self
    }

    /// The text of the first screen that `is_wanted`, with one space between words.
    #[track_caller]
    pub fn screen_that(&mut self, is_wanted: impl Fn(&str) -> bool) -> String {
        let mut text = String::new();
        for _ in 0..MOST_DRAWS_AWAITED {
            // Each draw ends with this.
            self.wait_for(HIDE_CURSOR);
            let rows: Vec<_> = self.screen.screen().visible_rows().map(|row| row.text()).collect();
            text = rows.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
            if is_wanted(&text) {
                return text;
            }
        }
        panic!("the screen stayed as: {text}");
    }

    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        self.screen_that(|text| text.contains(words));
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.terminal.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Checks that the terminal is given back, and gives the exit status and stdout.
    pub fn end(mut self) -> Ended {
        self.wait_for(LEAVE_ALTERNATE_SCREEN);
        self.end_after_the_view()
    }

    /// The same, once the test has itself read on past the view's end.
    pub fn end_after_the_view(self) -> Ended {
        let output = in_time(move || self.child.wait_with_output().unwrap());
        let modes = tcgetattr(&self.terminal).unwrap().local_flags;
        assert!(modes.contains(LocalFlags::ECHO | LocalFlags::ICANON));
        Ended::from(output)
    }
}
