//! Shows a run as it happens, and lets a person drive it.

use std::collections::VecDeque;
use std::io;

use ratatui::crossterm::event::KeyCode::{self, Char, Down, Left, Right, Tab, Up};

use super::speed::Speed;
use super::{Binding, Caption, Input, Leaving, Viewer};
use crate::maze::geometry::Key;
use crate::view::Scene;

const DRIVING: [Binding; 3] = [
    Binding("wasd ←↑↓→", "drive", "forward, turn left, back, turn right"),
    Binding("space", "autopilot", "hand over to the bot, or take control back"),
    Binding("- +", "speed", "make the autopilot slower or faster"),
];

/// Who sends the keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Driver {
    /// The bot, with no way for a person to take over.
    Bot,
    Autopilot,
    Person,
}

/// What a person asks of the run.
pub enum Request {
    Press(Key),
    ToggleAutopilot,
    Leave(Leaving),
}

/// Shows the scenes that it is given at a person's pace.
pub struct LiveView {
    viewer: Viewer,
    speed: Speed,
    queued: VecDeque<Scene>,
    shown: Option<Scene>,
}

impl LiveView {
    pub fn open() -> io::Result<Self> {
        Ok(Self {
            viewer: Viewer::open(&[])?,
            speed: Speed::default(),
            queued: [].into(),
            shown: None,
        })
    }

    pub fn push(&mut self, scene: Scene) {
        self.queued.push_back(scene);
    }

    /// Whether the run should wait for the view.
    pub fn is_behind(&self) -> bool {
        self.queued.len() > self.speed.most_a_tick()
    }

    /// Waits until it is time to draw, draws, and gives what was asked meanwhile. Cancel-safe.
    pub async fn tick(&mut self, driver: Driver) -> io::Result<Vec<Request>> {
        let keys = match self.viewer.tick().await? {
            Input::Keys(keys) => keys,
            Input::Leave(leaving) => return Ok(vec![Request::Leave(leaving)]),
        };
        let requests = keys.into_iter().filter_map(|key| self.take(key, driver)).collect();
        let due = if driver == Driver::Person { usize::MAX } else { self.speed.tick() as usize };
        let latest = self.queued.drain(..due.min(self.queued.len())).next_back();
        self.shown = latest.or(self.shown.take());
        let (status, bindings) = match driver {
            Driver::Bot => (self.speed.describe(), &Speed::BINDINGS[..]),
            Driver::Autopilot => (format!("autopilot {}", self.speed.describe()), &DRIVING[..]),
            Driver::Person => ("you are driving".to_owned(), &DRIVING[..]),
        };
        self.viewer.show(self.shown.as_ref(), &Caption { status, bindings, timeline: None })?;
        Ok(requests)
    }

    /// Shows what is still queued, and then rests on `last` for five seconds, unless the person
    /// leaves sooner.
    pub async fn finish(mut self, last: Scene) -> io::Result<()> {
        const TICKS: u32 = 150;
        while !self.queued.is_empty() {
            if let [Request::Leave(_)] = self.tick(Driver::Bot).await?[..] {
                return Ok(());
            }
        }
        let caption = Caption { status: "game over".into(), ..Caption::default() };
        for _ in 0..TICKS {
            self.viewer.show(Some(&last), &caption)?;
            if let Input::Leave(_) = self.viewer.tick().await? {
                break;
            }
        }
        Ok(())
    }

    fn take(&mut self, key: KeyCode, driver: Driver) -> Option<Request> {
        match (key, driver != Driver::Bot) {
            (Char(' ') | Tab, true) => Some(Request::ToggleAutopilot),
            (Char('w') | Up, true) => Some(Request::Press(Key::Forward)),
            (Char('a') | Left, true) => Some(Request::Press(Key::Left)),
            (Char('s') | Down, true) => Some(Request::Press(Key::Back)),
            (Char('d') | Right, true) => Some(Request::Press(Key::Right)),
            _ => {
                self.speed.take(key);
                None
            }
        }
    }
}
