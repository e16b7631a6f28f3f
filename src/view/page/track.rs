//! What the page shows of one run, frame by frame.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::deltas::{Deltas, Layers, step_number};
use crate::analysis::{Detour, detours};
use crate::conversation::Reason;
use crate::maze::decisions::Decision;
use crate::maze::geometry::{Cell, ScreenSize};
use crate::maze::mapper::FrameEvent;
use crate::maze::perception::Silhouette;
use crate::maze::pilot::{Alignment, Params};
use crate::recording::Record;
use crate::view::alignment::{WhatIf, pixel_buffer, threshold_in_words};
use crate::view::first_person::{self, WallHues, best_pose};
use crate::view::map::MapLayers;
use crate::view::scene::{heading_in_words, key_in_words};

/// A larger map is compared whole only now and then, at so many cells a frame. In between it is
/// only added to.
const MOST_CELLS_ALWAYS_COMPARED: u64 = 10_000;
const CELLS_COMPARED_A_FRAME: u64 = 500;
const NOT_KNOWN: i64 = -1;

/// The script's `Caption`: the key, its reason, the heading and the first-person view's label.
type Caption =
    (Option<(String, &'static str)>, Option<(&'static str, Reason)>, &'static str, String);
/// The map's revision, the player's cell and the batch. While they stay, so does the picture.
type MapState = (usize, Option<Cell>, Option<u64>);

/// The frames of one run, as the page stores them.
#[derive(Default)]
pub struct Track {
    columns: BTreeMap<&'static str, Deltas>,
    captions: Vec<Caption>,
    /// The first frame of each batch, and the number of the latest.
    batches: Deltas,
    batch: Option<u64>,
    recoveries: Vec<u64>,
    pub(super) detours: Vec<Detour>,
    layers: Layers,
    hues: WallHues,
    size: [i32; 2],
    map_state: MapState,
    /// The latest frame whose whole map was compared.
    compared_at: u64,
}

impl Track {
    /// Adds the frame that `record` has just taken in.
    pub fn add(&mut self, record: &Record) {
        let run = &record.mapper;
        let Some(frame) = run.frame() else { return };
        self.add_row(record, frame);
        self.hues.add(&WallHues::in_view(run));
        if frame.batch > self.batch {
            self.batch = frame.batch;
            self.batches.push(frame.number as i64);
        }
        let state = (run.map().revision(), run.position(), frame.batch);
        if std::mem::replace(&mut self.map_state, state) == state {
            return;
        }
        let cells = (self.size[0] * self.size[1]) as u64;
        let allowed = (frame.number - self.compared_at) * CELLS_COMPARED_A_FRAME;
        if cells <= allowed.max(MOST_CELLS_ALWAYS_COMPARED) {
            self.compare_map(record);
        } else {
            self.layers.extend(frame.number, run);
        }
    }

    /// Ends the track with what `record` holds. A win adds a step to the map, but no frame.
    pub fn close(&mut self, record: &Record) {
        self.compare_map(record);
        self.detours = detours(record).collect();
        self.recoveries = record.recovery_frames.clone();
    }

    fn compare_map(&mut self, Record { mapper, decisions, .. }: &Record) {
        let Some(frame) = mapper.frame() else { return };
        let map = MapLayers::of(mapper, frame, decisions.bot());
        self.layers.update(frame.number, &map);
        self.size = [0, 1].map(|axis| self.size[axis].max(map.size()[axis]));
        self.compared_at = frame.number;
    }

    fn add_row(&mut self, record: &Record, frame: &FrameEvent) {
        let reason = record.decisions.reason(frame).map(|reason| (reason.in_words(), reason));
        let label = first_person::label(&record.mapper, frame, frame.pose.is_none());
        let caption = (key_in_words(frame), reason, heading_in_words(frame), label);
        let known = self.captions.iter().position(|known| *known == caption);
        let caption = known.unwrap_or_else(|| {
            self.captions.push(caption);
            self.captions.len() - 1
        });
        let (cell, pose) = (frame.position(), best_pose(&record.mapper, frame));
        let walls = record.has_camera().then(|| frame.wall_pixels());
        // Rounding down keeps a pose within its cell.
        let hundredths = |number: f32| (f64::from(number) * 100.0).floor() as i64;
        for (column, value) in [
            ("cellX", cell.map_or(NOT_KNOWN, |cell| cell.x.into())),
            ("cellY", cell.map_or(NOT_KNOWN, |cell| cell.y.into())),
            ("x", hundredths(pose.x)),
            ("y", hundredths(pose.y)),
            ("heading", hundredths(pose.heading)),
            ("left", walls.map_or(NOT_KNOWN, |(left, _)| left.into())),
            ("right", walls.map_or(NOT_KNOWN, |(_, right)| right.into())),
            ("millis", record.time().map_or(NOT_KNOWN, |time| time.as_millis() as i64)),
            ("caption", caption as i64),
        ] {
            self.columns.entry(column).or_default().push(value);
        }
    }

    /// The script's `RunData`.
    pub(super) fn data(&self, findings: Value, what_if: Option<WhatIf>) -> Value {
        let walls_of = |hue| {
            let mut walls: Vec<_> = self.hues.walls(hue).map(|it| step_number([it; 2])).collect();
            walls.sort();
            Deltas::from_iter(walls)
        };
        json!({
            "findings": findings,
            "alignment": what_if.and_then(alignment_data),
            "columns": self.columns,
            "captions": self.captions,
            "batches": self.batches,
            "recoveries": self.recoveries,
            "layers": self.layers,
            "hues": (0..8).map(walls_of).collect::<Vec<_>>(),
            "size": self.size,
        })
    }
}

/// The script's `AlignmentData`. Returns `None` if there is no decision.
fn alignment_data(what_if: WhatIf) -> Option<Value> {
    let view = &what_if.decisions.first()?.walls;
    let rule = |(name, params): (&str, Params)| {
        let changes = params.changes_from(&what_if.recorded);
        let changes: String = changes.iter().map(|change| format!(" {change}")).collect();
        let colours = [false, true].map(|is_wall| -> Deltas {
            let picture = pixel_buffer(view, &params, |_, _| is_wall);
            picture.pixels().map(|it| i32::from_be_bytes([0, it[0], it[1], it[2]]).into()).collect()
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
fn edges(walls: &Silhouette) -> Deltas {
    let ScreenSize { width, height } = walls.size;
    let is_wall = |pixel: usize| walls.is_wall(pixel % height, pixel / height);
    let is_edge = |&pixel: &usize| is_wall(pixel) != pixel.checked_sub(1).is_some_and(is_wall);
    (0..width * height).filter(is_edge).map(|pixel| pixel as i64).collect()
}
