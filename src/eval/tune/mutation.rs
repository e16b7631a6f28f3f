//! Makes challengers: the incumbent, with a parameter or a few changed.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use super::space::{Axis, Space};
use crate::maze::pilot::Params;
use crate::rng::{Rng, seeded_rng};

/// The chance of changing yet another parameter. Some changes only pay together.
const CHANCE_OF_MORE: f64 = 0.4;
/// The typical step of a parameter that is not whole, as a share of its range.
const STEP_SIZE: f64 = 0.3;
/// A change in cost below this share shows that a parameter hardly matters here.
const NO_EFFECT: f64 = 0.005;

pub struct Mutation<'a> {
    space: &'a Space,
    /// Each free parameter, and how readily it is picked.
    odds: Vec<(&'a Axis, f64)>,
    rng: Rng,
}

impl<'a> Mutation<'a> {
    pub fn new(space: &'a Space, seed: u64) -> Self {
        let odds = space.free().map(|axis| (axis, 1.0)).collect();
        Self { space, odds, rng: seeded_rng(seed, "breeder") }
    }

    pub fn mutate(&mut self, mut params: Params) -> Params {
        loop {
            let picked = self.odds.choose_weighted(&mut self.rng, |&(_, odds)| odds);
            let axis = picked.expect("a space has a free parameter").0;
            let normal: f64 = self.rng.sample(StandardNormal);
            let step = match axis.spec.is_whole {
                true => normal.signum() * (normal.abs() * (axis.span() / 12.0).max(1.0)).ceil(),
                false => normal * STEP_SIZE * axis.span(),
            };
            // From the edge of a range, only one way leads anywhere.
            let here = (axis.spec.get)(&params).unwrap_or(*axis.range.start());
            let moved = axis.moved(params, here + step);
            params = if moved == params { axis.moved(params, here - step) } else { moved };
            if !self.rng.random_bool(CHANCE_OF_MORE) {
                return self.space.nearest(params);
            }
        }
    }

    /// Shifts the odds towards parameters that have paid, and away from those that do nothing.
    /// `change` is the child's cost over its parent's, less one.
    pub fn learn(&mut self, parent: Params, child: Params, change: f64) {
        let factor = match change {
            _ if change.abs() < NO_EFFECT => 0.4,
            ..0.0 => 2.0,
            _ => 0.8,
        };
        for (Axis { spec, .. }, odds) in &mut self.odds {
            if (spec.get)(&parent) != (spec.get)(&child) {
                *odds = (*odds * factor).clamp(0.1, 2.0);
            }
        }
    }

    /// `base`, with the changes that led from `parent` to `child`.
    pub fn cross(&self, mut base: Params, parent: Params, child: Params) -> Params {
        for Axis { spec, .. } in self.space.free() {
            if (spec.get)(&parent) != (spec.get)(&child) {
                (spec.set)(&mut base, (spec.get)(&child));
            }
        }
        self.space.nearest(base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mutant_keeps_to_its_ranges_and_can_be_saved() {
        let narrowed = [Axis::parse_fixed("nudge=2"), Axis::parse_range("dead_band=0.105..0.2")];
        let space = Space::new(crate::maze::pilot::PilotKind::Drunk, &narrowed.map(Result::unwrap))
            .unwrap();
        let (mut mutation, mut params) =
            (Mutation::new(&space, 1), space.nearest(Params::PUBLISHED));
        for _ in 0..2000 {
            params = mutation.mutate(params);
            assert!(params.nudge == 2 && (0.105..=0.2).contains(&params.dead_band), "{params:?}");
            assert_eq!(Params::PUBLISHED.with_toml(&params.to_toml()), Ok(params));
        }
    }
}
