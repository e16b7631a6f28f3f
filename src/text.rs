//! Other people's text, made safe to show.

/// Ends an unterminated sequence, which would otherwise swallow the lines that follow.
const CANCEL: u8 = 0x18;

/// Takes the escape sequences out of a stream of bytes, however it is split.
#[derive(Default)]
pub struct EscapeFilter(vte::Parser);

impl EscapeFilter {
    /// Adds to `text` the characters, tabs, returns and line feeds in `bytes`.
    pub fn feed(&mut self, bytes: &[u8], text: &mut String) {
        // One at a time, since `vte` loses a byte where a longer read completes a character.
        for &byte in bytes {
            if byte == b'\n' {
                self.0.advance(&mut Printer(text), &[CANCEL]);
            }
            self.0.advance(&mut Printer(text), &[byte]);
        }
    }
}

struct Printer<'a>(&'a mut String);

impl vte::Perform for Printer<'_> {
    fn print(&mut self, c: char) {
        self.0.push(c);
    }

    fn execute(&mut self, byte: u8) {
        if matches!(byte, b'\t' | b'\n' | b'\r') {
            self.0.push(byte.into());
        }
    }
}

/// `text` with everything that a terminal would act on spelled out, line ends included.
pub fn printable(text: &str) -> String {
    let reorders_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || reorders_text(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The printable start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

/// A file's `name` as one word of a shell command.
pub fn shell_word(name: &str) -> String {
    let folder = if name.starts_with('-') && name != "-" { "./" } else { "" };
    let word = printable(&format!("{folder}{name}"));
    shlex::try_quote(&word).expect("a printable text has no NUL").into_owned()
}

/// As in "1 pause" and "2 pauses".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("\x1b[2J█\r\u{9b}\u{202e}"), r"\u{1b}[2J█\r\u{9b}\u{202e}");
    }

    #[test]
    fn an_excerpt_is_cut_between_characters() {
        assert_eq!(excerpt(&"█".repeat(99)), "█".repeat(60) + "…");
    }
}
