//! The flags that say which server to play against, and how long to wait for it.

use std::path::Path;
use std::time::Duration;

use crate::status::BadInput;
use mazebot::transport::{Target, Timeouts};

#[derive(clap::Args)]
pub struct ServerArgs {
    /// The server, as `host:port`, `[::1]:port` or `host port` [default: the built-in game]
    #[arg(num_args = 0..=2)]
    target: Vec<String>,
    /// Talk to this shell command's stdin and stdout instead
    #[arg(long, value_name = "COMMAND", conflicts_with = "target")]
    exec: Option<String>,
}

impl ServerArgs {
    /// The server that the user named, if any.
    pub fn target(&self) -> Result<Option<Target>, BadInput> {
        // A shell variable in quotes may hold both the host and the port.
        let words: Vec<&str> = self.target.iter().flat_map(|it| it.split_whitespace()).collect();
        let address = match &words[..] {
            _ if self.target.is_empty() => return Ok(self.exec.clone().map(Target::Exec)),
            [host, port] if host.contains(':') && !host.starts_with('[') => {
                format!("[{host}]:{port}")
            }
            words => words.join(":"),
        };
        match address.rsplit_once(':') {
            Some((host, port))
                if !host.is_empty()
                    && (host.starts_with('[') || !host.contains(':'))
                    && port.parse::<u16>().is_ok_and(|port| port > 0) =>
            {
                Ok(Some(Target::Tcp(address)))
            }
            _ => {
                let target = self.target.join(" ");
                Err(BadInput(format!("`{target}` is no server address: {}", hint(target.as_ref()))))
            }
        }
    }
}

/// What someone who gave `target` as the server may have meant.
fn hint(target: &Path) -> &'static str {
    if target.is_file() {
        "it is a file; `replay` opens a recording, and `run --map FILE` plays a maze"
    } else if target.is_dir() {
        "it is a folder; `mazebot run --original DIR` plays the original"
    } else {
        "write host:port, [::1]:port or host port"
    }
}

#[derive(clap::Args)]
pub struct TimeoutArgs {
    /// Give up when the whole run has taken this long
    #[arg(long, value_name = "SECS", default_value = "1200", value_parser = seconds)]
    timeout: Duration,
    /// Give up when the server has been silent this long
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = seconds)]
    idle_timeout: Duration,
}

impl TimeoutArgs {
    pub fn limits(&self) -> Timeouts {
        Timeouts { whole: self.timeout, idle: self.idle_timeout }
    }
}

/// Parses a flag's value as a span of time.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    let expected = "expected a positive number of seconds, up to a billion";
    seconds.map(Duration::from_secs_f64).ok_or(expected.into())
}

/// Runs a command's networking on this thread.
pub fn block_on<T>(task: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(task);
    // A name lookup cannot be cancelled, and must not outlast the timeout.
    runtime.shutdown_background();
    Ok(result)
}
