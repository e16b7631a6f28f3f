//! Watches a recording, with the controls of a video player.

use anyhow::Context;
use ratatui::crossterm::event::KeyCode::{self, BackTab, Backspace, Char, End, Enter};
use ratatui::crossterm::event::KeyCode::{Home, Left, Right, Tab};

use super::alignment::{PARAMETERS, stepped};
use super::controls::{Binding, Controls, PAUSE, SPEED};
use super::dashboard::Caption;
use super::viewer::{Leaving, Viewer};
use crate::analysis::detours;
use crate::maze::Params;
use crate::recording::{Fault, Record, Replay};
use crate::view::alignment::WhatIf;
use crate::view::scene::Scene;

/// Stepping back within these is immediate. Going further back starts the recording again.
const MOST_SCENES_KEPT: usize = 200;

/// Plays a `run` that has been read to its end, and that `rewind` starts afresh.
///
/// It waits at frame `paused_at`, or else at the first decision that the `tried` parameters change.
/// It gives back how the person left, and the parameters that they were trying by then.
pub async fn watch_recording(
    run: &Record,
    rewind: &dyn Fn() -> Result<Replay, Fault>,
    paused_at: Option<u64>,
    tried: Option<Params>,
) -> anyhow::Result<(Leaving, Option<Params>)> {
    let last = Scene::of(&run.mapper, &run.decisions).context("the run has no frame")?;
    let mut head = Playhead::new(run, tried);
    let paused_at = paused_at.or(head.landmarks('c').1.first().copied());
    head.frame = paused_at.unwrap_or(1);
    let mut scenes = Scenes { last, rewind, replay: rewind()?, recent: Vec::new() };
    let mut viewer = Viewer::open(run.decisions.is_drunk() || tried.is_some())?;
    viewer.dashboard.controls.is_paused = paused_at.is_some();
    let reward = run.reward();
    loop {
        let controls = &viewer.dashboard.controls;
        let caption = Caption {
            status: head.status().unwrap_or(controls.speed_in_words()),
            bindings: &bindings(head.what_if.is_some() && controls.shows_alignment),
            flag: reward.flag(),
            what_if: head.what_if.as_ref(),
            selected: Some(head.selected),
            timeline: Some((head.frames, &run.recovery_frames)),
        };
        viewer.show(scenes.at(head.frame)?, &caption)?;
        if let Some(leaving) = viewer.tick(|key, controls| head.takes(key, controls)).await? {
            return Ok((leaving, head.what_if.and_then(|it| it.tried)));
        }
        head.frame = (head.frame + viewer.dashboard.controls.frames_due()).min(head.frames);
    }
}

/// The bottom line has room either for the keys that seek or for those of the alignment view.
fn bindings(is_aligning: bool) -> [Binding; 16] {
    let seeking = |word| if is_aligning { "" } else { word };
    let aligning = |word| if is_aligning { word } else { "" };
    [
        PAUSE,
        Binding(", .", seeking("step"), "one frame back or forward"),
        Binding(SPEED.0, "", SPEED.2),
        Binding("← →", seeking("seek"), "a twentieth of the run back or forward"),
        Binding("0 to 9", "", "that many tenths into the run"),
        Binding("Home End", "", "the first or the last frame"),
        Binding("g", seeking("go to"), "the frame whose number you then type"),
        Binding("d D", seeking("detour"), "the next or the previous detour"),
        Binding("e E", "", "the same for the frame that showed a branch was dead"),
        Binding("n p", "", "for a recovery"),
        Binding("a A", aligning("decision"), "for an alignment decision"),
        Binding("f F", "", "for a failed one, whose move missed"),
        Binding("c C", "", "for one that your parameters change"),
        Binding("Tab", aligning("choose"), "choose a parameter of the alignment"),
        Binding("[ ]", aligning("set"), "lower or raise it; leaving prints the --set flags"),
        Binding("u", "", "go back to the recorded parameters"),
    ]
}

