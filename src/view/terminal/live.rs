//! Shows a run as it happens, and lets a person drive it.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow::{Break, Continue};

use ratatui::crossterm::event::KeyCode::{self, Char, Down, Left, Right, Tab, Up};

use super::alignment::AlignmentView;
use super::dashboard::{Binding, Caption, PAUSE, SPEED};
use super::{Leaving, Speed, Viewer};
use crate::maze::decisions::Decisions;
use crate::maze::geometry::Key;
use crate::view::Scene;
use crate::view::alignment::WhatIf;

/// The run may get a drunk move ahead of the view, so that what came of a decision is known.
const FRAMES_AHEAD: f64 = 24.0;

const WATCHING: [Binding; 3] =
    [PAUSE, SPEED, Binding("a", "decision", "go on to the next alignment decision, and pause")];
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
    /// The bot, until the person takes control back.
    Autopilot,
    /// The person, who may hand over to the bot.
    Person,
}

/// What a person asks of the run.
pub enum Request {
    /// To send this key.
    Press(Key),
    /// To hand over to the bot, or take control back.
    ToggleAutopilot,
    /// To close the view.
    Leave(Leaving),
}

/// Shows the scenes that it is given at a person's pace.
pub struct LiveView {
    viewer: Viewer,
    speed: Speed,
    queued: VecDeque<Scene>,
    shown: Scene,
    /// The frame after which a person wants the next decision.
    skips_from: Option<u64>,
}

impl LiveView {
    /// Takes over the terminal, to show the run from its `first` scene.
    pub fn open(first: Scene, shows_alignment: bool) -> io::Result<Self> {
        let (viewer, speed) = (Viewer::open("", shows_alignment)?, Speed::default());
        Ok(Self { viewer, speed, queued: VecDeque::new(), shown: first, skips_from: None })
    }

    /// Queues the next scene.
    pub fn push(&mut self, scene: Scene) {
        self.queued.push_back(scene);
    }

    /// Whether the run should wait for the view.
    pub fn is_behind(&self) -> bool {
        let lead = if self.viewer.toggles.hides_alignment { 1.0 } else { FRAMES_AHEAD };
        self.queued.len() as f64 > self.speed.frames_a_tick().ceil().max(lead)
    }

    /// Waits until it is time to draw, draws, and gives what was asked meanwhile. Cancel-safe.
    pub async fn tick(
        &mut self,
        driver: Driver,
        decisions: &Decisions,
    ) -> io::Result<Vec<Request>> {
        let keys = match self.viewer.tick().await? {
            Continue(keys) => keys,
            Break(leaving) => return Ok(vec![Request::Leave(leaving)]),
        };
        let requests = keys.into_iter().filter_map(|key| self.take(key, driver)).collect();
        let what_if = WhatIf::of(decisions, None, u64::MAX);
        let mut due = self.speed.tick() as usize;
        if driver == Driver::Person {
            due = self.queued.len();
        } else if let Some(from) = self.skips_from {
            let next = decisions.list(None).find(|it| it.frame > from).map(|it| it.frame);
            due = self.queued.partition_point(|it| it.frame.number <= next.unwrap_or(u64::MAX));
            self.skips_from.take_if(|_| due < self.queued.len() || !self.speed.paused);
        }
        if let Some(latest) = self.queued.drain(..due.min(self.queued.len())).next_back() {
            self.shown = latest;
        }
        let (status, bindings) = match driver {
            Driver::Bot => (self.speed.describe(), &WATCHING),
            Driver::Autopilot => (format!("autopilot {}", self.speed.describe()), &DRIVING),
            Driver::Person => ("you are driving".to_owned(), &DRIVING),
        };
        let alignment = what_if.as_ref().map(|what_if| AlignmentView { what_if, selected: None });
        let caption = Caption { status, bindings, alignment, ..Caption::default() };
        self.viewer.show(&self.shown, &caption)?;
        Ok(requests)
    }

    /// Shows what is still queued, and then rests on the `last` scene and the `flag` for five
    /// seconds, unless the person leaves sooner.
    pub async fn finish(
        mut self,
        last: Scene,
        decisions: &Decisions,
        flag: Option<&str>,
    ) -> io::Result<()> {
        const TICKS: u32 = 150;
        while !self.queued.is_empty() {
            if let [Request::Leave(_)] = self.tick(Driver::Bot, decisions).await?[..] {
                return Ok(());
            }
        }
        let caption = Caption { status: "game over".into(), flag, ..Caption::default() };
        for _ in 0..TICKS {
            self.viewer.show(&last, &caption)?;
            if self.viewer.tick().await?.is_break() {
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
            (Char('a'), false) if !self.viewer.toggles.hides_alignment => {
                self.skips_from = Some(self.shown.frame.number);
                self.speed.paused = true;
                None
            }
            _ => {
                self.speed.take(key);
                None
            }
        }
    }
}
