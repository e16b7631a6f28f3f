//! Shows a run as it happens, and lets a person drive it.

use std::io;

use ratatui::crossterm::event::KeyCode::{self, Char, Down, Left, Right, Tab, Up};

use super::controls::{Binding, Controls, PAUSE, SPEED};
use super::dashboard::Caption;
use super::viewer::{Leaving, Viewer};
use crate::maze::{Bot, Key};
use crate::view::alignment::WhatIf;
use crate::view::scene::Scene;

/// The run may get a drunk move ahead of the view, so that what came of a decision is known.
const FRAMES_AHEAD: f64 = 24.0;
/// Five seconds.
const TICKS_ON_THE_END: u32 = 150;

const WATCHING: [Binding; 3] =
    [PAUSE, SPEED, Binding("a", "decision", "go on to the next alignment decision, and pause")];
const DRIVING: [Binding; 3] = [
    Binding("wasd ←↑↓→", "drive", "forward, turn left, back, turn right"),
    Binding("space", "autopilot", "hand over to the bot, or take control back"),
    Binding("- +", "speed", "make the autopilot slower or faster"),
];

/// Shows the scenes that it is given at a person's pace.
pub struct LiveView {
    viewer: Viewer,
    /// The one that is shown, and then those that wait.
    scenes: Vec<Scene>,
    /// The frame after which a person wants the next decision.
    skips_from: Option<u64>,
}

impl LiveView {
    /// Takes over the terminal. The first scene must be [pushed](Self::push) next.
    pub fn open(shows_alignment: bool) -> io::Result<Self> {
        Ok(Self { viewer: Viewer::open(shows_alignment)?, scenes: Vec::new(), skips_from: None })
    }

    /// Queues the frame that `bot` has just taken in.
    pub fn push(&mut self, bot: &Bot) {
        self.scenes.extend(Scene::of(bot.mapper(), bot.decisions()));
    }

    /// Whether the run should wait for the view.
    pub fn is_behind(&self) -> bool {
        let controls = &self.viewer.dashboard.controls;
        let lead = if controls.shows_alignment { FRAMES_AHEAD } else { 1.0 };
        self.scenes[1..].len() as f64 > controls.frames_a_tick().ceil().max(lead)
    }

    /// Waits until it is time to draw, and draws, unless the person has left. They may drive the
    /// bot if it `is_shared` with them. Cancel-safe.
    pub async fn tick(&mut self, bot: &mut Bot, is_shared: bool) -> io::Result<Option<Leaving>> {
        let takes = |key, controls: &mut Controls| match key {
            _ if is_shared => drive(bot, key),
            Char('a') if controls.shows_alignment => {
                self.skips_from = Some(self.scenes[0].frame.number);
                controls.is_paused = true;
                true
            }
            _ => false,
        };
        if let Some(leaving) = self.viewer.tick(takes).await? {
            return Ok(Some(leaving));
        }
        let (controls, waiting) = (&mut self.viewer.dashboard.controls, &self.scenes[1..]);
        let speed = controls.speed_in_words();
        let (status, bindings, mut due) = match is_shared.then(|| bot.has_autopilot()) {
            None => (speed, &WATCHING, controls.frames_due() as usize),
            Some(true) => (format!("autopilot {speed}"), &DRIVING, controls.frames_due() as usize),
            Some(false) => ("you are driving".to_owned(), &DRIVING, waiting.len()),
        };
        if let Some(from) = self.skips_from {
            let next = bot.decisions().list(None).map(|it| it.frame).find(|&frame| frame > from);
            due = waiting.partition_point(|it| it.frame.number <= next.unwrap_or(u64::MAX));
            self.skips_from.take_if(|_| due < waiting.len() || !controls.is_paused);
        }
        self.scenes.drain(..due.min(waiting.len()));
        let what_if = WhatIf::of(bot.decisions(), None, None);
        let caption = Caption { status, bindings, what_if: what_if.as_ref(), ..Caption::default() };
        self.viewer.show(&self.scenes[0], &caption).map(|()| None)
    }

    /// Shows what still waits, and then rests on the end of the run and its flag, unless the person
    /// leaves sooner.
    pub async fn finish(mut self, bot: &mut Bot) -> io::Result<()> {
        while self.scenes.len() > 1 {
            if self.tick(bot, false).await?.is_some() {
                return Ok(());
            }
        }
        let Some(last) = Scene::of(bot.mapper(), bot.decisions()) else { return Ok(()) };
        let flag = bot.mapper().reader.reward.flag();
        let caption = Caption { status: "game over".into(), flag, ..Caption::default() };
        for _ in 0..TICKS_ON_THE_END {
            self.viewer.show(&last, &caption)?;
            if self.viewer.tick(|_, _| false).await?.is_some() {
                break;
            }
        }
        Ok(())
    }
}

/// Acts on `key` if it is one for driving, and says whether it was.
fn drive(bot: &mut Bot, key: KeyCode) -> bool {
    match key {
        Char(' ') | Tab => bot.set_autopilot(!bot.has_autopilot()),
        Char('w') | Up => bot.press(Key::Forward),
        Char('a') | Left => bot.press(Key::Left),
        Char('s') | Down => bot.press(Key::Back),
        Char('d') | Right => bot.press(Key::Right),
        _ => return false,
    }
    true
}
