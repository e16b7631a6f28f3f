//! `mazebot replay`

mod games;
mod inputs;
mod pictures;
mod questions;
mod reaper;
mod reference;
mod shipped;
mod verify;