/// Where a person is in a recording, and which parameters they are trying.
struct Playhead<'a> {
    run: &'a Record,
    frame: u64,
    frames: u64,
    what_if: Option<WhatIf<'a>>,
    /// An index into [`PARAMETERS`].
    selected: usize,
    /// The digits so far of a frame to go to.
    typed: Option<String>,
    /// What the last key looked for in vain.
    not_found: Option<&'static str>,
}

impl<'a> Playhead<'a> {
    fn new(run: &'a Record, tried: Option<Params>) -> Self {
        let frames = run.mapper.counters.frames;
        let what_if = WhatIf::of(&run.decisions, tried, Some(frames));
        Self { run, frame: 1, frames, what_if, selected: 0, typed: None, not_found: None }
    }

    /// Acts on `key` if it is one for a recording, and says whether it was.
    fn takes(&mut self, key: KeyCode, controls: &mut Controls) -> bool {
        self.not_found = None;
        let (from, leap) = (self.frame, self.frames.div_ceil(20));
        let choices = PARAMETERS.len();
        match key {
            Char(digit @ '0'..='9') if let Some(typed) = &mut self.typed => typed.push(digit),
            Backspace if let Some(typed) = &mut self.typed => _ = typed.pop(),
            Enter => self.frame = self.typed.take().and_then(|it| it.parse().ok()).unwrap_or(from),
            // Any other key closes the prompt, and does no more.
            _ if self.typed.take().is_some() => {}
            Char('g') => self.typed = Some(String::new()),
            Char('.') => self.frame = from + 1,
            Char(',') => self.frame = from - 1,
            Right => self.frame = from + leap,
            Left => self.frame = from.saturating_sub(leap),
            Char(digit @ '0'..='9') => self.frame = self.frames * (digit as u64 - '0' as u64) / 10,
            Home => self.frame = 1,
            End => self.frame = self.frames,
            Char(letter) if "dDeEnpaAfFcC".contains(letter) => self.seek(letter, controls),
            Tab => self.selected = (self.selected + 1) % choices,
            BackTab => self.selected = (self.selected + choices - 1) % choices,
            Char('[') => self.step_parameter(-1.0),
            Char(']') => self.step_parameter(1.0),
            Char('u') => self.what_if = WhatIf::of(&self.run.decisions, None, Some(self.frames)),
            Char(' ') if self.frame == self.frames => {
                self.frame = 1;
                controls.is_paused = false;
            }
            _ => return false,
        }
        controls.is_paused |= matches!(key, Char('.' | ',' | 'g'));
        controls.shows_alignment |= matches!(key, Tab | Char('[' | ']' | 'a' | 'f' | 'c'));
        self.frame = self.frame.clamp(1, self.frames);
        true
    }

    /// Pauses at the next of the landmarks that `letter` stands for, or at the previous.
    fn seek(&mut self, letter: char, controls: &mut Controls) {
        let (name, frames) = self.landmarks(letter.to_ascii_lowercase());
        let found = if letter == 'p' || letter.is_uppercase() {
            frames.into_iter().filter(|&frame| frame < self.frame).max()
        } else {
            frames.into_iter().filter(|&frame| frame > self.frame).min()
        };
        self.frame = found.unwrap_or(self.frame);
        self.not_found = found.is_none().then_some(name);
        controls.is_paused = true;
    }

    /// What that `letter` steps through, and their frames.
    fn landmarks(&self, letter: char) -> (&'static str, Vec<u64>) {
        let decisions = self.what_if.as_ref();
        match letter {
            'd' => ("detour", detours(self.run).map(|it| it.first_frame).collect()),
            'e' => ("dead end", detours(self.run).filter_map(|it| it.dead_frame).collect()),
            'a' => ("decision", decisions.map_or(Vec::new(), WhatIf::frames)),
            'f' => ("failed decision", decisions.map_or(Vec::new(), WhatIf::failed)),
            'c' => ("change", decisions.map_or(Vec::new(), |it| it.changed.clone())),
            _ => ("recovery", self.run.recovery_frames.clone()),
        }
    }

    fn step_parameter(&mut self, steps: f64) {
        let params = self.what_if.as_ref().map(WhatIf::latest);
        let tried = params.map(|params| stepped(params, self.selected, steps));
        self.what_if = WhatIf::of(&self.run.decisions, tried, Some(self.frames));
    }

