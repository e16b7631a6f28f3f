//! A lower bound on the moves that are left, by Lagrangian relaxation.
//!
//! Two constraints are relaxed, each with its own kind of Lagrange multiplier:
//!
//! - *The last leg passes only doors whose key is held.* Instead it pays a **toll** at each door,
//!   and picking up a key earns all the tolls of its letter. A shortest last leg passes no door
//!   twice, so a real route never pays more than it earns.
//! - *A key is picked up at most once, and a needed key exactly once.* Instead each pickup pays a
//!   **fee**, and every key's fee is refunded once. Again a real route never loses.
//!
//! So at any multipliers, the cheapest relaxed route costs no more than the shortest real one.
//! Tolls charge a key that is not needed for the detour that leaving it behind causes.

mod heuristic;
mod legs;
mod ng_routes;
mod spanning;
mod subgradient;

use super::dijkstra::{Cost, ShortestPaths, cheaper};
use crate::reaper::keys::{Keys, LETTERS};
use crate::reaper::solve::graph::Graph;
pub use heuristic::Heuristic;
pub use legs::Legs;
pub use ng_routes::NgRoutes;
use spanning::HeldKarp;

/// Multipliers are whole ticks and of bounded size, so that adding them up involves no rounding.
const TICK: Cost = 1.0 / 1024.0;
const UPPER_LIMIT: Cost = 100_000.0;

pub struct Bound<'a> {
    pub graph: &'a Graph,
    legs: &'a Legs,
    fees: [Cost; LETTERS],
    /// The tolls of each letter, added up.
    tolls: [Cost; LETTERS],
    last_leg: ShortestPaths,
    ng_routes: NgRoutes<'a>,
    spanning: HeldKarp,
}

impl<'a> Bound<'a> {
    /// A bound that is ready once it has multipliers. Its ng-routes remember `memory` keys.
    pub fn new(graph: &'a Graph, legs: &'a Legs, memory: usize) -> Self {
        let (fees, tolls, last_leg) = ([0.0; LETTERS], [0.0; LETTERS], ShortestPaths::default());
        let (ng_routes, spanning) = (NgRoutes::new(legs, memory), HeldKarp::new(legs, &fees));
        Self { graph, legs, fees, tolls, last_leg, ng_routes, spanning }
    }

    /// Adopts `multipliers`, after moving each to the nearest that keeps the bound true. They are
    /// each key's fee, and then each node's toll, which it charges for each of its doors.
    fn set_multipliers(&mut self, multipliers: &mut [Cost]) {
        for (index, value) in multipliers.iter_mut().enumerate() {
            *value = ((*value / TICK).round() * TICK).clamp(self.lower_limit(index), UPPER_LIMIT);
        }
        let (graph, (fees, tolls)) = (self.graph, multipliers.split_at(LETTERS));
        self.fees.copy_from_slice(fees);
        self.tolls = [0.0; LETTERS];
        for (lock, toll) in graph.locks.iter().zip(tolls) {
            lock.letters().for_each(|key| self.tolls[key] += toll);
        }
        let toll_at = |node: usize| tolls[node] * graph.locks[node].len() as Cost;
        self.last_leg = ShortestPaths::to(&[graph.exit], graph, toll_at);
        let prizes = std::array::from_fn(|key| self.tolls[key] - self.fees[key]);
        self.ng_routes.solve(&prizes, self.legs.least_by_key(&self.last_leg));
        self.spanning = HeldKarp::new(self.legs, &self.fees);
    }

    /// Only a key that every route picks up may have a negative fee.
    fn lower_limit(&self, index: usize) -> Cost {
        if index < LETTERS && self.legs.needed.has(index) { -UPPER_LIMIT } else { 0.0 }
    }

    /// The cost of the cheapest relaxed route, and a subgradient of it in the multipliers.
    fn at_start(&self) -> (Cost, Vec<f64>) {
        let (graph, legs) = (self.graph, self.legs);
        let via = |key| (legs.from_start[key] + self.ng_routes.rest(Keys::NONE, key), Some(key));
        let direct = legs.needed.is_empty().then(|| (self.last_leg.cost(graph.start), None));
        let routes = direct.into_iter().chain(legs.next_keys(Keys::NONE).map(via));
        let (cost, first) = routes.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a way out");

        let (mut pickups, mut last_place) = ([0.0; LETTERS], graph.start);
        for key in first.into_iter().flat_map(|first| self.ng_routes.cheapest_from(first)) {
            pickups[key] += 1.0;
            last_place = self.last_leg.nearest(&legs.places[key]).unwrap_or(last_place);
        }
        let by_fee = (0..LETTERS).map(|key| pickups[key] - f64::from(legs.keys.has(key)));
        let by_toll = graph.locks.iter().map(|&lock| -total(&pickups, lock));
        let mut subgradient: Vec<_> = by_fee.chain(by_toll).collect();
        for node in self.last_leg.from(last_place) {
            subgradient[LETTERS + node] += graph.locks[node].len() as f64;
        }
        (cost - total(&self.fees, legs.keys), subgradient)
    }
}

fn total(amounts: &[Cost; LETTERS], keys: Keys) -> Cost {
    keys.letters().map(|key| amounts[key]).sum()
}
