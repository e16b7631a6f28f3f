//! A run of "Lost in Maze", by the bot alone or beside a person: all that `run` and `play` share.

use serde::Serialize;
use serde_json::Value;

use crate::export::{Exports, RunEnd};
use crate::flags::bot::BotArgs;
use crate::flags::map_outputs::MapOutputArgs;
use crate::flags::maze::MazeArgs;
use crate::flags::original::OriginalArgs;
use crate::flags::record::RecordArgs;
use crate::flags::server::{ServerArgs, TimeoutArgs};
use crate::flags::show::{self, ShowArgs};
use crate::observer::MazeObserver;
use crate::session::{GameResult, Session, quote_end};
use crate::status::{Ending, Status};
use mazebot::analysis::{Player, Run, Source, Summary};
use mazebot::maze::bot::{Bot, Outcome, Report};
use mazebot::recording::{GameKind, Header};
use mazebot::transport::{LinkReport, Target};
use mazebot::view::Overlays;
use mazebot::view::terminal::Leaving;

/// The GPS box, and a little of the camera above it.
const LINES_QUOTED: usize = 16;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("server").args(["target", "exec", "original"])))]
pub struct MazeRunArgs {
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    original: OriginalArgs,
    #[command(flatten)]
    timeouts: TimeoutArgs,
    #[command(flatten)]
    record: RecordArgs,
    #[command(flatten)]
    bot: BotArgs,
    #[command(flatten)]
    maze: MazeArgs,
    #[command(flatten)]
    maps: MapOutputArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// The name of the atlas's entry for this maze.
    recognised: Option<&'a str>,
}

impl MazeRunArgs {
    pub fn execute(&self, show: &ShowArgs, by_hand: bool, as_json: bool) -> Ending {
        let original = self.original.prepare(&self.maze)?;
        let (target, seed) = match &original {
            Some((_, command)) => (Target::Original(command.clone()), self.maze.seed.unwrap_or(0)),
            None => self.maze.target(self.server.target()?)?,
        };
        let mut settings = self.bot.settings(seed)?;
        self.bot.warn_of_idle_params(&settings);
        if show.shows_the_camera() {
            settings.size = show::scenic_size(&self.bot, settings);
        }
        show.check_terminal(if by_hand { "play" } else { "--watch" })?;
        let inputs = self.bot.params.iter().chain(&self.maze.map).map(AsRef::as_ref);
        let atlas = self.maps.atlas()?;
        let overlays = Overlays::of(&settings);
        let requests = self.maps.requests().chain(show.requests(overlays));
        let exports = Exports::open(requests, atlas.as_ref(), self.record.places(inputs))?;
        // No settings can reproduce a person's keys.
        let stated = if by_hand { Value::Null } else { serde_json::to_value(settings)? };
        let mut header = Header::new(GameKind::Maze, Some(seed), stated);
        let is_built_in = matches!(target, Target::BuiltIn(_));
        header.built_in = is_built_in.then(|| self.maze.noted());
        let terminal = (settings.size.width, settings.size.height);
        let recorder = self.record.start(header, terminal)?;

        let mut bot = Bot::new(settings);
        if let Some(folder) = &atlas {
            bot = bot.with_atlas(folder.atlas());
        }
        if by_hand {
            bot.controller.stand_by();
        }
        let mut observer = MazeObserver::new(exports, overlays, show.watch, by_hand);
        let session =
            Session::play(target, self.timeouts.limits(), recorder, &mut bot, &mut observer)?;
        drop(original);

        let mut report = bot.report().clone();
        if observer.met_the_reaper {
            report.reason =
                Some("this is a MazeReaper server: `mazebot reaper run` plays it".into());
        }
        report.reason = report.reason.or(session.link.trouble.clone());
        let recognised = atlas.as_ref().and_then(|atlas| atlas.recognise(&bot.mapper));
        let analysed = Summary::of(&Run {
            mapper: &bot.mapper,
            clock: &observer.clock,
            player: if by_hand { Player::Guest } else { Player::Mazebot(settings) },
            outcome: report.outcome,
            reason: report.reason.as_deref(),
            has_ended: true,
            file: self.record.path().map(|path| Source { path, game: None }),
        });
        // The built-in game has no link but for the faults that its flags give it.
        let has_a_link = !is_built_in || analysed.link.faults() != [0.0; 3];
        let verdict = analysed
            .on_a_costly_link()
            .filter(|_| has_a_link)
            .map_or(String::new(), |it| format!("\n{it}"));
        let result = GameResult {
            report: Json { report: &report, recognised },
            seed: Some(seed),
            outcome: report.outcome.unwrap_or(Outcome::Closed).to_string(),
            is_won: report.outcome == Some(Outcome::Won),
            flag: report.flag.as_deref(),
            summary: report.position.map(|_| summary(&report, &session.link, seed) + &verdict),
            reason: report.reason.as_deref(),
            details: quote_end("The last screen", &bot.screen_text(), LINES_QUOTED),
        };
        let ending = session.conclude(result, as_json);
        let name = self.record.path().map_or("a live run".into(), |it| it.display().to_string());
        let saved = observer.exports.save(&RunEnd {
            run: &bot.mapper,
            summary: &analysed,
            names: vec![name],
            warnings: &[],
            rival: None,
        });
        let has_quit = observer.leaving == Some(Leaving::Quit);
        ending.map(|status| if has_quit || saved != Status::Done { saved } else { status })
    }
}

fn summary(report: &Report, link: &LinkReport, seed: u64) -> String {
    let Report { keys, round_trips, cells_walked, .. } = report;
    let ending = if report.outcome == Some(Outcome::Won) { "Escaped" } else { "Stopped" };
    let (megabytes, seconds) = (link.bytes_received as f64 / 1e6, link.elapsed.as_secs_f64());
    format!(
        "{ending} after {keys} keys, {round_trips} round trips and {cells_walked} cells \
         ({megabytes:.1} MB, {seconds:.2} s, seed {seed})."
    )
}
