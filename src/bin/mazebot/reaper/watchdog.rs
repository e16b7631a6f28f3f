//! Ends a long search on Ctrl-C or timeout, which the link cannot notice while the search runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::flags::server::block_on;
use mazebot::transport::interrupted;

/// Lets the link's own alarm go off first, so that it names the outcome.
const LAG: Duration = Duration::from_millis(50);

/// A flag that another thread raises after `timeout`, or on Ctrl-C.
pub fn alarm(timeout: Duration) -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = flag.clone();
    std::thread::spawn(move || {
        block_on(async {
            let _ = tokio::time::timeout(timeout, interrupted()).await;
            tokio::time::sleep(LAG).await;
            raised.store(true, Ordering::Relaxed);
        })
    });
    flag
}
