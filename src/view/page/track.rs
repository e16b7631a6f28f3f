//! What the page shows of one run, frame by frame.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::deltas::{Layers, deltas, step_number};
use crate::analysis::{Detour, detours};
use crate::conversation::Reason;
use crate::maze::{Alignment, Decision, FrameEvent, Params, ScreenSize, Silhouette};
use crate::recording::Record;
use crate::view::alignment::{WhatIf, pixel_buffer, threshold_in_words};
use crate::view::map::best_pose;
use crate::view::painter::WallHues;
use crate::view::scene::{heading_in_words, key_in_words, label};

const NOT_KNOWN: i32 = -1;

/// The script's `Caption`: the key, its reason, the heading and the first-person view's label.
type Caption =
    (Option<(String, &'static str)>, Option<(&'static str, Reason)>, &'static str, String);

/// The frames of one run, as the page stores them.
#[derive(Default)]
pub struct Track {
    columns: BTreeMap<&'static str, Vec<i32>>,
    captions: Vec<Caption>,
    /// The first frame of each batch, by its number.
    batches: BTreeMap<u64, i32>,
    recoveries: Vec<u64>,
    pub(super) detours: Vec<Detour>,
    layers: Layers,
    hues: WallHues,
}

impl Track {
    /// Adds the frame that `record` has just taken in.
    pub fn add(&mut self, record: &Record) {
        let Some(frame) = record.mapper.frame() else { return };
        self.add_row(record, frame);
        self.hues.learn(frame, record.mapper.map().grid());
        self.layers.follow(record, frame);
        if let Some(batch) = frame.batch {
            self.batches.entry(batch).or_insert(frame.number as i32);
        }
    }

    /// Ends the track with what `record` holds. A win adds a step to the map, but no frame.
    pub(super) fn close(&mut self, record: &Record) {
        self.layers.compare(record);
        self.detours = detours(record).collect();
        self.recoveries = record.recovery_frames.clone();
    }

    fn add_row(&mut self, record: &Record, frame: &FrameEvent) {
        let reason = record.decisions.reason(frame).map(|reason| (reason.in_words(), reason));
        let label = label(&record.mapper, frame, frame.pose.is_none());
        let caption = (key_in_words(frame), reason, heading_in_words(frame), label);
        let index = self.captions.iter().take_while(|known| **known != caption).count();
        if index == self.captions.len() {
            self.captions.push(caption);
        }
        let (cell, pose) = (frame.position(), best_pose(&record.mapper, frame));
        let walls = record.has_camera().then(|| frame.wall_pixels());
        let millis = record.time().and_then(|time| time.as_millis().try_into().ok());
        // Rounding down keeps a pose within its cell.
        let hundredths = |number: f32| (f64::from(number) * 100.0).floor() as i32;
        for (column, value) in [
            ("cellX", cell.map_or(NOT_KNOWN, |cell| cell.x)),
            ("cellY", cell.map_or(NOT_KNOWN, |cell| cell.y)),
            ("x", hundredths(pose.x)),
            ("y", hundredths(pose.y)),
            ("heading", hundredths(pose.heading)),
            ("left", walls.map_or(NOT_KNOWN, |(left, _)| left as i32)),
            ("right", walls.map_or(NOT_KNOWN, |(_, right)| right as i32)),
            ("millis", millis.unwrap_or(NOT_KNOWN)),
            ("caption", index as i32),
        ] {
            self.columns.entry(column).or_default().push(value);
        }
    }

    /// The script's `RunData`.
    pub(super) fn data(&self, findings: Value, what_if: Option<WhatIf>) -> Value {
        let walls_of = |hue| self.hues.walls(hue).map(|wall| step_number([wall; 2]));
        let hues = (0..8).map(|hue| deltas(walls_of(hue).collect::<BTreeSet<_>>()));
        let columns = self.columns.iter().map(|(&name, column)| (name, deltas(column.clone())));
        json!({
            "findings": findings,
            "alignment": what_if.and_then(alignment_data),
            "columns": columns.collect::<Value>(),
            "captions": self.captions,
            "batches": deltas(self.batches.values().copied()),
            "recoveries": self.recoveries,
            "layers": self.layers.data(),
            "hues": hues.collect::<Value>(),
            "size": self.layers.size,
        })
    }
}

/// The script's `AlignmentData`. Returns `None` if there is no decision.
fn alignment_data(what_if: WhatIf) -> Option<Value> {
    let view = &what_if.decisions.first()?.walls;
    let rule = |(name, params): (&str, Params)| {
        let changes = params.changes_from(&what_if.recorded);
        let changes: String = changes.iter().map(|change| format!(" {change}")).collect();
        let colours = [false, true].map(|is_wall| {
            let picture = pixel_buffer(view, &params, Some(is_wall));
            deltas(picture.pixels().map(|it| i32::from_be_bytes([0, it[0], it[1], it[2]])))
        });
        let reading = |decision: &&Decision| {
            let Alignment { balance, threshold, .. } = decision.with(&params);
            let limit = threshold_in_words(decision, &params);
            let sentence = what_if.sentence(decision, &params);
            let [left, right] = [balance.left, balance.right].map(|count| format!("{count:.0}"));
            json!([[left, right, limit, sentence], (balance.lean() * 1e3).round() / 1e3, threshold])
        };
        let readings: Value = what_if.decisions.iter().map(reading).collect();
        json!({ "name": format!("{name}{changes}"), "colours": colours, "readings": readings })
    };
    Some(json!({
        "size": [view.size.width, view.size.height],
        "frames": what_if.frames(),
        "walls": what_if.decisions.iter().map(|it| edges(&it.walls)).collect::<Vec<_>>(),
        "failed": what_if.failed(),
        "changed": what_if.changed,
        "rules": what_if.rules().map(rule).collect::<Value>(),
        "note": what_if.note(),
    }))
}

/// The pixels at which a wall begins or ends, counted down each column in turn.
fn edges(walls: &Silhouette) -> String {
    let ScreenSize { width, height } = walls.size;
    let is_wall = |pixel: usize| walls.is_wall(pixel % height, pixel / height);
    let is_edge = |&pixel: &usize| is_wall(pixel) != pixel.checked_sub(1).is_some_and(is_wall);
    deltas((0..width * height).filter(is_edge).map(|pixel| pixel as i32))
}
