//! `mazebot replay`

mod maze;
mod reaper;

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::console::{self, BadInput, Ending};
use crate::files;
use crate::flags::bot::ParamsArgs;
use crate::flags::outputs::{MapOutputArgs, ShowArgs};
use crate::output::{ForceArgs, Kind, Places};
use mazebot::recording::{GameKind, Recording};

const ACCEPTED: &str = "Accepted: asciicast, ttyrec, a raw dump of the server's output, a `script` \
                        typescript, or a pcap or pcapng capture; each plain, gzip or zstd.";
const TRIES_PARAMS: &str = "Count the alignment decisions that this TOML file would change";
const NO_FRAMES: &str = "a MazeReaper run has no frames to show and no parameters";
/// The most of a pipe that is kept in memory, so that a viewer can go back.
const MOST_MIB_KEPT: u64 = 512;

/// Go through a recording offline
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot run --record run.cast.zst
  mazebot replay run.cast.zst                        where did the time and the keys go?
  mazebot replay run.cast.zst --watch --frame 900    why did it turn there?
  mazebot replay run.cast.zst --set dead_band=0.3    which decisions would that change?
  mazebot replay run.cast.zst --against new.cast     what changed?
  mazebot replay run.cast.zst --verify               would the bot send the same keys today?")]
#[command(mut_arg("params", |it| it.help(TRIES_PARAMS)))]
pub struct Args {
    /// An asciicast, ttyrec, raw dump, `script` typescript, pcap or pcapng, plain, gzip or zstd;
    /// `-` is stdin
    file: PathBuf,
    /// Print one JSON object instead of the flag
    #[arg(long)]
    json: bool,
    /// Give the summary, `--html`, `--png`, `--save-map` and `--watch` as of this frame, counted
    /// from 1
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
    #[command(flatten)]
    params: ParamsArgs,

    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    show: ShowArgs,
    /// Write a row a frame: the time, the key and its reason, the pose, and the alignment
    #[arg(long, value_name = "FILE", help_heading = "Showing")]
    csv: Option<PathBuf>,
    /// Save the pixel buffer of `--frame`, or of the last frame, as a picture
    #[arg(long, value_name = "FILE", help_heading = "Showing")]
    frame_png: Option<PathBuf>,
    /// Save the frames as a cast that `asciinema play` shows properly
    #[arg(long, value_name = "FILE", help_heading = "Showing")]
    cast: Option<PathBuf>,
    #[command(flatten)]
    maps: MapOutputArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        self.show.check_terminal("--watch")?;
        if self.file == Path::new("-") && self.against.as_ref() == Some(&self.file) {
            return Err(BadInput("only one of the two runs can come from stdin".to_owned()).into());
        }
        let file = RecordingFile::new(&self.file, self.show.watch)?;
        let recording = file.open()?;
        let is_for_mazes = self.show.watch
            || self.params.are_given()
            || self.frame.is_some()
            || self.against.is_some()
            || self.maps.atlas.is_some()
            || !self.places().outputs.is_empty();
        match recording.header.as_ref().map_or(GameKind::Maze, |header| header.game) {
            GameKind::Maze => maze::replay(&self, &file, recording),
            GameKind::Reaper if is_for_mazes => Err(self.bad_file(NO_FRAMES).into()),
            GameKind::Reaper => reaper::replay(&self, recording),
        }
    }

    fn places(&self) -> Places<'_> {
        let inputs = self.params.file.iter().chain(&self.against).chain([&self.file]);
        let places = self.show.add_to(self.force.places(inputs.map(AsRef::as_ref)), &self.maps);
        places
            .with_outputs(Kind::Table, self.csv.as_deref())
            .with_outputs(Kind::FramePicture, self.frame_png.as_deref())
            .with_outputs(Kind::Cast, self.cast.as_deref())
    }

    fn name_the_game(&self, game: u64, games: u64) {
        if games > 1 {
            let how = if self.game.is_some() { "" } else { "; --game N chooses another" };
            console::remark(&format!("The file holds {games} games. This is game {game}{how}."));
        }
    }

    fn bad_file(&self, cause: impl Display) -> BadInput {
        BadInput::in_file(&self.file, cause)
    }
}

/// A recording that can be opened as often as a viewer who seeks backwards needs.
struct RecordingFile<'a> {
    path: &'a Path,
    /// What came through a pipe, which can itself be read only once.
    copy: Option<Arc<[u8]>>,
}

impl<'a> RecordingFile<'a> {
    fn new(path: &'a Path, will_reopen: bool) -> Result<Self, BadInput> {
        if !will_reopen || (path != "-" && path.is_file()) {
            return Ok(Self { path, copy: None });
        }
        let (mut pipe, mut copy) = (files::open(path)?.take((MOST_MIB_KEPT << 20) + 1), Vec::new());
        pipe.read_to_end(&mut copy).map_err(|error| BadInput::in_file(path, error))?;
        Ok(Self { path, copy: Some(files::within_limit(copy, path, MOST_MIB_KEPT)?.into()) })
    }

    fn open(&self) -> Result<Recording, BadInput> {
        let opened = match &self.copy {
            Some(copy) => Recording::open(Cursor::new(copy.clone())),
            None => Recording::open(files::open(self.path)?),
        };
        opened.map_err(|fault| no_recording(self.path, fault))
    }
}

/// Says what was `found` in place of a recording, and what would do.
fn no_recording(path: &Path, found: impl Display) -> BadInput {
    BadInput::in_file(path, format!("{found}\n{ACCEPTED}"))
}

fn warn(path: &Path, warnings: &[String]) {
    for warning in warnings {
        console::remark(&format!("warning: {}: {warning}", path.display()));
    }
}
