//! Crosses a diagonal gap by the GPS arrow alone, so that it works with any step, turn and drift.
//!
//! The player sweeps from side to side across the gap while pressing on. The two walls funnel it
//! into their corner, and from there some heading of the sweep ends a step on the far side.

use super::batch::Batch;
use crate::maze::geometry::{Cell, Direction, Key};

/// Several sweeps, even with the smallest turn.
const MOST_BATCHES: usize = 400;

#[derive(Default)]
pub struct Slip {
    /// The cells on either side of the present gap.
    gap: [Cell; 2],
    batches: usize,
    turns_left: bool,
}

impl Slip {
    /// The next keys from `here` towards the cell `beyond` a gap. Returns `None` once it has
    /// tried long enough.
    pub fn steer(&mut self, here: Cell, beyond: Cell, arrow: Direction) -> Option<Batch> {
        if self.gap != [here, beyond] {
            *self = Self { gap: [here, beyond], ..Self::default() };
        }
        self.batches += 1;
        let left_wall = Direction::ALL.into_iter().find(|&way| here.diagonal(way) == beyond)?;
        let steps = match left_wall.quarters_to(arrow) {
            // The count varies, so that no two sweeps follow the same path.
            0 | 1 => 1 + self.batches % 3,
            quarters => {
                self.turns_left = quarters > 0;
                0
            }
        };
        let turn = if self.turns_left { Key::Left } else { Key::Right };
        let keys = std::iter::once(turn).chain(std::iter::repeat_n(Key::Forward, steps));
        // With coarse turns, every heading may be blocked from where the player has ended up.
        let retreat = (steps > 0 && self.batches.is_multiple_of(7)).then_some(Key::Back);
        (self.batches <= MOST_BATCHES).then(|| Batch::new(keys.clone().chain(keys).chain(retreat)))
    }
}
