//! Reassembles the game's TCP connections from a packet capture, one after the other.

mod packets;

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::time::Duration;

use memchr::memmem;

use super::event::{Event, Events, Fault, Format, Source, Timed};
pub(super) use packets::is_capture;
use packets::{Flow, Segment, Segments};

/// What starts each frame, and so tells the game's connection from any others.
const CLEAR_SCREEN: &[u8] = b"\x1b[2J";
/// How much traffic is remembered until a game's connection shows itself.
const BYTES_BEFORE_A_GAME: usize = 4 << 20;
/// How much is held back once a later game has begun, before the present one counts as over.
const BYTES_OF_LATER_GAMES: usize = 128 << 20;
/// How many more segments are read before a game begins, in case its first ones were overtaken.
const LOOK_AHEAD: usize = 64;
/// How much may pile up behind a missing segment before it counts as lost. Linux's largest
/// receive window is 6 MiB by default.
const MOST_WAITING_BYTES: usize = 8 << 20;

/// The events of each connection that draws a frame, with a restart between two of them.
pub(super) fn events(source: Source) -> Events {
    let (mut segments, mut others) = (Segments::new(source), OtherTraffic::default());
    while others.next_game.is_none()
        && let Some(segment) = segments.next()
    {
        others.keep(segment);
    }
    let mut capture = Capture { segments, others, unread: VecDeque::new(), game: None };
    capture.begin_the_next_game();
    Box::new(capture)
}

struct Capture {
    segments: Segments,
    /// Segments that come before the rest of the file.
    unread: VecDeque<Segment>,
    /// The server's stream and the player's, unless the file has no TCP traffic.
    game: Option<[Stream; 2]>,
    others: OtherTraffic,
}

/// The segments of other connections than the present game's.
#[derive(Default)]
struct OtherTraffic {
    segments: VecDeque<Segment>,
    size: usize,
    /// The first flow among them to draw a frame.
    next_game: Option<Flow>,
}

impl OtherTraffic {
    fn keep(&mut self, segment: Segment) {
        if self.next_game.is_none() && memmem::find(&segment.payload, CLEAR_SCREEN).is_some() {
            self.next_game = Some(segment.flow);
        }
        self.size += segment.size();
        self.segments.push_back(segment);
        while self.next_game.is_none() && self.size > BYTES_BEFORE_A_GAME {
            self.size -= self.segments.pop_front().map_or(self.size, |oldest| oldest.size());
        }
    }
}

impl Capture {
    fn begin_the_next_game(&mut self) {
        let OtherTraffic { mut segments, next_game, .. } = mem::take(&mut self.others);
        segments.append(&mut self.unread);
        segments.extend(self.segments.by_ref().take(LOOK_AHEAD));
        // With no frame in sight, go by the longest segment: a server says more than its player.
        let longest = segments.iter().max_by_key(|segment| segment.payload.len());
        self.game = next_game.or(longest.map(|segment| segment.flow)).map(|from_server| {
            let flows = [from_server, from_server.reversed()];
            let own = segments.iter().filter(|segment| flows.contains(&segment.flow));
            let began = own.filter_map(|segment| segment.time).min().unwrap_or_default();
            flows.map(|flow| Stream::new(flow, began, &segments))
        });
        self.unread = segments;
    }

    /// The next event that is in order. At the end of the file, nothing is worth waiting for.
    fn take_ready(&mut self, at_end: bool) -> Option<Result<Timed, Fault>> {
        let [server, player] = self.game.as_mut()?;
        player.take(at_end, Event::Input).or_else(|| server.take(at_end, Event::Output))
    }
}

impl Iterator for Capture {
    type Item = Result<Timed, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(event) = self.take_ready(false) {
                return Some(event);
            }
            if self.unread.is_empty() && self.others.size < BYTES_OF_LATER_GAMES {
                self.unread.extend(self.segments.next());
            }
            let Some(segment) = self.unread.pop_front() else { break };
            match self.game.iter_mut().flatten().find(|stream| stream.flow == segment.flow) {
                Some(stream) => stream.insert(segment),
                None => self.others.keep(segment),
            }
        }
        self.take_ready(true).or_else(|| {
            if self.others.next_game.is_none() {
                return self.segments.fault.take().map(Err);
            }
            self.begin_the_next_game();
            Some(Ok((None, Event::Restart(Format::PacketCapture, None))))
        })
    }
}

/// Puts one flow's segments back in order, each byte once.
struct Stream {
    flow: Flow,
    /// When the connection was first seen.
    began: Duration,
    /// By offset, which is a sequence number that does not wrap, and then by packet.
    waiting: BTreeMap<(i64, u64), Segment>,
    waiting_size: usize,
    /// The offset of the byte that is due, once the start is known.
    due: Option<i64>,
    /// That of the segment that was taken last.
    snapshot_length: Option<usize>,
}

impl Stream {
    /// It starts with the earliest of its segments among `first`, or else the first one inserted.
    fn new(flow: Flow, began: Duration, first: &VecDeque<Segment>) -> Self {
        let own = first.iter().filter(|segment| segment.flow == flow);
        let near = own.clone().next().map(|segment| offset_of(segment, None));
        let due = own.map(|segment| offset_of(segment, near)).min();
        Self { flow, began, waiting: BTreeMap::new(), waiting_size: 0, due, snapshot_length: None }
    }

    fn insert(&mut self, segment: Segment) {
        self.waiting_size += segment.size();
        self.waiting.insert((offset_of(&segment, self.due), segment.packet), segment);
    }

    /// The next bytes as an `event`, or the gap before them. Returns `None` if it is better to wait
    /// for a segment that may yet come.
    fn take(&mut self, at_end: bool, event: fn(Vec<u8>) -> Event) -> Option<Result<Timed, Fault>> {
        loop {
            let first = self.waiting.first_entry()?;
            let (offset, packet) = *first.key();
            let due = self.due.get_or_insert(offset);
            if offset > *due {
                if !at_end && self.waiting_size <= MOST_WAITING_BYTES {
                    return None;
                }
                let length = offset - mem::replace(due, offset);
                let mut cause = format!("{length} bytes were not captured");
                if let Some(saved) = self.snapshot_length {
                    cause += &format!(": the snapshot length is {saved} bytes (tcpdump's `-s`)");
                }
                return Some(Err(Fault::damaged(format!("before packet {packet}"), cause)));
            }
            let segment = first.remove();
            self.waiting_size -= segment.size();
            self.snapshot_length = segment.snapshot_length;
            if let Some(fresh @ [_, ..]) = segment.payload.get((*due - offset) as usize..) {
                *due += fresh.len() as i64;
                let time = segment.time.map(|time| time.saturating_sub(self.began));
                return Some(Ok((time, event(fresh.to_vec()))));
            }
        }
    }
}

/// Of all the offsets with the segment's sequence number, the nearest to `near`.
fn offset_of(segment: &Segment, near: Option<i64>) -> i64 {
    let near = near.unwrap_or_default();
    near + i64::from(segment.sequence.wrapping_sub(near as u32) as i32)
}

#[cfg(test)]
pub mod tests;
