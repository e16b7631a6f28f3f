//! Decides what is sent and when: the answers to the prompts, and then batches of keys.

use std::sync::Arc;
use std::time::Duration;

use tracing::info;

use super::decisions::Decisions;
use super::navigator::Navigator;
use super::price::PriceMeter;
use super::settings::Settings;
use super::wire::{Plan, Wire, may_have_won};
use crate::conversation::{Conversation, Hangup, Marker, Phase, Reason, Time};
use crate::conversation::{Defeat, Outcome, Report};
use crate::maze::atlas::{Atlas, Entry};
use crate::maze::explore::Explorer;
use crate::maze::geometry::{Key, ScreenSize};
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::maze::perception::ScreenEvent;
use crate::maze::pilot::{Pilot, PilotKind};

/// Several times the largest frame that the game can draw.
const MOST_BYTES_BETWEEN_EVENTS: usize = 1 << 20;
/// Sent keys cannot be called back, so few are sent ahead of a person who may want control.
const BURST_BESIDE_A_PERSON: usize = 4;
const WRONG_GAME: &str = "this is a MazeReaper server: `mazebot reaper run` plays it";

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

/// Plays "Lost in Maze". Drive it through [`Conversation`].
///
/// ```
/// use mazebot::{Bot, Conversation, Settings};
///
/// let mut bot = Bot::new(Settings::default());
/// bot.receive(b"width: ");
/// assert_eq!(bot.take_reply(), b"19\n");
/// ```
pub struct Bot {
    pub(crate) mapper: Mapper,
    navigator: Navigator,
    plan: Plan,
    wire: Wire,
    /// Absent if the price of a wait is given, or plays no part.
    price: Option<PriceMeter>,
    report: Report,
    size: ScreenSize,
    stage: Stage,
    driver: Driver,
    bytes_since_event: usize,
}

impl Bot {
    /// A bot that has yet to see the server's banner.
    pub fn new(settings: Settings) -> Self {
        let navigator = Navigator::new(settings);
        let mut mapper = Mapper::default();
        mapper.reader.ignores_gps = settings.camera_only;
        mapper.chart.tracker.seed = settings.seed;
        mapper.chart.tracker.needs_pose = navigator.pilot.needs_pose();
        let needs_a_price =
            settings.pilot == PilotKind::Reckon && settings.params.keys_per_wait.is_none();
        Self {
            mapper,
            navigator,
            plan: Plan::default(),
            wire: Wire::default(),
            price: needs_a_price.then(PriceMeter::default),
            report: Report::default(),
            size: settings.size,
            stage: Stage::AwaitingWidthPrompt,
            driver: Driver::Bot,
            bytes_since_event: 0,
        }
    }

    /// The same bot, with an explorer of your own in place of the one in its settings.
    pub fn with_explorer(mut self, explorer: impl Explorer + 'static) -> Self {
        self.navigator.explorer.inner = Box::new(explorer);
        self
    }

    /// The same bot, with a pilot of your own in place of the one in its settings.
    pub fn with_pilot(mut self, pilot: impl Pilot + 'static) -> Self {
        self.mapper.chart.tracker.needs_pose = pilot.needs_pose();
        self.navigator.pilot = Box::new(pilot);
        self
    }

    /// The same bot, with the mazes of `atlas` to go by.
    pub fn with_atlas(mut self, atlas: &Atlas) -> Self {
        self.remember(&atlas.entries);
        self
    }

    /// Adds `entries` to the atlas that the bot goes by.
    pub fn remember(&mut self, entries: &[Arc<Entry>]) {
        self.navigator.explorer.add(entries);
    }

    /// Keeps the drunk pilot's decisions from now on, for a view. These must be its `settings`.
    pub fn keep_decisions(&mut self, settings: Settings) {
        self.wire.decisions = Decisions::new(Some(settings));
    }

    /// Those that it has kept.
    pub fn decisions(&self) -> &Decisions {
        &self.wire.decisions
    }

    /// What the bot knows of the maze and of its own place in it.
    pub fn mapper(&self) -> &Mapper {
        &self.mapper
    }

    /// Does what [`Conversation::receive`] does, but stops after a frame and leaves the rest of
    /// `bytes` for the next call.
    pub fn next_frame(&mut self, bytes: &mut &[u8]) -> Option<&FrameEvent> {
        if !bytes.is_empty() {
            self.wire.timer.received();
        }
        while !bytes.is_empty() && self.stage != Stage::Over {
            let unread = bytes.len();
            let event = self.mapper.next_event(bytes);
            self.bytes_since_event += unread - bytes.len();
            if self.bytes_since_event > MOST_BYTES_BETWEEN_EVENTS {
                self.give_up(Outcome::BadScreen, "a megabyte came without a frame in it");
            } else if let Some(event) = event {
                self.bytes_since_event = 0;
                self.react(&event);
                if let ScreenEvent::Frame(_) = event {
                    return self.mapper.frame();
                }
            }
        }
        let reward = &self.mapper.reader.reward;
        // With no clock, a wait for what may follow the flag could be a long one.
        if reward.has_ended || (reward.has_a_flag() && !self.wire.timer.is_told_the_time) {
            self.stage = Stage::Over;
        }
        // The other game waits for a word that this bot will never send.
        if self.stage == Stage::AwaitingWidthPrompt && self.mapper.reader.shows_the_reaper() {
            self.give_up(Outcome::BadScreen, WRONG_GAME);
        }
        None
    }

