//! The keys beyond the best route, and what they went on.

use serde::Serialize;

use super::{Link, Player, Run, link};
use crate::maze::mapper::Mapper;
use crate::maze::pilot::{PilotKind, fewest_keys};

/// The parts add up to the wasted keys.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Waste {
    pub wrong_branches: u64,
    pub link: u64,
    pub bumps: u64,
    /// Only our own recordings mark recoveries.
    pub recovery: Option<u64>,
    pub other: u64,
}

impl Waste {
    /// Unless the keys are unknown, or the run's map has no route to where it has got.
    pub fn of(run: &Run, link: &Link) -> Option<Self> {
        let (keys, best) = (run.keys()?, best_keys(run.mapper)?);
        let trail = run.mapper.trail();
        let (all, on_the_path) = (trail.tally(), trail.tally_without_detours());
        let on_detours = all.frames - on_the_path.frames;
        let (wrong_branches, to_link) = if would_be_exact(run, link) {
            (on_detours.min(detours_when_exact(run.mapper, best)), u64::MAX)
        } else {
            // Faults strike detours as often as they strike the rest.
            let (struck, unseen) = keys_struck(run, link);
            (on_detours - on_detours * struck.min(all.frames) / all.frames.max(1), struck + unseen)
        };
        // A detour or a recovery may leave the player better placed, so no part gets more than is left.
        let mut rest = keys.saturating_sub(best);
        let mut take = |keys: u64| {
            let taken = keys.min(rest);
            rest -= taken;
            taken
        };
        let (wrong_branches, link) = (take(wrong_branches), take(to_link));
        let bumps = take(on_the_path.bumps);
        let recovery = run.is_ours().then(|| take(on_the_path.recovery));
        Some(Self { wrong_branches, link, bumps, recovery, other: rest })
    }

    pub fn total(self) -> u64 {
        self.wrong_branches + self.link + self.steering()
    }

    /// The keys by which the pilot fell short of the best, on the way that was kept.
    pub fn steering(self) -> u64 {
        self.bumps + self.recovery.unwrap_or(0) + self.other
    }
}

/// The keys of the best route on the run's own map, from its start to where it has got.
fn best_keys(run: &Mapper) -> Option<u64> {
    let stride = run.tracker().motion().stride;
    fewest_keys(run.map(), run.trail().start()?, run.trail().head()?, stride)
        .map(|keys| keys as u64)
}

/// Whether the link alone kept the pilot from the best keys. Its wary driving, its bumps and its
/// recoveries are then the link's too.
fn would_be_exact(run: &Run, link: &Link) -> bool {
    let Player::Mazebot(bot) = run.player else { return false };
    let faults = f64::from(link.faults().iter().sum::<f32>());
    let is_wary = bot.pilot == PilotKind::Reckon && faults > bot.params.ignored_loss;
    is_wary && run.mapper.tracker().is_exact() && !run.mapper.goes_by_camera()
}

/// The keys for the cells of the detours, at the best route's keys a cell.
fn detours_when_exact(run: &Mapper, best: u64) -> u64 {
    let kept = run.trail().kept().count() as u64;
    (run.trail().cells_walked().saturating_sub(kept) * best).checked_div(kept).unwrap_or(u64::MAX)
}

/// The keys that faults took directly: those that drew a frame, and those that drew none. A doubled
/// key takes one to undo it.
fn keys_struck(run: &Run, link: &Link) -> (u64, u64) {
    let keys = run.mapper.ledger().answered() as f32;
    let [lost, dropped, repeated] = link.faults().map(|share| (share * keys).round() as u64);
    let probes = link::silences(run).iter().map(|silence| silence.probes).sum::<u64>();
    (lost + repeated + probes, dropped)
}
