//! `mazebot run`

use clap::Arg;

use crate::flags::show::ShowArgs;
use crate::maze_run::MazeRunArgs;
use crate::status::Ending;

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
    run: MazeRunArgs,
    #[command(flatten)]
    show: ShowArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        self.run.execute(&self.show, false, self.json)
    }
}

/// Leaves all but the common flags to `--help`, so that `-h` fits one screen.
fn shorten_help(flag: Arg) -> Arg {
    let Some(place) = COMMON_FLAGS.iter().position(|(name, _)| flag.get_id() == name) else {
        return flag.hide_short_help(true);
    };
    let in_full = flag.get_long_help().or(flag.get_help()).cloned().unwrap_or_default();
    flag.long_help(in_full).help(COMMON_FLAGS[place].1).help_heading(None).display_order(place)
}
