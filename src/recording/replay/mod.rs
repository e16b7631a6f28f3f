//! Takes a recording through the mapper, one frame at a time.

mod games;
mod output;
mod verifier;

use std::io::Read;
use std::time::Duration;

use super::clock::Clock;
use super::{Event, Fault, Format, Header, Recording};
use crate::conversation::Reason;
use crate::conversation::{Marker, Traffic};
use crate::maze::bot::{Outcome, Settings};
use crate::maze::mapper::{self, Config, FrameEvent, Mapper};
use crate::text::printable;
pub use games::Choice;
use output::{Output, Sign};
pub use verifier::Verification;
use verifier::Verifier;

/// Hundreds of times the largest frame, and room for whatever else a terminal session showed.
const MOST_BYTES_BETWEEN_FRAMES: usize = 32 << 20;
const MOST_WARNINGS_KEPT: usize = 10;
/// Keeps memory constant. A run that the server's time limit allows has far fewer.
const MOST_RECOVERIES_KEPT: usize = 100_000;

/// What came after a game.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    /// The end of the file, or the start of another recording.
    OfRecording,
    /// Another game, on the same terminal.
    OfGame,
}

/// A recorded run of "Lost in Maze", as an iterator over its frames, in constant memory.
///
/// Damage is passed over and noted in [`Replay::warnings`]. An error ends the iteration, and so
/// does the end of the game: [`Replay::next_game`] goes on to any other in the same file.
///
/// ```
/// use mazebot::{Outcome, Replay};
///
/// let mut replay = Replay::open(std::fs::File::open("recordings/default.cast.zst")?)?;
/// let first = replay.next().unwrap()?;
/// assert_eq!((first.number, first.key), (1, None));
/// assert!(replay.by_ref().all(|frame| frame.is_ok()));
/// assert_eq!(replay.outcome(), Some(Outcome::Won));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Replay {
    pub mapper: Mapper,
    verifier: Option<Verifier>,
    pub clock: Clock,
    format: Format,
    header: Option<Header>,
    /// The latest key, if it came alone, and whether a terminal has echoed such a one.
    lone_key: Option<u8>,
    is_typed: bool,
    defeat: Option<String>,
    /// The first frame of each recovery.
    pub recovery_frames: Vec<u64>,
    /// What the markers say of the keys that follow them.
    reason: Option<Reason>,
    recovery: Option<Reason>,
    warnings: Vec<String>,
    warnings_dropped: u64,
    recording: Option<Recording>,
    end: Option<End>,
    game: u64,
    /// When this game began, on the recording's clock.
    origin: Duration,
    output: Output,
    bytes_since_frame: usize,
    clears_at_last_event: u64,
    recorded_outcome: Option<Outcome>,
    awaits_outcome: bool,
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Replay")
            .field("mapper", &self.mapper())
            .field("warnings", &self.warnings())
            .finish_non_exhaustive()
    }
}

impl Replay {
    /// Opens a recording in any format that `mazebot replay` accepts.
    pub fn open(source: impl Read + Send + 'static) -> Result<Self, Fault> {
        Ok(Self::new(Recording::open(source)?))
    }

    pub fn new(recording: Recording) -> Self {
        // The same random numbers give the very poses that the recorded bot believed.
        let seed = recording.header.as_ref().and_then(|it| it.seed).unwrap_or_default();
        Self {
            mapper: Mapper::new(Config { seed, needs_pose: true, ignores_gps: false }),
            verifier: None,
            clock: Clock::default(),
            format: recording.format.clone(),
            header: recording.header.clone(),
            lone_key: None,
            is_typed: false,
            defeat: None,
            recovery_frames: Vec::new(),
            reason: None,
            recovery: None,
            warnings: Vec::new(),
            warnings_dropped: 0,
            awaits_outcome: recording.header.is_some(),
            recording: Some(recording),
            end: None,
            game: 1,
            origin: Duration::ZERO,
            output: Output::default(),
            bytes_since_frame: 0,
            clears_at_last_event: 0,
            recorded_outcome: None,
        }
    }

