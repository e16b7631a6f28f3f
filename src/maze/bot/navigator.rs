//! Joins an explorer and a pilot: the mapper's state in, a batch of keys out.
//!
//! Each batch walks a [`Leg`]: a known route to the exit if there is one, or else the explorer's.
//! When no branch is left, the bot tries the gaps between walls that touch only at a corner. After
//! that there is no route.

use tracing::debug;

use super::look;
use super::settings::Settings;
use super::watchdog::Watchdog;
use super::wire::first_within_reach;
use crate::conversation::{Defeat, Marker, Outcome, Reason};
use crate::maze::atlas::{AtlasExplorer, first_possible_win};
use crate::maze::explore::{Explorer, Leg, leg_through_gaps, leg_to_the_unknown, route_over};
use crate::maze::geometry::Cell;
use crate::maze::mapper::{Mapper, Movement};
use crate::maze::pilot::{Batch, Pilot, Slip};

/// How far from its place on the map the exit is looked for first, if the pose may have slipped.
const LIKELY_SLIP: i32 = 2;

pub struct Navigator {
    pub explorer: AtlasExplorer,
    pub pilot: Box<dyn Pilot>,
    /// The bot's notable moments, until they are taken.
    pub markers: Vec<Marker>,
    slip: Slip,
    /// Whether the last batch's keys were sure to follow their route.
    is_certain: bool,
    /// Whether its last key may reach the exit.
    leads_out: bool,
    watchdog: Watchdog,
}

impl Navigator {
    pub fn new(settings: Settings) -> Self {
        Self {
            explorer: AtlasExplorer::around(settings.explorer.build()),
            pilot: settings.pilot.build(settings.params, settings.seed),
            markers: Vec::new(),
            slip: Slip::default(),
            is_certain: false,
            leads_out: false,
            watchdog: Watchdog::default(),
        }
    }

    /// Takes note of the frame that `mapper` has just taken in.
    pub fn follow(&mut self, mapper: &mut Mapper) {
        self.watchdog.follow(mapper);
        match (mapper.chart.movement.clone(), mapper.trail().head()) {
            (Movement::Walked(cells), _) => {
                for &[from, to] in cells.array_windows() {
                    self.explorer.walked(from, to, &mut mapper.chart.map);
                }
            }
            (Movement::Jumped, Some(here)) => {
                mapper.chart.map.unseal();
                self.explorer.restart(here);
            }
            _ => {}
        }
    }

    /// Forgets its plans, since a person steers or has steered.
    pub fn restart(&mut self, mapper: &mut Mapper) {
        self.watchdog.reset();
        self.pilot.restart();
        mapper.chart.map.unseal();
        if let Some(here) = mapper.position() {
            self.explorer.restart(here);
        }
    }

    /// The next keys and their purpose. There are none if it first needs a frame that it can trust.
    pub fn steer(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        let steering = self.watchdog.check(mapper).and_then(|()| self.steer_by_the_map(mapper));
        steering.or_else(|defeat| {
            self.watchdog.begin_a_new_map(defeat, mapper)?;
            self.markers.push(Marker::NewMap);
            Ok((Batch::new([]), Reason::Look))
        })
    }

    fn steer_by_the_map(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        let tracker = mapper.tracker();
        let is_glitch = self.pilot.needs_pose() && tracker.is_exact() && !tracker.fits();
        let Some(here) = mapper.position().filter(|_| mapper.counters.unseen == 0 && !is_glitch)
        else {
            return Ok((Batch::new([]), Reason::Look));
        };
        if here == mapper.map().exit() && !mapper.goes_by_camera() {
            let why = "the exit was reached, but the game went on";
            return Err(Defeat::new(Outcome::BadScreen, why));
        }
        if let Some(sweep) = look::round(!self.pilot.needs_pose(), mapper) {
            // A pilot without a pose counts on the heading that it left, so the sweep turns back
            // for it.
            if self.pilot.needs_pose() {
                self.pilot.restart();
            }
            return Ok((Batch::new(sweep), Reason::Look));
        }
        let leg = if mapper.goes_by_camera() {
            self.leg_by_camera(here, mapper)?.map(|leg| look::without_stops(leg, mapper.map()))
        } else {
            self.leg_to_the_exit(here, mapper)?
        };
        let leg = leg.or_else(|| leg_through_gaps(here, mapper.map()));
        let leg = leg.ok_or(Defeat::new(Outcome::NoRoute, "there is no route to the exit"))?;
        if leg.cells == [here] {
            self.pilot.restart();
            return Ok((Batch::new(look::to_the_middle(mapper)), Reason::Explore));
        }
        let batch = self.keys_along(&leg, mapper)?;
        debug!(%here, cells = leg.look_after, keys = batch.keys.len(), "setting out");
        self.is_certain = batch.is_certain;
        let goes_back = leg.reason == Reason::Explore && mapper.trail().has_visited(leg.cells[1]);
        let reason = if goes_back { Reason::Backtrack } else { leg.reason };
        Ok((batch, reason))
    }