    /// Returns `None` if there is nothing to tell but the speed.
    fn status(&self) -> Option<String> {
        match (&self.typed, self.not_found) {
            (Some(typed), _) => Some(format!("go to frame: {typed}▏")),
            (_, Some(name)) => Some(format!("no {name} that way")),
            _ => (self.frame == self.frames).then(|| "the end · space replays".to_owned()),
        }
    }
}

/// Gives the scene of any frame of a recording, in constant memory.
struct Scenes<'a> {
    /// With the win that follows it.
    last: Scene,
    rewind: &'a dyn Fn() -> Result<Replay, Fault>,
    replay: Replay,
    /// The frames up to where `replay` stands.
    recent: Vec<Scene>,
}

impl Scenes<'_> {
    fn at(&mut self, frame: u64) -> Result<&Scene, Fault> {
        if frame >= self.last.frame.number {
            return Ok(&self.last);
        }
        if self.recent.first().is_some_and(|oldest| frame < oldest.frame.number) {
            self.replay = (self.rewind)()?;
            self.recent.clear();
        }
        // No scene takes much more memory than the last.
        let room = self.last.how_many_to_keep(MOST_SCENES_KEPT) as u64;
        while self.replay.mapper().counters.frames < frame
            && let Some(next) = self.replay.next().transpose()?
        {
            if next.number + room > frame {
                let Record { mapper, decisions, .. } = &self.replay.record;
                self.recent.extend(Scene::of(mapper, decisions));
                self.recent.retain(|scene| scene.frame.number + room > frame);
            }
        }
        Ok(self.recent.iter().rfind(|scene| scene.frame.number == frame).unwrap_or(&self.last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::replay::tests::{replay, replay_to_the_end, walk};

    #[test]
    fn each_key_moves_the_playhead_within_the_recording() {
        let run = replay_to_the_end(&walk("19x14", &[b'd'; 99]));
        let mut head = Playhead::new(&run.record, None);
        let controls = &mut Controls::default();
        let steps = [(',', 1), ('.', 2), ('n', 2), ('a', 2), (']', 2), ('5', 50)];
        let seeks = [(Left, 45), (End, 100), (Right, 100), (Char(' '), 1), (Left, 1)];
        for (key, frame) in steps.map(|(key, frame)| (Char(key), frame)).into_iter().chain(seeks) {
            head.takes(key, controls);
            assert_eq!(head.frame, frame, "after {key}");
        }
        // In these, `<` stands for Backspace. A `q` closes the prompt, and not the view.
        let typed = [("g42\n", 42), ("g7q", 42), ("g\n", 42), ("g78<\n", 7), ("g0\n", 1)];
        for (keys, frame) in typed.into_iter().chain([("g999\n", 100), ("D", 100)]) {
            for key in keys.chars() {
                let key = match key {
                    '\n' => Enter,
                    '<' => Backspace,
                    _ => Char(key),
                };
                assert!(head.takes(key, controls), "{key} of {keys}");
            }
            assert_eq!(head.frame, frame, "after {keys}");
        }
        assert_eq!(head.status().unwrap(), "no detour that way");
    }

    #[test]
    fn a_frame_looks_the_same_however_it_is_reached() {
        let output = walk("30x30", &b"wwwdwwd".repeat(100));
        let whole_run = replay_to_the_end(&output);
        let last = Scene::of(whole_run.mapper(), &whole_run.record.decisions).unwrap();
        let rewind = &|| Ok(replay(&output));
        let mut scenes = Scenes { last, rewind, replay: replay(&output), recent: Vec::new() };
        let frames = crate::testing::frames(&output);
        for number in [1, 2, 1, 650, 649, 451, 450, 3, 701, 700, 300] {
            let frame = &scenes.at(number).unwrap().frame;
            assert_eq!((frame.number, &*frame.seen), (number, &frames[number as usize - 1]));
            assert!(scenes.recent.len() <= MOST_SCENES_KEPT);
        }
    }
}
