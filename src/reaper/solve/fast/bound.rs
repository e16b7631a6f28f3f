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

use super::dijkstra::{Cost, ShortestPaths, cheaper};
use super::legs::Legs;
use super::tours::{NgRoutes, held_karp, total};
use crate::reaper::puzzle::{Keys, LETTERS};
use crate::reaper::solve::budget::{Budget, Result};
use crate::reaper::solve::graph::{Graph, NodeId};

/// Multipliers are whole ticks and of bounded size, so that adding them up involves no rounding.
const TICK: Cost = 1.0 / 1024.0;
const UPPER_LIMIT: Cost = 100_000.0;

/// Each step aims this far above the best bound so far, as a share of it...
const FIRST_GAP: f64 = 0.2;
/// ...and the share changes by these factors after a step that gains and one that does not.
const GAP_GROWTH: f64 = 1.1;
const GAP_SHRINKAGE: f64 = 0.8;

/// The relaxed routes, at the multipliers that were adopted last.
pub struct Bound<'a> {
    pub graph: &'a Graph,
    legs: &'a Legs,
    fees: [Cost; LETTERS],
    /// The tolls of each letter, added up.
    tolls: [Cost; LETTERS],
    last_leg: ShortestPaths,
    ng_routes: NgRoutes<'a>,
}

impl<'a> Bound<'a> {
    /// A bound that is ready once it has multipliers. Its ng-routes remember `memory` keys.
    pub fn new(graph: &'a Graph, legs: &'a Legs, memory: usize) -> Self {
        let (fees, tolls, last_leg) = ([0.0; LETTERS], [0.0; LETTERS], ShortestPaths::default());
        Self { graph, legs, fees, tolls, last_leg, ng_routes: NgRoutes::new(legs, memory) }
    }

    /// Raises the bound by up to `steps` of subgradient ascent. The best `multipliers` that it
    /// meets are written back and adopted.
    ///
    /// Returns the bound at the start. It stops early on proving that no route beats `to_beat`.
    pub fn maximize(
        &mut self,
        multipliers: &mut [Cost],
        steps: usize,
        to_beat: u32,
        budget: Budget,
    ) -> Result<Cost> {
        let mut trial = multipliers.to_vec();
        let (mut best, mut gap) = (0.0, FIRST_GAP);
        for _ in 0..steps {
            budget.check_cancelled()?;
            self.set_multipliers(&mut trial);
            let (value, mut direction) = self.at_start();
            gap *= if value > best { GAP_GROWTH } else { GAP_SHRINKAGE };
            if value > best {
                best = value;
                multipliers.copy_from_slice(&trial);
                (budget.report)(best.ceil() as u32, to_beat);
            }
            for (index, direction) in direction.iter_mut().enumerate() {
                if trial[index] <= self.lower_limit(index) {
                    *direction = direction.max(0.0);
                }
            }
            let squared_norm: f64 = direction.iter().map(|slope| slope * slope).sum();
            if squared_norm < 0.01 || best.ceil() >= to_beat.into() {
                break;
            }
            // Polyak's step: as far as it would take to reach the target if the slope held.
            let target = Cost::min(best * (1.0 + gap), to_beat.into());
            let step = (target - value) / squared_norm;
            trial.iter_mut().zip(&direction).for_each(|(value, slope)| *value += step * slope);
        }
        self.set_multipliers(multipliers);
        Ok(best)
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
    }

    /// Only a key that every route picks up may have a negative fee.
    fn lower_limit(&self, index: usize) -> Cost {
        if index < LETTERS && self.legs.needed.has(index) { -UPPER_LIMIT } else { 0.0 }
    }

    /// The cost of the cheapest relaxed route, and a subgradient of it in the multipliers.
    fn at_start(&self) -> (Cost, Vec<f64>) {
        let (graph, legs) = (self.graph, self.legs);
        let via = |key: usize| {
            (legs.from_start[key] + self.ng_routes.rest(Keys::empty(), key), Some(key))
        };
        let direct = legs.needed.is_empty().then(|| (self.last_leg.cost(graph.start), None));
        let routes = direct.into_iter().chain(legs.next_keys(Keys::empty()).map(via));
        let (cost, first) = routes.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a way out");

        let (mut pickups, mut last_place) = ([0.0; LETTERS], graph.start);
        for key in first.into_iter().flat_map(|first| self.ng_routes.cheapest_from(first)) {
            pickups[key] += 1.0;
            last_place = self.last_leg.nearest(&legs.places[key]).unwrap_or(last_place);
        }
        let by_fee = (0..LETTERS).map(|key| pickups[key] - f64::from(legs.keys.has(key)));
        let by_toll = graph.locks.iter().map(|&lock| -total(&pickups, lock));
        let mut subgradient: Vec<_> = by_fee.chain(by_toll).collect();
        for node in self.last_leg.path_from(last_place) {
            subgradient[LETTERS + node] += graph.locks[node].len() as f64;
        }
        (cost - total(&self.fees, legs.keys), subgradient)
    }
}

/// The bound, worked out for one set of keys.
pub struct Query<'a> {
    pub graph: &'a Graph,
    pub legs: &'a Legs,
    pub held: Keys,
    /// The moves of the best route so far.
    pub to_beat: u32,
    /// The moves that are left at least, on picking up each key next.
    pub rest: [Cost; LETTERS],
}

impl<'a> Query<'a> {
    /// What is left at least for a walker with `held`: the higher of the two bounds.
    pub fn new(bound: &'a Bound, held: Keys, to_beat: u32) -> Self {
        let legs = bound.legs;
        let refund = total(&bound.tolls, held) + total(&bound.fees, legs.keys - held);
        let missing = legs.needed - held;
        let tree = held_karp(legs, &bound.fees, missing);
        let mut rest = [Cost::INFINITY; LETTERS];
        for key in legs.next_keys(held) {
            let firsts = missing.letters().map(|first| legs.from_key[key][first] + tree[first]);
            let floor = if missing.has(key) { Some(tree[key]) } else { firsts.reduce(cheaper) };
            let floor = floor.unwrap_or(0.0).max(legs.to_exit[key]);
            rest[key] = (bound.ng_routes.rest(held, key) - refund).max(floor);
        }
        Self { graph: bound.graph, legs, held, to_beat, rest }
    }

    /// Whether the walker has the keys of `node`'s doors.
    pub fn may_enter(&self, node: NodeId) -> bool {
        self.held.contains(self.graph.locks[node])
    }

    /// Whether a leg ends at `node`.
    pub fn ends_at(&self, node: NodeId) -> bool {
        node == self.graph.exit || !self.held.contains(self.graph.keys[node])
    }
}
