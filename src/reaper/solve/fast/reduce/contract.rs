//! Replaces stretches of empty rooms with the distances across them.

use std::collections::VecDeque;

use crate::reaper::solve::budget::{Budget, Halt};
use crate::reaper::solve::graph::{Edge, Graph, NodeId};

/// A region with a longer border stays as it is: measuring it would take too long.
const LONGEST_BORDER: usize = 64;
/// So does one that would be replaced by more than this many edges for each of its rooms.
const EDGES_PER_ROOM: usize = 4;

pub struct Contracted {
    pub graph: Graph,
    /// The room that each node stands for.
    pub rooms: Vec<NodeId>,
}

/// A connected set of empty rooms, and the terminals next to it.
struct Region {
    rooms: Vec<NodeId>,
    border: Vec<NodeId>,
}

/// A graph with the same distances between terminals: the start, the exit, keys and doors.
pub fn contract(maze: &Graph, budget: Budget) -> Result<Contracted, Halt> {
    let is_terminal = |room: NodeId| {
        room == maze.start || room == maze.exit || !(maze.keys[room] | maze.locks[room]).is_empty()
    };
    let mut kept: Vec<_> = maze.nodes().map(is_terminal).collect();
    let mut region_of = vec![None; maze.len()];
    let mut moves = vec![0; maze.len()];
    let mut edges = Vec::new();
    for seed in maze.nodes() {
        if is_terminal(seed) || region_of[seed].is_some() || maze.neighbours(seed).len() == 0 {
            continue;
        }
        let region = Region::around(seed, maze, is_terminal, &mut region_of);
        let pairs = region.border.len().pow(2) / 2;
        if region.border.len() <= LONGEST_BORDER && pairs <= EDGES_PER_ROOM * region.rooms.len() {
            let contains = |room| region_of[room] == Some(seed);
            edges.extend(region.crossings(maze, contains, &mut moves, budget)?);
        } else {
            region.rooms.iter().for_each(|&room| kept[room] = true);
        }
    }
    budget.check_cancelled()?;
    edges.extend(maze.edges().filter(|&(a, b, _)| kept[a] && kept[b]));
    edges.sort_unstable();
    edges.dedup_by_key(|&mut (a, b, _)| (a, b));

    let rooms: Vec<_> = maze.nodes().filter(|&room| kept[room]).collect();
    let mut node = vec![0; maze.len()];
    rooms.iter().enumerate().for_each(|(index, &room)| node[room] = index);
    let keys = rooms.iter().map(|&room| maze.keys[room]).collect();
    let locks = rooms.iter().map(|&room| maze.locks[room]).collect();
    let edges = edges.iter().map(|&(a, b, moves)| (node[a], node[b], moves));
    let graph = Graph::new(node[maze.start], node[maze.exit], keys, locks, edges);
    Ok(Contracted { graph, rooms })
}

impl Region {
    /// Grows from `seed`, and writes `seed` into `region_of` for each room that it takes.
    fn around(
        seed: NodeId,
        maze: &Graph,
        is_terminal: impl Fn(NodeId) -> bool,
        region_of: &mut [Option<NodeId>],
    ) -> Self {
        let (mut rooms, mut border, mut pending) = (Vec::new(), Vec::new(), vec![seed]);
        while let Some(room) = pending.pop() {
            if is_terminal(room) {
                border.push(room);
            } else if region_of[room].replace(seed).is_none() {
                rooms.push(room);
                pending.extend(maze.neighbours(room));
            }
        }
        border.sort_unstable();
        border.dedup();
        Self { rooms, border }
    }

    /// The shortest way through the region between each two terminals. `moves` is scratch space.
    fn crossings(
        &self,
        maze: &Graph,
        contains: impl Fn(NodeId) -> bool,
        moves: &mut [u32],
        budget: Budget,
    ) -> Result<Vec<Edge>, Halt> {
        let mut edges = Vec::new();
        for (index, &from) in self.border.iter().enumerate().skip(1) {
            budget.check_cancelled()?;
            self.rooms.iter().chain(&self.border).for_each(|&room| moves[room] = u32::MAX);
            // Found from the inside, since a terminal may border very many other regions.
            let is_entrance = |&room: &NodeId| maze.neighbours(room).any(|next| next == from);
            let mut queue: VecDeque<_> = self.rooms.iter().copied().filter(is_entrance).collect();
            queue.iter().for_each(|&room| moves[room] = 1);
            while let Some(room) = queue.pop_front() {
                for next in maze.neighbours(room) {
                    if moves[next] == u32::MAX {
                        moves[next] = moves[room] + 1;
                        queue.extend(contains(next).then_some(next));
                    }
                }
            }
            edges.extend(self.border[..index].iter().map(|&to| (to, from, moves[to])));
        }
        Ok(edges)
    }
}
