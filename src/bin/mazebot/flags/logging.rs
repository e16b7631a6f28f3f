//! `-v`, `-q`, `RUST_LOG` and `NO_COLOR`.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;

static QUIET: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(next_display_order = 900)]
pub struct Verbosity {
    /// Log more to stderr; repeat for yet more
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// Print only the result and errors
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    quiet: bool,
}

impl Verbosity {
    pub fn start_logging(&self) {
        QUIET.store(self.quiet, Ordering::Relaxed);
        let level = match self.verbose {
            _ if self.quiet => LevelFilter::ERROR,
            0 => LevelFilter::WARN,
            1 => LevelFilter::INFO,
            2 => LevelFilter::DEBUG,
            _ => LevelFilter::TRACE,
        };
        let filter = EnvFilter::builder().with_default_directive(level.into()).from_env_lossy();
        let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
        let logger = logger.log_internal_errors(false).without_time().with_target(false);
        // Left alone, the logger colours its lines unless `NO_COLOR` is set.
        if io::stderr().is_terminal() { logger.init() } else { logger.with_ansi(false).init() }
    }
}

pub fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}
