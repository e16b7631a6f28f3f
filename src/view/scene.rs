//! One moment of a run, with all that a view shows of it.

use std::f32::consts::FRAC_PI_4;

use super::camera::DepthBuffer;
use super::map::MapLayers;
use crate::maze::geometry::{Cell, Direction, Key};
use crate::maze::mapper::{Counters, FrameEvent, Mapper, Reason};
use crate::maze::perception::{Balance, Camera, RowWeights};
use crate::text::printable;

/// It borrows nothing, so it can be queued, or kept to go back to.
#[derive(Clone)]
pub struct Scene {
    pub(super) event: FrameEvent,
    pub(super) depths: DepthBuffer,
    pub(super) map: MapLayers,
    pub(super) balance: Balance,
    pub(super) position: Cell,
    pub(super) arrow: Direction,
    pub(super) cells_known: usize,
    pub(super) cells_walked: u64,
    pub(super) counters: Counters,
    pub(super) round_trips: u64,
    pub(super) recoveries: u64,
    /// The flag, or failing that a word, once the game is won.
    pub(super) win: Option<String>,
}

impl Scene {
    /// The latest moment of a run that has shown a frame.
    pub fn of(run: &Mapper) -> Option<Self> {
        let event = run.frame()?;
        Some(Self {
            event: event.clone(),
            depths: DepthBuffer::of(&event.seen.camera),
            map: MapLayers::of(run),
            balance: event.seen.camera.balance(&RowWeights::EVEN),
            position: run.trail().head()?,
            arrow: event.arrow,
            cells_known: run.map().cells_known(),
            cells_walked: run.trail().cells_walked(),
            counters: run.counters(),
            round_trips: run.ledger().writes(),
            recoveries: run.ledger().recoveries(),
            win: run.has_won().then(|| run.flag().map_or("Escaped".into(), printable)),
        })
    }

    pub(super) fn screen(&self) -> &Camera {
        &self.event.seen.camera
    }

    /// Counted from 1.
    pub fn frame(&self) -> u64 {
        self.counters.frames
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        self.screen().pixels().len() * size_of::<crate::screen::Pixel>() + self.map.bytes()
    }

    /// Why the camera shows few walls or none, on a screen so small that the box hides its middle.
    pub(super) fn camera_notice(&self) -> Option<String> {
        let size = self.screen().size();
        let (row, column) = size.gps_corner();
        let is_covered = row < size.height / 2 && column < size.width / 2;
        is_covered.then(|| format!("At {size} the GPS box hides this"))
    }

    /// The frame's key, and what it did.
    pub(super) fn key_in_words(&self) -> String {
        let Some(key) = self.event.key else { return "-".to_owned() };
        let effect = match self.event.action() {
            _ if self.event.bumped => "bump",
            Some(Key::Forward) => "forward",
            Some(Key::Back) => "back",
            Some(Key::Left) => "turn left",
            Some(Key::Right) => "turn right",
            None => "no move",
        };
        format!("{} {effect}", key.escape_debug())
    }

    /// The nearest of eight compass points, or of the arrow's four if the pose is not known.
    pub(super) fn heading_in_words(&self) -> &'static str {
        const POINTS: [&str; 8] = [
            "east",
            "south-east",
            "south",
            "south-west",
            "west",
            "north-west",
            "north",
            "north-east",
        ];
        let heading = self.event.pose.map_or(self.arrow.heading(), |pose| pose.heading);
        POINTS[(heading / FRAC_PI_4).round().rem_euclid(8.0) as usize]
    }

    /// Why the frame's key was sent, in plain words.
    pub(super) fn reason(&self) -> Option<&'static str> {
        self.event.reason.map(Reason::in_words)
    }
}
