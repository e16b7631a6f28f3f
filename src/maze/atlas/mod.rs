//! Mazes met before: which of them the screen agrees with, and what a run adds to them.

mod entry;
mod exit_guard;
mod explorer;

use std::cmp::Reverse;
use std::sync::Arc;

use super::file::MazeFile;
pub use entry::{Entry, Known};
pub use exit_guard::keys_before_a_possible_win;
pub use explorer::AtlasExplorer;

/// Two mazes that agree on this many cells, about 50 rooms, are taken for the same.
pub const CELLS_THAT_IDENTIFY: usize = 200;

/// The entries are shared, since every bot of a benchmark has them all.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    pub entries: Vec<Arc<Entry>>,
}

impl Atlas {
    /// The entry that is the same maze as `seen`: it contradicts none of it, and confirms enough.
    pub fn recognise(&self, seen: &MazeFile) -> Option<&Entry> {
        let known = Known::in_grid(&seen.terrain);
        let is_the_same = |&(overlap, entry): &(usize, &Entry)| {
            let is_most_of_it = || 2 * overlap > Known::in_grid(&entry.maze.terrain).len();
            (entry.maze.exit == seen.exit || overlap == known.len())
                && (overlap >= CELLS_THAT_IDENTIFY || is_most_of_it())
        };
        let agreeing = self.entries.iter().filter_map(|e| Some((e.overlap(&known)?, &**e)));
        let best = agreeing.filter(is_the_same).min_by_key(|&(n, e)| (Reverse(n), &e.name));
        best.map(|(_, entry)| entry)
    }

    /// Whether some entry has every cell of `seen` already.
    pub fn holds(&self, seen: &MazeFile) -> bool {
        let known = Known::in_grid(&seen.terrain);
        self.entries.iter().any(|entry| entry.overlap(&known) == Some(known.len()))
    }
}

#[cfg(test)]
mod tests;
