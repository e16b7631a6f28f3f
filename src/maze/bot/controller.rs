//! Decides what is sent and when: the answers to the prompts, and then batches of keys.

use std::collections::VecDeque;

use tracing::{debug, info};

use super::defeat::Defeat;
use super::navigator::Navigator;
use super::{Outcome, Report, Settings};
use crate::conversation::Phase;
use crate::maze::geometry::{Key, ScreenSize};
use crate::maze::mapper::{CAMERA_ONLY_MARKER, Event, Mapper, Reason};

/// Marks a silence that the bot acted on, so that a replay can tell it of the same.
pub const QUIET_MARKER: &str = "quiet";
/// Draws a frame and changes nothing.
const IDLE_KEY: u8 = b'.';
/// Sent keys cannot be called back, so few are sent ahead of a person who may want control.
const BURST_BESIDE_A_PERSON: usize = 4;
/// A terminal drops what does not fit its line, which on macOS is 1,024 bytes.
const LONGEST_LINE: usize = 1000;
/// Above this share of dropped and doubled keys, an idle key after each batch pays for itself: its
/// frame shows that the batch is over, with no wait for a silence.
const MISCOUNTS_WORTH_AN_IDLE_KEY: f32 = 0.002;
/// So many recoveries in a row may mean that the frames lag behind the keys.
const RECOVERIES_BEFORE_DRAINING: u32 = 3;
const LONGEST_PROBE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    AwaitingWidthPrompt,
    AwaitingHeightPrompt,
    Walking,
    AwaitingFlag,
    Over,
}

pub struct Controller {
    pub navigator: Navigator,
    pub report: Report,
    pub reply: Vec<u8>,
    pub markers: Vec<String>,
    size: ScreenSize,
    stage: Stage,
    autopilot: bool,
    longest_burst: usize,
    /// Keys that are decided on but not yet sent.
    queued: VecDeque<u8>,
    /// Why keys are being sent, recoveries apart.
    reason: Option<Reason>,
    /// Whether a terminal on the way holds keys back until a line ends.
    ends_lines: bool,
    /// How many idle keys the last probe since the latest batch had, and whether a frame followed.
    probe: Option<(usize, bool)>,
    recoveries_in_a_row: u32,
    /// Whether the latest burst may reach the exit.
    may_win: bool,
    /// How often the screen had been cleared at the latest event. Each frame begins so.
    clears: u64,
}

impl Controller {
    pub fn new(settings: Settings) -> Self {
        Self {
            navigator: Navigator::new(settings),
            report: Report::default(),
            reply: Vec::new(),
            markers: Vec::new(),
            size: settings.size,
            stage: Stage::AwaitingWidthPrompt,
            autopilot: true,
            longest_burst: usize::MAX,
            queued: VecDeque::new(),
            reason: None,
            ends_lines: false,
            probe: None,
            recoveries_in_a_row: 0,
            may_win: false,
            clears: 0,
        }
    }

    pub fn phase(&self) -> Phase {
        match self.stage {
            Stage::AwaitingFlag => Phase::AwaitingFlag,
            Stage::Over => Phase::Over,
            _ => Phase::Playing,
        }
    }

    pub fn awaiting(&self, mapper: &Mapper) -> Option<String> {
        Some(match self.stage {
            Stage::AwaitingWidthPrompt => "the `width:` prompt".into(),
            Stage::AwaitingHeightPrompt => "the `height:` prompt".into(),
            Stage::Walking if mapper.frame().is_none() => "the first frame".into(),
            Stage::Walking if !self.autopilot && !mapper.ledger().has_moves_in_flight() => {
                return None;
            }
            Stage::Walking => format!("frame {}", mapper.counters().frames + 1),
            Stage::AwaitingFlag | Stage::Over => "the flag".into(),
        })
    }

    /// Answers the `event` that `mapper` has just taken in.
    pub fn react(&mut self, event: Event, mapper: &mut Mapper) {
        self.clears = mapper.screen().clears();
        match (event, self.stage) {
            (_, Stage::Over) => return,
            (Event::WidthPrompt, Stage::AwaitingWidthPrompt) => {
                self.markers.extend(mapper.config().ignores_gps.then(|| CAMERA_ONLY_MARKER.into()));
                self.send(format!("{}\n", self.size.width).as_bytes(), None, mapper);
                self.stage = Stage::AwaitingHeightPrompt;
            }
            (Event::HeightPrompt, Stage::AwaitingHeightPrompt) => {
                self.send(format!("{}\n", self.size.height).as_bytes(), None, mapper);
                self.stage = Stage::Walking;
            }
            (Event::WidthPrompt | Event::HeightPrompt, _) => {
                self.give_up(Defeat::bad_screen("the server refused the screen size"));
            }
            (Event::Frame, _) | (Event::Garbled, Stage::Walking) => {
                (self.stage, self.probe) = (Stage::Walking, self.probe.map(|it| (it.0, true)));
                self.navigator.follow(mapper);
                self.carry_on(mapper);
            }
            (Event::Garbled, _) => {}
            (Event::Won, _) => {
                info!(keys = self.report.keys, "reached the exit");
                self.markers.push("won".to_owned());
                (self.report.outcome, self.stage) = (Some(Outcome::Won), Stage::AwaitingFlag);
            }
            (Event::Flag, _) => {
                (self.report.flag, self.stage) = (mapper.flag().map(Into::into), Stage::Over)
            }
        }
        self.report.position = mapper.trail().head().map(Into::into);
        self.report.cells_walked = mapper.trail().cells_walked();
    }

