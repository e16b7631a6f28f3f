//! `mazebot bench`

mod mazes;
mod player;
mod results;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde_json::json;

use crate::console::{self, BadInput, Ending, Status};
use crate::files;
use crate::flags::maze::DelayArgs;
use crate::flags::seconds;
use crate::output::{self, ForceArgs, Kind};
use crate::session::block_on;
use mazebot::eval::Comparison;
use mazebot::eval::scenario::Scenario;
use mazebot::recording::{GameKind, Header, Tape};
use mazebot::transport::{Timeouts, signals};
use mazebot::{Bot, Harness, Run, Settings};
use mazes::{Mazes, MazesArgs};
use player::{Player, PlayerArgs};
use results::{Results, comparison, figures};

/// Play many mazes on all cores, and print one table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot bench                          the default bot on 100 generated mazes
  mazebot bench --original DIR           and on each layout of the original program
  mazebot bench --like run.cast --params tuned.toml    do these parameters help that run's bot?
  mazebot bench --drift 0.1 maps/*.map   your own maps, with drunk moves
  mazebot bench --exec './bot {addr}'    a bot of your own beside the default
  mazebot bench --exec './new {addr}' --against \"--exec './old {addr}'\"")]
pub struct Args {
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
    /// Write a row a maze to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Keep a recording of each maze in this folder, and the baseline's in its `baseline`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Take the game, the link and the bot from this run; other flags override each part
    #[arg(long, value_name = "RECORDING")]
    like: Option<PathBuf>,
    /// The baseline, as a bot's flags in one word [default: the same bot without its parameters, or
    /// else the default bot]
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = PlayerArgs::from_flags)]
    against: Option<PlayerArgs>,
    /// A command loses a maze that has taken this long [default: 1200]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// A command loses a maze when it has been silent this long [default: 30]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    idle_timeout: Option<Duration>,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten, next_help_heading = "Mazes")]
    mazes: MazesArgs,
    #[command(flatten)]
    link: DelayArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        let base = Scenario::default().like(&files::calibrate(self.like.as_slice())?);
        let link = self.link.over(base.link);
        let players = self.players(base.bot)?;
        let has_a_command = players.iter().any(|player| player.exec.is_some());
        if self.timeout.or(self.idle_timeout).is_some() && !has_a_command {
            bail!(BadInput("--timeout and --idle-timeout apply only to --exec".into()));
        } else if link.pause_every.is_some() && has_a_command {
            let why = "a link's pauses need the simulated clock, and --exec runs on the real one";
            bail!(BadInput(why.into()));
        }
        let mazes = self.mazes.over(base)?;
        self.check_outputs(&players, &mazes)?;

        let fewest_keys = &mazes.fewest_keys();
        let progress = console::progress(Some((mazes.seeds.len() * players.len()) as u64));
        let harness = Harness::of_mazes(|seed| mazes.game(seed)).with_delays(link);
        let mut results = Vec::new();
        for player in &players {
            let seeds = mazes.seeds.par_iter().filter(|_| !signals::is_interrupted());
            let runs = seeds.map(|&seed| self.play(player, &harness, &mazes, seed));
            let runs = runs.inspect(|_| progress.inc(1)).collect::<Result<_, _>>()?;
            results.push(Results { bot: player.name, mazes: &mazes, fewest_keys, runs });
        }
        progress.finish_and_clear();
        if signals::is_interrupted() {
            return Ok(Status::Interrupted);
        }
        self.deliver(&results)
    }

    /// The chosen bot and then its baseline, unless that would be the same.
    fn players(&self, base: Settings) -> Result<Vec<Player>> {
        let chosen = self.player.over(base, self.record.clone())?;
        let folder = self.record.as_ref().map(|folder| folder.join("baseline"));
        let flags = self.against.clone().unwrap_or(self.player.baseline());
        let mut baseline = flags.over(base, folder)?;
        let is_asked_for = self.against.is_some() || self.player.bot.params.are_given();
        if !is_asked_for && (chosen.name, chosen.settings) == (baseline.name, baseline.settings) {
            return Ok(vec![chosen]);
        }
        if self.against.is_some() || baseline.name != "default" {
            baseline.name = "baseline";
        }
        Ok(vec![chosen, baseline])
    }

    fn check_outputs(&self, players: &[Player], mazes: &Mazes) -> Result<(), BadInput> {
        let inputs = players.iter().flat_map(|it| &it.inputs).chain(&mazes.files).chain(&self.like);
        let places = || self.force.places(inputs.clone().map(PathBuf::as_path));
        places().with_outputs(Kind::Table, self.csv.as_deref()).check()?;
        // One at a time, since a check of them together would hold every file open.
        let recordings = |&seed: &u64| players.iter().filter_map(move |it| it.recording(seed));
        for path in mazes.seeds.iter().flat_map(recordings).filter(|path| path.exists()) {
            places().with_outputs(Kind::Recording, [path.as_path()]).check()?;
        }
        players.iter().flat_map(|it| &it.folder).try_for_each(|it| output::make_folder(it))
    }

    fn play(&self, player: &Player, harness: &Harness, mazes: &Mazes, seed: u64) -> Result<Run> {
        let tape = |header| {
            let Some(path) = player.recording(seed) else { return Tape::default() };
            let file = output::begin_recording(&path, self.force.force);
            Tape::default().to_file(&path, file, &header)
        };
        if let Some(command) = &player.exec {
            let whole = self.timeout.unwrap_or(Duration::from_secs(1200));
            let idle = self.idle_timeout.unwrap_or(Duration::from_secs(30));
            let timeouts = Timeouts { whole, idle };
            let tape = tape(Header::of_game(Some(seed), mazes.noted(seed)));
            return Ok(block_on(harness.play_command(seed, command, timeouts, tape))??);
        }
        let settings = Settings { seed, ..player.settings };
        let mut header = Header::new(GameKind::Maze, Some(seed), serde_json::to_value(settings)?);
        header.built_in = mazes.noted(seed);
        Ok(harness.play_one(seed, Bot::new(settings).with_atlas(&player.atlas), tape(header)))
    }

    /// A failure of one output does not cost the others.
    fn deliver(&self, results: &[Results]) -> Ending {
        let losses: Vec<_> = results.iter().flat_map(Results::losses).collect();
        for (note, said) in losses.iter().filter(|(_, said)| self.json || !said.is_empty()) {
            console::remark(&format!("{note}{said}"));
        }
        let (chosen, baseline) = (&results[0], results.get(1));
        let printed = if self.json {
            let mut json = chosen.to_json();
            json["seed"] = json!(self.mazes.seed);
            if let Some(baseline) = baseline {
                let field = if baseline.bot == "default" { "default" } else { "against" };
                json[field] = baseline.to_json();
                json["comparison"] = json!(Comparison::of(&chosen.runs, &baseline.runs));
            }
            console::print_json(&json)
        } else {
            let mut paragraphs = vec![chosen.mazes.title(), figures(results)];
            paragraphs.extend(baseline.map(|baseline| comparison(chosen, baseline)));
            paragraphs.extend(losses.into_iter().map(|(note, _)| note));
            console::print(&paragraphs.join("\n\n"))
        };
        if let Some(path) = &self.csv {
            output::write(path, &chosen.to_csv()?)?;
        }
        let mut runs = results.iter().flat_map(|player| &player.runs);
        if let Some(failure) = runs.find_map(|run| run.recording.clone()?.err()) {
            bail!(failure);
        }
        // The default bot's losses count beside another kind of bot, but not beside its own
        // variant.
        let counts =
            |it: &&Results| it.bot == chosen.bot || (it.bot == "default" && chosen.bot != "custom");
        let won_all = results.iter().filter(counts).flat_map(|it| &it.runs).all(|run| run.won);
        printed.map(|()| if won_all { Status::Done } else { Status::Failed })
    }
}
