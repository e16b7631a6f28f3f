//! The `mazebot` binary as a user runs it: one module a command.

mod harness;

mod bench;
mod map;
mod reaper;
mod replay;
mod run;
mod serve;
mod tune;

// What several commands share.
mod outputs;
#[cfg(unix)]
mod terminal;
mod usage;
