//! The keys that walk a route: a beam search over sequences, each tried on sampled executions.
//!
//! Nothing here has a rule for cutting a corner, backing out of a dead end, or pressing on into a
//! wall until every rollout has caught up. The search finds each where it pays.
//!
//! | search | what is sampled | a sequence grows by |
//! | --- | --- | --- |
//! | [`whole_way`] | nothing | a key |
//! | [`KeySearch::batch`] | the pose, and what each press does | a key |
//! | [`blind_keys`] | how the passage goes on past the edge of the map | a push |

mod beam;
mod heuristic;

use std::f32::consts::FRAC_PI_2;

use rand::seq::IndexedRandom;

use crate::maze::geometry::{Cell, Direction, Key, Motion, Pose, Stride};
use crate::maze::map::Map;
use crate::rng::{Rng, seeded_rng};
use beam::{Beam, Breadth, Noise, Rollout};
pub use heuristic::Costs;
use heuristic::Heuristic;

/// Half as many rollouts cost 5% more keys, and twice as many save 1%.
const ROLLOUTS: usize = 16;
/// A wider beam than either saves under 0.5% of the keys.
const FOR_ONE_ROLLOUT: Breadth = Breadth { lag: 1.3, lanes_per_cell: 6.0, key_cost: 0.0 };
const FOR_MANY_ROLLOUTS: Breadth = Breadth { lag: 0.9, lanes_per_cell: 0.0, key_cost: 0.0 };
/// Now and then the leaders all wedge themselves into a corner, and a straggler is needed.
const AFTER_A_FAILURE: Breadth = Breadth { lag: 8.0, lanes_per_cell: 6.0, key_cost: 0.0 };

/// About how far a batch gets along a new passage, in keys. Getting that far blindly saves a wait.
const PROGRESS_PER_WAIT: f32 = 50.0;
/// A guessed passage begins so many cells before the edge, since a push may lead backwards.
const CELLS_BEHIND: usize = 8;
/// It ends after so many cells, which few pushes reach.
const CELLS_GUESSED: usize = 44;
/// In generated mazes a passage goes straight on in 39% of its rooms, and left or right in 30%
/// each.
const ODDS_OF_STRAIGHT_ON: f32 = 1.3;
/// Few rooms are junctions, so a passage nearly always takes a door that is known to be open.
const ODDS_OF_AN_OPEN_DOOR: f32 = 20.0;

/// Nearly the fewest keys from `start` into the last cell of `route`, if moves are exact.
pub fn whole_way(start: Pose, stride: Stride, route: &[Cell], map: &Map) -> Option<Vec<Key>> {
    // A step can jump a corner, so it aims inside it.
    let costs = Costs { stride, clearance: -0.2 * stride.step, turn_weight: 0.75, bump_cost: 0.0 };
    let heuristic = Heuristic::along(route, map, costs);
    let start = [Rollout::starting_at(start, &heuristic)?];
    let noise = Noise::sample(Motion { stride, ..Motion::EXACT }, &mut seeded_rng(0, "no noise"));
    let most_idle_keys = 4 + (FRAC_PI_2 / stride.turn) as usize;
    [FOR_ONE_ROLLOUT, AFTER_A_FAILURE].into_iter().find_map(|breadth| {
        let mut beam = Beam::new(start, &noise, breadth);
        let (mut record, mut idle_keys) = (f32::MAX, 0);
        while idle_keys < most_idle_keys {
            beam.add_a_key();
            idle_keys += 1;
            if beam.best.keys_left == 0.0 {
                return Some(beam.keys(beam.best));
            } else if beam.best.keys_left < record - 0.1 {
                record = beam.best.keys_left;
                idle_keys = 0;
            }
        }
        None
    })
}

/// The search for a batch that may go wrong, and so may do better to stop on the way.
#[derive(Clone, Copy, Debug)]
pub struct KeySearch {
    pub motion: Motion,
    pub costs: Costs,
    /// What the wait for a batch's last frame costs, in keys.
    pub keys_per_wait: f32,
    /// How many keys to search on past the best end so far.
    pub lookahead: usize,
    pub most_keys: usize,
}

impl KeySearch {
    /// The keys that are expected to get furthest along `route` for their cost, the wait included.
    /// `starts` are samples of the pose.
    pub fn batch(
        &self,
        starts: &[Pose],
        route: &[Cell],
        map: &Map,
        rng: &mut Rng,
    ) -> Option<Vec<Key>> {
        let heuristic = Heuristic::along(route, map, self.costs);
        let rollouts = spread(starts.iter().map(|&pose| Rollout::starting_at(pose, &heuristic)))?;
        let noise = Noise::sample(self.motion, rng);
        [FOR_MANY_ROLLOUTS, AFTER_A_FAILURE].into_iter().find_map(|breadth| {
            let mut beam = Beam::new(rollouts, &noise, breadth);
            let at_first = beam.best.keys_left;
            let (mut end, mut best_rate, mut best_length) = (None, 0.0, 0);
            for length in 1..=self.most_keys {
                beam.add_a_key();
                let gain = at_first - beam.best.keys_left;
                let rate = gain / (length as f32 + self.keys_per_wait);
                // A batch must gain at least a key, or get there.
                if rate > best_rate && gain >= at_first.min(1.0) {
                    end = Some(beam.best);
                    best_rate = rate;
                    best_length = length;
                } else if length >= best_length + self.lookahead {
                    break;
                }
            }
            end.map(|sequence| beam.keys(sequence))
        })
    }
}

