//! The built-in "Lost in Maze": the original's physics, handshake and frames.

mod families;
mod layout;
mod render;

use std::sync::Arc;

use rand::RngExt;

use crate::conversation::Game;
use crate::maze::geometry::{Cell, Key, Motion, Pose, ScreenSize};
use crate::rng::{Rng, seeded_rng};
pub use families::Family;
pub use layout::Layout;
use render::Renderer;

/// The original takes each answer with one read of this many bytes, and drops what shares it.
pub const ANSWER_READ: usize = 48;
const BANNER: &str = "\n\x1b[32;1m  ▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄
  \x1b[33m> · ·\x1b[32m █   ▄▄▄▄▄   █   ▄▄▄▄▄   █
  █▀▀ \x1b[33m·\x1b[32m ▀ █ █ \x1b[33m· · · ·\x1b[32m▀ █ \x1b[33m· ·\x1b[32m ▀▀▀█
  █   \x1b[33m· · · · ·\x1b[32m █▀▀ \x1b[33m· · ·\x1b[32m █ \x1b[33m· · *\x1b[32m
  ▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀\x1b[0m\n\n";
const REFUSAL: &str =
    "\x1b[31;1merror:\x1b[0m provide sane values (max width: 211; max height: 57)";
const WIN_MESSAGE: &str = "\x1b[1mYou saved Christmas, here is your reward:\x1b[0m";

/// A server of "Lost in Maze" that a referee can look into: the built-in game, or the original.
pub trait Maze: Game {
    /// The player's cell, once the handshake is done and each byte is a key.
    fn position(&self) -> Option<Cell>;

    /// Whether the player has reached the exit.
    fn is_won(&self) -> bool;

    /// Why the game itself has broken down, if it has.
    fn fault(&self) -> Option<&str> {
        None
    }
}

enum Stage {
    AskedWidth,
    AskedHeight { width: usize },
    Playing(Renderer),
    Won,
}

/// One session of the built-in "Lost in Maze", with the original's physics, handshake and frames.
///
/// ```
/// use mazebot::{Family, Game, MazeGame, Motion};
///
/// let mut game = MazeGame::new(Family::HuntAndKill.generate(5, 0), Motion::EXACT, 0);
/// let mut screen = Vec::new();
/// game.greet(&mut screen);
/// for input in ["19\n", "14\n", "d"] {
///     game.answer(&mut input.as_bytes(), &mut screen);
/// }
/// assert!(String::from_utf8_lossy(&screen).contains("pos: 01 01"));
/// assert_eq!(game.pose().heading, 0.25);
/// ```
pub struct MazeGame {
    layout: Arc<Layout>,
    motion: Motion,
    rng: Rng,
    /// Apart from `rng`, so that the link's faults leave the drift as it is.
    link_rng: Rng,
    flag: String,
    /// How many more frames have a working GPS box, or `None` if all do.
    gps_frames: Option<u64>,
    pose: Pose,
    stage: Stage,
}

impl MazeGame {
    /// `seed` decides the flag, and how an inexact `motion` strays.
    pub fn new(layout: impl Into<Arc<Layout>>, motion: Motion, seed: u64) -> Self {
        let layout: Arc<Layout> = layout.into();
        let token: u32 = seeded_rng(seed, "flag").random();
        Self {
            pose: Pose::starting_in(layout.start()),
            layout,
            motion,
            rng: seeded_rng(seed, "motion"),
            link_rng: seeded_rng(seed, "link"),
            flag: format!("MAZEBOT{{found_a_way_out_{token:08x}}}"),
            gps_frames: None,
            stage: Stage::AskedWidth,
        }
    }

    /// The same game, but after so many `frames` its GPS box shows only the exit.
    pub fn jam_gps_after(self, frames: Option<u64>) -> Self {
        Self { gps_frames: frames, ..self }
    }

    /// Where the player really is, for judging a player's beliefs.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    fn press(&mut self, key: Key, output: &mut Vec<u8>) {
        let amount = self.motion.amount(key, &mut self.rng);
        self.pose = self.pose.after(key, amount, |cell| self.layout.is_wall(cell));
        if self.pose.cell() == self.layout.exit() {
            output.extend(format!("{WIN_MESSAGE}\n{}\n", self.flag).bytes());
            self.stage = Stage::Won;
        } else {
            self.draw(output);
        }
    }

    fn draw(&mut self, output: &mut Vec<u8>) {
        if let Stage::Playing(renderer) = &mut self.stage {
            renderer.draw(&self.layout, self.pose, self.gps_frames != Some(0), output);
            self.gps_frames = self.gps_frames.map(|frames| frames.saturating_sub(1));
        }
    }
}

impl Game for MazeGame {
    fn greet(&mut self, output: &mut Vec<u8>) {
        output.extend(format!("{BANNER}width: ").bytes());
    }

    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>) {
        match self.stage {
            Stage::AskedWidth => {
                self.stage = Stage::AskedHeight { width: take_number(input) };
                output.extend(b"height: ");
            }
            Stage::AskedHeight { width } => match ScreenSize::new(width, take_number(input)) {
                Ok(size) => {
                    self.stage = Stage::Playing(Renderer::new(size));
                    self.draw(output);
                }
                Err(_) => {
                    self.stage = Stage::AskedWidth;
                    output.extend(format!("{REFUSAL}\n\nwidth: ").bytes());
                }
            },
            Stage::Playing(_) => {
                let Some(&byte) = input.split_off_first() else { return };
                let Some(key) = Key::from_byte(byte) else { return self.draw(output) };
                for _ in 0..self.motion.arrivals(&mut self.link_rng) {
                    if !self.is_over() {
                        self.press(key, output);
                    }
                }
            }
            Stage::Won => *input = &[],
        }
    }

    fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Won)
    }
}

impl Maze for MazeGame {
    fn position(&self) -> Option<Cell> {
        matches!(self.stage, Stage::Playing(_) | Stage::Won).then(|| self.pose.cell())
    }

    fn is_won(&self) -> bool {
        self.is_over()
    }
}

/// The number that an answer begins with, or 0.
fn take_number(input: &mut &[u8]) -> usize {
    let answer = input.split_off(..input.len().min(ANSWER_READ)).unwrap_or_default();
    let digits = answer.trim_ascii_start().iter().take_while(|byte| byte.is_ascii_digit());
    digits.map(|&digit| char::from(digit)).collect::<String>().parse().unwrap_or(0)
}

#[cfg(test)]
mod tests;
