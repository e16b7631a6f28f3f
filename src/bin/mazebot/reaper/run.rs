//! `mazebot reaper run`

use std::path::PathBuf;

use indicatif::ProgressBar;
use serde_json::json;
use tracing::info;

use super::SolverArgs;
use crate::flags::server::{ServerArgs, TimeoutArgs};
use crate::session::{Played, RecordArgs, Referee, Session, Standing, quote_end};
use crate::status::{BadInput, Ending};
use crate::{output, streams};
use mazebot::ScreenSize;
use mazebot::conversation::{Conversation, Hangup};
use mazebot::reaper::{Outcome, Player, ReaperGame, Report};
use mazebot::recording::{GameKind, Header, Tape};
use mazebot::rng::random_seed;
use mazebot::text::counted;
use mazebot::transport::{Observer, Target};

const TERMINAL: ScreenSize = ScreenSize { width: 80, height: 24 };
const WRONG_GAME: &str = "this is a \"Lost in Maze\" server: `mazebot run` plays it";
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
        match player.report().rounds {
            0 => "the first puzzle".to_owned(),
            round => format!("what follows round {round}"),
        }
    }

    async fn finish(&mut self, _: &Player, _was_interrupted: bool) {
        self.0.finish_and_clear();
    }
}

impl Referee<Player> for Progress {
    fn standing(&self, player: &Player) -> Standing {
        let Report { outcome, reason, flag, reward, .. } = player.report().clone();
        let reason = if met_the_maze(player) { Some(WRONG_GAME.to_owned()) } else { reason };
        Standing { outcome, reason, flag, reward }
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
        let (target, seed) = match (self.server.target()?, self.seed.unwrap_or_else(random_seed)) {
            (Some(target), _) => (target, None),
            (None, seed) => (Target::BuiltIn(Box::new(ReaperGame::new(seed))), Some(seed)),
        };
        let header = Header::new(GameKind::Reaper, seed, serde_json::to_value(&self.solver)?);
        self.record.places([]).check()?;
        let timeouts = self.timeouts.limits();
        let mut player = Player::new(self.solver.solver(timeouts.whole));
        let session = Session { target, timeouts, flags: &self.record, header, terminal: TERMINAL };
        let mut progress = Progress(streams::progress(None));
        let played = session.play(&mut player, &mut progress, Tape::default())?;
        self.conclude(&player, played, seed)
    }

    fn conclude(&self, player: &Player, played: Played, seed: Option<u64>) -> Ending {
        let saved_puzzle = self.save_lost_puzzle(player);
        let mut details = quote_end("The server's text", &player.last_text(), LINES_QUOTED);
        details.extend(saved_puzzle.iter().map(|path| format!("\nThe puzzle is saved as {path}")));
        let ending = if played.is_won() { "Won" } else { "Stopped" };
        let rounds = counted(player.report().rounds.into(), "round");
        let and_seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let seconds = played.link.elapsed.as_secs_f64();
        let summary = format!("{ending} after {rounds} ({seconds:.2} s{and_seed}).");
        let summary = (played.link.bytes_received > 0).then_some(summary);
        let figures = json!({ "rounds": player.report().rounds, "saved_puzzle": saved_puzzle });
        played.conclude(figures, summary, &details, self.json)
    }

    /// Writes any puzzle that the game was lost over, and returns its name, which was not taken.
    fn save_lost_puzzle(&self, player: &Player) -> Option<String> {
        let round = match player.report().outcome? {
            Outcome::Rejected => player.report().rounds,
            Outcome::MemoryLimit => player.report().rounds + 1,
            _ => return None,
        };
        let copies = (1..).map(|copy| if copy == 1 { String::new() } else { format!("-{copy}") });
        let mut paths = copies.map(|it| self.save_in.join(format!("reaper-round-{round}{it}.txt")));
        let path = paths.find(|path| path.symlink_metadata().is_err())?;
        let written = output::write(&path, player.last_puzzle()?.to_string().as_bytes());
        written.inspect_err(|error| streams::complain(&format!("{error:#}"))).ok()?;
        Some(path.display().to_string())
    }
}
