//! Follows the best entry that agrees with the screen, and leaves the rest to another explorer.
//!
//! Every choice is a minimum over the entries, so those that were never chosen have no effect on
//! the keys. A recording therefore needs only the chosen ones.

use std::cmp::Reverse;
use std::sync::Arc;

use tracing::info;

use super::{Entry, Known};
use crate::maze::explore::{Explorer, Leg};
use crate::maze::geometry::Cell;
use crate::maze::map::{DistanceField, Map, Terrain};
use crate::maze::mapper::Reason;

/// The first frame shows about this many cells, and fits too many mazes to count as evidence.
const CELLS_OF_NO_EVIDENCE: usize = 45;
/// Sent keys cannot be called back, so this many steps bound what a wrong entry can cost.
const LONGEST_UNSEEN_STRETCH: usize = 120;

pub struct AtlasExplorer {
    /// Explores whatever no entry knows.
    pub inner: Box<dyn Explorer>,
    entries: Vec<Arc<Entry>>,
    /// The entries that the screen has not contradicted.
    candidates: Vec<Arc<Entry>>,
    followed: Option<Followed>,
    /// The entries that have decided anything, and how many of them have been reported.
    used: Vec<Arc<Entry>>,
    reported: usize,
}

struct Followed {
    entry: Arc<Entry>,
    /// All that the entry and the screen know together.
    map: Map,
}

impl AtlasExplorer {
    /// With no entries, it does just what `inner` does.
    pub fn around(inner: Box<dyn Explorer>) -> Self {
        let (entries, candidates, used) = Default::default();
        Self { inner, entries, candidates, followed: None, used, reported: 0 }
    }

    pub fn add(&mut self, entries: &[Arc<Entry>]) {
        self.entries.extend_from_slice(entries);
        self.candidates.extend_from_slice(entries);
    }

    /// Rules out the entries that start elsewhere, until the next restart.
    pub fn require_start(&mut self, start: Cell) {
        self.candidates.retain(|entry| entry.maze.start == start);
    }

    /// The map that the last leg was chosen on, if that holds more than the screen has shown.
    pub fn assumed_map(&self) -> Option<&Map> {
        self.followed.as_ref().map(|followed| &followed.map)
    }

    /// The markers of the entries that were first used since the last call.
    pub fn take_markers(&mut self) -> impl Iterator<Item = String> {
        let first = std::mem::replace(&mut self.reported, self.used.len());
        self.used[first..].iter().map(|entry| entry.marker())
    }

    fn mark_as_used(&mut self, entry: &Arc<Entry>) {
        if !self.used.iter().any(|used| Arc::ptr_eq(used, entry)) {
            self.used.push(entry.clone());
        }
    }

    /// A leg that the best entry offers, unless none has anything to offer.
    fn remembered_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg> {
        let known = Known::in_grid(map.grid());
        self.candidates.retain(|entry| entry.overlap(&known).is_some());
        loop {
            if self.followed.is_none() {
                self.choose(here, map);
            }
            let Followed { entry, map: assumed } = self.followed.as_mut()?;
            if let Some(overlap) = entry.overlap(&known) {
                assumed.extend(known.cells());
                let route = assumed.route(here, assumed.exit()).map(Leg::along);
                if let Some(leg) = route.or_else(|| self.inner.next_leg(here, assumed)) {
                    map.fill_dead_ends(here);
                    return Some(self.shorten(leg, overlap, map));
                }
            }
            // Only the screen can show that there is no route.
            self.abandon(here, map);
        }
    }

    fn choose(&mut self, here: Cell, map: &Map) {
        let ranked = self.candidates.iter().filter_map(|e| Some((rank(e, here, map)?, &e.name, e)));
        let best = ranked.min_by_key(|&(rank, name, _)| (rank, name));
        let Some(entry) = best.map(|(.., entry)| entry.clone()) else { return };
        info!(entry = entry.name, candidates = self.candidates.len(), "following the atlas");
        self.mark_as_used(&entry);
        self.inner.restart(here);
        let map = Map::revealed(&entry.maze.terrain, map.exit());
        self.followed = Some(Followed { entry, map });
    }

    fn abandon(&mut self, here: Cell, map: &mut Map) {
        let Some(Followed { entry, .. }) = self.followed.take() else { return };
        info!(entry = entry.name, %here, "the atlas entry does not fit");
        self.candidates.retain(|candidate| !Arc::ptr_eq(candidate, &entry));
        map.unseal();
        self.inner.restart(here);
    }

    /// Ends `leg` where the evidence runs out, or before a wall that another candidate has on it.
    fn shorten(&mut self, mut leg: Leg, overlap: usize, map: &Map) -> Leg {
        let is_remembered = |cell| self.followed.as_ref().is_some_and(|it| it.map.is_floor(cell));
        let is_unseen = |&step: &usize| !map.is_floor(leg.cells[step]);
        let steps = (1..leg.cells.len()).filter(is_unseen);
        let mut unseen = Vec::from_iter(steps.filter(|&step| is_remembered(leg.cells[step])));
        if unseen.is_empty() {
            return leg;
        }
        let trusted = overlap.saturating_sub(CELLS_OF_NO_EVIDENCE) / 2;
        if let Some(&too_far) = unseen.get(trusted.min(LONGEST_UNSEEN_STRETCH)) {
            leg.look_after = leg.look_after.min(too_far - 1);
        }
        unseen.retain(|&step| step <= leg.look_after);
        let blocked_at = |entry: &Entry| {
            unseen.iter().copied().find(|&step| entry.terrain(leg.cells[step]) == Terrain::Wall)
        };
        let blocks = self.candidates.iter().filter_map(|e| Some((blocked_at(e)?, &e.name, e)));
        if let Some((step, _, rival)) = blocks.min_by_key(|&(step, name, _)| (step, name)) {
            leg.look_after = step - 1;
            self.mark_as_used(&rival.clone());
        }
        Leg { look_after: leg.look_after.max(1), reason: Reason::Atlas, ..leg }
    }
}

impl Explorer for AtlasExplorer {
    fn next_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg> {
        let remembered = (!self.candidates.is_empty()).then(|| self.remembered_leg(here, map));
        remembered.flatten().or_else(|| self.inner.next_leg(here, map))
    }

    fn walked(&mut self, from: Cell, to: Cell, map: &mut Map) {
        match &mut self.followed {
            Some(followed) if followed.map.is_floor(to) => {
                self.inner.walked(from, to, &mut followed.map);
            }
            Some(_) => {}
            None => self.inner.walked(from, to, map),
        }
    }

    /// The map may be a new one, so every entry is a candidate again.
    fn restart(&mut self, here: Cell) {
        (self.candidates, self.followed) = (self.entries.clone(), None);
        self.inner.restart(here);
    }
}

/// The shortest route to the exit comes first, and then the most floor on the way to the unknown.
/// An entry that offers neither has no rank.
fn rank(entry: &Entry, here: Cell, map: &Map) -> Option<(u32, Reverse<usize>)> {
    if entry.terrain(here) != Terrain::Floor {
        return None;
    }
    let is_floor = |cell| entry.terrain(cell) == Terrain::Floor;
    let reach = DistanceField::over(&entry.maze.terrain, here, Some(map.exit()), is_floor);
    let leads_on = || {
        let mut beside = reach.cells().iter().flat_map(|cell| cell.neighbours());
        entry.maze.exit == map.exit() && beside.any(|cell| entry.terrain(cell) == Terrain::Unknown)
    };
    let steps = reach.distance(map.exit()).or_else(|| leads_on().then_some(u32::MAX))?;
    Some((steps, Reverse(reach.cells().len())))
}
