//! One client's game, and the words for the log on how it went.

use tokio::net::TcpStream;

use crate::eval::harness::{Meter, Run};
use crate::maze::mapper::Mapper;
use crate::maze::sim::MazeGame;
use crate::reaper::sim::ReaperGame;
use crate::transport::host::{ClientLimits, Dropped, serve_client};
use crate::transport::relay::relay;
use crate::transport::{Target, Traffic};

pub async fn serve_maze(client: TcpStream, game: MazeGame, limits: ClientLimits) -> String {
    let mut game = Meter::new(game, u64::MAX);
    let ending = serve_client(client, &mut game, limits).await;
    figures(game.finish()) + &cause(ending)
}

/// The original is a black box, so its client's figures are read off the traffic.
pub async fn serve_original(client: TcpStream, original: Target, limits: ClientLimits) -> String {
    let (mut mapper, mut bytes_received) = (Mapper::default(), 0);
    let watch = |traffic: Traffic<'_>| match traffic {
        Traffic::Received(mut bytes) => {
            bytes_received += bytes.len() as u64;
            while mapper.next_event(&mut bytes).is_some() {}
        }
        Traffic::Sent(keys) => mapper.sent(keys, None),
        Traffic::Marked(_) => {}
    };
    let ending = relay(client, original, limits, MazeGame::TIME_LIMIT, watch).await;
    let run = Run {
        won: mapper.has_won(),
        keys: mapper.ledger().sent() as u64,
        round_trips: mapper.ledger().writes(),
        cells_walked: mapper.trail().cells_walked(),
        bytes_received,
        ..Run::default()
    };
    figures(run) + &cause(if run.won { Ok(()) } else { ending })
}

pub async fn serve_reaper(client: TcpStream, mut game: ReaperGame, limits: ClientLimits) -> String {
    let ending = serve_client(client, &mut game, limits).await;
    let (won, rounds) = game.score();
    format!("won {won} of {rounds} rounds{}", cause(ending))
}

fn figures(Run { won, keys, round_trips, cells_walked, bytes_received, .. }: Run) -> String {
    let (did, megabytes) = (if won { "escaped" } else { "stopped" }, bytes_received as f64 / 1e6);
    format!(
        "{did} after {keys} keys, {round_trips} round trips and {cells_walked} cells \
         ({megabytes:.1} MB)"
    )
}

fn cause(ending: Result<(), Dropped>) -> String {
    ending.err().map(|why| format!(": {why}")).unwrap_or_default()
}
