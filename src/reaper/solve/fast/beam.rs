//! Beam search over sets of keys. Each leg that is walked leads to the next layer.
//!
//! To expand a set is to find the legs to each next key and to the exit. Dijkstra's algorithm runs
//! forward from the starts. If it grows large, small backward searches from the goals meet it,
//! which in a well-connected maze spares nearly all of the rooms: without them, `random` puzzles
//! of 100,000 rooms take 2.6 times as long.

use std::iter::successors;
use std::ops::Range;

use super::bound::{Bound, Query};
use super::dijkstra::{Dijkstra, Label};
use crate::reaper::solve::budget::{Budget, Result};
use crate::reaper::solve::graph::{Graph, NodeId, State};

/// On each turn, the goals may settle this many nodes for each that the starts have.
const GOALS_SHARE: usize = 6;

/// The end of a leg: a walker has just picked up a new key, or come to the exit.
#[derive(Clone, Copy)]
struct Arrival {
    state: State,
    moves: u32,
    /// No route that goes on from here is shorter.
    at_least: f32,
    /// The number of the arrival that this leg began at.
    origin: u32,
}

impl Arrival {
    /// The end of a leg at `goal`. Returns `None` if it is too late to beat the best route.
    fn at(query: &Query, goal: NodeId, Label { distance: moves, origin }: Label) -> Option<Self> {
        let state = query.graph.stand(goal, query.held);
        let new_key = (state.held - query.held).letters().find(|_| goal != query.graph.exit);
        let left = new_key.map_or(0.0, |key| query.rest[key]);
        let spare = (query.to_beat - 1).checked_sub(moves)?;
        let at_least = moves as f32 + left as f32;
        (left <= spare.into()).then_some(Self { state, moves, at_least, origin })
    }
}

/// The best route so far, and the space that the searches for a better one use.
pub struct Beam {
    /// The best route's moves: `u32::MAX` until there is one.
    pub best: u32,
    /// The best route's start, and the end of each of its legs.
    pub stops: Vec<State>,
    /// How many nodes an expansion settles before it first tries to search from the goals.
    head_start: usize,
    forward: Dijkstra,
    backward: Dijkstra,
    /// Every layer so far, in order. One list that is kept from search to search leaves the
    /// allocator no holes, so its length is the memory in use.
    arrivals: Vec<Arrival>,
}

impl Beam {
    pub fn new(graph: &Graph, head_start: usize) -> Self {
        let [forward, backward] = [(); 2].map(|()| Dijkstra::new(graph.len(), u32::MAX));
        Self { best: u32::MAX, stops: vec![], head_start, forward, backward, arrivals: vec![] }
    }

    /// Tries to beat the best route, following at most `width` sets of keys in each layer.
    ///
    /// Returns whether it has proven that nothing beats the best route now.
    pub fn search(&mut self, width: usize, bound: &Bound, budget: Budget) -> Result<bool> {
        let state = bound.graph.first_state();
        self.arrivals.clear();
        self.arrivals.push(Arrival { state, moves: 0, at_least: 0.0, origin: 0 });
        let (mut next, mut least_dropped) = (0, u32::MAX);
        while next < self.arrivals.len() {
            // A route that beats the best goes through an arrival that was dropped or is waiting.
            let least_waiting = lower_bound(&self.arrivals[next..]);
            (budget.report)(least_waiting.min(least_dropped).min(self.best), self.best);
            least_dropped = least_dropped.min(select(&mut self.arrivals, next, width));

            let layer_end = self.arrivals.len();
            while let Some(set) = self.arrivals[next..layer_end].chunk_by(hold_the_same).next() {
                let query = Query::new(bound, set[0].state.held, self.best);
                let starts = next..next + set.len();
                next = starts.end;
                for end in self.expand(&query, starts) {
                    if end.state.node() == bound.graph.exit {
                        self.best = end.moves;
                        self.stops = stops_to(end, &self.arrivals);
                    } else {
                        self.arrivals.push(end);
                    }
                }
                budget.less(size_of_val(&self.arrivals[..]))?;
            }
        }
        Ok(least_dropped >= self.best)
    }

