//! Measures a program in any language, by hosting each game for it on loopback.

use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::{Harness, Meter, Run};
use crate::conversation::{Defeat, Outcome};
use crate::recording::Tape;
use crate::transport::Timeouts;
use crate::transport::child::Child;
use crate::transport::host::{ClientLimits, converse, say_farewell};
use crate::transport::signals::interrupted;

/// How long a program may take to tidy up after a win.
const EXIT_GRACE: Duration = Duration::from_secs(1);
/// A program that crashes may close its socket before it has written its traceback.
const CRASH_GRACE: Duration = Duration::from_millis(500);

impl Harness<'_> {
    /// Runs the shell `command`, with `{addr}`, `{port}` and `{seed}` naming its game. A command
    /// that fails loses its run.
    pub async fn play_command(
        &self,
        seed: u64,
        command: &str,
        timeouts: Timeouts,
        tape: Tape,
    ) -> io::Result<Run> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let command = command.replace("{seed}", &seed.to_string());
        let command = command.replace("{addr}", &address.to_string());
        let command = command.replace("{port}", &address.port().to_string());
        let mut game = self.meter(seed, tape);
        let (mut child, mut stdout, _) = Child::spawn(&command)?;
        // What it prints counts for nothing, but a full pipe would block it.
        tokio::spawn(async move { tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await });

        // The connection outlasts a loser, which would otherwise complain of a broken pipe.
        let mut client = None;
        let session = host(&listener, &mut client, &mut child, &mut game, timeouts.idle);
        let defeat = tokio::select! {
            defeat = session => defeat?,
            () = interrupted() => Defeat::new(Outcome::Interrupted, "it was interrupted"),
            () = sleep(timeouts.whole) => {
                Defeat(Outcome::Timeout, format!("its time ran out after {:?}", timeouts.whole))
            }
        };
        let mut run = game.finish(defeat);
        if let Some(client) = client.as_mut().filter(|_| run.won) {
            let _ = tokio::join!(say_farewell(client, &[]), timeout(EXIT_GRACE, child.exited()));
        }
        let stderr = child.end().await;
        run.stderr = if run.won { Vec::new() } else { stderr };
        // A program keeps real time, so its link is priced and not simulated.
        run.link_seconds = self.delays.time_for(run.round_trips, run.bytes_received).as_secs_f64();
        Ok(run)
    }
}

/// Plays `game` with the first client, and says why that stopped, in case the game is not over.
async fn host(
    listener: &TcpListener,
    client: &mut Option<TcpStream>,
    child: &mut Child,
    game: &mut Meter,
    idle: Duration,
) -> io::Result<Defeat> {
    let accepted = tokio::select! {
        biased;
        accepted = timeout(idle, listener.accept()) => accepted,
        status = child.exited() => {
            return Ok(Defeat(Outcome::Closed, format!("it ended before it connected ({})", status?)));
        }
    };
    let Ok(accepted) = accepted else {
        return Ok(Defeat(Outcome::Timeout, format!("it did not connect within {idle:?}")));
    };
    let client = client.insert(accepted?.0);
    client.set_nodelay(true)?;
    Ok(match converse(client, game, ClientLimits { idle, ..ClientLimits::NONE }).await {
        Ok(()) => Defeat::new(Outcome::Closed, "the game is over"),
        Err(stalled @ Defeat(Outcome::Timeout, _)) => stalled,
        // Closing with input unread resets the connection, which is a hang-up like any other.
        Err(_) => match timeout(CRASH_GRACE, child.exited()).await {
            Ok(status) => Defeat(Outcome::Closed, format!("it hung up and ended ({})", status?)),
            Err(_) => Defeat::new(Outcome::Closed, "it hung up"),
        },
    })
}
