//! Everything that decides how the bot plays.

use serde::{Deserialize, Serialize};

use crate::maze::explore::ExplorerKind;
use crate::maze::geometry::ScreenSize;
use crate::maze::pilot::{Params, PilotKind};

/// How the bot plays. The same settings, bytes and [markers](crate::conversation::Marker) give the
/// same keys.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// How to drive.
    pub pilot: PilotKind,
    /// Where to go.
    pub explorer: ExplorerKind,
    /// The pilots' parameters. The drunk pilot's always apply, since `reckon` falls back on it.
    pub params: Params,
    /// The screen to ask the server for.
    pub size: ScreenSize,
    /// Decides the bot's random choices.
    pub seed: u64,
    /// Whether to ignore the GPS map, arrow and position.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub camera_only: bool,
}

impl Settings {
    /// The bot of the published write-up: drunk moves, and the branch nearest the exit first.
    pub fn classic() -> Self {
        Self {
            pilot: PilotKind::Drunk,
            explorer: ExplorerKind::Tremaux,
            params: Params::PUBLISHED,
            size: ScreenSize { width: 20, height: 50 },
            ..Self::default()
        }
    }

    /// The same bot, but it maps from the 3D view alone, on the screen that is best for that.
    pub fn by_camera(self) -> Self {
        Self { camera_only: true, size: ScreenSize { width: 19, height: 28 }, ..self }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pilot: PilotKind::Reckon,
            explorer: ExplorerKind::Scout,
            params: Params::default(),
            size: ScreenSize { width: 19, height: 20 },
            seed: 0,
            camera_only: false,
        }
    }
}
