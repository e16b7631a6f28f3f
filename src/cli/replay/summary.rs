//! What a replay of a maze run found, in words and as JSON.

use serde::Serialize;

use super::figures::{ListedDetour, RunFigures, Waste};
use super::rival::Comparison;
use crate::cli::common::streams;
use crate::recording::replay::{Difference, Replay};
use crate::recording::{BuiltInGame, Format, Header};

#[derive(Serialize)]
pub struct RunSummary {
    #[serde(flatten)]
    pub figures: RunFigures,
    format: String,
    seed: Option<u64>,
    built_in: Option<BuiltInGame>,
    warnings: Vec<String>,
    #[serde(flatten)]
    verification: Option<Verification>,
    #[serde(flatten)]
    pub comparison: Option<Box<Comparison>>,
}

#[derive(Serialize)]
struct Verification {
    verified: bool,
    keys_matched: u64,
    difference: Option<Difference>,
}

impl RunSummary {
    pub fn new(
        figures: RunFigures,
        replay: &Replay,
        format: &Format,
        header: Option<&Header>,
    ) -> Self {
        Self {
            figures,
            format: format.to_string(),
            seed: header.and_then(|header| header.seed),
            built_in: header.and_then(|header| header.built_in.clone()),
            warnings: replay.warnings().to_vec(),
            verification: replay.verifier.as_ref().map(|verifier| Verification {
                verified: verifier.difference().is_none(),
                keys_matched: verifier.keys_matched(),
                difference: verifier.difference().cloned(),
            }),
            comparison: None,
        }
    }

    /// Without JSON, the result on stdout is the comparison, or else the run's `flag`.
    pub fn print(&self, flag: Option<&str>, as_json: bool) -> anyhow::Result<()> {
        let table = self.comparison.as_ref().map(|comparison| comparison.table(&self.figures));
        if table.is_none() {
            self.in_words().iter().for_each(|line| streams::remark(line));
        }
        if let Some(Verification { verified: true, keys_matched, .. }) = self.verification {
            streams::remark(&format!("Verified: the bot sends the same {keys_matched} keys."));
        }
        streams::print_flag_or_json(table.as_deref().or(flag), self, as_json)
    }

    fn in_words(&self) -> Vec<String> {
        let RunFigures { outcome, frames, cells_known, cells_walked, recoveries, .. } =
            &self.figures;
        let RunFigures { position, keys, round_trips, seconds, wasted_keys, waste, .. } =
            self.figures;
        let last_seen = position.map_or(String::new(), |cell| format!(", last at {cell}"));
        let mut lines = vec![format!(
            "Outcome: {outcome}. {frames} frames{last_seen}; {cells_walked} cells walked, \
             {cells_known} known, {recoveries} recoveries ({}).",
            self.format
        )];
        let spent = keys
            .zip(round_trips)
            .map(|(keys, trips)| format!("{keys} keys in {trips} round trips"));
        let spent = Vec::from_iter(
            spent.into_iter().chain(seconds.map(|seconds| format!("{seconds:.2} s"))),
        );
        lines.extend((!spent.is_empty()).then(|| format!("Spent: {}.", spent.join(", "))));
        if let Some((keys, Waste { wrong_branches, bumps, recovery, other })) =
            wasted_keys.zip(waste)
        {
            let recovery = recovery.map_or(String::new(), |keys| format!("{keys} on recovery, "));
            lines.push(format!(
                "Wasted: {keys} keys; {wrong_branches} on wrong branches, {bumps} on bumps, \
                 {recovery}{other} otherwise."
            ));
        }
        lines.extend(self.figures.detours.iter().map(
            |ListedDetour { from, first_frame, last_frame, keys }| {
                let cost = keys.map_or(String::new(), |keys| format!(", {keys} keys"));
                format!("Detour from {from}: frames {first_frame} to {last_frame}{cost}.")
            },
        ));
        lines
    }

    /// Fails if the bot was verified against the recording, and acted differently.
    pub fn verdict(&self) -> anyhow::Result<()> {
        let difference = self.verification.as_ref().and_then(|checked| checked.difference.as_ref());
        difference.map_or(Ok(()), |difference| Err(anyhow::anyhow!("{difference}")))
    }
}
