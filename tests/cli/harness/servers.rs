//! Servers on loopback: our own, and scripted ones.

use std::io::{self, BufRead, BufReader};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;

use super::mazebot;

/// A practice server on a free port, which ends when this is dropped.
pub struct Server {
    process: Child,
    pub address: String,
}

impl Server {
    pub fn start(args: &str) -> Self {
        Self::spawn(&format!("{args} -q"), Stdio::inherit())
    }

    /// A server whose remarks can be awaited.
    pub fn talkative(args: &str) -> Self {
        Self::spawn(args, Stdio::piped())
    }

    /// Waits for the next client to leave, and checks that the remark on it has these `words`.
    #[track_caller]
    pub fn await_remark(&mut self, words: &str) {
        let mut lines =
            BufReader::new(self.process.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let remark = lines.find(|line| !line.contains("begins a game")).unwrap();
        assert!(remark.contains(words), "{remark}");
    }

    fn spawn(args: &str, stderr: Stdio) -> Self {
        Self::of(mazebot(&format!("serve {args}")).stderr(stderr))
    }

    pub fn of(serve: &mut Command) -> Self {
        let serve = serve.args(["--listen", "127.0.0.1:0"]);
        let mut process = serve.stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let address = first_line.unwrap().unwrap().rsplit(' ').next().unwrap().to_owned();
        Self { process, address }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// Gives `client` the address of a server that does `script` and closes.
pub fn with_mock<T>(
    script: impl FnOnce(&mut TcpStream) -> io::Result<()> + Send,
    client: impl FnOnce(SocketAddr) -> T,
) -> T {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    thread::scope(|scope| {
        scope.spawn(|| script(&mut listener.accept()?.0));
        client(listener.local_addr().unwrap())
    })
}
