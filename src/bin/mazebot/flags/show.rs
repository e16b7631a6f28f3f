//! The flags that show a run, live or recorded: `--watch`, `--html`, `--png` and `--gif`.

use std::path::PathBuf;

use crate::export::{HtmlPage, MapPng, Request};
use crate::flags::bot::BotArgs;
use crate::status::BadInput;
use mazebot::maze::bot::Settings;
use mazebot::maze::geometry::ScreenSize;
use mazebot::view::Overlays;
use mazebot::view::picture::Animation;
use mazebot::view::terminal::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Showing")]
pub struct ShowArgs {
    /// Watch in the terminal; `?` there lists the keys
    #[arg(long)]
    pub watch: bool,
    /// Save the run as one page to play in a browser, which needs no other file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Save the explored map and the trail as a picture
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Save the first-person view and the map as an animation
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
}

impl ShowArgs {
    pub fn requests(&self, overlays: Overlays) -> impl Iterator<Item = Request<'_>> {
        let requests = [
            Request::with(&self.html, HtmlPage::new(overlays)),
            Request::with(&self.png, MapPng::new(overlays)),
            Request::with(&self.gif, Animation::new(overlays)),
        ];
        requests.into_iter().flatten()
    }

    pub fn shows_the_camera(&self) -> bool {
        self.watch || self.gif.is_some()
    }

    /// The terminal view, and nothing else.
    pub fn watching() -> Self {
        Self { watch: true, html: None, png: None, gif: None }
    }

    /// Refuses to watch with no terminal, naming `what` asked for it.
    pub fn check_terminal(&self, what: &str) -> Result<(), BadInput> {
        let refusal = || BadInput(format!("{what} needs a terminal, and stderr is not one"));
        (!self.watch || Console::is_available()).then_some(()).ok_or_else(refusal)
    }
}

/// The screen to ask for when a person will look at it, unless the flags have chosen one. The
/// bot's own choice saves bytes, and leaves the camera mostly behind the GPS box.
pub fn scenic_size(flags: &BotArgs, settings: Settings) -> ScreenSize {
    const BOX_BELOW_THE_HORIZON: ScreenSize = ScreenSize { width: 80, height: 32 };
    if flags.classic || flags.size.is_some() { settings.size } else { BOX_BELOW_THE_HORIZON }
}
