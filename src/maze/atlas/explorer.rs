//! Follows the best entry that agrees with the screen, and leaves the rest to another explorer.
//!
//! 1. It keeps the entries that agree with every cell seen so far. The walls' colours do not count.
//! 2. Of those it follows the one with the shortest route to the exit, or else the one with the
//!    most floor. Where a partial entry ends, it explores on.
//! 3. A leg goes further into the unseen the more cells have agreed. It ends before a wall that
//!    another entry has on the route. That bounds what a wrong entry can cost.
//! 4. When no entry fits any more, it explores from where the player stands.
//!
//! Every choice is a minimum over the entries, so those that were never chosen have no effect on
//! the keys. A recording therefore needs only the chosen ones, and verifies without the atlas.

use std::cmp::Reverse;
use std::sync::Arc;

use tracing::info;

use super::{Entry, known_cells};
use crate::conversation::{Marker, Reason};
use crate::maze::explore::{Explorer, Leg};
use crate::maze::geometry::{Cell, Key, Pose, Stride};
use crate::maze::map::{DistanceField, Map, Terrain};

/// The first frame shows about this many cells, and fits too many mazes to count as evidence.
const CELLS_OF_NO_EVIDENCE: usize = 45;
/// Sent keys cannot be called back, so this many steps bound what a wrong entry can cost.
const LONGEST_UNSEEN_STRETCH: usize = 120;
/// Far more than the rounding errors of a batch's steps add up to, in cells.
const ROUNDING: f32 = 0.02;

/// An explorer with an atlas to go by.
pub struct AtlasExplorer {
    /// Explores whatever no entry knows.
    pub inner: Box<dyn Explorer>,
    entries: Vec<Arc<Entry>>,
    /// The entries that the screen has not contradicted.
    candidates: Vec<Arc<Entry>>,
    followed: Option<Followed>,
    /// The entries that have decided anything.
    used: Vec<Arc<Entry>>,
    /// A marker for each of those, until it is taken.
    pub markers: Vec<Marker>,
}

struct Followed {
    entry: Arc<Entry>,
    /// All that the entry and the screen know together.
    map: Map,
}

impl AtlasExplorer {
    /// With no entries, it does just what `inner` does.
    pub fn around(inner: Box<dyn Explorer>) -> Self {
        let (entries, candidates, followed, used, markers) = Default::default();
        Self { inner, entries, candidates, followed, used, markers }
    }

    /// Adds mazes to go by.
    pub fn add(&mut self, entries: &[Arc<Entry>]) {
        self.entries.extend_from_slice(entries);
        self.candidates.extend_from_slice(entries);
    }

    /// Rules out the entries that start elsewhere, until the next restart.
    pub fn require_start(&mut self, start: Cell) {
        self.candidates.retain(|entry| entry.maze.start == start);
    }

    fn mark_as_used(&mut self, entry: &Arc<Entry>) {
        if !self.used.iter().any(|used| Arc::ptr_eq(used, entry)) {
            self.used.push(entry.clone());
            self.markers.push(entry.marker());
        }
    }

    /// The leg that the best entry offers. Returns `None` if no entry has anything to offer.
    fn remembered_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg> {
        if self.candidates.is_empty() {
            return None;
        }
        let known = known_cells(map.grid());
        self.candidates.retain(|entry| entry.overlap(&known).is_some());
        loop {
            let mut followed = self.followed.take().or_else(|| self.choose(here, map))?;
            let Followed { entry, map: assumed } = &mut followed;
            if let Some(overlap) = entry.overlap(&known) {
                assumed.extend(known.iter().copied());
                let route = assumed.route(here, assumed.exit()).map(Leg::along);
                if let Some(leg) = route.or_else(|| self.inner.next_leg(here, assumed)) {
                    map.fill_dead_ends(here);
                    self.followed = Some(followed);
                    return Some(self.shorten(leg, overlap, map));
                }
            }
            // Only the screen can show that there is no route.
            info!(entry = entry.name, %here, "the atlas entry does not fit");
            self.candidates.retain(|candidate| !Arc::ptr_eq(candidate, entry));
            map.unseal();
            self.inner.restart(here);
        }
    }

