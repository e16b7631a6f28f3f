//! Replays a run of "Lost in Maze".

use serde::{Deserialize, Serialize};

use super::file::{RecordingFile, check_for_frames};
use super::rival::{Rival, RivalFile};
use super::{Args, warn};
use crate::atlas::AtlasFolder;
use crate::export::{Exports, RunEnd};
use crate::flags::bot::read_params;
use crate::flags::server::block_on;
use crate::status::{BadInput, Ending, Status};
use crate::streams;
use mazebot::analysis::{Comparison, FileSummary, Run, Summary};
use mazebot::maze::bot::Settings;
use mazebot::recording::replay::{Choice, Replay, Verification};
use mazebot::recording::{Fault, Header, Recording};
use mazebot::view::terminal::{Leaving, Timeline, watch_recording};
use mazebot::view::{Overlays, Scene};

#[derive(Serialize)]
struct Findings<'a> {
    #[serde(flatten)]
    run: &'a FileSummary,
    #[serde(flatten)]
    verification: Option<Verification>,
    #[serde(flatten)]
    comparison: Option<&'a Comparison>,
}

/// What has been kept of going through one game.
struct Pass<'a> {
    exports: Exports<'a>,
    rival: Option<Rival<'a>>,
    as_of_the_frame: Option<(Summary, Option<Comparison>)>,
}

pub fn replay(args: &Args, file: &RecordingFile, recording: Recording) -> Ending {
    let against = args.against.as_deref().map(|path| RivalFile::open(args, path)).transpose()?;
    let atlas = args.maps.atlas()?;
    let choice = Replay::new(recording).choose(args.game, |replay| {
        // A game that cannot be verified is no fault, unless it turns out to be the chosen one.
        match verify(args, replay) {
            Ok(()) => Pass::through(replay, args, against.as_ref(), atlas.as_ref()).map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    });
    let name_the_file = |error: anyhow::Error| match error.downcast::<Fault>() {
        Ok(refusal) => args.bad_file(refusal).into(),
        Err(other) => other,
    };
    let Choice { game, games } = choice.map_err(name_the_file)?;
    let (replay, pass) = game.ok_or_else(|| args.no_such_game(games))?;
    let Pass { exports, rival, as_of_the_frame } = pass?;
    check_for_frames(&args.file, &replay)?;
    args.name_the_game(replay.game(), games);
    if let (Some(frame), None) = (args.frame, &as_of_the_frame) {
        let last = replay.mapper.counters().frames;
        return Err(BadInput(format!("there is no frame {frame}: the last is {last}")).into());
    }
    warn(&args.file, replay.warnings());
    rival.iter().for_each(Rival::warn);
    let (summary, comparison) =
        as_of_the_frame.unwrap_or_else(|| conclude(args, &replay, rival.as_ref()));
    let findings = Findings {
        run: &FileSummary::new(summary, &replay, games),
        verification: replay.verification(),
        comparison: comparison.as_ref(),
    };

    let leaving = args.show.watch.then(|| watch(file, &replay, args.frame)).transpose();
    let printed = findings.print(args, replay.mapper.flag());
    let saved = exports.save(&RunEnd {
        run: &replay.mapper,
        summary: &findings.run.summary,
        names: [&args.file]
            .into_iter()
            .chain(&args.against)
            .map(|it| it.display().to_string())
            .collect(),
        warnings: replay.warnings(),
        rival: rival.as_ref().map(Rival::mapper).zip(findings.comparison),
    });
    let was_interrupted = leaving? == Some(Leaving::Interrupted);
    printed?;
    if let Some(difference) = findings.verification.and_then(|checked| checked.difference) {
        anyhow::bail!("{difference}");
    }
    Ok(if was_interrupted && saved == Status::Done { Status::Interrupted } else { saved })
}

impl<'a> Pass<'a> {
    fn through(
        replay: &mut Replay,
        args: &'a Args,
        against: Option<&'a RivalFile>,
        atlas: Option<&'a AtlasFolder>,
    ) -> anyhow::Result<Self> {
        let requests = args.requests(Overlays::recorded_in(replay.header()));
        let mut exports = Exports::open(requests, atlas, args.places())?;
        let (mut rival, mut as_of_the_frame) = (against.map(RivalFile::begin).transpose()?, None);
        while let Some(frame) = replay.next().transpose()? {
            exports.offer(&replay.mapper, replay.clock.now());
            if let Some(rival) = rival.as_mut().filter(|_| as_of_the_frame.is_none()) {
                rival.follow(Some(&frame), &mut exports)?;
            }
            if args.frame == Some(frame.number) {
                as_of_the_frame = Some(conclude(args, replay, rival.as_ref()));
                exports.choose(&replay.mapper);
            }
        }
        if let Some(rival) = rival.as_mut().filter(|_| args.frame.is_none()) {
            while rival.follow(None, &mut exports)? {}
        }
        Ok(Self { exports, rival, as_of_the_frame })
    }
}

fn conclude(args: &Args, replay: &Replay, rival: Option<&Rival>) -> (Summary, Option<Comparison>) {
    let summary = Summary::of(&Run::of(replay, Some(args.source())));
    (summary, rival.map(|rival| rival.comparison(replay.mapper(), args.frame)))
}

impl Findings<'_> {
    /// Without JSON, the result on stdout is the comparison, or else the run's `flag`.
    fn print(&self, args: &Args, flag: Option<&str>) -> anyhow::Result<()> {
        let table = self.comparison.zip(args.against.as_ref()).map(|(comparison, against)| {
            let names = [&args.file, against].map(|path| path.display().to_string());
            comparison.table(&self.run.summary, names)
        });
        if table.is_none() {
            streams::remark(&self.run.to_string());
        }
        if let Some(Verification { verified: true, keys_matched, .. }) = self.verification {
            streams::remark(&format!("Verified: the bot sends the same {keys_matched} keys."));
        }
        streams::print_flag_or_json(table.as_deref().or(flag), self, args.json)
    }
}

/// Has the recorded bot follow `replay`, if the flags ask for that.
fn verify(args: &Args, replay: &mut Replay) -> Result<(), BadInput> {
    if args.verify || args.params.is_some() || !args.set.is_empty() {
        let recorded = recorded_settings(replay.header());
        let bot = recorded.map_err(|why| args.bad_file(format!("cannot verify: {why}")))?;
        replay.verify(Settings {
            params: read_params(args.params.as_deref(), &args.set, bot.params)?,
            ..bot
        });
    }
    Ok(())
}

fn recorded_settings(header: Option<&Header>) -> Result<Settings, String> {
    let header = header.ok_or("it was not made by `mazebot run --record`")?;
    if header.settings.is_null() {
        return Err("its player was a person or another program".to_owned());
    }
    Settings::deserialize(&header.settings).map_err(|error| {
        format!("its settings, from release {}, do not fit this bot: {error}", header.release)
    })
}

fn watch(file: &RecordingFile, run: &Replay, paused_at: Option<u64>) -> anyhow::Result<Leaving> {
    let overlays = Overlays::recorded_in(run.header());
    let Some(last) = Scene::of(&run.mapper, overlays) else { return Ok(Leaving::Quit) };
    let rewind = || Replay::new(file.open()?).skip_to_game(run.game());
    block_on(watch_recording(Timeline::new(run, last, rewind)?, paused_at))?
}
