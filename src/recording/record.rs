//! One account of a game. Every summary, table, picture and page is drawn from it, whether the
//! game is live or recorded.

use std::time::Duration;

use super::clock::{Clock, Counts};
use super::{Event, Format, Header};
use crate::conversation::{Marker, Outcome, Reason, Traffic};
use crate::maze::perception::{Gps, ScreenEvent};
use crate::maze::{Decisions, Mapper, Settings};
use crate::reward::{Reward, find_flag};
use crate::text::printable;

/// Bounds memory. The largest maze has fewer cells, and the longest run fewer recoveries.
const MOST_MOMENTS_KEPT: usize = 300_000;

/// All that a game's events have told so far.
#[derive(Default)]
pub struct Record {
    /// What kind of file they came from.
    pub format: Format,
    /// Present if mazebot made the recording, which then has every key.
    pub header: Option<Header>,
    /// This game's number in its file, counted from 1.
    pub game: u64,
    /// The map, the pose, the trail and the latest frame.
    pub mapper: Mapper,
    /// The keys, round trips and bytes.
    pub counts: Counts,
    /// The times at which the player waited.
    pub(crate) clock: Clock,
    /// The drunk pilot's looks at the camera.
    pub decisions: Decisions,
    /// The first frame of each recovery.
    pub recovery_frames: Vec<u64>,
    /// What is damaged or missing, and where.
    pub warnings: Vec<String>,
    /// Whether the game's last event has been taken in.
    pub has_ended: bool,
    /// Whether the keys were recorded at a terminal, which may have held them back or echoed them.
    pub is_typed: bool,
    pub(super) stated_outcome: Option<Outcome>,
    pub(crate) progress: Progress,
    notes: Notes,
}

/// How the map and the trail grew.
#[derive(Default)]
pub(crate) struct Progress {
    /// Each frame that added to the map, and its GPS box.
    pub sightings: Vec<(u64, Gps)>,
    /// The frames that blind keys drew, and the cells that those walked.
    pub blind_frames: u64,
    pub blind_cells: u64,
}

/// What the events say beside the screen.
#[derive(Default)]
struct Notes {
    /// That of the latest event.
    time: Option<Duration>,
    /// Why the next keys are sent. A recovery holds for one batch.
    reason: Option<Reason>,
    recovery: Option<Reason>,
    defeat: Option<String>,
    /// The latest key, if it came alone, as one that is typed does.
    lone_key: Option<u8>,
}

impl Record {
    /// How the run ended, if that has been told. A win is believed only from the screen.
    pub fn outcome(&self) -> Option<Outcome> {
        let lost = self.stated_outcome.filter(|&outcome| outcome != Outcome::Won);
        self.mapper.has_won().then_some(Outcome::Won).or(lost)
    }

    /// Why the run was lost, in the words of the live run.
    pub fn defeat(&self) -> Option<&str> {
        self.notes.defeat.as_deref().filter(|_| !self.mapper.has_won())
    }

    /// What the server said after the win. In a terminal's recording a shell may go on from there,
    /// so it ends before the first line after the flag that has a prompt.
    pub fn reward(&self) -> Reward {
        let lines: Vec<&str> =
            self.mapper.reader.reward.text().unwrap_or_default().lines().collect();
        let after_the_flag =
            lines.iter().position(|line| find_flag(line).is_some()).map_or(0, |at| at + 1);
        let is_the_shell_s =
            |&at: &usize| self.is_of_a_terminal() && lines[at].split(' ').any(is_a_shell_prompt);
        let end = (after_the_flag..lines.len()).find(is_the_shell_s).unwrap_or(lines.len());
        let mut reward = Reward::default();
        reward.feed(lines[..end].join("\n").as_bytes());
        reward
    }

    /// The time from the start to the latest frame, or to the end. Some formats have none.
    pub fn time(&self) -> Option<Duration> {
        self.clock.end
    }

    /// The bot's settings, if it was mazebot that played and they fit this release.
    pub fn bot(&self) -> Option<&Settings> {
        self.decisions.bot.as_ref()
    }

    /// The keys sent, if the recording has keys. Before the end, those that have been answered.
    pub fn keys(&self) -> Option<u64> {
        let answered = self.mapper.ledger().answered() as u64;
        let keys = if self.has_ended { self.counts.keys } else { answered };
        (self.counts.keys > 0 || self.header.is_some()).then_some(keys)
    }

    /// The corrections of the course, if the player marked them.
    pub fn recoveries(&self) -> Option<u64> {
        let gives_reasons = self.bot().is_some() || self.notes.reason.is_some();
        gives_reasons.then(|| self.mapper.ledger().recoveries)
    }

    /// Whether the GPS box leaves enough of the screen for the camera.
    pub fn has_camera(&self) -> bool {
        self.mapper.frame().is_some_and(|frame| frame.seen.camera.depths(1).next().is_some())
    }

    fn is_of_a_terminal(&self) -> bool {
        self.header.is_none() && self.format != Format::PacketCapture
    }
}

