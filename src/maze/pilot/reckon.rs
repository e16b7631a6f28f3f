//! Dead reckoning: plan keys from the tracked pose, and send as many as are worth the risk.
//!
//! Where moves are exact, a batch is the fewest keys up to the next look; where waits are dear too,
//! blind keys follow. Where moves are noisy, it keeps clear of corners in proportion to the noise,
//! and ends where more keys would risk more than a wait costs. The drunk pilot takes over for a
//! while when no pose explains the screen, or batches get nowhere.

use std::cmp::Reverse;
use std::f32::consts::PI;

use super::batch::{Batch, Pilot, USUAL_PRICE};
use super::drunk::DrunkPilot;
use super::key_search::{Costs, KeySearch, blind_keys, steps_per_push, whole_way};
use super::params::Params;
use crate::conversation::Reason;
use crate::maze::explore::Leg;
use crate::maze::geometry::{Cell, Key, Motion, Pose, Stride};
use crate::maze::map::{Map, Terrain};
use crate::maze::mapper::Mapper;
use crate::rng::{Rng, seeded_rng};

/// The longest stretch planned at once, in cells. It bounds the search's memory.
const LONGEST_STRETCH: usize = 400;
/// Planning this many cells past a batch's end leaves the bot well placed for them.
const FORESIGHT: usize = 3;
/// A batch that ends this near its planned pose went as predicted.
const ON_COURSE: f32 = 0.5;
/// From this price on, a wait is dear: no look on the way is worth one, and blind keys can pay.
const DEAR: f32 = 32.0;
/// Noisy batches that are planned for a higher price take more round trips, not fewer.
const MOST_WORTH_A_RISK: f32 = 90.0;

pub struct ReckonPilot {
    params: Params,
    /// As measured, in keys.
    price: f32,
    rng: Rng,
    last_resort: DrunkPilot,
    /// Where the last batch began, and where it should have ended.
    expected: Option<(Cell, Pose)>,
    batches_in_this_cell: i32,
    drunk_moves_left: i32,
}

impl Pilot for ReckonPilot {
    fn restart(&mut self) {
        self.expected = None;
        self.drunk_moves_left = 0;
    }

    fn set_price(&mut self, keys: u32) {
        self.price = keys as f32;
    }

    fn steer(&mut self, leg: &Leg, mapper: &Mapper) -> Batch {
        let mut recovery = None;
        if let Some((began_in, expected)) = self.expected.take() {
            let has_moved = began_in != leg.cells[0];
            self.batches_in_this_cell = if has_moved { 0 } else { self.batches_in_this_cell + 1 };
            let is_off_course = mapper.tracker().pose().gap(expected) > ON_COURSE;
            recovery = is_off_course.then_some(Reason::Replan);
        }
        if self.drunk_moves_left == 0 {
            if mapper.tracker().fits()
                && self.batches_in_this_cell < self.params.batches_before_drunk
                && let Some(batch) = self.plan(leg, mapper)
            {
                return Batch { recovery, ..batch };
            }
            self.last_resort.restart();
            self.drunk_moves_left = self.params.drunk_moves;
            self.batches_in_this_cell = 0;
        }
        self.drunk_moves_left -= 1;
        self.last_resort.steer(leg, mapper)
    }
}

impl ReckonPilot {
    pub fn new(params: Params, seed: u64) -> Self {
        Self {
            params,
            price: USUAL_PRICE as f32,
            rng: seeded_rng(seed, "rollouts"),
            last_resort: DrunkPilot::new(params, seed),
            expected: None,
            batches_in_this_cell: 0,
            drunk_moves_left: 0,
        }
    }

    fn plan(&mut self, leg: &Leg, mapper: &Mapper) -> Option<Batch> {
        let (route, map) = (&leg.cells[..], leg.assumed_map.as_ref().unwrap_or(mapper.map()));
        let (pose, motion) = (mapper.tracker().pose(), mapper.tracker().motion());
        let faults = motion.lost_keys + motion.dropped_keys + motion.repeated_keys;
        let is_certain =
            mapper.tracker().is_exact() && f64::from(faults) <= self.params.ignored_loss;
        let (explores, by_camera) = (leg.reason == Reason::Explore, mapper.goes_by_camera());
        let price = self.params.keys_per_wait.map_or(self.price, |given| given as f32);
        // By camera the exit's place is only a belief, so any blind key could be the winning one.
        let presses_on = explores && !by_camera && price >= DEAR && self.params.most_blind_keys > 0;
        let stop = if presses_on { route.len() - 1 } else { leg.look_after };

        let walker = Walker { stride: motion.stride, map };
        let mut keys = if !is_certain {
            self.wary_keys(&route[..=stop], map, mapper)
        } else if explores && by_camera {
            walker.keys_that_end_forwards(pose, route, stop)
        } else {
            walker.keys(pose, route, stop)
        }?;
        let end = reckon(pose, &keys, motion.stride, map).last()?;
        let mut blind = Vec::new();
        if presses_on && is_certain && end.cell() == route[stop] && opens_a_passage(end.cell(), map)
        {
            // Even if a fault of the link led the player astray, these could not reach the exit.
            let cells = route.iter().map(|cell| cell.chebyshev_distance(map.exit())).min()? - 2;
            let safe_steps = (cells as f32 / motion.stride.step) as i32;
            let most_keys = self.params.most_blind_keys;
            let pushes = (safe_steps.clamp(0, most_keys) / steps_per_push(motion.stride)) as usize;
            blind = blind_keys((end, motion.stride), route, map, price, pushes, &mut self.rng)?;
            blind.truncate(most_keys as usize);
        }
        self.expected = blind.is_empty().then_some((route[0], end));
        keys.extend(&blind);
        Some(Batch { is_certain, blind_keys: blind.len(), ..Batch::new(keys) })
    }

