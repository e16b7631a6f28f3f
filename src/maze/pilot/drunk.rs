//! Drunk moves: fixed key counts, and a look at the camera when they miss.
//!
//! A quarter turn of the original is 6.28 presses, so no count points the player straight down a
//! side passage. The small errors add up until a move misses its cell, and then the pilot aligns.

use std::collections::VecDeque;
use std::fmt;
use std::iter::repeat_n;

use rand::RngExt;

use super::batch::{Batch, Pilot};
use super::params::Params;
use crate::conversation::Reason;
use crate::maze::explore::Leg;
use crate::maze::geometry::{Cell, Key};
use crate::maze::mapper::Mapper;
use crate::maze::perception::{Balance, Silhouette};
use crate::rng::{Rng, seeded_rng};

/// This many moves among the same few cells show that the press counts do not suit the game. The
/// published counts never need as many on the original.
const MOST_MOVES_IN_PLACE: u32 = 100;
const CELLS_IN_PLACE: usize = 32;

/// The alignment rule, applied to one frame: turn away from the half of the view with more wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alignment {
    /// The wall pixels in each half, as the parameters weigh the rows.
    pub balance: Balance,
    /// The largest lean that passes for straight: `dead_band` after a miss, else `realign_above`.
    pub threshold: f64,
    /// What the rule decides.
    pub correction: Correction,
}

impl Alignment {
    /// What `params` make of a view of these `walls`, after so many `misses` in a row.
    pub fn of(walls: &Silhouette, misses: i32, params: &Params) -> Self {
        let balance = walls.balance(&params.row_weights());
        let threshold = if misses > 0 { params.dead_band } else { params.realign_above };
        let correction = if misses > params.misses_before_very_drunk {
            Correction::Random
        } else if balance.lean().abs() > threshold {
            Correction::Presses(params.nudge * balance.lean().signum() as i32)
        } else {
            Correction::Presses(0)
        };
        Self { balance, threshold, correction }
    }
}

/// A turn that is added to the keys of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correction {
    /// To the right, or to the left if it is below 0.
    Presses(i32),
    /// Of a random length, either way, since aligning has not helped.
    Random,
}

impl Correction {
    /// The presses to the right that the view itself calls for.
    pub fn presses(self) -> i32 {
        if let Self::Presses(presses) = self { presses } else { 0 }
    }

    /// `left`, `right`, `straight` or `random`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Presses(..0) => "left",
            Self::Presses(0) => "straight",
            Self::Presses(1..) => "right",
            Self::Random => "random",
        }
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Random => write!(f, "a random turn"),
            Self::Presses(0) => write!(f, "no turn"),
            Self::Presses(-1 | 1) => write!(f, "one press {}", self.name()),
            Self::Presses(presses) => write!(f, "{} presses {}", presses.abs(), self.name()),
        }
    }
}

/// Goes one cell at a time, and needs no pose.
pub struct DrunkPilot {
    params: Params,
    /// For a cell and for a quarter turn: those of `params`, until they get it nowhere.
    presses: (i32, i32),
    recent_cells: VecDeque<Cell>,
    moves_in_place: u32,
    rng: Rng,
    /// The cell that the last batch was meant to end in.
    aim: Option<Cell>,
    misses: i32,
}

impl DrunkPilot {
    /// The `seed` decides its random turns.
    pub fn new(params: Params, seed: u64) -> Self {
        Self {
            params,
            presses: (params.presses_per_cell, params.presses_per_turn),
            recent_cells: VecDeque::new(),
            moves_in_place: 0,
            rng: seeded_rng(seed, "very drunk"),
            aim: None,
            misses: 0,
        }
    }

    /// Tries smaller press counts once it goes in circles. Too few presses only cost round trips,
    /// but too many overshoot every time.
    fn check_progress(&mut self, here: Cell) {
        self.moves_in_place += 1;
        if !self.recent_cells.contains(&here) {
            self.recent_cells.truncate(CELLS_IN_PLACE - 1);
            self.recent_cells.push_front(here);
            self.moves_in_place = 0;
        } else if self.moves_in_place.is_multiple_of(MOST_MOVES_IN_PLACE) {
            let mut fewer = |most: i32| self.rng.random_range(most / 3 + 1..=most);
            let Params { presses_per_cell, presses_per_turn, .. } = self.params;
            self.presses = (fewer(presses_per_cell), fewer(presses_per_turn));
        }
    }

    fn random_turn(&mut self) -> i32 {
        let Params { random_turn_min: least, random_turn_max: most, .. } = self.params;
        let presses = self.rng.random_range(least..=most.max(least));
        if self.rng.random() { presses } else { -presses }
    }
}

impl Pilot for DrunkPilot {
    fn restart(&mut self) {
        self.aim = None;
        self.misses = 0;
    }

    fn needs_pose(&self) -> bool {
        false
    }

    /// The keys for the first step of `leg`.
    fn steer(&mut self, leg: &Leg, mapper: &Mapper) -> Batch {
        let (route, Some(seen)) = (&leg.cells, mapper.chart.seen.as_ref()) else {
            return Batch::new([]);
        };
        self.check_progress(route[0]);
        let missed = self.aim.replace(route[1]).is_some_and(|aim| aim != route[0]);
        self.misses = if missed { self.misses + 1 } else { 0 };
        let way = route[0].direction_to(route[1]).expect("a route leads from cell to neighbour");
        let quarters = mapper.arrow().quarters_to(way);

        // At a bend the view leans by itself, so only a miss is worth a look there.
        let look = || Alignment::of(&seen.camera.silhouette(), self.misses, &self.params);
        let (correction, recovery) = match (missed || quarters == 0).then(look) {
            Some(Alignment { correction: Correction::Random, .. }) => {
                (self.random_turn(), Some(Reason::VeryDrunk))
            }
            Some(alignment) => (alignment.correction.presses(), missed.then_some(Reason::Align)),
            None => (0, None),
        };
        let (per_cell, per_turn) = self.presses;
        let turn = Key::turn(correction + quarters * per_turn);
        let walk = repeat_n(Key::Forward, per_cell as usize);
        Batch { recovery, ..Batch::new(turn.chain(walk)) }
    }
}
