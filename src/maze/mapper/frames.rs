//! Takes one frame into the map: by its GPS box if that works, and otherwise by its camera.

use std::sync::Arc;

use tracing::info;

use super::{FrameEvent, Mapper, Movement};
use crate::conversation::Reason;
use crate::maze::geometry::Cell;
use crate::maze::perception::{Gps, Observation};

/// One odd frame is a glitch. This many in a row are the truth, and the map was wrong.
const ODD_FRAMES_TO_START_OVER: u32 = 3;

impl Mapper {
    pub(super) fn take_frame(&mut self, seen: Arc<Observation>) {
        let (believed, key) = match &seen.gps {
            Some(gps) => self.follow_gps(gps, &seen),
            None => self.follow_camera(&seen),
        };
        if believed {
            (self.seen, self.frames_are_missing) = (Some(seen.clone()), false);
        }
        self.counters.frames += 1;
        self.counters.disbelieved += u64::from(!believed);
        self.counters.unseen = if believed { 0 } else { self.counters.unseen + 1 };
        let gps = seen.gps.as_ref();
        let batch = key.and(self.ledger.latest_write());
        let mut frame = FrameEvent {
            number: self.counters.frames,
            key: key.map(char::from),
            batch: batch.map(|batch| batch.number),
            reason: batch.and_then(|batch| batch.reason),
            pose: self.pose(),
            believed,
            bumped: false,
            position: gps.map(|gps| gps.position).or(self.position.filter(|_| believed)),
            arrow: gps.map_or(self.arrow(), |gps| gps.arrow),
            seen,
        };
        frame.bumped = (self.frame.as_ref())
            .is_some_and(|before| frame.is_bump(before, self.tracker.motion(), &self.map));
        self.counters.by_atlas += u64::from(frame.reason == Some(Reason::Atlas));
        self.trail.count(&frame, !matches!(self.movement, Movement::Stayed));
        self.frame = Some(frame);
    }

    /// Extends the map, then localizes against it. Returns whether the frame is believed, and the
    /// key that drew it.
    fn follow_gps(&mut self, gps: &Gps, seen: &Observation) -> (bool, Option<u8>) {
        let believed = self.believes(gps);
        if believed && (self.position != Some(gps.position) || self.goes_by_camera()) {
            self.map.merge(gps);
            self.move_to(gps.position);
            self.position = Some(gps.position);
        }
        (believed, self.tracker.follow(believed.then_some(seen), &self.map, &mut self.ledger))
    }

    fn believes(&mut self, gps: &Gps) -> bool {
        let (Some(last), Some(position)) = (self.seen(), self.position) else { return true };
        let distance = position.chebyshev_distance(gps.position).unsigned_abs();
        let jumped = distance > 1 + self.counters.unseen && !self.frames_are_missing;
        let is_odd = jumped || (last.gps.as_ref() != Some(gps) && self.map.contradicts(gps));
        self.odd_frames = if is_odd { self.odd_frames + 1 } else { 0 };
        if self.odd_frames == ODD_FRAMES_TO_START_OVER {
            info!(position = %gps.position, "the screen contradicts the map: starting over");
            self.start_over();
        }
        self.odd_frames == 0
    }

    /// Forgets the map. The next frame begins a new one.
    pub fn start_over(&mut self) {
        (self.map, self.camera, self.seen, self.position, self.odd_frames) = Default::default();
        self.counters.fresh_starts += 1;
    }

    /// Extends the trail from the last position.
    pub(super) fn move_to(&mut self, cell: Cell) {
        if self.position == Some(cell) {
            return;
        }
        let from = self.position.filter(|_| !self.frames_are_missing);
        self.movement = match from.and_then(|from| self.map.route(from, cell)) {
            Some(cells) => {
                cells[1..].iter().for_each(|&cell| self.trail.enter(cell));
                Movement::Walked(cells)
            }
            None => {
                self.trail.enter(cell);
                Movement::Jumped
            }
        };
    }
}
