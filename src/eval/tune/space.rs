//! The values that a study may try, and how a challenger is drawn from them.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use crate::maze::pilot::{Assignment, ParamSpec, Params, PilotKind};
use crate::rng::{Rng, seeded_rng};
use crate::text::excerpt;

/// The chance of changing yet another parameter. Some changes only pay together.
const CHANCE_OF_MORE: f64 = 0.4;
/// The typical step of a parameter that is not whole, as a share of its range.
const STEP_SIZE: f64 = 0.3;
/// A change in cost below this share shows that a parameter hardly matters here.
const NO_EFFECT: f64 = 0.005;

/// One parameter, and the part of its range that is open to the search.
///
/// One that may be left to the bot is a price. It spans powers of ten, and so moves by factors.
#[derive(Clone)]
pub struct Axis {
    pub(super) spec: &'static ParamSpec,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Axis {
    fn whole(spec: &'static ParamSpec) -> Self {
        Self { spec, low: *spec.range.start(), high: *spec.range.end() }
    }

    /// Reads `NAME=LOW..HIGH`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts =
            text.split_once('=').and_then(|(name, ends)| Some((name, ends.split_once("..")?)));
        let (name, (low, high)) = parts.ok_or("expected NAME=LOW..HIGH")?;
        let spec = ParamSpec::named(name.trim())?;
        let value = |text: &str| spec.check(text.trim().parse().ok(), &excerpt(text.trim()));
        match (value(low)?, value(high)?) {
            (low, high) if low > high => Err(format!("write the lower end first: {high}..{low}")),
            (low, high) => Ok(Self { spec, low, high }),
        }
    }

    /// The best value's neighbours if it is a small count, or else values from all over the range.
    pub(super) fn samples(&self, best: Params) -> Vec<Option<f64>> {
        let Self { low, high, .. } = *self;
        let here = self.value_in(&best);
        let value = |index: f64| match self.spec {
            ParamSpec { is_optional: true, .. } => low * libm::pow(high / low, index / 4.0),
            ParamSpec { is_whole: true, .. } if high - low < 20.0 => here + index - 2.0,
            _ => low + (high - low) * index / 4.0,
        };
        let mut values = [0.0, 1.0, 2.0, 3.0, 4.0].map(|it| Some(self.tidy(value(it)))).to_vec();
        values.push((self.spec.get)(&best));
        values.sort_by(|a, b| a.partial_cmp(b).expect("no value is NaN"));
        values.dedup();
        values
    }

    pub(super) fn with(&self, mut params: Params, value: Option<f64>) -> Params {
        (self.spec.set)(&mut params, value);
        params
    }

    /// `params`, moved along this axis by `normal` typical steps.
    fn stepped(&self, params: Params, normal: f64) -> Params {
        let (here, span) = (self.value_in(&params), self.high - self.low);
        let value = if self.spec.is_optional {
            here * libm::pow(self.high / self.low, normal * STEP_SIZE)
        } else if self.spec.is_whole {
            here + normal.signum() * (normal.abs() * (span / 12.0).max(1.0)).ceil()
        } else {
            here + normal * STEP_SIZE * span
        };
        self.with(params, Some(self.tidy(value)))
    }

    /// A price that is left to the bot counts as the middle of its range.
    fn value_in(&self, params: &Params) -> f64 {
        (self.spec.get)(params).unwrap_or(self.middle())
    }

    fn middle(&self) -> f64 {
        let Self { low, high, .. } = *self;
        self.tidy(if self.spec.is_optional { (low * high).sqrt() } else { (low + high) / 2.0 })
    }

    /// The nearest value in the range that looks well in a file.
    fn tidy(&self, value: f64) -> f64 {
        let per_unit = match *self.spec.range.end() {
            _ if self.spec.is_whole || self.spec.is_optional => 1.0,
            ..0.1 => 1000.0,
            _ => 100.0,
        };
        // Adding zero turns -0 into 0.
        ((value * per_unit).round() / per_unit + 0.0).clamp(self.low, self.high)
    }
}

/// One pilot's parameters: each is either fixed or has an axis.
pub struct Space {
    fixed: Vec<Assignment>,
    pub(super) axes: Vec<Axis>,
}