    /// Begins to follow the best candidate. Returns `None` if none has a [rank].
    fn choose(&mut self, here: Cell, map: &Map) -> Option<Followed> {
        let ranked = self.candidates.iter().filter_map(|e| Some((rank(e, here, map)?, &e.name, e)));
        let entry = ranked.min_by_key(|&(rank, name, _)| (rank, name))?.2.clone();
        info!(entry = entry.name, candidates = self.candidates.len(), "following the atlas");
        self.mark_as_used(&entry);
        self.inner.restart(here);
        Some(Followed { map: Map::revealed(&entry.maze.terrain, map.exit()), entry })
    }

    /// Ends `leg` where the evidence runs out, or before a wall that another candidate has on it.
    fn shorten(&mut self, mut leg: Leg, overlap: usize, map: &Map) -> Leg {
        let is_remembered = |cell| self.followed.as_ref().is_some_and(|it| it.map.is_floor(cell));
        let is_unseen = |&step: &usize| !map.is_floor(leg.cells[step]);
        let steps = (1..leg.cells.len()).filter(is_unseen);
        let mut unseen: Vec<_> = steps.filter(|&step| is_remembered(leg.cells[step])).collect();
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
        let assumed_map = self.followed.as_ref().map(|followed| followed.map.clone());
        Leg { look_after: leg.look_after.max(1), reason: Reason::Atlas, assumed_map, ..leg }
    }
}

impl Explorer for AtlasExplorer {
    fn next_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg> {
        self.remembered_leg(here, map).or_else(|| self.inner.next_leg(here, map))
    }

    fn walked(&mut self, from: Cell, to: Cell, map: &mut Map) {
        match &mut self.followed {
            Some(Followed { map, .. }) if map.is_floor(to) => self.inner.walked(from, to, map),
            Some(_) => {}
            None => self.inner.walked(from, to, map),
        }
    }

    /// The map may be a new one, so every entry is a candidate again.
    fn restart(&mut self, here: Cell) {
        self.candidates = self.entries.clone();
        self.followed = None;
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

/// The index of the first of `keys`, pressed exactly from `pose`, that may win. Returns `None` if
/// none can, whatever the unknown cells of `map` hold.
///
/// A wall that an entry lacks blocks some steps, and the rest may then reach the exit early. Turns
/// always work, so every possible position is a sum of some of the steps. Those sums lie in a
/// zonotope, and the exit is out of reach while some direction separates the two.
pub fn first_possible_win(mut pose: Pose, keys: &[Key], map: &Map) -> Option<usize> {
    let unhindered = |pose: Pose, key| pose.after(key, Stride::ORIGINAL.of(key), |_| false);
    let mut certain = 0;
    for &key in keys {
        let next = unhindered(pose, key);
        match map.terrain(next.cell()) {
            _ if next.cell() == map.exit() => return Some(certain),
            Terrain::Floor => pose = next,
            Terrain::Wall => {}
            Terrain::Unknown => break,
        }
        certain += 1;
    }
    // For each direction, how much further the player must get to touch the exit's square.
    let exit = Pose::starting_in(map.exit());
    let directions = (-3..=3_i8).flat_map(|x| (-3..=3_i8).map(move |y| (x.into(), y.into())));
    let gap = |(x, y): (f32, f32)| {
        let to_the_middle = x * (exit.x - pose.x) + y * (exit.y - pose.y);
        ((x, y), to_the_middle - (0.5 + ROUNDING) * (x.abs() + y.abs()))
    };
    let mut gaps: Vec<_> = directions.map(gap).collect();
    let may_win = keys[certain..].iter().position(|&key| {
        let next = unhindered(pose, key);
        let (east, south) = (next.x - pose.x, next.y - pose.y);
        pose = next;
        gaps.iter_mut().for_each(|((x, y), gap)| *gap -= (*x * east + *y * south).max(0.0));
        gaps.iter().all(|&(_, gap)| gap <= 0.0)
    });
    Some(certain + may_win?)
}
