//! The map, and the player's place and past on it.

use std::slice;
use std::sync::Arc;

use super::trail::Trail;
use crate::maze::geometry::{Cell, Shift};
use crate::maze::map::Map;
use crate::maze::perception::{Gps, Observation};
use crate::maze::tracking::{Faults, Tracker};

/// How the player's cell changed with the latest frame.
#[derive(Clone, Default)]
pub enum Movement {
    /// Not at all.
    #[default]
    Stayed,
    /// Along these cells, both ends included. A cut corner counts as the two steps round it.
    Walked(Vec<Cell>),
    /// To a cell that no known floor leads to.
    Jumped,
}

/// All that lies in the map's coordinates, and so shifts together. The GPS and the camera both
/// draw on it.
#[derive(Default)]
pub struct Chart {
    /// The maze, as far as it has been seen. An explorer puts its virtual walls on it.
    pub map: Map,
    /// The pose however vague it is, and what a key does.
    pub tracker: Tracker,
    /// How the player's cell changed with the latest event.
    pub movement: Movement,
    /// What the last frame that was believed showed.
    pub seen: Option<Arc<Observation>>,
    /// The player's cell in that frame.
    pub(super) position: Option<Cell>,
    /// Whether the way from there is not known, as when frames are missing.
    pub(super) has_gap: bool,
    pub(super) has_started_over: bool,
    pub(super) trail: Trail,
}

impl Chart {
    /// Whether every pose so far has followed from the keys alone, and fitted its frame.
    pub fn has_reckoned_exactly(&self) -> bool {
        let is_clean = self.tracker.ledger.faults() == Faults::default();
        self.tracker.is_exact() && is_clean && !self.has_started_over
    }

    /// Whether the last frame that was believed came without the GPS.
    pub(super) fn is_by_camera(&self) -> bool {
        self.seen.as_ref().is_some_and(|seen| seen.gps.is_none())
    }

    /// Whether `gps` contradicts the map, or lies further off than `unseen` frames can explain.
    pub(super) fn is_at_odds_with(&self, gps: &Gps, unseen: u32) -> bool {
        let (Some(last), Some(position)) = (&self.seen, self.position) else { return false };
        let distance = position.chebyshev_distance(gps.position).unsigned_abs();
        let has_jumped = distance > 1 + unseen && !self.has_gap;
        has_jumped || (last.gps.as_ref() != Some(gps) && self.map.contradicts(gps))
    }

    /// Extends the map by a frame's `gps`, then localizes against it. Returns the key that drew the
    /// frame.
    pub(super) fn follow_gps(&mut self, gps: &Gps, seen: &Observation) -> Option<u8> {
        // The window shows nothing new while the player stays in its cell.
        if self.position != Some(gps.position) || self.is_by_camera() {
            self.map.merge(gps);
            self.walk_to(gps.position);
            self.position = Some(gps.position);
        }
        self.tracker.follow(Some(seen), &self.map)
    }

    /// Extends the trail from the player's last cell.
    pub(super) fn walk_to(&mut self, cell: Cell) {
        if self.position == Some(cell) {
            return;
        }
        let from = self.position.filter(|_| !self.has_gap);
        let route = from.and_then(|from| self.map.route(from, cell));
        let entered = route.as_ref().map_or(slice::from_ref(&cell), |route| &route[1..]);
        entered.iter().for_each(|&cell| self.trail.enter(cell));
        self.movement = route.map_or(Movement::Jumped, Movement::Walked);
    }

    pub(super) fn shift(&mut self, by: Shift) {
        self.map.shift(by);
        self.tracker.shift(by);
        self.trail.shift(by);
        self.position = self.position.map(|cell| cell.shifted(by));
    }

    pub(super) fn start_over(&mut self) {
        self.map = Map::default();
        self.seen = None;
        self.position = None;
        self.has_started_over = true;
    }
}
