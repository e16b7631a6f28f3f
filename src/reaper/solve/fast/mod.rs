//! The default solver: complete anytime beam search (CABS). It reduces the maze, then runs ever
//! wider beam searches under an ever tighter lower bound, until one proves its route shortest.

mod bound;
mod dijkstra;
mod reduce;
mod search;

use std::iter::successors;

use tracing::debug;

use super::bfs;
use super::budget::{Budget, Halt};
use super::graph::{Graph, NodeId, State, Walk};
use super::reachability::has_way_out;
use crate::reaper::keys::LETTERS;
use bound::{Bound, Legs, NgRoutes};
use dijkstra::{Dijkstra, Label};
use reduce::{Contracted, contract, trim};
use search::{Beam, Incumbent};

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
    /// How many sets of keys of each size the beam follows.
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

/// Puts a shortest walk in `best`, if there is one. A halted search puts the best that it found.
pub fn shortest_walk(maze: &Graph, best: &mut Option<Walk>, budget: Budget) -> Result<(), Halt> {
    match bfs::shortest_walk(maze, EASY_STATES_PER_ROOM * maze.len() as u32, budget) {
        Err(Halt::OutOfMemory) => reduce_and_search(maze, best, budget),
        settled => settled.map(|walk| *best = walk),
    }
}

/// The same without trying the BFS first. The exit must not be the start.
fn reduce_and_search(maze: &Graph, best: &mut Option<Walk>, budget: Budget) -> Result<(), Halt> {
    budget.allow(reduce::peak_bytes(maze))?;
    if !has_way_out(maze, budget)? {
        return Ok(());
    }
    let maze = trim(maze, budget)?;
    let (small, mut incumbent) = (contract(&maze, budget)?, Incumbent::NONE);
    let budget = budget.less(maze.bytes() + small.graph.bytes())?;
    let ending = improve_until_proven(&small.graph, &mut incumbent, budget);
    *best = (!incumbent.stops.is_empty()).then(|| walk_through(&incumbent.stops, &small, &maze));
    ending
}

/// Finds each leg again in the whole `maze`. This follows a timeout too, so it searches no
/// further than a leg is long.
fn walk_through(stops: &[State], small: &Contracted, maze: &Graph) -> Walk {
    let (mut walk, mut search) = (vec![maze.start], Dijkstra::new(maze.len(), u32::MAX));
    for leg in stops.windows(2) {
        let [from, to] = [leg[0], leg[1]].map(|stop| small.rooms[stop.node()]);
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

fn improve_until_proven(graph: &Graph, best: &mut Incumbent, budget: Budget) -> Result<(), Halt> {
    let budget = budget.less(Legs::bytes(graph) + graph.len() * BYTES_PER_NODE)?;
    let legs = Legs::of(graph, budget)?;
    debug!(nodes = graph.len(), keys = legs.keys.len(), needed = legs.needed.len(), "reduced");
    let (mut multipliers, mut beam) = (vec![0.0; LETTERS + graph.len()], Beam::new(HEAD_START));
    for Iteration { memory, steps, width } in ITERATIONS {
        let steps = steps.min(width.saturating_mul(SUBGRADIENT_ARCS_PER_WIDTH) / graph.arc_count());
        let budget = budget.less(NgRoutes::bytes(&legs, memory))?;
        let mut bound = Bound::new(graph, &legs, memory);
        let at_least = bound.maximize(&mut multipliers, steps, best.moves, budget)?;
        let proven =
            at_least.ceil() >= best.moves.into() || beam.search(width, &bound, best, budget)?;
        debug!(memory, at_least, at_most = best.moves, proven, "searched");
        if proven {
            return Ok(());
        }
    }
    Err(Halt::OutOfMemory)
}

#[cfg(test)]
mod tests;
