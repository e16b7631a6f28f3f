//! Bots with an atlas, against the built-in game.

use proptest::prelude::*;

use super::*;
use crate::conversation::{Conversation, Game, Hangup, Outcome};
use crate::maze::bot::{Bot, Settings};
use crate::maze::explore::{Explorer, ExplorerKind};
use crate::maze::file::Drawing;
use crate::maze::geometry::{Cell, Key, Motion, Pose, Stride};
use crate::maze::map::{Map, Terrain};
use crate::maze::mapper::Mapper;
use crate::maze::sim::{Family, Layout, MazeGame};
use crate::testing::{answers, seeded};

const ROOMS: i32 = 14;

fn maze(seed: u64) -> MazeFile {
    Family::Backtracker.generate(ROOMS, seed).as_file()
}

fn atlas(mazes: impl IntoIterator<Item = MazeFile>) -> Atlas {
    let entry = |(maze, number): (_, u32)| Entry { name: number.to_string(), maze }.into();
    Atlas { entries: mazes.into_iter().zip(0..).map(entry).collect() }
}

fn game(maze: &MazeFile, motion: Motion) -> MazeGame {
    MazeGame::new(Layout::of_file(maze.clone()), motion, 0)
}

fn play_as(settings: Settings, atlas: &Atlas, mut game: MazeGame) -> Bot {
    let mut bot = Bot::new(settings).with_atlas(atlas);
    crate::testing::play(&mut bot, &mut game);
    bot
}

fn play(atlas: &Atlas, maze: &MazeFile) -> Bot {
    play_as(Settings::default(), atlas, game(maze, Motion::EXACT))
}

#[track_caller]
fn won(bot: &Bot) -> &Mapper {
    assert_eq!(bot.report().outcome, Some(Outcome::Won), "{:?}", bot.report());
    bot.mapper()
}

fn route(maze: &MazeFile) -> Vec<Cell> {
    Map::revealed(&maze.terrain, maze.exit).route(maze.start, maze.exit).unwrap()
}

/// `maze` with its route walled off at a `share` of its length, and opened somewhere else.
fn rerouted(maze: &MazeFile, share: f32) -> MazeFile {
    let (route, mut changed) = (route(maze), maze.clone());
    changed.terrain[route[(route.len() as f32 * share) as usize | 1]] = Terrain::Wall;
    let is_door = |c: &Cell| (c.x + c.y) % 2 == 1 && c.x.min(c.y) > 0 && c.x.max(c.y) < 2 * ROOMS;
    let doors = maze.terrain.cells().rev().filter(is_door).filter(|door| !route.contains(door));
    let opened = |door| {
        let mut opened = changed.clone();
        opened.terrain[door] = Terrain::Floor;
        Map::revealed(&opened.terrain, maze.exit).route(maze.start, maze.exit).map(|_| opened)
    };
    doors.filter_map(opened).next().unwrap()
}

#[test]
fn a_second_run_walks_straight_to_the_exit_in_few_batches() {
    let first_runs: Vec<_> = (0..5).map(|seed| play(&Atlas::default(), &maze(seed))).collect();
    let atlas = atlas(first_runs.iter().map(|bot| MazeFile::seen_by(bot.mapper()).unwrap()));
    for (first, seed) in first_runs.iter().zip(0..) {
        let second = play(&atlas, &maze(seed));
        assert!(won(&second).trail().cells_walked < route(&maze(seed)).len() as u64 + 6, "{seed}");
        assert!(won(&second).ledger().writes() <= won(first).ledger().writes().min(10), "{seed}");
        let seen = MazeFile::seen_by(second.mapper()).unwrap();
        assert_eq!(atlas.recognise(&seen).unwrap().name, seed.to_string());
    }
}

#[test]
fn an_atlas_of_other_mazes_recognises_nothing() {
    let atlas = atlas((1..30).map(maze));
    let bot = play(&atlas, &maze(0));
    assert!(
        won(&bot).ledger().sent() < won(&play(&Atlas::default(), &maze(0))).ledger().sent() + 60
    );
    let seen = MazeFile::seen_by(bot.mapper()).unwrap();
    assert!(atlas.recognise(&seen).is_none() && !atlas.holds(&seen));
}

#[test]
fn a_wrong_entry_costs_no_win_and_no_key_after_the_winning_one() {
    for (seed, share) in (0..12).zip([0.3, 0.6, 0.9].into_iter().cycle()) {
        let (atlas, real) = (atlas([maze(seed)]), rerouted(&maze(seed), share));
        let bot = play(&atlas, &real);
        // The first frame needs no key, and the winning key draws none.
        assert_eq!(won(&bot).ledger().sent() as u64, bot.mapper().counters.frames, "{seed}");
    }
}

#[test]
fn every_bot_gets_by_with_a_wrong_entry_and_with_inexact_moves() {
    let (atlas, real) = (atlas([maze(1)]), rerouted(&maze(1), 0.5));
    won(&play_as(Settings::classic(), &atlas, game(&real, Motion::EXACT)));
    won(&play_as(Settings::default(), &atlas, game(&real, Motion { drift: 0.1, ..Motion::EXACT })));
}

