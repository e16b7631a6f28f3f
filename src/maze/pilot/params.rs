//! The pilots' parameters: their names, meanings and ranges, each stated once.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::PilotKind;
use crate::maze::perception::RowWeights;
use crate::text::excerpt;

/// One parameter, described so that files, help and the tuner can treat them all alike.
pub struct ParamSpec {
    pub name: &'static str,
    pub pilot: PilotKind,
    /// With its unit.
    pub meaning: &'static str,
    pub range: RangeInclusive<f64>,
    pub is_whole: bool,
    pub get: fn(&Params) -> f64,
    pub set: fn(&mut Params, f64),
}

impl ParamSpec {
    /// The parameters that belong to `pilot`.
    pub fn of(pilot: PilotKind) -> impl Iterator<Item = &'static Self> + Clone {
        PARAM_SPECS.iter().filter(move |spec| spec.pilot == pilot)
    }

    /// The parameter called `name`, or a refusal that lists them all.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        PARAM_SPECS.iter().find(|spec| spec.name == name).ok_or_else(|| {
            let names = Vec::from_iter(PARAM_SPECS.iter().map(|spec| spec.name)).join(", ");
            format!("unknown parameter `{}`; the parameters are {names}", excerpt(name))
        })
    }

    /// The `number` that a user wrote as `written`, or a refusal that says what is allowed.
    pub fn check(&self, number: Option<f64>, written: &str) -> Result<f64, String> {
        let refusal = || format!("`{}` is {written}, but must be {}", self.name, self.allowed());
        number.filter(|&number| self.allows(number)).ok_or_else(refusal)
    }

    fn allows(&self, number: f64) -> bool {
        self.range.contains(&number) && (!self.is_whole || number.fract() == 0.0)
    }

    /// What is allowed, in words.
    pub fn allowed(&self) -> String {
        let kind = if self.is_whole { "a whole number" } else { "a number" };
        format!("{kind} from {} to {}", self.range.start(), self.range.end())
    }
}

macro_rules! params {
    ($($pilot:ident {
        $(#[doc = $meaning:literal] $name:ident: $type:ty = $published:literal, $range:expr;)*
    })*) => {
        /// The pilots' parameters. Change them with [`Params::with_toml`].
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "Unchecked")]
        pub struct Params {
            $($(pub $name: $type,)*)*
        }

        /// Parameters as a recording or a journal states them: perhaps only one pilot's.
        #[derive(Deserialize)]
        struct Unchecked {
            $($($name: Option<$type>,)*)*
        }

        impl TryFrom<Unchecked> for Params {
            type Error = String;

            fn try_from(stated: Unchecked) -> Result<Self, String> {
                let params = Self { $($($name: stated.$name.unwrap_or($published),)*)* };
                match PARAM_SPECS.iter().find(|spec| !spec.allows((spec.get)(&params))) {
                    Some(spec) => Err(format!("`{}` must be {}", spec.name, spec.allowed())),
                    None => Ok(params),
                }
            }
        }

        impl Params {
            /// The settings of the published bot, and the defaults of the pilot that it lacks.
            pub const PUBLISHED: Self = Self { $($($name: $published,)*)* };
        }

        pub static PARAM_SPECS: &[ParamSpec] = &[$($(ParamSpec {
            name: stringify!($name),
            pilot: PilotKind::$pilot,
            meaning: $meaning.trim_ascii(),
            range: *$range.start() as f64..=*$range.end() as f64,
            is_whole: 0.5 as $type == 0 as $type,
            get: |params| params.$name as f64,
            set: |params, value| params.$name = value as $type,
        },)*)*];
    };
}

