//! Parameter files: TOML, with one key a parameter.

use std::collections::BTreeMap;

use toml::{Spanned, Value};

use super::params::{Assignment, PARAM_SPECS, ParamSpec, Params, PilotParams};
use crate::text::{excerpt, printable};

/// Version 2 added the reckon pilot's parameters, and version 3 `"auto"` and `most_blind_keys`.
const VERSION: i64 = 3;

/// A fault in a parameter file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BadParams {
    line: usize,
    cause: String,
}

impl Params {
    /// These parameters, with those that the TOML `text` names replaced.
    ///
    /// ```
    /// let params = mazebot::Params::PUBLISHED.with_toml("presses_per_turn = 7")?;
    /// assert!(params.to_toml().contains("presses_per_turn = 7"));
    /// # Ok::<(), mazebot::BadParams>(())
    /// ```
    pub fn with_toml(self, text: &str) -> Result<Self, BadParams> {
        let fault = |offset: usize, cause| {
            let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n');
            BadParams { line: line_ends.count() + 1, cause }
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

    /// A parameter file that names every parameter, with its meaning and range.
    pub fn to_toml(&self) -> String {
        file_of(self, PARAM_SPECS.iter())
    }
}

impl PilotParams {
    /// A parameter file that names just this pilot's parameters.
    pub fn to_toml(self) -> String {
        file_of(&self.params, ParamSpec::of(self.pilot))
    }
}

fn check_version(value: &Value) -> Result<(), String> {
    if let Some(1..=VERSION) = value.as_integer() {
        return Ok(());
    }
    let written = excerpt(&value.to_string());
    Err(format!("`version` is {written}, but this release reads 1 to {VERSION}"))
}

fn file_of(params: &Params, specs: impl Iterator<Item = &'static ParamSpec>) -> String {
    let mut file = format!("version = {VERSION}\n");
    for spec @ ParamSpec { name, meaning, get, .. } in specs {
        let text = spec.text(params);
        let value = if get(params).is_some() { text } else { format!("{text:?}") };
        file += &format!("\n# {meaning}\n# Allowed: {}.\n{name} = {value}\n", spec.allowed());
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::pilot::PilotKind;

    fn refusal(text: &str) -> String {
        Params::PUBLISHED.with_toml(text).unwrap_err().to_string()
    }

    #[test]
    fn a_file_changes_only_what_it_names() {
        let params = Params::PUBLISHED.with_toml("\r\n  nudge = 2.0 \r\ndead_band=0.25").unwrap();
        assert_eq!(params, Params { nudge: 2, dead_band: 0.25, ..Params::PUBLISHED });
    }

    fn values_in(file: &str) -> Vec<f64> {
        let params = Params::PUBLISHED.with_toml(file).unwrap();
        PARAM_SPECS.iter().map(|spec| (spec.get)(&params).unwrap()).collect()
    }

    #[test]
    fn a_version_1_file_still_means_the_same() {
        let file = include_str!("../../../tests/fixtures/params-v1.toml");
        let values = values_in(&format!("{file}\nkeys_per_wait = 16"));
        assert_eq!(values[..11], [3.0, 5.0, 2.0, 0.25, 0.5, 0.1, 0.9, -1.5, 7.0, 2.0, 4.0]);
    }

    #[test]
    fn a_version_2_file_still_means_the_same() {
        let values = values_in(include_str!("../../../tests/fixtures/params-v2.toml"));
        assert_eq!(values[2], 2.0);
        assert_eq!(values[11..21], [40.0, 12.0, 64.0, 1.5, 3.0, 0.3, 1.25, 0.01, 5.0, 4.0]);
    }

    #[test]
    fn a_version_3_file_still_means_the_same() {
        let priced = Params { keys_per_wait: Some(40.0), ..Params::PUBLISHED };
        let params = priced.with_toml(include_str!("../../../tests/fixtures/params-v3.toml"));
        assert_eq!(params, Ok(Params { most_blind_keys: 80, ..Params::PUBLISHED }));
    }

    #[test]
    fn one_pilots_share_is_stored_without_the_others() {
        let params = Params { nudge: 2, lookahead: 5, ..Params::PUBLISHED };
        for (pilot, kept) in [
            (PilotKind::Drunk, Params { nudge: 2, ..Params::PUBLISHED }),
            (PilotKind::Reckon, Params { lookahead: 5, ..Params::PUBLISHED }),
        ] {
            let (toml, json) = (params.of(pilot).to_toml(), serde_json::json!(params.of(pilot)));
            assert_eq!(Params::PUBLISHED.with_toml(&toml), Ok(kept));
            assert_eq!(serde_json::from_value::<Params>(json).unwrap(), kept);
        }
    }

    #[test]
    fn both_ends_of_every_range_survive_being_written_and_read() {
        for end in [|spec: &ParamSpec| *spec.range.start(), |spec: &ParamSpec| *spec.range.end()] {
            let mut params = Params::PUBLISHED;
            PARAM_SPECS.iter().for_each(|spec| (spec.set)(&mut params, Some(end(spec))));
            assert_eq!(Params::PUBLISHED.with_toml(&params.to_toml()), Ok(params));
        }
    }

    #[test]
    fn a_fault_names_the_key_the_line_and_what_is_allowed() {
        let allowed = "but must be a whole number from 1 to 4";
        assert_eq!(refusal("\nnudge = 9"), format!("line 2: `nudge` is 9, {allowed}"));
        assert_eq!(refusal("nudge = 1.5"), format!("line 1: `nudge` is 1.5, {allowed}"));
        assert_eq!(refusal("nudge = '2'"), format!("line 1: `nudge` is \"2\", {allowed}"));
        assert!(refusal("dead_band = nan").contains("a number from 0 to 0.9"));
        assert!(refusal("\n\nnuge = 1").starts_with("line 3: unknown parameter `nuge`; the"));
        assert!(refusal("nudge = 1\nnudge =").starts_with("line 2: "));
        assert!(refusal("\nrandom_turn_min = 5").starts_with("line 2: `random_turn_min` (5)"));
        assert!(refusal("new = 1\nversion = 4").ends_with("this release reads 1 to 3"));
    }
}
