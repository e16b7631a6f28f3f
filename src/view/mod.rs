//! Shows a run: in the terminal, in a browser, as pictures, and as a cast that players can play.

mod canvas;
mod cast;
mod first_person;
mod map;
pub mod page;
mod painter;
pub mod picture;
mod plan;
mod scene;
pub mod terminal;
mod theme;

pub use cast::Cast;
pub use plan::Plan;
pub use scene::{Overlays, Scene};
