//! `mazebot reaper`, and what its subcommands share.

mod bench;
mod run;
mod solve;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::console::Ending;
use crate::flags::within;
use mazebot::reaper::{Method, Solver};
use mazebot::transport::signals;

const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Play MazeReaper, or solve its keys-and-doors puzzles
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  mazebot reaper run\n  mazebot reaper solve puzzle.txt")]
pub enum Args {
    Run(run::Args),
    Solve(solve::Args),
    Bench(bench::Args),
}

impl Args {
    pub fn execute(self) -> Ending {
        match self {
            Self::Run(args) => args.execute(),
            Self::Solve(args) => args.execute(),
            Self::Bench(args) => args.execute(),
        }
    }
}

#[derive(clap::Args, serde::Serialize)]
struct SolverArgs {
    /// How to search; both ways are exact
    #[arg(long, value_name = "NAME", default_value = "fast")]
    solver: Method,
    /// Give no answer rather than let a search use more than this
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = within(1..=65_536_u32))]
    memory_limit: u32,
}

impl SolverArgs {
    /// A solver that another thread cancels after `timeout`, or on a signal that was caught.
    fn solver(&self, timeout: Duration) -> Solver {
        let (began, flag) = (Instant::now(), Arc::new(AtomicBool::new(false)));
        let solver =
            Solver { method: self.solver, memory_mib: self.memory_limit, cancelled: flag.clone() };
        thread::spawn(move || {
            while began.elapsed() < timeout && !signals::is_interrupted() {
                thread::sleep(POLL_INTERVAL);
            }
            // A link's own timer must be due by then, so that it names the outcome.
            thread::sleep(2 * POLL_INTERVAL);
            flag.store(true, Ordering::Relaxed);
        });
        solver
    }
}