    /// A leg towards the map's exit. Returns `None` if no way by steps can lead there.
    fn leg_to_the_exit(&mut self, here: Cell, mapper: &mut Mapper) -> Result<Option<Leg>, Defeat> {
        let map = &mut mapper.chart.map;
        if let Some(cells) = map.route(here, map.exit()) {
            return Ok(Some(Leg { reason: Reason::Exit, ..Leg::along(cells) }));
        }
        let leg = self.explorer.next_leg(here, map);
        match leg.as_ref().and_then(|leg| leg.fault(here, map)) {
            Some(fault) => Err(Defeat(Outcome::NoRoute, format!("the explorer's route {fault}"))),
            None => Ok(leg),
        }
    }

    /// By camera, the map's exit is a belief, since the screen does not give the start's place. If
    /// it is a wall, is out of reach or does not end the game, the bot keeps its map and goes on:
    ///
    /// 1. If moves are inexact, it treads the floor near there, and looks again at the walls that
    ///    close the way.
    /// 2. It maps all that it can reach, the top and left first, since those edges tell the start.
    /// 3. It treads every floor cell. The game ends on the right one.
    ///
    /// A leg of one cell asks the player to get well inside that cell.
    fn leg_by_camera(&mut self, here: Cell, mapper: &mut Mapper) -> Result<Option<Leg>, Defeat> {
        let (exit, may_have_slipped) = (mapper.map().exit(), !mapper.chart.has_reckoned_exactly());
        let is_believed = !mapper.map().is_wall(exit) && !mapper.camera.stood_on.contains(&exit);
        let tread = |mapper: &Mapper, is_wanted: &dyn Fn(Cell) -> bool| {
            let is_new = |cell| is_wanted(cell) && !mapper.camera.stood_on.contains(&cell);
            route_over(here, mapper.map(), is_new).map(Leg::along)
        };
        if is_believed && here == exit {
            return Ok(Some(Leg::along(vec![here])));
        }
        if let Some(start) = mapper.trail().start().filter(|_| mapper.camera.is_floating) {
            self.explorer.require_start(start);
        }
        if may_have_slipped
            && !(is_believed && mapper.map().route(here, exit).is_some())
            && let Some(leg) = tread(mapper, &|cell| cell.chebyshev_distance(exit) <= LIKELY_SLIP)
        {
            return Ok(Some(leg));
        }
        if is_believed && let Some(leg) = self.leg_to_the_exit(here, mapper)? {
            return Ok(Some(leg));
        }
        if may_have_slipped && !mapper.camera.stood_on.contains(&exit) && mapper.reopen_the_way() {
            self.markers.push(Marker::Reopened);
            self.explorer.restart(here);
            return Ok(Some(Leg::along(vec![here])));
        }
        // A start further east or south puts the exit further west or north on the map.
        Ok(leg_to_the_unknown(here, mapper.map())
            .or_else(|| tread(mapper, &|cell| cell.x <= exit.x && cell.y <= exit.y))
            .or_else(|| tread(mapper, &|_| true)))
    }

    fn keys_along(&mut self, leg: &Leg, mapper: &Mapper) -> Result<Batch, Defeat> {
        self.leads_out = leg.cells.contains(&mapper.map().exit());
        if let (Reason::Slip, &[here, beyond, ..]) = (leg.reason, &leg.cells[..]) {
            self.pilot.restart();
            let gap = format!("the only way on is the diagonal gap from {here} to {beyond}");
            let defeat = Defeat(Outcome::NoRoute, gap + ", and the player does not get through");
            return self.slip.steer(here, beyond, mapper.arrow()).ok_or(defeat);
        }
        let mut batch = self.pilot.steer(leg, mapper);
        // An atlas entry may be wrong, so no key after a winning one is staked on it.
        if batch.is_certain && leg.assumed_map.is_some() {
            let pose = mapper.tracker().pose();
            let winning = first_possible_win(pose, &batch.keys, mapper.map());
            self.leads_out = winning.is_some();
            if let Some(index) = winning.filter(|index| index + 1 < batch.keys.len()) {
                batch.keys.truncate(index + 1);
                self.pilot.restart();
            }
        }
        Ok(batch)
    }

    /// The index of the first of `keys` that may reach the exit. No key is to follow it unseen.
    pub fn first_that_may_win(&self, keys: &[u8], mapper: &Mapper) -> Option<usize> {
        // A key that is dropped or doubled may lead to the exit sooner than planned.
        if self.is_certain && mapper.ledger().miscounted() == 0.0 {
            return self.leads_out.then(|| keys.len() - 1);
        }
        first_within_reach(keys, self.pilot.needs_pose(), mapper)
    }
}
