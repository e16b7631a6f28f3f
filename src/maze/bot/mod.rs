//! The bot: a mapper that reads the screen, and a controller that answers it.

mod controller;
mod defeat;
mod look;
mod navigator;
mod plan;
mod price;
mod settings;
mod wire;

pub use crate::conversation::Outcome;
pub use controller::{Bot, Report};
pub use settings::Settings;

#[cfg(test)]
mod tests;
