//! A summary in words: a line for each thing that the run tells.

use std::fmt;

use super::link::{Link, Time};
use super::summary::{FileSummary, ListedDetour, Summary};
use super::waste::Waste;
use crate::maze::mapper::Circles;
use crate::text::counted;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.in_words(""))
    }
}

impl fmt::Display for FileSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary.in_words(&format!(" ({})", self.format)))
    }
}

impl Summary {
    fn in_words(&self, format: &str) -> String {
        let Self { outcome, frames, cells_known, cells_walked, recoveries, .. } = self;
        let reason = self.reason.as_ref().map_or(String::new(), |reason| format!(" ({reason})"));
        let last_seen = self.position.map_or(String::new(), |cell| format!(", last at {cell}"));
        let outcome = format!(
            "Outcome: {outcome}{reason}. {frames} frames{last_seen}; {cells_walked} cells walked, \
             {cells_known} known, {recoveries} recoveries{format}."
        );
        let keys = self.keys.zip(self.round_trips);
        let spent = [
            keys.map(|(keys, trips)| format!("{keys} keys in {trips} round trips")),
            self.seconds.map(|seconds| format!("{seconds:.2} s")),
        ];
        let lines = [
            Some(outcome),
            listed(spent).map(|spent| format!("Spent: {spent}.")),
            self.link.in_words().map(|link| format!("Link: {link}.")),
            time(self.time).map(|time| format!("Time: {time}.")),
            self.waste.map(waste),
            self.circles.map(|Circles { place, first_frame, last_frame }| {
                format!("Circles at {place}: frames {first_frame} to {last_frame}.")
            }),
        ];
        let lines = lines.into_iter().flatten().chain(self.detours.iter().map(detour));
        Vec::from_iter(lines.chain([self.verdict.to_string()])).join("\n")
    }
}

impl Link {
    /// Unless nothing is known of it.
    pub fn in_words(&self) -> Option<String> {
        let fault = |share: Option<f32>, what| {
            share.filter(|&it| it > 0.0).map(|it| format!("{} of keys {what}", percent(it)))
        };
        let is_faultless = self.lost_keys.is_some() && self.faults() == [0.0; 3];
        let pauses = |(count, seconds): (u64, f64)| match count {
            0 => "no pause".to_owned(),
            _ => format!("{} of {seconds:.1} s in all", counted(count, "pause")),
        };
        listed([
            self.rtt_ms.map(|millis| format!("{millis} ms a round trip")),
            fault(self.lost_keys, "lost"),
            fault(self.dropped_keys, "dropped"),
            fault(self.repeated_keys, "doubled"),
            is_faultless.then(|| "no key lost, dropped or doubled".to_owned()),
            self.pauses.zip(self.paused_seconds).map(pauses),
        ])
    }
}

fn time(Time { round_trips, silences, frames, bot }: Time) -> Option<String> {
    let parts = [
        (round_trips, "in round trips"),
        (silences, "in silences"),
        (frames, "for frames on their way"),
        (bot, "for thinking"),
    ];
    listed(parts.map(|(seconds, what)| Some(format!("{:.2} s {what}", seconds?))))
}

fn waste(waste @ Waste { wrong_branches, link, bumps, recovery, other }: Waste) -> String {
    let link = if link == 0 { String::new() } else { format!("{link} to the link, ") };
    let recovery = recovery.map_or(String::new(), |keys| format!("{keys} on recovery, "));
    format!(
        "Wasted: {} keys; {wrong_branches} on wrong branches, {link}{bumps} on bumps, \
         {recovery}{other} otherwise.",
        waste.total()
    )
}

fn detour(ListedDetour { from, first_frame, last_frame, keys }: &ListedDetour) -> String {
    let cost = keys.map_or(String::new(), |keys| format!(", {keys} keys"));
    format!("Detour from {from}: frames {first_frame} to {last_frame}{cost}.")
}

/// With a decimal, or two where one would show nothing.
pub fn percent(share: f32) -> String {
    format!("{:.*}%", if share < 0.001 { 2 } else { 1 }, 100.0 * share)
}

fn listed(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    parts.into_iter().flatten().reduce(|list, part| format!("{list}, {part}"))
}
