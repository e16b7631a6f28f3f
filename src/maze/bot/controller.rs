//! Decides what is sent and when: the answers to the prompts, and then batches of keys.

use std::collections::VecDeque;
use std::time::Duration;

use serde::Serialize;
use tracing::info;

use super::Settings;
use super::defeat::Defeat;
use super::navigator::Navigator;
use super::price::PriceMeter;
use super::wire::{IDLE_KEY, Wire, may_have_won};
use crate::conversation::{Marker, Outcome, Phase, Reason};
use crate::maze::geometry::{Key, ScreenSize};
use crate::maze::mapper::Mapper;
use crate::maze::perception::ScreenEvent;

/// Sent keys cannot be called back, so few are sent ahead of a person who may want control.
const BURST_BESIDE_A_PERSON: usize = 4;
/// Above this share of dropped and doubled keys, an idle key after each batch pays for itself: its
/// frame shows that the batch is over, with no wait for a silence.
const MISCOUNTS_WORTH_AN_IDLE_KEY: f32 = 0.002;
/// So many recoveries in a row may mean that the frames lag behind the keys.
const RECOVERIES_BEFORE_DRAINING: u32 = 3;
/// A link is trusted once it has carried so many keys and dropped or doubled none. One that does so
/// to a key in a hundred gets that far once in 400 runs.
const KEYS_THAT_EARN_TRUST: usize = 600;

/// How a run has gone so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// How it ended, once it has.
    pub outcome: Option<Outcome>,
    /// The reward's first word of the form `NAME{…}`, or else its one line of text.
    pub flag: Option<String>,
    /// All that the server said after the win, without escape sequences.
    pub reward: Option<String>,
    /// The bot's cell, as x and y.
    pub position: Option<[i32; 2]>,
    /// Keys sent.
    pub keys: u64,
    /// Times that the bot sent something and waited, the two of the handshake included.
    pub round_trips: u64,
    /// Steps from a cell to its neighbour.
    pub cells_walked: u64,
    /// Times that a move went wrong and the pilot had to get back on course.
    pub recoveries: u64,
    /// Why the bot gave up, in words, if it was the one to give up.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    AwaitingWidthPrompt,
    AwaitingHeightPrompt,
    Walking,
    AwaitingFlag,
    Over,
}

/// Who presses the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Driver {
    Bot,
    /// The bot, beside a person who may take over.
    Autopilot,
    Person,
}

/// The keys that are decided on but not yet sent, and why.
#[derive(Default)]
struct Plan {
    keys: VecDeque<u8>,
    /// How many of the last keys are blind.
    blind_keys: usize,
    /// Recoveries apart.
    reason: Option<Reason>,
    recoveries_in_a_row: u32,
}

/// Answers what the mapper sees, with the navigator's keys or a person's.
pub struct Controller {
    pub navigator: Navigator,
    pub wire: Wire,
    /// Absent if the price of a wait is given, or plays no part.
    pub price: Option<PriceMeter>,
    pub report: Report,
    pub markers: Vec<Marker>,
    size: ScreenSize,
    stage: Stage,
    driver: Driver,
    plan: Plan,
}

impl Controller {
    pub fn new(settings: Settings) -> Self {
        Self {
            navigator: Navigator::new(settings),
            wire: Wire::new(),
            price: settings.measures_the_price().then(PriceMeter::new),
            report: Report::default(),
            markers: Vec::new(),
            size: settings.size,
            stage: Stage::AwaitingWidthPrompt,
            driver: Driver::Bot,
            plan: Plan::default(),
        }
    }

    pub fn phase(&self, mapper: &Mapper) -> Phase {
        let is_up_to_a_person = || self.is_in_the_maze() && !mapper.ledger().has_moves_in_flight();
        match self.stage {
            Stage::AwaitingWidthPrompt => Phase::Greeting,
            Stage::AwaitingFlag => Phase::AwaitingFlag,
            Stage::Over => Phase::Over,
            _ if self.driver == Driver::Person && is_up_to_a_person() => Phase::AwaitingPerson,
            _ => Phase::Playing,
        }
    }

    pub fn awaited(&self, mapper: &Mapper) -> String {
        match self.stage {
            Stage::AwaitingWidthPrompt => "the `width:` prompt".into(),
            Stage::AwaitingHeightPrompt => "the `height:` prompt".into(),
            Stage::Walking if mapper.frame().is_none() => "the first frame".into(),
            Stage::Walking => format!("frame {}", mapper.counters().frames + 1),
            Stage::AwaitingFlag | Stage::Over => "the flag".into(),
        }
    }

