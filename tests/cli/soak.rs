//! Each seed draws a maze, a bot and a link, and the bot must win.
//!
//! `MAZEBOT_SOAK=10000 cargo test --test cli soak` plays that many seeds in place of the first few.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::harness::run;

const QUICK_SEEDS: u64 = 24;
const BOTS: [&str; 5] = ["", "--camera-only", "--classic", "--pilot drunk", "--explorer tremaux"];
const FAMILIES: [&str; 5] = ["hunt-and-kill", "backtracker", "transposed", "braided", "halls"];

/// The arguments of the command that plays `seed`.
fn draw(seed: u64) -> String {
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
    let [bot, family] = [BOTS, FAMILIES].map(|choices| *choices.choose(&mut rng).unwrap());
    let mut words = format!("bench --mazes 1 --rooms 10 --seed {seed} --family {family} {bot}");
    let pauses = format!("--pause-every {} --pause-secs", rng.random_range(20..500));
    for (flag, most) in [
        ("--drift", 0.3),
        ("--lose-keys", 0.1),
        ("--drop-keys", 0.1),
        ("--repeat-keys", 0.1),
        ("--rtt-ms", 500.0),
        (&pauses, 20.0),
    ] {
        if rng.random() {
            words += &format!(" {flag} {:.3}", rng.random_range(0.001..=most));
        }
    }
    words
}

#[test]
fn no_maze_is_lost_on_any_link() {
    let seeds = std::env::var("MAZEBOT_SOAK").map_or(QUICK_SEEDS, |count| count.parse().unwrap());
    let is_lost = |words: &String| run(words).status != 0;
    let lost: Vec<String> = (0..seeds).into_par_iter().map(draw).filter(is_lost).collect();
    assert!(lost.is_empty(), "lost:\nmazebot {}", lost.join("\nmazebot "));
}
