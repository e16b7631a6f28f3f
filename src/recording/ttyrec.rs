//! Reads ttyrec: records of output, each after its seconds, microseconds and length.

use std::io::{BufRead, ErrorKind};
use std::time::Duration;

use super::{Event, Fault, Timed};

const HEADING_SIZE: usize = 12;
const LONGEST_RECORD: u32 = 16 << 20;
/// In UTF-16 text, any two characters make a greater length than this.
const LONGEST_AFTER_A_BYTE_ORDER_MARK: u32 = 1 << 19;

/// The format has no signature, but no text makes a possible heading.
pub fn is_ttyrec(head: &[u8]) -> bool {
    let may_be_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let longest = if may_be_utf16 { LONGEST_AFTER_A_BYTE_ORDER_MARK } else { LONGEST_RECORD };
    head.first_chunk()
        .and_then(parse_heading)
        .is_some_and(|(_, length)| (1..=longest).contains(&length))
}

fn parse_heading(bytes: &[u8; HEADING_SIZE]) -> Option<(Duration, u32)> {
    let [seconds, micros, length] = [0, 1, 2].map(|n| u32::from_le_bytes(bytes.as_chunks().0[n]));
    let is_possible = micros < 1_000_000 && length <= LONGEST_RECORD;
    is_possible.then(|| (Duration::new(seconds.into(), 1000 * micros), length))
}

/// Nothing marks where a record begins, so the first fault ends them.
pub fn events(mut source: impl BufRead) -> impl Iterator<Item = Result<Timed, Fault>> {
    let (mut latest, mut elapsed, mut offset, mut failed) = (None, Duration::ZERO, 0, false);
    std::iter::from_fn(move || {
        let record = (!failed).then(|| read_record(&mut source, offset))?.transpose()?;
        failed = record.is_err();
        Some(record.map(|(time, output)| {
            offset += (HEADING_SIZE + output.len()) as u64;
            // By intervals, since an older file may have been joined to a newer one.
            elapsed =
                elapsed.saturating_add(time.saturating_sub(latest.replace(time).unwrap_or(time)));
            (Some(elapsed), Event::Output(output))
        }))
    })
}

fn read_record(
    source: &mut impl BufRead,
    offset: u64,
) -> Result<Option<(Duration, Vec<u8>)>, Fault> {
    let place = || format!("byte {offset}");
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => Fault::damaged(place(), "the file is cut off"),
        _ => Fault::unreadable(place(), error),
    };
    if source.fill_buf().map_err(unreadable)?.is_empty() {
        return Ok(None);
    }
    let mut heading = [0; HEADING_SIZE];
    source.read_exact(&mut heading).map_err(unreadable)?;
    let (time, length) =
        parse_heading(&heading).ok_or_else(|| Fault::damaged(place(), "not a ttyrec record"))?;
    let mut output = vec![0; length as usize];
    source.read_exact(&mut output).map_err(unreadable)?;
    Ok(Some((time, output)))
}
