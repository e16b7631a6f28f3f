//! The two exact solvers.

mod bfs;
mod budget;
mod fast;
mod graph;
mod obstacles;
mod reachability;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::puzzle::{Puzzle, Room};
use super::route::Route;
pub use budget::AnswerBounds;
use budget::{Budget, Halt};
use graph::Graph;
pub use obstacles::Obstacles;

/// How to search. Every method gives the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Complete anytime beam search (CABS) over sets of keys, pruned by a Lagrangian lower bound.
    #[default]
    Fast,
    /// Breadth-first search over every pair of a room and a set of keys.
    Bfs,
}

/// Why a puzzle got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The search needs more than this many MiB.
    #[error("no answer within the memory limit of {0} MiB")]
    MemoryLimit(u32),
    /// The flag given to [`Solver::cancelled_by`] was raised.
    #[error("the search was cancelled")]
    Cancelled,
}

/// What a search had found when it gave up.
#[derive(Debug)]
pub struct Unfinished {
    pub cause: SolveError,
    /// A legal route, which may not be a shortest one.
    pub best: Option<Route>,
    /// No route has fewer moves.
    pub lower_bound: u32,
}

/// Finds shortest routes. It gives the exact answer or none.
#[derive(Clone, Debug)]
pub struct Solver {
    method: Method,
    memory_mib: u32,
    cancelled: Arc<AtomicBool>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Method::default())
    }
}

impl Solver {
    pub const DEFAULT_MEMORY_MIB: u32 = 1024;

    /// A solver that may use 1,024 MiB.
    pub fn new(method: Method) -> Self {
        Self { method, memory_mib: Self::DEFAULT_MEMORY_MIB, cancelled: Arc::default() }
    }

    /// Sets how much the search may use, on top of what the puzzle itself takes.
    pub fn memory_limit_mib(self, memory_mib: u32) -> Self {
        Self { memory_mib, ..self }
    }

    /// Lets another thread end a search by raising `flag`.
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    /// A shortest route from the start to the exit, or `None` if there is no way.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Option<Route>, SolveError> {
        self.search(puzzle, |_| ()).map_err(|unfinished| unfinished.cause)
    }

    /// The same, but it tells `observer` how far it has got, and gives up with what it has found.
    pub fn search(
        &self,
        puzzle: &Puzzle,
        observer: impl Fn(AnswerBounds),
    ) -> Result<Option<Route>, Unfinished> {
        let lower_bound = Cell::new(0);
        let observer = |bounds: AnswerBounds| {
            lower_bound.update(|lower| bounds.lower.max(lower));
            observer(AnswerBounds { lower: lower_bound.get(), ..bounds });
        };
        let budget = Budget::new(self.memory_mib, &self.cancelled, &observer);
        let mut walk = None;
        let graph_bytes = Graph::bytes_for(puzzle.rooms as usize, puzzle.corridors.len());
        let ending = budget.allow(graph_bytes).and_then(|()| {
            let (maze, budget) = (Graph::of(puzzle), budget.less(graph_bytes)?);
            match self.method {
                Method::Fast => fast::shortest_walk(&maze, &mut walk, budget),
                Method::Bfs => {
                    bfs::shortest_walk(&maze, u32::MAX, budget).map(|found| walk = found)
                }
            }
        });
        let best = walk.map(|walk| Route::through(puzzle, walk.iter().map(|&room| room as Room)));
        let cause = match ending {
            Ok(()) => return Ok(best),
            Err(Halt::OutOfMemory) => SolveError::MemoryLimit(self.memory_mib),
            Err(Halt::Cancelled) => SolveError::Cancelled,
        };
        Err(Unfinished { cause, best, lower_bound: lower_bound.get() })
    }
}

#[cfg(test)]
mod tests;
