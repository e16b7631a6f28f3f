//! From a route to the keys that walk it.

mod drunk;
mod key_search;
mod params;
mod params_file;
mod reckon;
mod slip;

use crate::conversation::Reason;
use crate::maze::explore::Leg;
use crate::maze::geometry::Key;
use crate::maze::map::Map;
use crate::maze::mapper::Mapper;
use drunk::DrunkPilot;
pub use drunk::{Alignment, Correction};
pub use params::{Assignment, PARAM_SPECS, ParamSpec, Params, PilotKind, PilotParams};
pub use params_file::BadParams;
use reckon::ReckonPilot;
pub use reckon::fewest_keys;
pub use slip::Slip;

impl PilotKind {
    pub fn build(self, params: Params, seed: u64) -> Box<dyn Pilot> {
        match self {
            Self::Reckon => Box::new(ReckonPilot::new(params, seed)),
            Self::Drunk => Box::new(DrunkPilot::new(params, seed)),
        }
    }
}

/// Turns an explorer's route into keys.
///
/// ```
/// use mazebot::{Batch, Bot, Harness, Key, Layout, Leg, Mapper, MazeGame, Motion, Pilot, Settings};
///
/// struct StraightOn;
///
/// impl Pilot for StraightOn {
///     fn steer(&mut self, _leg: &Leg, _mapper: &Mapper) -> Batch {
///         Batch::new([Key::Forward])
///     }
/// }
///
/// let corridor: Layout = "#####\n#S.E#\n#####".parse()?;
/// let harness = Harness::new(|seed| MazeGame::new(corridor.clone(), Motion::EXACT, seed));
/// let run = harness.play([0], |_seed| Bot::new(Settings::default()).with_pilot(StraightOn))[0];
/// assert_eq!((run.won, run.keys), (true, 6));
/// # Ok::<(), mazebot::BadMap>(())
/// ```
pub trait Pilot: Send + Sync {
    /// The next keys along `leg`, which begins in the bot's cell. They need not get far: the pilot
    /// is asked again once all their frames are in.
    fn steer(&mut self, leg: &Leg, mapper: &Mapper) -> Batch;

    /// The same, where `leg` was chosen on a `map` that holds more than the screen has shown.
    fn steer_on(&mut self, _map: &Map, leg: &Leg, mapper: &Mapper) -> Batch {
        self.steer(leg, mapper)
    }

    /// Forgets its last batch, after something else has steered.
    fn restart(&mut self) {}

    /// Whether it reads [`Mapper::pose`], which takes time to track when moves are not exact.
    fn needs_pose(&self) -> bool {
        true
    }
}

/// Keys to send together.
#[derive(Clone, Debug)]
pub struct Batch {
    pub keys: Vec<Key>,
    /// What the pilot had to resort to, if the batch before went wrong.
    pub recovery: Option<Reason>,
    /// Whether no key but the last can reach the exit. Otherwise few go out at once near it.
    pub is_certain: bool,
}

impl Batch {
    /// These keys. An empty batch only asks for another frame.
    pub fn new(keys: impl IntoIterator<Item = Key>) -> Self {
        Self { keys: keys.into_iter().collect(), recovery: None, is_certain: false }
    }
}
