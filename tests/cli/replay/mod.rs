//! `mazebot replay`

mod inputs;
mod pictures;
mod reaper;
mod reference;
mod shipped;
mod verify;
