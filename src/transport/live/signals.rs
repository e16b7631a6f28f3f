//! Ctrl-C and SIGTERM, as one flag that any work can look at.
//!
//! Until [`catch`] they end the process at once. After it they only raise the flag, so that the
//! work can tidy up, and [`resend`] then ends the process as the signal would have. A shell leaves
//! a loop only if its command died of the signal.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The number of the latest signal, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_RELEASED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static LISTENING: LazyLock<()> = LazyLock::new(|| listen([SIGINT, SIGTERM]));

/// From now on, a signal only raises the flag.
pub fn catch() {
    LazyLock::force(&LISTENING);
    IS_RELEASED.store(false, SeqCst);
}

/// Catches a terminal's hang-up and SIGQUIT too. Only a view does so, since it overrides `nohup`.
pub fn catch_hangups() {
    catch();
    #[cfg(unix)]
    listen([signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT]);
}

/// From now on, a signal ends the process at once again. It is for work with nothing to tidy up.
pub fn release() {
    IS_RELEASED.store(true, SeqCst);
}

/// Whether a signal has been caught.
pub fn is_interrupted() -> bool {
    CAUGHT.load(SeqCst) != 0
}

/// Catches signals, and resolves once there has been one.
pub async fn interrupted() {
    catch();
    while !is_interrupted() {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

/// Ends the process by the signal that was caught, or else by SIGINT: in a view, Ctrl-C is a key.
/// On Windows it returns.
pub fn resend() {
    if cfg!(unix) {
        let signal = if is_interrupted() { CAUGHT.load(SeqCst) as i32 } else { SIGINT };
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

fn listen(signals: [i32; 2]) {
    for signal in signals {
        signal_hook::flag::register_conditional_default(signal, IS_RELEASED.clone())
            .and(signal_hook::flag::register_usize(signal, CAUGHT.clone(), signal as usize))
            .expect("these signals can be caught");
    }
}
