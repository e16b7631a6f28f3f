//! A puzzle in the form that the searches walk.

use std::mem;
use std::ops::Range;

use crate::reaper::puzzle::{Keys, LETTERS, Puzzle};

pub type NodeId = usize;

/// The rooms from the start to the exit, both included.
pub type Walk = Vec<NodeId>;

/// Two nodes, and the moves between them either way.
pub type Edge = (NodeId, NodeId, u32);

/// Nodes with keys and locks, joined by edges that may be several moves long.
pub struct Graph {
    pub start: NodeId,
    pub exit: NodeId,
    /// The keys that lie at each node.
    pub keys: Vec<Keys>,
    /// The keys that it takes to enter each node.
    pub locks: Vec<Keys>,
    /// The arcs from node `n` are `arcs[first_arc[n]..first_arc[n + 1]]`.
    first_arc: Vec<u32>,
    arcs: Vec<(u32, u32)>,
}

/// Where a walker stands, and what it holds. Searches store millions, so it is kept small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    node: u32,
    pub held: Keys,
}

impl State {
    pub fn node(self) -> NodeId {
        self.node as NodeId
    }
}

/// What a [flood fill](Graph::reachable) gets to.
pub struct Reachable {
    /// By node.
    pub reached: Vec<bool>,
    pub keys: Keys,
}

impl Graph {
    pub fn of(puzzle: &Puzzle) -> Self {
        let corridors = puzzle.corridors.iter().map(|&(a, b)| (a as NodeId, b as NodeId, 1));
        let (keys, locks) = (puzzle.by_room(&puzzle.keys), puzzle.by_room(&puzzle.doors));
        Self::new(puzzle.start as NodeId, puzzle.exit as NodeId, keys, locks, corridors)
    }

    pub fn new(
        start: NodeId,
        exit: NodeId,
        keys: Vec<Keys>,
        locks: Vec<Keys>,
        edges: impl Iterator<Item = Edge> + Clone,
    ) -> Self {
        let edges = edges.filter(|(a, b, _)| a != b);
        let directed = edges.flat_map(|(a, b, moves)| [(a, b, moves), (b, a, moves)]);
        // A counting sort: each entry first marks the end of its node's arcs, then moves down.
        let mut first_arc = vec![0; keys.len() + 1];
        directed.clone().for_each(|(from, ..)| first_arc[from] += 1);
        (0..keys.len()).for_each(|node| first_arc[node + 1] += first_arc[node]);
        let mut arcs = vec![(0, 0); first_arc[keys.len()] as usize];
        directed.for_each(|(from, to, moves)| {
            first_arc[from] -= 1;
            arcs[first_arc[from] as usize] = (to as u32, moves);
        });
        Self { start, exit, keys, locks, first_arc, arcs }
    }

    /// The memory that a graph of this size takes.
    pub fn bytes_for(nodes: usize, edges: usize) -> usize {
        nodes * size_of::<(Keys, Keys, u32)>() + 2 * edges * size_of::<(u32, u32)>()
    }

    pub fn bytes(&self) -> usize {
        Self::bytes_for(self.len(), self.arc_count() / 2)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn nodes(&self) -> Range<NodeId> {
        0..self.len()
    }

    pub fn arc_count(&self) -> usize {
        self.arcs.len()
    }

    /// The nodes next to `node`, and the moves to each.
    pub fn arcs(&self, node: NodeId) -> impl ExactSizeIterator<Item = (NodeId, u32)> + Clone {
        let owned = self.first_arc[node] as usize..self.first_arc[node + 1] as usize;
        self.arcs[owned].iter().map(|&(to, moves)| (to as NodeId, moves))
    }

    pub fn neighbours(&self, node: NodeId) -> impl ExactSizeIterator<Item = NodeId> {
        self.arcs(node).map(|(to, _)| to)
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        let from = |a| self.arcs(a).map(move |(b, moves)| (a, b, moves));
        self.nodes().flat_map(from).filter(|(a, b, _)| a < b)
    }

    pub fn first_state(&self) -> State {
        self.stand(self.start, Keys::empty())
    }

    /// The state of a walker that has brought `held` to `node`.
    pub fn stand(&self, node: NodeId, held: Keys) -> State {
        State { node: node as u32, held: held | self.keys[node] }
    }

    /// The rules of the game: the state after entering `node` with `held`, if its doors allow.
    pub fn enter(&self, node: NodeId, held: Keys) -> Option<State> {
        held.contains(self.locks[node]).then(|| self.stand(node, held))
    }

    /// A flood fill from `source` that opens doors as their keys turn up, but uses no `banned` key.
    ///
    /// It takes for granted that a walker can go back the way it came. That is true everywhere but
    /// in a locked start room, so a fill from the start may reach more than a walker can.
    pub fn reachable(&self, source: NodeId, banned: Keys) -> Reachable {
        let (mut reached, mut keys) = (vec![false; self.len()], self.keys[self.start]);
        let mut seen = vec![false; self.len()];
        let mut waiting_for: [Vec<NodeId>; LETTERS] = Default::default();
        let mut pending = vec![source];
        seen[source] = true;
        while let Some(node) = pending.pop() {
            if let Some(missing) = (self.locks[node] - keys).letters().next()
                && node != source
            {
                waiting_for[missing].push(node);
                continue;
            }
            reached[node] = true;
            if node != self.exit {
                let new_keys = self.keys[node] - keys - banned;
                keys |= new_keys;
                new_keys.letters().for_each(|key| pending.append(&mut waiting_for[key]));
                let is_new = |&next: &NodeId| !mem::replace(&mut seen[next], true);
                pending.extend(self.neighbours(node).filter(is_new));
            }
        }
        Reachable { reached, keys }
    }
}
