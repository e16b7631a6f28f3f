//! Hosts a game for many clients, none of which can harm the others.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tracing::warn;

use crate::conversation::{Defeat, Game, Outcome};

/// Output is sent once there is this much of it, which bounds a client's memory.
const FLUSH_SIZE: usize = 1 << 15;
/// A longer batch of keys takes two reads, and is metered as two round trips.
const READ_SIZE: usize = 1 << 14;
const LINGER: Duration = Duration::from_secs(1);

/// What a client must keep to.
#[derive(Clone, Copy, Debug)]
pub struct ClientLimits {
    /// How long it may go without sending, or without reading what it asked for.
    pub idle: Duration,
    /// How many bytes it may send in all.
    pub input_bytes: u64,
}

impl ClientLimits {
    /// For a game in this process, whose one client is the user.
    pub const NONE: Self = Self { idle: Duration::MAX, input_bytes: u64::MAX };
}

/// Has `serve` deal with each client, for ever. Past `most_clients` it turns them away.
///
/// `serve` gives back the client's seat by dropping it.
pub async fn host<F: Future<Output = ()> + Send + 'static>(
    listener: TcpListener,
    most_clients: usize,
    serve: impl Fn(TcpStream, SocketAddr, OwnedSemaphorePermit) -> F,
) {
    let seats = Arc::new(Semaphore::new(most_clients));
    loop {
        let (mut stream, client) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) => {
                // Most likely out of file descriptors, which takes a moment to pass.
                warn!(%error, "cannot accept a client");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let Ok(seat) = seats.clone().try_acquire_owned() else {
            warn!(%client, "turned away: the server is full");
            let _ = timeout(LINGER, stream.write_all(b"The server is full. Try later.\n")).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        tokio::spawn(serve(stream, client, seat));
    }
}

/// Plays `game` with one client, within the game's time limit.
pub async fn serve_client(
    mut stream: TcpStream,
    game: &mut dyn Game,
    limits: ClientLimits,
) -> Result<(), Defeat> {
    let ending = timeout(game.time_limit(), converse(&mut stream, game, limits)).await;
    let mut last_words = Vec::new();
    if ending.is_err() {
        game.time_up(&mut last_words);
    }
    say_farewell(&mut stream, &last_words).await;
    ending.unwrap_or(Err(Defeat::new(Outcome::Timeout, "its time ran out")))
}

/// Closing with input unread would reset the connection, and could take the flag with it.
pub(crate) async fn say_farewell(stream: &mut TcpStream, last_words: &[u8]) {
    let farewell = async {
        stream.write_all(last_words).await?;
        stream.shutdown().await?;
        tokio::io::copy(stream, &mut tokio::io::sink()).await
    };
    let _ = timeout(LINGER, farewell).await;
}

/// Answers the client until the game is over, and leaves the connection open.
pub(crate) async fn converse(
    stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    game: &mut dyn Game,
    limits: ClientLimits,
) -> Result<(), Defeat> {
    let (mut buffer, mut output) = (vec![0; READ_SIZE], Vec::new());
    let mut input: &[u8] = &[];
    let mut bytes_read = 0;
    game.greet(&mut output);
    loop {
        within(limits.idle, stream.write_all(&output)).await?;
        output.clear();
        if game.is_over() {
            return Ok(());
        }
        if input.is_empty() {
            let count = within(limits.idle, stream.read(&mut buffer)).await?;
            bytes_read += count as u64;
            if count == 0 {
                return Err(Defeat::new(Outcome::Closed, "it hung up"));
            } else if bytes_read > limits.input_bytes {
                return Err(Defeat::new(Outcome::Closed, "it sent too much"));
            }
            input = &buffer[..count];
        } else {
            // A client with a backlog waits its turn behind the others.
            tokio::task::yield_now().await;
        }
        while !input.is_empty() && output.len() < FLUSH_SIZE && !game.is_over() {
            game.answer(&mut input, &mut output);
        }
    }
}

async fn within<T>(idle: Duration, io: impl Future<Output = io::Result<T>>) -> Result<T, Defeat> {
    let stalled =
        |_| Defeat(Outcome::Timeout, format!("it stalled: it neither sent nor read for {idle:?}"));
    timeout(idle, io).await.map_err(stalled)?.map_err(|error| Defeat::new(Outcome::Closed, error))
}