    /// Finds the legs that begin at `starts` and may be part of a route that beats the best.
    ///
    /// The starts are arrivals that all hold the same keys.
    fn expand(&mut self, query: &Query, starts: Range<usize>) -> Vec<Arrival> {
        let &Query { graph, to_beat, .. } = query;
        self.forward.clear();
        for (origin, start) in (starts.start as u32..).zip(&self.arrivals[starts]) {
            self.forward.offer(start.state.node(), Label { distance: start.moves, origin });
        }
        let (mut arrivals, mut settled, mut radius) = (Vec::new(), 0, 0);
        let mut next_turn = self.head_start;
        while let Some((node, label)) = self.forward.settle()
            && label.distance < to_beat
        {
            if label.distance > radius && settled >= next_turn {
                if let Some(rest) = self.meet(query, label.distance, GOALS_SHARE * settled) {
                    arrivals.extend(rest);
                    break;
                }
                next_turn = 3 * settled;
            }
            settled += 1;
            radius = label.distance;
            if query.ends_at(node) {
                arrivals.extend(Arrival::at(query, node, label));
            } else {
                for (next, length) in graph.arcs(node).filter(|&(next, _)| query.may_enter(next)) {
                    self.forward.offer(next, label.longer_by(length));
                }
            }
        }
        arrivals
    }

    /// The legs of `radius` moves or more, once the forward search has settled all that is nearer.
    ///
    /// Returns `None` if finding them takes more than `effort` nodes.
    fn meet(&mut self, query: &Query, radius: u32, mut effort: usize) -> Option<Vec<Arrival>> {
        let mut arrivals = Vec::new();
        let &Query { graph, legs, .. } = query;
        let keys = legs.next_keys(query.held).flat_map(|key| &legs.places[key]);
        for &goal in keys.chain([&graph.exit]) {
            effort = effort.checked_sub(1)?;
            let mut best = self.forward.labels[goal];
            if best.distance < radius || !query.may_enter(goal) {
                continue;
            }
            self.backward.clear();
            self.backward.offer(goal, Label { distance: 0, origin: 0 });
            while let Some((node, back)) = self.backward.settle() {
                let at_least = back.longer_by(radius);
                if at_least.distance >= best.distance
                    || Arrival::at(query, goal, at_least).is_none()
                {
                    break;
                }
                effort = effort.checked_sub(1)?;
                for (from, length) in graph.arcs(node).filter(|arc| !query.ends_at(arc.0)) {
                    let through = self.forward.labels[from].longer_by(length + back.distance);
                    best = if through.distance < best.distance { through } else { best };
                    if query.may_enter(from) {
                        self.backward.offer(from, back.longer_by(length));
                    }
                }
            }
            arrivals.extend(Arrival::at(query, goal, best));
        }
        Some(arrivals)
    }
}

/// Groups the layer `arrivals[first..]` into sets, and keeps the `width` most promising.
///
/// Returns the lower bound of what it drops.
fn select(arrivals: &mut Vec<Arrival>, first: usize, width: usize) -> u32 {
    arrivals[first..].sort_unstable_by_key(|arrival| arrival.state.held);
    let sets = arrivals[first..].chunk_by(hold_the_same);
    if sets.clone().count() <= width {
        return u32::MAX;
    }
    let mut sets: Vec<_> = sets.collect();
    // Floats that are not negative sort as their bits do.
    sets.sort_by_cached_key(|set| set.iter().map(|arrival| arrival.at_least.to_bits()).min());
    let (kept, least_dropped) = (sets[..width].concat(), lower_bound(sets[width]));
    arrivals.splice(first.., kept);
    least_dropped
}

fn hold_the_same(a: &Arrival, b: &Arrival) -> bool {
    a.state.held == b.state.held
}

/// No route through any of these arrivals has fewer moves.
fn lower_bound(arrivals: &[Arrival]) -> u32 {
    /// Above this, an `f32` may have been rounded up past a whole move.
    const LARGEST_EXACT: u32 = 1 << f32::MANTISSA_DIGITS;
    let least = arrivals.iter().map(|arrival| arrival.at_least).reduce(f32::min);
    least.map_or(u32::MAX, |least| (least.ceil() as u32).min(LARGEST_EXACT))
}

fn stops_to(end: Arrival, arrivals: &[Arrival]) -> Vec<State> {
    let earlier = |at: &Arrival| (at.moves > 0).then(|| arrivals[at.origin as usize]);
    let mut stops: Vec<_> = successors(Some(end), earlier).map(|arrival| arrival.state).collect();
    stops.reverse();
    stops
}
