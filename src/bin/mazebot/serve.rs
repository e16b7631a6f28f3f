//! `mazebot serve`: hosts either game, and logs how each client did.

use std::fs::File;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;
use tracing::error;

use crate::console::{self, BadInput, Ending, Status};
use crate::flags::maze::MazeArgs;
use crate::flags::{random_seed, seconds, within};
use crate::original::{OriginalArgs, OriginalGame};
use crate::output::make_folder;
use mazebot::conversation::{Defeat, Outcome};
use mazebot::eval::{Meter, Run};
use mazebot::maze::Maze;
use mazebot::reaper::ReaperGame;
use mazebot::recording::{Header, Tape};
use mazebot::transport::host::{ClientLimits, host, serve_client};
use mazebot::transport::signals::interrupted;

const MAZE_ADDRESS: &str = "127.0.0.1:1225";
const REAPER_ADDRESS: &str = "127.0.0.1:8002";
/// Over thirty times the keys that the published bot needs on its worst maze.
const MOST_INPUT_BYTES: u64 = 1_000_000;

/// Host a practice server
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  mazebot serve maze\n  mazebot serve reaper")]
pub enum Args {
    /// Host "Lost in Maze", by default on 127.0.0.1:1225
    #[command(after_help = "Examples:
  mazebot serve maze --family braided --drift 0.1
  mazebot serve maze --original DIR")]
    #[command(mut_arg("original", |original| original.conflicts_with("seed")))]
    Maze {
        #[command(flatten)]
        listen: ListenArgs,
        /// Keep a recording of each game in this folder
        #[arg(long, value_name = "DIR")]
        record: Option<PathBuf>,
        #[command(flatten)]
        original: OriginalArgs,
        #[command(flatten)]
        maze: MazeArgs,
    },
    /// Host MazeReaper, by default on 127.0.0.1:8002
    #[command(after_help = "Example:\n  mazebot serve reaper --seed 7")]
    Reaper {
        #[command(flatten)]
        listen: ListenArgs,
        /// Give every client these rounds [default: a random seed for each]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
}

/// Who is let in, and for how long.
#[derive(clap::Args)]
pub struct ListenArgs {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Turn clients away beyond this many at once
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = within(1..=u16::MAX))]
    max_clients: u16,
    /// Drop a client that neither sends nor reads for this long
    #[arg(long, value_name = "SECS", default_value = "120", value_parser = seconds)]
    idle_timeout: Duration,
}

impl Args {
    pub fn execute(self) -> Ending {
        match self {
            Self::Maze { listen, record, original, maze } => {
                let (original, games) = (original.prepare(&maze)?, maze.games()?);
                record.as_deref().map(make_folder).transpose()?;
                listen.open(MAZE_ADDRESS, |stream, client, limits| {
                    let (game, header): (Box<dyn Maze>, _) = if let Some((_, command)) = &original {
                        console::remark(&format!("{client} begins a game."));
                        (Box::new(OriginalGame::new(command)), Header::of_game(None, None))
                    } else {
                        let seed = seed_for(client, maze.seed);
                        (Box::new(games(seed)), Header::of_game(Some(seed), Some(maze.noted())))
                    };
                    let tape = next_tape(record.as_deref(), &header);
                    let session = serve_maze(stream, Meter::new(game, u64::MAX, tape), limits);
                    let blocks = original.is_some();
                    async move {
                        // The original is waited for by blocking, so its client gets a thread.
                        if blocks {
                            return tokio::task::block_in_place(|| {
                                Handle::current().block_on(session)
                            });
                        }
                        session.await
                    }
                })
            }
            Self::Reaper { listen, seed } => {
                listen.open(REAPER_ADDRESS, |stream, client, limits| {
                    serve_reaper(stream, ReaperGame::new(seed_for(client, seed)), limits)
                })
            }
        }
    }
}

fn seed_for(client: SocketAddr, chosen: Option<u64>) -> u64 {
    let seed = chosen.unwrap_or_else(random_seed);
    console::remark(&format!("{client} begins a game, with seed {seed}."));
    seed
}

/// A recording under the first name that is free, so that no earlier game is replaced.
fn next_tape(folder: Option<&Path>, header: &Header) -> Tape {
    let Some(folder) = folder else { return Tape::default() };
    let mut number = 1;
    loop {
        let path = folder.join(format!("game-{number:04}.cast.zst"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => return Tape::default().to_file(&path, file, header),
        }
    }
}

async fn serve_maze(client: TcpStream, mut game: Meter, limits: ClientLimits) -> String {
    let defeat = serve_client(client, &mut game, limits).await.err();
    let run = game.finish(defeat.unwrap_or(Defeat::new(Outcome::Closed, "the game is over")));
    let Run { keys, round_trips, cells_walked, .. } = run;
    let ending = if run.won { "escaped" } else { "stopped" };
    let (megabytes, cause) = (run.bytes_received as f64 / 1e6, cause(run.reason));
    let path = run.recording.and_then(|path| path.inspect_err(|why| error!("{why}")).ok());
    let kept = path.map(|path| format!("; recorded in {}", path.display())).unwrap_or_default();
    format!(
        "{ending} after {keys} keys, {round_trips} round trips and {cells_walked} cells \
         ({megabytes:.1} MB){cause}{kept}"
    )
}

async fn serve_reaper(client: TcpStream, mut game: ReaperGame, limits: ClientLimits) -> String {
    let ending = serve_client(client, &mut game, limits).await;
    let (won, rounds) = game.score();
    format!("won {won} of {rounds} rounds{}", cause(ending.err().map(|defeat| defeat.1)))
}

fn cause(why: Option<String>) -> String {
    why.map(|why| format!(": {why}")).unwrap_or_default()
}

impl ListenArgs {
    /// Serves until interrupted. `serve` plays with one client, and says how that went.
    fn open<F: Future<Output = String> + Send + 'static>(
        &self,
        usual_address: &str,
        serve: impl Fn(TcpStream, SocketAddr, ClientLimits) -> F,
    ) -> Ending {
        let address = self.listen.as_deref().unwrap_or(usual_address);
        let limits = ClientLimits { idle: self.idle_timeout, input_bytes: MOST_INPUT_BYTES };
        let serve_and_log = |stream, client, seat| {
            let game = serve(stream, client, limits);
            async move {
                let result = game.await;
                drop(seat);
                console::remark(&format!("{client} {result}."));
            }
        };
        tokio::runtime::Runtime::new()?.block_on(async {
            let listener = match TcpListener::bind(address).await {
                Err(error) if error.kind() == ErrorKind::InvalidInput => {
                    return Err(BadInput(format!("--listen {address}: expected host:port")).into());
                }
                bound => bound.with_context(|| format!("cannot listen on {address}"))?,
            };
            console::print(&format!("Listening on {}", listener.local_addr()?))?;
            tokio::select! {
                () = host(listener, self.max_clients.into(), serve_and_log) => {}
                () = interrupted() => {}
            }
            Ok(Status::Interrupted)
        })
    }
}
