//! `--html`: the run as one page.

use std::io::Write;
use std::time::Duration;

use super::{Export, RunEnd};
use mazebot::maze::mapper::Mapper;
use mazebot::view::Overlays;
use mazebot::view::page::{self, Findings, Run, Track};

/// Thirty times a long run. A browser would take seconds to open more.
const MOST_FRAMES: u64 = 1_000_000;

pub struct HtmlPage {
    track: Track,
    rival: Option<Track>,
    /// The frame that `--frame` names, where the page ends.
    chosen: Option<u64>,
}

impl HtmlPage {
    pub fn new(overlays: Overlays) -> Self {
        Self { track: Track::new(overlays), rival: None, chosen: None }
    }
}

impl Export for HtmlPage {
    fn kind(&self) -> super::Kind {
        super::Kind::Page
    }

    fn offer(
        &mut self,
        run: &Mapper,
        time: Option<Duration>,
        _: &mut dyn Write,
    ) -> anyhow::Result<()> {
        if self.chosen.is_some() { Ok(()) } else { add(&mut self.track, run, time) }
    }

    fn offer_rival(
        &mut self,
        rival: &Mapper,
        time: Option<Duration>,
        overlays: Overlays,
    ) -> anyhow::Result<()> {
        add(self.rival.get_or_insert_with(|| Track::new(overlays)), rival, time)
    }

    fn choose(&mut self, run: &Mapper) {
        self.track.close(run);
        self.chosen = Some(run.counters().frames);
    }

    fn finish(&mut self, end: &RunEnd, file: &mut dyn Write) -> anyhow::Result<()> {
        if end.run.frame().is_none() {
            return Ok(());
        }
        if self.chosen.is_none() {
            self.track.close(end.run);
        }
        let findings = Findings::new(&end.names[0], end.summary, end.warnings);
        let mut runs = vec![Run { findings, track: &self.track }];
        if let Some((track, (rival, comparison))) = self.rival.as_mut().zip(end.rival) {
            track.close(rival);
            let against = comparison.against();
            let findings = Findings::new(&end.names[1], &against.summary, against.warnings());
            runs.push(Run { findings, track });
        }
        let comparison = end.rival.map(|(_, comparison)| comparison);
        Ok(page::write(&runs, comparison, self.chosen.unwrap_or(1), file)?)
    }
}

fn add(track: &mut Track, run: &Mapper, time: Option<Duration>) -> anyhow::Result<()> {
    anyhow::ensure!(
        run.counters().frames <= MOST_FRAMES,
        "a page holds up to {MOST_FRAMES} frames; `replay --frame N` ends it sooner"
    );
    track.add(run, time);
    Ok(())
}
