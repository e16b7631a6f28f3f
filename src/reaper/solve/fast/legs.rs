//! What holds for every route: which keys come before which, and how far apart they are at least.
//!
//! A route is a chain of legs. Each ends where a new key is picked up, and the last at the exit.

use super::dijkstra::{Cost, ShortestPaths};
use crate::reaper::puzzle::{Keys, LETTERS, Letter};
use crate::reaper::solve::budget::{Budget, Result};
use crate::reaper::solve::graph::{Graph, NodeId};

/// Bounds on the legs of a puzzle's routes.
#[derive(Default)]
pub struct Legs {
    /// The keys that can be had.
    pub keys: Keys,
    /// The keys without which there is no way out.
    pub needed: Keys,
    /// For each key, those that must be held before it can be reached.
    pub before: [Keys; LETTERS],
    /// For each key, those that cannot be reached without it.
    pub after: [Keys; LETTERS],
    /// For each key, the nodes where it lies.
    pub places: [Vec<NodeId>; LETTERS],
    /// The least that the leg from the start to a key can cost.
    pub from_start: [Cost; LETTERS],
    /// The same from wherever another key lies.
    pub from_key: [[Cost; LETTERS]; LETTERS],
    /// The least that the last leg can cost, from each key.
    pub to_exit: [Cost; LETTERS],
}

impl Legs {
    pub fn of(graph: &Graph, budget: Budget) -> Result<Self> {
        let mut legs = Self {
            keys: graph.reachable(graph.start, Keys::empty()).keys,
            from_key: [[Cost::INFINITY; LETTERS]; LETTERS],
            ..Self::default()
        };
        for node in graph.nodes() {
            graph.keys[node].letters().for_each(|key| legs.places[key].push(node));
        }
        for key in legs.keys.letters() {
            budget.check_cancelled()?;
            legs.measure_legs_to(key, graph);
        }
        legs.to_exit = legs.least_by_key(&ShortestPaths::holding(legs.keys, &[graph.exit], graph));
        Ok(legs)
    }

    fn measure_legs_to(&mut self, key: Letter, graph: &Graph) {
        let without = graph.reachable(graph.start, Keys::only(key));
        if !without.reached[graph.exit] {
            self.needed |= Keys::only(key);
        }
        self.after[key] = self.keys - without.keys - Keys::only(key);
        self.after[key].letters().for_each(|later| self.before[later] |= Keys::only(key));

        // On the leg to a key, a walker holds at most what can be had without it.
        let paths = ShortestPaths::holding(without.keys, &self.places[key], graph);
        self.from_start[key] = paths.cost(graph.start);
        let costs = self.least_by_key(&paths);
        self.from_key.iter_mut().zip(costs).for_each(|(row, cost)| row[key] = cost);
    }

    /// What `paths` cost from each key, at the best of the places where it lies.
    pub fn least_by_key(&self, paths: &ShortestPaths) -> [Cost; LETTERS] {
        let nearest = self.places.each_ref().map(|places| paths.nearest(places));
        nearest.map(|node| node.map_or(Cost::INFINITY, |node| paths.cost(node)))
    }

    /// The keys that may be the next one for a walker with `held`.
    pub fn next_keys(&self, held: Keys) -> impl Iterator<Item = Letter> {
        (self.keys - held).letters().filter(move |&key| held.contains(self.before[key]))
    }

    /// Whether `next` may be the very next key after `key`.
    pub fn may_follow(&self, key: Letter, next: Letter) -> bool {
        (self.after[key] & self.before[next]).is_empty() && self.from_key[key][next].is_finite()
    }

    /// Whether `key` may be picked up by a walker that holds `count` others.
    pub fn may_come_after(&self, count: usize, key: Letter) -> bool {
        (self.before[key].len()..self.keys.len() - self.after[key].len()).contains(&count)
    }

    /// Whether a walker may go to the exit once it has picked up `key` on top of `count` others.
    pub fn may_be_last(&self, count: usize, key: Letter) -> bool {
        count + 1 >= self.needed.len() && (self.after[key] & self.needed).is_empty()
    }
}
