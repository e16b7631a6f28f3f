//! The two exact solvers.

mod bfs;
mod budget;
mod fast;
pub(super) mod graph;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::puzzle::{Puzzle, Room, Route};
use budget::Budget;
pub use budget::SolveError;
use graph::Graph;

/// How to search. Every method gives the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Complete anytime beam search (CABS) under a Lagrangian lower bound
    #[default]
    Fast,
    /// Breadth-first search over every room and set of keys
    Bfs,
}

/// What a search found.
#[derive(Debug)]
pub struct Search {
    /// Why it stopped short. If it did not, `best` is a shortest route, or there is no way.
    pub error: Option<SolveError>,
    /// The shortest route that it came across.
    pub best: Option<Route>,
    /// No answer is less.
    pub lower_bound: u32,
}

/// Finds shortest routes. It gives the exact answer or none.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    method: Method,
    memory_mib: Option<u32>,
    cancelled: Arc<AtomicBool>,
}

impl Solver {
    /// What a search may use unless it is told otherwise.
    pub const DEFAULT_MEMORY_MIB: u32 = 1024;

    /// A solver that may use 1,024 MiB.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// Sets how much the search may use, on top of what the puzzle itself takes.
    pub fn memory_limit_mib(self, memory_mib: u32) -> Self {
        Self { memory_mib: Some(memory_mib), ..self }
    }

    /// Lets another thread end a search by raising `flag`.
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    /// A shortest route from the start to the exit, or `None` if there is no way.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Option<Route>, SolveError> {
        let search = self.search(puzzle, |_, _| ());
        search.error.map_or(Ok(search.best), Err)
    }

    /// The same, but it gives up with what it has found. Meanwhile it tells `observer` of each
    /// lower bound on the answer, and of the best route's so far.
    pub fn search(&self, puzzle: &Puzzle, observer: impl Fn(u32, Option<u32>)) -> Search {
        let lower_bound = Cell::new(0);
        let report = &|lower: u32, best: u32| {
            lower_bound.update(|known| known.max(puzzle.moves_as_asked(lower)));
            observer(lower_bound.get(), (best < u32::MAX).then(|| puzzle.moves_as_asked(best)));
        };
        let limit_mib = self.memory_mib.unwrap_or(Self::DEFAULT_MEMORY_MIB);
        let budget = Budget { limit_mib, used: 0, cancelled: &self.cancelled, report };
        let graph_bytes = Graph::bytes_for(puzzle.rooms as usize, puzzle.corridors.len());
        let mut walk = None;
        let ending = budget.less(graph_bytes).and_then(|budget| {
            let maze = Graph::of(puzzle);
            match self.method {
                Method::Fast => fast::shortest_walk(&maze, &mut walk, budget),
                Method::Bfs => bfs::shortest_walk(&maze, u32::MAX, budget).map(|it| walk = it),
            }
        });
        let best = walk.map(|walk| Route::through(puzzle, walk.iter().map(|&room| room as Room)));
        Search { error: ending.err(), best, lower_bound: lower_bound.get() }
    }
}

#[cfg(test)]
pub(super) mod tests;