    /// Whether a silence is likelier to be a pause after the win than a key that never arrived.
    pub fn may_have_won(&self, mapper: &Mapper) -> bool {
        let is_mid_frame = mapper.screen().clears() != self.clears;
        let is_reliable = mapper.has_had_an_answer() && mapper.ledger().miscounted() == 0.0;
        self.may_win && (is_mid_frame || is_reliable)
    }

    /// Probes a silence with idle keys. They are harmless whether the link has paused or dropped
    /// keys, and what comes back tells which: after a pause, the missing frames come first.
    pub fn quiet(&mut self, mapper: &mut Mapper) {
        if !self.is_in_the_maze() || self.awaiting(mapper).is_none() {
            return;
        }
        self.markers.push(QUIET_MARKER.to_owned());
        if !mapper.has_had_an_answer() && !self.ends_lines {
            info!("no key has been answered: ending each batch with a line end");
            (self.ends_lines, self.longest_burst) = (true, self.longest_burst.min(LONGEST_LINE));
            return self.send_keys(&[], self.reason, mapper);
        }
        debug!("no frame came");
        // A probe that was answered and settled nothing was too short.
        let length = match self.probe {
            Some((length, true)) => LONGEST_PROBE.min(2 * length),
            _ => 1,
        };
        self.probe = Some((length, false));
        self.send_keys(&vec![IDLE_KEY; length], self.reason, mapper);
    }

    pub(super) fn give_up(&mut self, Defeat(outcome, reason): Defeat) {
        if self.report.outcome.is_none() {
            self.report.reason = Some(reason);
        }
        self.end(outcome);
    }

    /// A game that is already decided keeps its outcome.
    pub(super) fn end(&mut self, outcome: Outcome) {
        self.report.outcome.get_or_insert(outcome);
        self.stage = Stage::Over;
    }

    /// Sends the next keys once the frames show where the last ones led.
    fn carry_on(&mut self, mapper: &mut Mapper) {
        if mapper.ledger().has_moves_in_flight() {
            return;
        }
        self.probe = None;
        if !self.autopilot {
            return;
        }
        let mut recovery = None;
        if self.queued.is_empty() {
            let (batch, reason) = match self.navigator.steer(mapper) {
                Ok(steering) => steering,
                Err(defeat) => return self.give_up(defeat),
            };
            self.explain(reason);
            self.queued.extend(batch.keys.iter().map(|key| key.byte()));
            self.queued.extend(batch.keys.is_empty().then_some(IDLE_KEY));
            recovery = batch.recovery;
            self.recoveries_in_a_row = recovery.map_or(0, |_| self.recoveries_in_a_row + 1);
        }
        self.markers.extend(recovery.map(Reason::marker));
        let burst = self.next_burst(mapper);
        self.send_keys(&burst, recovery.or(self.reason), mapper);
    }

    /// As many queued keys as can go at once, and an idle key after them if the link calls for one.
    fn next_burst(&mut self, mapper: &Mapper) -> Vec<u8> {
        let winning = self.navigator.first_that_may_win(&self.queued, mapper);
        let count = winning.map_or(self.queued.len(), |index| index + 1).min(self.longest_burst);
        let mut burst = Vec::from_iter(self.queued.drain(..count));
        let may_lag = self.recoveries_in_a_row >= RECOVERIES_BEFORE_DRAINING;
        let least = if may_lag { 0.0 } else { MISCOUNTS_WORTH_AN_IDLE_KEY };
        self.may_win = winning.is_some_and(|index| index < count);
        if mapper.ledger().miscounted() > least && !self.may_win && !self.ends_lines {
            burst.extend((burst.last() != Some(&IDLE_KEY)).then_some(IDLE_KEY));
        }
        burst
    }

    fn explain(&mut self, reason: Reason) {
        if self.reason.replace(reason) != Some(reason) {
            self.markers.push(reason.marker());
        }
    }

    fn send_keys(&mut self, keys: &[u8], reason: Option<Reason>, mapper: &mut Mapper) {
        let line_end: &[u8] = if self.ends_lines { b"\n" } else { b"" };
        self.send(&[keys, line_end].concat(), reason, mapper);
    }

    fn send(&mut self, bytes: &[u8], reason: Option<Reason>, mapper: &mut Mapper) {
        self.reply.extend_from_slice(bytes);
        mapper.sent(bytes, reason);
        let (report, ledger) = (&mut self.report, mapper.ledger());
        (report.keys, report.round_trips, report.recoveries) =
            (ledger.sent() as u64, ledger.writes(), ledger.recoveries());
    }

    fn is_in_the_maze(&self) -> bool {
        self.stage == Stage::Walking && self.report.position.is_some()
    }
}

/// Sharing the keys with a person.
impl Controller {
    /// Leaves the keys to a person, after the handshake.
    pub fn stand_by(&mut self) {
        (self.autopilot, self.longest_burst) = (false, BURST_BESIDE_A_PERSON);
    }

    pub fn has_autopilot(&self) -> bool {
        self.autopilot
    }

    pub fn set_autopilot(&mut self, on: bool, mapper: &mut Mapper) {
        self.autopilot = on;
        self.queued.clear();
        if self.is_in_the_maze() {
            self.navigator.restart(mapper);
            self.carry_on(mapper);
        }
    }

    /// Sends a person's key, and takes control from the autopilot.
    pub fn press(&mut self, key: Key, mapper: &mut Mapper) {
        if self.autopilot {
            self.set_autopilot(false, mapper);
        }
        if self.is_in_the_maze() {
            self.explain(Reason::Manual);
            self.send_keys(&[key.byte()], self.reason, mapper);
        }
    }
}
