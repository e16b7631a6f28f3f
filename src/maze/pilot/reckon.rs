//! Dead reckoning: plan keys from the tracked pose, and send as many as are worth the risk.

use std::cmp::Reverse;
use std::f32::consts::PI;

use super::drunk::DrunkPilot;
use super::key_search::{Cut, KeySearch};
use super::{Batch, Params, Pilot};
use crate::conversation::Reason;
use crate::maze::explore::Leg;
use crate::maze::geometry::{Cell, Key, Motion, Pose, Stride};
use crate::maze::map::Map;
use crate::maze::mapper::Mapper;
use crate::rng::{Rng, seeded_rng};

/// The longest stretch planned at once, in cells. It bounds the search's memory.
const LONGEST_STRETCH: usize = 400;
/// Planning this many cells past a batch's end leaves the bot well placed for them.
const FORESIGHT: usize = 3;
/// A batch that ends this near its planned pose went as predicted.
const ON_COURSE: f32 = 0.5;

pub struct ReckonPilot {
    params: Params,
    rng: Rng,
    last_resort: DrunkPilot,
    /// Where the last batch began, and where it should have ended.
    expected: Option<(Cell, Pose)>,
    batches_in_this_cell: i32,
    drunk_moves_left: i32,
}

impl Pilot for ReckonPilot {
    fn restart(&mut self) {
        (self.expected, self.drunk_moves_left) = (None, 0);
    }

    fn steer(&mut self, leg: &Leg, mapper: &Mapper) -> Batch {
        self.steer_on(mapper.map(), leg, mapper)
    }

    fn steer_on(&mut self, map: &Map, leg: &Leg, mapper: &Mapper) -> Batch {
        let recovery = self.review_last_batch(leg.cells[0], mapper.tracker().pose());
        if self.drunk_moves_left == 0 {
            let is_stuck = self.batches_in_this_cell >= self.params.batches_before_drunk;
            if mapper.tracker().fits()
                && !is_stuck
                && let Some(batch) = self.plan(map, leg, mapper)
            {
                return Batch { recovery, ..batch };
            }
            self.last_resort.restart();
            (self.drunk_moves_left, self.batches_in_this_cell) = (self.params.drunk_moves, 0);
        }
        self.drunk_moves_left -= 1;
        self.last_resort.steer(leg, mapper)
    }
}

impl ReckonPilot {
    pub fn new(params: Params, seed: u64) -> Self {
        Self {
            params,
            rng: seeded_rng(seed, "rollouts"),
            last_resort: DrunkPilot::new(params, seed),
            expected: None,
            batches_in_this_cell: 0,
            drunk_moves_left: 0,
        }
    }

    fn review_last_batch(&mut self, here: Cell, pose: Pose) -> Option<Reason> {
        let (began_in, expected) = self.expected.take()?;
        self.batches_in_this_cell =
            if began_in == here { self.batches_in_this_cell + 1 } else { 0 };
        (pose.gap(expected) > ON_COURSE).then_some(Reason::Replan)
    }

    fn plan(&mut self, map: &Map, leg: &Leg, mapper: &Mapper) -> Option<Batch> {
        let tracker = mapper.tracker();
        let (pose, motion) = (tracker.pose(), tracker.motion());
        let faults = motion.lost_keys + motion.dropped_keys + motion.repeated_keys;
        let is_certain = tracker.is_exact() && f64::from(faults) <= self.params.ignored_loss;
        let keys = match is_certain {
            true if mapper.goes_by_camera() && leg.reason == Reason::Explore => {
                keys_that_end_forwards(pose, motion.stride, leg, map)?
            }
            true => exact_keys(pose, motion.stride, leg, map)?,
            false => self.wary_keys(map, leg, mapper)?,
        };
        let end = reckon(pose, &keys, motion.stride, map).last()?;
        self.expected = Some((leg.cells[0], end));
        Some(Batch { is_certain, ..Batch::new(keys) })
    }

