//! Digs the game's TCP connections out of a pcap or pcapng file, one after the other.

mod packets;
mod stream;

use std::collections::{HashMap, VecDeque};
use std::io::Read;
use std::time::Duration;

use memchr::memmem;

use super::{Event, Fault, Format, Timed};
use packets::{Flow, Segment, Segments};
use stream::{Piece, Stream};

/// What starts each frame, and so tells the game's connection from any others.
const CLEAR_SCREEN: &[u8] = b"\x1b[2J";
/// How much traffic is remembered until the game's connection shows itself.
const BACKLOG_BYTES: usize = 4 << 20;
/// How much is held back once a later game has begun, before the present one counts as over.
const LATER_GAMES_BYTES: usize = 128 << 20;
/// How many more segments are read then, in case the connection's first ones were overtaken.
const LOOK_AHEAD: usize = 64;

pub fn is_capture(head: &[u8]) -> bool {
    const MAGIC: [u32; 4] = [0xa1b2_c3d4, 0xa1b2_3c4d, 0xa1b2_cd34, 0x0a0d_0d0a];
    head.first_chunk().is_some_and(|&start| {
        MAGIC.contains(&u32::from_be_bytes(start)) || MAGIC.contains(&u32::from_le_bytes(start))
    })
}

pub struct Events {
    segments: Segments,
    /// Read while looking for the game, and not yet put in order.
    backlog: VecDeque<Segment>,
    from_server: Option<Flow>,
    /// When the connection was first seen.
    start: Duration,
    output: Stream,
    input: Stream,
    others: Others,
}

/// The traffic of other connections, kept for the next game.
#[derive(Default)]
struct Others {
    segments: VecDeque<Segment>,
    weight: usize,
    /// The first of them to draw a frame.
    from_server: Option<Flow>,
}

impl Others {
    fn keep(&mut self, segment: Segment) {
        self.from_server =
            self.from_server.or_else(|| starts_a_frame(&segment).then_some(segment.flow));
        self.weight += segment.weight();
        self.segments.push_back(segment);
        while self.from_server.is_none() && self.weight > BACKLOG_BYTES {
            self.weight -= self.segments.pop_front().map_or(self.weight, |oldest| oldest.weight());
        }
    }
}

impl Events {
    pub fn open(source: impl Read + Send + 'static) -> Result<Self, Fault> {
        let (segments, backlog, others) =
            (Segments::open(source)?, VecDeque::new(), Others::default());
        let (output, input) = Default::default();
        let mut events = Self {
            segments,
            backlog,
            from_server: None,
            start: Duration::ZERO,
            output,
            input,
            others,
        };
        while events.others.from_server.is_none()
            && let Some(segment) = events.segments.next()
        {
            events.others.keep(segment);
        }
        events.begin_the_next_game();
        Ok(events)
    }

    fn begin_the_next_game(&mut self) {
        let Others { segments: mut backlog, from_server, .. } = std::mem::take(&mut self.others);
        backlog.append(&mut self.backlog);
        backlog.extend(self.segments.by_ref().take(LOOK_AHEAD));
        let from_server = from_server.or_else(|| busiest(&backlog));
        let flows = [from_server, from_server.map(Flow::reversed)];
        let of_flow = |flow| backlog.iter().filter(move |segment| Some(segment.flow) == flow);
        [self.output, self.input] = flows.map(|flow| Stream::starting_among(of_flow(flow)));
        let times = flows.into_iter().flat_map(of_flow).filter_map(|segment| segment.time);
        self.start = times.min().unwrap_or_default();
        (self.from_server, self.backlog) = (from_server, backlog);
    }

    fn sort(&mut self, segment: Segment) {
        if Some(segment.flow) == self.from_server {
            self.output.insert(segment);
        } else if Some(segment.flow.reversed()) == self.from_server {
            self.input.insert(segment);
        } else {
            self.others.keep(segment);
        }
    }

    /// The next event that is in order. At the end of the file, nothing is worth waiting for.
    fn take_ready(&mut self, at_end: bool) -> Option<Result<Timed, Fault>> {
        let since_start = |time: Duration| time.saturating_sub(self.start);
        let event = |piece, wrap: fn(Vec<u8>) -> Event, whose| match piece {
            Piece::Bytes(time, bytes) => Ok((time.map(since_start), wrap(bytes))),
            Piece::Gap { length, before_packet } => Err(Fault::damaged(
                format!("before packet {before_packet}"),
                format!("{length} of the {whose} bytes were not captured"),
            )),
        };
        let keys = self.input.take(at_end).map(|piece| event(piece, Event::Input, "player's"));
        keys.or_else(|| Some(event(self.output.take(at_end)?, Event::Output, "server's")))
    }
}

impl Iterator for Events {
    type Item = Result<Timed, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(event) = self.take_ready(false) {
                return Some(event);
            }
            let has_room = self.others.weight < LATER_GAMES_BYTES;
            match self.backlog.pop_front().or_else(|| has_room.then(|| self.segments.next())?) {
                Some(segment) => self.sort(segment),
                None => break,
            }
        }
        self.take_ready(true).or_else(|| {
            if self.others.from_server.is_none() {
                return self.segments.fault.take().map(Err);
            }
            self.begin_the_next_game();
            Some(Ok((None, Event::Restart(Format::PacketCapture, None))))
        })
    }
}

fn starts_a_frame(segment: &Segment) -> bool {
    memmem::find(&segment.payload, CLEAR_SCREEN).is_some()
}

/// The direction that carried the most: a server says far more than its player.
fn busiest(segments: &VecDeque<Segment>) -> Option<Flow> {
    let mut carried = HashMap::<Flow, usize>::new();
    for segment in segments {
        *carried.entry(segment.flow).or_default() += segment.payload.len();
    }
    carried.into_iter().max_by_key(|&(flow, bytes)| (bytes, flow)).map(|(flow, _)| flow)
}

#[cfg(test)]
pub mod tests;
