//! A study's finished trials as JSON lines, so that none has to be played twice.
//!
//! The search is deterministic. To resume, it starts again and finds its runs already written here.
//!
//! A result counts only for the bot that earned it. So each trial has a hash of its *conditions*:
//! the very program, the start, the game, the link and the seed. Any other trial is a *lead*, which
//! is a set of parameters that is worth trying again.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::hash::BuildHasher;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::study::{Sample, Study};
use crate::compression::{self, Encoder};
use crate::maze::pilot::Params;

/// Up to version 3, the heading had the study's settings and no trial had its conditions.
const VERSION: u64 = 4;
const VERSION_KEY: &str = "mazebot_journal";
const LIMIT_MIB: u64 = 256;

#[derive(Serialize, Deserialize)]
struct Line {
    /// An older version has only the tuned pilot's.
    params: Params,
    #[serde(default)]
    conditions: String,
    #[serde(default)]
    runs: Vec<Sample>,
}

/// The trials of a study, kept in memory and perhaps in a file.
#[derive(Default)]
pub struct Journal {
    conditions: String,
    /// By the parameters' JSON.
    runs: HashMap<String, Vec<Sample>>,
    /// The trials of other conditions, the oldest first.
    pub(super) leads: Vec<Params>,
    /// Locked until it is dropped, or the process ends in any way.
    file: Option<(File, PathBuf)>,
    /// Another process may have opened the file just before it was replaced, so that stays locked.
    _replaced: Option<File>,
    /// Why the file stops short. The study goes on without it.
    pub failure: Option<io::Error>,
}

