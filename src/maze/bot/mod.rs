//! The bot: a mapper that reads the screen, and a controller that answers it.

mod controller;
mod decisions;
mod look;
mod navigator;
mod price;
mod settings;
mod watchdog;
mod wire;

pub use controller::Bot;
pub use decisions::{Decision, Decisions};
pub use settings::Settings;

#[cfg(test)]
mod tests;
