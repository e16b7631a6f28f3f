//! `mazebot play`

use crate::flags::show::ShowArgs;
use crate::maze_run::MazeRunArgs;
use crate::status::Ending;

/// Drive through the maze yourself, with the map and an autopilot
#[derive(clap::Args)]
#[command(after_help = "Keys:
  w a s d, or the arrows, drive. Space hands over to the bot and takes control back. q quits.

Examples:
  mazebot play --rooms 10                          a small built-in maze
  mazebot play 127.0.0.1:1225 --record mine.cast   against a server, recorded")]
// A person takes longer than the bot.
#[command(mut_arg("timeout", |timeout| timeout.default_value("86400")))]
pub struct Args {
    #[command(flatten)]
    run: MazeRunArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        self.run.execute(&ShowArgs::watching(), true, false)
    }
}