    /// Has a bot with these `settings` follow along from the start, and compares its keys.
    pub fn verify(&mut self, settings: Settings) {
        self.verifier = Some(Verifier::new(settings));
    }

    pub fn verification(&self) -> Option<Verification> {
        self.verifier.as_ref().map(Verifier::verification)
    }

    /// What the frames so far have told.
    pub fn mapper(&self) -> &Mapper {
        &self.mapper
    }

    /// What is damaged or missing in the part that has been read, and where.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// How the run ended, if the part that has been read tells. A win is believed only from the
    /// screen.
    pub fn outcome(&self) -> Option<Outcome> {
        let lost = self.recorded_outcome.filter(|&outcome| outcome != Outcome::Won);
        self.mapper.has_won().then_some(Outcome::Won).or(lost)
    }

    pub fn format(&self) -> &Format {
        &self.format
    }

    /// Present if mazebot made the recording, which then has every key.
    pub fn header(&self) -> Option<&Header> {
        self.header.as_ref()
    }

    /// Why the run was lost, in the words of the live run.
    pub fn defeat(&self) -> Option<&str> {
        self.defeat.as_deref().filter(|_| !self.mapper.has_won())
    }

    /// Whether the keys were recorded at a terminal, which may have held them back or echoed them.
    pub fn is_typed(&self) -> bool {
        self.is_typed
    }

    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Moves on by one frame, unless there is none left. The only errors are refusals.
    fn advance(&mut self) -> Result<bool, Fault> {
        while let Some(recording) = self.recording.as_mut().filter(|_| self.end.is_none()) {
            let mut unread = self.output.unread();
            let event = self.mapper.next_event(&mut unread);
            self.output.consume(self.output.unread().len() - unread.len());
            if let Some(event) = event {
                if self.react(event) {
                    return Ok(true);
                }
            } else if self.bytes_since_frame > MOST_BYTES_BETWEEN_FRAMES {
                let limit = MOST_BYTES_BETWEEN_FRAMES >> 20;
                self.warn(format!("reading stops at the limit of {limit} MiB with no frame"));
                return Ok(self.finish_the_file());
            } else if self.output.is_at_a_stop() && self.mapper.frame().is_some() {
                return Ok(self.finish(End::OfGame));
            } else if self.output.is_at_a_stop() {
                self.output.look_for(self.sign_of_another_game());
            } else {
                match recording.next() {
                    Some(Ok(Event::Restart(..))) => return Ok(self.finish(End::OfRecording)),
                    Some(Ok(event)) => {
                        let time = recording.time().map(|time| time.saturating_sub(self.origin));
                        self.take_in(event, time);
                    }
                    Some(Err(damage @ Fault::Damaged { .. })) => {
                        self.warn(damage);
                        self.mapper.skip();
                        self.clears_at_last_event = 0;
                    }
                    Some(Err(refusal)) => {
                        (self.recording, self.end) = (None, Some(End::OfRecording));
                        return Err(refusal);
                    }
                    None => return Ok(self.finish_the_file()),
                }
            }
        }
        Ok(false)
    }

    /// Follows up the mapper's `event`, and says whether it is a frame.
    fn react(&mut self, event: mapper::Event) -> bool {
        self.clears_at_last_event = self.mapper.screen().clears();
        self.clock.confirm();
        if event == mapper::Event::Won {
            self.output.look_for(self.sign_of_another_game());
        }
        if event == mapper::Event::Frame {
            self.bytes_since_frame = 0;
        }
        event == mapper::Event::Frame
    }

