//! Where a walker can get to with the keys it has, before it finds another.

use std::cmp::Reverse;

use radix_heap::RadixHeapMap;

use super::bound::Bound;
use super::graph::{Graph, Node, State};

/// The end of a leg: a walker has just picked up a new key, or come to the exit.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub state: State,
    pub moves: u32,
    /// No route that goes on from here is shorter.
    pub at_least: f32,
    /// The number of the arrival that this leg began at.
    pub came_from: u32,
}

/// Dijkstra's algorithm, with its working space kept from one set of keys to the next.
pub struct Roamer<'a> {
    graph: &'a Graph,
    bound: &'a Bound<'a>,
    moves: Vec<u32>,
    came_from: Vec<u32>,
    touched: Vec<Node>,
    queue: RadixHeapMap<Reverse<u32>, u32>,
}

impl<'a> Roamer<'a> {
    pub fn new(graph: &'a Graph, bound: &'a Bound<'a>) -> Self {
        let (moves, came_from) = (vec![u32::MAX; graph.len()], vec![0; graph.len()]);
        Self { graph, bound, moves, came_from, touched: Vec::new(), queue: RadixHeapMap::new() }
    }

    /// Finds the legs that begin at `starts` and may be part of a route shorter than `to_beat`.
    ///
    /// The starts all hold the same keys, and are numbered from `first_number`.
    pub fn roam(
        &mut self,
        starts: &[Arrival],
        first_number: u32,
        to_beat: u32,
        mut arrive: impl FnMut(Arrival),
    ) {
        let (graph, held) = (self.graph, starts[0].state.held);
        let outlook = self.bound.outlook(held);
        for (number, start) in (first_number..).zip(starts) {
            self.offer(start.state.node(), start.moves, number);
        }
        while let Some((Reverse(moves), node)) = self.queue.pop() {
            let node = node as Node;
            if moves > self.moves[node] {
                continue;
            }
            let (state, came_from) = (graph.stand(node, held), self.came_from[node]);
            let Some(spare) = (to_beat - 1).checked_sub(moves) else { break };
            let left = match (state.held - held).first() {
                _ if node == graph.exit => 0.0,
                Some(new_key) => outlook.moves_left_after(new_key),
                None if outlook.may_finish(node, spare) => {
                    let is_open = |&(next, _): &(Node, u32)| held.covers(graph.locks[next]);
                    for (next, length) in graph.arcs(node).filter(is_open) {
                        self.offer(next, moves + length, came_from);
                    }
                    continue;
                }
                None => continue,
            };
            if left <= spare.into() {
                arrive(Arrival { state, moves, at_least: moves as f32 + left as f32, came_from });
            }
        }
        self.queue.clear();
        self.touched.drain(..).for_each(|node| self.moves[node] = u32::MAX);
    }

    fn offer(&mut self, node: Node, moves: u32, came_from: u32) {
        if moves < self.moves[node] {
            (self.moves[node], self.came_from[node]) = (moves, came_from);
            self.touched.push(node);
            self.queue.push(Reverse(moves), node as u32);
        }
    }
}