    /// Answers the `event` that `mapper` has just taken in.
    pub fn react(&mut self, event: &ScreenEvent, mapper: &mut Mapper) {
        match (event, self.stage) {
            (_, Stage::Over) => return,
            (ScreenEvent::WidthPrompt, Stage::AwaitingWidthPrompt) => {
                if mapper.config().ignores_gps {
                    self.markers.push(Marker::CameraOnly);
                }
                self.begin_an_exchange(mapper);
                self.wire.answer(self.size.width, mapper);
                self.stage = Stage::AwaitingHeightPrompt;
            }
            (ScreenEvent::HeightPrompt, Stage::AwaitingHeightPrompt) => {
                self.begin_an_exchange(mapper);
                self.wire.answer(self.size.height, mapper);
                self.stage = Stage::Walking;
            }
            (ScreenEvent::WidthPrompt | ScreenEvent::HeightPrompt, _) => {
                self.give_up(Defeat::bad_screen("the server refused the screen size"));
            }
            (ScreenEvent::Frame(_), _) | (ScreenEvent::Garbled, Stage::Walking) => {
                self.stage = Stage::Walking;
                self.wire.follow(mapper);
                self.navigator.follow(mapper);
                self.carry_on(mapper);
            }
            (ScreenEvent::Garbled, _) => {}
            (ScreenEvent::Won, _) => {
                info!(keys = self.report.keys, "reached the exit");
                // A doubled key may win in the same read as the frame that called for more keys.
                self.wire.take_unsent();
                self.markers.push(Marker::Won);
                self.report.outcome = Some(Outcome::Won);
                self.stage = Stage::AwaitingFlag;
            }
        }
        self.report.position = mapper.trail().head().map(Into::into);
        self.report.cells_walked = mapper.trail().cells_walked();
    }

    /// Copies the reward, as far as it has come, to the report.
    pub fn collect_reward(&mut self, mapper: &Mapper) {
        if self.stage == Stage::AwaitingFlag {
            let reward = mapper.reward();
            self.report.flag = reward.flag().map(Into::into);
            self.report.reward = reward.text().map(Into::into);
            if reward.has_ended() {
                self.stage = Stage::Over;
            }
        }
    }

    pub fn take_reply(&mut self, mapper: &Mapper) -> Vec<u8> {
        let reply = self.wire.take_unsent();
        if !reply.is_empty() {
            self.report.keys = mapper.ledger().sent() as u64;
            self.report.round_trips = mapper.ledger().writes();
            self.report.recoveries = mapper.ledger().recoveries();
        }
        reply
    }

    pub fn deadline(&self, mapper: &Mapper) -> Option<Duration> {
        match self.phase(mapper) {
            Phase::Playing if self.is_in_the_maze() => Some(self.wire.deadline(mapper)),
            Phase::AwaitingFlag => Some(self.wire.timer.after(mapper.reward().patience())),
            _ => None,
        }
    }

    /// Acts on a silence, if it has lasted until the deadline.
    pub fn quiet(&mut self, mapper: &mut Mapper) {
        if !self.wire.timer.has_reached(self.deadline(mapper)) {
            return;
        }
        if self.stage == Stage::AwaitingFlag {
            self.stage = Stage::Over;
        } else if self.wire.hold(mapper) {
            self.markers.push(Marker::Holding);
        } else {
            self.probe(mapper);
        }
    }

    pub fn probe(&mut self, mapper: &mut Mapper) {
        if self.is_in_the_maze() {
            self.markers.push(Marker::Quiet);
            self.wire.probe(self.plan.reason, mapper);
        }
    }

    pub fn give_up(&mut self, Defeat(outcome, reason): Defeat) {
        if self.report.outcome.is_none() {
            self.report.reason = Some(reason);
        }
        self.end(outcome);
    }

    /// A game that is already decided keeps its outcome.
    pub fn end(&mut self, outcome: Outcome) {
        self.report.outcome.get_or_insert(outcome);
        self.stage = Stage::Over;
    }

