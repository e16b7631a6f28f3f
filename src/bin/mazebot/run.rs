//! `mazebot run` and `mazebot play`: a game of "Lost in Maze", by the bot alone or beside a person.

use std::{panic, thread};

use clap::Arg;
use serde_json::{Value, json};

use crate::console::{Ending, Status};
use crate::export::{Exports, Shot};
use crate::flags::bot::BotArgs;
use crate::flags::maze::MazeArgs;
use crate::flags::outputs::{MapOutputArgs, ShowArgs};
use crate::observer::MazeObserver;
use crate::original::OriginalArgs;
use crate::session::{Played, SessionArgs, quote_end};
use mazebot::maze::{Bot, ScreenSize, Settings};
use mazebot::recording::{Counts, GameKind, Header, Record, Replay, Tape};
use mazebot::summary::{Source, Summary};
use mazebot::transport::Target;
use mazebot::view::terminal::Leaving;

/// The flags that `-h` lists, each in words that fit one line of 80 columns.
const COMMON_FLAGS: [(&str, &str); 8] = [
    ("watch", "Watch in the terminal"),
    ("html", "Save the run as a page for the browser"),
    ("png", "Save the explored map as a picture"),
    ("gif", "Save the run as an animation"),
    ("record", "Record the run, for `mazebot replay`"),
    ("seed", "Choose the built-in maze [default: a random one]"),
    ("classic", "Play as the write-up's bot did"),
    ("json", "Print one JSON object instead of the flag"),
];
/// The GPS box, and a little of the camera above it.
const LINES_QUOTED: usize = 16;
/// For a person to look at. The bot's own size saves bytes, and hides most of the camera.
const SCENIC_SIZE: ScreenSize = ScreenSize { width: 80, height: 32 };

/// Play "Lost in Maze" and print the flag
#[derive(clap::Args)]
#[command(mut_args = shorten_help)]
#[command(help_template = "{about}

Examples:
  mazebot run --watch           watch it escape a built-in maze
  mazebot run --html run.html   go through the run in a browser
  mazebot run --original DIR    play the original program
  mazebot run 127.0.0.1:1225    play against a server

{usage-heading} {usage}

{all-args}")]
pub struct Args {
    /// Print one JSON object instead of the flag
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    show: ShowArgs,
}

/// Drive through the maze yourself, with the map and an autopilot
#[derive(clap::Args)]
#[command(after_help = "Keys:
  w a s d, or the arrows, drive. Space hands over to the bot and takes control back. q quits.

Examples:
  mazebot play --rooms 10                          a small built-in maze
  mazebot play 127.0.0.1:1225 --record mine.cast   against a server, recorded")]
// A person takes longer than the bot.
#[command(mut_arg("timeout", |timeout| timeout.default_value("86400")))]
pub struct PlayArgs {
    #[command(flatten)]
    game: GameArgs,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("server").args(["target", "exec", "original"])))]
struct GameArgs {
    #[command(flatten)]
    session: SessionArgs,
    #[command(flatten)]
    original: OriginalArgs,
    #[command(flatten)]
    bot: BotArgs,
    #[command(flatten)]
    maze: MazeArgs,
    #[command(flatten)]
    maps: MapOutputArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        self.show.check_terminal("--watch")?;
        self.game.execute(&self.show, false, self.json)
    }
}

impl PlayArgs {
    pub fn execute(self) -> Ending {
        let show = ShowArgs { watch: true, ..ShowArgs::default() };
        show.check_terminal("play")?;
        self.game.execute(&show, true, false)
    }
}

