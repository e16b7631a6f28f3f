//! "Lost in Maze": from the server's screen to the bot's keys, and the built-in game.

pub mod atlas;
pub mod bot;

pub mod explore;
pub mod file;
pub mod geometry;
pub mod map;
pub mod mapper;
pub mod perception;
pub mod pilot;
pub mod sim;
pub mod tracking;
