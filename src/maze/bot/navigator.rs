//! Joins an explorer and a pilot: the mapper's state in, a batch of keys out.

use std::collections::VecDeque;

use tracing::debug;

use super::defeat::{Defeat, Watchdog};
use super::{Settings, legs, look};
use crate::conversation::Reason;
use crate::maze::atlas::{AtlasExplorer, keys_before_a_possible_win};
use crate::maze::explore::{Explorer, Leg};
use crate::maze::geometry::{Cell, Key, Motion};
use crate::maze::mapper::{Mapper, Movement};
use crate::maze::pilot::{Batch, Pilot, Slip};

pub struct Navigator {
    pub explorer: AtlasExplorer,
    pub pilot: Box<dyn Pilot>,
    slip: Slip,
    /// Whether the last batch's keys were sure to follow their route.
    is_certain: bool,
    /// Whether that route has the exit on it.
    leads_out: bool,
    watchdog: Watchdog,
}

impl Navigator {
    pub fn new(settings: Settings) -> Self {
        Self {
            explorer: AtlasExplorer::around(settings.explorer.build()),
            pilot: settings.pilot.build(settings.params, settings.seed),
            slip: Slip::default(),
            is_certain: false,
            leads_out: false,
            watchdog: Watchdog::default(),
        }
    }

    /// Takes note of the frame that `mapper` has just taken in.
    pub fn follow(&mut self, mapper: &mut Mapper) {
        self.watchdog.follow(mapper);
        let (movement, head) = (mapper.movement().clone(), mapper.trail().head());
        let map = mapper.map_mut();
        match (movement, head) {
            (Movement::Walked(cells), _) => {
                cells.windows(2).for_each(|step| self.explorer.walked(step[0], step[1], map));
            }
            (Movement::Jumped, Some(here)) => {
                map.unseal();
                self.explorer.restart(here);
            }
            _ => {}
        }
    }

    /// Forgets its plans, since a person steers or has steered.
    pub fn restart(&mut self, mapper: &mut Mapper) {
        self.watchdog.reset();
        self.pilot.restart();
        mapper.map_mut().unseal();
        mapper.position().into_iter().for_each(|here| self.explorer.restart(here));
    }

    /// The next keys and their purpose. There are none if it first needs a frame that it can trust.
    pub fn steer(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        let steering = self.watchdog.check(mapper).and_then(|()| self.steer_by_the_map(mapper));
        steering.or_else(|defeat| {
            self.watchdog.begin_a_new_map(defeat, mapper)?;
            Ok((Batch::new([]), Reason::Look))
        })
    }

    fn steer_by_the_map(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        let tracker = mapper.tracker();
        let is_glitch = self.pilot.needs_pose() && tracker.is_exact() && !tracker.fits();
        let Some(here) = mapper.position().filter(|_| mapper.counters().unseen == 0 && !is_glitch)
        else {
            return Ok((Batch::new([]), Reason::Look));
        };
        if here == mapper.map().exit() && !mapper.goes_by_camera() {
            return Err(Defeat::bad_screen("the exit was reached, but the game went on"));
        }
        if let Some(turns) = look::round(mapper) {
            return Ok((self.with_turns(Batch::new([]), turns), Reason::Look));
        }
        let leg = legs::next(&mut self.explorer, here, mapper)?;
        if leg.cells == [here] {
            self.pilot.restart();
            return Ok((Batch::new(look::to_the_middle(mapper)), Reason::Explore));
        }
        let leg = look::without_stops(leg, mapper);
        let batch = match leg.reason {
            Reason::Atlas => self.steer_by_the_atlas(&leg, mapper),
            Reason::Slip => self.slip_through(here, leg.cells[1], mapper)?,
            _ => self.pilot.steer(&leg, mapper),
        };
        let turns = look::on_arrival(&batch.keys, &leg, mapper);
        let batch = self.with_turns(batch, turns);
        debug!(%here, cells = leg.look_after, keys = batch.keys.len(), "setting out");
        let goes_back = leg.reason == Reason::Explore && mapper.trail().has_visited(leg.cells[1]);
        self.is_certain = batch.is_certain;
        self.leads_out = leg.cells.contains(&mapper.map().exit());
        Ok((batch, if goes_back { Reason::Backtrack } else { leg.reason }))
    }

    /// `batch`, and then the presses to the left (below 0) and to the right that look round.
    fn with_turns(&mut self, mut batch: Batch, turns: look::Turns) -> Batch {
        // A pilot without a pose counts on the heading that it left.
        let turns_back = !self.pilot.needs_pose();
        let before = batch.keys.len();
        batch.keys.extend(turns.keys(turns_back));
        if batch.keys.len() > before && !turns_back {
            self.pilot.restart();
        }
        batch
    }

    /// Lets the pilot plan on the atlas entry, but stakes no key after the winning one on it.
    fn steer_by_the_atlas(&mut self, leg: &Leg, mapper: &Mapper) -> Batch {
        let Some(assumed) = self.explorer.assumed_map() else {
            return self.pilot.steer(leg, mapper);
        };
        let mut batch = self.pilot.steer_on(assumed, leg, mapper);
        let safe = keys_before_a_possible_win(mapper.tracker().pose(), &batch.keys, mapper.map());
        if batch.is_certain && safe < batch.keys.len() {
            batch.keys.truncate(safe);
            self.pilot.restart();
        }
        batch
    }

    fn slip_through(&mut self, here: Cell, beyond: Cell, mapper: &Mapper) -> Result<Batch, Defeat> {
        self.pilot.restart();
        let batch = self.slip.steer(here, beyond, mapper.arrow());
        batch.ok_or_else(|| {
            let gap = format!("the diagonal gap from {here} to {beyond}");
            Defeat::no_route(&format!(
                "the only way on is {gap}, and the player does not get through"
            ))
        })
    }

    /// The index of the first of `keys` that may reach the exit. No key is to follow it unseen.
    pub fn first_that_may_win(&self, keys: &VecDeque<u8>, mapper: &Mapper) -> Option<usize> {
        let (here, exit) = (mapper.position()?, mapper.map().exit());
        // A key that is dropped or doubled may lead to the exit sooner than planned.
        if self.is_certain && mapper.ledger().miscounted() == 0.0 {
            return self.leads_out.then(|| keys.len() - 1);
        }
        let Motion { stride, drift, .. } = mapper.tracker().motion();
        // Half a cell allows for a stride that is not yet known, and for doubled keys.
        let reach = (stride.step * (1.0 + 3.0 * drift)).max(0.5);
        // The player may stand at its cell's edge, so the first of `cells` takes no distance.
        let safe_steps = |cells: i32| ((cells - 1) as f32 / reach) as usize;
        let in_a_line = safe_steps(here.chebyshev_distance(exit));
        if keys.len() <= in_a_line || !self.pilot.needs_pose() {
            return (in_a_line < keys.len()).then_some(in_a_line);
        }
        // Long batches are worth a closer look: walls are in the way, and no turn can win.
        let furthest = (keys.len() as f32 * reach) as i32 + 2;
        let cells = mapper.map().fewest_moves_to_the_exit(here, furthest);
        let is_a_step =
            |&index: &usize| Key::from_byte(keys[index]).is_some_and(|key| !key.is_turn());
        (0..keys.len()).filter(is_a_step).nth(safe_steps(cells))
    }
}
