//! `mazebot reaper run`

use std::path::PathBuf;

use indicatif::ProgressBar;
use serde::Serialize;
use tracing::info;

use super::solver::SolverArgs;
use super::watchdog;
use crate::flags::record::RecordArgs;
use crate::flags::server::{ServerArgs, TimeoutArgs};
use crate::output;
use crate::session::{GameResult, Session, quote_end};
use crate::status::{BadInput, Ending};
use crate::streams;
use mazebot::conversation::{Conversation, Hangup};
use mazebot::reaper::sim::ReaperGame;
use mazebot::reaper::{Outcome, Player, Puzzle, Report};
use mazebot::recording::{GameKind, Header};
use mazebot::rng::random_seed;
use mazebot::transport::{LinkReport, Observer, Target};

const TERMINAL: (usize, usize) = (80, 24);
const LINES_QUOTED: usize = 6;

/// Play MazeReaper and print the flag
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot reaper run                  play the built-in game
  mazebot reaper run 127.0.0.1:8002   play against a server")]
pub struct Args {
    #[command(flatten)]
    server: ServerArgs,
    /// Which rounds the built-in game asks [default: random]
    #[arg(long, value_name = "N", conflicts_with_all = ["target", "exec"])]
    seed: Option<u64>,
    #[command(flatten)]
    timeouts: TimeoutArgs,
    /// Print one JSON object instead of the flag
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    record: RecordArgs,
    /// Where to save a puzzle that the game was lost over
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    save_in: PathBuf,
    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    saved_puzzle: Option<String>,
}

/// Shows the round that has been reached.
struct Progress(ProgressBar);

impl Observer<Player> for Progress {
    fn receive(&mut self, player: &mut Player, bytes: &[u8]) {
        let before = player.report().rounds;
        player.receive(bytes);
        if met_the_maze(player) {
            player.hang_up(Hangup::Closed);
        }
        if player.report().rounds > before {
            info!("round {}", player.report().rounds);
            self.0.set_message(format!("round {}", player.report().rounds));
        }
    }

    fn awaited(&self, player: &Player) -> String {
        player.awaited()
    }

    async fn finish(&mut self, _: &Player, _was_interrupted: bool) {
        self.0.finish_and_clear();
    }
}

/// Whether the server asks the other game's first question, which this player will never answer.
fn met_the_maze(player: &Player) -> bool {
    player.report().rounds == 0 && player.last_text().trim_end().ends_with("width:")
}

impl Args {
    pub fn execute(self) -> Ending {
        if !self.save_in.is_dir() {
            return Err(BadInput::in_file(&self.save_in, "is not a folder").into());
        }
        let (target, seed) = self.target()?;
        let header = Header::new(GameKind::Reaper, seed, serde_json::to_value(&self.solver)?);
        self.record.places([]).check()?;
        let recorder = self.record.start(header, TERMINAL);
        let timeouts = self.timeouts.limits();
        let mut player =
            Player::new(self.solver.solver().cancelled_by(watchdog::alarm(timeouts.whole)));
        let mut progress = Progress(streams::progress(None));
        let session = Session::play(target, timeouts, recorder, &mut player, &mut progress)?;
        self.conclude(&player, session, seed)
    }

    fn target(&self) -> Result<(Target, Option<u64>), BadInput> {
        Ok(self.server.target()?.map_or_else(
            || {
                let seed = self.seed.unwrap_or_else(random_seed);
                (Target::BuiltIn(Box::new(ReaperGame::new(seed))), Some(seed))
            },
            |target| (target, None),
        ))
    }

    fn conclude(&self, player: &Player, session: Session, seed: Option<u64>) -> Ending {
        let mut report = player.report().clone();
        report.reason = report.reason.or(session.link.trouble.clone());
        if met_the_maze(player) {
            report.reason =
                Some("this is a \"Lost in Maze\" server: `mazebot run` plays it".into());
        }
        let outcome = report.outcome.unwrap_or(Outcome::Closed);
        let lost_round = match outcome {
            Outcome::Rejected => Some(report.rounds),
            Outcome::MemoryLimit => Some(report.rounds + 1),
            _ => None,
        };
        let saved_puzzle = lost_round.zip(player.last_puzzle()).and_then(|(round, puzzle)| {
            self.save(puzzle, round)
                .inspect_err(|error| streams::complain(&format!("{error:#}")))
                .ok()
        });
        let mut details = quote_end("The server's text", &player.last_text(), LINES_QUOTED);
        details.extend(saved_puzzle.iter().map(|path| format!("\nThe puzzle is saved as {path}")));
        let result = GameResult {
            report: Json { report: &report, saved_puzzle },
            seed,
            outcome: outcome.to_string(),
            is_won: outcome == Outcome::Won,
            flag: report.flag.as_deref(),
            summary: (session.link.bytes_received > 0)
                .then(|| summary(&report, &session.link, seed)),
            reason: report.reason.as_deref(),
            details,
        };
        session.conclude(result, self.json)
    }

    /// Writes `puzzle` under a name that is not taken, and returns the name.
    fn save(&self, puzzle: &Puzzle, round: u32) -> anyhow::Result<String> {
        let mut path = self.save_in.join(format!("reaper-round-{round}.txt"));
        let mut copy = 1;
        while path.symlink_metadata().is_ok() {
            copy += 1;
            path.set_file_name(format!("reaper-round-{round}-{copy}.txt"));
        }
        output::write(&path, puzzle.to_string().as_bytes())?;
        Ok(path.display().to_string())
    }
}

fn summary(
    Report { outcome, rounds, .. }: &Report,
    link: &LinkReport,
    seed: Option<u64>,
) -> String {
    let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let ending = if *outcome == Some(Outcome::Won) { "Won" } else { "Stopped" };
    let plural = if *rounds == 1 { "" } else { "s" };
    format!("{ending} after {rounds} round{plural} ({:.2} s{seed}).", link.elapsed.as_secs_f64())
}
