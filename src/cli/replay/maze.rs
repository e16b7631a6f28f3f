//! Replays a run of "Lost in Maze".

use serde::{Deserialize, Serialize};

use super::file::{RecordingFile, check_for_frames};
use super::rival::Rival;
use super::{Args, warn};
use crate::analysis::{Comparison, FileSummary, Run, Summary};
use crate::cli::common::bot::read_params;
use crate::cli::common::server::block_on;
use crate::cli::common::status::{BadInput, Ending, Status};
use crate::cli::common::streams;
use crate::cli::export::{Exports, RunEnd};
use crate::maze::bot::Settings;
use crate::recording::replay::{Replay, Verification};
use crate::recording::{Header, Recording};
use crate::view::terminal::{Leaving, Timeline, watch_recording};
use crate::view::{Overlays, Scene};

#[derive(Serialize)]
struct Findings<'a> {
    #[serde(flatten)]
    run: &'a FileSummary,
    #[serde(flatten)]
    verification: Option<Verification>,
    #[serde(flatten)]
    comparison: Option<&'a Comparison>,
}

pub fn replay(args: &Args, file: &RecordingFile, recording: Recording) -> Ending {
    let verifies = args.verify || args.params.is_some();
    let header = recording.header.as_ref();
    let settings = verifies.then(|| settings_to_verify(args, header)).transpose()?;
    let overlays = Overlays::recorded_in(header);
    let mut rival = args.against.as_deref().map(|path| Rival::open(args, path)).transpose()?;

    let mut replay = Replay::new(recording).verifying(settings);
    let atlas = args.maps.atlas()?;
    let mut exports = Exports::open(args.requests(overlays), atlas.as_ref(), args.places())?;
    let conclude = |replay: &Replay, rival: Option<&Rival>| {
        let summary = Summary::of(&Run::of(replay, Some(args.source())));
        (summary, rival.map(|rival| rival.comparison(replay.mapper(), args.frame)))
    };
    let mut as_of_the_frame = None;
    while let Some(frame) = replay.next().transpose().map_err(|refusal| args.bad_file(refusal))? {
        exports.offer(&replay.mapper, replay.clock.now());
        if let Some(rival) = rival.as_mut().filter(|_| as_of_the_frame.is_none()) {
            rival.follow(Some(&frame), &mut exports)?;
        }
        if args.frame == Some(frame.number) {
            as_of_the_frame = Some(conclude(&replay, rival.as_ref()));
            exports.choose(&replay.mapper);
        }
    }
    check_for_frames(&args.file, &replay)?;
    if let (Some(frame), None) = (args.frame, &as_of_the_frame) {
        let last = replay.mapper.counters().frames;
        return Err(BadInput(format!("there is no frame {frame}: the last is {last}")).into());
    }
    warn(&args.file, replay.warnings());
    if let Some(rival) = &mut rival {
        while args.frame.is_none() && rival.follow(None, &mut exports)? {}
        rival.check()?;
    }
    let (summary, comparison) =
        as_of_the_frame.unwrap_or_else(|| conclude(&replay, rival.as_ref()));
    let findings = Findings {
        run: &FileSummary::new(summary, &replay),
        verification: replay.verification(),
        comparison: comparison.as_ref(),
    };

    let leaving = args.show.watch.then(|| watch(file, &replay, overlays, args.frame)).transpose();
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

fn settings_to_verify(args: &Args, header: Option<&Header>) -> Result<Settings, BadInput> {
    let settings =
        recorded_settings(header).map_err(|why| args.bad_file(format!("cannot verify: {why}")))?;
    Ok(Settings { params: read_params(args.params.as_deref(), settings.params)?, ..settings })
}

fn recorded_settings(header: Option<&Header>) -> Result<Settings, String> {
    let header = header.ok_or("it was not made by `mazebot run --record`")?;
    if header.settings.is_null() {
        return Err("it was played by hand".to_owned());
    }
    Settings::deserialize(&header.settings).map_err(|error| {
        format!("its settings, from release {}, do not fit this bot: {error}", header.release)
    })
}

fn watch(
    file: &RecordingFile,
    run: &Replay,
    overlays: Overlays,
    paused_at: Option<u64>,
) -> anyhow::Result<Leaving> {
    let Some(last) = Scene::of(&run.mapper, overlays) else { return Ok(Leaving::Quit) };
    let rewind = || Ok(Replay::new(file.open()?));
    block_on(watch_recording(Timeline::new(run, last, rewind)?, paused_at))?
}
