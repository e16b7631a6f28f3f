//! `--original`: plays on the challenge's own program.

use std::path::PathBuf;

use crate::flags::maze::MazeArgs;
use crate::status::BadInput;
use mazebot::original::{Original, Unusable};

#[derive(clap::Args)]
pub struct OriginalArgs {
    /// Start the original program, from the challenge's folder or its `files` (x86-64 Linux)
    #[arg(long, value_name = "DIR", conflicts_with_all = ["family", "rooms"])]
    original: Option<PathBuf>,
}

impl OriginalArgs {
    pub fn open(&self) -> anyhow::Result<Option<Original>> {
        self.original.as_deref().map(Original::open).transpose().map_err(with_status)
    }

    /// The original, and the command that starts it: on the layout of `--map`, if there is one.
    pub fn prepare(&self, maze: &MazeArgs) -> anyhow::Result<Option<(Original, String)>> {
        let Some(mut original) = self.open()? else { return Ok(None) };
        maze.world.check_unused()?;
        let command = match maze.layout()?.zip(maze.map.as_ref()) {
            Some((layout, path)) => original.command_on(&layout, path),
            None => original.command(),
        };
        Ok(Some((original, command.map_err(with_status)?)))
    }
}

/// Marks the faults that lie in the user's files.
pub fn with_status(fault: Unusable) -> anyhow::Error {
    match fault {
        Unusable::Input(..) => BadInput(fault.to_string()).into(),
        Unusable::Stage(_) => fault.into(),
    }
}
