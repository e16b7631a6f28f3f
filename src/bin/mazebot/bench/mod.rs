//! `mazebot bench`

mod mazes;
mod player;
mod recordings;
mod table;

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use crate::flags::delays::DelayArgs;
use crate::flags::server::seconds;
use crate::output::{self, ForceArgs};
use crate::status::{BadInput, Ending, Status};
use crate::streams;
use mazebot::eval::Harness;
use mazebot::eval::bench::{Comparison, Problem, Results};
use mazebot::maze::atlas::Atlas;
use mazebot::maze::bot::Settings;
use mazebot::transport::Timeouts;
use mazes::{Mazes, MazesArgs};
use player::{Player, PlayerArgs};
use recordings::Recordings;

/// Play many mazes on all cores, and print one table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot bench                          the default bot on 100 generated mazes
  mazebot bench --original DIR           and on each layout of the original program
  mazebot bench --classic --mazes 20     the write-up's bot beside the default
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
    /// The baseline, as a bot's flags in one word [default: the default bot]
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    #[arg(value_parser = PlayerArgs::from_flags)]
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
        let (timeouts, mut inputs) = (self.timeouts()?, Vec::new());
        let (players, mazes) = (self.players(&mut inputs)?, self.mazes.open()?);
        let inputs = inputs.iter().chain(mazes.files()).map(PathBuf::as_path);
        self.force.places(inputs).with_outputs(output::Kind::Table, self.csv.as_deref()).check()?;
        let problems = mazes.problems();
        let entries = self.play(&mazes, &problems, &players, timeouts)?;
        // A failure of either must not cost the other.
        let printed = self.print(&mazes, &entries);
        if let Some(path) = &self.csv {
            output::write(path, &table::csv(&entries[0])?)?;
        }
        if let Some(failure) =
            entries.iter().flat_map(|it| &it.runs).find_map(|run| run.recording.clone()?.err())
        {
            anyhow::bail!("{failure}");
        }
        let counts_alone = entries[0].bot == "custom" || self.against.is_some();
        let judged = if counts_alone { &entries[..1] } else { &entries };
        printed.map(|()| {
            if judged.iter().flat_map(|it| &it.runs).all(|run| run.won) {
                Status::Done
            } else {
                Status::Failed
            }
        })
    }

    fn player_args(&self) -> impl Iterator<Item = &PlayerArgs> {
        [&self.player].into_iter().chain(&self.against)
    }

    /// The chosen bot and then its baseline, if it has one, each with its name.
    fn players(&self, inputs: &mut Vec<PathBuf>) -> anyhow::Result<Vec<(&'static str, Player)>> {
        let chosen = self.player.player(inputs)?;
        let default = || ("default", Player::Ours(Settings::default(), Atlas::default()));
        let baseline = match &self.against {
            Some(against) => Some(("baseline", against.player(inputs)?.1)),
            None => (chosen.0 != "default").then(default),
        };
        Ok([chosen].into_iter().chain(baseline).collect())
    }

    fn timeouts(&self) -> Result<Timeouts, BadInput> {
        let has_a_command = self.player_args().any(|player| player.exec.is_some());
        if self.timeout.or(self.idle_timeout).is_some() && !has_a_command {
            return Err(BadInput("--timeout and --idle-timeout apply only to --exec".to_owned()));
        }
        if self.link.delays().pause_every.is_some() && has_a_command {
            let why = "--pause-every needs the simulated clock, and --exec runs on the real one";
            return Err(BadInput(why.to_owned()));
        }
        Ok(Timeouts {
            whole: self.timeout.unwrap_or(Duration::from_secs(1200)),
            idle: self.idle_timeout.unwrap_or(Duration::from_secs(30)),
        })
    }

    fn play<'a>(
        &self,
        mazes: &Mazes,
        problems: &'a [Problem],
        players: &[(&'static str, Player)],
        timeouts: Timeouts,
    ) -> anyhow::Result<Vec<Results<'a>>> {
        let folders =
            self.record.iter().flat_map(|folder| [folder.clone(), folder.join("baseline")]);
        let claim = |folder: PathBuf| Recordings::claim(&folder, mazes.seeds(), &self.force);
        let recordings: Vec<_> =
            folders.take(players.len()).map(claim).collect::<Result<_, _>>()?;
        let progress = streams::progress(Some((problems.len() * players.len()) as u64));
        let new_game = |seed| {
            progress.inc(1);
            mazes.game(seed)
        };
        let harness = Harness::of_mazes(new_game).with_delays(self.link.delays());
        let entry = |(index, (name, player)): (usize, &(&'static str, Player))| {
            let reports = player.play(&harness, mazes, timeouts, recordings.get(index))?;
            Ok(Results { bot: name, problems, runs: reports })
        };
        let entries = players.iter().enumerate().map(entry).collect();
        progress.finish_and_clear();
        entries
    }

    fn print(&self, mazes: &Mazes, entries: &[Results]) -> anyhow::Result<()> {
        for (entry, _) in entries.iter().zip(self.player_args()).filter(|it| it.1.exec.is_some()) {
            table::complaints(entry).iter().for_each(|complaint| streams::remark(complaint));
        }
        let (chosen, baseline) = (&entries[0], entries.get(1));
        if self.json {
            let mut json = chosen.to_json();
            json["seed"] = self.mazes.seed.into();
            if let Some(baseline) = baseline {
                json[if self.against.is_some() { "against" } else { "default" }] =
                    baseline.to_json();
                json["comparison"] = json!(Comparison::of(&chosen.runs, &baseline.runs));
            }
            return streams::print_json(&json);
        }
        let mut paragraphs = vec![mazes.title(), table::figures(entries)];
        paragraphs.extend(baseline.map(|baseline| table::comparison(chosen, baseline)));
        paragraphs.extend(entries.iter().flat_map(table::losses));
        streams::print(&paragraphs.join("\n\n"))
    }
}
