//! From a route to the keys that walk it.

mod drunk;
mod params;
mod params_file;

use serde::{Deserialize, Serialize};

use crate::geometry::{Cell, Key};
use crate::map::Map;
use crate::sense::Observation;
use drunk::DrunkPilot;
pub use drunk::alignment;
pub use params::{KNOBS, Knob, Params};
pub use params_file::BadParams;

/// How to drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PilotKind {
    /// One cell at a time with fixed key counts, aligning by the camera after a miss
    Drunk,
}

/// Keys to send together.
pub struct Batch {
    pub keys: Vec<Key>,
    /// What the pilot had to resort to, if the batch before went wrong.
    pub recovery: Option<Recovery>,
}

/// The ways of getting back on course, from mild to desperate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    Aligned,
    VeryDrunk,
}

impl Recovery {
    /// The marker that stands for it in a recording.
    pub fn marker(self) -> &'static str {
        match self {
            Self::Aligned => "recovery: align",
            Self::VeryDrunk => "recovery: very drunk",
        }
    }
}

pub enum Pilot {
    Drunk(DrunkPilot),
}

impl Pilot {
    pub fn new(kind: PilotKind, params: Params, seed: u64) -> Self {
        match kind {
            PilotKind::Drunk => Self::Drunk(DrunkPilot::new(params, seed)),
        }
    }

    /// Follows a key, and the frame that it drew if that can be trusted.
    pub fn follow(&mut self, _key: Option<Key>, _seen: Option<&Observation>, _map: &Map) {}

    /// Forgets its last batch, after a person has steered.
    pub fn take_over(&mut self) {
        match self {
            Self::Drunk(pilot) => pilot.take_over(),
        }
    }

    /// Whether its keys are sure to do just what it expects.
    pub fn is_exact(&self) -> bool {
        false
    }

    /// The next keys along `route`, which has at least two cells and begins where `seen` was.
    pub fn steer(&mut self, route: &[Cell], seen: &Observation, _map: &Map) -> Batch {
        match self {
            Self::Drunk(pilot) => pilot.steer(route, seen),
        }
    }
}
