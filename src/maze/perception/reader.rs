//! Follows the server's side of the conversation.
//!
//! Straight from the server, a frame is a clear and then its lines. Through a multiplexer such as
//! tmux, it may lie anywhere on the screen, scroll while it is drawn, or have only its changes
//! drawn. So the reader looks at the screen whenever the cursor leaves a row: at points that the
//! bytes decide, and not the reads.

use std::mem;
use std::sync::Arc;

use super::{Area, BORDER, LABEL, Observation, find};
use crate::reward::{Reward, find_flag};
use crate::screen::{Screen, Stroke, text_of};

const WIN_MESSAGE: &str = "You saved Christmas";
const PROMPTS: [(&str, ScreenEvent); 2] =
    [("width:", ScreenEvent::WidthPrompt), ("height:", ScreenEvent::HeightPrompt)];
/// How far ahead to look for the colon that may end a prompt.
const LOOK_AHEAD: usize = 1024;

/// Something that the server has shown.
#[derive(Clone, Debug, PartialEq)]
pub enum ScreenEvent {
    /// `width:`, which the server also asks again after refusing a size.
    WidthPrompt,
    /// `height:`
    HeightPrompt,
    /// A whole frame.
    Frame(Arc<Observation>),
    /// A frame that was cut short, or whose GPS box makes no sense.
    Garbled,
    /// The message of the win. All that follows is the reward.
    Won,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    BetweenFrames,
    /// The server has cleared the screen.
    InView,
    /// It has then drawn the top border of the GPS box.
    InBox,
}

/// Turns the server's bytes into [`ScreenEvent`]s, the same ones however the bytes are split.
#[derive(Default)]
pub struct Reader {
    /// Whether to read nothing inside the GPS box but its `end:` line.
    pub ignores_gps: bool,
    /// The terminal that the server's bytes draw on.
    pub screen: Screen,
    /// Whether the server has announced the win.
    pub has_won: bool,
    /// What it has said since.
    pub reward: Reward,
    stage: Stage,
    /// How many of the screen's clears have been taken note of.
    clears: u64,
    /// Where the latest frame lay. Until there is one, a prompt may be still to come.
    area: Option<Area>,
    /// Whether anything has been printed over the latest frame.
    is_overdrawn: bool,
    /// The last eight bytes before the first frame, the latest one lowest.
    recent_bytes: u64,
}

impl Reader {
    /// Says that bytes are missing here, and starts on a blank screen.
    pub(crate) fn skip(&mut self) {
        *self = Self { ignores_gps: self.ignores_gps, ..Self::default() };
    }

    /// Goes on with the terminal of the game before, as a multiplexer's redrawing needs.
    pub(crate) fn take_screen_from(&mut self, other: &mut Self) {
        self.screen = mem::take(&mut other.screen);
        self.clears = self.screen.clears();
    }

    /// Consumes `bytes` up to the end of the next event, or all of them if there is none.
    pub fn next_event(&mut self, bytes: &mut &[u8]) -> Option<ScreenEvent> {
        while self.has_won && !bytes.is_empty() {
            self.read_reward(bytes);
        }
        let mut event = None;
        while event.is_none() && !bytes.is_empty() {
            event = match self.area {
                Some(_) => self.screen.next_stroke(bytes).and_then(|stroke| self.look_at(&stroke)),
                None => self.read_greeting(bytes),
            };
        }
        event
    }

    /// Says that no more bytes will come, which makes a last line without a line end count.
    pub fn finish(&mut self) -> Option<ScreenEvent> {
        let event = self.next_event(&mut &b"\n"[..]).filter(|event| *event != ScreenEvent::Garbled);
        event.or_else(|| self.overdrawn_frame())
    }

    /// Whether the server has shown no frame, but finished lines of words that this game would not.
    pub(crate) fn shows_another_game(&self) -> bool {
        let top = self.screen.line(0);
        let is_foreign = |line: String| {
            line.contains(|c: char| c.is_ascii_alphabetic()) && !line.starts_with("width:")
        };
        let has_a_frame = self.area.is_some() || top.starts_with(LABEL) || top.ends_with(BORDER);
        !has_a_frame && (0..self.screen.cursor_row()).any(|row| is_foreign(self.screen.line(row)))
    }

