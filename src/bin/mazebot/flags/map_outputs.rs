//! The flags that keep what a run saw: `--atlas` and `--save-map`.

use std::path::PathBuf;

use crate::atlas::AtlasFolder;
use crate::status::BadInput;

#[derive(clap::Args)]
#[command(next_help_heading = "Maps")]
pub struct MapOutputArgs {
    /// A folder of mazes met before: follow one that fits, and add what this run sees
    #[arg(long, value_name = "DIR")]
    atlas: Option<PathBuf>,
    /// Save the explored map as text, which `--map` opens
    #[arg(long, value_name = "FILE")]
    pub save_map: Option<PathBuf>,
}

impl MapOutputArgs {
    pub fn has_atlas(&self) -> bool {
        self.atlas.is_some()
    }

    pub fn atlas(&self) -> Result<Option<AtlasFolder>, BadInput> {
        self.atlas.as_deref().map(AtlasFolder::read_if_there).transpose()
    }
}
