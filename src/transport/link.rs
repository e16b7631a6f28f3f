//! A live connection to a server: over TCP, to a child process, or to a game in this process.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tracing::{debug, warn};

use super::child::Child;
use super::{host, tcp};
use crate::conversation::Game;

const READ_SIZE: usize = 1 << 16;

/// Where the server is.
pub enum Target {
    /// At `host:port`.
    Tcp(String),
    /// Behind the stdin and stdout of a shell command.
    Exec(String),
    /// In this process.
    BuiltIn(Box<dyn Game>),
}

/// A server that could not be reached.
#[derive(Debug, thiserror::Error)]
#[error("cannot {attempt}: {cause}")]
pub struct Unreachable {
    attempt: String,
    cause: io::Error,
}

/// An open connection to a server.
pub struct Link {
    reader: Box<dyn AsyncRead + Unpin + Send>,
    writer: Box<dyn AsyncWrite + Unpin + Send>,
    inbox: Box<[u8]>,
    outbox: Vec<u8>,
    child: Option<Child>,
}

impl Link {
    pub async fn open(target: Target) -> Result<Self, Unreachable> {
        match target {
            Target::Tcp(address) => tcp::connect(&address)
                .await
                .map(|(reader, writer)| Self::over(reader, writer))
                .map_err(|cause| Unreachable { attempt: format!("connect to {address}"), cause }),
            Target::Exec(command) => {
                let (child, stdout, stdin) = Child::spawn(&command)
                    .map_err(|cause| Unreachable { attempt: format!("run `{command}`"), cause })?;
                Ok(Self { child: Some(child), ..Self::over(stdout, stdin) })
            }
            Target::BuiltIn(mut game) => {
                let (ours, theirs) = tokio::io::duplex(READ_SIZE);
                let limits = host::ClientLimits::NONE;
                tokio::spawn(async move { host::serve_client(theirs, &mut *game, limits).await });
                let (reader, writer) = tokio::io::split(ours);
                Ok(Self::over(reader, writer))
            }
        }
    }

    fn over(
        reader: impl AsyncRead + Unpin + Send + 'static,
        writer: impl AsyncWrite + Unpin + Send + 'static,
    ) -> Self {
        Self {
            reader: Box::new(reader),
            writer: Box::new(writer),
            inbox: vec![0; READ_SIZE].into(),
            outbox: Vec::new(),
            child: None,
        }
    }

    /// Queues `bytes`. They leave during [`Link::receive`], so a long batch cannot block both sides.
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
    pub async fn close(self) {
        if let Some(child) = self.child {
            child.end().await.iter().for_each(|line| warn!("the command said: {line}"));
        }
    }
}
