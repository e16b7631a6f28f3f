//! Goes to any frame of a recording, in constant memory.

use std::collections::VecDeque;

use crate::recording::Fault;
use crate::recording::replay::Replay;
use crate::view::Scene;

/// Stepping back within these is immediate. Going further back starts the recording again.
const MOST_SCENES_KEPT: u64 = 200;
const MOST_BYTES_KEPT: usize = 24 << 20;

type Rewind<'a> = Box<dyn Fn() -> Result<Replay, Fault> + 'a>;

pub struct Timeline<'a> {
    /// The last frame, with the win and the flag that follow it.
    last: Scene,
    whole_run: &'a Replay,
    rewind: Rewind<'a>,
    replay: Replay,
    /// The frames up to where `replay` stands.
    recent: VecDeque<Scene>,
}

impl<'a> Timeline<'a> {
    /// For a run that has been gone through once, and that `rewind` starts afresh.
    pub fn new(
        whole_run: &'a Replay,
        last: Scene,
        rewind: impl Fn() -> Result<Replay, Fault> + 'a,
    ) -> Result<Self, Fault> {
        Ok(Self { last, whole_run, replay: rewind()?, rewind: Box::new(rewind), recent: [].into() })
    }

    pub fn frames(&self) -> u64 {
        self.last.frame()
    }

    pub fn recovery_frames(&self) -> &'a [u64] {
        &self.whole_run.record().recovery_frames
    }

    /// The frames at which detours begin, in order.
    pub fn detour_frames(&self) -> Vec<u64> {
        let detours = self.whole_run.mapper().trail().detours().into_iter();
        let mut frames = Vec::from_iter(detours.map(|detour| detour.first_frame));
        frames.sort();
        frames
    }

    /// The scene at `frame`, counted from 1.
    pub fn scene(&mut self, frame: u64) -> Result<&Scene, Fault> {
        if frame >= self.frames() {
            return Ok(&self.last);
        }
        if self.recent.front().is_some_and(|oldest| frame < oldest.frame()) {
            self.replay = (self.rewind)()?;
            self.recent.clear();
        }
        // No scene takes much more memory than the last.
        let room = ((MOST_BYTES_KEPT / self.last.bytes()) as u64).clamp(1, MOST_SCENES_KEPT);
        while self.replay.mapper().counters().frames < frame
            && self.replay.next().transpose()?.is_some()
        {
            if self.replay.mapper().counters().frames + room > frame {
                self.recent.extend(Scene::of(&self.replay.mapper(), self.last.overlays));
                self.recent.retain(|scene| scene.frame() + room > frame);
            }
        }
        Ok(self.recent.iter().rfind(|scene| scene.frame() == frame).unwrap_or(&self.last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::replay::tests::{last_scene, replay, replay_to_the_end, walk};

    #[test]
    fn a_frame_looks_the_same_however_it_is_reached() {
        let output = walk("30x30", &b"wwwdwwd".repeat(100));
        let whole_run = replay_to_the_end(&output);
        let last = last_scene(&output);
        let mut timeline = Timeline::new(&whole_run, last, || Ok(replay(&output))).unwrap();
        let frames = crate::testing::frames(&output);
        for frame in [1, 2, 1, 650, 649, 451, 450, 3, 701, 700, 300] {
            let scene = timeline.scene(frame).unwrap();
            assert_eq!(
                (scene.frame(), scene.screen()),
                (frame, &frames[frame as usize - 1].camera)
            );
            assert!(timeline.recent.len() as u64 <= MOST_SCENES_KEPT);
        }
    }
}
