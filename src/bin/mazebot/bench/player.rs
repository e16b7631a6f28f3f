//! The flags that name a bot, on the command line or within `--against`.

use std::io;
use std::path::PathBuf;

use clap::Parser;
use rayon::prelude::*;
use serde_json::to_value;

use super::mazes::Mazes;
use super::recordings::Recordings;
use crate::atlas::AtlasFolder;
use crate::flags::bot::BotArgs;
use mazebot::eval::{Harness, Run};
use mazebot::maze::atlas::Atlas;
use mazebot::maze::bot::{Bot, Settings};
use mazebot::recording::{GameKind, Header};
use mazebot::transport::Timeouts;

#[derive(Clone, clap::Args)]
pub struct PlayerArgs {
    /// Go by the mazes in this folder, which is only read
    #[arg(long, value_name = "DIR", conflicts_with = "exec")]
    atlas: Option<PathBuf>,
    /// Measure this shell command, run once a maze; `{addr}`, `{port}` and `{seed}` name its game
    #[arg(long, value_name = "COMMAND", value_parser = command, conflicts_with = "BotArgs")]
    pub exec: Option<String>,
    #[command(flatten)]
    pub bot: BotArgs,
}

pub enum Player {
    Ours(Settings, Atlas),
    Command(String),
}

impl PlayerArgs {
    /// Parses the value of `--against`.
    pub fn from_flags(flags: &str) -> Result<Self, String> {
        #[derive(Parser)]
        #[command(no_binary_name = true, disable_help_flag = true)]
        struct Flags {
            #[command(flatten)]
            player: PlayerArgs,
        }
        let words = shlex::split(flags).ok_or("a quote is left open")?;
        Flags::try_parse_from(words).map(|flags| flags.player).map_err(|error| {
            let message = error.to_string();
            let lines = message.lines().take_while(|line| !line.is_empty()).map(str::trim);
            let cause = Vec::from_iter(lines).join(" ").replacen("error: ", "", 1);
            format!(
                "{cause}; expected a bot's flags, like '--classic' or \"--exec './bot {{addr}}'\""
            )
        })
    }

    /// The player, and its name in the table. The files that it is made from are added to `inputs`.
    pub fn player(&self, inputs: &mut Vec<PathBuf>) -> anyhow::Result<(&'static str, Player)> {
        if let Some(command) = &self.exec {
            return Ok(("exec", Player::Command(command.clone())));
        }
        let settings = self.bot.settings(0)?;
        let name = match self.atlas {
            _ if self.bot.classic => "classic",
            Some(_) => "atlas",
            None if settings == Settings::default() => "default",
            None => "custom",
        };
        let folder = self.atlas.as_deref().map(AtlasFolder::read).transpose()?;
        inputs.extend(folder.iter().flat_map(AtlasFolder::entry_paths).map(PathBuf::from));
        inputs.extend(self.bot.params.clone());
        let atlas = folder.map(|folder| folder.atlas().clone()).unwrap_or_default();
        Ok((name, Player::Ours(settings, atlas)))
    }
}

impl Player {
    /// Plays all `mazes`, on all cores.
    pub fn play(
        &self,
        harness: &Harness,
        mazes: &Mazes,
        timeouts: Timeouts,
        recordings: Option<&Recordings>,
    ) -> io::Result<Vec<Run>> {
        let play = |&seed: &u64| {
            let tape = |header| recordings.map(|recordings| recordings.tape(seed, &header));
            match self {
                Self::Ours(settings, atlas) => {
                    let settings = Settings { seed, ..*settings };
                    let mut header = Header::new(GameKind::Maze, Some(seed), to_value(settings)?);
                    header.built_in = mazes.noted(seed);
                    Ok(harness.play_one(seed, Bot::new(settings).with_atlas(atlas), tape(header)))
                }
                Self::Command(command) => {
                    let header = Header::of_game(Some(seed), mazes.noted(seed));
                    harness.play_command(seed, command, timeouts, tape(header))
                }
            }
        };
        mazes.seeds().par_iter().map(play).collect()
    }
}

fn command(text: &str) -> Result<String, &'static str> {
    let names_its_game = text.contains("{addr}") || text.contains("{port}");
    names_its_game
        .then(|| text.to_owned())
        .ok_or("the command needs {addr} or {port} to find its game")
}
