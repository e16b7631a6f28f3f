//! Shows a live run of the maze bot, frame by frame: its progress, or the terminal view.

use std::future::pending;

use indicatif::ProgressBar;
use tracing::error;

use crate::console;
use mazebot::transport::Observer;
use mazebot::view::terminal::{Leaving, LiveView};
use mazebot::{Bot, Conversation, Hangup};

pub struct MazeObserver {
    /// How a person left the view, if that stopped the run.
    pub leaving: Option<Leaving>,
    view: Option<LiveView>,
    /// The view opens on the first frame. Until then, a command may need the terminal for a
    /// password.
    wants_a_view: bool,
    /// Whether a person may drive. Leaving the view then ends the run.
    is_shared: bool,
    progress: ProgressBar,
}

impl MazeObserver {
    pub fn new(wants_a_view: bool, is_shared: bool) -> Self {
        let progress = if wants_a_view { ProgressBar::hidden() } else { console::progress(None) };
        Self { leaving: None, view: None, wants_a_view, is_shared, progress }
    }
}

impl Observer<Bot> for MazeObserver {
    fn receive(&mut self, bot: &mut Bot, mut bytes: &[u8]) {
        while bot.next_frame(&mut bytes).is_some() {
            if bot.mapper().position().is_some() && std::mem::take(&mut self.wants_a_view) {
                let opened = LiveView::open(bot.decisions().is_drunk() && !self.is_shared);
                self.view =
                    opened.inspect_err(|error| error!("cannot use the terminal: {error}")).ok();
                if self.view.is_none() && self.is_shared {
                    bot.hang_up(Hangup::Closed);
                }
            }
            self.view.iter_mut().for_each(|view| view.push(bot));
        }
        if let Some(position) = bot.mapper().position() {
            self.progress.set_message(format!("at {position} after {} keys", bot.report().keys));
        }
    }

    fn is_behind(&self) -> bool {
        self.view.as_ref().is_some_and(LiveView::is_behind)
    }

    async fn tick(&mut self, bot: &mut Bot) -> Result<(), Hangup> {
        let Some(view) = &mut self.view else { return pending().await };
        let Some(leaving) = view.tick(bot, self.is_shared).await.transpose() else { return Ok(()) };
        self.view = None;
        let leaving = leaving.unwrap_or_else(|error| {
            console::complain(&format!("cannot show the run: {error}"));
            // The terminal has been closed, and SIGHUP may come later or never.
            Leaving::Interrupted
        });
        // A run that was only watched goes on at full speed.
        if leaving == Leaving::Quit && !self.is_shared {
            return Ok(());
        }
        self.leaving = Some(leaving);
        Err(Hangup::Interrupted)
    }

    async fn finish(&mut self, bot: &mut Bot) {
        self.progress.finish_and_clear();
        if let Some(view) = self.view.take() {
            // The game is decided, and a failing terminal must not cost its result.
            let _ = view.finish(bot).await;
        }
    }
}