impl GameArgs {
    fn execute(&self, show: &ShowArgs, by_hand: bool, as_json: bool) -> Ending {
        let original = self.original.prepare(&self.maze)?;
        let (target, seed) = match &original {
            Some((_, command)) => (Target::Original(command.clone()), self.maze.seed.unwrap_or(0)),
            None => self.maze.target(self.session.target()?)?,
        };
        let mut settings = self.bot.over(Settings { seed, ..Settings::default() })?;
        self.bot.warn_of_idle_params(&settings);
        if (show.watch || show.gif.is_some()) && !self.bot.classic && self.bot.size.is_none() {
            settings.size = SCENIC_SIZE;
        }
        let inputs = self.bot.params.file.iter().chain(&self.maze.map).map(AsRef::as_ref);
        let atlas = self.maps.read_atlas()?;
        let places = show.add_to(self.session.places(inputs), &self.maps);
        let mut exports = Exports::open(places, atlas.as_ref())?;
        // No settings can reproduce a person's keys.
        let stated = if by_hand { Value::Null } else { serde_json::to_value(settings)? };
        let mut header = Header::new(GameKind::Maze, Some(seed), stated);
        header.in_process = matches!(target, Target::BuiltIn(_));
        header.built_in = header.in_process.then(|| self.maze.noted());
        header.atlas = atlas.is_some();
        let mut bot = Bot::new(settings);
        if header.in_process {
            // A busy machine must not pass for a slow link, or a seed would not repeat its keys.
            bot.fix_price(mazebot::maze::pilot::USUAL_PRICE);
        }
        if let Some(folder) = &atlas {
            bot = bot.with_atlas(&folder.atlas);
        }
        if by_hand {
            bot.set_autopilot(false);
        }
        if show.watch {
            bot.keep_decisions(settings);
        }
        let mut observer = MazeObserver::new(show.watch, by_hand);
        let source = Source { path: self.session.record.as_deref(), ..Source::default() };
        let shot =
            Shot { source, frame: None, is_for_a_page: show.html.is_some(), is_compared: false };
        // The run is replayed as it goes, on a thread of its own so that the bot need not wait.
        let mut tape = Tape::default();
        let mut replay = Replay::new(tape.follow(header.clone()));
        let (played, snapshot) = thread::scope(|scope| {
            let replaying = scope.spawn(|| exports.follow(&mut replay, shot));
            let played = self.session.play(target, &header, &mut bot, &mut observer, tape)?;
            let snapshot = replaying.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?;
            anyhow::Ok((played, snapshot))
        })?;
        drop(original);

        let record = &replay.record;
        let recognised = atlas.as_ref().and_then(|atlas| atlas.recognise(&record.mapper));
        let figures = json!({
            "position": record.mapper.trail().head(),
            "keys": record.counts.keys,
            "round_trips": record.counts.round_trips,
            "cells_walked": record.mapper.trail().cells_walked,
            "recoveries": record.recoveries().unwrap_or(0),
            "recognised": recognised,
        });
        let ending = conclude(played, record, &snapshot.run.summary, as_json.then_some(figures));
        let saved = exports.save(record, &snapshot, None);
        let has_quit = observer.leaving == Some(Leaving::Quit);
        ending.map(|status| if has_quit || saved != Status::Done { saved } else { status })
    }
}

/// Prints how the game ended, with the figures of its `record`.
fn conclude(mut played: Played, record: &Record, summary: &Summary, json: Option<Value>) -> Ending {
    let Counts { keys, round_trips, bytes_received } = record.counts;
    let (position, cells_walked) = (record.mapper.trail().head(), summary.figures.cells_walked);

    played.link.elapsed = record.time().unwrap_or(played.link.elapsed);

    let header = record.header.as_ref().expect("a live run has a header");
    let mut sentence = format!(
        "{} after {keys} keys, {round_trips} round trips and {cells_walked} cells \
         ({:.1} MB, {:.2} s, seed {}).",
        if played.is_won() { "Escaped" } else { "Stopped" },
        bytes_received as f64 / 1e6,
        played.link.elapsed.as_secs_f64(),
        header.seed.unwrap_or(0)
    );
    // The built-in game has no link but for the faults that its flags give it.
    let has_a_link = !header.in_process || summary.figures.link.faults() != [0.0; 3];
    if summary.verdict.is_urgent && has_a_link {
        sentence += &format!("\n{}", summary.verdict);
    }

    let screen = quote_end("The last screen", &record.mapper.reader.screen.text(), LINES_QUOTED);
    played.conclude(json, position.and(Some(sentence)), &screen)
}

/// Leaves all but the common flags to `--help`, so that `-h` fits one screen.
fn shorten_help(flag: Arg) -> Arg {
    let Some(place) = COMMON_FLAGS.iter().position(|(name, _)| flag.get_id() == name) else {
        return flag.hide_short_help(true);
    };
    let in_full = flag.get_long_help().or(flag.get_help()).cloned().unwrap_or_default();
    flag.long_help(in_full).help(COMMON_FLAGS[place].1).help_heading(None).display_order(place)
}
