//! `mazebot completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::status::{Ending, Status};
use crate::streams;

/// Print a shell completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazebot completions bash > mazebot.bash")]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

impl Args {
    pub fn execute(self) -> Ending {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "mazebot", &mut script);
        streams::print(String::from_utf8(script)?.trim_end())?;
        Ok(Status::Done)
    }
}
