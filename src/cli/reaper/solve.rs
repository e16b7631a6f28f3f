//! `mazebot reaper solve`

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;

use super::solver::SolverArgs;
use crate::cli::common::status::{BadInput, Ending, Status};
use crate::cli::common::{files, streams};
use crate::reaper::{Route, Step, answer, parse};

const LARGEST_FILE_MIB: u64 = 256;

/// Answer puzzles, one line each: the fewest moves, or -1 if there is no way
#[derive(clap::Args)]
#[command(after_help = r"Examples:
  mazebot reaper solve puzzles.txt
  printf '3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n' | mazebot reaper solve --route -")]
pub struct Args {
    /// Files of puzzles, or pasted transcripts; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Follow each answer with its rooms, the doors opened and the keys picked up
    #[arg(long)]
    route: bool,
    /// Print one JSON object for each puzzle, with its route
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(Serialize)]
struct Solution {
    file: String,
    /// Which of the file's puzzles, from 1.
    puzzle: usize,
    answer: i64,
    route: Vec<u32>,
    keys: Vec<Encounter>,
    doors: Vec<Encounter>,
    seconds: f64,
}

#[derive(Serialize)]
struct Encounter {
    letter: char,
    room: u32,
    /// How many moves into the route.
    step: usize,
}

impl Args {
    /// Stops at the first puzzle that gets no answer, so that line N is always about puzzle N.
    pub fn execute(self) -> Ending {
        self.files.iter().try_for_each(|path| self.solve_file(path))?;
        Ok(Status::Done)
    }

    fn solve_file(&self, path: &Path) -> anyhow::Result<()> {
        let text = files::read_text(path, LARGEST_FILE_MIB)?;
        let mut puzzles = parse(&text).peekable();
        if puzzles.peek().is_none() {
            let cause =
                "no puzzle found: one begins with its counts of rooms, corridors, keys and doors";
            return Err(BadInput::in_file(path, cause).into());
        }
        for (number, puzzle) in (1..).zip(puzzles) {
            let puzzle = puzzle.map_err(|error| BadInput::in_file(path, error))?;
            let (file, began) = (path.display().to_string(), Instant::now());
            let route = self.solver.solver().solve(&puzzle);
            let route = route.with_context(|| format!("{file}: puzzle {number}"))?;
            let seconds = began.elapsed().as_secs_f64();
            let (answer, steps) =
                (answer(route.as_ref()), route.as_ref().map_or(&[][..], Route::steps));
            if self.json {
                let route = steps.iter().map(Step::room).collect();
                let keys = encounters(steps, Step::keys_picked_up);
                let doors = encounters(steps, Step::doors_opened);
                streams::print_json(&Solution {
                    file,
                    puzzle: number,
                    answer,
                    route,
                    keys,
                    doors,
                    seconds,
                })?;
            } else if self.route && route.is_some() {
                let rooms = Vec::from_iter(steps.iter().map(describe));
                streams::print(&format!("{answer}: {}", rooms.join(" ")))?;
            } else {
                streams::print(&answer.to_string())?;
            }
        }
        Ok(())
    }
}

fn encounters<I: Iterator<Item = char>>(
    steps: &[Step],
    letters: impl Fn(&Step) -> I,
) -> Vec<Encounter> {
    let at = |(step, place): (usize, &Step)| {
        let room = place.room();
        letters(place).map(move |letter| Encounter { letter, room, step })
    };
    steps.iter().enumerate().flat_map(at).collect()
}

/// A room, as in `7` or `7[Ab]`: door A is opened there, and key b picked up.
fn describe(step: &Step) -> String {
    let letters: String = step.doors_opened().chain(step.keys_picked_up()).collect();
    if letters.is_empty() { step.room().to_string() } else { format!("{}[{letters}]", step.room()) }
}
