//! One session of the maze game.

use std::sync::Arc;
use std::time::Duration;

use rand::RngExt;

use super::Layout;
use super::gps_box::GpsBox;
use super::render::Renderer;
use crate::conversation::Game;
use crate::maze::geometry::{Cell, Key, Motion, Pose, ScreenSize};
use crate::rng::{Rng, seeded_rng};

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
    gps_frames: Option<u64>,
    pose: Pose,
    stage: Stage,
}

impl std::fmt::Debug for MazeGame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("MazeGame")
            .field("pose", &self.pose)
            .field("motion", &self.motion)
            .finish_non_exhaustive()
    }
}

impl MazeGame {
    /// The original's container ends the program after this long.
    pub const TIME_LIMIT: Duration = Duration::from_secs(1200);

    /// `seed` decides the flag, and how an inexact `motion` strays.
    pub fn new(layout: impl Into<Arc<Layout>>, motion: Motion, seed: u64) -> Self {
        let layout: Arc<Layout> = layout.into();
        Self {
            pose: Pose::starting_in(layout.start()),
            layout,
            motion,
            rng: seeded_rng(seed, "motion"),
            link_rng: seeded_rng(seed, "link"),
            flag: format!(
                "MAZEBOT{{found_a_way_out_{:08x}}}",
                seeded_rng(seed, "flag").random::<u32>()
            ),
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

    fn press(&mut self, byte: u8, output: &mut Vec<u8>) {
        if let Some(key) = Key::from_byte(byte) {
            let amount = self.motion.amount(key, &mut self.rng);
            self.pose = self.pose.after(key, amount, |cell| self.layout.is_wall(cell));
        }
        if self.pose.cell() == self.layout.exit() {
            output.extend(format!("{WIN_MESSAGE}\n{}\n", self.flag).bytes());
            self.stage = Stage::Won;
        } else {
            self.draw(output);
        }
    }

    fn draw(&mut self, output: &mut Vec<u8>) {
        if let Stage::Playing(renderer) = &mut self.stage {
            renderer.draw(&self.layout, self.pose, output);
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
                    let gps_box = GpsBox::jammed_after(self.gps_frames);
                    self.stage = Stage::Playing(Renderer::new(size, gps_box));
                    self.draw(output);
                }
                Err(_) => {
                    self.stage = Stage::AskedWidth;
                    output.extend(format!("{REFUSAL}\n\nwidth: ").bytes());
                }
            },
            Stage::Playing(_) => {
                if let Some(&byte) = input.split_off_first() {
                    let is_move = Key::from_byte(byte).is_some();
                    for _ in 0..if is_move { self.motion.arrivals(&mut self.link_rng) } else { 1 } {
                        if !self.is_over() {
                            self.press(byte, output);
                        }
                    }
                }
            }
            Stage::Won => *input = &[],
        }
    }

    fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Won)
    }

    fn time_limit(&self) -> Duration {
        Self::TIME_LIMIT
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
    String::from_iter(digits.map(|&digit| char::from(digit))).parse().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transcript(reads: &[&str]) -> String {
        let layout: Layout = "1111\n1001\n1101\n1111".parse().unwrap();
        let mut game = MazeGame::new(layout, Motion::EXACT, 0);
        String::from_utf8(crate::testing::answers(&mut game, reads)).unwrap()
    }

    #[test]
    fn a_bad_size_is_refused_and_asked_for_again() {
        let said = transcript(&["300\n", "20\n", "19\n", "14\n"]);
        assert!(said.contains(&format!("height: {REFUSAL}\n\nwidth: height: \x1b[2J")));
    }

    #[test]
    fn every_byte_draws_a_frame_but_those_that_share_a_read_with_an_answer() {
        assert_eq!(transcript(&["19\n", "14\nwww", "a?\n"]).matches("\x1b[2J").count(), 4);
    }

    #[test]
    fn the_winning_key_draws_the_flag_instead_of_a_frame() {
        let said = transcript(&["19\n", "14\n", "wwwwddddddwwwwww"]);
        assert_eq!(said.matches("\x1b[2J").count(), 13);
        assert!(said.contains(&format!("+\x1b[0m\n{WIN_MESSAGE}\nMAZEBOT{{")));
    }
}
