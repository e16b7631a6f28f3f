//! Replays a run of "Lost in Maze".

use std::path::Path;

use serde::Deserialize;

use super::figures::RunFigures;
use super::file::RecordingFile;
use super::rival::Rival;
use super::summary::RunSummary;
use super::{Args, no_recording, warn};
use crate::cli::common::bot::read_params;
use crate::cli::common::server::block_on;
use crate::cli::common::status::{BadInput, Ending, Status};
use crate::cli::export::{Exports, RunEnd};
use crate::maze::bot::Settings;
use crate::recording::replay::Replay;
use crate::recording::{Format, Header, Recording};
use crate::view::terminal::{Leaving, Timeline, watch_recording};
use crate::view::{Overlays, Scene};

pub fn replay(args: &Args, file: &RecordingFile, recording: Recording) -> Ending {
    let (format, header) = (recording.format.clone(), recording.header.clone());
    let verifies = args.verify || args.params.is_some();
    let settings = verifies.then(|| settings_to_verify(args, header.as_ref())).transpose()?;
    let mut rival =
        args.against.as_deref().map(|path| Rival::open([&args.file, path])).transpose()?;

    let mut replay = Replay::new(recording).verifying(settings);
    let atlas = args.maps.atlas()?;
    let overlays = Overlays::recorded_in(header.as_ref());
    let mut exports = Exports::open(args.requests(overlays), atlas.as_ref(), args.places())?;
    let mut as_of_the_frame = None;
    while let Some(frame) = replay.next().transpose().map_err(|refusal| args.bad_file(refusal))? {
        exports.offer(&replay.mapper, replay.clock.now);
        if let Some(rival) = rival.as_mut().filter(|_| as_of_the_frame.is_none()) {
            rival.follow(Some(&frame))?;
        }
        if args.frame == Some(frame.number) {
            as_of_the_frame = Some(RunFigures::of(&replay));
            exports.choose(&replay.mapper);
        }
    }
    check_for_frames(&args.file, &format, &replay)?;
    if let (Some(frame), None) = (args.frame, &as_of_the_frame) {
        let last = replay.mapper.counters().frames;
        return Err(BadInput(format!("there is no frame {frame}: the last is {last}")).into());
    }

    warn(&args.file, replay.warnings());
    let figures = as_of_the_frame.unwrap_or_else(|| RunFigures::of(&replay));
    let mut summary = RunSummary::new(figures, &replay, &format, header.as_ref());
    if let Some(rival) = &mut rival {
        while args.frame.is_none() && rival.follow(None)? {}
        summary.comparison = Some(rival.comparison()?);
    }
    let leaving = args.show.watch.then(|| watch(file, &replay, overlays, args.frame)).transpose();
    let printed = summary.print(replay.mapper.flag(), args.json);
    let saved =
        exports.save(&RunEnd { run: &replay.mapper, rival: rival.as_ref().map(Rival::mapper) });
    let was_interrupted = leaving? == Some(Leaving::Interrupted);
    printed.and(summary.verdict())?;
    Ok(if was_interrupted && saved == Status::Done { Status::Interrupted } else { saved })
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

/// Refuses a file that has been gone through and had no frame, with what it held instead.
pub fn check_for_frames(path: &Path, format: &Format, replay: &Replay) -> Result<(), BadInput> {
    if replay.mapper.frame().is_some() {
        return Ok(());
    }
    let screen = replay.mapper.screen().text();
    if screen.contains("[ GPS ]") && screen.contains("end:") && !screen.contains(['▄', '▀', '█'])
    {
        let cause = "the GPS box has lost its block characters, so the capture was saved in another \
                     code page than UTF-8; save the raw bytes, or convert it with `iconv`";
        return Err(BadInput::in_file(path, cause));
    }
    let found = match format {
        Format::Dump { looks_like } => looks_like.clone(),
        Format::Asciicast { .. } => format!("an {format}"),
        _ => format!("a {format}"),
    };
    let faults = String::from_iter(replay.warnings().iter().take(3).map(|w| format!("\n  {w}")));
    Err(no_recording(path, format!("found {found}, but no frame of the maze game{faults}")))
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
