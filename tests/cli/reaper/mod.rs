//! `mazebot reaper`

mod run;
mod solve;
