//! A second bound, from a spanning tree of the needed keys that are still missing (Held and Karp).
//!
//! An ng-route may pass over a far key and visit a near one twice. A tree cannot.

use std::array::from_fn;

use super::{Cost, Legs, cheaper};
use crate::reaper::keys::{Keys, LETTERS, Letter};

pub struct HeldKarp {
    /// Added to a leg at each of its ends. A route has two at each key, so any values will do.
    penalties: [Cost; LETTERS],
    between: [[Cost; LETTERS]; LETTERS],
    to_exit: [Cost; LETTERS],
}

impl HeldKarp {
    /// The `fees` that even out the ng-routes' visits also even out the tree's branches.
    pub fn new(legs: &Legs, fees: &[Cost; LETTERS]) -> Self {
        let penalties = fees.map(|fee| fee / 2.0);
        let leg = |a: Letter, b: Letter| legs.from_key[a][b];
        let between =
            from_fn(|a| from_fn(|b| leg(a, b).min(leg(b, a)) + penalties[a] + penalties[b]));
        let to_exit = from_fn(|key| legs.to_exit[key] + penalties[key]);
        Self { penalties, between, to_exit }
    }

    /// The least that it costs to go on from one of the `missing` keys, past the others, and out.
    pub fn through(&self, missing: Keys) -> impl Fn(Letter) -> Cost {
        let last_leg = missing.letters().map(|key| self.to_exit[key]).fold(Cost::INFINITY, cheaper);
        let refund: Cost = missing.letters().map(|key| 2.0 * self.penalties[key]).sum();
        let shared = self.lightest_tree(missing) + last_leg - refund;
        move |first| shared + self.penalties[first]
    }

    /// Prim's algorithm.
    fn lightest_tree(&self, keys: Keys) -> Cost {
        let Some(mut newest) = keys.first() else { return 0.0 };
        let (mut outside, mut link, mut weight) = (keys, [Cost::INFINITY; LETTERS], 0.0);
        for _ in 1..keys.len() {
            outside = outside - Keys::only(newest);
            let (row, mut lightest) = (&self.between[newest], Cost::INFINITY);
            for key in outside.letters() {
                link[key] = cheaper(link[key], row[key]);
                if link[key] <= lightest {
                    (newest, lightest) = (key, link[key]);
                }
            }
            weight += lightest;
        }
        weight
    }
}
