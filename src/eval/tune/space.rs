//! The values that a study may try.

use std::ops::RangeInclusive;

use crate::maze::pilot::{ParamSpec, Params, PilotKind};
use crate::text::excerpt;

/// One parameter, and the part of its range that is open to the search.
#[derive(Clone)]
pub struct Axis {
    pub spec: &'static ParamSpec,
    pub range: RangeInclusive<f64>,
}

impl Axis {
    /// Reads `NAME=VALUE`.
    pub fn parse_fixed(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        Self::between(name, value, value)
    }

    /// Reads `NAME=LOW..HIGH`.
    pub fn parse_range(text: &str) -> Result<Self, String> {
        let parts =
            text.split_once('=').and_then(|(name, ends)| Some((name, ends.split_once("..")?)));
        let (name, (low, high)) = parts.ok_or("expected NAME=LOW..HIGH")?;
        Self::between(name, low, high)
    }

    fn between(name: &str, low: &str, high: &str) -> Result<Self, String> {
        let spec = ParamSpec::named(name.trim())?;
        let value = |text: &str| spec.check(text.trim().parse().ok(), &excerpt(text.trim()));
        match (value(low)?, value(high)?) {
            (low, high) if low > high => Err(format!("write the lower end first: {high}..{low}")),
            (low, high) => Ok(Self { spec, range: low..=high }),
        }
    }

    pub fn is_free(&self) -> bool {
        self.span() > 0.0
    }

    pub fn span(&self) -> f64 {
        self.range.end() - self.range.start()
    }

    /// `params`, with this parameter as near to `value` as the range and a tidy file allow.
    pub fn moved(&self, mut params: Params, value: f64) -> Params {
        let is_tiny = *self.spec.range.end() < 0.1;
        let per_unit = if self.spec.is_whole {
            1.0
        } else if is_tiny {
            1000.0
        } else {
            100.0
        };
        // Adding zero turns -0 into 0.
        (self.spec.set)(&mut params, Some(self.clamp((value * per_unit).round() / per_unit + 0.0)));
        params
    }

    fn clamp(&self, value: f64) -> f64 {
        value.clamp(*self.range.start(), *self.range.end())
    }
}

/// An axis for each of one pilot's parameters.
pub struct Space(Vec<Axis>);

impl Space {
    /// Every parameter's whole range, but for those that are `narrowed`.
    pub fn new(pilot: PilotKind, narrowed: &[Axis]) -> Result<Self, String> {
        if let Some(Axis { spec, .. }) = narrowed.iter().find(|axis| axis.spec.pilot != pilot) {
            return Err(format!(
                "`{}` belongs to the other pilot: choose it with --pilot",
                spec.name
            ));
        }
        let axis = |spec: &'static ParamSpec| match &Vec::from_iter(
            narrowed.iter().filter(|axis| axis.spec.name == spec.name),
        )[..]
        {
            [] => Ok(Axis { spec, range: spec.range.clone() }),
            [axis] => Ok(Axis::clone(axis)),
            _ => Err(format!("`{}` is fixed or given a range more than once", spec.name)),
        };
        let space = Self(ParamSpec::of(pilot).map(axis).collect::<Result<_, _>>()?);
        if space.free().next().is_none() {
            Err("every parameter is fixed, which leaves nothing to tune".to_owned())
        } else if !space.nearest(Params::PUBLISHED).is_consistent() {
            Err("these ranges make `random_turn_min` exceed `random_turn_max`".to_owned())
        } else {
            Ok(space)
        }
    }

    pub fn axes(&self) -> &[Axis] {
        &self.0
    }

    pub fn free(&self) -> impl Iterator<Item = &Axis> {
        self.0.iter().filter(|axis| axis.is_free())
    }

    /// The parameters in this space that are nearest to `params`.
    pub fn nearest(&self, params: Params) -> Params {
        let clamped = |mut params: Params| {
            for axis @ Axis { spec, .. } in &self.0 {
                let narrowed_start = (axis.range != spec.range).then(|| *axis.range.start());
                let value = (spec.get)(&params).or(narrowed_start).map(|value| axis.clamp(value));
                (spec.set)(&mut params, value);
            }
            params
        };
        // Where the two ends of the random turn cross, whichever has room gives way.
        let p = clamped(params);
        let p = clamped(Params { random_turn_max: p.random_turn_max.max(p.random_turn_min), ..p });
        clamped(Params { random_turn_min: p.random_turn_min.min(p.random_turn_max), ..p })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn space(ranges: &[&str]) -> Result<Space, String> {
        let axes: Result<Vec<_>, _> = ranges.iter().map(|text| Axis::parse_range(text)).collect();
        Space::new(PilotKind::Drunk, &axes?)
    }

    #[test]
    fn a_start_outside_the_ranges_moves_to_their_edge() {
        let space = space(&[" nudge = 2 .. 3", "horizon_bias=-2..-0.5", "random_turn_min=4..6"]);
        let moved = "nudge = 2\nhorizon_bias = -0.5\nrandom_turn_min = 4\nrandom_turn_max = 4";
        let expected = Params::PUBLISHED.with_toml(moved).unwrap();
        assert_eq!(space.unwrap().nearest(Params::PUBLISHED), expected);
    }

    #[test]
    fn a_refusal_says_what_is_allowed() {
        for (ranges, words) in [
            (&["nudge=1..9"][..], "`nudge` is 9, but must be a whole number from 1 to 4"),
            (&["dead_band=nan..0.5"], "must be a number from 0 to 0.9"),
            (&["nuge=1..2"], "unknown parameter `nuge`; the parameters are presses_per_cell,"),
            (&["caution=1..2"], "`caution` belongs to the other pilot"),
            (&["nudge=3..1"], "lower end first: 1..3"),
            (&["nudge=3"], "expected NAME=LOW..HIGH"),
            (&["nudge=1..2", "nudge=2..3"], "more than once"),
            (&["random_turn_min=5..6", "random_turn_max=1..4"], "exceed"),
        ] {
            let refusal = space(ranges).err().unwrap();
            assert!(refusal.contains(words), "{refusal}");
        }
    }
}
