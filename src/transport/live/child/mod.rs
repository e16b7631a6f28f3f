//! A server that runs as a child process and does not outlive the run.

pub mod keeper;

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;

use crate::text::printable;
use keeper::Keeper;

/// Of the end of stderr, where a traceback is.
const COMPLAINT_BYTES_KEPT: usize = 4096;
const COMPLAINT_LINES_KEPT: usize = 20;

/// A shell command that is running.
pub(crate) struct Child {
    process: tokio::process::Child,
    complaints: JoinHandle<Vec<u8>>,
    keeper: Keeper,
}

impl Child {
    pub fn spawn(command: &str) -> io::Result<(Self, ChildStdout, ChildStdin)> {
        let mut shell = shell(command);
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut keeper = Keeper::of(&mut shell)?;
        let mut process = shell.spawn()?;
        keeper.follow(&process)?;
        let stdin = process.stdin.take().expect("stdin is piped");
        let stdout = process.stdout.take().expect("stdout is piped");
        let stderr = process.stderr.take().expect("stderr is piped");
        let child = Self { process, complaints: tokio::spawn(last_complaints(stderr)), keeper };
        Ok((child, stdout, stdin))
    }

    /// Waits for the child to end by itself. Cancel-safe.
    pub async fn exited(&mut self) -> io::Result<std::process::ExitStatus> {
        self.process.wait().await
    }

    /// Ends the child and all that it started. Returns its last lines on stderr, made printable.
    pub async fn end(mut self) -> Vec<String> {
        self.keeper.sweep().await;
        let _ = self.process.kill().await;
        // A daemon that the keeper cannot end could hold the pipe open for ever.
        let complaints = tokio::time::timeout(Duration::from_millis(200), &mut self.complaints);
        let Ok(Ok(bytes)) = complaints.await else { return Vec::new() };
        let text = String::from_utf8_lossy(&bytes).replace('\t', "    ");
        let lines: Vec<_> = text.trim_end().lines().map(printable).collect();
        lines[lines.len().saturating_sub(COMPLAINT_LINES_KEPT)..].to_vec()
    }
}

#[cfg(not(windows))]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    // With a second line the shell stays, as the ancestor of all that the command starts.
    shell.arg("-c").arg(format!("{command}\nexit"));
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("cmd");
    // `arg` would quote the command's own quotes.
    shell.args(["/S", "/C"]).raw_arg(format!("\"{command}\""));
    shell
}

/// Reads to the end, so that the child never blocks on a full pipe.
async fn last_complaints(mut stderr: ChildStderr) -> Vec<u8> {
    let mut kept = Vec::with_capacity(2 * COMPLAINT_BYTES_KEPT);
    while let Ok(1..) = stderr.read_buf(&mut kept).await {
        kept.drain(..kept.len().saturating_sub(COMPLAINT_BYTES_KEPT));
    }
    kept
}
