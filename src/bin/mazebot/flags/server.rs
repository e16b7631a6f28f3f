//! The flags that say which server to play against, and how long to wait for it.

use std::path::Path;

use crate::console::BadInput;
use mazebot::transport::Target;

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

/// Runs a command's networking on this thread.
pub fn block_on<T>(task: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(task);
    // A name lookup cannot be cancelled, and must not outlast the timeout.
    runtime.shutdown_background();
    Ok(result)
}