    /// Whether the screen has been cleared for a frame that is not yet whole.
    pub(crate) fn is_mid_frame(&self) -> bool {
        self.stage != Stage::BetweenFrames
    }

    /// Whether the server has asked MazeReaper's first question.
    pub(crate) fn shows_the_reaper(&self) -> bool {
        let text = self.screen.text().to_lowercase();
        text.lines().any(|line| line.split_once("'start'").is_some_and(|it| it.1.contains(':')))
    }

    /// Consumes a stroke, but stops at a colon too, since a prompt has no line end.
    fn read_greeting(&mut self, bytes: &mut &[u8]) -> Option<ScreenEvent> {
        let ahead = &bytes[..bytes.len().min(LOOK_AHEAD)];
        let piece = memchr::memchr(b':', ahead).map_or(ahead, |colon| &ahead[..=colon]);
        let mut unread = piece;
        let stroke = self.screen.next_stroke(&mut unread);
        let consumed = bytes.split_off(..piece.len() - unread.len())?;
        for &byte in &consumed[consumed.len().saturating_sub(8)..] {
            self.recent_bytes = self.recent_bytes << 8 | u64::from(byte);
        }
        match stroke {
            Some(stroke) => self.look_at(&stroke),
            None if consumed.ends_with(b":") => self.prompt(),
            None => None,
        }
    }

    /// The prompt that the cursor stands behind, if it does.
    fn prompt(&mut self) -> Option<ScreenEvent> {
        let shown = |screen: &Screen| screen.line(screen.cursor_row());
        for (prompt, _) in PROMPTS {
            let was_sent = self.recent_bytes.to_be_bytes().ends_with(prompt.as_bytes());
            if was_sent && !shown(&self.screen).ends_with(prompt) {
                // An unterminated sequence or string has swallowed it, and no more will be sent.
                self.screen.feed(format!("\r\n{prompt}").as_bytes());
            }
        }
        // Prompts share a line if the answer between them is not echoed, or its end is as `^J`.
        let line = shown(&self.screen);
        PROMPTS.iter().find(|(prompt, _)| line.starts_with(prompt))?;
        let (_, prompt) = PROMPTS.into_iter().find(|(prompt, _)| line.ends_with(prompt))?;
        // Any clear so far was the banner's.
        self.clears = self.screen.clears();
        self.stage = Stage::BetweenFrames;
        Some(prompt)
    }

    /// Sees whether `stroke` has completed an event.
    fn look_at(&mut self, stroke: &Stroke) -> Option<ScreenEvent> {
        let was_cleared = mem::replace(&mut self.clears, self.screen.clears()) != self.clears;
        let is_cut_short = was_cleared && self.stage != Stage::BetweenFrames;
        if self.screen.is_full_screen() {
            self.stage = Stage::BetweenFrames;
        } else if was_cleared {
            self.stage = Stage::InView;
        }
        // Anywhere in the line, since echoed typing may come first. Any text may quote the message,
        // but only a game has frames before it.
        let row = self.screen.row(stroke.row);
        if let Some(column) = find(row, WIN_MESSAGE).filter(|_| self.area.is_some()) {
            self.has_won = true;
            if !self.screen.is_full_screen() {
                self.reward.begin_with(&text_of(&row[column + WIN_MESSAGE.len()..]));
            }
            return Some(ScreenEvent::Won);
        }
        match (self.stage, Area::up_to_border(&self.screen, stroke)) {
            (Stage::InView | Stage::InBox, None) => {}
            (Stage::InView, Some(_)) => self.stage = Stage::InBox,
            (Stage::InBox, Some(area)) => {
                let area = area.shrunk_to_frame(&self.screen);
                let seen = area.observe(&self.screen, self.ignores_gps);
                self.end_frame(area);
                return Some(seen.map_or(ScreenEvent::Garbled, ScreenEvent::Frame));
            }
            (_, border) => return self.redrawn_frame(stroke, border),
        }
        is_cut_short.then_some(ScreenEvent::Garbled)
    }

