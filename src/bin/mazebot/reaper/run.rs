//! `mazebot reaper run`

use std::path::PathBuf;

use anyhow::ensure;
use indicatif::ProgressBar;
use serde_json::json;

use super::SolverArgs;
use crate::console::{self, BadInput, Ending};
use crate::flags::random_seed;
use crate::output;
use crate::session::{Played, SessionArgs, quote_end};
use mazebot::conversation::{Conversation, Outcome};
use mazebot::reaper::{Player, ReaperGame};
use mazebot::recording::{GameKind, Header, Tape};
use mazebot::text::counted;
use mazebot::transport::{Observer, Target};

const LINES_QUOTED: usize = 6;

/// Play MazeReaper and print the flag
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot reaper run                  play the built-in game
  mazebot reaper run 127.0.0.1:8002   play against a server")]
pub struct Args {
    #[command(flatten)]
    session: SessionArgs,
    /// Which rounds the built-in game asks [default: random]
    #[arg(long, value_name = "N", conflicts_with_all = ["target", "exec"])]
    seed: Option<u64>,

    /// Print one JSON object instead of the flag
    #[arg(long)]
    json: bool,

    /// Where to save a puzzle that the game was lost over
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    save_in: PathBuf,
    #[command(flatten)]
    solver: SolverArgs,
}

/// Shows the round that has been reached, until it is dropped.
struct Progress(ProgressBar);

impl Observer<Player> for Progress {
    fn receive(&mut self, player: &mut Player, bytes: &[u8]) {
        player.receive(bytes);
        if player.rounds > 0 {
            self.0.set_message(format!("round {}", player.rounds));
        }
    }
}

impl Args {
    pub fn execute(self) -> Ending {
        ensure!(self.save_in.is_dir(), BadInput::in_file(&self.save_in, "is not a folder"));
        let (target, seed) = match (self.session.target()?, self.seed.unwrap_or_else(random_seed)) {
            (Some(target), _) => (target, None),
            (None, seed) => (Target::BuiltIn(Box::new(ReaperGame::new(seed))), Some(seed)),
        };
        let header = Header::new(GameKind::Reaper, seed, serde_json::to_value(&self.solver)?);
        self.session.places([]).check()?;
        let mut player = Player::new(self.solver.solver(self.session.timeout));
        let mut progress = Progress(console::progress(None));
        let played =
            self.session.play(target, &header, &mut player, &mut progress, Tape::default())?;
        drop(progress);
        self.conclude(&player, played, seed)
    }

    fn conclude(&self, player: &Player, played: Played, seed: Option<u64>) -> Ending {
        let saved_puzzle = self.save_lost_puzzle(player);
        let mut details = quote_end("The server's text", &player.last_text(), LINES_QUOTED);
        details.extend(saved_puzzle.iter().map(|path| format!("\nThe puzzle is saved as {path}")));
        let ending = if played.is_won() { "Won" } else { "Stopped" };
        let rounds = counted(player.rounds.into(), "round");
        let and_seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let seconds = played.link.elapsed.as_secs_f64();
        let summary = format!("{ending} after {rounds} ({seconds:.2} s{and_seed}).");
        let summary = (played.bytes_received > 0).then_some(summary);
        let figures = json!({ "rounds": player.rounds, "saved_puzzle": saved_puzzle });
        played.conclude(self.json.then_some(figures), summary, &details)
    }

    /// Writes any puzzle that the game was lost over, and returns its name, which was not taken.
    fn save_lost_puzzle(&self, player: &Player) -> Option<String> {
        let round = match player.report().outcome? {
            Outcome::Rejected => player.rounds,
            Outcome::MemoryLimit => player.rounds + 1,
            _ => return None,
        };
        let copies = (1..).map(|copy| if copy == 1 { String::new() } else { format!("-{copy}") });
        let mut paths = copies.map(|it| self.save_in.join(format!("reaper-round-{round}{it}.txt")));
        let path = paths.find(|path| path.symlink_metadata().is_err())?;
        let written = output::write(&path, player.last_puzzle.as_ref()?.to_string().as_bytes());
        written.inspect_err(|error| console::complain(&format!("{error:#}"))).ok()?;
        Some(path.display().to_string())
    }
}
