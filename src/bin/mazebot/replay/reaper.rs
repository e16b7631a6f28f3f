//! Replays a game of MazeReaper.

use super::Args;
use crate::status::{Ending, Status};
use crate::streams;
use mazebot::analysis::audit::AuditSummary;
use mazebot::recording::Recording;

pub fn replay(args: &Args, recording: Recording) -> Ending {
    let (summary, games) = AuditSummary::of(recording, args.game, args.verify)
        .map_err(|fault| args.bad_file(fault))?;
    let summary = summary.ok_or_else(|| args.no_such_game(games))?;
    args.name_the_game(summary.game(), games);
    super::warn(&args.file, summary.warnings());
    streams::remark(&summary.to_string());
    streams::print_flag_or_json(summary.flag_or_reward(), &summary, args.json)?;
    summary.failure().map_or(Ok(Status::Done), |failure| Err(anyhow::anyhow!("{failure}")))
}