    /// A frame that came with no clear. A multiplexer draws from the top down, so it is done when
    /// it draws the bottom border or, if it skips what has not changed, when the cursor goes
    /// below the frame or back up.
    fn redrawn_frame(&mut self, stroke: &Stroke, border: Option<Area>) -> Option<ScreenEvent> {
        if let Some(frame) = border.and_then(|area| self.frame_ending_with(&area)) {
            return Some(frame);
        }
        let (area, row) = (self.area.as_ref()?, self.screen.cursor_row());
        self.is_overdrawn |= area.overlaps(stroke);
        (row >= area.rows.end || row < stroke.row).then(|| self.overdrawn_frame())?
    }

    /// The frame where the latest one lay, if anything has been printed over that.
    fn overdrawn_frame(&mut self) -> Option<ScreenEvent> {
        let is_between_frames = self.stage == Stage::BetweenFrames && !self.has_won;
        let is_due = mem::take(&mut self.is_overdrawn) && is_between_frames;
        self.frame_ending_with(&self.area.clone().filter(|_| is_due)?)
    }

    /// In a terminal too low for it, only a frame's GPS box can be placed. Without a multiplexer,
    /// a missing label means that the frame's start is missing from the bytes.
    fn frame_ending_with(&mut self, area: &Area) -> Option<ScreenEvent> {
        let gps_box = area.gps_box(&self.screen)?;
        let may_lack_label = self.screen.is_full_screen() || self.area.as_ref() == Some(&gps_box);
        let area = gps_box.extended_to_label(&self.screen).or(may_lack_label.then_some(gps_box))?;
        let seen = area.observe(&self.screen, self.ignores_gps)?;
        self.end_frame(area);
        Some(ScreenEvent::Frame(seen))
    }

    fn end_frame(&mut self, area: Area) {
        self.stage = Stage::BetweenFrames;
        self.area = Some(area);
        self.is_overdrawn = false;
    }

    /// Consumes a stroke of what follows the win.
    fn read_reward(&mut self, bytes: &mut &[u8]) {
        let before = *bytes;
        let stroke = self.screen.next_stroke(bytes);
        if !self.screen.is_full_screen() {
            self.reward.feed(&before[..before.len() - bytes.len()]);
            self.reward.end_before_next_game(PROMPTS[0].0);
        } else if let Some(text) = stroke.and_then(|stroke| self.reward_in_pane(stroke.row)) {
            self.reward.feed(text.as_bytes());
            self.reward.has_ended = true;
        }
    }

    /// The lines below the win message, down to `last_row`. A multiplexer also draws its status
    /// line and other panes there, and may leave a line half drawn, so they count only if a flag
    /// ends them.
    fn reward_in_pane(&self, last_row: usize) -> Option<String> {
        let message_in = |row| Some((row, find(self.screen.row(row), WIN_MESSAGE)?));
        let (message_row, message) = (0..last_row).rev().find_map(message_in)?;
        // Echoed keys move the message from the pane's left edge, but not the flag. Both rows have
        // a border or a blank beyond that edge.
        let rows = [message_row, last_row].map(|row| self.screen.row(row));
        let has_text = |&column: &usize| {
            let mut pixels = rows.iter().filter_map(|row| row.get(column));
            pixels.any(|pixel| pixel.glyph.is_ascii_graphic() && pixel.glyph != '|')
        };
        let left = message - (0..message).rev().take_while(has_text).count();
        let in_pane = |row| {
            let text = text_of(self.screen.row(row).get(left..).unwrap_or_default());
            let to_the_border = text.split('│').next().unwrap_or_default();
            to_the_border.split("  ").next().unwrap_or_default().trim().to_owned() + "\n"
        };
        find_flag(&in_pane(last_row)).map(|_| (message_row + 1..=last_row).map(in_pane).collect())
    }
}

#[cfg(test)]
mod tests;
