//! Exit statuses, and which errors earn which.

use std::fs;
use std::io::{stderr, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::flags::server::block_on;
use crate::streams;
use mazebot::transport::{interrupted, signals};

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

/// From now on, Ctrl-C ends the process at once. A signal that has had a listener does not get its
/// default action back, so slow work after a run would be deaf to it.
///
/// No destructor runs then, so a `temporary` folder is removed here.
pub fn exit_on_interrupt(temporary: Option<PathBuf>) {
    std::thread::spawn(|| {
        if block_on(interrupted()).is_ok() {
            // Work that fails for want of the folder must not be reported.
            let _silenced = temporary.is_some().then(|| (stdout().lock(), stderr().lock()));
            let _ = temporary.map(fs::remove_dir_all);
            signals::resend();
            std::process::exit(Status::Interrupted as i32);
        }
    });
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
