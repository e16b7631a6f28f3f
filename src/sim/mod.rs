//! The built-in games. They reach a player as bytes, just as the original servers do.

pub mod maze;
pub mod reaper;

use std::time::Duration;

use crate::conversation::{Conversation, Hangup, Phase};

/// A server's side of one session, free of I/O.
pub trait Game: Send {
    /// Writes what a client sees on connecting.
    fn greet(&mut self, output: &mut Vec<u8>);

    /// Consumes at least one byte of a read, and writes the answer to it.
    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>);

    /// Whether the server has said its last word.
    fn is_over(&self) -> bool;

    /// How long the whole session may last.
    fn time_limit(&self) -> Duration;

    /// Writes what a client sees on running out of time.
    fn time_up(&mut self, _output: &mut Vec<u8>) {}
}

/// Plays a conversation to its end in memory, with no clock and no runtime.
pub fn play(player: &mut impl Conversation, game: &mut impl Game) {
    let mut output = Vec::new();
    game.greet(&mut output);
    player.receive(&output);
    while player.phase() != Phase::Over {
        let reply = player.take_reply();
        if reply.is_empty() || game.is_over() {
            return player.hang_up(Hangup::Closed);
        }
        let mut input = &reply[..];
        while !input.is_empty() && !game.is_over() {
            output.clear();
            game.answer(&mut input, &mut output);
            player.receive(&output);
        }
    }
}
