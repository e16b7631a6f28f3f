//! The flags that set up the bot.

use std::path::PathBuf;

use crate::console::{self, BadInput};
use crate::files;
use mazebot::maze::Assignment;
use mazebot::{ExplorerKind, Params, PilotKind, ScreenSize, Settings};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Bot")]
#[group(args = ["classic", "explorer", "pilot", "params", "set", "size", "camera_only"])]
pub struct BotArgs {
    /// The write-up's bot: Trémaux, the drunk pilot, its settings; other flags override each part
    #[arg(long)]
    pub classic: bool,
    /// Where to go [default: scout]
    #[arg(long)]
    pub explorer: Option<ExplorerKind>,
    /// How to drive [default: reckon]
    #[arg(long)]
    pub pilot: Option<PilotKind>,
    #[command(flatten)]
    pub params: ParamsArgs,

    /// The screen to ask for, from 19x14 to 211x57; 80x32 gives a sharper 3D view, also in a replay
    #[arg(long, value_name = "WxH")]
    pub size: Option<ScreenSize>,
    /// Ignore the GPS map, arrow and position, and map the maze from the 3D view
    #[arg(long)]
    pub camera_only: bool,
}

impl BotArgs {
    /// `base`, as the flags change it.
    pub fn over(&self, mut base: Settings) -> Result<Settings, BadInput> {
        if self.classic {
            base = Settings { seed: base.seed, ..Settings::classic() };
        }
        if self.camera_only && !base.camera_only {
            base = base.by_camera();
        }
        let size = self.size.unwrap_or(base.size);
        if base.camera_only && !size.suits_the_camera() {
            let need = "--camera-only needs 28 rows or 39 columns";
            return Err(BadInput(format!("at {size} the GPS box hides the view ahead: {need}")));
        }
        Ok(Settings {
            pilot: self.pilot.unwrap_or(base.pilot),
            explorer: self.explorer.unwrap_or(base.explorer),
            params: self.params.over(base.params)?,
            size,
            ..base
        })
    }

    /// Warns if the flags have changed none of the parameters in `settings` but the other pilot's.
    pub fn warn_of_idle_params(&self, settings: &Settings) {
        let base = if self.classic { Params::PUBLISHED } else { Params::default() };
        let changes = settings.params.changes_from(&base);
        if changes.is_empty() || changes.iter().any(|change| change.spec.pilot == settings.pilot) {
            return;
        }
        let source =
            self.params.file.as_ref().map_or("--set".into(), |path| path.to_string_lossy());
        let whose = match settings.pilot {
            PilotKind::Reckon => "drunk pilot's parameters, which this bot hardly uses; --classic",
            PilotKind::Drunk => {
                "reckon pilot's parameters, which this bot does not use; --pilot reckon"
            }
        };
        console::remark(&format!("warning: {source} changes only the {whose} does"));
    }
}

#[derive(Clone, Default, clap::Args)]
pub struct ParamsArgs {
    /// Take the pilots' parameters from a TOML file
    #[arg(id = "params", long, value_name = "FILE")]
    pub file: Option<PathBuf>,

    /// Set one parameter, over the file's, as in dead_band=0.3; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Assignment>,
}

impl ParamsArgs {
    pub fn are_given(&self) -> bool {
        self.file.is_some() || !self.set.is_empty()
    }

    /// `base`, changed by the file if there is one, and then by `--set`.
    pub fn over(&self, mut base: Params) -> Result<Params, BadInput> {
        if let Some(path) = &self.file {
            let text = files::decode(&files::read_bytes(path, 1)?);
            base = base.with_toml(&text).map_err(|fault| BadInput::in_file(path, fault))?;
        }
        base.with(&self.set).map_err(|cause| BadInput(format!("--set: {cause}")))
    }
}
