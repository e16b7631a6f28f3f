//! One client's game, and the words for the log on how it went.

use tokio::net::TcpStream;
use tracing::error;

use mazebot::conversation::Outcome;
use mazebot::eval::{Meter, Run};
use mazebot::maze::sim::Maze;
use mazebot::reaper::ReaperGame;
use mazebot::recording::Tape;
use mazebot::transport::host::{ClientLimits, Dropped, serve_client};

pub async fn serve_maze(
    client: TcpStream,
    game: Box<dyn Maze>,
    tape: Option<Tape>,
    limits: ClientLimits,
) -> String {
    let mut game = Meter::new(game, u64::MAX, tape);
    let dropped = serve_client(client, &mut game, limits).await.err().unwrap_or(Dropped::HungUp);
    let is_timeout = matches!(dropped, Dropped::Stalled | Dropped::TimeUp);
    let outcome = if is_timeout { Outcome::Timeout } else { Outcome::Closed };
    let report = game.finish((outcome, dropped.to_string()));
    let path =
        report.recording.clone().and_then(|path| path.inspect_err(|why| error!("{why}")).ok());
    let kept = path.map(|path| format!("; recorded in {}", path.display()));
    figures(report.clone()) + &cause(report.reason) + &kept.unwrap_or_default()
}

pub async fn serve_reaper(client: TcpStream, mut game: ReaperGame, limits: ClientLimits) -> String {
    let ending = serve_client(client, &mut game, limits).await;
    let (won, rounds) = game.score();
    format!("won {won} of {rounds} rounds{}", cause(ending.err()))
}

fn figures(Run { won, keys, round_trips, cells_walked, bytes_received, .. }: Run) -> String {
    let (did, megabytes) = (if won { "escaped" } else { "stopped" }, bytes_received as f64 / 1e6);
    format!(
        "{did} after {keys} keys, {round_trips} round trips and {cells_walked} cells \
         ({megabytes:.1} MB)"
    )
}

fn cause(why: Option<impl std::fmt::Display>) -> String {
    why.map(|why| format!(": {why}")).unwrap_or_default()
}