    /// Sends the next keys once the frames show where the last ones led.
    fn carry_on(&mut self, mapper: &mut Mapper) {
        if self.driver == Driver::Person || mapper.ledger().has_moves_in_flight() {
            return;
        }
        if self.wire.awaits_a_silence(mapper) {
            return;
        }
        self.begin_an_exchange(mapper);
        let mut recovery = None;
        if self.plan.keys.is_empty() {
            match self.make_a_plan(mapper) {
                Ok(reason) => recovery = reason,
                Err(defeat) => return self.give_up(defeat),
            }
        }
        self.markers.extend(recovery.map(Marker::Reason));
        let first_blind = self.plan.keys.len().saturating_sub(self.plan.blind_keys);
        let burst = self.next_burst(mapper);
        if self.plan.blind_keys > 0 && first_blind < burst.len() {
            self.markers.push(Marker::Blind(first_blind));
            mapper.goes_blind_after(first_blind);
        }
        self.wire.send(&burst, recovery.or(self.plan.reason), mapper);
    }

    fn begin_an_exchange(&mut self, mapper: &Mapper) {
        if let Some(price) = &mut self.price
            && let Some(keys) = price.lap(self.wire.timer.now(), mapper.counters().frames)
        {
            self.markers.push(Marker::Price(keys));
            self.navigator.pilot.set_price(keys);
        }
    }

    /// Asks the navigator for keys. If they are a recovery, it returns which.
    fn make_a_plan(&mut self, mapper: &mut Mapper) -> Result<Option<Reason>, Defeat> {
        let before = mapper.counters();
        let (batch, reason) = self.navigator.steer(mapper)?;
        if mapper.counters().reopenings != before.reopenings {
            self.markers.push(Marker::Reopened);
        }
        if mapper.counters().fresh_starts != before.fresh_starts {
            self.markers.push(Marker::NewMap);
        }
        self.explain(reason);
        self.plan.blind_keys = batch.blind_keys;
        self.plan.keys.extend(batch.keys.iter().map(|key| key.byte()));
        if batch.keys.is_empty() {
            self.plan.keys.push_back(IDLE_KEY);
        }
        let in_a_row = &mut self.plan.recoveries_in_a_row;
        *in_a_row = if batch.recovery.is_some() { *in_a_row + 1 } else { 0 };
        Ok(batch.recovery)
    }

    /// As many of the plan's keys as can go at once, and an idle key if the link calls for one.
    fn next_burst(&mut self, mapper: &Mapper) -> Vec<u8> {
        let miscounted = mapper.ledger().miscounted();
        let is_trusted = miscounted == 0.0 && mapper.ledger().answered() >= KEYS_THAT_EARN_TRUST;
        let winning = self.navigator.first_that_may_win(&self.plan.keys, mapper);
        let count = match winning {
            None => self.plan.keys.len(),
            Some(index) if is_trusted => index + 1,
            // That key goes alone, or any dropped key before it would look like the win.
            Some(index) => index.max(1),
        };
        let most = if self.driver == Driver::Bot { usize::MAX } else { BURST_BESIDE_A_PERSON };
        let count = count.min(most).min(self.wire.longest_batch());
        let mut burst: Vec<u8> = self.plan.keys.drain(..count).collect();

        let may_lag = self.plan.recoveries_in_a_row >= RECOVERIES_BEFORE_DRAINING;
        let wants_an_idle_key =
            miscounted > if may_lag { 0.0 } else { MISCOUNTS_WORTH_AN_IDLE_KEY };
        let has_one = self.wire.ends_lines() || burst.last() == Some(&IDLE_KEY);
        if wants_an_idle_key && !has_one && winning.is_none_or(|index| index >= count) {
            burst.push(IDLE_KEY);
        }
        burst
    }

    fn explain(&mut self, reason: Reason) {
        if self.plan.reason.replace(reason) != Some(reason) {
            self.markers.push(Marker::Reason(reason));
        }
    }

    fn is_in_the_maze(&self) -> bool {
        self.stage == Stage::Walking && self.report.position.is_some()
    }
}

/// Sharing the keys with a person.
impl Controller {
    pub fn has_autopilot(&self) -> bool {
        self.driver != Driver::Person
    }

    pub fn set_autopilot(&mut self, on: bool, mapper: &mut Mapper) {
        self.driver = if on { Driver::Autopilot } else { Driver::Person };
        self.plan.keys.clear();
        if self.is_in_the_maze() {
            self.navigator.restart(mapper);
            self.carry_on(mapper);
        }
    }

    pub fn press(&mut self, key: Key, mapper: &mut Mapper) {
        if self.has_autopilot() {
            self.set_autopilot(false, mapper);
        }
        if self.is_in_the_maze() && !may_have_won(mapper) {
            self.explain(Reason::Manual);
            self.wire.send(&[key.byte()], self.plan.reason, mapper);
        }
    }
}
