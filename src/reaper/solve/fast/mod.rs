//! The default solver: complete anytime beam search (CABS) over sets of keys.
//!
//! 1. [`reduce`] decides whether there is a way, drops dead ends and useless keys, and replaces
//!    empty regions with distances.
//! 2. [`legs`] finds which keys are needed, which come before which, and how far apart they are.
//! 3. [`bound`] puts a toll on each door of the way out, which its key earns back, and finds the
//!    cheapest of the relaxed [`tours`]. It tunes the tolls by subgradient ascent.
//! 4. [`beam`] follows the most promising sets of keys, and drops what cannot beat the best route.
//!
//! The last two repeat with a longer memory and a wider beam, until the bound meets the best route
//! or the beam drops nothing that could beat it. Either proves the route shortest.

mod beam;
mod bound;
mod dijkstra;
mod legs;
mod reduce;
mod tours;

use std::iter::successors;

use tracing::debug;

use super::bfs;
use super::budget::{Budget, Result, SolveError};
use super::graph::{Graph, NodeId, State, Walk};
use crate::reaper::puzzle::LETTERS;
use beam::Beam;
use bound::Bound;
use dijkstra::{Dijkstra, Label};
use legs::Legs;
use reduce::{contract, has_way_out, trim};
use tours::NgRoutes;

/// A puzzle that the BFS settles within this many states a room is not worth preparing.
const EASY_STATES_PER_ROOM: u32 = 4;
/// In a large maze a subgradient step is slow and gains little. This many arcs may be spent on
/// steps for each unit of the beam's width.
const SUBGRADIENT_ARCS_PER_WIDTH: usize = 1_000;
/// Below this many nodes, searching from the goals as well costs more than it saves.
const HEAD_START: usize = 400;
/// The multipliers, and the labels and queues of the searches that are under way at one time.
const BYTES_PER_NODE: usize = 128;

struct Iteration {
    /// How many keys the ng-routes remember.
    memory: usize,
    /// How many subgradient steps are taken.
    steps: usize,
    /// How many sets of keys in each layer the beam follows.
    width: usize,
}

/// Each costs several times the one before and builds on its multipliers and its route, so little
/// is wasted. The last leaves nothing out.
const ITERATIONS: [Iteration; 5] = [
    Iteration { memory: 2, steps: 30, width: 4 },
    Iteration { memory: 3, steps: 25, width: 32 },
    Iteration { memory: 4, steps: 25, width: 256 },
    Iteration { memory: 6, steps: 40, width: 2048 },
    Iteration { memory: 8, steps: 60, width: usize::MAX },
];

/// Puts a shortest walk in `best`, if there is one. On giving up, it puts the best that it found.
pub fn shortest_walk(maze: &Graph, best: &mut Option<Walk>, budget: Budget) -> Result<()> {
    match bfs::shortest_walk(maze, EASY_STATES_PER_ROOM * maze.len() as u32, budget) {
        Err(SolveError::MemoryLimit(_)) => reduce_and_search(maze, best, budget),
        settled => settled.map(|walk| *best = walk),
    }
}

/// The same without trying the BFS first. The exit must not be the start.
fn reduce_and_search(maze: &Graph, best: &mut Option<Walk>, budget: Budget) -> Result<()> {
    budget.less(reduce::peak_bytes(maze))?;
    if !has_way_out(maze, budget)? {
        return Ok(());
    }
    let maze = trim(maze, budget)?;
    let (small, rooms) = contract(&maze, budget)?;
    let budget = budget.less(maze.bytes() + small.bytes() + small.len() * BYTES_PER_NODE)?;
    let mut beam = Beam::new(&small, HEAD_START);
    let ending = improve_until_proven(&small, &mut beam, budget);
    *best = (!beam.stops.is_empty()).then(|| walk_through(&beam.stops, &rooms, &maze));
    ending
}

/// Finds each leg again in the whole `maze`, whose `rooms` the stops stand for. This follows a
/// timeout too, so it searches no further than a leg is long.
fn walk_through(stops: &[State], rooms: &[NodeId], maze: &Graph) -> Walk {
    let (mut walk, mut search) = (vec![maze.start], Dijkstra::new(maze.len(), u32::MAX));
    for leg in stops.windows(2) {
        let [from, to] = [leg[0], leg[1]].map(|stop| rooms[stop.node()]);
        search.clear();
        search.offer(to, Label { distance: 0, origin: 0 });
        while let Some((room, label)) = search.settle().filter(|&(room, _)| room != from) {
            if maze.enter(room, leg[0].held).is_some() {
                let label = Label { origin: room as u32, ..label.longer_by(1) };
                maze.neighbours(room).for_each(|before| search.offer(before, label));
            }
        }
        let next = |&room: &NodeId| (room != to).then(|| search.labels[room].origin as NodeId);
        walk.extend(successors(next(&from), next));
    }
    walk
}

fn improve_until_proven(graph: &Graph, beam: &mut Beam, budget: Budget) -> Result<()> {
    let legs = Legs::of(graph, budget)?;
    debug!(nodes = graph.len(), keys = legs.keys.len(), needed = legs.needed.len(), "reduced");
    let mut multipliers = vec![0.0; LETTERS + graph.len()];
    for Iteration { memory, steps, width } in ITERATIONS {
        let steps = steps.min(width.saturating_mul(SUBGRADIENT_ARCS_PER_WIDTH) / graph.arc_count());
        let budget = budget.less(NgRoutes::bytes(&legs, memory))?;
        let mut bound = Bound::new(graph, &legs, memory);
        let at_least = bound.maximize(&mut multipliers, steps, beam.best, budget)?;
        let proven = at_least.ceil() >= beam.best.into() || beam.search(width, &bound, budget)?;
        debug!(memory, at_least, at_most = beam.best, proven, "searched");
        if proven {
            return Ok(());
        }
    }
    Err(budget.exceeded())
}

#[cfg(test)]
mod tests;
