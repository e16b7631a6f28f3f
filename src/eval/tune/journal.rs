//! A study's finished trials as JSON lines, so that none has to be played twice.
//!
//! The search is deterministic. To resume, it starts again and finds its runs already written here.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::evaluator::Sample;
use super::{Mazes, Objective, Study};
use crate::maze::geometry::{Motion, Stride};
use crate::maze::pilot::{PARAM_SPECS, Params, PilotKind, PilotParams};
use crate::text::excerpt;

/// Version 2 added round trips, and studies of other bots than the classic one. Version 3 added
/// simulated time. An older journal goes on as version 2, whose time is priced.
const VERSION: u64 = 3;
const LAST_PRICED_VERSION: u64 = 2;
const VERSION_KEY: &str = "mazebot_journal";

/// Why a file cannot be this study's journal.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BadJournal {
    line: usize,
    cause: String,
}

#[derive(Serialize, Deserialize)]
struct Entry<P> {
    params: P,
    keys: Vec<Keys>,
    /// Null for a lost maze.
    #[serde(default)]
    round_trips: Vec<Option<u32>>,
    /// The simulated link in words, and the time on it, if that was the objective.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    microseconds: Vec<Option<u64>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Keys {
    Lost,
    #[serde(untagged)]
    Won(u32),
}

impl<P> Entry<P> {
    fn new(params: P, runs: &[Sample], link: Option<String>) -> Self {
        let columns = |run: &Sample| match *run {
            Sample::Lost => (Keys::Lost, None, None),
            Sample::Won { keys, round_trips, micros } => (Keys::Won(keys), round_trips, micros),
        };
        let (keys, round_trips, microseconds) = runs.iter().map(columns).collect();
        let microseconds = if link.is_some() { microseconds } else { Vec::new() };
        Self { params, keys, round_trips, link, microseconds }
    }

    /// Their times are unknown unless they were played on `link`.
    fn runs(&self, link: &Option<String>) -> Vec<Sample> {
        let sample = |(index, keys): (usize, &Keys)| match *keys {
            Keys::Lost => Sample::Lost,
            Keys::Won(keys) => Sample::Won {
                keys,
                round_trips: self.round_trips.get(index).copied().flatten(),
                micros: self
                    .microseconds
                    .get(index)
                    .copied()
                    .flatten()
                    .filter(|_| self.link == *link),
            },
        };
        self.keys.iter().enumerate().map(sample).collect()
    }
}

/// The default one keeps its trials in memory only.
#[derive(Default)]
pub struct Journal {
    /// By the parameters' JSON.
    runs: HashMap<String, Vec<Sample>>,
    link: Option<String>,
    file: Option<Box<dyn Write + Send + Sync>>,
}

impl Journal {
    /// If `text` is a journal whose time is priced, the motion of its study's game.
    pub fn priced_in(text: &str) -> Option<Motion> {
        let heading: Value = serde_json::from_str(text.trim_start().lines().next()?).ok()?;
        heading[VERSION_KEY].as_u64().filter(|&version| version <= LAST_PRICED_VERSION)?;
        let fact = |name: &str, range: RangeInclusive<f32>| {
            let stated = heading["study"][name].as_str().and_then(|text| text.parse().ok());
            stated.filter(|value| range.contains(value)).unwrap_or(*range.start())
        };
        Some(Motion {
            stride: Stride { step: fact("step", Motion::STEPS), turn: fact("turn", Motion::TURNS) },
            drift: fact("drift", 0.0..=1.0),
            lost_keys: fact("lose_keys", 0.0..=0.6),
            dropped_keys: fact("drop_keys", Motion::LINK_FAULTS),
            repeated_keys: fact("repeat_keys", Motion::LINK_FAULTS),
        })
    }

