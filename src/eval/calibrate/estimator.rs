//! Estimates a server's motion from the mapper's frame events.

use super::{Calibration, FEWEST_PRESSES, NoMotion, View, blend};
use crate::analysis::LinkFigures;
use crate::maze::geometry::{Key, Motion, Pose};
use crate::maze::mapper::FrameEvent;
use crate::recording::replay::Replay;

/// Bounds the memory that one recording's views take.
const MOST_PIXELS_KEPT: usize = 2_000_000;
/// More would not make any estimate better.
const MOST_FRAMES: usize = 20_000;
/// Finding the pose with no key to go by may take a search of the whole cell.
const MOST_SEARCHES: usize = 600;

#[derive(Default)]
pub struct Estimator {
    /// The tracker's estimate after each key.
    estimates: Vec<Motion>,
    last_pose: Option<Pose>,
    turns: usize,
    frames: usize,
    frames_without_key: usize,
    frames_unexplained: usize,
    shows_camera: bool,
    views: Vec<View>,
}

impl Estimator {
    pub fn has_enough(&self) -> bool {
        self.frames >= MOST_FRAMES || self.frames_without_key > MOST_SEARCHES
    }

    pub fn follow(&mut self, frame: &FrameEvent, replay: &Replay) {
        let mapper = replay.mapper();
        let (key, camera) =
            (frame.key.and_then(|key| Key::from_byte(key as u8)), &frame.seen.camera);
        self.frames += 1;
        self.frames_without_key += usize::from(frame.key.is_none());
        self.shows_camera = camera.depths(1).next().is_some();
        if let Some(key) = key {
            self.estimates.push(mapper.tracker().motion());
            self.turns += usize::from(key.is_turn());
        }
        let before = std::mem::replace(&mut self.last_pose, frame.pose);
        let Some(pose) = frame.pose else { return self.frames_unexplained += 1 };
        self.frames_unexplained +=
            usize::from(key.zip(before).is_some_and(|(key, before)| is_odd(key, before, pose)));
        if self.shows_camera && self.views.len() * camera.pixels().len() < MOST_PIXELS_KEPT {
            self.views.extend(View::of(camera.clone(), pose, mapper.map()));
        }
    }

    /// The key faults are the `link`'s.
    pub fn finish(self, link: LinkFigures, damage: Option<String>) -> Calibration {
        let [lost_keys, dropped_keys, repeated_keys] = link.faults();
        let motion =
            self.motion().map(|motion| Motion { lost_keys, dropped_keys, repeated_keys, ..motion });
        Calibration { frames: self.frames, motion, link, pilot: None, damage, views: self.views }
    }

    fn motion(&self) -> Result<Motion, NoMotion> {
        // The tracker is still learning at first, so later estimates weigh more.
        let motion = || blend(self.estimates.iter().copied().zip((1..).map(|age| age * age)));
        if self.estimates.is_empty() {
            Err(NoMotion::NoKeys)
        } else if self.turns.min(self.estimates.len() - self.turns) < FEWEST_PRESSES {
            Err(NoMotion::TooShort)
        } else if self.estimates.iter().all(|&estimate| estimate == Motion::EXACT) {
            Ok(Motion::EXACT)
        } else if !self.shows_camera {
            Err(NoMotion::NoCamera)
        } else if 10 * (self.frames_unexplained + self.frames_without_key) > self.frames
            || motion().lost_keys > 0.6
        {
            Err(NoMotion::Unexplained)
        } else {
            Ok(motion())
        }
    }
}

/// Whether a turn has moved the player, or a step has turned it, by more than tracking errors do.
fn is_odd(key: Key, before: Pose, after: Pose) -> bool {
    let turned_only = Pose { heading: after.heading, ..before };
    turned_only.gap(if key.is_turn() { after } else { before }) > 0.15
}
