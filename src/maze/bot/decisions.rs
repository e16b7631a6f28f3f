//! The drunk pilot's decisions in a run, worked out from its frames and keys.
//!
//! A recording marks only the moves that follow a miss. The pilot also looks after a good move, if
//! the way leads straight on, and such a move is known by its keys: the rule's correction, and then
//! a step. Where `reckon` fell back on the drunk pilot, only the marked moves are known.

use super::settings::Settings;
use crate::conversation::Reason;
use crate::maze::geometry::Key;
use crate::maze::mapper::{FrameEvent, Mapper};
use crate::maze::perception::Silhouette;
use crate::maze::pilot::{Alignment, Params, PilotKind};

/// One look at the camera, and what the pilot made of it.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The frame that it looked at. Its keys draw the frames after that.
    pub frame: u64,
    /// What that frame showed.
    pub walls: Silhouette,
    /// How many moves in a row had missed their cell.
    pub misses: i32,
    /// The counts, the threshold and the correction, by the run's own parameters.
    pub made: Alignment,
    /// Whether the move that followed reached its cell, if that is known.
    pub arrived: Option<bool>,
}

impl Decision {
    /// What other parameters would decide on the same frame.
    pub fn with(&self, params: &Params) -> Alignment {
        Alignment::of(&self.walls, self.misses, params)
    }

    /// Whether they would send another correction.
    pub fn is_changed_by(&self, params: &Params) -> bool {
        self.with(params).correction != self.made.correction
    }

    /// Whether it is worth listing. No lean is above 1, so a look with that threshold decides
    /// nothing, unless the parameters that are `tried` would turn there.
    pub fn is_open(&self, tried: Option<&Params>) -> bool {
        self.made.threshold < 1.0 || tried.is_some_and(|params| self.is_changed_by(params))
    }
}

/// Follows the writes of a run, and keeps its decisions at about 250 bytes each.
#[derive(Clone, Debug, Default)]
pub struct Decisions {
    /// The settings that made them.
    pub bot: Option<Settings>,
    looks: Vec<Decision>,
    /// Whether the latest move began with the last of the `looks`.
    awaits_arrival: bool,
    /// Near the exit a move is sent in pieces. It is over once all its steps have gone.
    steps_to_come: i32,
}

impl Decisions {
    /// For a run of that `bot`. If its settings are not known, no decision is.
    pub fn new(bot: Option<Settings>) -> Self {
        Self { bot, ..Self::default() }
    }

    /// Whether the drunk pilot drove throughout, so that all of its decisions are known.
    pub fn is_drunk(&self) -> bool {
        self.bot.is_some_and(|bot| bot.pilot == PilotKind::Drunk)
    }

    /// Takes in one write to the server, made when `run` had shown its latest frame.
    pub fn sent(&mut self, bytes: &[u8], reason: Option<Reason>, run: &Mapper) {
        let Some((bot, frame)) = self.bot.zip(run.frame()) else { return };
        let keys: Vec<Key> = bytes.iter().copied().filter_map(Key::from_byte).collect();
        if keys.is_empty() || reason == Some(Reason::Look) {
            return;
        }
        let missed = matches!(reason, Some(Reason::Align | Reason::VeryDrunk));
        if missed || self.is_drunk() && !matches!(reason, Some(Reason::Slip | Reason::Manual)) {
            if missed || self.steps_to_come <= 0 {
                self.begin_move(&keys, reason, frame, &bot.params);
            }
            self.steps_to_come -= keys.iter().filter(|key| !key.is_turn()).count() as i32;
        } else {
            self.awaits_arrival = false;
        }
    }

    fn begin_move(&mut self, keys: &[Key], why: Option<Reason>, at: &FrameEvent, params: &Params) {
        let before = self.looks.last_mut().filter(|_| self.awaits_arrival);
        let in_a_row = 1 + before.as_ref().map_or(0, |decision| decision.misses);
        let misses = match why {
            Some(Reason::Align) => in_a_row.min(params.misses_before_very_drunk),
            Some(Reason::VeryDrunk) => in_a_row.max(params.misses_before_very_drunk + 1),
            _ => 0,
        };
        if let Some(before) = before {
            before.arrived = Some(misses == 0);
        }
        let walls = at.seen.camera.silhouette();
        let made = Alignment::of(&walls, misses, params);
        let correction = Key::turn(made.correction.presses());
        let straight_on: Vec<Key> = correction.chain([Key::Forward]).collect();
        self.awaits_arrival = misses > 0 || keys.starts_with(&straight_on);
        self.steps_to_come = params.presses_per_cell;
        if self.awaits_arrival {
            self.looks.push(Decision { frame: at.number, walls, misses, made, arrived: None });
        }
    }

    /// Those that are [open](Decision::is_open), in order.
    pub fn list(&self, tried: Option<&Params>) -> impl DoubleEndedIterator<Item = &Decision> {
        self.looks.iter().filter(move |decision| decision.is_open(tried))
    }

    /// The last look up to and including `frame`, open or not.
    pub fn up_to(&self, frame: u64) -> Option<&Decision> {
        self.looks[..self.looks.partition_point(|decision| decision.frame <= frame)].last()
    }

