//! What a recording of ours says about its run, under the asciicast header's `mazebot` key.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::maze::{Motion, Settings};

/// Raised whenever an older mazebot would misread a new recording.
pub(super) const FORMAT_VERSION: u64 = 1;

/// Who played, and against what.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    format: u64,
    /// The release that made the recording.
    pub release: String,
    /// Which of the two games was played.
    pub game: GameKind,
    /// The seed of the built-in game, and of the bot's random numbers.
    pub seed: Option<u64>,
    /// The bot's settings. They stay opaque, so that a recording outlives their shape.
    pub settings: Value,
    /// Present if the maze was the built-in game's.
    pub built_in: Option<BuiltInGame>,
    /// Whether the game made it. It then has no reasons, and cannot tell the link from the player.
    pub game_side: bool,
    /// Whether the game ran in the player's own process, so that no link carried its frames.
    pub in_process: bool,
    /// Whether the run had an atlas.
    pub atlas: bool,
}

/// The built-in game's settings. With the seed, they give the same game again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuiltInGame {
    /// The name of the maze's file, if it was not generated.
    pub map: Option<String>,
    /// The kind of maze that was generated.
    pub family: Option<String>,
    /// Its rooms a side.
    pub rooms: Option<i32>,
    /// What a key did, as the header states it.
    #[serde(flatten)]
    pub motion: Motion,
    /// The frame after which the GPS box was blank.
    pub jam_gps_after: Option<u64>,
}

impl BuiltInGame {
    /// What a key did. Returns `None` if the header has been edited to what no game can be.
    pub fn motion(&self) -> Option<Motion> {
        let Motion { stride, drift, lost_keys, dropped_keys, repeated_keys } = self.motion;
        let is_possible = Motion::STEPS.contains(&stride.step)
            && Motion::TURNS.contains(&stride.turn)
            && [drift, lost_keys].iter().all(|it| Motion::NOISE.contains(it))
            && [dropped_keys, repeated_keys].iter().all(|it| Motion::LINK_FAULTS.contains(it));
        is_possible.then_some(self.motion)
    }
}

/// The two games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameKind {
    /// "Lost in Maze".
    #[default]
    Maze,
    /// MazeReaper.
    Reaper,
}

impl Header {
    /// For a recording that this release makes on the player's side.
    pub fn new(game: GameKind, seed: Option<u64>, settings: Value) -> Self {
        let release = env!("CARGO_PKG_VERSION").to_owned();
        Self { format: FORMAT_VERSION, release, game, seed, settings, ..Self::default() }
    }

    /// For the game's side of a maze, whose player is unknown.
    pub fn of_game(seed: Option<u64>, built_in: Option<BuiltInGame>) -> Self {
        Self { built_in, game_side: true, ..Self::new(GameKind::Maze, seed, Value::Null) }
    }

    /// The bot's settings, if it was mazebot that played and they fit this release.
    pub fn bot(&self) -> Option<Settings> {
        Settings::deserialize(&self.settings).ok()
    }
}
