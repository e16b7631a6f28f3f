//! `mazebot reaper solve`

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::{Value, json};

use super::SolverArgs;
use crate::console::{self, BadInput, Ending, Status};
use crate::files;
use crate::flags::seconds;
use mazebot::Outcome;
use mazebot::reaper::{self, Decoder, Message, Puzzle, Solution, SolveError, Solver};
use mazebot::recording::{Event, Format, Recording};
use mazebot::text::EscapeFilter;
use mazebot::transport::signals;

const LARGEST_FILE_MIB: u64 = 256;
/// A shorter search shows no spinner.
const LONG_SEARCH: Duration = Duration::from_millis(100);
const NOTHING_FOUND: &str = "no puzzle found: expected the counts of rooms, corridors, keys and \
    doors, a grid of `#`, `.`, `@` and letters, or a recorded game of MazeReaper";

/// Answer puzzles, one line each: the fewest moves, or -1 if there is no way
#[derive(clap::Args)]
#[command(after_help = r"Examples:
  mazebot reaper solve puzzles.txt
  mazebot reaper solve --route day18.txt     collect every key of a grid
  mazebot reaper solve --timeout 5 hard.txt  the answer, or else the best route and a bound
  printf '3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n' | mazebot reaper solve --route -")]
pub struct Args {
    /// Puzzles, pasted transcripts, recorded games, or Advent of Code 2019 day 18 grids; `-` is
    /// stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Follow each answer with its rooms, doors and keys, or with why there is no way
    #[arg(long)]
    route: bool,
    /// Print one JSON object for each puzzle, with its route
    #[arg(long)]
    json: bool,
    /// Give up after this long in all, with the best route found and a lower bound [default: never]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    file: &'a str,
    /// Which of the file's puzzles, from 1.
    puzzle: usize,
    #[serde(flatten)]
    solution: &'a Solution,
    #[serde(flatten)]
    gave_up: Option<Value>,
    seconds: f64,
}

impl Args {
    /// Stops at the first puzzle that gets no answer, so that line N is always about puzzle N.
    pub fn execute(self) -> Ending {
        let (began, timeout) = (Instant::now(), self.timeout.unwrap_or(Duration::MAX));
        let solver = self.solver.solver(timeout);
        for path in &self.files {
            let bytes = self.read(path, timeout.saturating_sub(began.elapsed()))?;
            let (file, mut number) = (path.display().to_string(), 0);
            for_each_puzzle(bytes, |puzzle| {
                let puzzle = puzzle.map_err(|cause| BadInput::in_file(path, cause))?;
                number += 1;
                let solved = self.solve(&solver, &puzzle, &file, number);
                solved.with_context(|| format!("{file}: puzzle {number}"))
            })?;
            anyhow::ensure!(number > 0, BadInput::in_file(path, NOTHING_FOUND));
        }
        Ok(Status::Done)
    }

    /// A terminal or a pipe may never end, so it is read on a thread that can be left behind.
    fn read(&self, path: &Path, patience: Duration) -> Result<Arc<[u8]>> {
        let ((sender, receiver), owned) = (mpsc::channel(), path.to_owned());
        signals::release();
        std::thread::spawn(move || sender.send(files::read_bytes(&owned, LARGEST_FILE_MIB)));
        let bytes = receiver.recv_timeout(patience).ok();
        Ok(bytes.with_context(|| format!("{}: {}", path.display(), self.too_late()))??.into())
    }

    fn solve(&self, solver: &Solver, puzzle: &Puzzle, file: &str, number: usize) -> Result<()> {
        signals::catch();
        let spinner = console::progress(None);
        let search = solver.search(puzzle, |lower, best| {
            if spinner.elapsed() >= LONG_SEARCH {
                spinner.set_message(format!("puzzle {number}: {}", bounds(lower, best)));
            }
        });
        let seconds = spinner.elapsed().as_secs_f64();
        spinner.finish_and_clear();
        let solution = &Solution::of(puzzle, &search);
        let cause = search.error.map(|error| match error {
            SolveError::MemoryLimit(_) => (Outcome::MemoryLimit, error.to_string()),
            _ if signals::is_interrupted() => (Outcome::Interrupted, "interrupted".into()),
            _ => (Outcome::Timeout, self.too_late()),
        });
        let (best, lower_bound) = (solution.moves(), search.lower_bound);
        let so_far =
            |outcome| json!({ "outcome": outcome, "best": best, "lower_bound": lower_bound });
        let gave_up = cause.as_ref().map(|&(outcome, _)| so_far(outcome));
        let json = Json { file, puzzle: number, solution, gave_up, seconds };
        match solution.answer {
            _ if self.json => console::print_json(&json)?,
            Some(_) if self.route => console::print(&solution.to_string())?,
            Some(answer) => console::print(&answer.to_string())?,
            None => {}
        }
        // These words go to stderr, where no script takes the best route for the answer.
        let Some((_, cause)) = cause else { return Ok(()) };
        let route = best.filter(|_| self.route).map(|_| format!("\n{solution}"));
        bail!("{cause}; {}{}", bounds(lower_bound, best), route.unwrap_or_default())
    }

    fn too_late(&self) -> String {
        let seconds = self.timeout.unwrap_or_default().as_secs_f64();
        format!("no answer within the timeout of {seconds} s")
    }
}

fn bounds(lower_bound: u32, best: Option<u32>) -> String {
    let best = best.map_or("none".into(), |moves| moves.to_string());
    format!("best found {best}, lower bound {lower_bound}")
}

/// Gives `take` each puzzle of a file, or what is wrong with it, until `take` fails.
fn for_each_puzzle(
    bytes: Arc<[u8]>,
    mut take: impl FnMut(Result<Puzzle, String>) -> Result<()>,
) -> Result<()> {
    let mut recording = match Recording::open(Cursor::new(bytes.clone())) {
        Err(fault) if bytes.starts_with(b"{\"") => return take(Err(fault.to_string())),
        Err(_) | Ok(Recording { format: Format::Dump { .. } | Format::Typescript, .. }) => {
            let mut text = files::decode(&bytes);
            if text.contains('\x1b') {
                EscapeFilter::default().feed(std::mem::take(&mut text).as_bytes(), &mut text);
            }
            // A transcript's banner may look like a grid, so only a text with no puzzle is one.
            let mut puzzles = reaper::parse(&text);
            let first = puzzles.next().or_else(|| reaper::parse_grid(&text));
            let mut puzzles = first.into_iter().chain(puzzles);
            return puzzles.try_for_each(|puzzle| take(puzzle.map_err(|error| error.to_string())));
        }
        Ok(recording) => recording,
    };
    let mut decoder = Decoder::default();
    while let Some(event) = recording.next() {
        match event {
            Ok(Event::Output(bytes)) => {
                for message in bytes.iter().filter_map(|&byte| decoder.feed(byte).transpose()) {
                    recording.note_progress();
                    match message {
                        Ok(Message::Question(Some(puzzle))) => take(Ok(puzzle))?,
                        Ok(_) => {}
                        Err(cause) => take(Err(format!("the next puzzle: {cause}")))?,
                    }
                }
            }
            Ok(Event::Restart(..)) => decoder = Decoder::default(),
            Ok(_) => {}
            Err(fault) => take(Err(fault.to_string()))?,
        }
    }
    Ok(())
}
