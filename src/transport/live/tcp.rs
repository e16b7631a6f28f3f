//! A TCP connection on which neither side waits for the other's timers.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::task::JoinSet;
use tokio::time::timeout;

/// The head start of each of a host's addresses over the next, as in RFC 8305.
const HEAD_START: Duration = Duration::from_millis(250);

pub async fn connect(address: &str) -> io::Result<(QuickAck, OwnedWriteHalf)> {
    let stream = first_to_answer(tokio::net::lookup_host(address).await?).await?;
    stream.set_nodelay(true)?;
    let (reader, writer) = stream.into_split();
    Ok((QuickAck(reader), writer))
}

/// An address that is silent, as with broken IPv6, does not hold up the others.
async fn first_to_answer(mut addresses: impl Iterator<Item = SocketAddr>) -> io::Result<TcpStream> {
    let mut attempts = JoinSet::new();
    let mut failure = io::Error::other("the host has no address");
    loop {
        if let Some(address) = addresses.next() {
            attempts.spawn(TcpStream::connect(address));
        }
        match timeout(HEAD_START, attempts.join_next()).await {
            Ok(Some(attempt)) => match attempt? {
                Ok(stream) => return Ok(stream),
                Err(error) => failure = error,
            },
            Ok(None) => return Err(failure),
            Err(_) => {}
        }
    }
}

/// Acknowledges all that it reads at once.
///
/// A server with Nagle's algorithm on, as the original has under xinetd, holds back the tail of an
/// answer until its head is acknowledged. Linux delays that by 40 ms.
pub struct QuickAck(OwnedReadHalf);

impl AsyncRead for QuickAck {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.0).poll_read(context, buffer);
        // The option does not stick, and other systems lack it.
        #[cfg(target_os = "linux")]
        if read.is_ready() {
            let _ = self.0.as_ref().set_quickack(true);
        }
        read
    }
}

#[cfg(target_os = "linux")]
#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpListener;

    use super::*;

    #[tokio::test]
    async fn a_silent_address_is_passed_over() {
        // Linux ignores new connections while a listener's queue is full.
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let silent = socket.listen(0).unwrap();
        let _queued = TcpStream::connect(silent.local_addr().unwrap()).await.unwrap();
        let open = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let addresses = [&silent, &open].map(|listener| listener.local_addr().unwrap());
        let connected = timeout(Duration::from_secs(60), first_to_answer(addresses.into_iter()));
        assert_eq!(connected.await.unwrap().unwrap().peer_addr().unwrap(), addresses[1]);
    }

    #[tokio::test]
    async fn acknowledgements_are_not_delayed_after_any_read() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (mut reader, _writer) = connect(&address).await.unwrap();
        let mut server = listener.accept().await.unwrap().0;
        for _ in 0..3 {
            reader.0.as_ref().set_quickack(false).unwrap();
            server.write_u8(0).await.unwrap();
            reader.read_u8().await.unwrap();
            assert!(reader.0.as_ref().quickack().unwrap());
        }
    }
}
