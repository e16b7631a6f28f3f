//! What a recording of ours says about its run, under the asciicast header's `mazebot` key.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Fault;

/// Raised whenever an older mazebot would misread a new recording.
const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    format: u64,
    /// The release that made the recording.
    #[serde(default)]
    pub release: String,
    pub game: GameKind,
    pub seed: Option<u64>,
    /// The bot's settings. They stay opaque, so that a recording outlives their shape.
    #[serde(default)]
    pub settings: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameKind {
    Maze,
    Reaper,
}

impl Header {
    pub fn new(game: GameKind, seed: Option<u64>, settings: Value) -> Self {
        let release = env!("CARGO_PKG_VERSION").to_owned();
        Self { format: FORMAT_VERSION, release, game, seed, settings }
    }

    pub(super) fn parse(json: &Value) -> Result<Self, Fault> {
        match json["format"].as_u64() {
            Some(newer) if newer > FORMAT_VERSION => Err(Fault::Refused(format!(
                "recorded in format {newer} by a newer mazebot; this one reads up to format \
                 {FORMAT_VERSION}"
            ))),
            _ => Self::deserialize(json).map_err(|cause| Fault::damaged("the header", cause)),
        }
    }
}
