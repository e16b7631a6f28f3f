//! Moves atlas entries forward in a recording.
//!
//! An entry is written after the frame on which the bot first used it, but a bot that verifies the
//! recording needs it before that frame. Getting it earlier still does no harm.

use std::collections::VecDeque;

use super::{Event, Events, Fault, Timed};
use crate::maze::atlas::Entry;

/// Between a frame and its markers come at most a split character and the odd batch of keys.
const EVENTS_AHEAD: usize = 8;

pub fn with_atlas_entries_early(events: Events) -> Events {
    let (mut events, mut held) = (events.fuse(), VecDeque::<Result<Timed, Fault>>::new());
    Box::new(std::iter::from_fn(move || {
        // An entry must not move into the recording before its own.
        while held.len() < EVENTS_AHEAD && !matches!(held.back(), Some(Ok((_, Event::Restart(..)))))
        {
            match events.next() {
                Some(Ok((_, Event::Marker(label)))) if Entry::is_marker(&label) => {
                    return Some(Ok((None, Event::Marker(label))));
                }
                Some(event) => held.push_back(event),
                None => break,
            }
        }
        held.pop_front()
    }))
}
