//! From a route to the keys that walk it.
//!
//! A turn is 0.25 rad, so a quarter turn is 6.28 presses, and no count of keys points the player
//! straight down a side passage. The `drunk` pilot uses fixed counts and corrects its misses by the
//! camera. The `reckon` pilot knows its pose, and tries keys on its map before it sends them.

mod batch;
mod drunk;
mod key_search;
mod params;
mod reckon;
mod slip;

pub use batch::{Batch, Pilot, USUAL_PRICE};
pub use drunk::{Alignment, Correction};
pub use params::{Assignment, ParamSpec, Params, PilotKind};
pub use reckon::fewest_keys;
pub(crate) use slip::Slip;

impl PilotKind {
    /// Such a pilot. The `seed` decides its random choices.
    pub fn build(self, params: Params, seed: u64) -> Box<dyn Pilot> {
        match self {
            Self::Reckon => Box::new(reckon::ReckonPilot::new(params, seed)),
            Self::Drunk => Box::new(drunk::DrunkPilot::new(params, seed)),
        }
    }
}
