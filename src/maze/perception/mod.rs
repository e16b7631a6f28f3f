//! From the screen to what it means: prompts, frames, the win and the flag.

mod camera;
mod frame;
mod gps;
mod reader;

use crate::maze::geometry::Cell;
pub use camera::{Balance, Camera, Depth, RowWeights, Silhouette};
pub use gps::{Gps, LocalMap, Terrain};
pub use reader::{Reader, ScreenEvent};

/// All that one frame tells.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// There is none if the GPS box is blank or ignored. Its `end:` line always tells the exit.
    pub gps: Option<Gps>,
    pub exit: Cell,
    pub camera: Camera,
}
