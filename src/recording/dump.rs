//! Reads the server's output as other programs save it: bare, as `nc | tee` and Wireshark do;
//! between the header and the footer of `script`; or in the timed records of `ttyrec`.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use super::event::{Event, Events, Fault, Format, LONGEST_RECORD, Source, Timed, until_fault};
use crate::text::excerpt;

/// How the lines that `script` adds begin in English. BSD's gives the exit status a line.
const SCRIPT_PHRASES: [&[u8]; 3] =
    [b"Script started on ", b"Script done on ", b"Command exit status: "];

/// A ttyrec record's seconds, microseconds and length.
type Heading = [[u8; 4]; 3];
/// In UTF-16 text, any two characters make a greater length than this.
const LONGEST_AFTER_A_BYTE_ORDER_MARK: u64 = 1 << 19;

/// The format of text that begins with `head`, and its lines. Those that `script` adds are left
/// out, since its footer would join the reward.
pub(super) fn open(head: &[u8], source: Source) -> (Format, Events) {
    let first_line = head.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let has_crlf = first_line.ends_with(b"\r\n");
    let is_a_typescript = has_a_script_phrase(first_line) || is_a_time_stamp(first_line);
    let lines = events(source, move |source| {
        let mut line = Vec::new();
        source.read_until(b'\n', &mut line)?;
        // What came through its terminal ends in CRLF, while its own lines end as its header does.
        let may_be_added = is_a_typescript && (has_crlf || !line.ends_with(b"\r\n"));
        if has_a_script_phrase(&line) || (may_be_added && is_a_time_stamp(&line)) {
            line.clear();
        }
        Ok((None, Event::Output(line)))
    });
    let dump = Format::Dump { looks_like: describe(head) };
    (if is_a_typescript { Format::Typescript } else { dump }, lines)
}

fn has_a_script_phrase(line: &[u8]) -> bool {
    SCRIPT_PHRASES.iter().any(|phrase| line.starts_with(phrase))
}

/// In any language, `script`'s header and footer are plain text with the time of day. A line that
/// ends in `}` may be a flag.
fn is_a_time_stamp(line: &[u8]) -> bool {
    let as_shape = |&byte: &u8| if byte.is_ascii_digit() { b'0' } else { byte };
    let is_plain = !line.contains(&0x1b) && !line.trim_ascii_end().ends_with(b"}");
    is_plain && line.windows(8).any(|bytes| bytes.iter().map(as_shape).eq(*b"00:00:00"))
}

/// What a file that begins with `head` seems to be, in words.
fn describe(head: &[u8]) -> String {
    match head {
        [] => "an empty file".into(),
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] => "a picture".into(),
        _ if head.contains(&0) => "binary data".into(),
        _ if head.contains(&0x1b) => "terminal output".into(),
        _ => {
            let text = String::from_utf8_lossy(head);
            let first_line = text.trim_start().lines().next().unwrap_or_default();
            format!("text that starts with \"{}\"", excerpt(first_line))
        }
    }
}

/// The format has no signature, but no text makes a possible heading.
pub(super) fn is_ttyrec(mut head: &[u8]) -> bool {
    let may_be_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let longest = if may_be_utf16 { LONGEST_AFTER_A_BYTE_ORDER_MARK } else { LONGEST_RECORD };
    read_heading(&mut head).is_ok_and(|(_, length)| (1..=longest).contains(&length))
}

/// Times are summed from intervals, since an older file may have been joined to a newer one.
pub(super) fn ttyrec_events(source: Source) -> Events {
    let (mut latest, mut elapsed) = (Duration::MAX, Duration::ZERO);
    events(source, move |source| {
        let (time, length) = read_heading(source)?;
        let mut output = vec![0; length as usize];
        source.read_exact(&mut output)?;
        elapsed = elapsed.saturating_add(time.saturating_sub(latest));
        latest = time;
        Ok((Some(elapsed), Event::Output(output)))
    })
}

fn read_heading(source: &mut (impl Read + ?Sized)) -> io::Result<(Duration, u64)> {
    let mut heading = Heading::default();
    source.read_exact(heading.as_flattened_mut())?;
    let [seconds, micros, length] = heading.map(|word| u64::from(u32::from_le_bytes(word)));
    if micros >= 1_000_000 || length > LONGEST_RECORD {
        return Err(io::Error::other("not a ttyrec record"));
    }
    Ok((Duration::from_micros(seconds * 1_000_000 + micros), length))
}

/// Calls `read_event` until the file ends. Nothing marks where an event begins, so the first fault
/// ends the file too.
fn events(
    mut source: Source,
    mut read_event: impl FnMut(&mut dyn BufRead) -> io::Result<Timed> + Send + 'static,
) -> Events {
    const MOST_BYTES: u64 = LONGEST_RECORD + size_of::<Heading>() as u64;
    let mut offset = 0;
    Box::new(until_fault(move || {
        let unreadable = |error| Fault::unreadable(format!("byte {offset}"), error);
        if source.fill_buf().map_err(unreadable)?.is_empty() {
            return Ok(None);
        }
        let mut source = (&mut source).take(MOST_BYTES);
        let event = read_event(&mut source).map_err(unreadable)?;
        offset += MOST_BYTES - source.limit();
        Ok(Some(event))
    }))
}
