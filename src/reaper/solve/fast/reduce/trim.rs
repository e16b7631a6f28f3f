//! Drops the rooms and keys that no shortest route has a use for.

use crate::reaper::keys::Keys;
use crate::reaper::solve::budget::{Budget, Halt};
use crate::reaper::solve::graph::{Graph, NodeId};
use crate::reaper::solve::reachability::reachable;

/// `maze` without what is out of reach, dead ends, and keys that open nothing that is left.
///
/// Rooms keep their numbers. The start room's keys are gone too, and so are their doors.
pub fn trim(maze: &Graph, budget: Budget) -> Result<Graph, Halt> {
    let given = maze.keys[maze.start];
    let mut kept = reachable(maze, maze.start, Keys::NONE).reached;
    let degree = |room| maze.neighbours(room).filter(|&to| kept[to]).count();
    let mut degree: Vec<_> = maze.nodes().map(degree).collect();
    let doors_among = |kept: &[bool]| {
        maze.nodes().filter(|&room| kept[room]).map(|room| maze.locks[room]).collect::<Keys>()
            - given
    };

    // A door that goes may make its key useless, and the way to that key a dead end.
    let mut useful = doors_among(&kept);
    loop {
        budget.check_cancelled()?;
        let is_useless = |room: NodeId| {
            room != maze.start && room != maze.exit && (maze.keys[room] & useful).is_empty()
        };
        let mut pending: Vec<_> = maze.nodes().collect();
        while let Some(room) = pending.pop() {
            if kept[room] && degree[room] <= 1 && is_useless(room) {
                kept[room] = false;
                maze.neighbours(room).for_each(|next| degree[next] -= 1);
                pending.extend(maze.neighbours(room));
            }
        }
        if std::mem::replace(&mut useful, doors_among(&kept)) == useful {
            break;
        }
    }

    let thinned = |letters: &[Keys]| {
        maze.nodes()
            .map(|room| if kept[room] { letters[room] & useful } else { Keys::NONE })
            .collect()
    };
    let edges = maze.edges().filter(|&(a, b, _)| kept[a] && kept[b]);
    Ok(Graph::new(maze.start, maze.exit, thinned(&maze.keys), thinned(&maze.locks), edges))
}
