//! Two relaxations of the tours of the keys. The cheapest tour of either is a lower bound.

use std::array::from_fn;
use std::iter::successors;

use super::dijkstra::{Cost, cheaper};
use super::legs::Legs;
use crate::reaper::puzzle::{Keys, LETTERS, Letter};

/// The key being picked up, in the high bits, and which of its neighbours are held, in the low.
type NgState = usize;

/// The ng-route relaxation, solved by dynamic programming.
///
/// An exact state has every key held, one of 2²⁶ sets. An ng-route knows how many keys it has
/// picked up, but remembers only those near the last one, so it may pick one up twice. Every real
/// tour is an ng-route.
pub struct NgRoutes<'a> {
    legs: &'a Legs,
    /// How many neighbours a key may have.
    memory: usize,
    neighbours: [Vec<Letter>; LETTERS],
    /// For each state, those that may come next and the cost of the leg to each.
    arcs: Vec<Vec<(NgState, Cost)>>,
    /// By the number of keys held on arrival and by state: the cost from there to the exit.
    rest: Vec<Vec<Cost>>,
    /// The cost of the last leg, from each key.
    to_exit: [Cost; LETTERS],
}

impl<'a> NgRoutes<'a> {
    /// The most that tours with this much `memory` take.
    pub fn bytes(legs: &Legs, memory: usize) -> usize {
        (LETTERS << memory) * (legs.keys.len() + 2) * size_of::<(NgState, Cost, Cost)>()
    }

    pub fn new(legs: &'a Legs, memory: usize) -> Self {
        let mut tours = Self {
            legs,
            memory,
            neighbours: from_fn(|key| nearest(legs, key, memory)),
            arcs: Vec::new(),
            rest: vec![vec![Cost::INFINITY; LETTERS << memory]; legs.keys.len() + 1],
            to_exit: [Cost::INFINITY; LETTERS],
        };
        tours.arcs = (0..LETTERS << memory).map(|state| tours.arcs_from(state)).collect();
        tours
    }

    /// Works out every tour, given what picking up each key earns and what each last leg costs.
    pub fn solve(&mut self, prizes: &[Cost; LETTERS], to_exit: [Cost; LETTERS]) {
        self.to_exit = to_exit;
        let legs = self.legs;
        for count in (0..legs.keys.len()).rev() {
            for key in legs.keys.letters().filter(|&key| legs.may_come_after(count, key)) {
                let leave = self.cost_of_leaving(count, key);
                for state in (key << self.memory..).take(1 << self.neighbours[key].len()) {
                    let onward = self.onward(count, state).map(|(_, cost)| cost);
                    self.rest[count][state] = onward.fold(leave, cheaper) - prizes[key];
                }
            }
        }
    }

    /// The cost, less prizes, from picking up `key` on top of `held` to the exit.
    pub fn rest(&self, held: Keys, key: Letter) -> Cost {
        self.rest[held.len()][self.state(held, key)]
    }

    /// The keys of the cheapest tour that begins with `first`, in order.
    pub fn cheapest_from(&self, first: Letter) -> impl Iterator<Item = Letter> {
        let next = |&(count, state): &(usize, NgState)| {
            let (next, cost) = self.onward(count, state).min_by(|a, b| a.1.total_cmp(&b.1))?;
            (cost < self.cost_of_leaving(count, state >> self.memory)).then_some((count + 1, next))
        };
        let states = successors(Some((0, self.state(Keys::empty(), first))), next);
        states.map(|(_, state)| state >> self.memory)
    }

    fn state(&self, held: Keys, key: Letter) -> NgState {
        let neighbours = self.neighbours[key].iter().rev();
        key << self.memory
            | neighbours.fold(0, |bits, &near| bits << 1 | usize::from(held.has(near)))
    }

    fn arcs_from(&self, state: NgState) -> Vec<(NgState, Cost)> {
        let (legs, key) = (self.legs, state >> self.memory);
        let bits = self.neighbours[key].iter().enumerate().filter(|(bit, _)| state >> bit & 1 == 1);
        let remembered = bits.map(|(_, &near)| near).chain([key]);
        let held: Keys = remembered.map(|key| Keys::only(key) | legs.before[key]).collect();
        let next_keys = (legs.keys - held).letters().filter(|&next| legs.may_follow(key, next));
        next_keys.map(|next| (self.state(held, next), legs.from_key[key][next])).collect()
    }

    fn onward(&self, count: usize, state: NgState) -> impl Iterator<Item = (NgState, Cost)> {
        let rest = &self.rest[count + 1];
        self.arcs[state].iter().map(|&(next, leg)| (next, leg + rest[next]))
    }

    fn cost_of_leaving(&self, count: usize, key: Letter) -> Cost {
        if self.legs.may_be_last(count, key) { self.to_exit[key] } else { Cost::INFINITY }
    }
}

/// The `count` keys nearest to `key`, leaving out those whose order with it is known anyway.
fn nearest(legs: &Legs, key: Letter, count: usize) -> Vec<Letter> {
    let unordered = legs.keys - legs.before[key] - legs.after[key] - Keys::only(key);
    let mut others: Vec<_> = unordered.letters().collect();
    others.sort_by(|&a, &b| legs.from_key[key][a].total_cmp(&legs.from_key[key][b]));
    others.truncate(count);
    others
}

/// Held and Karp's bound on going from one of the `missing` keys, past the others, and out. It
/// comes from their lightest spanning tree.
///
/// An ng-route may pass over a far key and visit a near one twice. A tree cannot. Without it,
/// puzzles with many keys to choose among take up to 1.8 times as long.
pub fn held_karp(legs: &Legs, fees: &[Cost; LETTERS], missing: Keys) -> [Cost; LETTERS] {
    // A leg pays these at each end. A route has two ends at each key, so any values will do, and
    // the fees that even out the ng-routes' visits also even out the tree's branches.
    let penalties = fees.map(|fee| fee / 2.0);
    let leg = |a: Letter, b: Letter| cheaper(legs.from_key[a][b], legs.from_key[b][a]);
    let tree = lightest_tree(missing, |a, b| leg(a, b) + penalties[a] + penalties[b]);
    let last_legs = missing.letters().map(|key| legs.to_exit[key] + penalties[key]);
    let shared = tree + last_legs.fold(Cost::INFINITY, cheaper) - total(fees, missing);
    penalties.map(|penalty| shared + penalty)
}

/// The sum of the `amounts` that belong to `keys`.
pub fn total(amounts: &[Cost; LETTERS], keys: Keys) -> Cost {
    keys.letters().map(|key| amounts[key]).sum()
}

/// Prim's algorithm.
fn lightest_tree(keys: Keys, between: impl Fn(Letter, Letter) -> Cost) -> Cost {
    let Some(mut newest) = keys.letters().next() else { return 0.0 };
    let (mut outside, mut link, mut weight) = (keys, [Cost::INFINITY; LETTERS], 0.0);
    for _ in 1..keys.len() {
        outside -= Keys::only(newest);
        let (joined, mut lightest) = (newest, Cost::INFINITY);
        for key in outside.letters() {
            link[key] = cheaper(link[key], between(joined, key));
            if link[key] <= lightest {
                (newest, lightest) = (key, link[key]);
            }
        }
        weight += lightest;
    }
    weight
}
