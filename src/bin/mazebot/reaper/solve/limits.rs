//! Ends `reaper solve` on its timeout or on Ctrl-C, and shows how a long search is going.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

use crate::reaper::watchdog;
use crate::streams;
use mazebot::reaper::Outcome;

/// How often a spinner turns and a wait is checked. A shorter search shows no spinner.
const TICK: Duration = Duration::from_millis(100);

/// The command's timeout, and Ctrl-C.
pub struct Cancellation {
    pub flag: Arc<AtomicBool>,
    began: Instant,
    timeout: Duration,
}

/// A search that ended without an answer.
#[derive(Debug, thiserror::Error)]
#[error("{words}")]
pub struct GaveUp {
    pub outcome: Outcome,
    pub words: String,
}

impl Cancellation {
    pub fn after(timeout: Duration) -> Self {
        Self { began: Instant::now(), flag: watchdog::alarm(timeout), timeout }
    }

    /// Why the flag was raised.
    pub fn cause(&self) -> GaveUp {
        if self.began.elapsed() < self.timeout {
            return GaveUp { outcome: Outcome::Interrupted, words: "interrupted".into() };
        }
        let words = format!("no answer within the timeout of {} s", self.timeout.as_secs_f64());
        GaveUp { outcome: Outcome::Timeout, words }
    }

    /// Waits for `work` that cannot check the flag itself, such as reading from a terminal.
    pub fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, GaveUp> {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()));
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(result) => return Ok(result),
                Err(_) if self.flag.load(Ordering::Relaxed) => return Err(self.cause()),
                Err(_) => (),
            }
        }
    }
}

/// A spinner that appears once a search has taken a while, and goes when this is dropped.
pub struct SearchSpinner {
    began: Instant,
    bar: OnceCell<ProgressBar>,
}

impl SearchSpinner {
    pub fn start() -> Self {
        Self { began: Instant::now(), bar: OnceCell::new() }
    }

    pub fn show(&self, message: impl FnOnce() -> String) {
        if self.began.elapsed() >= TICK {
            let bar = self.bar.get_or_init(|| {
                let bar = streams::progress(None).with_finish(ProgressFinish::AndClear);
                bar.enable_steady_tick(TICK);
                bar
            });
            bar.set_message(message());
        }
    }
}