    fn take_in(&mut self, event: Event, time: Option<Duration>) {
        self.verifier.iter_mut().for_each(|verifier| verifier.follow(&event));
        match event {
            Event::Output(bytes) => {
                self.time(Traffic::Received(&bytes), time);
                self.is_typed |= self.lone_key.take().is_some_and(|key| bytes == [key]);
                self.bytes_since_frame += bytes.len();
                self.output.push(&bytes, self.sign_of_another_game());
            }
            // What is typed after the game is for the shell.
            Event::Input(_) if self.mapper.flag().is_some() && !self.awaits_outcome => {}
            Event::Input(keys) => {
                self.mapper.sent(&keys, self.recovery.take().or(self.reason));
                self.time(Traffic::Sent(&keys), time);
                let may_be_typed = self.header.is_none() && self.format != Format::PacketCapture;
                self.lone_key = keys.first().copied().filter(|_| may_be_typed && keys.len() == 1);
            }
            Event::Marker(label) => {
                self.time(Traffic::Marked(&label), time);
                self.marked(&label);
            }
            Event::Restart(..) => {}
            Event::Outcome(name) => {
                self.awaits_outcome = false;
                self.recorded_outcome = Outcome::named(&name);
            }
        }
    }

    fn sign_of_another_game(&self) -> Sign {
        match self.mapper.has_won() {
            _ if self.awaits_outcome => Sign::None,
            // A multiplexer may draw the old frame again.
            true if !self.mapper.screen().is_full_screen() => Sign::PromptOrFrame,
            _ => Sign::Prompt,
        }
    }

    fn time(&mut self, traffic: Traffic, time: Option<Duration>) {
        time.into_iter().for_each(|time| self.clock.note(traffic, time, &self.mapper));
    }

    fn marked(&mut self, marker: &Marker) {
        match *marker {
            Marker::Defeat(ref words) => self.defeat = Some(printable(words)),
            Marker::Reason(recovery) if recovery.is_recovery() => {
                self.recovery = Some(recovery);
                if self.recovery_frames.len() < MOST_RECOVERIES_KEPT {
                    self.recovery_frames.push(self.mapper.counters().frames + 1);
                }
            }
            Marker::Reason(reason) => self.reason = Some(reason),
            Marker::CameraOnly => {
                self.mapper.configure(Config { ignores_gps: true, ..self.mapper.config() });
            }
            _ => {}
        }
    }

    fn finish_the_file(&mut self) -> bool {
        self.recording = None;
        self.finish(End::OfRecording)
    }

    /// Says whether that completes one more frame.
    fn finish(&mut self, end: End) -> bool {
        self.end = Some(end);
        let last_words = (end == End::OfRecording).then(|| self.mapper.finish());
        let one_more = last_words.flatten().is_some_and(|event| self.react(event));
        let (won, counters) = (self.mapper.has_won(), self.mapper.counters());
        let is_mid_frame = !won && self.mapper.screen().clears() != self.clears_at_last_event;
        if self.warnings.is_empty() && self.awaits_outcome {
            self.warn("the recording is cut off before its run's end");
        } else if self.warnings.is_empty() && is_mid_frame {
            self.warn("it ends in the middle of a frame");
        }
        if self.recorded_outcome == Some(Outcome::Won) && !won {
            self.warn("the run is marked as won, but the server's message is missing");
        }
        for (what, count) in [
            ("further faults", self.warnings_dropped),
            ("frames left out as unreadable", counters.garbled),
            ("frames not believed, since they jump or contradict the map", counters.disbelieved),
            ("times that the screen overruled the map", counters.fresh_starts.into()),
        ] {
            self.warnings.extend((count > 0).then(|| format!("{what}: {count}")));
        }
        one_more
    }

    fn warn(&mut self, what: impl std::fmt::Display) {
        if self.warnings.len() < MOST_WARNINGS_KEPT {
            self.warnings.push(format!("{what} (after frame {})", self.mapper.counters().frames));
        } else {
            self.warnings_dropped += 1;
        }
    }
}

impl Iterator for Replay {
    type Item = Result<FrameEvent, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(|moved| self.mapper.frame().filter(|_| moved).cloned()).transpose()
    }
}

#[cfg(test)]
pub mod tests;
