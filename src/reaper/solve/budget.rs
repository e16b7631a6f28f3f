//! How much a search may store, whether it is still wanted, and who hears how far it has got.

use std::sync::atomic::{AtomicBool, Ordering};

/// Why a puzzle got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The search needs more than this many MiB.
    #[error("no answer within the memory limit of {0} MiB")]
    MemoryLimit(u32),
    /// [`Solver::cancelled`](super::Solver::cancelled) was raised.
    #[error("the search was cancelled")]
    Cancelled,
}

/// What a step of a search returns.
pub(super) type Result<T> = std::result::Result<T, SolveError>;

/// A limit on memory, and a way to be cancelled and to be heard.
#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    pub limit_mib: u32,
    /// The bytes that are set aside already.
    pub used: usize,
    pub cancelled: &'a AtomicBool,
    /// Hears a lower bound, and the moves of the best route: `u32::MAX` while there is none.
    pub report: &'a dyn Fn(u32, u32),
}

impl Budget<'_> {
    /// What is left once `bytes` are set aside. Fails if they do not fit, or on cancellation.
    pub fn less(self, bytes: usize) -> Result<Self> {
        let used = self.used.saturating_add(bytes);
        if used as u64 > u64::from(self.limit_mib) << 20 {
            return Err(self.exceeded());
        }
        self.check_cancelled()?;
        Ok(Self { used, ..self })
    }

    pub fn exceeded(self) -> SolveError {
        SolveError::MemoryLimit(self.limit_mib)
    }

    pub fn check_cancelled(self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) { Err(SolveError::Cancelled) } else { Ok(()) }
    }
}
