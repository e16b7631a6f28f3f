//! The server's bare output, as `nc | tee`, Wireshark or `script` save it.

use std::io::{self, BufRead, Read};
use std::iter;

use super::{Event, Fault, READ_SIZE, Timed};
use crate::text::excerpt;

pub fn is_typescript(head: &[u8]) -> bool {
    head.split(|&byte| byte == b'\n').next().is_some_and(is_added_by_script)
}

/// In any language, the header and the footer hold the time of day. Nothing that the game says
/// does, unless a flag should.
fn is_added_by_script(line: &[u8]) -> bool {
    let is_a_time = |eight: &[u8]| {
        eight
            .iter()
            .zip(b"00:00:00")
            .all(|(byte, shape)| if *shape == b':' { byte == shape } else { byte.is_ascii_digit() })
    };
    let is_plain = !line.contains(&0x1b) && !line.trim_ascii_end().ends_with(b"}");
    line.starts_with(b"Script started on ")
        || line.starts_with(b"Script done on ")
        || (is_plain && line.windows(8).any(is_a_time))
}

pub fn events(mut source: impl BufRead) -> impl Iterator<Item = Result<Timed, Fault>> {
    pieces(move |piece| {
        piece.extend_from_slice(source.fill_buf()?);
        source.consume(piece.len());
        Ok(())
    })
}

/// Leaves out the lines that `script` adds, since its last could pass for a flag.
pub fn typescript_events(mut source: impl BufRead) -> impl Iterator<Item = Result<Timed, Fault>> {
    let lines = pieces(move |line| {
        source.by_ref().take(READ_SIZE as u64).read_until(b'\n', line).map(drop)
    });
    lines.filter(|event| !matches!(event, Ok((_, Event::Output(line))) if is_added_by_script(line)))
}

/// Output events from `read_piece`, until it gives nothing or fails.
fn pieces(
    mut read_piece: impl FnMut(&mut Vec<u8>) -> io::Result<()>,
) -> impl Iterator<Item = Result<Timed, Fault>> {
    let (mut offset, mut failed) = (0, false);
    iter::from_fn(move || {
        let mut piece = Vec::new();
        if let Err(error) = (!failed).then(|| read_piece(&mut piece))? {
            failed = true;
            return Some(Err(Fault::unreadable(format!("byte {offset}"), error)));
        }
        offset += piece.len() as u64;
        (!piece.is_empty()).then_some(Ok((None, Event::Output(piece))))
    })
}

/// What a file seems to be, for when it turns out to hold no frame.
pub fn describe(head: &[u8]) -> String {
    let kind = match head {
        [] => "an empty file",
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] => "a picture",
        _ if head.contains(&0) => "binary data",
        _ if head.contains(&0x1b) => "terminal output",
        _ => {
            let text = String::from_utf8_lossy(head);
            let first_line = text.trim_start().lines().next().unwrap_or_default();
            return format!("text that starts with \"{}\"", excerpt(first_line));
        }
    };
    kind.to_owned()
}
