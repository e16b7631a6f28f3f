//! One moment of a run, with all that a view shows of it.

use std::f32::consts::FRAC_PI_4;

use super::first_person::{FirstPerson, best_pose};
use super::map::MapLayers;
use crate::conversation::Reason;
use crate::maze::bot::Settings;
use crate::maze::explore::ExplorerKind;
use crate::maze::geometry::{Cell, Direction, Key, Pose};
use crate::maze::mapper::{Counters, FrameEvent, Mapper};
use crate::maze::perception::{Balance, Camera, RowWeights};
use crate::maze::pilot::PilotKind;
use crate::recording::Header;
use crate::text::printable;

/// What is shown only of a bot that goes by it.
#[derive(Clone, Copy, Default)]
pub struct Overlays {
    pub(super) marks: bool,
    balance: bool,
}

impl Overlays {
    pub fn of(bot: &Settings) -> Self {
        Self {
            marks: bot.explorer == ExplorerKind::Tremaux,
            balance: bot.pilot == PilotKind::Drunk,
        }
    }

    /// None, unless the recording says which bot played.
    pub fn recorded_in(header: Option<&Header>) -> Self {
        header.and_then(Header::bot).as_ref().map(Self::of).unwrap_or_default()
    }
}

/// It borrows nothing, so it can be queued, or kept to go back to.
#[derive(Clone)]
pub struct Scene {
    pub(super) event: FrameEvent,
    pub(super) overlays: Overlays,
    pub(super) first_person: FirstPerson,
    pub(super) map: MapLayers,
    pub(super) balance: Option<Balance>,
    pub(super) position: Cell,
    pub(super) arrow: Direction,
    pub(super) cells_known: usize,
    pub(super) cells_walked: u64,
    /// Those that have been answered, which leaves out the rest of a batch.
    pub(super) keys: usize,
    pub(super) counters: Counters,
    pub(super) round_trips: u64,
    pub(super) recoveries: u64,
    /// The flag, or failing that a word, once the game is won.
    pub(super) win: Option<String>,
}

impl Scene {
    /// The latest moment of a run that has shown a frame.
    pub fn of(run: &Mapper, overlays: Overlays) -> Option<Self> {
        let event = run.frame()?;
        let (pose, position) = (best_pose(run, event), run.trail().head()?);
        // The winning key draws no frame, so the last pose lies short of the exit.
        let player = Pose {
            heading: pose.heading,
            ..if run.has_won() { Pose::starting_in(position) } else { pose }
        };
        Some(Self {
            event: event.clone(),
            overlays,
            first_person: FirstPerson::of(run, event),
            map: MapLayers::of(run, player, overlays),
            balance: overlays.balance.then(|| event.seen.camera.balance(&RowWeights::EVEN)),
            position,
            arrow: event.arrow,
            cells_known: run.map().cells_known(),
            cells_walked: run.trail().cells_walked(),
            keys: if run.has_won() { run.ledger().sent() } else { run.ledger().answered() },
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
        let screen = self.screen().pixels().len() * size_of::<crate::screen::Pixel>();
        screen + self.first_person.bytes() + self.map.bytes()
    }

    /// Why the frame's key was sent, in plain words.
    pub(super) fn reason(&self) -> Option<&'static str> {
        self.event.reason.map(Reason::in_words)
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