    /// Why the key of `frame` was sent. Only the keys of a correction are `align`: the rest of a
    /// move after a miss is `replan`.
    pub fn reason(&self, frame: &FrameEvent) -> Option<Reason> {
        let Some(decision) = self.up_to(frame.number - 1) else { return frame.reason };
        let mut correction = Key::turn(decision.made.correction.presses());
        let due = correction.nth((frame.number - decision.frame - 1) as usize);
        match frame.reason {
            _ if due.is_some() && due == frame.action() => Some(Reason::Align),
            Some(Reason::Align) => Some(Reason::Replan),
            other => other,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::conversation::{Conversation, Game};
    use crate::maze::bot::Bot;
    use crate::maze::explore::Leg;
    use crate::maze::geometry::Motion;
    use crate::maze::pilot::{Batch, Correction, Pilot};
    use crate::maze::sim::{Family, MazeGame};

    /// One move, as the pilot itself saw it.
    struct Move {
        frame: u64,
        recovery: Option<Reason>,
        quarters: i32,
        correction: i32,
    }

    struct Spy(Box<dyn Pilot>, Arc<Mutex<Vec<Move>>>);

    impl Pilot for Spy {
        fn steer(&mut self, leg: &Leg, mapper: &Mapper) -> Batch {
            let batch = self.0.steer(leg, mapper);
            let count = |key| batch.keys.iter().filter(|&&it| it == key).count() as i32;
            let way = leg.cells[0].direction_to(leg.cells[1]).unwrap();
            let quarters = mapper.arrow().quarters_to(way);
            let correction = count(Key::Right) - count(Key::Left) - 6 * quarters;
            let (frame, recovery) = (mapper.frame().unwrap().number, batch.recovery);
            self.1.lock().unwrap().push(Move { frame, recovery, quarters, correction });
            batch
        }

        fn needs_pose(&self) -> bool {
            false
        }
    }

    /// The pilot's own moves, the decisions that were worked out, and the frames labelled `align`.
    fn play(params: Params, seed: u64) -> (Vec<Move>, Decisions, Vec<u64>) {
        let (settings, moves) = (Settings { params, ..Settings::classic() }, Arc::default());
        let spy = Spy(PilotKind::Drunk.build(params, seed), Arc::clone(&moves));
        let mut bot = Bot::new(settings).with_pilot(spy);
        let motion = Motion { drift: 0.1, ..Motion::EXACT };
        let mut game = MazeGame::new(Family::HuntAndKill.generate(10, seed), motion, seed);
        let (mut decisions, mut aligning) = (Decisions::new(Some(settings)), Vec::new());
        let mut output = Vec::new();
        game.greet(&mut output);
        while !game.is_over() {
            let mut unread = &output[..];
            while let Some(frame) = bot.next_frame(&mut unread) {
                if decisions.reason(frame) == Some(Reason::Align) {
                    aligning.push(frame.number);
                }
            }
            let (reply, now) = (bot.take_reply(), bot.mapper().frame().map(|it| it.number));
            assert!(!reply.is_empty());
            let moves = moves.lock().unwrap();
            let recovery = moves.last().filter(|it| Some(it.frame) == now).map(|it| it.recovery);
            decisions.sent(&reply, recovery.flatten(), bot.mapper());
            output.clear();
            let mut keys = &reply[..];
            while !keys.is_empty() && !game.is_over() {
                game.answer(&mut keys, &mut output);
            }
        }
        (std::mem::take(&mut moves.lock().unwrap()), decisions, aligning)
    }

    #[test]
    fn the_decisions_and_their_keys_are_those_that_the_pilot_made() {
        let eager = Params { realign_above: 0.3, nudge: 2, rows_to: 0.6, ..Params::PUBLISHED };
        let rash = Params { misses_before_very_drunk: 1, ..Params::default() };
        for (params, seed) in [(Params::PUBLISHED, 1), (eager, 2), (rash, 3)] {
            let (moves, decisions, aligning) = play(params, seed);
            let (mut looks, mut corrections) = (decisions.looks.iter(), Vec::new());
            for [this, next] in moves.array_windows() {
                if this.recovery.is_none() && this.quarters != 0 {
                    continue;
                }
                let Decision { frame, made, arrived, .. } = looks.next().unwrap();
                assert_eq!((*frame, *arrived), (this.frame, Some(next.recovery.is_none())));
                if this.recovery == Some(Reason::VeryDrunk) {
                    assert_eq!(made.correction, Correction::Random);
                    continue;
                }
                assert_eq!(made.correction, Correction::Presses(this.correction));
                // A correction against a quarter turn only shortens it.
                if this.correction * this.quarters >= 0 {
                    corrections
                        .extend((1..=this.correction.unsigned_abs()).map(|n| frame + n as u64));
                }
            }
            let last = moves.last().unwrap().frame;
            assert!(corrections.len() > 3, "seed {seed} has too few to tell");
            assert!(looks.all(|decision| decision.frame == last));
            assert!(aligning.into_iter().take_while(|&frame| frame <= last).eq(corrections));
        }
    }

    #[test]
    fn a_look_that_cannot_turn_is_listed_only_where_other_parameters_would() {
        let (moves, decisions, _) = play(Params::PUBLISHED, 1);
        let misses = moves.iter().filter(|it| it.recovery.is_some()).count();
        let counts = |tried: Params| {
            let listed: Vec<_> = decisions.list(Some(&tried)).collect();
            (listed.len(), listed.iter().filter(|it| it.is_changed_by(&tried)).count())
        };
        assert_eq!(counts(Params::PUBLISHED), (misses, 0));
        let (listed, changed) = counts(Params { dead_band: 0.9, ..Params::PUBLISHED });
        assert!(listed == misses && changed > 0);
        let (listed, changed) = counts(Params { realign_above: 0.2, ..Params::PUBLISHED });
        assert!(listed == misses + changed && changed > 0);
    }
}