#[test]
fn a_batch_stops_where_two_entries_disagree() {
    // A corridor of 200 cells, of which the screen has shown the first 60 columns.
    let corridor =
        |row: String| Map::from_picture(&format!("{0} {row} {0}", "#".repeat(row.len())));
    let entry = |row| {
        let map = corridor(row);
        MazeFile {
            terrain: map.grid().clone(),
            colours: None,
            start: Cell::START,
            exit: map.exit(),
        }
    };
    let open = entry(format!("#{}E#", ".".repeat(199)));
    let walled = entry(format!("#{}#{}E#", ".".repeat(89), ".".repeat(109)));
    let stop = |mazes: &[MazeFile]| {
        let is_shown = |&(cell, _): &(Cell, Terrain)| cell.x < 60;
        let mut map = Map::default();
        map.set_exit(open.exit);
        map.extend(known_cells(&open.terrain).into_iter().filter(is_shown));
        let mut explorer = AtlasExplorer::around(ExplorerKind::Scout.build());
        explorer.add(&atlas(mazes.to_vec()).entries);
        let leg = explorer.next_leg(Cell::START, &mut map).unwrap();
        leg.cells[leg.look_after].x
    };
    // The 180 cells that agree earn (180 - 45) / 2 steps into the unseen.
    assert_eq!(stop(std::slice::from_ref(&open)), 59 + 67);
    assert_eq!(stop(&[open.clone(), walled]), 89);
}

#[test]
fn of_two_entries_that_disagree_neither_leads_into_a_wall() {
    let pair = [maze(2), rerouted(&maze(2), 0.6)];
    for real in &pair {
        assert_eq!(won(&play(&atlas(pair.clone()), real)).ledger().recoveries, 0);
    }
}

#[test]
fn an_entry_with_no_route_is_not_taken_for_proof() {
    let mut walled = maze(3);
    walled.exit.neighbours().into_iter().for_each(|cell| walled.terrain[cell] = Terrain::Wall);
    won(&play(&atlas([walled.clone()]), &maze(3)));
    assert_eq!(play(&atlas([maze(3)]), &walled).report().outcome, Some(Outcome::NoRoute));
}

#[test]
fn a_lost_run_s_entry_is_followed_and_grows() {
    let (mut lost, mut game) = (Bot::new(Settings::default()), game(&maze(4), Motion::EXACT));
    lost.receive(&answers(&mut game, &[""]));
    for _ in 0..10 {
        let (reply, mut output) = (lost.take_reply(), Vec::new());
        let mut unread = &reply[..];
        while !unread.is_empty() {
            game.answer(&mut unread, &mut output);
        }
        lost.receive(&output);
    }
    lost.hang_up(Hangup::Closed);
    let partial = atlas(MazeFile::seen_by(lost.mapper()));
    let second = play(&partial, &maze(4));
    assert!(
        won(&second).ledger().writes() < won(&play(&Atlas::default(), &maze(4))).ledger().writes()
    );
    let seen = MazeFile::seen_by(second.mapper()).unwrap();
    let grown = atlas([partial.recognise(&seen).unwrap().grown_by(&seen)]);
    assert!(!partial.holds(&seen) && grown.holds(&seen) && grown.holds(&partial.entries[0].maze));
}

#[test]
fn the_entries_that_a_run_marks_are_enough_to_repeat_it() {
    let mazes = (5..60).map(maze).chain([0.4, 0.7].map(|share| rerouted(&maze(5), share)));
    let (whole, real) = (atlas(mazes), rerouted(&maze(5), 0.85));
    let mut first = Bot::new(Settings::default()).with_atlas(&whole);
    let markers = crate::testing::play(&mut first, &mut game(&real, Motion::EXACT));
    let marked = markers.iter().rev().filter_map(Entry::from_marker);
    let marked = Atlas { entries: marked.map(Arc::new).collect() };
    assert!((2..10).contains(&marked.entries.len()), "{}", marked.entries.len());
    let cost =
        |run: &Mapper| (run.ledger().sent(), run.ledger().writes(), run.trail().cells_walked);
    assert_eq!(cost(won(&play(&marked, &real))), cost(won(&first)));
}

#[test]
fn a_seen_maze_is_the_same_when_read_back() {
    // Its exit is not in the far corner, and the outside shows as floor.
    let maze = Drawing::read(b"#######\n#.#E..#\n#..#..#\n#S....#\n#######", [None; 2], None)
        .and_then(|it| it.maze());
    let maze = maze.unwrap();
    let seen = MazeFile::seen_by(play(&Atlas::default(), &maze).mapper()).unwrap();
    assert_eq!(seen, maze);
    assert_eq!(
        Drawing::read(seen.to_string().as_bytes(), [None; 2], None)
            .and_then(|it| it.maze())
            .unwrap(),
        seen
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn whichever_steps_are_blocked_no_guarded_key_but_the_last_wins(
        keys in prop::collection::vec((prop::sample::select(&b"wwwwwwsadd"[..]), any::<bool>()), 60),
    ) {
        let map = Map::from_picture("????? ?.??? ???E? ?????");
        let presses: Vec<_> = keys.iter().flat_map(|&(byte, _)| Key::from_byte(byte)).collect();
        let safe = first_possible_win(Pose::START, &presses, &map).unwrap_or(presses.len());
        let mut pose = Pose::START;
        prop_assert!(safe >= 5);
        for (&key, &(_, is_blocked)) in presses.iter().zip(&keys).take(safe) {
            pose = pose.after(key, Stride::ORIGINAL.of(key), |c| is_blocked && c != Cell::START);
            prop_assert_ne!(pose.cell(), map.exit());
        }
    }
}
