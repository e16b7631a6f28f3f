//! What the page shows of one run, frame by frame.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::deltas::Deltas;
use super::findings::{self, Span};
use super::layers::{Layers, step_number};
use crate::conversation::Reason;
use crate::maze::geometry::Cell;
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::view::Overlays;
use crate::view::first_person::{self, WallHues, best_pose};
use crate::view::map::MapLayers;
use crate::view::scene::{heading_in_words, key_in_words};

/// A larger map is compared whole only now and then, at so many cells a frame. In between it is
/// only added to.
const MOST_CELLS_ALWAYS_COMPARED: u64 = 10_000;
const CELLS_COMPARED_A_FRAME: u64 = 500;
const NOT_KNOWN: i64 = -1;

/// The script's `RunData`, but for the findings.
#[derive(Serialize)]
pub struct Track {
    columns: BTreeMap<&'static str, Deltas>,
    captions: Vec<Caption>,
    batches: Vec<u64>,
    recoveries: Vec<u64>,
    detours: Vec<Span>,
    layers: Layers,
    #[serde(serialize_with = "walls_by_hue")]
    hues: WallHues,
    size: [i32; 2],
    #[serde(skip)]
    overlays: Overlays,
    #[serde(skip)]
    batch: Option<u64>,
    #[serde(skip)]
    map_state: Option<MapState>,
    /// The latest frame whose whole map was compared.
    #[serde(skip)]
    compared_at: u64,
}

#[derive(PartialEq, Serialize)]
struct Caption {
    key: Option<(String, &'static str)>,
    reason: Option<(&'static str, Reason)>,
    facing: &'static str,
    label: String,
}

/// The map's revision, the player's cell and the batch. While they stay, so does the picture.
type MapState = (usize, Option<Cell>, Option<u64>);

impl Track {
    pub fn new(overlays: Overlays) -> Self {
        Self {
            columns: BTreeMap::new(),
            captions: Vec::new(),
            batches: Vec::new(),
            recoveries: Vec::new(),
            detours: Vec::new(),
            layers: Layers::new(),
            hues: WallHues::default(),
            size: [1, 1],
            overlays,
            batch: None,
            map_state: None,
            compared_at: 0,
        }
    }

    /// Adds the frame that `run` has just shown, at `time` since the start if that is known.
    pub fn add(&mut self, run: &Mapper, time: Option<Duration>) {
        let Some(frame) = run.frame() else { return };
        self.add_row(run, frame, time);
        self.hues.add(&WallHues::in_view(run));
        if frame.batch > self.batch {
            self.batch = frame.batch;
            self.batches.push(frame.number);
            self.recoveries
                .extend(frame.reason.filter(|it| it.is_recovery()).map(|_| frame.number));
        }
        let state = Some(map_state(run));
        if std::mem::replace(&mut self.map_state, state) == state {
            return;
        }
        let cells = (self.size[0] * self.size[1]) as u64;
        let allowed = (frame.number - self.compared_at) * CELLS_COMPARED_A_FRAME;
        if cells <= allowed.max(MOST_CELLS_ALWAYS_COMPARED) {
            self.update_map(run);
        } else {
            self.layers.extend(frame.number, run);
        }
    }

    /// Ends the track with what `run` knows now. A win adds a step to the map, but no frame.
    pub fn close(&mut self, run: &Mapper) {
        self.update_map(run);
        self.detours = findings::detours(run);
    }

    fn update_map(&mut self, run: &Mapper) {
        let Some(frame) = run.frame() else { return };
        let map = MapLayers::of(run, best_pose(run, frame), self.overlays);
        self.layers.update(frame.number, &map);
        self.size = [0, 1].map(|axis| self.size[axis].max(map.size()[axis]));
        self.compared_at = frame.number;
    }

    fn add_row(&mut self, run: &Mapper, frame: &FrameEvent, time: Option<Duration>) {
        let caption = Caption {
            key: key_in_words(frame),
            reason: frame.reason.map(|reason| (reason.in_words(), reason)),
            facing: heading_in_words(frame),
            label: first_person::label(run, frame, frame.pose.is_none()),
        };
        let known = self.captions.iter().position(|known| *known == caption);
        let caption = known.unwrap_or_else(|| {
            self.captions.push(caption);
            self.captions.len() - 1
        });
        let (cell, pose, (left, right)) =
            (frame.position(), best_pose(run, frame), frame.wall_pixels());
        // Rounding down keeps a pose within its cell.
        let hundredths = |number: f32| (f64::from(number) * 100.0).floor() as i64;
        for (column, value) in [
            ("cellX", cell.map_or(NOT_KNOWN, |cell| cell.x.into())),
            ("cellY", cell.map_or(NOT_KNOWN, |cell| cell.y.into())),
            ("x", hundredths(pose.x)),
            ("y", hundredths(pose.y)),
            ("heading", hundredths(pose.heading)),
            ("left", left.into()),
            ("right", right.into()),
            ("millis", time.map_or(NOT_KNOWN, |time| time.as_millis() as i64)),
            ("caption", caption as i64),
        ] {
            self.columns.entry(column).or_default().push(value);
        }
    }
}

fn map_state(run: &Mapper) -> MapState {
    (run.map().revision(), run.position(), run.frame().and_then(|frame| frame.batch))
}

fn walls_by_hue<S: Serializer>(hues: &WallHues, serializer: S) -> Result<S::Ok, S::Error> {
    let mut walls = <[Vec<i64>; 8]>::default();
    hues.walls().for_each(|wall| walls[usize::from(hues.of(wall))].push(step_number([wall; 2])));
    walls.iter_mut().for_each(|walls| walls.sort());
    walls.map(Deltas::from_iter).serialize(serializer)
}