impl Journal {
    /// Locks and reads the file at `path`, which is made if it is missing.
    pub fn open(path: &Path, study: &Study) -> io::Result<Self> {
        let old = File::options().read(true).append(true).create(true).open(path)?;
        old.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("is in use by another `tune`"),
            TryLockError::Error(error) => error,
        })?;
        let mut journal = Self { conditions: conditions(study)?, ..Self::default() };
        let mended = journal.read(&text_of(&old)?, study).map_err(io::Error::other)?;

        let new = AtomicWriteFile::open(path.canonicalize()?)?;
        new.as_file().lock()?;
        journal.file = Some((new.as_file().try_clone()?, path.to_owned()));
        journal._replaced = Some(old);
        journal.append(&mended)?;
        new.commit().map(|()| journal)
    }

    /// How many trials it has with their results, and how many as leads.
    pub fn trials(&self) -> (usize, usize) {
        (self.runs.len(), self.leads.len())
    }

    /// The runs of `params` on the search's first mazes, as far as they are known.
    pub(super) fn recall(&self, params: Params) -> &[Sample] {
        self.runs.get(&json!(params).to_string()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn note(&mut self, params: Params, runs: &[Sample]) {
        if self.recall(params).len() < runs.len() {
            self.runs.insert(json!(params).to_string(), runs.to_vec());
            let line = Line { params, conditions: self.conditions.clone(), runs: runs.to_vec() };
            if let Err(failure) = self.append(&format!("{}\n", json!(line))) {
                self.file = None;
                self.failure = Some(failure);
            }
        }
    }

    /// Takes in a journal's `text`, and returns it as it must be before more is added: with this
    /// version's heading, and without a last line that was cut short.
    fn read(&mut self, text: &str, study: &Study) -> Result<String, String> {
        let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        let mut lines = lines.peekable();
        let mut heading: Value = match lines.next() {
            Some((line, _)) => serde_json::from_str(line).unwrap_or_default(),
            None => json!({ VERSION_KEY: VERSION }),
        };
        let version = heading[VERSION_KEY].as_u64().ok_or("is not a tuning journal")?;
        if version > VERSION {
            return Err(format!("has version {version}, but this release reads 1 to {VERSION}"));
        }
        heading[VERSION_KEY] = VERSION.into();
        let mut mended = format!("{heading}\n");
        let start = study.scenario.bot.params;
        while let Some((text, number)) = lines.next() {
            let line = match serde_json::from_str::<Line>(text) {
                Ok(line) => line,
                Err(error) if error.is_eof() && lines.peek().is_none() => break,
                Err(_) => return Err(format!("line {number}: this is not a trial; delete it")),
            };
            if line.conditions == self.conditions {
                self.runs.insert(json!(line.params).to_string(), line.runs);
            } else {
                self.leads.push(study.space.cross(start, start, line.params));
            }
            mended.extend([text, "\n"]);
        }
        Ok(mended)
    }

    /// Each piece is compressed by itself, so that the file is whole after each.
    fn append(&mut self, text: &str) -> io::Result<()> {
        let Some((file, path)) = &mut self.file else { return Ok(()) };
        let mut encoder = Encoder::new(path, Vec::new())?;
        encoder.write_all(text.as_bytes())?;
        file.write_all(&encoder.finish()?)
    }
}

fn text_of(file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    match compression::decoder(file)?.take(LIMIT_MIB << 20).read_to_end(&mut bytes) {
        Ok(size) if size as u64 == LIMIT_MIB << 20 => {
            Err(io::Error::other(format!("larger than the limit of {LIMIT_MIB} MiB")))
        }
        // A compressed line that was cut short is dropped, as a plain one is.
        Err(error) if error.kind() != ErrorKind::UnexpectedEof || bytes.is_empty() => Err(error),
        _ => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
    }
}

/// A hash of all that decides a trial's runs, but for its parameters. Two builds of one version may
/// play differently, so the program is told by its bytes.
fn conditions(study: &Study) -> io::Result<String> {
    let program = std::fs::read(std::env::current_exe()?)?;
    let mut game = format!("{:?} {}", study.scenario, study.seed);
    game.extend(
        study.maps.iter().map(|it| format!("{}{}{}", it.start(), it.exit(), it.to_digits())),
    );
    Ok(format!("{:016x}", rustc_hash::FxBuildHasher.hash_one((program, game))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::tune::space::tests::space;
    use crate::eval::tune::study::tests::study_from;
    use crate::maze::pilot::PilotKind;

    const V1: &str = include_str!("../../../tests/fixtures/journal-v1.jsonl");
    const V2: &str = include_str!("../../../tests/fixtures/journal-v2.jsonl");
    const V3: &str = include_str!("../../../tests/fixtures/journal-v3.jsonl");
    const V4: &str = include_str!("../../../tests/fixtures/journal-v4.jsonl");

    fn read(text: &str, study: &Study) -> Result<(Journal, String), String> {
        let mut journal = Journal { conditions: "ours".to_owned(), ..Journal::default() };
        journal.read(text, study).map(|mended| (journal, mended))
    }

    fn drunk() -> Study {
        study_from(Params::PUBLISHED)
    }

    fn migrated(text: &str) -> String {
        text.replace("journal\":1", "journal\":4")
    }

    #[test]
    fn every_version_gives_its_trials_as_leads_and_loses_no_line() {
        let mut reckon = study_from(Params::default());
        reckon.scenario.bot.pilot = PilotKind::Reckon;
        reckon.space = space(PilotKind::Reckon, &[]).unwrap();
        for (text, study, second) in [
            (V1, &drunk(), "nudge=2"),
            (V2, &reckon, "keys_per_wait=100"),
            (V3, &drunk(), "nudge=2"),
            (V4, &drunk(), "realign_above=0.81"),
        ] {
            let (journal, mended) = read(text, study).unwrap();
            assert_eq!(journal.trials(), (0, text.lines().count() - 1));
            assert_eq!(journal.leads[1].changes_from(&journal.leads[0])[0].to_string(), second);
            assert!(mended.lines().skip(1).eq(text.lines().skip(1)));
        }
    }

    #[test]
    fn a_result_counts_under_its_own_conditions() {
        let line: Value = serde_json::from_str(V4.lines().nth(1).unwrap()).unwrap();
        let ours = V4.replace(line["conditions"].as_str().unwrap(), "ours");
        let (journal, _) = read(&ours, &drunk()).unwrap();
        assert_eq!(journal.trials(), (2, 0));
        assert_eq!(json!(journal.runs[&line["params"].to_string()]), line["runs"]);
    }

    #[test]
    fn a_journal_is_read_however_untidily_it_was_saved() {
        let untidy = format!("\r\n{}", V1.replace('\n', " \r\n\r\n "));
        for text in [V1, V1.trim_end(), &untidy] {
            let (journal, mended) = read(text, &drunk()).unwrap();
            assert_eq!((journal.trials(), mended), ((0, 4), migrated(V1)));
        }
    }

    #[test]
    fn a_last_line_cut_anywhere_costs_that_trial_alone() {
        let last_line = V1.trim_end().rfind('\n').unwrap() + 1;
        for cut in last_line..V1.len() - 1 {
            let (journal, mended) = read(&V1[..cut], &drunk()).unwrap();
            assert_eq!((journal.trials(), mended), ((0, 3), migrated(&V1[..last_line])));
        }
    }

    #[test]
    fn a_lead_keeps_to_what_the_study_allows() {
        let study = Study { space: space(PilotKind::Drunk, &["nudge=3"]).unwrap(), ..drunk() };
        let text = V3.replace("\"presses_per_cell\":4", "\"gone\":1,\"presses_per_cell\":4");
        let allowed = Params { nudge: 3, ..Params::PUBLISHED };
        assert_eq!(read(&text, &study).unwrap().0.leads, [allowed; 2]);
    }

    #[test]
    fn anything_else_is_refused_with_its_cause() {
        let refusal = |text: &str| read(text, &drunk()).err().unwrap();
        assert!(refusal(&V1.replace("journal\":1", "journal\":5")).contains("has version 5"));
        assert!(refusal("nudge = 1").contains("not a tuning journal"));
        assert!(refusal("[1]").contains("not a tuning journal"));
        assert!(refusal(&V1.replacen("]}", "", 1)).starts_with("line 2: "));
    }
}