impl Space {
    /// Every parameter's whole range, but for those that are `fixed` or `narrowed`.
    pub fn new(pilot: PilotKind, fixed: &[Assignment], narrowed: &[Axis]) -> Result<Self, String> {
        let mut axes: Vec<_> = ParamSpec::of(pilot).map(Axis::whole).collect();
        for spec in fixed.iter().map(|it| it.spec).chain(narrowed.iter().map(|it| it.spec)) {
            let name = spec.name;
            if spec.pilot != pilot {
                return Err(format!("`{name}` belongs to the other pilot: choose it with --pilot"));
            }
            let place = axes.iter().position(|axis| axis.spec.name == name);
            axes.remove(place.ok_or(format!("`{name}` is fixed or given a range more than once"))?);
        }
        axes.extend_from_slice(narrowed);
        let space = Self { fixed: fixed.to_vec(), axes };
        if space.axes.is_empty() {
            Err("every parameter is fixed, which leaves nothing to tune".to_owned())
        } else if !space.nearest(Params::PUBLISHED).is_consistent() {
            Err("these ranges make `random_turn_min` exceed `random_turn_max`".to_owned())
        } else {
            Ok(space)
        }
    }

    /// The parameters in this space that are nearest to `params`.
    pub fn nearest(&self, params: Params) -> Params {
        // Where the two ends of the random turn cross, whichever has room gives way.
        let mut params = self.clamp(params);
        params.random_turn_max = params.random_turn_max.max(params.random_turn_min);
        params = self.clamp(params);
        params.random_turn_min = params.random_turn_min.min(params.random_turn_max);
        self.clamp(params)
    }

    /// `base`, with the changes that led from `parent` to `child`.
    pub(super) fn cross(&self, mut base: Params, parent: Params, child: Params) -> Params {
        for Assignment { spec, value } in child.changes_from(&parent) {
            if self.axes.iter().any(|axis| axis.spec.name == spec.name) {
                (spec.set)(&mut base, value);
            }
        }
        self.nearest(base)
    }

    fn clamp(&self, mut params: Params) -> Params {
        for Assignment { spec, value } in &self.fixed {
            (spec.set)(&mut params, *value);
        }
        // A price stays with the bot unless its range is narrowed.
        for axis in self.axes.iter().filter(|axis| axis.spec.range != (axis.low..=axis.high)) {
            params = axis.with(params, Some(axis.value_in(&params).clamp(axis.low, axis.high)));
        }
        params
    }
}

/// Makes challengers: the incumbent, with a parameter or a few changed.
///
/// First it tries the middle of each axis in turn. A start often lies at the edge of a range, where
/// small steps show nothing: `realign_above` saves 9% at 0.5, and nothing at 0.8. Then it draws
/// random steps.
pub(super) struct Mutation<'a> {
    space: &'a Space,
    /// Each axis, and how readily it is picked.
    odds: Vec<(&'a Axis, f64)>,
    /// The axes whose middle is yet to be tried, the next one last.
    unscreened: Vec<&'a Axis>,
    rng: Rng,
}

impl<'a> Mutation<'a> {
    pub fn new(space: &'a Space, seed: u64) -> Self {
        let odds = space.axes.iter().map(|axis| (axis, 1.0)).collect();
        // Counts come after the alignment, since longer moves pay only once it is good.
        let mut unscreened: Vec<_> = space.axes.iter().rev().collect();
        unscreened.sort_by_key(|axis| !axis.spec.is_whole);
        Self { space, odds, unscreened, rng: seeded_rng(seed, "breeder") }
    }

    pub fn mutate(&mut self, mut params: Params) -> Params {
        if let Some(axis) = self.unscreened.pop() {
            return self.space.nearest(axis.with(params, Some(axis.middle())));
        }
        loop {
            let picked = self.odds.choose_weighted(&mut self.rng, |&(_, odds)| odds);
            let (axis, _) = picked.expect("a space has an axis");
            let normal: f64 = self.rng.sample(StandardNormal);
            // From the edge of a range, only one way leads anywhere.
            let moved = axis.stepped(params, normal);
            params = if moved == params { axis.stepped(params, -normal) } else { moved };
            if !self.rng.random_bool(CHANCE_OF_MORE) {
                return self.space.nearest(params);
            }
        }
    }

