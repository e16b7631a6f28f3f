//! The flags that define a study.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::recordings::Recordings;
use crate::flags::bot::{BotArgs, read_params};
use crate::flags::delays::DelayArgs;
use crate::flags::map_file::EndsArgs;
use crate::flags::maze::WorldArgs;
use crate::status::BadInput;
use crate::streams;
use mazebot::eval::tune::{Axis, Evaluator, Mazes, Objective, Space, Study};
use mazebot::maze::geometry::{Motion, ScreenSize};
use mazebot::maze::pilot::PilotKind;
use mazebot::transport::memory::Delays;

/// Small mazes have the same corners as large ones, and many more of them fit in the time. The
/// reckon pilot needs room for its long batches.
const DRUNK_ROOMS: i32 = 11;
const RECKON_ROOMS: i32 = 21;
const USUAL_ROUND_TRIP: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(mut_arg("rooms", |rooms| rooms.help(format!(
    "Rooms along each side of a generated maze [default: {DRUNK_ROOMS}, or {RECKON_ROOMS} for reckon]"
))))]
#[command(mut_arg("rtt_ms", |rtt| rtt.help("The link's round-trip time [default: the recordings', or 50]")))]
pub struct StudyArgs {
    /// Whose parameters to search: the default bot's, or those of `--classic` [default: drunk]
    #[arg(long)]
    pilot: Option<PilotKind>,
    /// Where the bot goes [default: tremaux, or scout for reckon]
    #[arg(long)]
    explorer: Option<mazebot::ExplorerKind>,
    /// What to save [default: keys, or time for reckon and with a flag of the link]
    #[arg(long)]
    objective: Option<ObjectiveName>,
    /// How many candidates to try, the starting point included
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = count(1, 10_000))]
    pub trials: usize,
    /// How many mazes the candidates share; the verdict takes twice as many others, at least 48
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = count(1, 1000))]
    mazes: usize,
    /// Decides the mazes and the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Start from the parameters in this TOML file [default: the published ones, or the defaults for reckon]
    #[arg(long, value_name = "FILE")]
    pub start: Option<PathBuf>,
    /// Hold a parameter at one value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = Axis::parse_fixed)]
    fix: Vec<Axis>,
    /// Keep a parameter within a range; may be repeated
    #[arg(long, value_name = "NAME=LOW..HIGH", value_parser = Axis::parse_range)]
    range: Vec<Axis>,
    /// The screen to tune for, from 19x14 to 211x57 [default: 20x50, or 19x20 for reckon]
    #[arg(long, value_name = "WxH")]
    size: Option<ScreenSize>,
    /// Tune a bot that ignores the GPS map, arrow and position
    #[arg(long)]
    camera_only: bool,
    /// Play this maze file instead of generated mazes; may be repeated
    #[arg(long, value_name = "FILE", group = "map_file", conflicts_with_all = ["family", "rooms"])]
    pub map: Vec<PathBuf>,
    #[command(flatten)]
    ends: EndsArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    link: DelayArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ObjectiveName {
    /// The keys sent
    Keys,
    /// The waits for the server
    RoundTrips,
    /// The time on the simulated link, silences included
    Time,
}

impl StudyArgs {
    /// The study that the flags ask for, of the server in the `recordings` where they do not say.
    pub fn study(&self, recordings: &Recordings) -> Result<Study, BadInput> {
        let Self { explorer, size, camera_only, seed, trials, mazes, .. } = *self;
        let pilot = self.pilot.unwrap_or(PilotKind::Drunk);
        if self.pilot.is_none() && recordings.were_played_by(PilotKind::Reckon) {
            streams::remark(
                "warning: the recording is of the reckon pilot, but this tunes the drunk one; \
                 add `--pilot reckon` to tune the bot that played",
            );
        }
        let classic = pilot == PilotKind::Drunk;
        let bot = BotArgs { classic, explorer, size, camera_only, ..BotArgs::default() };
        let bot = bot.settings(0)?;
        let space = Space::new(pilot, &[&self.fix[..], &self.range].concat()).map_err(BadInput)?;
        let wanted = read_params(self.start.as_deref(), &[], bot.params)?;
        let start = space.nearest(wanted);
        if start != wanted {
            streams::remark("The starting point was moved to fit --fix and --range.");
        }
        let evaluator = Evaluator {
            bot,
            mazes: self.mazes(if classic { DRUNK_ROOMS } else { RECKON_ROOMS })?,
            motion: self.world.motion_from(recordings.motion.unwrap_or(Motion::EXACT)),
            jam_gps_after: self.world.jam_gps_after,
            objective: self.objective(pilot, recordings.delays()),
        };
        Ok(Study { evaluator, space, start, seed, trials, mazes })
    }

    fn mazes(&self, usual_rooms: i32) -> Result<Mazes, BadInput> {
        if self.map.is_empty() {
            let WorldArgs { family, rooms, .. } = self.world;
            return Ok(Mazes::Generated {
                family: family.unwrap_or_default(),
                rooms: rooms.unwrap_or(usual_rooms),
            });
        }
        let layouts = self.map.iter().map(|path| self.ends.read_map(path).map(Into::into));
        layouts.collect::<Result<_, _>>().map(Mazes::Given)
    }

    fn objective(&self, pilot: PilotKind, recorded: Option<Delays>) -> Objective {
        let usual = Delays { round_trip: USUAL_ROUND_TRIP, ..Delays::default() };
        match self.objective {
            Some(ObjectiveName::Keys) => Objective::Keys,
            Some(ObjectiveName::RoundTrips) => Objective::RoundTrips,
            None if pilot == PilotKind::Drunk && !self.link.are_given() => Objective::Keys,
            Some(ObjectiveName::Time) | None => {
                Objective::Time(self.link.delays_from(recorded.unwrap_or(usual)))
            }
        }
    }

    /// Gives `study` the objective of an older journal, and that one's `estimate` of the game.
    pub fn resume_priced(&self, study: &mut Study, estimate: Option<Motion>) {
        let Evaluator { motion, objective, .. } = &mut study.evaluator;
        *motion = estimate.map_or(*motion, |estimate| self.world.motion_from(estimate));
        if let Some(rtt_ms) = objective.rtt_ms() {
            *objective = Objective::PricedTime { rtt_ms };
            streams::remark(
                "The journal is from an older release, and keeps its objective, which leaves out \
                 silences and pauses. A new journal would count them.",
            );
        }
    }
}

pub fn count(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}
