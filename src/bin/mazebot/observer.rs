//! Shows a live run of the maze bot, frame by frame: its progress, or the terminal view.

use std::future::pending;

use indicatif::ProgressBar;

use crate::session::{Referee, Standing};
use crate::streams;
use mazebot::conversation::{Conversation, Hangup, Marker, Reason, Traffic};
use mazebot::maze::bot::{Bot, Report, Settings};
use mazebot::maze::decisions::Decisions;
use mazebot::reaper::{Decoder, Message};
use mazebot::transport::Observer;
use mazebot::view::Scene;
use mazebot::view::terminal::{Leaving, LiveView};

const WRONG_GAME: &str = "this is a MazeReaper server: `mazebot reaper run` plays it";

pub struct MazeObserver {
    /// Those of a run that is being shown.
    decisions: Decisions,
    /// Why the next keys are sent. A recovery holds for one batch, and then the reason again.
    reason: Option<Reason>,
    recovery: Option<Reason>,
    /// How a person left the view, if that stopped the run.
    pub leaving: Option<Leaving>,
    /// Whether the server turned out to be MazeReaper's.
    met_the_reaper: bool,
    reaper: Decoder,
    view: Option<LiveView>,
    /// The view opens on the first frame. Until then, a command may need the terminal for a password.
    wants_a_view: bool,
    /// Whether a person may drive. Leaving the view then ends the run.
    is_shared: bool,
    progress: ProgressBar,
}

impl MazeObserver {
    pub fn new(settings: Settings, wants_a_view: bool, is_shared: bool) -> Self {
        Self {
            decisions: Decisions::new(Some(settings)),
            reason: None,
            recovery: None,
            leaving: None,
            met_the_reaper: false,
            reaper: Decoder::default(),
            view: None,
            wants_a_view,
            is_shared,
            progress: if wants_a_view { ProgressBar::hidden() } else { streams::progress(None) },
        }
    }

    fn open_view(&mut self, bot: &mut Bot) {
        let complain = |error: &_| streams::complain(&format!("cannot use the terminal: {error}"));
        let Some(first) = Scene::of(bot.mapper(), &self.decisions) else { return };
        self.view = LiveView::open(first, self.decisions.is_drunk() && !self.is_shared)
            .inspect_err(complain)
            .ok();
        if self.view.is_none() && self.is_shared {
            bot.hang_up(Hangup::Interrupted);
        }
    }
}

impl Referee<Bot> for MazeObserver {
    fn standing(&self, bot: &Bot) -> Standing {
        let Report { outcome, reason, flag, reward, .. } = bot.report().clone();
        let reason = if self.met_the_reaper { Some(WRONG_GAME.to_owned()) } else { reason };
        Standing { outcome, reason, flag, reward }
    }
}

impl Observer<Bot> for MazeObserver {
    fn receive(&mut self, bot: &mut Bot, mut bytes: &[u8]) {
        let asks_to_start = |&byte: &u8| self.reaper.feed(byte) == Ok(Some(Message::StartPrompt));
        // The other game waits for a word that this bot will never send.
        if bot.report().round_trips == 0 && bytes.iter().any(asks_to_start) {
            self.met_the_reaper = true;
            bot.receive(bytes);
            return bot.hang_up(Hangup::Closed);
        }
        while bot.next_frame(&mut bytes).is_some() {
            if let Some(view) = &mut self.view {
                view.push(bot.mapper(), &self.decisions);
            } else if std::mem::take(&mut self.wants_a_view) {
                self.open_view(bot);
            }
        }
        if let Some(position) = bot.mapper().position() {
            self.progress.set_message(format!("at {position} after {} keys", bot.report().keys));
        }
    }

    fn note(&mut self, bot: &Bot, traffic: Traffic) {
        match traffic {
            Traffic::Marked(&Marker::Reason(it)) if it.is_recovery() => self.recovery = Some(it),
            Traffic::Marked(&Marker::Reason(reason)) => self.reason = Some(reason),
            Traffic::Sent(keys) if self.view.is_some() => {
                self.decisions.sent(keys, self.recovery.take().or(self.reason), bot.mapper());
            }
            _ => {}
        }
    }

    fn awaited(&self, bot: &Bot) -> String {
        bot.awaited()
    }

    fn is_behind(&self) -> bool {
        self.view.as_ref().is_some_and(LiveView::is_behind)
    }

    async fn tick(&mut self, bot: &mut Bot) -> Result<(), Hangup> {
        let Some(view) = &mut self.view else { return pending().await };
        let ticked = view.tick(self.is_shared.then_some(bot), &self.decisions).await;
        let Some(leaving) = ticked.transpose() else { return Ok(()) };
        self.view = None;
        let leaving = leaving.unwrap_or_else(|error| {
            streams::complain(&format!("cannot show the run: {error}"));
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

    async fn finish(&mut self, bot: &Bot, was_interrupted: bool) {
        self.progress.finish_and_clear();
        if let Some(view) = self.view.take().filter(|_| !was_interrupted) {
            // The game is decided, and a failing terminal must not cost its result.
            let _ = view.finish(bot.mapper(), &self.decisions).await;
        }
    }
}
