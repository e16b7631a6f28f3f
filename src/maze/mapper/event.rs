//! What the mapper tells of each frame.

use std::sync::Arc;

use crate::conversation::Reason;
use crate::maze::geometry::{Cell, Direction, Key, Motion, Pose};
use crate::maze::map::Map;
use crate::maze::perception::{Observation, RowWeights};

/// One frame: the key that drew it, what it showed, and what the mapper made of that.
#[derive(Clone, Debug)]
pub struct FrameEvent {
    /// Counted from 1, over the frames that could be read.
    pub number: u64,
    /// The byte that drew the frame, if the keys are known. The first frame has none.
    pub key: Option<char>,
    /// Which of the player's writes held that key, counted from 1. The first two give the size.
    pub batch: Option<u64>,
    /// Why the key was sent, if that is known.
    pub reason: Option<Reason>,
    /// Where the player stands and faces, if that is tracked and fits the frame.
    pub pose: Option<Pose>,
    /// False for a frame that jumps or contradicts the map. Nothing is learned from it.
    pub believed: bool,
    /// Whether the key was a step that a wall stopped. It takes the key and the pose to tell.
    pub bumped: bool,
    pub(super) position: Option<Cell>,
    /// The GPS arrow, or the one that a blank box would have shown.
    pub arrow: Direction,
    /// All that the frame showed.
    pub seen: Arc<Observation>,
}

impl FrameEvent {
    /// The player's cell, if the frame tells it. By camera it is a belief, in the map's
    /// coordinates.
    pub fn position(&self) -> Option<Cell> {
        self.position
    }

    /// The wall pixels in the left and in the right half of the 3D view.
    pub fn wall_pixels(&self) -> (u32, u32) {
        let balance = self.seen.camera.silhouette().balance(&RowWeights::EVEN);
        (balance.left as u32, balance.right as u32)
    }

    /// The key, if it is one that the game acts on.
    pub fn action(&self) -> Option<Key> {
        Key::from_byte(self.key?.try_into().ok()?)
    }

    /// Whether a step towards a wall within its reach has left the frame `before` unchanged.
    pub(super) fn is_bump(&self, before: &Self, motion: Motion, map: &Map) -> bool {
        let reach = motion.stride.step * (1.0 + 2.0 * motion.drift);
        before.pose.zip(self.action()).is_some_and(|(pose, key)| {
            !key.is_turn()
                && pose.after(key, reach, |cell| map.is_wall(cell)) == pose
                && self.seen == before.seen
        })
    }
}
