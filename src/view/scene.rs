//! One moment of a run, with all that a view shows of it.

use std::f32::consts::FRAC_PI_4;

use image::RgbImage;

use super::first_person::{FirstPerson, WallHues};
use super::map::{Framing, MapLayers};
use super::theme::{self, Colour, LegendEntry};
use crate::conversation::Reason;
use crate::maze::decisions::Decisions;
use crate::maze::geometry::{Cell, Key};
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::text::printable;

/// One moment of a run. It borrows nothing, so it can be queued, or kept to go back to.
#[derive(Clone)]
pub struct Scene {
    pub(super) frame: FrameEvent,
    pub(super) first_person: FirstPerson,
    pub(super) map: MapLayers,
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
        Some(Self {
            first_person: FirstPerson::of(run, &frame),
            map: MapLayers::of(run, &frame, decisions.bot()),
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

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        let screen = self.frame.seen.camera.pixels.len() * size_of::<crate::screen::Pixel>();
        screen + size_of_val(self) + self.map.bytes()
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

/// Paints one scene after another, and remembers what a single scene does not hold.
#[derive(Default)]
pub struct Painter {
    pub hues: WallHues,
    /// On any map so far, so that an entry of the legend does not blink.
    map_colours: Vec<Colour>,
}

impl Painter {
    pub fn first_person(&mut self, scene: &Scene, width: u32, height: u32) -> RgbImage {
        self.hues.add(&scene.first_person.hues);
        scene.first_person.paint(width, height, &self.hues)
    }

    pub fn map(&mut self, map: &MapLayers, width: u32, height: u32, framing: Framing) -> RgbImage {
        let picture = map.paint(width, height, framing);
        let mut latest = None;
        for &colour in picture.pixels() {
            if latest.replace(colour) != Some(colour) && !self.map_colours.contains(&colour) {
                self.map_colours.push(colour);
            }
        }
        picture
    }

    /// Those of the `entries` that have been drawn.
    pub fn legend(&self, entries: &[LegendEntry]) -> Vec<LegendEntry> {
        entries.iter().copied().filter(|(colour, _)| self.map_colours.contains(colour)).collect()
    }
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
