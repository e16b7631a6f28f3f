//! The pilots' parameters: their names, meanings and ranges, each stated once, and their forms as
//! a flag, a TOML file and JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::Display;
use toml::{Spanned, Value};

use crate::maze::perception::RowWeights;
use crate::text::{excerpt, printable};

/// What a user writes for a parameter that the bot is to work out itself.
const AUTO: &str = "auto";
/// Of parameter files: 2 added the reckon pilot's, and 3 `"auto"` and `most_blind_keys`.
const VERSION: i64 = 3;

/// How to drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum PilotKind {
    /// Track the pose, and send the fewest keys for a whole stretch at once
    Reckon,
    /// One cell at a time with fixed key counts, aligning by the camera after a miss
    Drunk,
}

/// One parameter, described so that files, flags and the tuner can treat them all alike.
#[derive(Debug)]
pub struct ParamSpec {
    /// As in a file, and as the field of [`Params`].
    pub name: &'static str,
    /// The pilot that reads it.
    pub pilot: PilotKind,
    /// A sentence or two, with the unit.
    pub meaning: &'static str,
    /// The values that are allowed.
    pub range: RangeInclusive<f64>,
    /// Whether only whole numbers are allowed.
    pub is_whole: bool,
    /// Whether it may be left to the bot.
    pub is_optional: bool,
    /// Reads the value. `None` means that it is left to the bot.
    pub get: fn(&Params) -> Option<f64>,
    /// Writes the value, without checking it.
    pub set: fn(&mut Params, Option<f64>),
}

impl ParamSpec {
    /// The parameters that belong to `pilot`.
    pub fn of(pilot: PilotKind) -> impl Iterator<Item = &'static Self> + Clone {
        PARAM_SPECS.iter().filter(move |spec| spec.pilot == pilot)
    }

    /// The parameter called `name`, or a refusal that lists them all.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        PARAM_SPECS.iter().find(|spec| spec.name == name).ok_or_else(|| {
            let names: Vec<_> = PARAM_SPECS.iter().map(|spec| spec.name).collect();
            let (name, names) = (excerpt(name), names.join(", "));
            format!("unknown parameter `{name}`; the parameters are {names}")
        })
    }

    /// The `number` that a user wrote as `written`, or a refusal that says what is allowed.
    pub fn check(&self, number: Option<f64>, written: &str) -> Result<f64, String> {
        let is_allowed =
            |number: &f64| self.range.contains(number) && (!self.is_whole || number.fract() == 0.0);
        let refusal = || format!("`{}` is {written}, but must be {}", self.name, self.allowed());
        number.filter(is_allowed).ok_or_else(refusal)
    }

    /// What is allowed, in words.
    fn allowed(&self) -> String {
        let kind = if self.is_whole { "a whole number" } else { "a number" };
        let or_auto = if self.is_optional { ", or \"auto\"" } else { "" };
        format!("{kind} from {} to {}{or_auto}", self.range.start(), self.range.end())
    }

    /// This parameter's value in `params`, as a user would write it after `--set NAME=`.
    pub fn text(&self, params: &Params) -> String {
        text_of((self.get)(params))
    }
}

fn text_of(value: Option<f64>) -> String {
    value.map_or(AUTO.to_owned(), |number| number.to_string())
}

/// A value for one parameter, written `NAME=VALUE`.
///
/// ```
/// let params = mazebot::Params::default().with(&["dead_band=0.3".parse()?])?;
/// assert_eq!(params.dead_band, 0.3);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    /// The parameter.
    pub spec: &'static ParamSpec,
    /// `None` leaves it to the bot.
    pub value: Option<f64>,
}

impl Assignment {
    /// Reads a `value` for the parameter called `name`. Quotes round `auto` may be left out.
    fn parse(name: &str, value: &str) -> Result<Self, String> {
        let spec = ParamSpec::named(name)?;
        if spec.is_optional && value.trim_matches('"') == AUTO {
            return Ok(Self { spec, value: None });
        }
        let written = if value.is_empty() { "empty".to_owned() } else { excerpt(value) };
        Ok(Self { spec, value: Some(spec.check(value.parse().ok(), &written)?) })
    }
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        Self::parse(name.trim(), value.trim())
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.spec.name, text_of(self.value))
    }
}

/// Gives `field` the `value`, if its type can hold that.
fn assign(field: &mut impl DeserializeOwned, value: Option<f64>) {
    let whole = value.filter(|number| number.fract() == 0.0).map(|number| json!(number as i64));
    if let Ok(value) = serde_json::from_value(whole.unwrap_or(json!(value))) {
        *field = value;
    }
}

