//! Exit statuses, and which errors earn which.

use std::process::ExitCode;

use crate::streams;
use mazebot::transport::signals;

/// How a command ends. An error means [`Status::Failed`] unless it is marked [`BadInput`].
pub type Ending = anyhow::Result<Status>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Interrupted = 130,
}

/// Bad usage, or an input file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl BadInput {
    /// A fault in the file at `path`.
    pub fn in_file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

pub fn exit_code(ending: Ending) -> ExitCode {
    let status = ending.unwrap_or_else(|error| {
        streams::complain(&format!("{error:#}"));
        if error.is::<BadInput>() { Status::BadInput } else { Status::Failed }
    });
    if status == Status::Interrupted || signals::is_interrupted() {
        signals::resend();
    }
    ExitCode::from(status as u8)
}
