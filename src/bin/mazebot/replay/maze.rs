//! Replays a run of "Lost in Maze".

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Args, RecordingFile, no_recording, warn};
use crate::console::{self, BadInput, Ending, Status};
use crate::export::{Exports, Shot, Snapshot};
use crate::session::block_on;
use mazebot::maze::{Params, Settings};
use mazebot::recording::{Fault, Format, Record, Recording, Replay, Verification};
use mazebot::summary::{Comparison, Source, Summary};
use mazebot::text::counted;
use mazebot::transport::signals;
use mazebot::view::WhatIf;
use mazebot::view::terminal::{Leaving, watch_recording};

#[derive(Serialize)]
struct Findings<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    /// `None` unless mazebot played.
    decisions: Option<Value>,
    #[serde(flatten)]
    verification: Option<Verification>,
    #[serde(flatten)]
    comparison: Option<&'a Comparison<'a>>,
}

pub fn replay(args: &Args, file: &RecordingFile, recording: Recording) -> Ending {
    let atlas = args.maps.read_atlas()?;
    let source =
        Source { path: Some(&args.file), game: args.game, is_in_an_atlas: atlas.is_some() };
    let shot = Shot {
        source,
        frame: args.frame,
        is_for_a_page: args.show.html.is_some(),
        is_compared: args.against.is_some(),
    };
    let choice = Replay::new(recording).choose(args.game, |replay| {
        // A game that does not suit the flags is no fault, unless it turns out to be the chosen
        // one.
        let tried = prepare(args, replay);
        let mut exports = Exports::open(args.places(), atlas.as_ref())?;
        anyhow::Ok((tried, exports.follow(replay, shot)?, exports))
    });
    let name_the_file = |error: anyhow::Error| match error.downcast::<Fault>() {
        Ok(refusal) => args.bad_file(refusal).into(),
        Err(other) => other,
    };
    let (replay, (tried, mut own, exports), games) = choice.map_err(name_the_file)?;
    let (record, tried) = (&replay.record, tried?);
    check_for_frames(&args.file, record)?;
    args.name_the_game(record.game, games);
    own.run.summary.games = games;
    let last = own.run.summary.figures.frames;
    if let Some(frame) = args.frame.filter(|&frame| frame > last) {
        return Err(BadInput(format!("there is no frame {frame}: the last is {last}")).into());
    }
    warn(&args.file, &record.warnings);
    let rival = args.against.as_deref().map(|path| rival(path, shot)).transpose()?;
    let comparison = rival.as_ref().map(|rival| own.compare(rival));
    let rewind = || {
        let recording = file.open().map_err(|error| Fault::Refused(error.to_string()))?;
        Replay::new(recording).skip_to_game(record.game)
    };
    let watch = || block_on(watch_recording(record, &rewind, args.frame, tried))?;
    let watched = args.show.watch.then(watch).transpose();
    signals::release();
    // A person may have changed the parameters in the view.
    own.run.tried = if let Ok(Some((_, params))) = watched { params } else { tried };
    // There `--frame` is only where to begin, so they have seen what changes in the whole run.
    let what_if = WhatIf::of(&record.decisions, own.run.tried, (!args.show.watch).then_some(last));
    let is_trying = own.run.tried.is_some();
    let findings = Findings {
        summary: &own.run.summary,
        decisions: what_if.as_ref().map(|what_if| count_decisions(what_if, is_trying)),
        verification: replay.verification(),
        comparison: comparison.as_ref(),
    };
    let advice = match what_if {
        Some(what_if) if is_trying => Some(changes_in_words(&what_if, source)),
        Some(what_if) if record.decisions.is_drunk() => {
            Some(drunk_advice(&what_if, source, findings.summary))
        }
        _ => None,
    };
    let printed = findings.print(args, record, advice);
    let saved = exports.save(record, &own, rival.as_ref());
    let was_interrupted = matches!(watched?, Some((Leaving::Interrupted, _)));
    printed?;
    if let Some(difference) = findings.verification.and_then(|checked| checked.difference) {
        anyhow::bail!("{difference}");
    }
    Ok(if was_interrupted && saved == Status::Done { Status::Interrupted } else { saved })
}

/// Has the recorded bot follow `replay` if the flags ask for that, and returns the parameters that
/// they ask to try.
fn prepare(args: &Args, replay: &mut Replay) -> Result<Option<Params>, BadInput> {
    if !args.verify && !args.params.are_given() {
        return Ok(None);
    }
    let attempt = if args.verify { "verify" } else { "try parameters" };
    let bot = recorded_settings(&replay.record);
    let bot = bot.map_err(|why| args.bad_file(format!("cannot {attempt}: {why}")))?;
    let params = args.params.over(bot.params)?;
    if args.verify {
        replay.verify(Settings { params, ..bot });
    }
    Ok(args.params.are_given().then_some(params))
}

fn recorded_settings(record: &Record) -> Result<Settings, String> {
    let header = record.header.as_ref().ok_or("it was not made by `mazebot run --record`")?;
    if header.settings.is_null() {
        return Err("its player was a person or another program".to_owned());
    }
    Settings::deserialize(&header.settings).map_err(|error| {
        format!("its settings, from release {}, do not fit this bot: {error}", header.release)
    })
}

