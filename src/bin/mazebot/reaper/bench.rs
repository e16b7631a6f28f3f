//! `mazebot reaper bench`

use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::ValueEnum;
use serde_json::json;

use super::SolverArgs;
use crate::console::{self, BadInput, Ending, Status};
use crate::flags::within;
use mazebot::reaper::PuzzleFamily;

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
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = within(1..=1_000_000_u32))]
    rooms: u32,
    /// Keys in each puzzle
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = within(1..=26_u32))]
    keys: u32,
    /// Puzzles of each family, with seeds from 1 up
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = within(1..=1_000_000_u64))]
    puzzles: u64,
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solver: SolverArgs,
}

impl Args {
    /// The times include the puzzles that ran into the memory limit.
    pub fn execute(self) -> Ending {
        let Self { rooms, keys, puzzles, .. } = self;
        let fewest = keys * PuzzleFamily::ROOMS_PER_KEY;
        ensure!(rooms >= fewest, BadInput(format!("--keys {keys} takes --rooms {fewest} or more")));
        let all = PuzzleFamily::value_variants();
        let families = if self.family.is_empty() { all } else { &self.family };
        let solver = self.solver.solver(Duration::MAX);
        let progress = console::progress(Some(families.len() as u64 * puzzles));
        let mut objects = Vec::new();
        let mut rows = vec![console::row("family", ["answered", "median ms", "worst ms"])];
        for &family in families {
            let (mut times, mut answered) = (Vec::new(), 0);
            for seed in 1..=puzzles {
                let puzzle = family.generate(rooms, keys as usize, seed);
                let began = Instant::now();
                answered += u64::from(solver.solve(&puzzle).is_ok());
                times.push(began.elapsed().as_secs_f64() * 1e3);
                progress.inc(1);
            }
            times.sort_by(f64::total_cmp);
            let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
            objects.push(json!({
                "family": family, "puzzles": puzzles, "answered": answered,
                "median_ms": median, "worst_ms": worst,
            }));
            let cells =
                [format!("{answered}/{puzzles}"), format!("{median:.2}"), format!("{worst:.2}")];
            rows.push(console::row(&format!("{family:?}").to_lowercase(), cells));
        }
        progress.finish_and_clear();
        if self.json {
            console::print_json(&json!({ "families": objects }))?;
        } else {
            console::print(&console::aligned(&rows))?;
        }
        Ok(Status::Done)
    }
}
