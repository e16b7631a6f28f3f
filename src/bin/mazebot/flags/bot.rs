//! The flags that set up the bot.

use std::path::{Path, PathBuf};

use crate::files;
use crate::status::BadInput;
use crate::streams;
use mazebot::maze::bot::Settings;
use mazebot::maze::explore::ExplorerKind;
use mazebot::maze::geometry::ScreenSize;
use mazebot::maze::pilot::{ParamSpec, Params, PilotKind};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Bot")]
pub struct BotArgs {
    /// The write-up's bot: Trémaux, the drunk pilot, its settings; other flags override each part
    #[arg(long)]
    pub classic: bool,
    /// Where to go [default: scout]
    #[arg(long)]
    pub explorer: Option<ExplorerName>,
    /// How to drive [default: reckon]
    #[arg(long)]
    pub pilot: Option<PilotKind>,
    /// Take the pilots' parameters from a TOML file
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
    /// The screen to ask for, from 19x14 to 211x57; 80x32 gives a sharper 3D view, also in a replay
    #[arg(long, value_name = "WxH")]
    pub size: Option<ScreenSize>,
    /// Ignore the GPS map, arrow and position, and map the maze from the 3D view
    #[arg(long)]
    pub camera_only: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum ExplorerName {
    /// Decide at the edge of the known map, between all untried branches at once
    Scout,
    /// Trémaux's walk, cell by cell, the branch nearest the exit first
    Tremaux,
}

impl From<ExplorerName> for ExplorerKind {
    fn from(name: ExplorerName) -> Self {
        match name {
            ExplorerName::Scout => Self::Scout,
            ExplorerName::Tremaux => Self::Tremaux,
        }
    }
}

impl BotArgs {
    /// Warns if `--params` has changed nothing in `settings` but the other pilot's parameters.
    pub fn warn_of_idle_params(&self, settings: &Settings) {
        let base = if self.classic { Params::PUBLISHED } else { Params::default() };
        let is_changed = |spec: &ParamSpec| (spec.get)(&settings.params) != (spec.get)(&base);
        let is_idle = settings.params != base && !ParamSpec::of(settings.pilot).any(is_changed);
        let Some(path) = self.params.as_ref().filter(|_| is_idle) else { return };
        let (whose, flag) = match settings.pilot {
            PilotKind::Reckon => {
                ("the drunk pilot's parameters, which this bot hardly uses", "--classic")
            }
            PilotKind::Drunk => {
                ("the reckon pilot's parameters, which this bot does not use", "--pilot reckon")
            }
        };
        streams::remark(&format!("warning: {} changes only {whose}; {flag} does", path.display()));
    }

    pub fn settings(&self, seed: u64) -> Result<Settings, BadInput> {
        let base = if self.classic { Settings::classic() } else { Settings::default() };
        let base = if self.camera_only { by_camera(base, self.size)? } else { base };
        Ok(Settings {
            pilot: self.pilot.unwrap_or(base.pilot),
            explorer: self.explorer.map_or(base.explorer, Into::into),
            params: read_params(self.params.as_deref(), base.params)?,
            size: self.size.unwrap_or(base.size),
            seed,
            ..base
        })
    }
}

/// `base` as `--camera-only` changes it, unless the chosen `size` rules that out.
pub fn by_camera(base: Settings, size: Option<ScreenSize>) -> Result<Settings, BadInput> {
    match size.filter(|size| !size.suits_the_camera()) {
        None => Ok(base.by_camera()),
        Some(size) => Err(BadInput(format!(
            "at {size} the GPS box hides the view ahead: --camera-only needs 28 rows or 39 columns"
        ))),
    }
}

/// `base`, with what the file at `path` changes, if there is one.
pub fn read_params(path: Option<&Path>, base: Params) -> Result<Params, BadInput> {
    let Some(path) = path else { return Ok(base) };
    base.with_toml(&files::read_text(path, 1)?).map_err(|fault| BadInput::in_file(path, fault))
}
