//! The flags that set up a built-in game: its maze, its moves and its simulated link.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::console::BadInput;
use crate::flags::map_file::EndsArgs;
use crate::flags::{random_seed, seconds, within};
use mazebot::eval::scenario::Scenario;
use mazebot::maze::{Family, Layout, MazeGame, Motion, Stride};
use mazebot::recording::BuiltInGame;
use mazebot::transport::Target;
use mazebot::transport::memory::Delays;

const NOT_BUILT_IN: &str = "the flags for the built-in maze cannot be used with a server";

/// Which mazes to generate.
#[derive(Clone, Copy, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Built-in maze")]
pub struct GeneratorArgs {
    /// The kind of maze to generate [default: hunt-and-kill]
    #[arg(long, value_name = "NAME")]
    pub family: Option<Family>,
    /// Rooms along each side of a generated maze [default: 41]
    #[arg(long, value_name = "N", value_parser = within(Family::ROOMS))]
    pub rooms: Option<i32>,
}

impl GeneratorArgs {
    /// The maze that `seed` decides.
    pub fn generate(&self, seed: u64) -> Layout {
        self.family.unwrap_or_default().generate(self.rooms.unwrap_or(Family::ORIGINAL_ROOMS), seed)
    }
}

/// Which mazes to generate, and how keys work in them.
#[derive(Clone, Copy, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Built-in maze")]
pub struct WorldArgs {
    #[command(flatten)]
    pub generator: GeneratorArgs,
    /// Scale each step and turn by 1 + F·g, where g is standard normal within ±3 [default: 0]
    #[arg(long, value_name = "F", value_parser = within(Motion::NOISE))]
    pub drift: Option<f32>,
    /// Cells that one step goes [default: 0.25]
    #[arg(long, value_name = "CELLS", value_parser = within(Motion::STEPS))]
    pub step: Option<f32>,
    /// Radians that one turn goes [default: 0.25]
    #[arg(long, value_name = "RADIANS", value_parser = within(Motion::TURNS))]
    pub turn: Option<f32>,
    /// The share of keys that do nothing [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = within(Motion::NOISE))]
    pub lose_keys: Option<f32>,
    /// The share of keys that never arrive, and draw no frame [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = within(Motion::LINK_FAULTS))]
    pub drop_keys: Option<f32>,
    /// The share of keys that arrive twice [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = within(Motion::LINK_FAULTS))]
    pub repeat_keys: Option<f32>,
    /// Blank the GPS map, arrow and position after this many frames [default: never]
    #[arg(long, value_name = "N")]
    pub jam_gps_after: Option<u64>,
}

impl WorldArgs {
    /// `base`, with what the flags change.
    pub fn over(&self, base: Scenario) -> Scenario {
        let Motion { stride, drift, lost_keys, dropped_keys, repeated_keys } = base.motion;
        let motion = Motion {
            stride: Stride {
                step: self.step.unwrap_or(stride.step),
                turn: self.turn.unwrap_or(stride.turn),
            },
            drift: self.drift.unwrap_or(drift),
            lost_keys: self.lose_keys.unwrap_or(lost_keys),
            dropped_keys: self.drop_keys.unwrap_or(dropped_keys),
            repeated_keys: self.repeat_keys.unwrap_or(repeated_keys),
        };
        Scenario {
            family: self.generator.family.unwrap_or(base.family),
            rooms: self.generator.rooms.unwrap_or(base.rooms),
            motion,
            jam_gps_after: self.jam_gps_after.or(base.jam_gps_after),
            ..base
        }
    }

    /// Refuses these flags, which only the built-in game has.
    pub fn check_unused(&self) -> Result<(), BadInput> {
        if *self == Self::default() { Ok(()) } else { Err(BadInput(NOT_BUILT_IN.to_owned())) }
    }
}

/// One built-in maze, generated or from a file.
#[derive(clap::Args)]
#[command(next_help_heading = "Built-in maze")]
pub struct MazeArgs {
    /// Load the maze from a file: a grid, a drawing of walls or an image; see `mazebot map`
    #[arg(long, value_name = "FILE", group = "map_file", conflicts_with_all = ["family", "rooms"])]
    pub map: Option<PathBuf>,
    #[command(flatten)]
    pub ends: EndsArgs,
    /// Decides the maze and every random choice [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub world: WorldArgs,
}

impl MazeArgs {
    pub fn layout(&self) -> Result<Option<Layout>, BadInput> {
        self.map.as_deref().map(|path| self.ends.read_map(path)).transpose()
    }

    /// A maker of games, one for each seed. A map file is read once, now.
    pub fn games(&self) -> Result<impl Fn(u64) -> MazeGame + use<>, BadInput> {
        let (scenario, map) = (self.scenario(), self.layout()?.map(Arc::new));
        Ok(move |seed| {
            scenario.game(map.clone().unwrap_or_else(|| scenario.generate(seed).into()), seed)
        })
    }

    /// The game's settings, for a recording's header.
    pub fn noted(&self) -> BuiltInGame {
        self.scenario().noted(self.map.as_deref())
    }

    fn scenario(&self) -> Scenario {
        self.world.over(Scenario::default())
    }

    /// The `server` that the user named or else the built-in game, and the run's seed.
    pub fn target(&self, server: Option<Target>) -> Result<(Target, u64), BadInput> {
        match server {
            Some(_) if self.map.is_some() => Err(BadInput(NOT_BUILT_IN.to_owned())),
            Some(target) => self.world.check_unused().map(|()| (target, self.seed.unwrap_or(0))),
            None => {
                let seed = self.seed.unwrap_or_else(random_seed);
                Ok((Target::BuiltIn(Box::new(self.games()?(seed))), seed))
            }
        }
    }
}

const USUAL_PAUSE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(next_help_heading = "Simulated link")]
pub struct DelayArgs {
    /// The link's round-trip time [default: 0]
    #[arg(long, value_name = "MS", value_parser = within(0.0..=60_000.0))]
    rtt_ms: Option<f64>,
    /// The link's megabits a second [default: no limit]
    #[arg(long, value_name = "N", value_parser = within(0.01..=100_000.0))]
    mbits: Option<f64>,
    /// The link pauses after every so many keys
    #[arg(long, value_name = "KEYS")]
    pause_every: Option<NonZeroU64>,
    /// How long each pause lasts [default: 2]
    #[arg(long, value_name = "SECS", value_parser = seconds, requires = "pause_every")]
    pause_secs: Option<Duration>,
}

impl DelayArgs {
    /// `base`, with what the flags change.
    pub fn over(&self, base: Delays) -> Delays {
        let usual_pause = if base.pause_every.is_some() { base.pause } else { USUAL_PAUSE };
        Delays {
            round_trip: self.rtt_ms.map_or(base.round_trip, |ms| Duration::from_secs_f64(ms / 1e3)),
            mbits: self.mbits.or(base.mbits),
            pause_every: self.pause_every.or(base.pause_every),
            pause: self.pause_secs.unwrap_or(usual_pause),
            ..base
        }
    }
}
