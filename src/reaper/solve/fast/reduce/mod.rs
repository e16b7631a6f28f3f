//! Reductions: they shrink a maze and leave its answer the same.

mod contract;
mod trim;

use crate::reaper::solve::graph::{Edge, Graph};
pub use contract::{Contracted, contract};
pub use trim::trim;

/// The working lists of [`contract`], which needs more than [`trim`].
const BYTES_PER_ROOM: usize = 64;

/// About the most that reducing `maze` takes: the trimmed graph, the contracted one, and lists.
pub fn peak_bytes(maze: &Graph) -> usize {
    2 * maze.bytes() + maze.len() * BYTES_PER_ROOM + maze.arc_count() / 2 * size_of::<Edge>()
}
