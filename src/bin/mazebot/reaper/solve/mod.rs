//! `mazebot reaper solve`

mod input;
mod limits;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Serialize;

use super::solver::SolverArgs;
use crate::files;
use crate::flags::server::seconds;
use crate::status::{Ending, Status};
use crate::streams;
use limits::{Cancellation, GaveUp, SearchSpinner};
use mazebot::reaper::solution::{Itinerary, Problem};
use mazebot::reaper::{AnswerBounds, Outcome, SolveError, Unfinished};

const LARGEST_FILE_MIB: u64 = 256;

/// Answer puzzles, one line each: the fewest moves, or -1 if there is no way
#[derive(clap::Args)]
#[command(after_help = r"Examples:
  mazebot reaper solve puzzles.txt
  mazebot reaper solve --route day18.txt     collect every key of a grid
  mazebot reaper solve --timeout 5 hard.txt  the answer, or else the best route and a bound
  printf '3 2 1 1\n1 2\n0 1\n1 2\n0 a\n2 A\n' | mazebot reaper solve --route -")]
pub struct Args {
    /// Puzzles, pasted transcripts, recorded games, or Advent of Code 2019 day 18 grids; `-` is stdin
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
struct PuzzleJson<'a, T> {
    file: &'a str,
    /// Which of the file's puzzles, from 1.
    puzzle: usize,
    #[serde(flatten)]
    result: T,
    seconds: f64,
}

/// What stands in for a solution when the search gave up.
#[derive(Serialize)]
struct BestSoFar {
    /// Always null.
    answer: (),
    outcome: Outcome,
    best: Option<u32>,
    lower_bound: u32,
    #[serde(flatten)]
    itinerary: Itinerary,
}

impl Args {
    /// Stops at the first puzzle that gets no answer, so that line N is always about puzzle N.
    pub fn execute(self) -> Ending {
        let cancellation = Cancellation::after(self.timeout.unwrap_or(Duration::MAX));
        match self.files.iter().try_for_each(|path| self.solve_file(path, &cancellation)) {
            Err(error)
                if let Some(GaveUp { outcome: Outcome::Interrupted, .. }) =
                    error.downcast_ref() =>
            {
                streams::complain(&format!("{error:#}"));
                Ok(Status::Interrupted)
            }
            ending => ending.map(|()| Status::Done),
        }
    }

    fn solve_file(&self, path: &Path, cancellation: &Cancellation) -> anyhow::Result<()> {
        let (file, owned) = (path.display().to_string(), path.to_owned());
        let read = cancellation.wait_for(move || files::read_bytes(&owned, LARGEST_FILE_MIB));
        let bytes = read.with_context(|| file.clone())??;
        input::for_each_problem(path, bytes.into(), |number, problem| {
            let solved = self.solve(&problem, &file, number, cancellation);
            solved.with_context(|| format!("{file}: puzzle {number}"))
        })
    }

    fn solve(
        &self,
        problem: &Problem,
        file: &str,
        puzzle: usize,
        cancellation: &Cancellation,
    ) -> anyhow::Result<()> {
        let (began, spinner) = (Instant::now(), SearchSpinner::start());
        let solver = self.solver.solver().cancelled_by(cancellation.flag.clone());
        let ending = solver.search(problem.puzzle(), move |AnswerBounds { lower, upper }| {
            let (lower, upper) = (problem.moves(lower), upper.map(|upper| problem.moves(upper)));
            spinner.show(|| format!("puzzle {puzzle}: {}", bounds_in_words(lower, upper)));
        });
        let seconds = began.elapsed().as_secs_f64();
        match ending.map(|route| problem.solution(route.as_ref())) {
            Ok(result) if self.json => {
                streams::print_json(&PuzzleJson { file, puzzle, result, seconds })
            }
            Ok(solution) if self.route => streams::print(&solution.to_string()),
            Ok(solution) => streams::print(&solution.answer.to_string()),
            Err(unfinished) => {
                let (result, gave_up) = self.give_up(problem, unfinished, cancellation);
                if self.json {
                    streams::print_json(&PuzzleJson { file, puzzle, result, seconds })?;
                }
                Err(gave_up.into())
            }
        }
    }

    /// The words go to stderr, where no script takes the best route for the answer.
    fn give_up(
        &self,
        problem: &Problem,
        unfinished: Unfinished,
        cancellation: &Cancellation,
    ) -> (BestSoFar, GaveUp) {
        let GaveUp { outcome, mut words } = match unfinished.cause {
            SolveError::Cancelled => cancellation.cause(),
            cause => GaveUp { outcome: Outcome::MemoryLimit, words: cause.to_string() },
        };
        let itinerary = unfinished.best.map(|route| problem.itinerary(&route)).unwrap_or_default();
        let (best, lower_bound) = (itinerary.moves(), problem.moves(unfinished.lower_bound));
        words += &format!("; {}", bounds_in_words(lower_bound, best));
        if self.route && best.is_some() {
            words += &format!("\n{itinerary}");
        }
        (BestSoFar { answer: (), outcome, best, lower_bound, itinerary }, GaveUp { outcome, words })
    }
}

fn bounds_in_words(lower: u32, upper: Option<u32>) -> String {
    let best = upper.map_or("none".into(), |moves| moves.to_string());
    format!("best found {best}, lower bound {lower}")
}
