//! What a server says after the win, and the flag in it. Both games and their replays share this.

use std::time::Duration;

use crate::text::EscapeFilter;

/// Of what the server sends, escape sequences included.
const MOST_BYTES: usize = 256 << 10;
/// What a server prints with its flag comes at once. The original closes only a second later.
const PATIENCE_AFTER_A_FLAG: Duration = Duration::from_millis(250);
/// A lone word is most likely a flag of another form.
const PATIENCE_AFTER_A_WORD: Duration = Duration::from_secs(3);

/// All that the server has said since the win, without escape sequences.
///
/// ```
/// use mazebot::reward::Reward;
///
/// let mut reward = Reward::default();
/// reward.feed(b"Well done!\r\nIt is \x1b[1mCTF{way_out}\x1b[0m.\r\n");
/// assert_eq!(reward.text(), Some("Well done!\nIt is CTF{way_out}."));
/// assert_eq!(reward.flag(), Some("CTF{way_out}"));
/// ```
#[derive(Default)]
pub struct Reward {
    filter: EscapeFilter,
    text: String,
    bytes: usize,
    /// Whether nothing more can be added.
    pub has_ended: bool,
}

impl Reward {
    /// Takes the rest of the line that announced the win. The words up to a colon introduce the
    /// reward, and are no part of it.
    pub fn begin_with(&mut self, rest_of_line: &str) {
        let before_a_brace = rest_of_line.split('{').next().unwrap_or_default();
        let start = before_a_brace.find(':').map_or(0, |colon| colon + 1);
        self.feed(rest_of_line[start..].trim_start_matches([' ', '!', '.', ',']).as_bytes());
        self.feed(b"\n");
    }

    /// Takes the server's next bytes, unless the reward has ended.
    pub fn feed(&mut self, bytes: &[u8]) {
        if self.has_ended {
            return;
        }
        let (kept, mut text) = (&bytes[..bytes.len().min(MOST_BYTES - self.bytes)], String::new());
        self.filter.feed(kept, &mut text);
        self.text += &text.replace('\r', "");
        self.bytes += kept.len();
        self.has_ended = self.bytes == MOST_BYTES;
    }

    /// Ends the reward if its last line is another game's first `prompt`. That line goes, and so
    /// does the banner above it, which has no letters or digits.
    pub fn end_before_next_game(&mut self, prompt: &str) {
        let last_line = self.text.lines().next_back().unwrap_or_default();
        if self.has_ended || !last_line.starts_with(prompt) {
            return;
        }
        let is_art = |line: &&str| !line.contains(|c: char| c.is_ascii_alphanumeric());
        let lines = self.text.split_inclusive('\n').rev();
        let kept = lines.skip(1).skip_while(is_art).map(str::len).sum();
        self.text.truncate(kept);
        self.has_ended = true;
    }

    /// The reward, without blank lines round it. Returns `None` if there is nothing else.
    pub fn text(&self) -> Option<&str> {
        let first = self.text.find(|c: char| !c.is_whitespace())?;
        let first_line = self.text[..first].rfind('\n').map_or(0, |end| end + 1);
        Some(self.text[first_line..].trim_end())
    }

    /// The first word of the form `NAME{…}`, or else the reward's one line of text.
    pub fn flag(&self) -> Option<&str> {
        // Without its flag file, the original passes on the complaint of `cat`.
        let is_one_line = |text: &&str| !text.contains('\n') && !text.starts_with("cat: ");
        find_flag(&self.text).or(self.text().map(str::trim).filter(is_one_line))
    }

    /// Whether a word of the form `NAME{…}` has come.
    pub fn has_a_flag(&self) -> bool {
        find_flag(&self.text).is_some()
    }

