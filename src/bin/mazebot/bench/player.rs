//! The flags that name a bot, on the command line or within `--against`.

use std::path::PathBuf;

use clap::{Args, FromArgMatches};

use crate::atlas::AtlasFolder;
use crate::flags::bot::BotArgs;
use mazebot::maze::{Atlas, Settings};

#[derive(Clone, Default, clap::Args)]
pub struct PlayerArgs {
    /// Go by the mazes in this folder, which is only read
    #[arg(long, value_name = "DIR", conflicts_with = "exec")]
    atlas: Option<PathBuf>,
    /// Measure this shell command, run once a maze; `{addr}`, `{port}` and `{seed}` name its game
    #[arg(long, value_name = "COMMAND", value_parser = command, conflicts_with = "BotArgs")]
    exec: Option<String>,
    #[command(flatten)]
    pub bot: BotArgs,
}

pub struct Player {
    /// Its name in the table.
    pub name: &'static str,
    pub settings: Settings,
    pub atlas: Atlas,
    /// A command that plays in place of our bot.
    pub exec: Option<String>,
    /// The files that it is made from.
    pub inputs: Vec<PathBuf>,
    /// Where its recordings go.
    pub folder: Option<PathBuf>,
}

impl Player {
    pub fn recording(&self, seed: u64) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("seed-{seed}.cast.zst")))
    }
}

impl PlayerArgs {
    /// Parses the value of `--against`.
    pub fn from_flags(flags: &str) -> Result<Self, String> {
        let words = split(flags, cfg!(windows)).ok_or("a quote is left open")?;
        let parser = clap::Command::new("").no_binary_name(true).disable_help_flag(true);
        let matches = Self::augment_args(parser).try_get_matches_from(words);
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            let message = error.to_string();
            let lines = message.lines().take_while(|line| !line.is_empty()).map(str::trim);
            let cause = lines.collect::<Vec<_>>().join(" ").replacen("error: ", "", 1);
            format!(
                "{cause}; expected a bot's flags, like '--classic' or \"--exec './bot {{addr}}'\""
            )
        })
    }

    /// The flags of its baseline: the same without any parameters, or else none.
    pub fn baseline(&self) -> Self {
        let bot = BotArgs { params: Default::default(), ..self.bot.clone() };
        if self.bot.params.are_given() { Self { bot, ..self.clone() } } else { Self::default() }
    }

    /// The player that these flags make of `base`.
    pub fn over(&self, base: Settings, folder: Option<PathBuf>) -> anyhow::Result<Player> {
        let settings = self.bot.over(base)?;
        let name = match self.atlas {
            _ if self.exec.is_some() => "exec",
            _ if self.bot.classic || settings == Settings::classic() => "classic",
            Some(_) => "atlas",
            None if settings == Settings::default() => "default",
            None => "custom",
        };
        let stored = self.atlas.as_deref().map(AtlasFolder::read).transpose()?;
        let (atlas, mut inputs) = stored.map(|it| (it.atlas, it.entry_paths)).unwrap_or_default();
        inputs.extend(self.bot.params.file.clone());
        Ok(Player { name, settings, atlas, exec: self.exec.clone(), inputs, folder })
    }
}

/// Splits `flags` as a shell does. On Windows a backslash is part of a path, and escapes nothing.
fn split(flags: &str, is_windows: bool) -> Option<Vec<String>> {
    // No argument can hold a NUL, so it can stand in for one.
    let words = shlex::split(&flags.replace('\\', if is_windows { "\0" } else { "\\" }))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

fn command(text: &str) -> Result<String, &'static str> {
    let names_its_game = text.contains("{addr}") || text.contains("{port}");
    let refusal = "the command needs {addr} or {port} to find its game";
    if names_its_game { Ok(text.to_owned()) } else { Err(refusal) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_however_it_is_quoted() {
        let flags = r#"C:\a\old.toml "\\host\my dir\" 'b\c'"#;
        assert_eq!(split(flags, true).unwrap(), [r"C:\a\old.toml", r"\\host\my dir\", r"b\c"]);
        assert_eq!(split(r"a\ b 'c\d'", false).unwrap(), ["a b", r"c\d"]);
    }
}
