//! The terminal views: of a live run, of a recording, and of a game played by hand.

mod console;
mod dashboard;
mod keyboard;
mod live;
mod panels;
mod playback;
mod speed;
mod timeline;

use std::io;
use std::pin::Pin;

use ratatui::crossterm::event::KeyCode;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};

use crate::transport::signals;
pub use console::Console;
use console::Press;
use dashboard::{Binding, Caption, Dashboard, Toggles};
pub use live::{Driver, LiveView, Request};
pub use playback::watch_recording;
pub(super) use speed::{SPEEDS, USUAL_LEVEL};
pub use timeline::Timeline;

use super::Scene;
use super::painter::Painter;

/// How a person left a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    Quit,
    Interrupted,
}

/// What a person has asked of a view since its last tick.
enum Input {
    Keys(Vec<KeyCode>),
    Leave(Leaving),
}

/// What every view has: a console, a clock, and the keys that change what is shown.
struct Viewer {
    console: Console,
    toggles: Toggles,
    /// The capital letters that are keys of their own. Others count as lower case, for Caps Lock.
    capitals: &'static [char],
    painter: Painter,
    /// Whether every key goes to the view, which is asking for a number.
    is_prompting: bool,
    /// Made on the first tick, since it needs a runtime.
    ticks: Option<Interval>,
    signal: Pin<Box<dyn Future<Output = ()>>>,
}

impl Viewer {
    fn open(capitals: &'static [char]) -> io::Result<Self> {
        signals::catch_hangups();
        let signal = Box::pin(signals::interrupted());
        Ok(Self {
            console: Console::open()?,
            toggles: Toggles::default(),
            capitals,
            painter: Painter::default(),
            is_prompting: false,
            ticks: None,
            signal,
        })
    }

    /// Waits until it is time to draw again. Cancel-safe.
    async fn tick(&mut self) -> io::Result<Input> {
        let ticks = self.ticks.get_or_insert_with(|| interval(speed::TICK));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        tokio::select! {
            biased;
            () = &mut self.signal => return Ok(Input::Leave(Leaving::Interrupted)),
            _ = ticks.tick() => {}
        }
        let mut keys = Vec::new();
        while let Some(press) = self.console.pressed()? {
            let key = match press {
                Press::Interrupt => return Ok(Input::Leave(Leaving::Interrupted)),
                Press::Key(KeyCode::Char(letter)) if !self.capitals.contains(&letter) => {
                    KeyCode::Char(letter.to_ascii_lowercase())
                }
                Press::Key(key) => key,
            };
            match key {
                _ if self.is_prompting => keys.push(key),
                _ if self.toggles.take(key) => {}
                KeyCode::Char('q') | KeyCode::Esc => return Ok(Input::Leave(Leaving::Quit)),
                _ => keys.push(key),
            }
        }
        Ok(Input::Keys(keys))
    }

    fn show(&mut self, scene: Option<&Scene>, caption: &Caption) -> io::Result<()> {
        let dashboard =
            Dashboard { scene, caption, toggles: self.toggles, painter: &mut self.painter };
        let began = Instant::now();
        self.console.draw(|frame| frame.render_widget(dashboard, frame.area()))?;
        // On a slow terminal the next tick would always be due, and the run would get no turn.
        if let Some(ticks) = self.ticks.as_mut().filter(|_| began.elapsed() > speed::TICK / 2) {
            ticks.reset_after(speed::TICK / 2);
        }
        Ok(())
    }
}
