//! Replays a game of MazeReaper: today's player hears what the recorded one heard, and their
//! replies are compared.

use std::collections::VecDeque;

use anyhow::bail;
use serde::Serialize;

use super::Args;
use crate::console::{self, Ending, Status};
use mazebot::conversation::{Conversation, Hangup, Marker, Outcome};
use mazebot::reaper::{Player, Solution, Solver};
use mazebot::recording::{Event, Fault, Recording};
use mazebot::text::excerpt;

/// The check of one game. Its fields are those of the JSON.
#[derive(Default, Serialize)]
struct Audit {
    outcome: String,
    flag: Option<String>,
    reward: Option<String>,
    /// How many recorded answers were checked, and how many of them were wrong.
    rounds: u32,
    wrong: u32,
    /// The first reply that was not what the player sends today.
    difference: Option<String>,
    lost_round: Option<LostRound>,
    seed: Option<u64>,
    warnings: Vec<String>,
    games: u64,
    game: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    verified: Option<bool>,
}

/// The first round with a wrong answer, or else the one that a lost game ended in.
#[derive(Serialize)]
struct LostRound {
    round: u32,
    puzzle: String,
    #[serde(flatten)]
    solution: Solution,
}

/// Replays the game that `--game` names, or else the first won one, or else the last.
pub fn replay(args: &Args, mut recording: Recording) -> Ending {
    let (mut chosen, mut games, mut has_more) = (None::<Audit>, 0, true);
    while has_more {
        games += 1;
        let mut audit = Audit { game: games, ..Audit::default() };
        has_more = audit.check(&mut recording).map_err(|fault| args.bad_file(fault))?;
        let has_a_win = chosen.as_ref().is_some_and(|it| it.outcome == Outcome::Won.to_string());
        if args.game.map_or(!has_a_win, |wanted| wanted == games) {
            chosen = Some(audit);
        }
    }
    let mut audit = chosen.ok_or_else(|| args.bad_file(Fault::no_such_game(args.game, games)))?;
    audit.games = games;
    audit.verified = args.verify.then_some(audit.difference.is_none());

    let Audit { outcome, flag, reward, rounds, wrong, .. } = &audit;
    args.name_the_game(audit.game, games);
    super::warn(&args.file, &audit.warnings);
    if let Some(LostRound { round, puzzle, solution }) = &audit.lost_round {
        console::remark(&format!("Round {round} asked:\n{puzzle}The right answer is {solution}"));
    }
    let right = rounds - wrong;
    console::remark(&format!("Outcome: {outcome}. {right} of {rounds} answers are right."));
    if args.json {
        console::print_json(&audit)?;
    } else if let Some(flag) = flag.as_ref().or(reward.as_ref()) {
        console::print(flag)?;
    }
    match audit.difference {
        Some(difference) if audit.wrong > 0 || args.verify => bail!(difference),
        _ => Ok(Status::Done),
    }
}

impl Audit {
    /// Goes through one game, and returns whether another follows.
    fn check(&mut self, recording: &mut Recording) -> Result<bool, Fault> {
        self.seed = recording.header.as_ref().and_then(|header| header.seed);
        let (mut player, mut due) = (Player::default(), VecDeque::new());
        let mut stated = None;
        let has_more = loop {
            match recording.next() {
                None => break false,
                Some(Ok(Event::Restart(..))) => break true,
                Some(Err(refusal @ Fault::Refused(_))) => return Err(refusal),
                // Past a gap, answers could not be paired with their puzzles.
                _ if !self.warnings.is_empty() => {}
                Some(Err(gap)) => {
                    self.difference.get_or_insert(format!("nothing is checked past {gap}"));
                    self.warnings.push(gap.to_string());
                }
                Some(Ok(Event::Output(bytes))) => {
                    player.receive(&bytes);
                    for reply in String::from_utf8_lossy(&player.take_reply()).lines() {
                        due.push_back(reply.to_owned());
                        recording.note_progress();
                    }
                }
                Some(Ok(Event::Input(bytes))) => {
                    for reply in String::from_utf8_lossy(&bytes).split_whitespace() {
                        self.compare(reply, &mut due, &player);
                    }
                }
                Some(Ok(Event::Marker(Marker::Outcome(outcome)))) => stated = Some(outcome),
                Some(Ok(Event::Marker(_))) => {}
            }
        };
        player.hang_up(Hangup::Closed);
        let report = player.report();
        // A win is believed only from the server's words.
        let is_won = report.outcome == Some(Outcome::Won);
        let outcome = if is_won { report.outcome } else { stated.filter(|&it| it != Outcome::Won) };
        // A run that was cut short may have left its last puzzle unanswered, but not one that won.
        match (outcome, due.front()) {
            (Some(Outcome::Won), Some(reply)) => {
                self.difference.get_or_insert(format!("the recording lacks the reply `{reply}`"));
            }
            (Some(Outcome::Rejected), _) | (Some(_), Some(_)) => self.note_lost_round(&player),
            _ => {}
        }
        self.outcome = outcome.map_or("unfinished".into(), |outcome| outcome.to_string());
        self.flag = report.flag;
        self.reward = report.reward;
        Ok(has_more)
    }

    /// Compares a `recorded` reply with the first of those that are `due` from `player`.
    fn compare(&mut self, recorded: &str, due: &mut VecDeque<String>, player: &Player) {
        let (right, recorded) = (due.pop_front(), excerpt(recorded));
        let is_an_answer = right.as_deref() != Some("start");
        self.rounds += u32::from(is_an_answer);
        let round = self.rounds;
        let difference = match right {
            Some(right) if right == recorded => return,
            Some(right) => {
                // With more replies due, the player has gone on to a later puzzle.
                if due.is_empty() {
                    self.note_lost_round(player);
                }
                format!("round {round}: the recording has `{recorded}`, but `{right}` is right")
            }
            None => {
                let why = player.report().reason.unwrap_or("no puzzle was asked".into());
                format!("the recorded answer `{recorded}` cannot be checked: {why}")
            }
        };
        self.wrong += u32::from(is_an_answer);
        self.difference.get_or_insert(difference);
    }

    /// Takes the round that `player` answered last. It keeps no route, so this solves it again.
    fn note_lost_round(&mut self, player: &Player) {
        if let (None, Some(puzzle)) = (&self.lost_round, player.last_puzzle.as_ref()) {
            let solution = Solution::of(puzzle, &Solver::default().search(puzzle, |_, _| ()));
            let (round, puzzle) = (player.rounds, puzzle.to_string());
            self.lost_round = solution.answer.map(|_| LostRound { round, puzzle, solution });
        }
    }
}
