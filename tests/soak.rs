//! Each seed draws a maze, a bot and a link, and the bot must bring the flag home.
//!
//! `MAZEBOT_SOAK=10000 cargo test --release --test soak` plays that many seeds in place of the
//! first few.

use std::num::NonZeroU64;
use std::time::Duration;

use mazebot::maze::sim::Maze;
use mazebot::rng::{Rng, seeded_rng};
use mazebot::transport::memory::{Delays, play_over};
use mazebot::{Bot, Conversation, ExplorerKind, Family, MazeGame, Motion, PilotKind, Settings};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

const QUICK_SEEDS: u64 = 24;
const ROOMS: i32 = 10;
const FAMILIES: [Family; 5] =
    [Family::HuntAndKill, Family::Backtracker, Family::Transposed, Family::Braided, Family::Halls];

fn bots() -> [(&'static str, Settings); 5] {
    let usual = Settings::default();
    [
        ("default", usual),
        ("camera", usual.by_camera()),
        ("classic", Settings::classic()),
        ("drunk", Settings { pilot: PilotKind::Drunk, ..usual }),
        ("tremaux", Settings { explorer: ExplorerKind::Tremaux, ..usual }),
    ]
}

/// Nothing half of the time, and otherwise anything up to `most`.
fn amount(rng: &mut Rng, most: f32) -> f32 {
    if rng.random() { rng.random_range(0.001..=most) } else { 0.0 }
}

fn seconds(rng: &mut Rng, most: f32) -> Duration {
    Duration::from_secs_f32(amount(rng, most))
}

/// Plays `seed`, and says what was lost, if anything was.
fn loss(seed: u64) -> Option<String> {
    let rng = &mut seeded_rng(seed, "soak");
    let (name, settings) = *bots().choose(rng).unwrap();
    let family = *FAMILIES.choose(rng).unwrap();
    let motion = Motion {
        drift: amount(rng, 0.3),
        lost_keys: amount(rng, 0.1),
        dropped_keys: amount(rng, 0.1),
        repeated_keys: amount(rng, 0.1),
        ..Motion::EXACT
    };
    // Two stalls may meet, and together they stay short of the last resort.
    let delays = Delays {
        round_trip: seconds(rng, 0.5),
        mbits: rng.random::<bool>().then(|| rng.random_range(0.05..=100.0)),
        pause_every: NonZeroU64::new(rng.random_range(20..500)),
        pause: seconds(rng, 20.0),
        first_pause: seconds(rng, 20.0),
        win_pause: seconds(rng, 20.0),
    };
    let mut bot = Bot::new(Settings { seed, ..settings });
    let mut game = MazeGame::new(family.generate(ROOMS, seed), motion, seed);
    play_over(delays, &mut bot, &mut game, |_, _| {});
    let report = bot.report();
    let has_the_flag = report.flag.as_ref().is_some_and(|flag| flag.starts_with("MAZEBOT{"));
    // By camera with drift, the bot's place on its map may be far off, and the win a surprise.
    let foresees_the_win = !settings.camera_only || motion.drift == 0.0;
    let is_home = has_the_flag || (game.is_won() && !foresees_the_win);
    let outcome = report.outcome;
    (!is_home).then(|| format!("{seed}: {name} {family:?} {outcome:?} {motion:?} {delays:?}"))
}

#[test]
fn no_maze_and_no_flag_is_lost_on_any_link() {
    let seeds = std::env::var("MAZEBOT_SOAK").map_or(QUICK_SEEDS, |count| count.parse().unwrap());
    let losses: Vec<String> = (0..seeds).into_par_iter().filter_map(loss).collect();
    assert!(losses.is_empty(), "{} lost:\n{}", losses.len(), losses.join("\n"));
}

#[test]
fn a_pause_that_meets_the_probe_after_a_dropped_winning_key_loses_nothing() {
    assert_eq!([3970, 8302, 9780].map(loss), [None, None, None]);
}
