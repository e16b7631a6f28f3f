//! A study's result as a table, as JSON and as a parameter file, and the commands that follow it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::flags::map_file::EndsArgs;
use crate::streams;
use crate::table::{aligned, row};
use mazebot::eval::scenario::{Calibration, Scenario, TurnCounts, joint_link, joint_motion};
use mazebot::eval::tune::{Findings, Objective, Study, Verdict};
use mazebot::maze::pilot::ParamSpec;
use mazebot::{PilotKind, Settings};

pub struct Summary<'a> {
    pub study: &'a Study,
    pub findings: &'a Findings,
    pub recordings: &'a [Calibration],
}

impl Summary<'_> {
    pub fn print(&self, commands: &[(&str, String)], as_json: bool) -> anyhow::Result<()> {
        if as_json {
            return streams::print_json(&self.json(commands));
        }
        let Findings { start, best, words: [headline, evidence], advice, .. } = self.findings;
        let scores = [start, best];
        let mut rows = vec![row("", ["start", "best"])];
        for spec in ParamSpec::of(best.share.pilot) {
            rows.push(row(spec.name, scores.map(|it| spec.text(&it.share.params))));
        }
        rows.push(row("mazes won", scores.map(|it| format!("{}/{}", it.won, it.runs))));
        rows.push(row("mean keys", scores.map(|it| format!("{:.1}", it.mean_keys))));
        rows.push(row("mean round trips", scores.map(|it| format!("{:.1}", it.mean_round_trips))));
        if self.study.objective == Objective::Time {
            rows.push(row("mean seconds", scores.map(|it| format!("{:.2}", it.mean_cost))));
        }
        let mut text = format!("{}\n\n{headline}.\n{evidence}", aligned(&rows));
        text.extend(advice.map(|advice| format!("\n{advice}")));
        text.extend(commands.iter().map(|(purpose, command)| format!("\n{purpose}:\n  {command}")));
        streams::print(&text)
    }

    pub fn params_file(&self) -> String {
        let Findings { best, words: [headline, evidence], trials, .. } = self.findings;
        let lines = self.study.in_words().join("\n# ");
        // What the start had set for the other pilot must not get lost.
        let changes = best.share.params.changes_from(&preset(&self.study.scenario.bot).1.params);
        let is_one_share = changes.iter().all(|change| change.spec.pilot == best.share.pilot);
        let values = if is_one_share { best.share.to_toml() } else { best.share.params.to_toml() };
        format!(
            "# Written by `mazebot tune` after {trials} trials.\n# {lines}\n# {headline}.\n# {evidence}\n{values}"
        )
    }

    fn json(&self, commands: &[(&str, String)]) -> Value {
        let Study { scenario: Scenario { bot, link, .. }, objective, seed, .. } = self.study;
        // Widening an `f32` would turn 0.1 into 0.10000000149.
        let short = |number: f32| number.to_string().parse::<f64>().ok();
        let server = joint_motion(self.recordings).map(|motion| {
            json!({
                "step": short(motion.stride.step),
                "turn": short(motion.stride.turn),
                "drift": short(motion.drift),
                "lost_keys": short(motion.lost_keys),
                "dropped_keys": short(motion.dropped_keys),
                "repeated_keys": short(motion.repeated_keys),
                "rtt_ms": joint_link(self.recordings).map(|link| link.round_trip_ms()),
            })
        });
        let [start, best] = [&self.findings.start, &self.findings.best]
            .map(|score| TurnCounts::of(&score.share.params, self.recordings));
        let aligns = bot.pilot == PilotKind::Drunk && start.is_some();
        let mut json = json!(self.findings);
        json["pilot"] = json!(bot.pilot);
        json["explorer"] = json!(bot.explorer);
        json["objective"] = json!(objective);
        json["rtt_ms"] = json!(link.round_trip_ms());
        json["mbits"] = json!(link.mbits);
        json["pause_every"] = json!(link.pause_every);
        json["pause_secs"] = json!(link.pause_every.map(|_| link.pause.as_secs_f64()));
        json["seed"] = json!(seed);
        json["server"] = json!(server);
        json["alignment"] = json!(aligns.then(|| json!({ "start": start, "best": best })));
        json["commands"] = commands.iter().map(|(_, command)| command.as_str()).collect();
        json
    }
}

