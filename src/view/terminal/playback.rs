//! Watches a recording, with the controls of a video player.

use ratatui::crossterm::event::KeyCode::{self, Backspace, Char, End, Enter, Home, Left, Right};

use super::speed::Speed;
use super::{Binding, Caption, Input, Leaving, Timeline, Viewer};

const BINDINGS: [Binding; 9] = [
    Speed::PAUSE,
    Binding(", .", "step", "one frame back or forward"),
    Binding("- +", "", Speed::SPEED.2),
    Binding("← →", "seek", "a twentieth of the run back or forward"),
    Binding("0 to 9", "", "that many tenths into the run"),
    Binding("Home End", "", "the first or the last frame"),
    Binding("g", "go to", "the frame whose number you then type"),
    Binding("d D", "detour", "the next or the previous detour"),
    Binding("n p", "", "the next or the previous recovery"),
];

/// Plays from the first frame, or waits at a chosen one, until the person leaves.
pub async fn watch_recording(
    mut timeline: Timeline<'_>,
    paused_at: Option<u64>,
) -> anyhow::Result<Leaving> {
    let mut viewer = Viewer::open(&['D'])?;
    let (frames, recoveries, detours) =
        (timeline.frames(), timeline.recovery_frames(), &timeline.detour_frames());
    let mut head = Playhead {
        frame: paused_at.unwrap_or(1),
        frames,
        recoveries,
        detours,
        ..Playhead::default()
    };
    head.speed.paused = paused_at.is_some();
    loop {
        let timeline_marks = Some((frames, recoveries));
        let caption =
            Caption { status: head.status(), bindings: &BINDINGS, timeline: timeline_marks };
        viewer.show(Some(timeline.scene(head.frame)?), &caption)?;
        match viewer.tick().await? {
            Input::Keys(keys) => keys.into_iter().for_each(|key| head.take(key)),
            Input::Leave(leaving) => return Ok(leaving),
        }
        viewer.is_prompting = head.typed.is_some();
        head.frame = (head.frame + head.speed.tick()).min(frames);
    }
}

#[derive(Default)]
struct Playhead<'a> {
    frame: u64,
    frames: u64,
    recoveries: &'a [u64],
    detours: &'a [u64],
    speed: Speed,
    /// The digits so far of a frame to go to.
    typed: Option<String>,
    /// Why the last key did nothing.
    remark: Option<&'static str>,
}

impl Playhead<'_> {
    fn take(&mut self, key: KeyCode) {
        if let Some(typed) = self.typed.take() {
            return self.take_digit(typed, key);
        }
        let (frame, leap) = (self.frame, self.frames.div_ceil(20));
        let (marks, remark) = match key {
            Char('d' | 'D') => (self.detours, "no detour that way"),
            _ => (self.recoveries, "no recovery that way"),
        };
        let target = match key {
            Char('.') => Some(frame + 1),
            Char(',') => Some(frame - 1),
            Char('n' | 'd') => marks.iter().copied().find(|&mark| mark > frame),
            Char('p' | 'D') => marks.iter().copied().rfind(|&mark| mark < frame),
            Right => Some(frame + leap),
            Left => Some(frame.saturating_sub(leap)),
            Char(digit @ '0'..='9') => Some(self.frames * (digit as u64 - '0' as u64) / 10),
            Home => Some(1),
            End => Some(self.frames),
            Char(' ') if frame == self.frames => {
                self.speed.paused = false;
                Some(1)
            }
            _ => {
                self.speed.take(key);
                Some(frame)
            }
        };
        self.remark = target.is_none().then_some(remark);
        self.typed = (key == Char('g')).then(String::new);
        self.speed.paused |= matches!(key, Char('.' | ',' | 'n' | 'p' | 'd' | 'D' | 'g'));
        self.frame = target.unwrap_or(frame).clamp(1, self.frames);
    }

    /// Enter goes to the frame that was `typed`, and any key but a digit or Backspace gives up.
    fn take_digit(&mut self, mut typed: String, key: KeyCode) {
        match key {
            Char(digit @ '0'..='9') => typed.extend((typed.len() < 12).then_some(digit)),
            Backspace => drop(typed.pop()),
            Enter => return self.frame = typed.parse().unwrap_or(self.frame).clamp(1, self.frames),
            _ => return,
        }
        self.typed = Some(typed);
    }

    fn status(&self) -> String {
        if let Some(typed) = &self.typed {
            return format!("go to frame: {typed}▏");
        }
        let at_end = (self.frame == self.frames).then_some("the end · space replays");
        self.remark.or(at_end).map_or_else(|| self.speed.describe(), str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_moves_the_playhead_within_the_recording() {
        let (recoveries, detours) = (&[30, 70], &[10, 90]);
        let mut head =
            Playhead { frame: 1, frames: 100, recoveries, detours, ..Playhead::default() };
        let steps = [(',', 1), ('.', 2), ('n', 30), ('n', 70), ('n', 70), ('p', 30), ('5', 50)];
        let seeks = [(Left, 45), (End, 100), (Right, 100), (Char(' '), 1), (Left, 1)];
        for (key, frame) in steps.map(|(key, frame)| (Char(key), frame)).into_iter().chain(seeks) {
            head.take(key);
            assert_eq!(head.frame, frame, "after {key}");
        }
        for (keys, frame) in
            [("d", 10), ("dd", 90), ("D", 10), ("g42\n", 42), ("g7x", 42), ("g999\n", 100)]
        {
            keys.chars().for_each(|key| head.take(if key == '\n' { Enter } else { Char(key) }));
            assert_eq!(head.frame, frame, "after {keys}");
        }
    }
}
