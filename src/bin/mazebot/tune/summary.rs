//! A study's result as text, as JSON, as a parameter file and as flags.

use serde_json::{Value, json};

use crate::console::{aligned, row};
use mazebot::eval::scenario::{Scenario, joint_link, joint_motion, turn_counts};
use mazebot::eval::tune::{Findings, Objective, Study, Trial};
use mazebot::maze::ParamSpec;
use mazebot::{ExplorerKind, PilotKind, Settings};

/// What to do next: a purpose, and its command.
pub type Step = (&'static str, String);

pub fn text(findings: &Findings, steps: &[Step]) -> String {
    let both = [&findings.start, findings.best()];
    let mut rows = vec![row("", ["start", "best"])];
    for spec in ParamSpec::of(findings.study.scenario.bot.pilot) {
        rows.push(row(spec.name, both.map(|it| spec.text(&it.params))));
    }
    rows.push(row("mazes won", both.map(Trial::score).map(|(won, of)| format!("{won}/{of}"))));
    for figure in [Objective::Keys, Objective::RoundTrips, Objective::Time] {
        let means = both.map(|it| format!("{:.2}", it.mean(figure)));
        rows.push(row(&format!("mean {}", figure.unit()), means));
    }
    let mut text = format!("{}\n\n{}", aligned(&rows), verdict_in_words(findings));
    text.extend(findings.advice().map(|advice| format!("\n{advice}")));
    text.extend(steps.iter().map(|(purpose, command)| format!("\n{purpose}:\n  {command}")));
    text
}

pub fn params_file(findings: &Findings) -> String {
    let (bot, best) = (findings.study.scenario.bot, findings.best().params);
    // What the start had set for the other pilot must not get lost.
    let changes = best.changes_from(&preset(&bot).1.params);
    let is_one_share = changes.iter().all(|change| change.spec.pilot == bot.pilot);
    let values = best.to_toml(is_one_share.then_some(bot.pilot));
    let (trials, words) = (findings.trials.len(), verdict_in_words(findings).replace('\n', "\n# "));
    format!("# Written by `mazebot tune` after {trials} trials.\n# {words}\n{values}")
}

fn verdict_in_words(findings: &Findings) -> String {
    let setting = findings.study.in_words().join("\n");
    format!("{setting}\n{}.\n{}", findings.headline(), findings.evidence())
}

pub fn json(findings: &Findings, steps: &[Step]) -> Value {
    let Study { scenario: Scenario { bot, link, .. }, objective, seed, .. } = findings.study;
    let recordings = &findings.study.recordings;
    let both = [&findings.start, findings.best()];
    let [start, best] = both.map(|trial| {
        json!({
            "params": trial.params.to_json_of(bot.pilot),
            "won": trial.score().0,
            "runs": trial.score().1,
            "mean_keys": trial.mean(Objective::Keys),
            "mean_round_trips": trial.mean(Objective::RoundTrips),
            "mean_cost": trial.mean(*objective),
        })
    });
    let server = joint_motion(recordings).and_then(|motion| {
        // By way of text, since `json!` widens an `f32` and so turns 0.1 into 0.10000000149.
        let mut server: Value = serde_json::to_string(&motion).ok()?.parse().ok()?;
        server["rtt_ms"] = joint_link(recordings).map(|link| link.round_trip_ms()).into();
        Some(server)
    });
    let turns = both.map(|trial| turn_counts(&trial.params, recordings));
    let aligns = bot.pilot == PilotKind::Drunk && turns[0] != [0; 3];
    let turns = turns.map(|it| json!({ "right_way": it[0], "wrong_way": it[1], "no_turn": it[2] }));
    json!({
        "start": start,
        "best": best,
        "verdict": findings.verdict(),
        "interrupted": findings.interrupted,
        "change": findings.paired().change(),
        "interval": findings.paired().interval(),
        "advice": findings.advice(),
        "commands": steps.iter().map(|(_, command)| command).collect::<Vec<_>>(),
        "pilot": bot.pilot,
        "explorer": bot.explorer,
        "objective": objective,
        "rtt_ms": link.round_trip_ms(),
        "mbits": link.mbits,
        "pause_every": link.pause_every,
        "pause_secs": link.pause_every.map(|_| link.pause.as_secs_f64()),
        "trials": findings.trials.len(),
        "seed": seed,
        "server": server,
        "alignment": aligns.then(|| json!({ "start": turns[0], "best": turns[1] })),
    })
}

/// The flags that make the study's bot of a `recorded` one or of a preset, and give it the result:
/// by the `file` that holds it, or else value by value.
pub fn bot_flags(findings: &Findings, recorded: Option<Settings>, file: Option<&str>) -> String {
    let bot = findings.study.scenario.bot;
    let (preset, base) = recorded.map_or(preset(&bot), |recorded| ("", recorded));
    let flags = |Settings { pilot, explorer, size, camera_only, .. }| {
        let screen = format!("{} --size {size}", if camera_only { " --camera-only" } else { "" });
        vec![format!(" --pilot {pilot}"), format!(" --explorer {explorer}"), screen]
    };
    let changes = findings.best().params.changes_from(&base.params);
    let set = changes.iter().map(|change| format!(" --set {change}")).collect();
    let params = file.map_or(set, |file| format!(" --params {file}"));
    format!("{preset}{}{params}", beyond(flags(bot), flags(base)))
}

/// The flags that make the game and the link of `wanted` of those of `base`.
pub fn game_flags(wanted: &Scenario, base: &Scenario) -> String {
    let flags = |Scenario { family, rooms, motion, jam_gps_after, link, .. }: &Scenario| {
        let mut flags = vec![
            format!(" --family {family}"),
            format!(" --rooms {rooms}"),
            format!(" --step {}", motion.stride.step),
            format!(" --turn {}", motion.stride.turn),
            format!(" --drift {}", motion.drift),
            format!(" --lose-keys {}", motion.lost_keys),
            format!(" --drop-keys {}", motion.dropped_keys),
            format!(" --repeat-keys {}", motion.repeated_keys),
            format!(" --rtt-ms {}", link.round_trip_ms()),
        ];
        let pause = format!("--pause-secs {}", link.pause.as_secs_f64());
        flags.extend(jam_gps_after.map(|frames| format!(" --jam-gps-after {frames}")));
        flags.extend(link.mbits.map(|mbits| format!(" --mbits {mbits}")));
        flags.extend(link.pause_every.map(|keys| format!(" --pause-every {keys} {pause}")));
        flags
    };
    beyond(flags(wanted), flags(base))
}

/// Those of `flags` that are not implied already.
fn beyond(flags: Vec<String>, implied: Vec<String>) -> String {
    flags.into_iter().filter(|flag| !implied.contains(flag)).collect()
}

/// The named bot that is nearest to `bot`, and its flag.
fn preset(bot: &Settings) -> (&'static str, Settings) {
    match (bot.pilot, bot.explorer) {
        (PilotKind::Drunk, ExplorerKind::Tremaux) => (" --classic", Settings::classic()),
        _ => ("", Settings::default()),
    }
}
