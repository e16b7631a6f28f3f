//! Breadth-first search over (room, keys held): slow, and plainly right.

use std::iter::successors;

use rustc_hash::FxHashSet;

use super::budget::{Budget, Result};
use super::graph::{Graph, State, Walk};

/// A shortest walk to the exit, if it takes no more than `most_states` to find.
///
/// Every edge must be one move long.
pub fn shortest_walk(maze: &Graph, most_states: u32, budget: Budget) -> Result<Option<Walk>> {
    let mut seen = FxHashSet::from_iter([maze.first_state()]);
    // Every state in the order found, with the index of the one before it. The tail is the queue.
    let mut found = vec![(maze.first_state(), 0)];
    let (mut index, mut depth, mut next_depth_at) = (0, 0, 1);
    while let Some(&(state, _)) = found.get(index) {
        if state.node() == maze.exit {
            let back = successors(Some(index), |&at| (at > 0).then(|| found[at].1 as usize));
            let mut walk: Walk = back.map(|at| found[at].0.node()).collect();
            walk.reverse();
            return Ok(Some(walk));
        }
        if index == next_depth_at {
            depth += 1;
            next_depth_at = found.len();
            (budget.report)(depth, u32::MAX);
        }
        if found.len() > most_states as usize {
            return Err(budget.exceeded());
        }
        let rooms = maze.neighbours(state.node());
        budget.less(size_of_val(&found[..]) + peak_bytes(&seen, rooms.len()))?;
        for next in rooms.filter_map(|room| maze.enter(room, state.held)) {
            if seen.insert(next) {
                found.push((next, index as u32));
            }
        }
        index += 1;
    }
    Ok(None)
}

/// The most that `set` takes while `more` states are added.
///
/// A hash table is at most 7/8 full and has a control byte a slot. It grows by moving into one of
/// twice the size, and holds both meanwhile.
fn peak_bytes(set: &FxHashSet<State>, more: usize) -> usize {
    let bytes = set.capacity() / 7 * 8 * (size_of::<State>() + 1);
    if set.len() + more > set.capacity() { 3 * bytes } else { bytes }
}
