//! Joins an explorer and a pilot: the mapper's state in, a batch of keys out.

use std::collections::VecDeque;

use tracing::debug;

use super::{Outcome, Settings, look};
use crate::maze::atlas::{AtlasExplorer, keys_before_a_possible_win};
use crate::maze::explore::{Explorer, Leg, leg_through_gaps};
use crate::maze::geometry::{Cell, Key, Motion};
use crate::maze::mapper::{Mapper, Movement, Reason};
use crate::maze::pilot::{Batch, Pilot, Slip};

const MOST_FRESH_STARTS: u32 = 20;
const CAMERA_RETRIES: u32 = 2;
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
    /// The map's revision, and how many frames have come since it last changed.
    revision: usize,
    frames_without_news: usize,
}

impl Navigator {
    pub fn new(settings: Settings) -> Self {
        Self {
            explorer: AtlasExplorer::around(settings.explorer.build()),
            pilot: settings.pilot.build(settings.params, settings.seed),
            slip: Slip::default(),
            is_certain: false,
            reason: Reason::Look,
            revision: 0,
            frames_without_news: 0,
        }
    }

    /// Takes note of the frame that `mapper` has just taken in.
    pub fn follow(&mut self, mapper: &mut Mapper) {
        let (movement, head) = (mapper.movement().clone(), mapper.trail().head());
        let map = mapper.map_mut();
        let has_news = std::mem::replace(&mut self.revision, map.revision()) != self.revision;
        self.frames_without_news = if has_news { 0 } else { self.frames_without_news + 1 };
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
        self.frames_without_news = 0;
        self.pilot.restart();
        mapper.map_mut().unseal();
        mapper.position().into_iter().for_each(|here| self.explorer.restart(here));
    }

    /// The next keys and their purpose. There are none if it first needs a frame that it can trust.
    pub fn steer(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        self.check_the_screen_makes_sense(mapper)?;
        let may_be_mistaken =
            mapper.goes_by_camera() && mapper.counters().fresh_starts < CAMERA_RETRIES;
        match self.steer_by_the_map(mapper) {
            // One wall that the camera got wrong is enough to close the only way.
            Err(Defeat(Outcome::NoRoute, _)) if may_be_mistaken => {
                mapper.start_over();
                Ok((Batch::new([]), Reason::Look))
            }
            steering => steering,
        }
    }

    fn steer_by_the_map(&mut self, mapper: &mut Mapper) -> Result<(Batch, Reason), Defeat> {
        let tracker = mapper.tracker();
        let is_glitch = self.pilot.needs_pose() && tracker.is_exact() && !tracker.fits();
        let Some(here) = mapper.position().filter(|_| mapper.counters().unseen == 0 && !is_glitch)
        else {
            return Ok((Batch::new([]), Reason::Look));
        };
        if here == mapper.map().exit() {
            return Err(Defeat::bad_screen("the exit was reached, but the game went on"));
        }
        if let Some(turns) = look::round(mapper) {
            return Ok((self.with_turns(Batch::new([]), turns), Reason::Look));
        }
        let leg = look::without_stops(self.next_leg(here, mapper)?, mapper);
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

    fn next_leg(&mut self, here: Cell, mapper: &mut Mapper) -> Result<Leg, Defeat> {
        let map = mapper.map_mut();
        if let Some(cells) = map.route(here, map.exit()) {
            return Ok(Leg { reason: Reason::Exit, ..Leg::along(cells) });
        }
        match self.explorer.next_leg(here, map) {
            Some(leg) => match leg.fault(here, map) {
                Some(fault) => Err(Defeat::no_route(&format!("the explorer's route {fault}"))),
                None => Ok(leg),
            },
            None => {
                leg_through_gaps(here, map).ok_or(Defeat::no_route("there is no route to the exit"))
            }
        }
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
        // Enough to walk back through everything known, however clumsily.
        let most_frames_without_news = 4000 + 40 * self.revision;
        let is_blind = mapper.goes_by_camera() && mapper.counters().unseen > MOST_BLANK_IN_A_ROW;
        Err(Defeat::bad_screen(if is_blind {
            "the GPS box is blank, and the screen is too small to go on by the camera: \
             try --camera-only, which asks for a larger one"
        } else if mapper.counters().unseen > MOST_UNREADABLE_IN_A_ROW {
            "the frames hold no GPS box that can be read"
        } else if mapper.counters().fresh_starts > MOST_FRESH_STARTS {
            "the GPS box keeps contradicting itself"
        } else if self.frames_without_news > most_frames_without_news {
            "the keys get the player nowhere"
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
