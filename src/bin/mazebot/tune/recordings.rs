//! The recordings that a study is given, and what they showed.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use crate::files;
use crate::status::BadInput;
use mazebot::eval::calibrate::{Calibration, TurnCounts};
use mazebot::eval::tune::Validation;
use mazebot::maze::geometry::Motion;
use mazebot::maze::pilot::PilotKind;
use mazebot::recording::Recording;
use mazebot::transport::memory::Delays;

const MOST_RECORDINGS: usize = 100;

pub struct Recordings<'a> {
    paths: &'a [PathBuf],
    calibrations: Vec<Calibration>,
    /// The recorded server's, if any recording tells.
    pub motion: Option<Motion>,
}

/// How the alignment rule does on the recorded frames.
#[derive(Clone, Copy, Serialize)]
pub struct Alignment {
    start: TurnCounts,
    best: TurnCounts,
}

impl<'a> Recordings<'a> {
    pub fn calibrate(paths: &'a [PathBuf]) -> Result<Self, BadInput> {
        if paths.len() > MOST_RECORDINGS {
            return Err(BadInput(format!("a study takes at most {MOST_RECORDINGS} recordings")));
        }
        // Collected in full first, so that the fault that is named is always the same one.
        let calibrations: Vec<_> = paths.par_iter().map(|path| calibrate(path)).collect();
        let calibrations: Vec<_> = calibrations.into_iter().collect::<Result<_, _>>()?;
        let recordings = Self { paths, calibrations, motion: None };
        let motion = Calibration::joint_motion(&recordings.calibrations).map_err(|places| {
            let [one, other] = places.map(|place| recordings.sentence(place));
            BadInput(format!("these are recordings of different servers:\n{one}\n{other}"))
        })?;
        Ok(Self { motion, ..recordings })
    }

    /// The link that the recordings show, if any has times.
    pub fn delays(&self) -> Option<Delays> {
        let timed: Vec<_> =
            self.calibrations.iter().filter(|it| it.link.rtt_ms.is_some()).collect();
        let rtt_ms: f64 = timed.iter().filter_map(|it| it.link.rtt_ms).sum();
        let paused: f64 = timed.iter().filter_map(|it| it.link.paused_seconds).sum();
        let pauses: u64 = timed.iter().filter_map(|it| it.link.pauses).sum();
        let keys: u64 = timed.iter().map(|it| it.frames as u64).sum();
        let millis = |millis: f64| std::time::Duration::from_millis(millis.round() as u64);
        (!timed.is_empty()).then(|| Delays {
            round_trip: millis(rtt_ms / timed.len() as f64),
            pause_every: keys.checked_div(pauses).and_then(|keys| keys.max(1).try_into().ok()),
            pause: millis(1e3 * paused / pauses.max(1) as f64),
            ..Delays::NONE
        })
    }

    pub fn were_played_by(&self, pilot: PilotKind) -> bool {
        self.calibrations.iter().any(|calibration| calibration.pilot == Some(pilot))
    }

    pub fn rtt_ms(&self) -> Option<f64> {
        Some(self.delays()?.round_trip_ms())
    }

    /// A sentence on each recording, and one more if none of them gives the motion.
    pub fn in_words(&self) -> Vec<String> {
        let unmatched = "The built-in game is not matched to the recorded server. \
                         Use --step, --turn, --drift and --lose-keys if you know them.";
        let unmatched = (self.motion.is_none() && !self.paths.is_empty()).then(|| unmatched.into());
        (0..self.paths.len()).map(|place| self.sentence(place)).chain(unmatched).collect()
    }

    fn sentence(&self, place: usize) -> String {
        format!("{}: {}.", self.paths[place].display(), self.calibrations[place])
    }

    /// Unless no frame calls for a turn, or the study is of a pilot without the alignment rule.
    pub fn alignment(&self, validation: &Validation) -> Option<Alignment> {
        let views = || self.calibrations.iter().flat_map(|calibration| &calibration.views);
        let [start, best] =
            [&validation.start, &validation.best].map(|s| TurnCounts::of(&s.params(), views()));
        (start.views() > 0 && validation.best.share.pilot == PilotKind::Drunk)
            .then_some(Alignment { start, best })
    }
}

impl Alignment {
    pub fn in_words(self) -> Vec<String> {
        let views = self.start.views();
        vec![
            format!("Of the recorded frames, {views} call for a turn and were scored."),
            format!("The start turns {}.", self.start),
            format!("The best turns {}.", self.best),
        ]
    }
}

fn calibrate(path: &Path) -> Result<Calibration, BadInput> {
    let calibration = Recording::open(files::open(path)?).and_then(Calibration::of);
    match calibration.map_err(|fault| BadInput::in_file(path, fault))? {
        Calibration { frames: 0, damage: Some(fault), .. } => Err(BadInput::in_file(path, fault)),
        Calibration { frames: 0, .. } => Err(BadInput::in_file(
            path,
            "holds no frame of the maze game; `mazebot run --record FILE` makes a recording",
        )),
        calibration => Ok(calibration),
    }
}
