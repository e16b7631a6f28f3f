//! Joins an explorer and a pilot: the mapper's state in, a batch of keys out.

use std::collections::VecDeque;

use tracing::debug;

use super::{Outcome, Settings, look};
use crate::maze::atlas::{AtlasExplorer, keys_before_a_possible_win};
use crate::maze::explore::{Coverage, Explorer, Leg, leg_through_gaps};
use crate::maze::geometry::{Cell, Key, Motion};
use crate::maze::mapper::{Mapper, Movement, Reason};
use crate::maze::pilot::{Batch, Pilot, Slip};

const MOST_FRESH_STARTS: u32 = 20;
/// How many new maps the camera may begin before the bot calls itself lost.
const CAMERA_RETRIES: u32 = 6;
/// How far from its place on the map the exit is looked for first, if the pose may have slipped.
const LIKELY_SLIP: i32 = 2;
const MOST_BLANK_IN_A_ROW: u32 = 3;
const MOST_UNREADABLE_IN_A_ROW: u32 = 1000;

/// Why the bot gives up.
#[derive(Debug)]
pub struct Defeat(pub Outcome, pub String);

impl Defeat {
    pub fn bad_screen(reason: &str) -> Self {
        Self(Outcome::BadScreen, reason.to_owned())
    }

    fn no_route(reason: &str) -> Self {
        Self(Outcome::NoRoute, reason.to_owned())
    }
}

pub struct Navigator {
    pub explorer: AtlasExplorer,
    pub pilot: Box<dyn Pilot>,
    slip: Slip,
    /// Whether the last batch's keys were sure to follow their route.
    is_certain: bool,
    /// What they were for.
    reason: Reason,
    /// The map's revision or, by camera, the cells stood on; and the frames since that changed.
    progress: usize,
    frames_without_progress: usize,
    /// How many cells the camera's last map had, if all were stood on.
    cells_last_covered: Option<usize>,
}

impl Navigator {
    pub fn new(settings: Settings) -> Self {
        Self {
            explorer: AtlasExplorer::around(settings.explorer.build()),
            pilot: settings.pilot.build(settings.params, settings.seed),
            slip: Slip::default(),
            is_certain: false,
            reason: Reason::Look,
            progress: 0,
            frames_without_progress: 0,
            cells_last_covered: None,
        }
    }

    /// Takes note of the frame that `mapper` has just taken in.
    pub fn follow(&mut self, mapper: &mut Mapper) {
        let (movement, head) = (mapper.movement().clone(), mapper.trail().head());
        let progress =
            if mapper.goes_by_camera() { mapper.cells_stood_on() } else { mapper.map().revision() };
        let is_stalled = std::mem::replace(&mut self.progress, progress) == progress;
        self.frames_without_progress =
            if is_stalled { self.frames_without_progress + 1 } else { 0 };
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
        self.frames_without_progress = 0;
        self.pilot.restart();
        mapper.map_mut().unseal();
        mapper.position().into_iter().for_each(|here| self.explorer.restart(here));
    }

    /// The next keys and their purpose. There are none if it first needs a frame that it can trust.
    pub fn steer(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        self.check_the_screen_makes_sense(mapper)?;
        if self.is_stuck() && mapper.goes_by_camera() {
            return self.begin_a_new_map(mapper);
        } else if self.is_stuck() {
            return Err(Defeat::bad_screen("the keys get the player nowhere"));
        }
        let may_be_mistaken = mapper.goes_by_camera() && !mapper.has_reckoned_exactly();
        match self.steer_by_the_map(mapper) {
            // One wrong wall may close the only way, so a second map must agree.
            Err(defeat @ Defeat(Outcome::NoRoute, _)) if may_be_mistaken => {
                let cells = mapper.cells_stood_on();
                match self.cells_last_covered.replace(cells) == Some(cells) {
                    true => Err(defeat),
                    false => self.begin_a_new_map(mapper),
                }
            }
            steering => steering,
        }
    }

    fn is_stuck(&self) -> bool {
        // Enough to walk back through everything known, however clumsily.
        self.frames_without_progress > 4000 + 40 * self.progress
    }