/// The second run: the game that `replay` would choose in the file at `path`.
fn rival(path: &Path, shot: Shot) -> Result<Snapshot, BadInput> {
    let shot = Shot { source: Source { path: Some(path), ..Source::default() }, ..shot };
    let first = Replay::new(RecordingFile::new(path, false)?.open()?);
    let choice = first.choose(None, |replay| Exports::default().follow(replay, shot));
    let (replay, mut rival, games) = choice.map_err(|fault| BadInput::in_file(path, fault))?;
    check_for_frames(path, &replay.record)?;
    if games > 1 {
        let (name, game) = (path.display(), replay.record.game);
        console::remark(&format!("{name} holds {games} games. The second run is game {game}."));
    }
    warn(path, replay.warnings());
    rival.run.summary.games = games;
    Ok(rival)
}

/// Refuses a file that has been gone through and had no frame, with what it held instead.
fn check_for_frames(path: &Path, record: &Record) -> Result<(), BadInput> {
    if record.mapper.frame().is_some() {
        return Ok(());
    }
    let screen = record.mapper.reader.screen.text();
    let has_a_box = screen.contains("[ GPS ]") && screen.contains("end:");
    if has_a_box && !screen.contains(['▄', '▀', '█']) {
        let cause = "the GPS box has lost its block characters, so the capture was saved in another \
                     code page than UTF-8; save the raw bytes, or convert it with `iconv`";
        return Err(BadInput::in_file(path, cause));
    }
    let found = match &record.format {
        Format::Dump { looks_like } => looks_like.clone(),
        format @ Format::Asciicast { .. } => format!("an {format}"),
        format => format!("a {format}"),
    };
    let faults: String = record.warnings.iter().take(3).map(|it| format!("\n  {it}")).collect();
    Err(no_recording(path, format!("found {found}, but no frame of the maze game{faults}")))
}

impl Findings<'_> {
    /// Without JSON, the result on stdout is the comparison, or else the whole run's reward.
    fn print(&self, args: &Args, record: &Record, advice: Option<String>) -> anyhow::Result<()> {
        let table = self.comparison.zip(args.against.as_ref()).map(|(comparison, against)| {
            let names = [Path::new(""), &args.file, against].map(|path| path.display().to_string());
            let pairs = self.summary.rows().into_iter().zip(comparison.against.rows());
            let cell = |figure: Option<String>| figure.unwrap_or("-".into());
            let rows = pairs.map(|((label, a), (_, b))| vec![label.into(), cell(a), cell(b)]);
            let rows: Vec<Vec<String>> = [names.to_vec()].into_iter().chain(rows).collect();
            format!("{}\n\n{}", console::aligned(&rows), comparison.finding())
        });
        if table.is_none() {
            console::remark(&self.summary.to_string());
        }
        advice.iter().for_each(|words| console::remark(words.trim_end()));
        if let Some(Verification { verified: true, keys_matched, .. }) = self.verification {
            console::remark(&format!("Verified: the bot sends the same {keys_matched} keys."));
        }
        let reward = record.reward();
        let result = table.as_deref().or(reward.flag()).or(reward.text());
        if args.json { console::print_json(self) } else { result.map_or(Ok(()), console::print) }
    }
}

fn count_decisions(what_if: &WhatIf, is_trying: bool) -> Value {
    let WhatIf { decisions, changed, .. } = what_if;
    let mut counts = json!({ "total": decisions.len() });
    if is_trying {
        counts["changed"] = json!(changed.len());
        counts["first_changed"] = json!(changed.first());
    }
    counts
}

/// What the parameters that are tried would change.
fn changes_in_words(what_if: &WhatIf, source: Source) -> String {
    let Some(tried) = what_if.tried else { return "Those are the run's own parameters.".into() };
    let changes = tried.changes_from(&what_if.recorded);
    let flags = changes.iter().map(|it| format!("--set {it}")).collect::<Vec<_>>().join(" ");
    let misses = what_if.decisions.iter().filter(|it| it.arrived == Some(false));
    let missed = misses.filter(|it| it.is_changed_by(&tried)).count();
    let detail = what_if.changed.first().map_or(String::new(), |frame| {
        format!(", the first at frame {frame}; {missed} of those had led to a miss")
    });
    format!(
        "With {flags}, {} of {} would change{detail}.\nThat is about the recorded frames only.{}",
        what_if.changed.len(),
        counted(what_if.decisions.len() as u64, "alignment decision"),
        step("`bench` tells what the whole run would cost", source.bench(&flags))
    )
}

/// Where a drunk pilot's user goes on, but for the command that the `summary` has given.
fn drunk_advice(what_if: &WhatIf, source: Source, summary: &Summary) -> String {
    let total = counted(what_if.decisions.len() as u64, "alignment decision");
    let see = step("See them, and try other values", source.replay("--watch"));
    let tune = source.tune().filter(|it| summary.verdict.command.as_ref() != Some(it));
    let tune = step("Or search for better ones", tune);
    format!("The drunk pilot made {total}.{see}{}", tune.trim_start())
}

fn step(what: &str, command: Option<String>) -> String {
    command.map_or(String::new(), |command| format!(" {what}:\n  {command}\n"))
}