    /// Probes a silence now, whatever the time: for repeating a run that [marks](Marker::Quiet)
    /// one.
    pub fn probe(&mut self) {
        if self.is_in_the_maze() {
            self.navigator.markers.push(Marker::Quiet);
            self.wire.probe(self.plan.reason, &mut self.mapper);
        }
    }

    /// Takes a wait to be worth so many `keys` from here on, and stops measuring it: for repeating
    /// a run that [marks](Marker::Price) its prices. A `keys_per_wait` in the settings still wins.
    pub fn fix_price(&mut self, keys: u32) {
        self.price = None;
        self.navigator.pilot.set_price(keys);
    }

    /// Hands the keys to the bot, or leaves them to a person. The handshake is always the bot's.
    pub fn set_autopilot(&mut self, on: bool) {
        self.driver = if on { Driver::Autopilot } else { Driver::Person };
        self.plan.keys.clear();
        if self.is_in_the_maze() {
            self.navigator.restart(&mut self.mapper);
            self.carry_on();
        }
    }

    /// Whether the bot presses the keys.
    pub fn has_autopilot(&self) -> bool {
        self.driver != Driver::Person
    }

    /// Takes over from the autopilot and sends `key`, unless the keys in flight may have won.
    pub fn press(&mut self, key: Key) {
        if self.has_autopilot() {
            self.set_autopilot(false);
        }
        if self.is_in_the_maze() && !may_have_won(&self.mapper) {
            self.explain(Reason::Manual);
            self.wire.send(&[key.byte()], self.plan.reason, &mut self.mapper);
        }
    }

    /// Answers the `event` that the mapper has just taken in.
    fn react(&mut self, event: &ScreenEvent) {
        match (event, self.stage) {
            (ScreenEvent::WidthPrompt, Stage::AwaitingWidthPrompt) => {
                if self.mapper.reader.ignores_gps {
                    self.navigator.markers.push(Marker::CameraOnly);
                }
                self.answer(self.size.width, Stage::AwaitingHeightPrompt);
            }
            (ScreenEvent::HeightPrompt, Stage::AwaitingHeightPrompt) => {
                self.answer(self.size.height, Stage::Walking);
            }
            (ScreenEvent::WidthPrompt | ScreenEvent::HeightPrompt, _) => {
                self.give_up(Outcome::BadScreen, "the server refused the screen size");
            }
            (ScreenEvent::Frame(_), _) | (ScreenEvent::Garbled, Stage::Walking) => {
                self.stage = Stage::Walking;
                self.wire.follow(&self.mapper);
                self.navigator.follow(&mut self.mapper);
                self.carry_on();
            }
            (ScreenEvent::Garbled, _) => {}
            (ScreenEvent::Won, _) => {
                info!(keys = self.report.keys, "reached the exit");
                // A doubled key may win in the same read as the frame that called for more keys.
                self.wire.take_unsent();
                self.navigator.markers.push(Marker::Won);
                self.report.outcome = Some(Outcome::Won);
                self.stage = Stage::AwaitingFlag;
            }
        }
    }

    fn answer(&mut self, number: usize, next: Stage) {
        self.begin_an_exchange();
        self.wire.send(format!("{number}\n").as_bytes(), None, &mut self.mapper);
        self.stage = next;
    }

    /// Sends the next keys once the frames show where the last ones led.
    fn carry_on(&mut self) {
        let is_settled = !self.mapper.ledger().has_moves_in_flight()
            && !self.wire.awaits_a_silence(&self.mapper);
        if self.driver == Driver::Person || !is_settled {
            return;
        }
        self.begin_an_exchange();
        let mut recovery = None;
        if self.plan.keys.is_empty() {
            match self.make_a_plan() {
                Ok(reason) => recovery = reason,
                Err(Defeat(outcome, reason)) => return self.give_up(outcome, &reason),
            }
        }
        self.navigator.markers.extend(recovery.map(Marker::Reason));
        let first_blind = self.plan.first_blind();
        let winning =
            self.navigator.first_that_may_win(self.plan.keys.make_contiguous(), &self.mapper);
        let is_alone = self.driver == Driver::Bot;
        let most = if is_alone { self.wire.longest_batch() } else { BURST_BESIDE_A_PERSON };
        let burst =
            self.plan.next_burst(winning, most, !self.wire.ends_lines(), self.mapper.ledger());
        if let Some(index) = first_blind.filter(|&index| index < burst.len()) {
            self.navigator.markers.push(Marker::Blind(index));
            self.mapper.chart.tracker.ledger.blind_after = Some(index);
        }
        self.wire.send(&burst, recovery.or(self.plan.reason), &mut self.mapper);
    }

