//! Takes a recording's events into a record, one frame at a time.

mod output;
mod verifier;

use std::io::Read;
use std::time::Duration;
use std::{fmt, mem};

use super::{Event, Fault, Record, Recording};
use crate::conversation::Outcome;
use crate::maze::{FrameEvent, Mapper, ScreenEvent, Settings};
use output::Output;
pub use verifier::Verification;
use verifier::Verifier;

const MOST_FAULTS_LISTED: u64 = 10;

/// A recorded run of "Lost in Maze", as an iterator over its frames.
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
#[derive(Default)]
pub struct Replay {
    /// All that the part that has been read tells.
    pub record: Record,
    /// `None` once the file has ended, or the next game has taken it over.
    recording: Option<Recording>,
    /// When this game began, on the recording's clock.
    origin: Duration,
    output: Output,
    verifier: Option<Verifier>,
    /// The damage that has been met.
    faults: u64,
}

impl Replay {
    /// Opens a recording in any format that `mazebot replay` accepts.
    pub fn open(source: impl Read + Send + 'static) -> Result<Self, Fault> {
        Ok(Self::new(Recording::open(source)?))
    }

    /// Begins with the first game of `recording`.
    pub fn new(recording: Recording) -> Self {
        let record = Record::new(recording.format.clone(), recording.header.clone());
        Self { record, recording: Some(recording), ..Self::default() }
    }

    /// Has a bot with these `settings` follow along from the start, and compares its keys.
    pub fn verify(&mut self, settings: Settings) {
        self.verifier = Some(Verifier::new(settings));
    }

    /// How that bot's keys compare so far.
    pub fn verification(&self) -> Option<Verification> {
        self.verifier.as_ref().map(|verifier| verifier.verification.clone())
    }

    /// What the frames so far have told.
    pub fn mapper(&self) -> &Mapper {
        &self.record.mapper
    }

    /// What is damaged or missing in the part that has been read, and where.
    pub fn warnings(&self) -> &[String] {
        &self.record.warnings
    }

    /// How the run ended, if the part that has been read tells.
    pub fn outcome(&self) -> Option<Outcome> {
        self.record.outcome()
    }

    /// Moves on by one frame, and says whether there was one. The only errors are refusals.
    fn advance(&mut self) -> Result<bool, Fault> {
        let frames = self.mapper().counters.frames;
        while !self.record.has_ended && self.mapper().counters.frames == frames {
            let mut unread = self.output.unread();
            let shown = self.record.read(&mut unread);
            self.output.consumed += self.output.unread().len() - unread.len();
            if shown == Some(ScreenEvent::Won) {
                self.output.look_for_another_game(&self.record);
            } else if shown.is_some() {
                continue;
            } else if self.output.is_at_another_game() && frames > 0 {
                self.finish();
            } else if self.output.is_at_another_game() {
                self.output.look_for_another_game(&self.record);
            } else {
                self.take_next_event()?;
            }
        }
        let has_moved = self.mapper().counters.frames > frames;
        if let Some(recording) = self.recording.as_mut().filter(|_| has_moved) {
            recording.note_progress();
        }
        Ok(has_moved)
    }

    fn take_next_event(&mut self) -> Result<(), Fault> {
        match self.recording.as_mut().and_then(Iterator::next) {
            Some(Ok(Event::Restart(..))) => self.finish(),
            Some(Ok(event)) => {
                if let Some(verifier) = &mut self.verifier {
                    verifier.follow(&event);
                }
                let time = self.recording.as_ref().and_then(|recording| recording.time);
                self.record.note(time.map(|time| time.saturating_sub(self.origin)), &event);
                if let Event::Output(bytes) = event {
                    self.output.push(&bytes, &self.record);
                }
            }
            Some(Err(damage @ Fault::Damaged { .. })) => {
                self.warn(damage);
                self.record.mapper.skip();
            }
            Some(Err(refusal)) => {
                self.recording = None;
                self.record.has_ended = true;
                return Err(refusal);
            }
            None => {
                self.recording = None;
                self.finish();
            }
        }
        Ok(())
    }

