use super::*;

fn set(params: Params, texts: &[&str]) -> Result<Params, String> {
    params.with(&texts.iter().map(|text| text.parse()).collect::<Result<Vec<_>, _>>()?)
}

#[test]
fn the_last_assignment_wins_and_auto_undoes_a_price() {
    let priced = set(Params::PUBLISHED, &["nudge=3", " nudge = 2.0 ", "keys_per_wait=57"]);
    let expected = Params { nudge: 2, keys_per_wait: Some(57.0), ..Params::PUBLISHED };
    assert_eq!(priced, Ok(expected));
    assert_eq!(set(expected, &["keys_per_wait=auto"]).unwrap().keys_per_wait, None);
}

#[test]
fn a_bad_assignment_is_refused_with_its_cause() {
    for (text, cause) in [
        ("nudge", "expected NAME=VALUE"),
        ("nudge=", "`nudge` is empty, but must be a whole number from 1 to 4"),
        ("nudge=auto", "`nudge` is auto, but must be a whole number from 1 to 4"),
        ("dead_band=0,3", "`dead_band` is 0,3, but must be a number from 0 to 0.9"),
        ("keys_per_wait=0", "a number from 1 to 10000, or \"auto\""),
        ("nuge=1", "unknown parameter `nuge`; the parameters are presses_per_cell,"),
        ("random_turn_min=5", "`random_turn_min` (5) exceeds `random_turn_max` (2)"),
    ] {
        let refusal = set(Params::PUBLISHED, &[text]).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn changes_are_written_as_they_are_read() {
    let base = Params { keys_per_wait: Some(16.0), ..Params::PUBLISHED };
    let changed = Params { dead_band: 0.3, ..Params::PUBLISHED };
    let texts: Vec<_> = changed.changes_from(&base).iter().map(|it| it.to_string()).collect();
    assert_eq!(texts, ["dead_band=0.3", "keys_per_wait=auto"]);
    assert_eq!(set(base, &[&texts[0], &texts[1]]), Ok(changed));
}

#[test]
fn parameters_stored_as_json_are_checked_too() {
    let json = serde_json::to_string(&Params::default()).unwrap();
    assert_eq!(serde_json::from_str::<Params>(&json).unwrap(), Params::default());
    let refusal = serde_json::from_str::<Params>(&json.replace(":4,", ":-4,")).unwrap_err();
    assert!(refusal.to_string().starts_with("`presses_per_cell` is -4, but must be a whole"));
}

#[test]
fn a_header_from_before_blind_keys_keeps_its_price_and_sends_none() {
    let params: Params = serde_json::from_str(r#"{"keys_per_wait":200.0}"#).unwrap();
    assert_eq!((params.keys_per_wait, params.most_blind_keys), (Some(200.0), 0));
}

fn refusal(text: &str) -> String {
    Params::PUBLISHED.with_toml(text).unwrap_err()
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
    let file = include_str!("../../../../tests/fixtures/params-v1.toml");
    let values = values_in(&format!("{file}\nkeys_per_wait = 16"));
    assert_eq!(values[..11], [3.0, 5.0, 2.0, 0.25, 0.5, 0.1, 0.9, -1.5, 7.0, 2.0, 4.0]);
}

#[test]
fn a_version_2_file_still_means_the_same() {
    let values = values_in(include_str!("../../../../tests/fixtures/params-v2.toml"));
    assert_eq!(values[2], 2.0);
    assert_eq!(values[11..21], [40.0, 12.0, 64.0, 1.5, 3.0, 0.3, 1.25, 0.01, 5.0, 4.0]);
}

#[test]
fn a_version_3_file_still_means_the_same() {
    let priced = Params { keys_per_wait: Some(40.0), ..Params::PUBLISHED };
    let params = priced.with_toml(include_str!("../../../../tests/fixtures/params-v3.toml"));
    assert_eq!(params, Ok(Params { most_blind_keys: 80, ..Params::PUBLISHED }));
}

#[test]
fn one_pilots_share_is_stored_without_the_others() {
    let params = Params { nudge: 2, lookahead: 5, ..Params::PUBLISHED };
    for (pilot, kept) in [
        (PilotKind::Drunk, Params { nudge: 2, ..Params::PUBLISHED }),
        (PilotKind::Reckon, Params { lookahead: 5, ..Params::PUBLISHED }),
    ] {
        let (toml, json) = (params.to_toml(Some(pilot)), params.to_json_of(pilot));
        assert_eq!(Params::PUBLISHED.with_toml(&toml), Ok(kept));
        assert_eq!(serde_json::from_value::<Params>(json).unwrap(), kept);
    }
}

#[test]
fn both_ends_of_every_range_survive_being_written_and_read() {
    for end in [|spec: &ParamSpec| *spec.range.start(), |spec: &ParamSpec| *spec.range.end()] {
        let mut params = Params::PUBLISHED;
        PARAM_SPECS.iter().for_each(|spec| (spec.set)(&mut params, Some(end(spec))));
        assert_eq!(Params::PUBLISHED.with_toml(&params.to_toml(None)), Ok(params));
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
