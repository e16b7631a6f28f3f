//! A live connection to a server: over TCP, to a child process, or to a game in this process.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tracing::{debug, warn};

use super::child::Child;
use super::{host, tcp};
use crate::conversation::Game;

const READ_SIZE: usize = 1 << 16;
/// How long a command may take to end by itself after a win, and so to finish its log. The original
/// closes a second after the win.
const EXIT_GRACE: Duration = Duration::from_secs(2);

/// Where the server is.
pub enum Target {
    /// At `host:port`.
    Tcp(String),
    /// Behind the stdin and stdout of a shell command.
    Exec(String),
    /// Behind a command of our own making, which has nothing to finish after the win.
    Original(String),
    /// In this process.
    BuiltIn(Box<dyn Game>),
}

impl Target {
    /// What to add to the report of a server that has said nothing at all.
    pub(super) fn advice_on_silence(&self) -> String {
        let Self::Tcp(address) = self else { return String::new() };
        let client = format!("openssl s_client -quiet -connect {address}");
        format!(". It may want TLS: try --exec \"{client}\"")
    }
}

/// An open connection to a server.
pub struct Link {
    reader: Box<dyn AsyncRead + Unpin>,
    writer: Box<dyn AsyncWrite + Unpin>,
    inbox: Box<[u8]>,
    outbox: Vec<u8>,
    /// With the time that it may take to end after a win.
    child: Option<(Child, Duration)>,
}

impl Link {
    /// Returns why not, in words for the user, if the server cannot be reached.
    pub async fn open(target: Target) -> Result<Self, String> {
        let grace = if let Target::Exec(_) = target { EXIT_GRACE } else { Duration::ZERO };
        match target {
            Target::Tcp(address) => match tcp::connect(&address).await {
                Ok(halves) => Ok(Self::over(halves)),
                Err(cause) => Err(format!("cannot connect to {address}: {cause}")),
            },
            Target::Exec(command) | Target::Original(command) => {
                let (child, stdout, stdin) = Child::spawn(&command)
                    .map_err(|cause| format!("cannot run `{command}`: {cause}"))?;
                Ok(Self { child: Some((child, grace)), ..Self::over((stdout, stdin)) })
            }
            Target::BuiltIn(mut game) => {
                let (ours, mut theirs) = tokio::io::duplex(READ_SIZE);
                let limits = host::ClientLimits::NONE;
                tokio::spawn(async move { host::converse(&mut theirs, &mut *game, limits).await });
                Ok(Self::over(tokio::io::split(ours)))
            }
        }
    }

    fn over(halves: (impl AsyncRead + Unpin + 'static, impl AsyncWrite + Unpin + 'static)) -> Self {
        let (reader, writer) = (Box::new(halves.0), Box::new(halves.1));
        Self { reader, writer, inbox: vec![0; READ_SIZE].into(), outbox: Vec::new(), child: None }
    }

    /// Queues `bytes`. They leave during [`Link::receive`], so a long batch cannot block both
    /// sides.
    pub fn send(&mut self, bytes: &[u8]) {
        self.outbox.extend_from_slice(bytes);
    }

    /// The server's next bytes, or `None` once it has closed. Cancel-safe.
    pub async fn receive(&mut self) -> Option<&[u8]> {
        loop {
            tokio::select! {
                biased;
                written = self.writer.write(&self.outbox), if !self.outbox.is_empty() => {
                    // After a failed write the server's last words may still be there to read.
                    let done = written.ok().filter(|&count| count > 0);
                    self.outbox.drain(..done.unwrap_or(self.outbox.len()));
                }
                read = self.reader.read(&mut self.inbox) => {
                    let count = read.inspect_err(|error| debug!(%error, "read failed")).ok()?;
                    return (count > 0).then(|| &self.inbox[..count]);
                }
            }
        }
    }

    /// Disconnects, and ends the child process if there is one.
    pub async fn close(mut self, is_won: bool) {
        let Some((mut child, grace)) = self.child else { return };
        if is_won {
            // A program such as `nc` ends only once its input has.
            drop(self.writer);
            let drain = async {
                let _ = tokio::io::copy(&mut self.reader, &mut tokio::io::sink()).await;
                child.exited().await
            };
            let _ = tokio::time::timeout(grace, drain).await;
        }
        child.end().await.iter().for_each(|line| warn!("the command said: {line}"));
    }
}
