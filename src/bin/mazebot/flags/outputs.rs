//! The flags that show a run, live or recorded, and that keep the map that it saw.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;

use crate::atlas::AtlasFolder;
use crate::console::BadInput;
use crate::output::{Kind, Places};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Showing")]
pub struct ShowArgs {
    /// Watch in the terminal; `?` there lists the keys
    #[arg(long)]
    pub watch: bool,
    /// Save the run as one page to play in a browser, which needs no other file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Save the explored map and the trail as a picture
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Save the first-person view and the map as an animation
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
}

impl ShowArgs {
    /// `places`, with the files that these flags and `maps` ask for.
    pub fn add_to<'a>(&'a self, places: Places<'a>, maps: &'a MapOutputArgs) -> Places<'a> {
        places
            .with_outputs(Kind::SavedMap, maps.save_map.as_deref())
            .with_outputs(Kind::Page, self.html.as_deref())
            .with_outputs(Kind::Picture, self.png.as_deref())
            .with_outputs(Kind::Animation, self.gif.as_deref())
    }

    /// Refuses to watch with no terminal, naming `what` asked for it.
    pub fn check_terminal(&self, what: &str) -> Result<(), BadInput> {
        if self.watch && !stderr().is_terminal() {
            return Err(BadInput(format!("{what} needs a terminal, and stderr is not one")));
        }
        Ok(())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Maps")]
pub struct MapOutputArgs {
    /// A folder of mazes met before: follow one that fits, and add what this run sees
    #[arg(long, value_name = "DIR")]
    pub atlas: Option<PathBuf>,
    /// Save the explored map as text, which `--map` opens
    #[arg(long, value_name = "FILE")]
    pub save_map: Option<PathBuf>,
}

impl MapOutputArgs {
    pub fn read_atlas(&self) -> Result<Option<AtlasFolder>, BadInput> {
        self.atlas.as_deref().map(AtlasFolder::read_if_there).transpose()
    }
}
