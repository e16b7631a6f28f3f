//! Scores the alignment rule on recorded views whose true heading is known.

use std::f32::consts::{FRAC_PI_2, PI};
use std::fmt;

use serde::Serialize;

use crate::maze::geometry::{Direction, Pose};
use crate::maze::map::Map;
use crate::maze::perception::Camera;
use crate::maze::pilot::{Alignment, Params};

/// In radians: half the original's turn. Nearer to straight, no press can do any good.
const ASKEW: f32 = 0.125;

/// A look down a passage, from a heading that needs a correction.
pub struct View {
    camera: Camera,
    needs_right_turn: bool,
}

impl View {
    /// Unless the player faces a wall, or is as good as straight.
    pub fn of(camera: Camera, pose: Pose, map: &Map) -> Option<Self> {
        let quarters = (pose.heading / FRAC_PI_2).round().rem_euclid(4.0);
        let way = Direction::ALL[quarters as usize];
        let correction = (way.heading() - pose.heading + PI).rem_euclid(2.0 * PI) - PI;
        let counts = correction.abs() > ASKEW && map.is_floor(pose.cell().step(way));
        counts.then_some(Self { camera, needs_right_turn: correction > 0.0 })
    }
}

/// What the rule for a missed cell makes of some views, in numbers of views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TurnCounts {
    pub right_way: usize,
    pub wrong_way: usize,
    pub no_turn: usize,
}

impl TurnCounts {
    pub fn of<'a>(params: &Params, views: impl Iterator<Item = &'a View>) -> Self {
        let mut counts = Self::default();
        for view in views {
            match Alignment::of(&view.camera.silhouette(), 1, params).correction.presses() {
                0 => counts.no_turn += 1,
                turn if (turn > 0) == view.needs_right_turn => counts.right_way += 1,
                _ => counts.wrong_way += 1,
            }
        }
        counts
    }

    pub fn views(self) -> usize {
        self.right_way + self.wrong_way + self.no_turn
    }
}

impl fmt::Display for TurnCounts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [right, wrong, none] = [self.right_way, self.wrong_way, self.no_turn]
            .map(|count| 100.0 * count as f64 / self.views() as f64);
        write!(
            f,
            "the right way in {right:.1}%, the wrong way in {wrong:.1}%, not at all in {none:.1}%"
        )
    }
}
