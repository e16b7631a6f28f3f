//! What can be reached at all, however long it takes.

use super::budget::{Budget, Halt};
use super::graph::{Graph, NodeId};
use crate::reaper::keys::{Keys, LETTERS};

pub struct Reachable {
    pub reached: Vec<bool>,
    pub keys: Keys,
}

/// A flood fill from `source` that opens doors as their keys turn up, but uses no `banned` key.
///
/// It takes for granted that a walker can go back the way it came. That is true everywhere but in
/// a locked start room, so a fill from the start may reach more than a walker can.
pub fn reachable(graph: &Graph, source: NodeId, banned: Keys) -> Reachable {
    let mut found = Reachable { reached: vec![false; graph.len()], keys: graph.keys[graph.start] };
    let mut seen = vec![false; graph.len()];
    let mut waiting_for: [Vec<NodeId>; LETTERS] = Default::default();
    let mut pending = vec![source];
    seen[source] = true;
    while let Some(node) = pending.pop() {
        if let Some(missing) = (graph.locks[node] - found.keys).first().filter(|_| node != source) {
            waiting_for[missing].push(node);
            continue;
        }
        found.reached[node] = true;
        if node == graph.exit {
            continue;
        }
        for key in (graph.keys[node] - found.keys - banned).letters() {
            found.keys |= Keys::only(key);
            pending.append(&mut waiting_for[key]);
        }
        pending
            .extend(graph.neighbours(node).filter(|&to| !std::mem::replace(&mut seen[to], true)));
    }
    found
}

/// Whether a walker can get from the start to an exit that is elsewhere.
///
/// The first move may be one-way, so each is tried in turn.
pub fn has_way_out(graph: &Graph, budget: Budget) -> Result<bool, Halt> {
    let mut tried = vec![false; graph.len()];
    for first in graph.neighbours(graph.start) {
        if !tried[first] && graph.enter(first, graph.keys[graph.start]).is_some() {
            budget.check_cancelled()?;
            let reached = reachable(graph, first, Keys::NONE).reached;
            if reached[graph.exit] {
                return Ok(true);
            }
            tried.iter_mut().zip(reached).for_each(|(tried, reached)| *tried |= reached);
        }
    }
    Ok(false)
}
