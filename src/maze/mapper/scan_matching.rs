//! Scan matching: finds a pose that has slipped by a whole cell.
//!
//! Walls lie on a lattice, so a frame tells the pose only within its cell. Which cell that is shows
//! in how well the frame's findings agree with the map.

use crate::maze::geometry::{Cell, Shift};
use crate::maze::map::{Map, Terrain};

const SHIFTS: [Shift; 9] =
    [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
/// What a finding that contradicts the map counts as, where one that agrees counts 1.
const CONTRADICTION: i32 = -3;
/// Fewer than it takes to overturn a cell of the map, and more than a glitch lasts.
const FRAMES: u32 = 3;
/// The score by which a neighbouring cell must lead, over those frames.
const LEAD: i32 = 15;

/// Scores each shift over a run of frames that contradict the map.
#[derive(Default)]
pub struct ScanMatcher {
    frames: u32,
    scores: [i32; SHIFTS.len()],
}

impl ScanMatcher {
    /// Takes in a frame's `findings` as seen from `here`, and returns the shift of the pose that
    /// has proved better, if one has. `from_elsewhere` gives the findings after a shift.
    pub fn follow(
        &mut self,
        here: Cell,
        findings: &[(Cell, Terrain)],
        from_elsewhere: impl Fn(Shift) -> Vec<(Cell, Terrain)>,
        map: &Map,
    ) -> Option<Shift> {
        let score = |&(cell, seen): &(Cell, Terrain)| match map.terrain(cell) {
            Terrain::Unknown => 0,
            known if known == seen => 1,
            _ => CONTRADICTION,
        };
        if findings.iter().all(|finding| score(finding) >= 0) {
            *self = Self::default();
            return None;
        }
        self.frames += 1;
        for (total, shift) in self.scores.iter_mut().zip(SHIFTS) {
            *total += match map.is_floor(here.shifted(shift)) {
                true => from_elsewhere(shift).iter().map(score).sum(),
                false => -LEAD,
            };
        }
        let (&best, shift) = self.scores.iter().zip(SHIFTS).max()?;
        let has_proved_better = self.frames >= FRAMES && best >= self.scores[0].max(0) + LEAD;
        (has_proved_better && map.is_floor(here.shifted(shift))).then(|| {
            *self = Self::default();
            shift
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_that_slipped_along_a_corridor_is_put_back_and_a_true_one_is_left() {
        let map = Map::from_picture("######## #......# ###.#### ###E####");
        let (truth, around) = (Cell::new(3, 1), Map::from_picture("##### ..... ##.## ##E##"));
        // What the player sees from the junction, if it believes that it is in `here`.
        let findings = |here: Cell| {
            let seen = around.grid().cells().filter(|&it| around.terrain(it) != Terrain::Unknown);
            Vec::from_iter(seen.map(|it| (it.offset(here.x - 2, here.y - 1), around.terrain(it))))
        };
        for (here, last) in [(truth.offset(1, 0), Some((-1, 0))), (truth, None)] {
            let mut matcher = ScanMatcher::default();
            let elsewhere = |shift| findings(here.shifted(shift));
            let shifts = [(); 3].map(|()| matcher.follow(here, &findings(here), elsewhere, &map));
            assert_eq!(shifts, [None, None, last]);
        }
    }
}
