//! Dijkstra's algorithm: step by step for searches that prune, and whole for paths with tolls.

use std::cmp::Reverse;
use std::iter::successors;

use radix_heap::{Radix, RadixHeapMap};

use crate::reaper::puzzle::Keys;
use crate::reaper::solve::graph::{Graph, NodeId};

/// The shortest path to a node that is known so far.
#[derive(Clone, Copy)]
pub struct Label<D = u32> {
    pub distance: D,
    /// Where the path came from. Each search numbers this in its own way.
    pub origin: u32,
}

impl Label {
    pub fn longer_by(self, moves: u32) -> Self {
        Self { distance: self.distance.saturating_add(moves), ..self }
    }
}

/// The labels and the queue, which can be kept from one search to the next.
pub struct Dijkstra<D = u32> {
    pub labels: Vec<Label<D>>,
    unreached: Label<D>,
    touched: Vec<u32>,
    queue: RadixHeapMap<Reverse<D>, u32>,
}

impl<D: Radix + Ord + Copy> Dijkstra<D> {
    /// Every node is at distance `infinity` until it is offered less.
    pub fn new(nodes: usize, infinity: D) -> Self {
        let (unreached, queue) = (Label { distance: infinity, origin: 0 }, RadixHeapMap::new());
        Self { labels: vec![unreached; nodes], unreached, touched: Vec::new(), queue }
    }

    pub fn clear(&mut self) {
        self.queue.clear();
        self.touched.drain(..).for_each(|node| self.labels[node as NodeId] = self.unreached);
    }

    pub fn offer(&mut self, node: NodeId, label: Label<D>) {
        if label.distance < self.labels[node].distance {
            self.labels[node] = label;
            self.touched.push(node as u32);
            self.queue.push(Reverse(label.distance), node as u32);
        }
    }

    /// The nearest node that has not been settled yet, whose label is now final.
    pub fn settle(&mut self) -> Option<(NodeId, Label<D>)> {
        loop {
            let (Reverse(distance), node) = self.queue.pop()?;
            let label = self.labels[node as NodeId];
            if label.distance == distance {
                return Some((node as NodeId, label));
            }
        }
    }
}

/// In moves. It is infinite where there is no way.
pub type Cost = f64;

/// `Cost::min` for inner loops: it spends nothing on NaN, which no cost is.
pub fn cheaper(a: Cost, b: Cost) -> Cost {
    if b < a { b } else { a }
}

/// From each node to the nearest goal: the cost's bits, which sort as costs do, and the next node.
#[derive(Default)]
pub struct ShortestPaths(Vec<Label<u64>>);

impl ShortestPaths {
    /// Searches backward from the `goals`. Entering a node costs its `toll`, which is not negative.
    pub fn to(goals: &[NodeId], graph: &Graph, toll: impl Fn(NodeId) -> Cost) -> Self {
        let mut search = Dijkstra::new(graph.len(), Cost::INFINITY.to_bits());
        goals.iter().for_each(|&goal| search.offer(goal, Label { distance: 0, origin: 0 }));
        while let Some((node, label)) = search.settle() {
            let onward = Cost::from_bits(label.distance) + toll(node);
            for (from, moves) in graph.arcs(node) {
                let distance = (onward + Cost::from(moves)).to_bits();
                search.offer(from, Label { distance, origin: node as u32 });
            }
        }
        Self(search.labels)
    }

    /// The paths that are open to a walker with `held`.
    pub fn holding(held: Keys, goals: &[NodeId], graph: &Graph) -> Self {
        Self::to(goals, graph, |node| graph.enter(node, held).map_or(Cost::INFINITY, |_| 0.0))
    }

    pub fn cost(&self, node: NodeId) -> Cost {
        Cost::from_bits(self.0[node].distance)
    }

    /// The one of `nodes` whose path is cheapest.
    pub fn nearest(&self, nodes: &[NodeId]) -> Option<NodeId> {
        nodes.iter().copied().min_by_key(|&node| self.0[node].distance)
    }

    /// The nodes that are entered on the path from `node`, which must have one.
    pub fn path_from(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let next = |&node: &NodeId| (self.cost(node) > 0.0).then(|| self.0[node].origin as NodeId);
        successors(next(&node), next)
    }
}
