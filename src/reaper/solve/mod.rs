//! The two exact solvers.

mod bfs;
mod budget;
mod fast;
pub(super) mod graph;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::puzzle::Puzzle;
use budget::Budget;
pub use budget::SolveError;
use graph::{Graph, Walk};

/// How to search. Every method gives the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Complete anytime beam search (CABS) under a Lagrangian lower bound
    Fast,
    /// Breadth-first search over every room and set of keys
    Bfs,
}

/// What a search found.
#[derive(Debug)]
pub struct Search {
    /// Why it stopped short. If it did not, `best` is a shortest route, or there is no way.
    pub error: Option<SolveError>,
    /// The rooms of the shortest route that it came across, the start and the exit included.
    pub best: Option<Walk>,
    /// No answer is less.
    pub lower_bound: u32,
}

/// Finds shortest routes. It gives the exact answer or none.
#[derive(Clone, Debug)]
pub struct Solver {
    /// How to search.
    pub method: Method,
    /// How much the search may use, on top of what the puzzle itself takes.
    pub memory_mib: u32,
    /// Another thread ends a search by raising it.
    pub cancelled: Arc<AtomicBool>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { method: Method::Fast, memory_mib: 1024, cancelled: Arc::default() }
    }
}

impl Solver {
    /// A solver that may use 1,024 MiB.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// What the game wants to hear: the fewest moves from the start to the exit, or -1 if there is
    /// no way.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<i64, SolveError> {
        let Search { error, best, .. } = self.search(puzzle, |_, _| ());
        error.map_or(Ok(best.map_or(-1, |rooms| rooms.len() as i64 - 1)), Err)
    }

    /// Finds a route, or gives up with what it has found. Meanwhile it tells `observer` of each
    /// lower bound on the answer, and of the best route's so far.
    pub fn search(&self, puzzle: &Puzzle, observer: impl Fn(u32, Option<u32>)) -> Search {
        let lower_bound = Cell::new(0);
        let report = &|lower: u32, best: u32| {
            lower_bound.update(|known| known.max(puzzle.moves_as_asked(lower)));
            observer(lower_bound.get(), (best < u32::MAX).then(|| puzzle.moves_as_asked(best)));
        };
        let budget =
            Budget { limit_mib: self.memory_mib, used: 0, cancelled: &self.cancelled, report };
        let graph_bytes = Graph::bytes_for(puzzle.rooms as usize, puzzle.corridors.len());
        let mut walk = None;
        let ending = budget.less(graph_bytes).and_then(|budget| {
            let maze = Graph::of(puzzle);
            match self.method {
                Method::Fast => fast::shortest_walk(&maze, &mut walk, budget),
                Method::Bfs => bfs::shortest_walk(&maze, u32::MAX, budget).map(|it| walk = it),
            }
        });
        Search { error: ending.err(), best: walk, lower_bound: lower_bound.get() }
    }
}

#[cfg(test)]
pub(super) mod tests;
