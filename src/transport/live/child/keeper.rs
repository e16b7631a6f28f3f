//! Ends all that a command has started when this process ends, however that is.
//!
//! A process group cannot do that. Programs such as `timeout` leave it, and a group in the
//! background cannot ask for a password on the terminal. So the command gets a variable in its
//! environment, which its descendants inherit, and a second `mazebot` ends those that have it.
//! macOS hides the environment of Apple's own programs, so it is also told the command's id.

use std::collections::HashSet;
use std::io::{self, PipeWriter, Write};
use std::process::Stdio;
use std::time::Duration;

use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind,
};
use tokio::process::{Child, Command};

/// The hidden subcommand that calls [`keep`].
pub const SUBCOMMAND: &str = "keep-children";
const SWEEP_INTERVAL: Duration = Duration::from_millis(5);
/// Time for a program to tidy up, as ssh must do to turn the terminal's echo back on.
const SWEEPS_BEFORE_KILLING: usize = 20;
const MOST_SWEEPS: usize = 100;

/// Dropping it starts the sweep.
pub(super) struct Keeper {
    process: Child,
    stdin: PipeWriter,
}

impl Keeper {
    /// A keeper for `command`, which is yet to be spawned.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        let variable = format!("MAZEBOT_CHILD_{:016X}", rand::random::<u64>());
        command.env(&variable, "1");
        // Linux keeps this link good after the binary has been replaced or removed.
        let is_linux = cfg!(target_os = "linux");
        let program = if is_linux { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let (mut keeper, (reader, writer)) = (Command::new(program), io::pipe()?);
        keeper.args([SUBCOMMAND, &variable]);
        keeper.stdin(reader).stdout(Stdio::null()).stderr(Stdio::null());
        // In a process group of its own, Ctrl-C does not reach it.
        #[cfg(unix)]
        keeper.process_group(0).arg0("mazebot");
        #[cfg(windows)]
        keeper.creation_flags(0x200);
        let failed =
            |error| io::Error::other(format!("mazebot cannot start a copy of itself: {error}"));
        Ok(Self { process: keeper.spawn().map_err(failed)?, stdin: writer })
    }

    /// Names the process that the command has become.
    pub fn follow(&mut self, command: &Child) -> io::Result<()> {
        command.id().map_or(Ok(()), |id| writeln!(self.stdin, "{id}"))
    }

    /// Returns once the sweep is over.
    pub async fn sweep(mut self) {
        drop(self.stdin);
        let _ = self.process.wait().await;
    }
}

/// Waits for stdin to close, which happens even after `kill -9`. Then ends each process that has
/// `variable` in its environment or whose id came on stdin, and their descendants.
pub fn keep(variable: &str) {
    let Ok(mut system) = System::new() else { return };
    let details = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    // An id may be reused once its process has ended.
    let identity = |process: &Process| (process.pid(), process.start_time());
    let mut known = HashSet::new();
    for id in io::stdin().lines().map_while(|line| line.ok()?.parse::<Pid>().ok()) {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, details);
        known.extend(system.process(id).map(identity));
    }
    let marker = format!("{variable}=1");
    for sweep in 0..MOST_SWEEPS {
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let is_marked = |process: &Process| {
            known.contains(&identity(process)) || process.environ().iter().any(|it| *it == *marker)
        };
        // Windows reuses the id of a dead parent, so a process that started later is a stranger.
        let parent = |child: &&Process| {
            system.process(child.parent()?).filter(|it| it.start_time() <= child.start_time())
        };
        // Start times are whole seconds, so a line of ancestors could still be a loop.
        let lineage = |process| std::iter::successors(Some(process), parent).take(64);
        let mut left: Vec<_> = system.processes().values().collect();
        left.retain(|&it| it.status() != ProcessStatus::Zombie && lineage(it).any(is_marked));
        // A process that outlives its parent can no longer be found through it.
        known.extend(left.iter().copied().map(identity));
        if left.is_empty() {
            return;
        }
        // Parents first, or a shell would report its children's end.
        left.sort_by_key(|&process| lineage(process).count());
        for process in left {
            match sweep {
                0 => process.kill_with(Signal::Term),
                SWEEPS_BEFORE_KILLING.. => process.kill_with(Signal::Kill),
                _ => None,
            };
        }
        std::thread::sleep(SWEEP_INTERVAL);
    }
}