/// As in `me@host:~$`, `root@host:/#`, `%` and `C:\>`.
fn is_a_shell_prompt(word: &str) -> bool {
    let names_a_place = word.contains([':', '@', '~']);
    word == "%" || word.ends_with(['$', '❯']) || (names_a_place && word.ends_with(['#', '%', '>']))
}

/// Taking in the events.
impl Record {
    pub(super) fn new(format: Format, header: Option<Header>) -> Self {
        let mut mapper = Mapper::default();
        mapper.chart.tracker.needs_pose = true;
        // The same random numbers give the very poses that the recorded bot believed.
        mapper.chart.tracker.seed =
            header.as_ref().and_then(|header| header.seed).unwrap_or_default();
        let decisions = Decisions::new(header.as_ref().and_then(Header::bot));
        Self { mapper, decisions, format, header, game: 1, ..Self::default() }
    }

    /// Takes in one event. The bytes of an output must then be [read](Self::read).
    pub(super) fn note(&mut self, time: Option<Duration>, event: &Event) {
        self.notes.time = time.or(self.notes.time);
        let traffic = match event {
            Event::Output(bytes) => Traffic::Received(bytes),
            // What is typed after the game is for the shell.
            Event::Input(_) if self.mapper.has_won() && !self.awaits_outcome() => return,
            Event::Input(keys) => Traffic::Sent(keys),
            Event::Marker(marker) => Traffic::Marked(marker),
            Event::Restart(..) => return,
        };
        if let Some(time) = time {
            self.clock.note(time, traffic, &self.mapper);
        }
        let keys_before = self.mapper.ledger().sent();
        match traffic {
            Traffic::Received(bytes) => self.received(bytes),
            Traffic::Sent(keys) => self.sent(keys),
            Traffic::Marked(marker) => self.marked(marker),
        }
        self.counts.add(traffic, self.mapper.ledger().sent() > keys_before);
    }

    /// Consumes the server's `bytes` up to the end of the next thing that the game shows.
    pub(super) fn read(&mut self, bytes: &mut &[u8]) -> Option<ScreenEvent> {
        let revision = self.mapper.map().revision();
        let cells_walked = self.mapper.trail().cells_walked;
        let shown = self.mapper.next_event(bytes)?;
        self.clock.confirm();
        if let Some(frame) = self.mapper.frame().filter(|_| matches!(shown, ScreenEvent::Frame(_)))
        {
            let Progress { sightings, blind_frames, blind_cells } = &mut self.progress;
            let is_news = self.mapper.map().revision() != revision;
            if is_news && sightings.len() < MOST_MOMENTS_KEPT {
                sightings.extend(frame.seen.gps.clone().map(|gps| (frame.number, gps)));
            }
            if frame.reason == Some(Reason::Blind) {
                *blind_frames += 1;
                *blind_cells += self.mapper.trail().cells_walked - cells_walked;
            }
        }
        Some(shown)
    }

    /// Counts the time up to the end of a run of ours that was not won, however silent that was.
    pub(super) fn stop_the_clock(&mut self) {
        let is_running = self.awaits_outcome() && !self.mapper.has_won();
        if let Some(time) = self.notes.time.filter(|_| is_running) {
            self.clock.stop(time, &self.mapper);
        }
    }

    /// Whether the recording is ours, and has yet to say how its run ended.
    pub(super) fn awaits_outcome(&self) -> bool {
        self.header.is_some() && self.stated_outcome.is_none()
    }

    fn received(&mut self, bytes: &[u8]) {
        self.is_typed |= self.notes.lone_key.take().is_some_and(|key| bytes == [key]);
        // In a recording of ours, all output is the game's.
        if self.awaits_outcome() {
            self.clock.confirm();
        }
    }

    fn sent(&mut self, keys: &[u8]) {
        let reason = self.notes.recovery.take().or(self.notes.reason);
        self.decisions.sent(keys, reason, &self.mapper);
        self.mapper.sent(keys, reason);
        let may_be_typed = self.is_of_a_terminal() && keys.len() == 1;
        self.notes.lone_key = keys.first().copied().filter(|_| may_be_typed);
    }

    fn marked(&mut self, marker: &Marker) {
        match marker {
            Marker::Reason(recovery) if recovery.is_recovery() => {
                self.notes.recovery = Some(*recovery);
                if self.recovery_frames.len() < MOST_MOMENTS_KEPT {
                    self.recovery_frames.push(self.mapper.counters.frames + 1);
                }
            }
            Marker::Reason(reason) => self.notes.reason = Some(*reason),
            Marker::Defeat(words) => self.notes.defeat = Some(printable(words)),
            Marker::Outcome(outcome) => {
                self.stop_the_clock();
                self.stated_outcome = Some(*outcome);
            }
            Marker::Blind(keys) => self.mapper.chart.tracker.ledger.blind_after = Some(*keys),
            Marker::NewMap => self.mapper.start_over(),
            Marker::Reopened => _ = self.mapper.reopen_the_way(),
            Marker::CameraOnly => self.mapper.reader.ignores_gps = true,
            _ => {}
        }
    }
}