    fn begin_an_exchange(&mut self) {
        if let Some(price) = &mut self.price
            && let Some(keys) = price.lap(self.wire.timer.time.now, self.mapper.counters.frames)
        {
            self.navigator.markers.push(Marker::Price(keys));
            self.navigator.pilot.set_price(keys);
        }
    }

    /// Asks the navigator for keys. If they are a recovery, it returns which.
    fn make_a_plan(&mut self) -> Result<Option<Reason>, Defeat> {
        let (batch, reason) = self.navigator.steer(&mut self.mapper)?;
        self.explain(reason);
        self.plan.take_on(&batch);
        Ok(batch.recovery)
    }

    fn explain(&mut self, reason: Reason) {
        if self.plan.reason.replace(reason) != Some(reason) {
            self.navigator.markers.push(Marker::Reason(reason));
        }
    }

    /// A game that is already decided keeps its outcome.
    fn give_up(&mut self, outcome: Outcome, reason: &str) {
        if self.report.outcome.is_none() {
            self.report.outcome = Some(outcome);
            self.report.reason = Some(reason.to_owned());
        }
        self.stage = Stage::Over;
    }

    fn is_in_the_maze(&self) -> bool {
        self.stage == Stage::Walking && self.mapper.trail().head().is_some()
    }
}

impl Conversation for Bot {
    fn receive(&mut self, mut bytes: &[u8]) {
        while self.next_frame(&mut bytes).is_some() {}
    }

    fn take_reply(&mut self) -> Vec<u8> {
        let reply = self.wire.take_unsent();
        if !reply.is_empty() {
            self.report.keys = self.mapper.ledger().sent() as u64;
        }
        reply
    }

    fn take_markers(&mut self) -> Vec<Marker> {
        self.navigator.explorer.markers.drain(..).chain(self.navigator.markers.drain(..)).collect()
    }

    fn phase(&self) -> Phase {
        let owes_nothing = || self.is_in_the_maze() && !self.mapper.ledger().has_moves_in_flight();
        match self.stage {
            Stage::AwaitingWidthPrompt => Phase::Greeting,
            Stage::AwaitingFlag => Phase::AwaitingFlag,
            Stage::Over => Phase::Over,
            _ if self.driver == Driver::Person && owes_nothing() => Phase::AwaitingPerson,
            _ => Phase::Playing,
        }
    }

    fn set_time(&mut self, time: Time) {
        self.wire.timer.set(time);
    }

    fn deadline(&self) -> Option<Duration> {
        match self.phase() {
            Phase::Playing if self.is_in_the_maze() => Some(self.wire.deadline(&self.mapper)),
            Phase::AwaitingFlag => {
                Some(self.wire.timer.after(self.mapper.reader.reward.patience()))
            }
            _ => None,
        }
    }

    fn quiet(&mut self) {
        if !self.wire.timer.has_reached(self.deadline()) {
            return;
        }
        if self.stage == Stage::AwaitingFlag {
            self.stage = Stage::Over;
        } else if self.wire.hold(&self.mapper) {
            self.navigator.markers.push(Marker::Holding);
        } else {
            self.probe();
        }
    }

    fn hang_up(&mut self, why: Hangup) {
        if self.stage == Stage::Over {
            return;
        }
        let is_foreign = self.mapper.reader.shows_another_game();
        if self.mapper.finish() == Some(ScreenEvent::Won) {
            self.react(&ScreenEvent::Won);
        }
        if is_foreign && why != Hangup::Interrupted {
            self.give_up(Outcome::BadScreen, "this is not a \"Lost in Maze\" server");
        }
        self.report.outcome.get_or_insert(why.into());
        self.stage = Stage::Over;
    }

    fn report(&self) -> Report {
        self.report.with_reward(&self.mapper.reader.reward)
    }

    fn awaited(&self) -> String {
        match self.stage {
            Stage::AwaitingWidthPrompt => "the `width:` prompt".into(),
            Stage::AwaitingHeightPrompt => "the `height:` prompt".into(),
            Stage::Walking if self.mapper.frame().is_none() => "the first frame".into(),
            Stage::Walking => format!("frame {}", self.mapper.counters.frames + 1),
            Stage::AwaitingFlag | Stage::Over => "the flag".into(),
        }
    }
}
