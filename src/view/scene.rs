//! One moment of a run, with all that a view shows of it.

use std::f32::consts::FRAC_PI_4;

use super::map::{MapLayers, Stroke, best_pose};
use super::theme::{self, Colour};
use crate::conversation::Reason;
use crate::maze::{Cell, Decisions, FrameEvent, Grid, Key, Mapper, Pose, Terrain};
use crate::text::printable;

/// The most memory that any view spends on scenes.
const MOST_BYTES: usize = 60 << 20;

/// One moment of a run. It borrows nothing, so it can be queued, or kept to go back to.
pub struct Scene {
    pub(super) frame: FrameEvent,
    pub(super) terrain: Grid<Terrain>,
    pub(super) map: MapLayers,
    pub(super) pose: Pose,
    /// Whether neither a tracked pose nor the screen tells what lies ahead.
    pub(super) is_rough: bool,
    pub(super) label: String,
    pub(super) position: Cell,
    pub(super) cells_known: usize,
    pub(super) cells_walked: u64,
    /// Those that have been answered, which leaves out the rest of a batch.
    pub(super) keys: usize,
    pub(super) round_trips: u64,
    pub(super) recoveries: u64,
    pub(super) has_won: bool,
}

impl Scene {
    /// The latest moment of `run`. Returns `None` before its first frame.
    pub fn of(run: &Mapper, decisions: &Decisions) -> Option<Self> {
        let mut frame = run.frame()?.clone();
        frame.reason = decisions.reason(&frame);
        let is_rough = frame.pose.is_none() && !frame.seen.camera.size.suits_the_camera();
        Some(Self {
            terrain: run.map().grid().clone(),
            map: MapLayers::of(run, &frame, decisions.bot.as_ref()),
            pose: best_pose(run, &frame),
            is_rough,
            label: label(run, &frame, is_rough),
            frame,
            position: run.trail().head()?,
            cells_known: run.map().cells_known(),
            cells_walked: run.trail().cells_walked,
            keys: if run.has_won() { run.ledger().sent() } else { run.ledger().answered() },
            round_trips: run.ledger().writes(),
            recoveries: run.ledger().recoveries,
            has_won: run.has_won(),
        })
    }

    /// How many scenes as large as this one a view may keep, if it has use for that many at `most`.
    pub(super) fn how_many_to_keep(&self, most: usize) -> usize {
        let screen = self.frame.seen.camera.pixels.len() * size_of::<crate::screen::Pixel>();
        let map = 4 * (self.terrain.width() * self.terrain.height()) as usize;
        // Up to about half of the known cells have been walked.
        let trail = self.cells_known / 2 * size_of::<Stroke>();
        (MOST_BYTES / (screen + map + trail)).clamp(1, most)
    }

    /// What the player is doing, in plain words, and the colour to say it in.
    pub(super) fn activity(&self) -> (&'static str, Colour) {
        match self.frame.reason {
            _ if self.has_won => ("Escaped", theme::EXIT),
            Some(reason) if reason.is_recovery() => (reason.in_words(), theme::RECOVERY),
            Some(Reason::Blind) => (Reason::Blind.in_words(), theme::BLIND),
            reason => (reason.map_or("", Reason::in_words), theme::FAINT),
        }
    }
}

/// What a viewer must know in order to read the view. A turn counts as the step that it leads to.
pub fn label(run: &Mapper, frame: &FrameEvent, is_rough: bool) -> String {
    let mut keys = frame.action().into_iter().chain(run.ledger().keys_ahead());
    let is_reversing = keys.find(|key| !key.is_turn()) == Some(Key::Back);
    let origin = if is_rough { "roughly redrawn" } else { "redrawn" };
    format!("{origin}{}", if is_reversing { " · driving backwards" } else { "" })
}

/// The frame's key and what it did, if that is known.
pub fn key_in_words(frame: &FrameEvent) -> Option<(String, &'static str)> {
    let effect = match frame.action() {
        _ if frame.bumped => "bump",
        Some(Key::Forward) => "forward",
        Some(Key::Back) => "back",
        Some(Key::Left) => "turn left",
        Some(Key::Right) => "turn right",
        None => "no move",
    };
    Some((printable(&frame.key?.to_string()), effect))
}

/// The nearest of eight compass points, or of the arrow's four if the pose is not known.
pub fn heading_in_words(frame: &FrameEvent) -> &'static str {
    const POINTS: [&str; 8] =
        ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"];
    let heading = frame.pose.map_or(frame.arrow.heading(), |pose| pose.heading);
    POINTS[(heading / FRAC_PI_4).round().rem_euclid(8.0) as usize]
}