    /// Reads the `text` of a journal of `study`, which may be empty. Also returns that text as it
    /// must be before more is added: with its heading, and without a last line that was cut short.
    pub fn read(text: &str, study: &Study) -> Result<(Self, String), BadJournal> {
        let version = Self::priced_in(text).map_or(VERSION, |_| LAST_PRICED_VERSION);
        let link = match study.evaluator.objective {
            Objective::Time(link) => Some(link.to_string()),
            _ => None,
        };
        let (mut journal, heading) = (Self { link, ..Self::default() }, heading(study, version));
        let mut mended = format!("{heading}\n");
        let mut lines = text
            .trim_end()
            .lines()
            .map(str::trim)
            .zip(1..)
            .filter(|(text, _)| !text.is_empty())
            .peekable();
        if let Some((found, line)) = lines.next() {
            check_heading(found, &heading).map_err(|cause| BadJournal { line, cause })?;
        }
        while let Some((text, line)) = lines.next() {
            match serde_json::from_str::<Entry<Params>>(text) {
                Ok(entry) => {
                    // A trial that lacks a figure is played again for an objective that needs it.
                    let runs = entry.runs(&journal.link);
                    if !study.evaluator.costs(&runs).iter().any(|cost| cost.is_nan()) {
                        journal.runs.insert(key(study.share(entry.params)), runs);
                    }
                }
                Err(error) if error.is_eof() && lines.peek().is_none() => break,
                Err(_) => {
                    let cause = "this is not a trial; delete the line to have it played again";
                    return Err(BadJournal { line, cause: cause.to_owned() });
                }
            }
            mended.extend([text, "\n"]);
        }
        Ok((journal, mended))
    }

    pub fn appending_to(self, file: impl Write + Send + Sync + 'static) -> Self {
        Self { file: Some(Box::new(file)), ..self }
    }

    pub fn trials(&self) -> usize {
        self.runs.len()
    }