macro_rules! params {
    ($($pilot:ident {
        $(#[doc = $meaning:literal] $name:ident: $type:ty = $published:expr, $range:expr;)*
    })*) => {
        /// The pilots' parameters. [`Params::with`] and [`Params::with_toml`] check what they
        /// change.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "BTreeMap<String, Option<f64>>")]
        pub struct Params {
            $($(#[doc = $meaning] pub $name: $type,)*)*
        }

        impl Params {
            /// The published bot's settings. They also stand for whatever a recording or a journal
            /// leaves out, so a parameter that is added must change nothing at this value.
            pub const PUBLISHED: Self = Self { $($($name: $published,)*)* };
        }

        /// Every parameter, the drunk pilot's first.
        static PARAM_SPECS: LazyLock<Vec<ParamSpec>> = LazyLock::new(|| vec![$($(ParamSpec {
            name: stringify!($name),
            pilot: PilotKind::$pilot,
            meaning: $meaning.trim_ascii(),
            range: *$range.start() as f64..=*$range.end() as f64,
            is_whole: json!(Params::PUBLISHED.$name).is_i64(),
            is_optional: json!(Params::PUBLISHED.$name).is_null(),
            get: |params| json!(params.$name).as_f64(),
            set: |params, value| assign(&mut params.$name, value),
        },)*)*]);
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
        /// What one wait for the server is worth, in keys. By default the bot measures it.
        keys_per_wait: Option<f64> = None, 1.0..=10_000.0;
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
        /// The most keys to send on past the edge of the map, where waits are dear; 0 is none.
        most_blind_keys: i32 = 0, 0..=400;
    }
}

impl Params {
    /// These parameters with `assignments` made, in order.
    pub fn with(mut self, assignments: &[Assignment]) -> Result<Self, String> {
        for Assignment { spec, value } in assignments {
            (spec.set)(&mut self, *value);
        }
        if !self.is_consistent() {
            let (least, most) = (self.random_turn_min, self.random_turn_max);
            return Err(format!("`random_turn_min` ({least}) exceeds `random_turn_max` ({most})"));
        }
        Ok(self)
    }

    /// These parameters, with those that the TOML `text` names replaced. A refusal names the line.
    ///
    /// ```
    /// let params = mazebot::Params::PUBLISHED.with_toml("presses_per_turn = 7")?;
    /// assert!(params.to_toml(None).contains("presses_per_turn = 7"));
    /// # Ok::<(), String>(())
    /// ```
    pub fn with_toml(self, text: &str) -> Result<Self, String> {
        let fault = |offset: usize, cause: String| {
            let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
            format!("line {}: {cause}", line_ends.count() + 1)
        };
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
            fault(error.span().map_or(0, |span| span.start), printable(error.message()))
        })?;
        let mut entries: Vec<_> = table.into_iter().collect();
        // A newer version explains any other fault, so it comes first.
        entries.sort_by_key(|(key, _)| (key.get_ref() != "version", key.span().start));
        let mut assignments = Vec::new();
        for (key, value) in &entries {
            let checked = match key.get_ref().as_str() {
                "version" => check_version(value),
                name => Assignment::parse(name, &value.to_string()).map(|it| assignments.push(it)),
            };
            checked.map_err(|cause| fault(key.span().start, cause))?;
        }
        self.with(&assignments).map_err(|cause| {
            let culprit = entries.iter().rfind(|(key, _)| cause.contains(key.get_ref()));
            fault(culprit.map_or(0, |(key, _)| key.span().start), cause)
        })
    }

    /// A parameter file with the meaning and range of each of the `pilot`'s parameters, or else of
    /// all.
    pub fn to_toml(&self, pilot: Option<PilotKind>) -> String {
        let mut file = format!("version = {VERSION}\n");
        let specs = PARAM_SPECS.iter().filter(|spec| pilot.is_none_or(|it| it == spec.pilot));
        for spec @ ParamSpec { name, meaning, get, .. } in specs {
            let text = spec.text(self);
            let value = if get(self).is_some() { text } else { format!("{text:?}") };
            file += &format!("\n# {meaning}\n# Allowed: {}.\n{name} = {value}\n", spec.allowed());
        }
        file
    }

    /// A JSON object with just the parameters of `pilot`.
    pub fn to_json_of(&self, pilot: PilotKind) -> serde_json::Value {
        let all = json!(self);
        ParamSpec::of(pilot).map(|spec| (spec.name, all[spec.name].clone())).collect()
    }

    /// The assignments that turn `base` into these parameters.
    pub fn changes_from(&self, base: &Self) -> Vec<Assignment> {
        let changed = PARAM_SPECS.iter().filter(|spec| (spec.get)(self) != (spec.get)(base));
        changed.map(|spec| Assignment { spec, value: (spec.get)(self) }).collect()
    }

    /// Whether the values fit each other. Each one's own range is checked when it is read.
    pub fn is_consistent(&self) -> bool {
        self.random_turn_min <= self.random_turn_max
    }

    /// How much each row of the view counts when the drunk pilot aligns.
    pub fn row_weights(&self) -> RowWeights {
        RowWeights { rows: self.rows_from..self.rows_to, horizon_bias: self.horizon_bias }
    }
}

impl Default for Params {
    /// `realign_above` is what `mazebot tune` found for the fewest keys at the default screen size
    /// and a drift of 0.1, where it saves 4%.
    fn default() -> Self {
        Self { realign_above: 0.81, most_blind_keys: 400, ..Self::PUBLISHED }
    }
}

/// Reads parameters as a recording or a journal states them: perhaps only one pilot's.
impl TryFrom<BTreeMap<String, Option<f64>>> for Params {
    type Error = String;

    fn try_from(stated: BTreeMap<String, Option<f64>>) -> Result<Self, String> {
        let mut params = Self::PUBLISHED;
        for spec in PARAM_SPECS.iter() {
            if let Some(&Some(number)) = stated.get(spec.name) {
                (spec.set)(&mut params, Some(spec.check(Some(number), &number.to_string())?));
            }
        }
        Ok(params)
    }
}

fn check_version(value: &Value) -> Result<(), String> {
    if let Some(1..=VERSION) = value.as_integer() {
        return Ok(());
    }
    let written = excerpt(&value.to_string());
    Err(format!("`version` is {written}, but this release reads 1 to {VERSION}"))
}

#[cfg(test)]
mod tests;
