//! Puts one direction's segments back in order, each byte once.

use std::collections::BTreeMap;

use super::packets::Segment;

/// How much may pile up behind a missing segment before it counts as lost. Linux's largest
/// receive window is 6 MiB by default.
const PATIENCE_BYTES: usize = 8 << 20;

pub enum Piece {
    Bytes(Vec<u8>),
    Gap { length: i64, before_packet: u64 },
}

#[derive(Default)]
pub struct Stream {
    /// By offset, which is a sequence number that does not wrap, and then by packet.
    waiting: BTreeMap<(i64, u64), Segment>,
    waiting_weight: usize,
    latest_offset: i64,
    /// The offset of the byte that is due. Without the SYN, any segment might be the first.
    due: Option<i64>,
}

impl Stream {
    pub fn insert(&mut self, segment: Segment) {
        let ahead = segment.sequence.wrapping_sub(self.latest_offset as u32) as i32;
        self.latest_offset += i64::from(ahead);
        if segment.opens {
            self.due.get_or_insert(self.latest_offset);
        }
        self.waiting_weight += segment.weight();
        self.waiting.insert((self.latest_offset, segment.packet), segment);
    }

    /// The next piece, unless it is better to wait for a segment that may yet come.
    pub fn take(&mut self, at_end: bool) -> Option<Piece> {
        loop {
            let first = self.waiting.first_entry()?;
            let (offset, packet) = *first.key();
            let is_due = self.due.is_some_and(|due| offset <= due);
            if !is_due && !at_end && self.waiting_weight <= PATIENCE_BYTES {
                return None;
            }
            let due = self.due.get_or_insert(offset);
            if offset > *due {
                let length = offset - std::mem::replace(due, offset);
                return Some(Piece::Gap { length, before_packet: packet });
            }
            let segment = first.remove();
            self.waiting_weight -= segment.weight();
            if let Some(fresh @ [_, ..]) = segment.payload.get((*due - offset) as usize..) {
                *due += fresh.len() as i64;
                return Some(Piece::Bytes(fresh.to_vec()));
            }
        }
    }
}