    /// The runs of `params` on the search's first mazes, as far as they are known.
    pub(super) fn recall(&self, params: PilotParams) -> &[Sample] {
        self.runs.get(&key(params)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn note(&mut self, params: PilotParams, runs: &[Sample]) -> io::Result<()> {
        if self.recall(params).len() >= runs.len() {
            return Ok(());
        }
        self.runs.insert(key(params), runs.to_vec());
        let line = serde_json::to_string(&Entry::new(params, runs, self.link.clone()))? + "\n";
        self.file.as_mut().map_or(Ok(()), |file| file.write_all(line.as_bytes()))
    }
}

fn key(params: PilotParams) -> String {
    json!(params).to_string()
}

/// All that decides a trial's runs. The number of trials and the objective do not, so a study may
/// go on with others. A fact that is null is left out: version 1 had none of those.
fn heading(study: &Study, version: u64) -> Value {
    let Study { evaluator, space, start, seed, mazes, .. } = study;
    let (bot, motion) = (evaluator.bot, evaluator.motion);
    let mut facts = json!({
        "seed": seed, "mazes": mazes, "size": bot.size, "jam_gps_after": evaluator.jam_gps_after,
        "pilot": (bot.pilot != PilotKind::Drunk).then_some(bot.pilot),
        "explorer": Some(study.explorer_name()).filter(|&name| name != "tremaux"),
        "camera_only": bot.camera_only.then_some(true),
    });
    match &evaluator.mazes {
        Mazes::Generated { family, rooms } => {
            (facts["family"], facts["rooms"]) = (json!(family), json!(rooms))
        }
        Mazes::Given(layouts) => facts["maps"] = Mazes::digest(layouts).into(),
    }
    // As text, since a float may not come back from JSON with its last bit intact.
    let (step, turn) = (motion.stride.step, motion.stride.turn);
    let physics =
        [("step", step), ("turn", turn), ("drift", motion.drift), ("lose_keys", motion.lost_keys)];
    let link = [("drop_keys", motion.dropped_keys), ("repeat_keys", motion.repeated_keys)];
    for (name, value) in physics.into_iter().chain(link.into_iter().filter(|fault| fault.1 > 0.0)) {
        facts[name] = value.to_string().into();
    }
    // The drunk pilot's parameters always apply, since `reckon` falls back on it.
    for spec in PARAM_SPECS.iter().filter(|spec| spec.pilot == PilotKind::Drunk) {
        facts[spec.name] = spec.text(start).into();
    }
    for axis in space.axes() {
        let (first, (low, high)) = (axis.spec.text(start), axis.range.clone().into_inner());
        facts[axis.spec.name] = format!("{first} in {low}..{high}").into();
    }
    facts.as_object_mut().into_iter().for_each(|facts| facts.retain(|_, value| !value.is_null()));
    json!({ VERSION_KEY: version, "study": facts })
}

fn check_heading(found: &str, ours: &Value) -> Result<(), String> {
    let found: Value = serde_json::from_str(found).unwrap_or_default();
    match found[VERSION_KEY].as_u64() {
        None => return Err("this is not a tuning journal; choose another name".to_owned()),
        Some(1..=VERSION) => {}
        Some(other) => {
            return Err(format!(
                "the journal has version {other}, but this release reads 1 to {VERSION}"
            ));
        }
    }
    let show = |value: &Value| match value {
        Value::Null => "the default".to_owned(),
        _ => excerpt(value.to_string().trim_matches('"')),
    };
    let (found, ours) = (&found["study"], &ours["study"]);
    let names = [ours, found].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    // Another pilot explains every other difference.
    let mut names = ["pilot"].into_iter().chain(names.map(String::as_str));
    names.find(|&name| found[name] != ours[name]).map_or(Ok(()), |name| {
        Err(format!(
            "the journal is from another study, whose `{}` is {} and not {}; \
             repeat that study's flags, or choose another name",
            excerpt(name),
            show(&found[name]),
            show(&ours[name])
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURE: &str = include_str!("../../../tests/fixtures/journal-v1.jsonl");

    fn study() -> Study {
        let mut study = crate::eval::tune::tests::study_of(5);
        study.evaluator.bot.size = "20x50".parse().unwrap();
        study
    }

    fn migrated(text: &str) -> String {
        text.replace("journal\":1", "journal\":2")
    }

    fn refusal(text: &str, study: &Study) -> String {
        Journal::read(text, study).err().unwrap().to_string()
    }

    #[test]
    fn a_version_1_journal_is_read_however_untidily_it_was_saved() {
        let untidy = format!("\r\n{}", FIXTURE.replace('\n', " \r\n\r\n "));
        for text in [FIXTURE, FIXTURE.trim_end(), &untidy] {
            let (journal, mended) = Journal::read(text, &study()).unwrap();
            assert_eq!((journal.trials(), mended), (4, migrated(FIXTURE)));
            let won = |keys| Sample::Won { keys, round_trips: None, micros: None };
            assert_eq!(journal.recall(study().share(Params::PUBLISHED))[0], won(74));
            let hopeless = Params { presses_per_turn: 16, nudge: 4, ..Params::PUBLISHED };
            assert_eq!(journal.recall(study().share(hopeless))[1..3], [won(3195), Sample::Lost]);
        }
    }

    #[test]
    fn version_1_trials_are_kept_but_not_used_where_round_trips_count() {
        let mut study = study();
        study.evaluator.objective = Objective::RoundTrips;
        let (journal, mended) = Journal::read(FIXTURE, &study).unwrap();
        assert_eq!((journal.trials(), mended), (0, migrated(FIXTURE)));
    }

    #[test]
    fn a_last_line_cut_anywhere_costs_that_trial_alone() {
        let last_line = FIXTURE.trim_end().rfind('\n').unwrap() + 1;
        for cut in last_line..FIXTURE.len() - 1 {
            let (journal, mended) = Journal::read(&FIXTURE[..cut], &study()).unwrap();
            assert_eq!((journal.trials(), mended), (3, migrated(&FIXTURE[..last_line])));
        }
    }

    #[test]
    fn anything_else_is_refused_with_its_line_and_cause() {
        let other = refusal(FIXTURE, &Study { seed: 8, ..study() });
        assert!(
            other.starts_with(
                "line 1: the journal is from another study, whose `seed` is 0 and not 8"
            )
        );
        let start = Params { nudge: 2, ..Params::PUBLISHED };
        assert!(
            refusal(FIXTURE, &Study { start, ..study() }).contains("is 1 in 1..4 and not 2 in")
        );
        let newer = FIXTURE.replace("journal\":1", "journal\":4");
        assert!(refusal(&newer, &study()).contains("has version 4"));
        let by_camera = FIXTURE.replacen("\"drift\"", "\"camera_only\":true,\"drift\"", 1);
        assert!(
            refusal(&by_camera, &study()).contains("`camera_only` is true and not the default")
        );
        assert!(refusal("nudge = 1", &study()).contains("not a tuning journal"));
        assert!(refusal(&FIXTURE.replacen("]}", "", 1), &study()).starts_with("line 2: "));
    }
}
