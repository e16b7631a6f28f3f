//! The keys beyond the best route, and what they went on.

use serde::Serialize;

use super::LinkFigures;
use crate::maze::map::{DistanceField, Map};
use crate::maze::pilot::{PilotKind, fewest_keys};
use crate::maze::{Cell, Stretch};
use crate::recording::{Progress, Record};

/// Finding where a branch died takes a dozen searches of the map. The longest detours get that,
/// while their number times the cells known stays below this: hundreds in a maze of the usual size.
const MOST_CELLS_SEARCHED: usize = 1 << 20;

/// The parts of the wasted keys.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Waste {
    /// On detours.
    pub wrong_branches: u64,
    /// Added by the link's faults. `None` if they cannot be told from the pilot's own misses.
    pub link: Option<u64>,
    /// Sent past the edge of the known map to save a wait, and of no use there.
    pub blind: u64,
    /// Steps into a wall, on the way that was kept.
    pub bumps: u64,
    /// From a correction up to the next cell, on that way. Only mazebot marks its corrections.
    pub recovery: Option<u64>,
    /// Wide corners, needless turns and looking round.
    pub other: u64,
}

/// A walk that left a cell and came back to it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Detour {
    /// That cell.
    pub from: Cell,
    /// The first frame away from it.
    pub first_frame: u64,
    /// The frame that showed that the branch cannot lead to the exit, if one did.
    pub dead_frame: Option<u64>,
    /// The first frame back in it.
    pub last_frame: u64,
    /// The keys that it took, if the recording has keys.
    pub keys: Option<u64>,
}

impl Waste {
    /// Returns `None` if the keys are unknown, or the run's map has no route to where it has got.
    pub(super) fn of(record: &Record, link: &LinkFigures) -> Option<Self> {
        let mapper = &record.mapper;
        // Keys that a lost run had yet to hear of were not wasted.
        let answered = mapper.ledger().answered() as u64;
        let keys = record.keys().map(|sent| if mapper.has_won() { sent } else { answered })?;
        let (trail, stride) = (mapper.trail(), mapper.tracker().motion().stride);
        let best = fewest_keys(mapper.map(), trail.start()?, trail.head()?, stride)? as u64;
        let kept_cells = (trail.kept().count() as u64).max(1);
        let at_best = |cells: u64| cells * best / kept_cells;
        let on_the_path = trail.tally_without_detours;
        let on_detours = trail.frames_on_detours();

        // A detour or a recovery may leave the player better placed, so no part gets more than is
        // left.
        let mut rest = keys.saturating_sub(best);
        let mut take = |keys: u64| {
            let taken = keys.min(rest);
            rest -= taken;
            taken
        };
        let Progress { blind_frames, blind_cells, .. } = record.progress;
        let is_wary = is_wary_of_the_link(record, link);
        // Where all goes well the default pilot drives at the best route's keys a cell. So a detour
        // is not charged with the wary or the blind keys that it happens to hold.
        let at_most = at_best(trail.cells_walked.saturating_sub(kept_cells));
        let is_capped = reckons(record) && (!link.is_faultless() || blind_frames > 0);
        let wrong_branches = take(if is_capped { on_detours.min(at_most) } else { on_detours });
        let blind = take(blind_frames.saturating_sub(at_best(blind_cells)));
        // On a clean link it would have had no bumps and no recoveries, so those are the link's
        // too.
        let link = if is_wary { Some(take(keys)) } else { link.is_faultless().then_some(0) };
        let bumps = take(on_the_path.bumps);
        let recovery = record.recoveries().map(|_| take(on_the_path.recovery));
        Some(Self { wrong_branches, link, blind, bumps, recovery, other: rest })
    }

    pub(super) fn total(self) -> u64 {
        self.wrong_branches + self.link.unwrap_or(0) + self.blind + self.steering()
    }

    /// The keys by which the pilot fell short of the best, on the way that was kept.
    pub(crate) fn steering(self) -> u64 {
        self.bumps + self.recovery.unwrap_or(0) + self.other
    }
}

/// Whether the default pilot drove.
pub(super) fn reckons(record: &Record) -> bool {
    record.bot().is_some_and(|bot| bot.pilot == PilotKind::Reckon)
}

/// Whether the link's faults, and nothing else, kept the default pilot from the best keys.
fn is_wary_of_the_link(record: &Record, link: &LinkFigures) -> bool {
    let faults = f64::from(link.faults().iter().sum::<f32>());
    let could_be_exact = record.mapper.tracker().is_exact() && !record.mapper.goes_by_camera();
    could_be_exact
        && reckons(record)
        && record.bot().is_some_and(|bot| faults > bot.params.ignored_loss)
}

/// The run's detours, the longest first. One within another is not listed.
pub fn detours(record: &Record) -> impl Iterator<Item = Detour> {
    let searched = MOST_CELLS_SEARCHED / record.mapper.map().cells_known().max(1);
    let detours = record.mapper.trail().detours().into_iter();
    detours.enumerate().map(move |(rank, detour)| Detour {
        from: detour.place,
        first_frame: detour.first_frame,
        dead_frame: (rank < searched).then(|| dead_frame(record, detour)).flatten(),
        last_frame: detour.last_frame,
        keys: record.keys().map(|_| detour.last_frame - detour.first_frame),
    })
}

/// The first frame of `detour` after which the exit was out of its reach, even if every unknown
/// cell were floor. A dead branch stays dead, so a binary search over the sightings finds it.
fn dead_frame(record: &Record, detour: Stretch) -> Option<u64> {
    let sightings = &record.progress.sightings;
    let before = |frame| sightings.partition_point(|sighting| sighting.0 < frame);
    let is_alive = |&latest: &usize| {
        let mut map = Map::default();
        sightings[..=latest].iter().for_each(|(_, gps)| map.merge(gps));
        let here = sightings[latest].1.position;
        let spread = |from, passable: &dyn Fn(Cell) -> bool| {
            DistanceField::over(map.grid(), from, None, passable)
        };
        let reach = spread(here, &|cell| map.is_floor(cell));
        let branch = spread(here, &|cell| map.is_floor(cell) && cell != detour.place);
        let beyond =
            spread(map.exit(), &|cell| !map.is_wall(cell) && reach.distance(cell).is_none());
        let mut edge = branch.cells().iter().flat_map(|cell| cell.neighbours());
        edge.any(|cell| beyond.distance(cell).is_some())
    };
    let during: Vec<usize> = (before(detour.first_frame)..before(detour.last_frame)).collect();
    during.get(during.partition_point(is_alive)).map(|&index| sightings[index].0)
}
