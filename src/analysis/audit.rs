//! Checks each recorded answer of a game of MazeReaper against the solver.

use std::collections::VecDeque;
use std::fmt;

use serde::Serialize;

use crate::conversation::{Conversation, Hangup};
use crate::reaper::{Outcome, Player, Solution, Solver};
use crate::recording::{Event, Fault, Recording};
use crate::text::excerpt;

const UNFINISHED: &str = "unfinished";

#[derive(Default, Serialize)]
pub struct AuditSummary {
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

/// Today's player, hearing what the recorded one heard.
#[derive(Default)]
struct Audit {
    player: Player,
    /// Its replies, until the recorded ones come to be compared with them.
    due: VecDeque<String>,
    recorded_outcome: Option<String>,
    summary: AuditSummary,
}

impl AuditSummary {
    /// Of the `wanted` game, or else of the first won one, or else of the last, and how many games
    /// there are. If it `verifies`, any difference from today's player counts.
    pub fn of(
        mut recording: Recording,
        wanted: Option<u64>,
        verifies: bool,
    ) -> Result<(Option<Self>, u64), Fault> {
        let (mut chosen, mut games, mut has_more) = (None::<Self>, 0, true);
        while std::mem::take(&mut has_more) {
            games += 1;
            let has_a_win =
                chosen.as_ref().is_some_and(|it| it.outcome == Outcome::Won.to_string());
            let may_be_it = wanted.map_or(!has_a_win, |number| number == games);
            let (mut audit, mut damage) = (Audit::default(), None);
            audit.summary.seed = recording.header.as_ref().and_then(|header| header.seed);
            while !has_more && let Some(event) = recording.next() {
                match event {
                    Ok(Event::Restart(..)) => has_more = true,
                    Err(refusal @ Fault::Refused(_)) => return Err(refusal),
                    // Past a gap, answers could no longer be paired with their puzzles.
                    _ if damage.is_some() || !may_be_it => {}
                    Ok(event) => audit.follow(event),
                    Err(gap) => damage = Some(gap.to_string()),
                }
            }
            if may_be_it {
                chosen = Some(Self { game: games, ..audit.conclude(damage, verifies) });
            }
        }
        Ok((chosen.map(|summary| Self { games, ..summary }), games))
    }

    pub fn game(&self) -> u64 {
        self.game
    }

    /// The flag, or the whole reward where there is none.
    pub fn flag_or_reward(&self) -> Option<&str> {
        self.flag.as_deref().or(self.reward.as_deref())
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The first difference, if an answer was wrong or the recording was to be verified.
    pub fn failure(&self) -> Option<&str> {
        self.difference.as_deref().filter(|_| self.wrong > 0 || self.verified.is_some())
    }
}

impl fmt::Display for AuditSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { outcome, rounds, wrong, .. } = self;
        if let Some(LostRound { round, puzzle, solution }) = &self.lost_round {
            writeln!(f, "Round {round} asked:\n{puzzle}The right answer is {solution}")?;
        }
        write!(f, "Outcome: {outcome}. {} of {rounds} answers are right.", rounds - wrong)
    }
}

impl LostRound {
    /// The round that `player` answered last. It keeps no route, so the puzzle is solved again.
    fn last_of(player: &Player) -> Option<Self> {
        let puzzle = player.last_puzzle()?;
        let solution = Solution::of(puzzle, &Solver::default().search(puzzle, |_, _| ()));
        let round = player.report().rounds;
        solution.answer.map(|_| Self { round, puzzle: puzzle.to_string(), solution })
    }
}

impl Audit {
    fn follow(&mut self, event: Event) {
        match event {
            Event::Output(bytes) => {
                self.player.receive(&bytes);
                self.player.take_markers();
                let reply = self.player.take_reply();
                self.due.extend(String::from_utf8_lossy(&reply).lines().map(String::from));
            }
            Event::Input(bytes) => {
                let text = String::from_utf8_lossy(&bytes);
                text.split_whitespace().for_each(|reply| self.compare(reply));
            }
            Event::Outcome(name) => self.recorded_outcome = Some(excerpt(&name)),
            Event::Marker(_) | Event::Restart(..) => (),
        }
    }

    fn compare(&mut self, recorded: &str) {
        let (due, summary) = (self.due.pop_front(), &mut self.summary);
        let is_answer = due.as_deref() != Some("start");
        summary.rounds += u32::from(is_answer);
        if due.as_deref() == Some(recorded) {
            return;
        }
        summary.wrong += u32::from(is_answer);
        // With more replies due, the player has gone on to a later puzzle.
        if due.is_some() && self.due.is_empty() && summary.lost_round.is_none() {
            summary.lost_round = LostRound::last_of(&self.player);
        }
        let (round, recorded) = (summary.rounds, excerpt(recorded));
        summary.difference.get_or_insert_with(|| match due {
            Some(due) => {
                format!("round {round}: the recording has `{recorded}`, but `{due}` is right")
            }
            None => {
                let why = self.player.report().reason.as_deref().unwrap_or("no puzzle was asked");
                format!("the recorded answer `{recorded}` cannot be checked: {why}")
            }
        });
    }

    fn conclude(self, damage: Option<String>, verifies: bool) -> AuditSummary {
        let Self { mut player, due, recorded_outcome, mut summary } = self;
        player.hang_up(Hangup::Closed);
        let has_won = player.report().outcome == Some(Outcome::Won);
        // A run that was cut short may have left its last puzzle unanswered, but not one that won.
        if let Some(due) = due.front().filter(|_| has_won) {
            summary.difference.get_or_insert(format!("the recording lacks the reply `{due}`"));
        }
        if let Some(damage) = damage {
            summary.difference.get_or_insert(format!("nothing is checked past {damage}"));
            summary.warnings.push(damage);
        }
        summary.outcome = match recorded_outcome {
            _ if has_won => Outcome::Won.to_string(),
            Some(lost) if lost != Outcome::Won.to_string() => lost,
            _ => UNFINISHED.into(),
        };
        let is_lost_over_last_round = summary.outcome == Outcome::Rejected.to_string()
            || !due.is_empty() && !has_won && summary.outcome != UNFINISHED;
        if is_lost_over_last_round && summary.lost_round.is_none() {
            summary.lost_round = LostRound::last_of(&player);
        }
        summary.flag = player.report().flag.clone();
        summary.reward = player.report().reward.clone();
        summary.verified = verifies.then_some(summary.difference.is_none());
        summary
    }
}
