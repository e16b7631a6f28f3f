//! The terminal views: of a live run, of a recording, and of a game played by hand.
//!
//! Each picks the scene to show and takes the keys that are its own. The viewer does the rest.

mod alignment;
mod controls;
mod dashboard;
mod live;
mod panels;
mod playback;
mod viewer;

pub(super) use controls::{SPEEDS, USUAL_LEVEL};
pub use live::LiveView;
pub use playback::watch_recording;
pub use viewer::Leaving;