/// Keys to send on from `start`, where `route` ends at the edge of the map, if moves are exact.
///
/// A step into a wall costs only its key, so some keys make progress whichever way the passage
/// bends. They are *pushes*: a turn to near an axis, and the steps that cross one room. Pushes are
/// added while their mean progress over guessed passages is worth their keys, up to `most_pushes`.
pub fn blind_keys(
    (start, stride): (Pose, Stride),
    route: &[Cell],
    map: &Map,
    keys_per_wait: f32,
    most_pushes: usize,
    rng: &mut Rng,
) -> Option<Vec<Key>> {
    // Only distance counts, since the heading that will be needed is not known.
    let costs = Costs { stride, clearance: 0.0, turn_weight: 0.0, bump_cost: 0.0 };
    let guesses: [_; ROLLOUTS] =
        std::array::from_fn(|_| Heuristic::along(&guess_passage(route, map, rng), map, costs));
    let rollouts = spread(guesses.iter().map(|guess| Rollout::starting_at(start, guess)))?;
    let noise = Noise::sample(Motion { stride, ..Motion::EXACT }, rng);
    // A key of progress saves its share of a wait, and need not be walked again.
    let key_cost = 1.0 / (1.0 + keys_per_wait / PROGRESS_PER_WAIT);
    let mut beam = Beam::new(rollouts, &noise, Breadth { lag: 2.0, lanes_per_cell: 0.0, key_cost });

    // The presses to either side of each axis: a player who hugs a wall needs the one away from it.
    let past_an_axis = start.heading.rem_euclid(FRAC_PI_2);
    let axes = [-past_an_axis, FRAC_PI_2 - past_an_axis].map(|angle| angle / stride.turn);
    let headings = axes.map(|presses| [0, 1].map(|side| presses.floor() as i32 + side));
    let (mut best, mut best_pushes) = (beam.best, 0);
    for pushes in 1..=most_pushes {
        beam.add_a_push(headings.as_flattened(), steps_per_push(stride));
        if beam.best.keys_left < best.keys_left {
            best = beam.best;
            best_pushes = pushes;
        } else if pushes >= best_pushes + 2 {
            break;
        }
    }
    Some(beam.keys(best))
}

/// The steps that cross a room and its door.
pub fn steps_per_push(stride: Stride) -> i32 {
    (2.0 / stride.step).round() as i32
}

/// The end of `route`, and one way in which it may go on: a random walk that agrees with `map`,
/// never meets itself, and bends only in rooms, which lie at odd coordinates.
fn guess_passage(route: &[Cell], map: &Map, rng: &mut Rng) -> Vec<Cell> {
    let mut cells = route[route.len().saturating_sub(CELLS_BEHIND)..].to_vec();
    for _ in 0..CELLS_GUESSED {
        let (before, here) = (cells[cells.len() - 2], cells[cells.len() - 1]);
        let is_free = |cell: Cell| {
            let is_inside = cell.x > 0 && cell.y > 0;
            is_inside && map.is_open(cell) && !cells.contains(&cell)
        };
        let is_room = here.x % 2 == 1 && here.y % 2 == 1;
        let odds = |&way: &Direction| match (is_room, before.step(way) == here) {
            _ if !is_free(here.step(way)) => 0.0,
            (false, is_straight_on) => f32::from(is_straight_on),
            _ if !is_free(here.ahead(way, 2)) => 0.0,
            _ if map.is_floor(here.step(way)) => ODDS_OF_AN_OPEN_DOOR,
            (true, true) => ODDS_OF_STRAIGHT_ON,
            (true, false) => 1.0,
        };
        let Ok(&way) = Direction::ALL.choose_weighted(rng, odds) else { break };
        cells.push(here.step(way));
    }
    cells
}

/// Just enough rollouts, taken evenly from the `candidates` that lie in their corridors.
fn spread<'a>(
    candidates: impl Iterator<Item = Option<Rollout<'a>>>,
) -> Option<[Rollout<'a>; ROLLOUTS]> {
    let all: Vec<_> = candidates.flatten().collect();
    (!all.is_empty()).then(|| std::array::from_fn(|index| all[index * all.len() / ROLLOUTS]))
}

#[cfg(test)]
mod tests;