    /// Shifts the odds towards parameters that have paid, and away from those that do nothing.
    /// `change` is the child's extra cost, as a share of its parent's.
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
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A text with `..` is a range, and any other fixes its parameter.
    pub fn space(pilot: PilotKind, texts: &[&str]) -> Result<Space, String> {
        let (ranges, fixed): (Vec<&str>, Vec<&str>) =
            texts.iter().partition(|it| it.contains(".."));
        let fixed: Vec<_> = fixed.into_iter().map(str::parse).collect::<Result<_, _>>()?;
        let ranges: Vec<_> = ranges.into_iter().map(Axis::parse).collect::<Result<_, _>>()?;
        Space::new(pilot, &fixed, &ranges)
    }

    #[test]
    fn a_start_outside_the_ranges_moves_to_their_edge() {
        let ranges = [" nudge = 2 .. 3", "horizon_bias=-2..-0.5", "random_turn_min=4..6"];
        let moved = "nudge = 2\nhorizon_bias = -0.5\nrandom_turn_min = 4\nrandom_turn_max = 4";
        let nearest = space(PilotKind::Drunk, &ranges).unwrap().nearest(Params::PUBLISHED);
        assert_eq!(Ok(nearest), Params::PUBLISHED.with_toml(moved));
    }

    #[test]
    fn a_price_is_left_to_the_bot_unless_the_user_says_otherwise() {
        let price = |texts: &[&str], keys_per_wait| {
            let start = Params { keys_per_wait, ..Params::default() };
            space(PilotKind::Reckon, texts).unwrap().nearest(start).keys_per_wait
        };
        assert_eq!(price(&[], None), None);
        assert_eq!(price(&["keys_per_wait=4..64"], None), Some(16.0));
        assert_eq!(price(&["keys_per_wait=auto"], Some(57.0)), None);
    }

    #[test]
    fn a_refusal_says_what_is_allowed() {
        for (ranges, words) in [
            (&["nudge=1..9"][..], "`nudge` is 9, but must be a whole number from 1 to 4"),
            (&["dead_band=nan..0.5"], "must be a number from 0 to 0.9"),
            (&["nuge=1..2"], "unknown parameter `nuge`; the parameters are presses_per_cell,"),
            (&["caution=1..2"], "`caution` belongs to the other pilot"),
            (&["nudge=3..1"], "lower end first: 1..3"),
            (&["nudge..3"], "expected NAME=LOW..HIGH"),
            (&["nudge=1", "nudge=2..3"], "more than once"),
            (&["random_turn_min=5..6", "random_turn_max=1..4"], "exceed"),
        ] {
            let refusal = space(PilotKind::Drunk, ranges).err().unwrap();
            assert!(refusal.contains(words), "{refusal}");
        }
    }

    #[test]
    fn the_middle_of_each_range_comes_first_and_counts_come_last() {
        let space =
            space(PilotKind::Drunk, &["horizon_bias=1", "rows_from=0", "rows_to=1"]).unwrap();
        let mut mutation = Mutation::new(&space, 0);
        for middle in ["dead_band=0.45", "realign_above=0.5", "presses_per_cell=7"] {
            let start = space.nearest(Params::PUBLISHED);
            assert_eq!(Ok(mutation.mutate(start)), start.with(&[middle.parse().unwrap()]));
        }
    }

    #[test]
    fn every_mutant_keeps_to_its_ranges_and_can_be_saved() {
        let drunk = space(PilotKind::Drunk, &["nudge=2", "dead_band=0.105..0.2"]).unwrap();
        let reckon = space(PilotKind::Reckon, &[]).unwrap();
        let (mut drunk, mut reckon) = (Mutation::new(&drunk, 1), Mutation::new(&reckon, 1));
        let mut params = Params::PUBLISHED;
        for _ in 0..500 {
            params = reckon.mutate(drunk.mutate(params));
            assert!(params.nudge == 2 && (0.105..=0.2).contains(&params.dead_band), "{params:?}");
            assert_eq!(Params::PUBLISHED.with_toml(&params.to_toml(None)), Ok(params));
        }
    }
}