    /// Ends the game, which may complete one more frame.
    fn finish(&mut self) {
        if !self.output.is_at_another_game() && self.record.mapper.finish().is_some() {
            self.record.clock.confirm();
        }
        self.record.stop_the_clock();
        self.record.has_ended = true;
        let (has_won, counters) = (self.mapper().has_won(), self.mapper().counters);
        let is_mid_frame = !has_won && self.mapper().reader.is_mid_frame();
        if self.faults == 0 && self.record.awaits_outcome() {
            self.warn("the recording is cut off before its run's end");
        } else if self.faults == 0 && is_mid_frame {
            self.warn("it ends in the middle of a frame");
        }
        if self.record.stated_outcome == Some(Outcome::Won) && !has_won {
            self.warn("the run is marked as won, but the server's message is missing");
        }
        let counts = [
            ("further faults", self.faults.saturating_sub(MOST_FAULTS_LISTED)),
            ("frames left out as unreadable", counters.garbled),
            ("frames not believed, since they jump or contradict the map", counters.disbelieved),
            ("times that the map was begun again", counters.fresh_starts.into()),
        ];
        for (what, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            self.record.warnings.push(format!("{what}: {count}"));
        }
    }

    fn warn(&mut self, what: impl fmt::Display) {
        self.faults += 1;
        if self.faults <= MOST_FAULTS_LISTED {
            let frames = self.mapper().counters.frames;
            self.record.warnings.push(format!("{what} (after frame {frames})"));
        }
    }
}

/// Several games in one file, as appending and `cat` make.
impl Replay {
    /// Skips what is left of this game, and returns the next one in the file if there is one.
    ///
    /// The last may turn out to have no frames.
    pub fn next_game(&mut self) -> Result<Option<Self>, Fault> {
        if !self.record.has_ended {
            self.verifier = None;
            self.record.mapper.chart.tracker.needs_pose = false;
            while self.advance()? {}
        }
        let Some(mut recording) = self.recording.take() else { return Ok(None) };
        let mut next = if self.output.is_at_another_game() {
            // A header says nothing of what was appended to its recording.
            recording.header = None;
            let origin = recording.time.unwrap_or_default();
            let mut next =
                Self { origin, output: mem::take(&mut self.output), ..Self::new(recording) };
            next.record.mapper.reader.take_screen_from(&mut self.record.mapper.reader);
            next.output.look_for_another_game(&next.record);
            next
        } else {
            Self::new(recording)
        };
        next.record.game = self.record.game + u64::from(self.mapper().frame().is_some());
        Ok(Some(next))
    }

    /// Goes on to the game with that number, or else to the last.
    pub fn skip_to_game(mut self, number: u64) -> Result<Self, Fault> {
        while self.record.game < number
            && let Some(next) = self.next_game()?
        {
            self = next;
        }
        Ok(self)
    }

    /// Chooses the `wanted` game, or else the first won one, or else the last. The file is read
    /// only once, so each game that may be the one is given to `go_through`.
    ///
    /// Returns that game, what came of it, and how many games with a frame the file holds.
    pub fn choose<T, E: From<Fault>>(
        self,
        wanted: Option<u64>,
        mut go_through: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<(Self, T, u64), E> {
        let (mut chosen, mut games) = (None::<(Self, T)>, 0);
        let mut next = Some(self);
        while let Some(mut replay) = next {
            let has_a_win = chosen.as_ref().is_some_and(|(it, _)| it.mapper().has_won());
            let may_be_it = wanted.map_or(!has_a_win, |number| number == replay.record.game);
            let result = may_be_it.then(|| go_through(&mut replay)).transpose()?;
            next = replay.next_game()?;
            let has_frames = replay.mapper().frame().is_some();
            games += u64::from(has_frames);
            // With no frame at all, the first part is what tells what the file holds.
            let is_all_there_is = games == 0 && chosen.is_none();
            if let Some(result) = result.filter(|_| has_frames || is_all_there_is) {
                chosen = Some((replay, result));
            }
        }
        let (replay, result) = chosen.ok_or_else(|| Fault::no_such_game(wanted, games))?;
        Ok((replay, result, games))
    }
}

impl Iterator for Replay {
    type Item = Result<FrameEvent, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(|moved| self.mapper().frame().filter(|_| moved).cloned()).transpose()
    }
}

#[cfg(test)]
pub mod tests;
