//! What the unit tests share.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::conversation::{Conversation, Game, Marker, Outcome, Report, Traffic};
use crate::maze::perception::{Observation, Reader, ScreenEvent};
use crate::recording::{Header, Tape};
use crate::transport::memory::{Delays, play_over};

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1225);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Random bytes, thick with pieces of escape sequences, characters and the game's own words.
pub fn terminal_noise() -> impl Strategy<Value = Vec<u8>> {
    let words = "\x1b[|\x1b[2J|\x1b[0m|\x1b[0m\n|\x1b]|38;2;|;|9|m|H|K|\n|\r|°|█|😀|width: |height: \
                 | +----------------+\n|You saved Christmas";
    let words: Vec<Vec<u8>> = words.split('|').map(Vec::from).collect();
    let piece = prop_oneof![
        prop::sample::select(words),
        prop::sample::select(&[0xc2, 0xe2, 0x96, 0xf0, 0x9f][..]).prop_map(|byte| vec![byte]),
        any::<u8>().prop_map(|byte| vec![byte]),
    ];
    prop::collection::vec(piece, 0..120).prop_map(|pieces| pieces.concat())
}

/// All that `game` says to a client who sends `reads`, one after the other.
pub fn answers(game: &mut impl Game, reads: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut output = Vec::new();
    game.greet(&mut output);
    for mut read in reads.iter().map(AsRef::as_ref) {
        while !read.is_empty() {
            game.answer(&mut read, &mut output);
        }
    }
    output
}

/// Every readable frame in a server's output.
pub fn frames(mut bytes: &[u8]) -> Vec<Observation> {
    let mut reader = Reader::default();
    let events = std::iter::from_fn(|| reader.next_event(&mut bytes));
    events
        .filter_map(|event| {
            if let ScreenEvent::Frame(seen) = event {
                Some(Arc::unwrap_or_clone(seen))
            } else {
                None
            }
        })
        .collect()
}

/// How a won game stands.
pub fn won() -> Report {
    Report { outcome: Some(Outcome::Won), ..Report::default() }
}

/// The file of that `name` which is left once `record` has finished its tape, or dropped it.
pub fn taped(name: &str, header: &Header, record: impl FnOnce(Tape)) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    record(Tape::default().to_file(&path, std::fs::File::create(&path), header));
    std::fs::read(path).unwrap()
}

/// Plays a conversation to its end over a link with no delays, and returns its markers.
pub fn play(player: &mut impl Conversation, game: &mut impl Game) -> Vec<Marker> {
    let mut markers = Vec::new();
    play_over(Delays::default(), player, game, |_, traffic| {
        if let Traffic::Marked(marker) = traffic {
            markers.push(marker.clone());
        }
    });
    markers
}
