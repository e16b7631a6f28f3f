//! `mazebot tune`

mod summary;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use same_file::is_same_file;

use crate::console::{self, BadInput, Ending, Status};
use crate::files;
use crate::flags::bot::BotArgs;
use crate::flags::map_file::EndsArgs;
use crate::flags::maze::{DelayArgs, WorldArgs};
use crate::flags::within;
use crate::output::{self, ForceArgs, Kind};
use mazebot::eval::scenario::Scenario;
use mazebot::eval::tune::{Axis, Findings, Journal, Objective, Space, Study, Verdict};
use mazebot::maze::{Assignment, PilotKind, Settings};
use mazebot::text::{counted, shell_word};
use mazebot::transport::signals;
use summary::Step;

/// Small mazes have the same corners as large ones, and many more of them fit in the time. The
/// reckon pilot needs room for its long batches.
const DRUNK_ROOMS: i32 = 11;
const RECKON_ROOMS: i32 = 21;
const USUAL_ROUND_TRIP: Duration = Duration::from_millis(50);

/// How a command names a file.
type Naming = fn(&Path) -> &Path;

/// Search for a pilot's best parameters
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot tune run.cast --out tuned.toml            for the bot, the game and the link of that run
  mazebot tune --drift 0.1 --report study.html      for the classic bot at 50 ms
  mazebot tune run.cast --start tuned.toml --out tuned.toml --seed 1    refine a file in place
  mazebot tune --objective keys --fix nudge=1 --range presses_per_turn=5..7
  mazebot tune --trials 400 --journal study.jsonl   the same command again resumes it")]
