//! `mazebot reaper bench`

use std::time::Instant;

use clap::ValueEnum;
use serde::Serialize;

use super::solver::SolverArgs;
use crate::status::{BadInput, Ending, Status};
use crate::streams;
use mazebot::reaper::sim::PuzzleFamily;

/// Time a solver on generated puzzles, on one core
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot reaper bench
  mazebot reaper bench --rooms 2000 --keys 26 --puzzles 12 --family shortcut")]
pub struct Args {
    /// The kinds of puzzle, separated by commas [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    family: Vec<PuzzleFamily>,
    /// Rooms in each puzzle
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    rooms: u32,
    /// Keys in each puzzle
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=26))]
    keys: u32,
    /// Puzzles of each family, with seeds from 1 up
    #[arg(long, value_name = "N", default_value_t = 40)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    puzzles: u64,
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solver: SolverArgs,
}

/// The times include the puzzles that ran into the memory limit.
#[derive(Serialize)]
struct Row {
    family: PuzzleFamily,
    puzzles: u64,
    answered: u64,
    median_ms: f64,
    worst_ms: f64,
}

impl Args {
    pub fn execute(self) -> Ending {
        let fewest = self.keys * PuzzleFamily::ROOMS_PER_KEY;
        if self.rooms < fewest {
            return Err(
                BadInput(format!("--keys {} takes --rooms {fewest} or more", self.keys)).into()
            );
        }
        let families =
            if self.family.is_empty() { PuzzleFamily::value_variants() } else { &self.family };
        let progress = streams::progress(Some(families.len() as u64 * self.puzzles));
        let rows =
            Vec::from_iter(families.iter().map(|&family| self.measure(family, || progress.inc(1))));
        progress.finish_and_clear();
        if self.json {
            streams::print_json(&serde_json::json!({ "families": rows }))?;
        } else {
            streams::print("family       answered   median ms    worst ms")?;
            rows.iter().try_for_each(|row| streams::print(&row.in_columns()))?;
        }
        Ok(Status::Done)
    }

    fn measure(&self, family: PuzzleFamily, tick: impl Fn()) -> Row {
        let (solver, mut times, mut answered) = (self.solver.solver(), Vec::new(), 0);
        for seed in 1..=self.puzzles {
            let puzzle = family.generate(self.rooms, self.keys as usize, seed);
            let began = Instant::now();
            answered += u64::from(solver.solve(&puzzle).is_ok());
            times.push(began.elapsed().as_secs_f64() * 1e3);
            tick();
        }
        times.sort_by(f64::total_cmp);
        let (median_ms, worst_ms) = (times[times.len() / 2], times[times.len() - 1]);
        Row { family, puzzles: self.puzzles, answered, median_ms, worst_ms }
    }
}

impl Row {
    fn in_columns(&self) -> String {
        let family = format!("{:?}", self.family).to_lowercase();
        let answered = format!("{}/{}", self.answered, self.puzzles);
        format!("{family:<9}{answered:>12}{:>12.2}{:>12.2}", self.median_ms, self.worst_ms)
    }
}
