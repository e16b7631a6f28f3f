//! Lets the user answer what a host asks before its game begins: a password, a proof of work, or
//! "Press ENTER".
//!
//! Stdin is read only once the server has said words and then fallen silent, and only a line for
//! each such silence. A game that starts by itself leaves it to the shell's `while read`.

use std::io::{self, IsTerminal, Read};
use std::time::Duration;

use tokio::sync::oneshot;

use crate::text::EscapeFilter;

/// The silence that makes a question of an unfinished line, such as `Password: `.
const SILENCE_AFTER_A_PROMPT: Duration = Duration::from_millis(300);
/// After a whole line, the game may only be slow to start.
const SILENCE_AFTER_A_LINE: Duration = Duration::from_secs(2);
/// Of what the server has said since it last fell silent.
const MOST_BYTES_SHOWN: usize = 16 << 10;
const LONGEST_ANSWER: usize = 64 << 10;
/// A shorter answer is no secret, and hiding it would garble the server's words.
const SHORTEST_SECRET: usize = 3;

/// What passes between the server and the user until the game's first prompt.
///
/// The default one shows nothing.
#[derive(Default)]
pub struct Gate {
    show: Option<fn(&str)>,
    filter: EscapeFilter,
    /// What the server has said since it last fell silent.
    text: String,
    /// Whether the user has been shown a question, and the game has yet to begin.
    has_asked: bool,
    /// The line that is being read from stdin. Dropping it ends the reading.
    answer: Option<oneshot::Receiver<Option<Vec<u8>>>>,
    answers: Vec<String>,
    is_stdin_spent: bool,
}

impl Gate {
    /// A gate that gives the server's words to `show`.
    pub fn new(show: fn(&str)) -> Self {
        Self { show: Some(show), ..Self::default() }
    }

    /// Takes the server's next bytes.
    pub(super) fn receive(&mut self, bytes: &[u8]) {
        self.filter.feed(bytes, &mut self.text);
        let excess = self.text.len().saturating_sub(MOST_BYTES_SHOWN);
        self.text.drain(..self.text.ceil_char_boundary(excess));
    }