    fn wary_keys(&mut self, map: &Map, leg: &Leg, mapper: &Mapper) -> Option<Vec<Key>> {
        let tracker = mapper.tracker();
        let (poses, motion) = (&tracker.samples(), tracker.motion());
        let Params { caution, clearance_per_doubt, most_clearance, .. } = self.params;
        // To a plan, a key that is dropped is one that is lost.
        let [drift, lost_keys, repeated_keys] =
            [motion.drift, motion.lost_keys + motion.dropped_keys, motion.repeated_keys]
                .map(|noise| noise * caution as f32);
        // The standard deviation of a press, as a share of a whole one.
        let key_noise = (drift * drift + lost_keys + repeated_keys).sqrt();
        let Params { bump_cost, camera_bump_cost, .. } = self.params;
        let bump_cost = if mapper.goes_by_camera() { camera_bump_cost } else { bump_cost };
        let search = KeySearch {
            motion: Motion { drift, lost_keys: lost_keys.min(0.75), repeated_keys, ..motion },
            clearance: (key_noise * clearance_per_doubt as f32).min(most_clearance as f32),
            turn_weight: self.params.turn_weight as f32,
            bump_cost: bump_cost as f32,
        };
        let cut = Cut {
            keys_per_wait: self.params.keys_per_wait.unwrap_or(16.0) as f32,
            lookahead: self.params.lookahead as usize,
            most_keys: self.params.longest_batch as usize,
        };
        // No batch gets further than its steps reach.
        let reach = (cut.most_keys as f32 * motion.stride.step) as usize + FORESIGHT;
        search.batch(poses, &leg.cells[..=leg.look_after.min(reach)], map, cut, &mut self.rng)
    }
}

/// The pose after each of `keys`, if none goes wrong.
fn reckon(start: Pose, keys: &[Key], stride: Stride, map: &Map) -> impl Iterator<Item = Pose> {
    keys.iter().scan(start, move |pose, &key| {
        *pose = pose.after(key, stride.of(key), |cell| map.is_wall(cell));
        Some(*pose)
    })
}

/// The keys for `leg` up to its next look, if moves are exact.
fn exact_keys(pose: Pose, stride: Stride, leg: &Leg, map: &Map) -> Option<Vec<Key>> {
    let stop = leg.look_after.min(LONGEST_STRETCH);
    let route = &leg.cells[..leg.cells.len().min(stop + 1 + FORESIGHT)];
    let mut keys = KeySearch::exact(stride).whole_way(pose, route, map)?;
    // The plan may cut the corner that it was to stop in.
    let has_arrived = |pose: Pose| route[stop..].contains(&pose.cell());
    let arrival = reckon(pose, &keys, stride, map).position(has_arrived);
    keys.truncate(arrival.map_or(usize::MAX, |last| last + 1));
    Some(keys)
}

/// Like [`exact_keys`], but the player arrives facing the unknown, which the camera must see.
///
/// A plan that ends backwards turns the other way at its sharpest bend, and so goes on forwards.
fn keys_that_end_forwards(pose: Pose, stride: Stride, leg: &Leg, map: &Map) -> Option<Vec<Key>> {
    let keys = exact_keys(pose, stride, leg, map)?;
    if keys.last() != Some(&Key::Forward.opposite()) {
        return Some(keys);
    }
    let backwards_from = keys.iter().rposition(|&key| key == Key::Forward).map_or(0, |n| n + 1);
    let run_length = |start: usize| {
        keys[start..].iter().take_while(|&&key| key == keys[start] && key.is_turn()).count()
    };
    let bend =
        (backwards_from..keys.len()).max_by_key(|&start| (run_length(start), Reverse(start)))?;
    let presses = ((PI / stride.turn).round() as usize).saturating_sub(run_length(bend));
    let other_way = if keys[bend] == Key::Left { Key::Right } else { Key::Left };
    let mut turned = [&keys[..bend], &vec![other_way; presses]].concat();
    let pose = reckon(pose, &turned, stride, map).last()?;
    let rest = leg.cells.iter().position(|&cell| cell == pose.cell()).and_then(|walked| {
        let look_after = leg.look_after.checked_sub(walked).filter(|&steps| steps > 0)?;
        exact_keys(pose, stride, &Leg { look_after, ..Leg::along(leg.cells[walked..].into()) }, map)
    });
    let Some(rest) = rest else { return Some(keys) };
    turned.extend(rest);
    Some(turned)
}

/// How many keys this pilot needs from the middle of `start` to `goal`, if it need not explore.
pub fn fewest_keys(map: &Map, start: Cell, goal: Cell, stride: Stride) -> Option<usize> {
    let (mut pose, mut count) = (Pose::starting_in(start), 0);
    while pose.cell() != goal {
        let keys = exact_keys(pose, stride, &Leg::along(map.route(pose.cell(), goal)?), map)?;
        (pose, count) = (reckon(pose, &keys, stride, map).last()?, count + keys.len());
    }
    Some(count)
}