#[command(mut_arg("params", |it| it.long("start").alias("params").help("Start from this TOML file")))]
#[command(mut_arg("pilot", |it| it.help("Whose parameters to search [default: the recording's, or drunk]")))]
#[command(mut_arg("explorer", |it| it.help("Where to go [default: the recording's, or the pilot's usual]")))]
#[command(mut_arg("rooms", |it| it.help("Rooms along each side [default: at most 11, or 21 for reckon]")))]
#[command(mut_arg("rtt_ms", |it| it.help("The link's round-trip time [default: the recording's, or 50]")))]
pub struct Args {
    /// Runs whose bot, game and link to tune for; flags override each part, and `-` is stdin
    #[arg(value_name = "RECORDING", num_args = 0..=100)]
    recordings: Vec<PathBuf>,
    /// Write the best parameters as a file for `--params`; only a proven gain replaces one
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write an HTML page on the search and on each parameter's effect
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Keep each finished trial in this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
    /// How many threads to use; the result is the same for any [default: one a core]
    #[arg(long, value_name = "N", value_parser = within(1..=1024_usize))]
    threads: Option<usize>,
    /// What to save
    #[arg(long, default_value = "time")]
    objective: Objective,
    /// How many candidates to try, the starting point included
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = within(1..=10_000_usize))]
    trials: usize,
    /// How many mazes the candidates share; the verdict takes twice as many others, at least 48
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = within(1..=1000_usize))]
    mazes: usize,
    /// Decides the mazes and the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Hold a parameter at one value; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    fix: Vec<Assignment>,
    /// Keep a parameter within a range; may be repeated
    #[arg(long, value_name = "NAME=LOW..HIGH", value_parser = Axis::parse)]
    range: Vec<Axis>,
    /// Play this maze file instead of generated mazes; may be repeated
    #[arg(long, value_name = "FILE", group = "map_file", conflicts_with_all = ["family", "rooms"])]
    map: Vec<PathBuf>,
    #[command(flatten)]
    ends: EndsArgs,
    #[command(flatten)]
    bot: BotArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    link: DelayArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        self.check_outputs()?;
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build_global()?;
        let study = self.study()?;
        let mut journal = self.open_journal(&study)?;
        console::remark(&format!("Tuning the {} pilot.", study.scenario.bot.pilot));

        signals::catch();
        let progress = console::progress(Some(self.trials as u64));
        let findings = study.run(&mut journal, |trials, change| {
            progress.set_message(format!("{:+.1}% so far", 100.0 * change));
            progress.set_position(trials as u64);
        });
        progress.finish_and_clear();
        if signals::is_interrupted() {
            console::remark(match self.journal {
                Some(_) => "Interrupted. The same command resumes the study.",
                None => "Interrupted. With --journal FILE, a study can be resumed.",
            });
        }
        let Some(findings) = &findings else { return Ok(Status::Interrupted) };

        // A failure of one output must not cost the others.
        let saved = self.save(findings);
        let file = saved.as_ref().ok().copied().flatten();
        let steps = |named| self.next_steps(findings, file, named);
        let printed = if self.json {
            console::print_json(&summary::json(findings, &steps(|path| path)))
        } else {
            console::print(&summary::text(findings, &steps(|path| path)))
        };
        if let Some(path) = self.report.as_ref().filter(|_| !findings.interrupted) {
            console::remark("Measuring each parameter's effect for the report.");
            let steps = steps(|path| path.file_name().map_or(path, Path::new));
            findings.report(&steps).map_or(Ok(()), |page| output::write(path, page.as_bytes()))?;
        }
        saved.and(printed)?;
        journal.failure.map_or(Ok(Status::Done), Err).context("cannot write the journal")
    }

    fn check_outputs(&self) -> Result<(), BadInput> {
        let (start, out) = (self.bot.params.file.as_ref(), self.out.as_deref());
        let is_refined = start.zip(out).is_some_and(|(a, b)| is_same_file(a, b).unwrap_or(false));
        let inputs = self.map.iter().chain(&self.recordings).chain(start.filter(|_| !is_refined));
        (self.force.places(inputs.map(PathBuf::as_path)))
            .with_outputs(if is_refined { Kind::InPlace } else { Kind::Params }, out)
            .with_outputs(Kind::Report, self.report.as_deref())
            .with_outputs(Kind::InPlace, self.journal.as_deref())
            .check()
    }

    /// The study that the flags ask for, of the recordings where they do not say.
    fn study(&self) -> Result<Study, BadInput> {
        let Self { objective, seed, trials, mazes, .. } = *self;
        let mut usual = Scenario::default();
        if self.bot.pilot != Some(PilotKind::Reckon) {
            usual.bot = Settings::classic();
        }
        usual.link.round_trip = USUAL_ROUND_TRIP;
        let recordings = files::calibrate(&self.recordings)?;
        let base = usual.like(&recordings);

        let bot = self.bot.over(base.bot)?;
        let space = Space::new(bot.pilot, &self.fix, &self.range).map_err(BadInput)?;
        let params = space.nearest(bot.params);
        if params != bot.params {
            console::remark("The starting point was moved to fit --fix and --range.");
        }
        let most_rooms = if bot.pilot == PilotKind::Drunk { DRUNK_ROOMS } else { RECKON_ROOMS };
        let rooms = base.rooms.min(most_rooms);
        let bot = Settings { params, ..bot };
        let link = self.link.over(base.link);
        let scenario = self.world.over(Scenario { bot, rooms, link, ..base });
        let maps =
            self.map.iter().map(|path| self.ends.read_map(path)).collect::<Result<_, _>>()?;
        Ok(Study { scenario, recordings, maps, objective, space, seed, trials, mazes })
    }

    fn open_journal(&self, study: &Study) -> Result<Journal, BadInput> {
        let Some(path) = &self.journal else { return Ok(Journal::default()) };
        let journal = Journal::open(path, study).map_err(|fault| BadInput::in_file(path, fault))?;
        let (own, leads) = journal.trials();
        if own + leads > 0 {
            let own = counted(own as u64, "trial");
            console::remark(&format!("Resuming with {own}, and {leads} older ones to try again."));
        }
        Ok(journal)
    }

    /// Writes `--out`, and returns it. What a file holds gives way only to a proven gain.
    fn save(&self, findings: &Findings) -> anyhow::Result<Option<&Path>> {
        let Some(path) = self.out.as_deref() else { return Ok(None) };
        let is_taken = path.metadata().is_ok_and(|file| file.len() > 0);
        if is_taken && findings.verdict() != Verdict::Better && !self.force.force {
            let path = path.display();
            console::remark(&format!("No gain is proven, so {path} is left as it was."));
            return Ok(None);
        }
        output::write(path, summary::params_file(findings).as_bytes()).map(|()| Some(path))
    }

    /// The commands that use a gain and check it. `file` holds it, and each file is `named` so.
    fn next_steps(&self, findings: &Findings, file: Option<&Path>, named: Naming) -> Vec<Step> {
        if findings.verdict() == Verdict::NoBetter {
            return Vec::new();
        }
        let word = |path: &Path| shell_word(&named(path).to_string_lossy());
        let file = file.map(word);
        let bot = summary::bot_flags(findings, None, file.as_deref());
        // `--like` takes one recording, and plays mazes of its full size.
        let like = findings.study.recordings.get(..1).unwrap_or_default();
        let base = Scenario::default().like(like);
        let rooms = self.world.generator.rooms.unwrap_or(base.rooms);
        let recorded = like.first().and_then(|it| it.bot).filter(|_| !self.bot.classic);

        let mut check: String = self.map.iter().map(|map| format!(" {}", word(map))).collect();
        check += &self.ends.flags();
        check.extend(self.recordings.first().map(|path| format!(" --like {}", word(path))));
        check += &summary::game_flags(&Scenario { rooms, ..findings.study.scenario }, &base);
        check += &summary::bot_flags(findings, recorded, file.as_deref());
        vec![
            ("Use it, with your server's HOST:PORT", format!("mazebot run{bot}")),
            ("Check it on other mazes", format!("mazebot bench{check}")),
        ]
    }
}