    /// Whether a line has been passed on. The server may echo it, so its bytes must not be kept.
    pub(super) fn has_answered(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Whether a person is typing, who may take any time.
    pub(super) fn awaits_a_person(&self) -> bool {
        self.answer.is_some() && io::stdin().is_terminal()
    }

    /// How long a silence must last to be a question, if it can be one.
    pub(super) fn patience(&self) -> Option<Duration> {
        if !has_words(&self.text) {
            let wants_more = self.has_answered() && self.answer.is_none() && !self.is_stdin_spent;
            return wants_more.then_some(SILENCE_AFTER_A_LINE);
        }
        let is_a_prompt = self.text.rsplit('\n').next().is_some_and(|line| line.trim() != "");
        let silence = if is_a_prompt { SILENCE_AFTER_A_PROMPT } else { SILENCE_AFTER_A_LINE };
        // A game's banner is art, and a slow link may stop anywhere in it.
        let last_line = self.text.trim_end().rsplit('\n').next().unwrap_or_default();
        let is_in_art = last_line.contains(|c| ('▀'..='▟').contains(&c)) && !has_words(last_line);
        (!is_in_art).then_some(silence)
    }

    /// Shows the question, and begins to read its answer.
    pub(super) fn ask(&mut self) {
        self.has_asked = true;
        self.show_text(|_| true);
        if self.answer.is_none() && !self.is_stdin_spent {
            let (sender, receiver) = oneshot::channel();
            std::thread::spawn(move || {
                let line = read_line(|| sender.is_closed());
                sender.send(line)
            });
            self.answer = Some(receiver);
        }
    }

    /// The user's answer, with its line end; empty if stdin has ended. Cancel-safe.
    pub(super) async fn answer(&mut self) -> Vec<u8> {
        let Some(answer) = &mut self.answer else { return std::future::pending().await };
        let line = answer.await;
        self.answer = None;
        let Ok(Some(line)) = line else {
            self.is_stdin_spent = true;
            self.show(
                "If the server awaits an answer, type it or pipe it in: stdin has none left.",
            );
            return Vec::new();
        };
        let line = line.strip_suffix(b"\r").unwrap_or(&line);
        // A server may trim what it echoes.
        self.answers.push(String::from_utf8_lossy(line).trim().to_owned());
        [line, b"\n"].concat()
    }

    /// Says that the game has begun, and returns the line of its prompt. The words above that are
    /// shown, but not the banner's art.
    pub(super) fn open(&mut self) -> String {
        self.answer = None;
        self.has_asked = false;
        let prompt = self.text.split_off(self.text.rfind('\n').map_or(0, |end| end + 1));
        self.show_text(has_words);
        prompt
    }

    /// Says that the run is over, and returns whether it ended at a question. A user who was asked
    /// sees the server's last words too.
    pub(super) fn close(mut self) -> bool {
        if self.has_asked {
            self.show_text(|_| true);
        }
        self.has_asked
    }

    fn show_text(&mut self, is_shown: fn(&str) -> bool) {
        let mut text = std::mem::take(&mut self.text).replace('\r', "");
        for secret in self.answers.iter().filter(|answer| answer.len() >= SHORTEST_SECRET) {
            text = text.replace(secret, "***");
        }
        text.trim_end().lines().filter(|line| is_shown(line)).for_each(|line| self.show(line));
    }

    fn show(&self, line: &str) {
        self.show.inspect(|show| show(&line.replace('\t', "    ")));
    }
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// The next line of stdin, without its line feed. It takes no byte beyond that, and none once it
/// `is_cancelled`, since the rest belongs to a view or to the shell.
fn read_line(is_cancelled: impl Fn() -> bool) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    while line.len() < LONGEST_ANSWER && !is_cancelled() {
        let mut byte = [0];
        match read_stdin(&mut byte) {
            Ok(1..) if byte == *b"\n" => return Some(line),
            Ok(1..) => line.extend(byte),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return Some(line).filter(|line| !line.is_empty()),
        }
    }
    None
}

/// Reads with no buffer. A wait of over a moment is broken off as interrupted.
#[cfg(unix)]
fn read_stdin(buffer: &mut [u8]) -> io::Result<usize> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use std::os::fd::AsFd;

    let moment = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
    match poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&moment))? {
        0 => Err(io::ErrorKind::Interrupted.into()),
        _ => std::fs::File::from(io::stdin().as_fd().try_clone_to_owned()?).read(buffer),
    }
}

#[cfg(not(unix))]
fn read_stdin(buffer: &mut [u8]) -> io::Result<usize> {
    io::stdin().read(buffer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_echo_is_hidden_even_if_it_is_trimmed_or_has_a_tab() {
        let mut gate = Gate::new(|line| assert_eq!(line, "No: ***"));
        let (sender, receiver) = oneshot::channel();
        gate.answer = Some(receiver);
        gate.has_asked = true;
        sender.send(Some(b"open\tsesame \r".into())).unwrap();
        assert_eq!(gate.answer().await, b"open\tsesame \n");
        gate.receive(b"No: open\tsesame\r\n");
        assert!(gate.close());
    }

    #[test]
    fn words_make_a_silence_a_question_but_a_banner_does_not() {
        for (said, patience) in [
            ("Team only.\n\x1b[1mPassword:\x1b[0m ", Some(SILENCE_AFTER_A_PROMPT)),
            ("Find x for 3f9a\n> ", Some(SILENCE_AFTER_A_PROMPT)),
            ("Press ENTER\r\n", Some(SILENCE_AFTER_A_LINE)),
            ("", None),
            ("\x1b[32m ▄▄▄ · ·", None),
            ("Welcome\n ▄███\n ██", None),
        ] {
            let mut gate = Gate::new(|_| ());
            gate.receive(said.as_bytes());
            assert_eq!(gate.patience(), patience, "{said:?}");
        }
    }
}