params! {
    Drunk {
        /// Presses of `w` that are taken to cross one cell.
        presses_per_cell: i32 = 4, 1..=12;
        /// Presses of `a` or `d` that are taken to make a quarter turn.
        presses_per_turn: i32 = 6, 1..=16;
        /// Presses of `a` or `d` in one alignment.
        nudge: i32 = 1, 1..=4;
        /// After a missed cell, a view that leans no more than this counts as straight.
        dead_band: f64 = 0.0, 0.0..=0.9;
        /// After a good move, align if the view leans more than this; 1 is never.
        realign_above: f64 = 1.0, 0.0..=1.0;
        /// The first row counted, as a share of the screen's height.
        rows_from: f64 = 0.0, 0.0..=0.45;
        /// The last row counted, as a share of the screen's height.
        rows_to: f64 = 1.0, 0.5..=1.0;
        /// Above 0, rows near the horizon count more; below 0, rows near the edge do.
        horizon_bias: f64 = 0.0, -4.0..=4.0;
        /// Misses in a row that make the pilot very drunk.
        misses_before_very_drunk: i32 = 10, 1..=50;
        /// The fewest presses in a very drunk turn.
        random_turn_min: i32 = 1, 1..=6;
        /// The most presses in a very drunk turn; never fewer than the fewest.
        random_turn_max: i32 = 2, 1..=12;
    }
    Reckon {
        /// What one wait for the server is worth, in keys. More makes batches longer and riskier.
        keys_per_wait: f64 = 16.0, 1.0..=200.0;
        /// How many keys to search on past the best end of a batch so far.
        lookahead: i32 = 8, 4..=24;
        /// The most keys in a batch, when moves are not exact.
        longest_batch: i32 = 200, 4..=400;
        /// Plan for this multiple of the drift and the lost keys that were seen.
        caution: f64 = 1.0, 0.25..=3.0;
        /// Cells to keep from corners, for each unit of a key's relative standard deviation.
        clearance_per_doubt: f64 = 2.0, 0.0..=6.0;
        /// The most to keep from corners, in cells; 0.5 is the middle of a corridor.
        most_clearance: f64 = 0.25, 0.0..=0.5;
        /// What a turn that is still to come counts as, in keys.
        turn_weight: f64 = 1.0, 0.5..=2.0;
        /// Plan as for an exact game while no more than this share of keys gets lost.
        ignored_loss: f64 = 0.003, 0.0..=0.02;
        /// Batches that may end in the cell where they began before the drunk pilot takes over.
        batches_before_drunk: i32 = 8, 2..=20;
        /// How many moves the drunk pilot then makes.
        drunk_moves: i32 = 16, 1..=32;
        /// What a step into a wall costs beyond its key, in keys. At 0, walls are used to line up.
        bump_cost: f64 = 0.0, 0.0..=4.0;
        /// The same without the GPS, where a wall that fills the view hides the way.
        camera_bump_cost: f64 = 10.0, 0.0..=30.0;
    }
}

impl Default for Params {
    /// What `mazebot tune` found for the default screen size.
    fn default() -> Self {
        static TUNED: LazyLock<Params> = LazyLock::new(|| {
            let file = include_str!("default_params.toml");
            Params::PUBLISHED.with_toml(file).expect("the tuner writes valid files")
        });
        *TUNED
    }
}

/// One pilot's share of the parameters, which is all that a study of that pilot stores and shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PilotParams {
    pub pilot: PilotKind,
    pub params: Params,
}

impl Serialize for PilotParams {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(ParamSpec::of(self.pilot).map(|spec| {
            let value = (spec.get)(&self.params);
            (spec.name, if spec.is_whole { Value::from(value as i64) } else { Value::from(value) })
        }))
    }
}

impl Params {
    pub fn of(self, pilot: PilotKind) -> PilotParams {
        PilotParams { pilot, params: self }
    }

    pub fn is_consistent(&self) -> bool {
        self.random_turn_min <= self.random_turn_max
    }

    pub fn row_weights(&self) -> RowWeights {
        RowWeights { rows: self.rows_from..self.rows_to, horizon_bias: self.horizon_bias }
    }
}
