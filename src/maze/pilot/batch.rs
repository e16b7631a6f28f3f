//! What a pilot is asked, and what it answers.

use crate::conversation::Reason;
use crate::maze::explore::Leg;
use crate::maze::geometry::Key;
use crate::maze::mapper::Mapper;

/// What a wait is worth, in keys, until it has been measured, and on any link under 5 ms.
pub const USUAL_PRICE: u32 = 16;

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
/// let run = &harness.play([0], |_seed| Bot::new(Settings::default()).with_pilot(StraightOn))[0];
/// assert_eq!((run.won, run.keys), (true, 6));
/// # Ok::<(), mazebot::BadMap>(())
/// ```
pub trait Pilot: Send + Sync {
    /// The next keys along `leg`, which begins in the bot's cell. They need not get far: the pilot
    /// is asked again once all their frames are in.
    fn steer(&mut self, leg: &Leg, mapper: &Mapper) -> Batch;

    /// Says what a wait for the server is worth on this link, in keys. At first it is
    /// [`USUAL_PRICE`].
    fn set_price(&mut self, _keys: u32) {}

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
    /// In the order in which they are sent.
    pub keys: Vec<Key>,
    /// How many of the last keys go on past the edge of the known map.
    pub blind_keys: usize,
    /// What the pilot had to resort to, if the batch before went wrong.
    pub recovery: Option<Reason>,
    /// Whether no key but the last can reach the exit. Otherwise few go out at once near it.
    pub is_certain: bool,
}

impl Batch {
    /// These keys. An empty batch only asks for another frame.
    pub fn new(keys: impl IntoIterator<Item = Key>) -> Self {
        Self { keys: keys.into_iter().collect(), blind_keys: 0, recovery: None, is_certain: false }
    }
}