    /// How long a silence is worth waiting through. Until a flag has come, any is.
    pub fn patience(&self) -> Duration {
        let is_a_word = |line: &str| {
            !line.contains(char::is_whitespace) && line.ends_with(char::is_alphanumeric)
        };
        if self.has_ended {
            Duration::ZERO
        } else if self.has_a_flag() {
            PATIENCE_AFTER_A_FLAG
        } else if self.text.ends_with('\n') && self.flag().is_some_and(is_a_word) {
            PATIENCE_AFTER_A_WORD
        } else {
            Duration::MAX
        }
    }
}

/// The first word of the form `NAME{…}` in `text`.
pub fn find_flag(text: &str) -> Option<&str> {
    text.lines().find_map(flag_in_line)
}

/// Braces may nest in a flag, and it may hold spaces.
fn flag_in_line(line: &str) -> Option<&str> {
    let (mut start, mut depth) = (0, 0);
    for (index, c) in line.char_indices() {
        match (c, depth) {
            ('{', 0) if let Some(name) = name_at_the_end(&line[..index]) => {
                start = index - name.len();
                depth = 1;
            }
            ('{', 1..) => depth += 1,
            ('}', 1) => return Some(&line[start..=index]),
            ('}', 2..) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// A name has a letter or a digit. A rule, as in `---{ Well done }---`, is none.
fn name_at_the_end(text: &str) -> Option<&str> {
    let word = text.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').next()?;
    word.contains(char::is_alphanumeric).then(|| word.trim_start_matches('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fed a byte at a time, so that every sequence and character is split.
    fn reward(said: &str) -> Reward {
        let mut reward = Reward::default();
        said.as_bytes().chunks(1).for_each(|byte| reward.feed(byte));
        reward
    }

    #[test]
    fn the_flag_is_the_first_braced_word_or_else_the_only_line() {
        for (said, flag) in [
            ("*****\n* AOTW{é_1} *\n*****\n", Some("AOTW{é_1}")),
            ("Well done!\nflag:my-ctf{a {b} c}, not X{y}", Some("my-ctf{a {b} c}")),
            ("{ art }\n--F{\x1b[31mx\x1b[0m}--\n", Some("F{x}")),
            ("---{ Well done }---\n__{*}__ F{x}\n", Some("F{x}")),
            ("\x1b]0;no end\nF{x}", Some("F{x}")),
            ("\r\n  0123abcd \r\n\r\n", Some("0123abcd")),
            ("Well done!\n0123abcd\n", None),
            ("cat: /home/ctf/flag.txt: No such file\n", None),
            (" \n", None),
        ] {
            assert_eq!(reward(said).flag(), flag, "{said:?}");
        }
    }

    #[test]
    fn the_text_keeps_its_indent_and_inner_blank_lines() {
        assert_eq!(reward("\n \r\n  /\\\r\n\n /  \\\n\n").text(), Some("  /\\\n\n /  \\"));
    }

    #[test]
    fn words_that_introduce_the_reward_are_left_out() {
        for rest in [", here it is: F{a:b}", "! F{a:b}"] {
            let mut reward = Reward::default();
            reward.begin_with(rest);
            assert_eq!(reward.text(), Some("F{a:b}"));
        }
    }

    #[test]
    fn only_what_looks_like_a_flag_shortens_the_wait() {
        for said in ["", "Well done!\n", "Congratulations!\n", "*****\n", "F{half", "0123"] {
            assert_eq!(reward(said).patience(), Duration::MAX, "{said:?}");
        }
        assert_eq!(reward("0123abcd\n").patience(), PATIENCE_AFTER_A_WORD);
        assert_eq!(reward("F{x}").patience(), PATIENCE_AFTER_A_FLAG);
    }

    #[test]
    fn a_flood_ends_at_the_limit() {
        let mut reward = reward("F{x}\n");
        reward.feed(&vec![b'.'; 2 * MOST_BYTES]);
        assert!(reward.has_ended);
        assert_eq!((reward.text().unwrap().len(), reward.flag()), (MOST_BYTES, Some("F{x}")));
    }
}
