//! The flags that choose a solver.

use mazebot::reaper::{Method, Solver};

#[derive(clap::Args, serde::Serialize)]
pub struct SolverArgs {
    /// How to search; both ways are exact
    #[arg(long, value_name = "NAME", default_value = "fast")]
    solver: Choice,
    /// Give no answer rather than let a search use more than this
    #[arg(long, value_name = "MIB", default_value_t = Solver::DEFAULT_MEMORY_MIB)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=65_536))]
    memory_limit: u32,
}

#[derive(Clone, Copy, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    /// Complete anytime beam search (CABS) under a Lagrangian lower bound
    Fast,
    /// Breadth-first search over every room and set of keys
    Bfs,
}

impl SolverArgs {
    pub fn solver(&self) -> Solver {
        let method = match self.solver {
            Choice::Fast => Method::Fast,
            Choice::Bfs => Method::Bfs,
        };
        Solver::new(method).memory_limit_mib(self.memory_limit)
    }
}
