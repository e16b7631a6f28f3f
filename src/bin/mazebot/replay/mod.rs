//! `mazebot replay`

mod exports;
mod file;
mod maze;
mod reaper;
mod rival;

use std::path::{Path, PathBuf};

use super::export::Request;
use crate::flags::map_outputs::MapOutputArgs;
use crate::flags::show::ShowArgs;
use crate::output::{ForceArgs, Places};
use crate::status::{BadInput, Ending};
use crate::streams;
use exports::ExportArgs;
use file::RecordingFile;
use mazebot::analysis::Source;
use mazebot::recording::GameKind;
use mazebot::text::counted;
use mazebot::view::Overlays;

const ACCEPTED: &str = "Accepted: asciicast, ttyrec, a raw dump of the server's output, a `script` \
                        typescript, or a pcap or pcapng capture; each plain, gzip or zstd.";

/// Go through a recording offline
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot run --record run.cast.zst
  mazebot replay run.cast.zst                        where did the time and the keys go?
  mazebot replay run.cast.zst --watch --frame 900    why did it turn there?
  mazebot replay run.cast.zst --against new.cast     what changed?
  mazebot replay run.cast.zst --verify               would the bot send the same keys today?")]
pub struct Args {
    /// An asciicast, ttyrec, raw dump, `script` typescript, pcap or pcapng, plain, gzip or zstd; `-` is stdin
    file: PathBuf,
    /// Print one JSON object instead of the flag
    #[arg(long)]
    json: bool,
    /// Give the summary, `--html`, `--png`, `--save-map` and `--watch` as of this frame, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frame: Option<u64>,
    /// Which game of the file, counted from 1 [default: the first won one, or else the last]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Set a second run beside this one, and name the first frame where they part
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Drive the bot from the recording, and name the first key that differs
    #[arg(long)]
    verify: bool,
    /// Verify with the parameters in this TOML file, to see where they would first act differently
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// The same for one parameter, over the file's; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<mazebot::maze::pilot::Assignment>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    show: ShowArgs,
    #[command(flatten)]
    exports: ExportArgs,
    #[command(flatten)]
    maps: MapOutputArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        self.show.check_terminal("--watch")?;
        let file = RecordingFile::new(&self.file, self.show.watch)?;
        let recording = file.open().map_err(|fault| no_recording(&self.file, fault))?;
        let is_for_mazes = self.show.watch
            || self.params.is_some()
            || !self.set.is_empty()
            || self.frame.is_some()
            || self.against.is_some()
            || self.maps.has_atlas()
            || self.requests(Overlays::default()).next().is_some();
        match recording.header.as_ref().map_or(GameKind::Maze, |header| header.game) {
            GameKind::Maze => maze::replay(&self, &file, recording),
            GameKind::Reaper if is_for_mazes => Err(self
                .bad_file("a MazeReaper run has no frames to show and no parameters")
                .into()),
            GameKind::Reaper => reaper::replay(&self, recording),
        }
    }

    fn requests(&self, overlays: Overlays) -> impl Iterator<Item = Request<'_>> {
        self.maps.requests().chain(self.exports.requests()).chain(self.show.requests(overlays))
    }

    fn places(&self) -> Places<'_> {
        let inputs = self.params.iter().chain(&self.against).chain([&self.file]);
        self.force.places(inputs.map(AsRef::as_ref))
    }

    fn source(&self) -> Source<'_> {
        Source { path: &self.file, game: self.game }
    }

    fn name_the_game(&self, game: u64, games: u64) {
        if games > 1 {
            let how = if self.game.is_some() { "" } else { "; --game N chooses another" };
            streams::remark(&format!("The file holds {games} games. This is game {game}{how}."));
        }
    }

    fn no_such_game(&self, games: u64) -> BadInput {
        let wanted = self.game.unwrap_or(1);
        self.bad_file(format!(
            "there is no game {wanted}: the file holds {}",
            counted(games, "game")
        ))
    }

    fn bad_file(&self, cause: impl std::fmt::Display) -> BadInput {
        BadInput::in_file(&self.file, cause)
    }
}

/// Says what was `found` in place of a recording, and what would do.
fn no_recording(path: &Path, found: impl std::fmt::Display) -> BadInput {
    BadInput::in_file(path, format!("{found}\n{ACCEPTED}"))
}

fn warn(path: &Path, warnings: &[String]) {
    for warning in warnings {
        streams::remark(&format!("warning: {}: {warning}", path.display()));
    }
}