    fn begin_a_new_map(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        if mapper.counters().fresh_starts >= CAMERA_RETRIES {
            let why = "the bot is lost: none of the maps that it made by camera led to the exit";
            return Err(Defeat(Outcome::Timeout, why.to_owned()));
        }
        debug!("the camera's map leads nowhere: starting over");
        mapper.start_over();
        self.frames_without_progress = 0;
        Ok((Batch::new([]), Reason::Look))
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
        let leg = match mapper.goes_by_camera() {
            true => self.next_leg_by_camera(here, mapper)?,
            false => self.leg_to_the_exit(here, mapper)?,
        };
        let leg = leg.or_else(|| leg_through_gaps(here, mapper.map()));
        let leg = leg.ok_or(Defeat::no_route("there is no route to the exit"))?;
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
        (self.is_certain, self.reason) = (batch.is_certain, leg.reason);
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

    /// A leg towards the map's exit, unless no way by steps may lead there.
    fn leg_to_the_exit(&mut self, here: Cell, mapper: &mut Mapper) -> Result<Option<Leg>, Defeat> {
        let map = mapper.map_mut();
        if let Some(cells) = map.route(here, map.exit()) {
            return Ok(Some(Leg { reason: Reason::Exit, ..Leg::along(cells) }));
        }
        let leg = self.explorer.next_leg(here, map);
        match leg.as_ref().and_then(|leg| leg.fault(here, map)) {
            Some(fault) => Err(Defeat::no_route(&format!("the explorer's route {fault}"))),
            None => Ok(leg),
        }
    }

    /// By camera, the map's exit is a belief. Once that fails, the bot maps all that it can reach,
    /// and then treads every cell, since the game ends on the right one.
    fn next_leg_by_camera(
        &mut self,
        here: Cell,
        mapper: &mut Mapper,
    ) -> Result<Option<Leg>, Defeat> {
        let (map, exit) = (mapper.map(), mapper.map().exit());
        let is_believed = !map.is_wall(exit) && !mapper.has_stood_on(exit);
        let tread = |mapper: &Mapper, is_wanted: &dyn Fn(Cell) -> bool| {
            let is_new = |cell| is_wanted(cell) && !mapper.has_stood_on(cell);
            Coverage::from(here, mapper.map()).route_over(is_new).map(Leg::along)
        };
        if is_believed && here == exit {
            return Ok(Some(Leg::along(vec![here])));
        }
        if let Some(start) = mapper.trail().start().filter(|_| !mapper.is_anchored()) {
            self.explorer.require_start(start);
        }
        let is_at_hand = is_believed && map.route(here, exit).is_some();
        if !is_at_hand
            && !mapper.has_reckoned_exactly()
            && let Some(leg) = tread(mapper, &|cell| cell.chebyshev_distance(exit) <= LIKELY_SLIP)
        {
            return Ok(Some(leg));
        }
        if is_believed && let Some(leg) = self.leg_to_the_exit(here, mapper)? {
            return Ok(Some(leg));
        }
        // A start further east or south puts the exit further west or north on the map.
        Ok((Coverage::from(here, mapper.map()).leg_to_the_unknown())
            .or_else(|| tread(mapper, &|cell| cell.x <= exit.x && cell.y <= exit.y))
            .or_else(|| tread(mapper, &|_| true)))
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

    fn check_the_screen_makes_sense(&self, mapper: &Mapper) -> Result<(), Defeat> {
        let is_blind = mapper.goes_by_camera() && mapper.counters().unseen > MOST_BLANK_IN_A_ROW;
        Err(Defeat::bad_screen(if is_blind {
            "the GPS box is blank, and the screen is too small to go on by the camera: \
             try --camera-only, which asks for a larger one"
        } else if mapper.counters().unseen > MOST_UNREADABLE_IN_A_ROW {
            "the frames hold no GPS box that can be read"
        } else if mapper.counters().fresh_starts > MOST_FRESH_STARTS {
            "the GPS box keeps contradicting itself"
        } else {
            return Ok(());
        }))
    }

    /// The index of the first of `keys` that may reach the exit. No key is to follow it unseen.
    pub fn first_that_may_win(&self, keys: &VecDeque<u8>, mapper: &Mapper) -> Option<usize> {
        let (here, exit) = (mapper.position()?, mapper.map().exit());
        if self.is_certain {
            return matches!(self.reason, Reason::Exit | Reason::Atlas).then(|| keys.len() - 1);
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
