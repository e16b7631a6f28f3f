//! Shows a run: in the terminal, in a browser, and as pictures.
//!
//! A [`Scene`] is one moment of a run. The [`terminal`] and the [`picture`]s paint its map and its
//! first-person view, and the [`page`] stores how those change from frame to frame.
//! Nothing that is written to a file holds the flag, since files are made to be passed round.

mod alignment;
mod canvas;
mod map;
pub mod page;
mod painter;
pub mod picture;
mod plan;
mod scene;
pub mod terminal;
mod theme;

pub use alignment::WhatIf;
pub use plan::Plan;
pub use scene::Scene;