/// What the commands after a study name, beyond the study itself.
pub struct NextSteps<'a> {
    pub recording: Option<&'a Path>,
    pub maps: &'a [PathBuf],
    pub ends: &'a EndsArgs,
    /// The file that holds the result.
    pub params: Option<&'a Path>,
    /// As the user asked. Otherwise the check plays mazes of the full size.
    pub rooms: Option<i32>,
}

impl NextSteps<'_> {
    /// How to use the result and how to check it, if it is a gain. Each file is `named` so.
    pub fn commands(
        &self,
        summary: &Summary,
        named: fn(&Path) -> &Path,
    ) -> Vec<(&'static str, String)> {
        let Summary { study, findings, recordings } = summary;
        if findings.verdict == Verdict::NoBetter {
            return Vec::new();
        }
        let word = |path| mazebot::text::shell_word(&named(path).to_string_lossy());
        // The flags that lead from `base` to the study's bot, with the result as its parameters.
        let bot_over = |base: Settings| {
            let changes = findings.best.share.params.changes_from(&base.params);
            let set = || changes.iter().map(|change| format!(" --set {change}")).collect();
            let params = self.params.map_or_else(set, |file| format!(" --params {}", word(file)));
            beyond(bot_flags(&study.scenario.bot), bot_flags(&base)) + &params
        };
        let (preset_flags, preset) = preset(&study.scenario.bot);
        let bot = preset_flags + &bot_over(preset);

        let base = Scenario::of(Settings::default()).like(&recordings[..recordings.len().min(1)]);
        let wanted = Scenario { rooms: self.rooms.unwrap_or(base.rooms), ..study.scenario };
        let mut check: String = self.maps.iter().map(|map| format!(" {}", word(map))).collect();
        check += &self.ends.flags();
        check.extend(self.recording.map(|file| format!(" --like {}", word(file))));
        check += &beyond(game_flags(&wanted), game_flags(&base));
        check += &recordings.first().and_then(|it| it.bot).map_or(bot.clone(), bot_over);
        vec![
            ("Use it, with your server's HOST:PORT", format!("mazebot run{bot}")),
            ("Check it on other mazes", format!("mazebot bench{check}")),
        ]
    }
}

/// The named bot that is nearest to `bot`, and its flags.
fn preset(bot: &Settings) -> (String, Settings) {
    let classic = Settings::classic();
    let is_classic = (bot.pilot, bot.explorer) == (classic.pilot, classic.explorer);
    let (flag, preset) =
        if is_classic { (" --classic", classic) } else { ("", Settings::default()) };
    (flag.to_owned(), preset)
}

/// Those of `flags` that are not implied already.
fn beyond(flags: Vec<String>, implied: Vec<String>) -> String {
    flags.into_iter().filter(|flag| !implied.contains(flag)).collect()
}

fn bot_flags(Settings { pilot, explorer, size, camera_only, .. }: &Settings) -> Vec<String> {
    let camera = if *camera_only { " --camera-only" } else { "" };
    vec![
        format!(" --pilot {pilot}"),
        format!(" --explorer {explorer}"),
        format!("{camera} --size {size}"),
    ]
}

fn game_flags(
    Scenario { family, rooms, motion, jam_gps_after, link, .. }: &Scenario,
) -> Vec<String> {
    let mut flags = vec![
        format!(" --family {}", family.name()),
        format!(" --rooms {rooms}"),
        format!(" --step {}", motion.stride.step),
        format!(" --turn {}", motion.stride.turn),
        format!(" --drift {}", motion.drift),
        format!(" --lose-keys {}", motion.lost_keys),
        format!(" --drop-keys {}", motion.dropped_keys),
        format!(" --repeat-keys {}", motion.repeated_keys),
        format!(" --rtt-ms {}", link.round_trip_ms()),
    ];
    let pause = link.pause.as_secs_f64();
    flags.extend(jam_gps_after.map(|frames| format!(" --jam-gps-after {frames}")));
    flags.extend(link.mbits.map(|mbits| format!(" --mbits {mbits}")));
    flags
        .extend(link.pause_every.map(|keys| format!(" --pause-every {keys} --pause-secs {pause}")));
    flags
}
