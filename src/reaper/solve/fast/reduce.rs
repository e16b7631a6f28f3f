//! Reductions: they shrink a maze and leave its answer the same.

use std::collections::VecDeque;

use crate::reaper::puzzle::Keys;
use crate::reaper::solve::budget::{Budget, Result};
use crate::reaper::solve::graph::{Edge, Graph, NodeId};

/// A region with a longer border stays as it is: measuring it would take too long.
const LONGEST_BORDER: usize = 64;
/// So does one that would be replaced by more than this many edges for each of its rooms.
const EDGES_PER_ROOM: usize = 4;
/// The working lists of [`contract`], which needs more than [`trim`].
const BYTES_PER_ROOM: usize = 64;

/// About the most that reducing `maze` takes: the trimmed graph, the contracted one, and lists.
pub fn peak_bytes(maze: &Graph) -> usize {
    2 * maze.bytes() + maze.len() * BYTES_PER_ROOM + maze.arc_count() / 2 * size_of::<Edge>()
}

/// Whether a walker can get from the start to an exit that is elsewhere.
///
/// The first move may be one-way, so each is tried in turn.
pub fn has_way_out(graph: &Graph, budget: Budget) -> Result<bool> {
    let mut tried = vec![false; graph.len()];
    for first in graph.neighbours(graph.start) {
        if !tried[first] && graph.enter(first, graph.keys[graph.start]).is_some() {
            budget.check_cancelled()?;
            let reached = graph.reachable(first, Keys::empty()).reached;
            if reached[graph.exit] {
                return Ok(true);
            }
            tried.iter_mut().zip(reached).for_each(|(tried, reached)| *tried |= reached);
        }
    }
    Ok(false)
}

/// `maze` without what is out of reach, dead ends, and keys that open nothing that is left.
///
/// Rooms keep their numbers. The start room's keys are gone too, and so are their doors.
pub fn trim(maze: &Graph, budget: Budget) -> Result<Graph> {
    let given = maze.keys[maze.start];
    let mut kept = maze.reachable(maze.start, Keys::empty()).reached;
    let degree = |room| maze.neighbours(room).filter(|&to| kept[to]).count();
    let mut degree: Vec<_> = maze.nodes().map(degree).collect();
    let doors_among = |kept: &[bool]| {
        let rooms = maze.nodes().filter(|&room| kept[room]);
        rooms.map(|room| maze.locks[room] - given).collect::<Keys>()
    };

    budget.check_cancelled()?;
    let useful = doors_among(&kept);
    let mut pending: Vec<_> = maze.nodes().collect();
    while let Some(room) = pending.pop() {
        let is_a_goal =
            room == maze.start || room == maze.exit || maze.keys[room].intersects(useful);
        if kept[room] && degree[room] <= 1 && !is_a_goal {
            kept[room] = false;
            maze.neighbours(room).for_each(|next| degree[next] -= 1);
            pending.extend(maze.neighbours(room));
        }
    }

    // The key of a door that went with a dead end is useless too.
    let useful = doors_among(&kept);
    let thinned = |letters: &[Keys]| {
        let thin = |room: NodeId| if kept[room] { letters[room] & useful } else { Keys::empty() };
        maze.nodes().map(thin).collect()
    };
    let edges = maze.edges().filter(|&(a, b, _)| kept[a] && kept[b]);
    Ok(Graph::new(maze.start, maze.exit, thinned(&maze.keys), thinned(&maze.locks), edges))
}

/// A graph with the same distances between terminals, and the room that each node stands for.
/// Stretches of empty rooms are replaced with the distances across them.
pub fn contract(maze: &Graph, budget: Budget) -> Result<(Graph, Vec<NodeId>)> {
    let mut kept: Vec<_> = maze.nodes().map(|room| is_terminal(maze, room)).collect();
    let mut seen = kept.clone();
    let mut moves = vec![0; maze.len()];
    let mut edges = Vec::new();
    for seed in maze.nodes() {
        if seen[seed] || maze.neighbours(seed).len() == 0 {
            continue;
        }
        let region = Region::around(seed, maze, &mut seen);
        let pairs = region.border.len().pow(2) / 2;
        if region.border.len() > LONGEST_BORDER || pairs > EDGES_PER_ROOM * region.rooms.len() {
            region.rooms.iter().for_each(|&room| kept[room] = true);
            continue;
        }
        for (index, &from) in region.border.iter().enumerate().skip(1) {
            budget.check_cancelled()?;
            region.measure_from(from, maze, &mut moves);
            edges.extend(region.border[..index].iter().map(|&to| (to, from, moves[to])));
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
    Ok((Graph::new(node[maze.start], node[maze.exit], keys, locks, edges), rooms))
}

/// Whether `room` is the start or the exit, or has a key or a door.
fn is_terminal(maze: &Graph, room: NodeId) -> bool {
    room == maze.start || room == maze.exit || !(maze.keys[room] | maze.locks[room]).is_empty()
}

/// A connected set of empty rooms, and the terminals next to it.
struct Region {
    rooms: Vec<NodeId>,
    border: Vec<NodeId>,
}

impl Region {
    /// Grows from `seed`, and marks each room that it takes as `seen`.
    fn around(seed: NodeId, maze: &Graph, seen: &mut [bool]) -> Self {
        let (mut rooms, mut border, mut pending) = (Vec::new(), Vec::new(), vec![seed]);
        while let Some(room) = pending.pop() {
            if is_terminal(maze, room) {
                border.push(room);
            } else if !std::mem::replace(&mut seen[room], true) {
                rooms.push(room);
                pending.extend(maze.neighbours(room));
            }
        }
        border.sort_unstable();
        border.dedup();
        Self { rooms, border }
    }

    /// Writes the `moves` through the region from the terminal `from`, by breadth-first search.
    fn measure_from(&self, from: NodeId, maze: &Graph, moves: &mut [u32]) {
        self.rooms.iter().chain(&self.border).for_each(|&room| moves[room] = u32::MAX);
        // Found from the inside, since a terminal may border very many other regions.
        let is_entrance = |&room: &NodeId| maze.neighbours(room).any(|next| next == from);
        let mut queue: VecDeque<_> = self.rooms.iter().copied().filter(is_entrance).collect();
        queue.iter().for_each(|&room| moves[room] = 1);
        while let Some(room) = queue.pop_front() {
            for next in maze.neighbours(room) {
                if moves[next] == u32::MAX {
                    moves[next] = moves[room] + 1;
                    if !is_terminal(maze, next) {
                        queue.push_back(next);
                    }
                }
            }
        }
    }
}
