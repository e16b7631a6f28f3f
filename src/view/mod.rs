//! Shows a run: in the terminal, as pictures, and as a cast that players can play.

mod canvas;
mod cast;
mod first_person;
mod map;
mod painter;
pub mod picture;
mod scene;
pub mod terminal;
mod theme;

pub use cast::Cast;
pub use scene::{Overlays, Scene};