    fn wary_keys(&mut self, route: &[Cell], map: &Map, mapper: &Mapper) -> Option<Vec<Key>> {
        let (params, motion) = (self.params, mapper.tracker().motion());
        // To a plan, a key that is dropped is one that is lost.
        let [drift, lost_keys, repeated_keys] =
            [motion.drift, motion.lost_keys + motion.dropped_keys, motion.repeated_keys]
                .map(|noise| noise * params.caution as f32);
        // The standard deviation of a press, as a share of a whole one.
        let key_noise = (drift * drift + lost_keys + repeated_keys).sqrt();
        let clearance = key_noise * params.clearance_per_doubt as f32;
        let bump_cost =
            if mapper.goes_by_camera() { params.camera_bump_cost } else { params.bump_cost };
        // A long batch strays further than its rollouts can, so it gains less than they promise.
        let discounted = (self.price * USUAL_PRICE as f32).sqrt().min(MOST_WORTH_A_RISK);
        let search = KeySearch {
            motion: Motion { drift, lost_keys: lost_keys.min(0.75), repeated_keys, ..motion },
            costs: Costs {
                stride: motion.stride,
                clearance: clearance.min(params.most_clearance as f32),
                turn_weight: params.turn_weight as f32,
                bump_cost: bump_cost as f32,
            },
            keys_per_wait: params.keys_per_wait.map_or(discounted, |given| given as f32),
            lookahead: params.lookahead as usize,
            most_keys: params.longest_batch as usize,
        };
        // No batch gets further than its steps reach.
        let reach = (search.most_keys as f32 * motion.stride.step) as usize + FORESIGHT;
        let route = &route[..route.len().min(reach + 1)];
        search.batch(&mapper.tracker().samples(), route, map, &mut self.rng)
    }
}

/// Whether `cell` lies at the edge of the map, and among walls. Blind keys need walls to guide
/// them: in a hall, where under a quarter of the cells are wall, they only wander.
fn opens_a_passage(cell: Cell, map: &Map) -> bool {
    let around = (-3..=3).flat_map(|east| (-3..=3).map(move |south| cell.offset(east, south)));
    let count = |terrain| around.clone().filter(|&it| map.terrain(it) == terrain).count();
    let is_at_the_edge = cell.neighbours().iter().any(|&it| map.terrain(it) == Terrain::Unknown);
    is_at_the_edge && 3 * count(Terrain::Wall) > count(Terrain::Floor)
}

/// The pose after each of `keys`, if none goes wrong.
fn reckon(start: Pose, keys: &[Key], stride: Stride, map: &Map) -> impl Iterator<Item = Pose> {
    keys.iter().scan(start, move |pose, &key| {
        *pose = pose.after(key, stride.of(key), |cell| map.is_wall(cell));
        Some(*pose)
    })
}

/// Plans for a player whose moves are exact.
struct Walker<'a> {
    stride: Stride,
    map: &'a Map,
}

impl Walker<'_> {
    /// The keys along `route` into its cell number `stop`.
    fn keys(&self, pose: Pose, route: &[Cell], stop: usize) -> Option<Vec<Key>> {
        let stop = stop.min(LONGEST_STRETCH);
        let route = &route[..route.len().min(stop + 1 + FORESIGHT)];
        let mut keys = whole_way(pose, self.stride, route, self.map)?;
        // The plan may cut the corner that it was to stop in.
        let has_arrived = |pose: Pose| route[stop..].contains(&pose.cell());
        let arrival = reckon(pose, &keys, self.stride, self.map).position(has_arrived);
        keys.truncate(arrival.map_or(usize::MAX, |last| last + 1));
        Some(keys)
    }

    /// Like [`Self::keys`], but the player arrives facing the unknown, which the camera must see.
    ///
    /// A plan that ends backwards turns the other way at its sharpest bend, and so goes on
    /// forwards.
    fn keys_that_end_forwards(&self, pose: Pose, route: &[Cell], stop: usize) -> Option<Vec<Key>> {
        let keys = self.keys(pose, route, stop)?;
        if keys.last() != Some(&Key::Back) {
            return Some(keys);
        }
        let backwards_from = keys.iter().rposition(|&key| key == Key::Forward).map_or(0, |n| n + 1);
        let run_length = |start: usize| {
            keys[start..].iter().take_while(|&&key| key == keys[start] && key.is_turn()).count()
        };
        let bend = (backwards_from..keys.len())
            .max_by_key(|&start| (run_length(start), Reverse(start)))?;
        let presses = ((PI / self.stride.turn).round() as usize).saturating_sub(run_length(bend));
        let other_way = if keys[bend] == Key::Left { Key::Right } else { Key::Left };
        let turned = [&keys[..bend], &vec![other_way; presses]].concat();
        let pose = reckon(pose, &turned, self.stride, self.map).last()?;
        let walked = route[..stop].iter().position(|&cell| cell == pose.cell());
        let rest = walked.and_then(|n| self.keys(pose, &route[n..], stop - n));
        Some(rest.map_or(keys, |rest| [turned, rest].concat()))
    }
}

/// How many keys this pilot needs from the middle of `start` to `goal`, if it need not explore.
pub fn fewest_keys(map: &Map, start: Cell, goal: Cell, stride: Stride) -> Option<usize> {
    let (mut pose, mut count) = (Pose::starting_in(start), 0);
    while pose.cell() != goal {
        let route = map.route(pose.cell(), goal)?;
        let keys = Walker { stride, map }.keys(pose, &route, route.len() - 1)?;
        pose = reckon(pose, &keys, stride, map).last()?;
        count += keys.len();
    }
    Some(count)
}
