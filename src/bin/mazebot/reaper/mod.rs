//! `mazebot reaper`

mod bench;
mod run;
mod solve;
mod solver;
mod watchdog;

use crate::status::Ending;

/// Play MazeReaper, or solve its keys-and-doors puzzles
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazebot reaper run\n  mazebot reaper solve puzzle.txt")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(run::Args),
    Solve(solve::Args),
    Bench(bench::Args),
}

impl Args {
    pub fn execute(self) -> Ending {
        match self.command {
            Command::Run(args) => args.execute(),
            Command::Solve(args) => args.execute(),
            Command::Bench(args) => args.execute(),
        }
    }
}
