//! What a recording tells of its server: how a key moves the player, how long an answer takes,
//! and what the camera shows.

mod estimator;
mod views;

use std::fmt;

use crate::analysis::LinkFigures;
use crate::maze::geometry::{Key, Motion, Stride};
use crate::maze::pilot::PilotKind;
use crate::recording::replay::Replay;
use crate::recording::{Fault, Header, Recording};
use estimator::Estimator;
pub use views::TurnCounts;
use views::View;

/// Of steps, and of turns.
const FEWEST_PRESSES: usize = 30;
/// Two servers whose strides differ by more than this share are not the same.
const SAME_STRIDE: f32 = 0.1;

pub struct Calibration {
    pub frames: usize,
    pub motion: Result<Motion, NoMotion>,
    pub link: LinkFigures,
    /// If it was mazebot that played.
    pub pilot: Option<PilotKind>,
    /// The fault at which the reading stopped.
    pub damage: Option<String>,
    pub views: Vec<View>,
}

/// Why a recording gives no step, turn or noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoMotion {
    #[error("it holds no keys (`mazebot run --record` keeps them)")]
    NoKeys,
    #[error("it has fewer than {FEWEST_PRESSES} steps or fewer than {FEWEST_PRESSES} turns")]
    TooShort,
    #[error("its keys do not explain its frames")]
    Unexplained,
    #[error("its screen is too small to show the camera")]
    NoCamera,
}

impl Calibration {
    /// Of the game that `replay` would choose.
    pub fn of(recording: Recording) -> Result<Self, Fault> {
        let choice = Replay::new(recording).choose(None, Self::of_game)?;
        Ok(choice.game.expect("with no number given, some game is chosen").1)
    }

    fn of_game(replay: &mut Replay) -> Result<Self, Fault> {
        let noted =
            replay.record().header.as_ref().and_then(|header| header.built_in.as_ref()?.motion());
        let pilot = replay.record().header.as_ref().and_then(Header::bot).map(|bot| bot.pilot);
        let mut estimator = Estimator::default();
        // After a gap, no key can be matched with its frame.
        while !estimator.has_enough()
            && let Some(frame) = replay.next().transpose()?
            && replay.warnings().is_empty()
        {
            estimator.follow(&frame, replay);
        }
        let link = LinkFigures::of(replay.record());
        let estimated = estimator.finish(link, replay.warnings().first().cloned());
        Ok(Self { motion: noted.map_or(estimated.motion, Ok), pilot, ..estimated })
    }

    /// The motion of the server that all of `calibrations` are of, if any of them tells. Where two
    /// disagree, the error has their places in the list.
    pub fn joint_motion(calibrations: &[Self]) -> Result<Option<Motion>, [usize; 2]> {
        let told = |(place, calibration): (usize, &Self)| Some((place, calibration.motion.ok()?));
        let told = Vec::from_iter(calibrations.iter().enumerate().filter_map(told));
        let Some(&(first, Motion { stride: ours, .. })) = told.first() else { return Ok(None) };
        let differs =
            |key, theirs: Stride| (theirs.of(key) / ours.of(key) - 1.0).abs() > SAME_STRIDE;
        match told
            .iter()
            .find(|(_, motion)| Key::ALL.iter().any(|&key| differs(key, motion.stride)))
        {
            Some(&(other, _)) => Err([first, other]),
            None => Ok(Some(blend(
                told.iter().map(|&(place, motion)| (motion, calibrations[place].frames)),
            ))),
        }
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} frames", self.frames)?;
        if let Some(damage) = &self.damage {
            write!(f, ", up to a fault ({damage})")?;
        }
        if let Some(link) = crate::summary::link_in_words(&self.link) {
            write!(f, "; {link}")?;
        }
        match self.motion {
            Ok(Motion::EXACT) => write!(f, "; every move is exactly the original server's"),
            Ok(Motion { stride: Stride { step, turn }, drift, .. }) => {
                write!(f, "; step {step}, turn {turn}, drift {drift}")
            }
            Err(why) => write!(f, "; no step, turn or noise can be estimated, because {why}"),
        }
    }
}

/// The weighted mean, to three decimals.
fn blend(motions: impl Iterator<Item = (Motion, usize)> + Clone) -> Motion {
    let total: f64 = motions.clone().map(|(_, weight)| weight as f64).sum();
    let mean = |part: fn(Motion) -> f32| {
        let sum: f64 = motions.clone().map(|(m, weight)| f64::from(part(m)) * weight as f64).sum();
        ((sum / total * 1000.0).round() / 1000.0) as f32
    };
    Motion {
        stride: Stride { step: mean(|m| m.stride.step), turn: mean(|m| m.stride.turn) },
        drift: mean(|m| m.drift),
        lost_keys: mean(|m| m.lost_keys),
        dropped_keys: mean(|m| m.dropped_keys),
        repeated_keys: mean(|m| m.repeated_keys),
    }
}

#[cfg(test)]
mod tests;
