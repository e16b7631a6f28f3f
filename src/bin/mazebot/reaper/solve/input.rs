//! Finds the puzzles in a file: a text or transcript, a grid, or a recorded game.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use crate::status::BadInput;
use mazebot::reaper::solution::Problem;
use mazebot::reaper::{Decoder, KeyGrid, Message, parse};
use mazebot::recording::{Event, GameKind, Recording};

const NOTHING_FOUND: &str = "no puzzle found: expected the counts of rooms, corridors, keys and \
                             doors, a grid of `#`, `.`, `@` and letters, or a recorded game";

/// Hands each problem in the `bytes` of the file at `path` to `solve`, until either fails.
pub fn for_each_problem(
    path: &Path,
    bytes: Arc<[u8]>,
    mut solve: impl FnMut(usize, Problem) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut count = 0;
    let mut take = |problem: Result<Problem, String>| {
        count += 1;
        solve(count, problem.map_err(|cause| BadInput::in_file(path, cause))?)
    };
    let recording = Recording::open(Cursor::new(bytes.clone()));
    let game = recording.as_ref().ok().and_then(|it| Some(it.header.as_ref()?.game));
    let why_empty = match (recording, game) {
        (Ok(recording), Some(GameKind::Reaper)) => {
            asked_in(recording).try_for_each(&mut take)?;
            "the recorded game ends before its first puzzle".into()
        }
        (_, Some(_)) => "a recording of Lost in Maze has no puzzles".into(),
        (recording, None) => {
            written_in(&encoding_rs::UTF_8.decode(&bytes).0).try_for_each(&mut take)?;
            recording.map_or_else(|fault| fault.to_string(), |_| NOTHING_FOUND.into())
        }
    };
    if count == 0 { Err(BadInput::in_file(path, why_empty).into()) } else { Ok(()) }
}

/// A transcript's banner may look like a grid, so only a text with no other puzzle is one.
fn written_in(text: &str) -> impl Iterator<Item = Result<Problem, String>> {
    let mut puzzles = parse(text).map(|puzzle| puzzle.map(Problem::Rooms)).peekable();
    let grid = if puzzles.peek().is_none() { KeyGrid::parse(text) } else { None };
    let problems = puzzles.chain(grid.map(|grid| grid.map(Problem::Grid)));
    problems.map(|problem| problem.map_err(|error| error.to_string()))
}

fn asked_in(recording: Recording) -> impl Iterator<Item = Result<Problem, String>> {
    let (mut decoder, mut round) = (Decoder::default(), 0);
    recording.flat_map(move |event| {
        let decode = |byte| match decoder.feed(byte) {
            Ok(Some(Message::Question(puzzle))) => {
                round += 1;
                Some(Ok(Problem::Rooms(puzzle)))
            }
            Ok(_) => None,
            Err(error) => Some(Err(format!("round {}: {error}", round + 1))),
        };
        match event {
            Ok(Event::Output(bytes)) => bytes.into_iter().filter_map(decode).collect(),
            Ok(_) => Vec::new(),
            Err(fault) => vec![Err(fault.to_string())],
        }
    })
}
