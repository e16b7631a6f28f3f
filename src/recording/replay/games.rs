//! Several games in one file, as appending and `cat` make.

use super::{End, Fault, Replay, Sign};
use crate::maze::mapper::Config;

/// The game that was chosen, unless the file has none of that number, and what came of it.
pub struct Choice<T> {
    pub game: Option<(Replay, T)>,
    /// How many games the file holds. One with no frame does not count.
    pub games: u64,
}

impl Replay {
    /// Skips what is left of this game, and returns the next one in the file if there is one.
    ///
    /// The last may turn out to have no frames.
    pub fn next_game(&mut self) -> Result<Option<Self>, Fault> {
        if !self.has_ended() {
            self.verifier = None;
            self.mapper.configure(Config { needs_pose: false, ..self.mapper.config() });
            while self.advance()? {}
        }
        let Some(mut recording) = self.recording.take() else { return Ok(None) };
        let game = self.game + u64::from(self.mapper.frame().is_some());
        if self.end == Some(End::OfRecording) {
            return Ok(Some(Self { game, ..Self::new(recording) }));
        }
        // A header says nothing of what was appended to its recording.
        recording.header = None;
        let origin = recording.time().unwrap_or_default();
        let mut next =
            Self { game, origin, output: std::mem::take(&mut self.output), ..Self::new(recording) };
        next.mapper.take_screen_from(&mut self.mapper);
        next.clears_at_last_event = next.mapper.screen().clears();
        next.output.look_for(Sign::Prompt);
        Ok(Some(next))
    }

    /// This game's number in its file, counted from 1.
    pub fn game(&self) -> u64 {
        self.game
    }

    /// Goes on to the game with that number, or else to the last.
    pub fn skip_to_game(mut self, number: u64) -> Result<Self, Fault> {
        while self.game < number
            && let Some(next) = self.next_game()?
        {
            self = next;
        }
        Ok(self)
    }

    /// Chooses the `wanted` game, or else the first won one, or else the last. The file is read only
    /// once, so each game that may be the one is given to `go_through`.
    pub fn choose<T, E: From<Fault>>(
        self,
        wanted: Option<u64>,
        mut go_through: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<Choice<T>, E> {
        let (mut choice, mut next) = (Choice { game: None, games: 0 }, Some(self));
        while let Some(mut replay) = next {
            let has_a_win =
                choice.game.as_ref().is_some_and(|(it, _): &(Self, T)| it.mapper.has_won());
            let may_be_it = wanted.map_or(!has_a_win, |number| number == replay.game);
            let result = may_be_it.then(|| go_through(&mut replay)).transpose()?;
            next = replay.next_game()?;
            let has_frames = replay.mapper.frame().is_some();
            choice.games += u64::from(has_frames);
            // With no frame at all, the first part is what tells what the file holds.
            let is_all_there_is = choice.games == 0 && choice.game.is_none();
            if let Some(result) = result.filter(|_| has_frames || is_all_there_is) {
                choice.game = Some((replay, result));
            }
        }
        Ok(choice)
    }
}
