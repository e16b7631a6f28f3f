//! Where parameters are put to the test: the real bot, in built-in mazes, through ANSI bytes.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::space::Space;
use crate::eval::meter::ration;
use crate::eval::scenario::{Calibration, Scenario};
use crate::eval::{Harness, Paired, Run};
use crate::maze::{Bot, Layout, Motion, Params, PilotKind, Settings};
use crate::rng::seeded_rng;
use crate::transport::signals::is_interrupted;

/// With fewer, a saving of a few percent could not be told from luck.
const FEWEST_VERDICT_MAZES: usize = 48;
/// Each new cell earns the keys for this many steps to a neighbour, each with a quarter turn.
/// Trémaux's walk takes two.
const MOVES_PER_NEW_CELL: f32 = 8.0;
/// More than a frame takes for each cell of the screen.
const MOST_BYTES_PER_PIXEL: u64 = 10;
/// More than the bot waits before it probes for a dropped key.
const LONG_SILENCE: Duration = Duration::from_secs(1);

/// What a study tries to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    /// The keys sent
    Keys,
    /// The waits for the server
    RoundTrips,
    /// The time on the simulated link, silences included
    Time,
}

impl Objective {
    /// The plural noun for its cost.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Keys => "keys",
            Self::RoundTrips => "round trips",
            Self::Time => "seconds",
        }
    }

    /// What each of `runs` costs.
    pub(super) fn costs(self, runs: &[Sample]) -> Vec<f64> {
        let cost = |run: &Sample| match self {
            Self::Keys => run.keys as f64,
            Self::RoundTrips => run.round_trips as f64,
            Self::Time => run.microseconds as f64 / 1e6,
        };
        runs.iter().map(cost).collect()
    }

    pub(super) fn compare(self, challenger: &[Sample], rival: &[Sample]) -> Paired {
        Paired::new(self.costs(challenger).into_iter().zip(self.costs(rival)))
    }
}

/// What a run is charged, as a journal keeps it. A lost one is charged more than any win can cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Sample {
    pub won: bool,
    keys: u64,
    round_trips: u64,
    microseconds: u64,
}

/// Everything that decides a study's result.
pub struct Study {
    /// Its bot's parameters are the start, and lie within `space`.
    pub scenario: Scenario,
    /// The runs that the scenario follows.
    pub recordings: Vec<Calibration>,
    /// Mazes to play in place of generated ones. A seed picks among them, and decides the noise.
    pub maps: Vec<Layout>,
    /// What to save.
    pub objective: Objective,
    /// The values to try.
    pub space: Space,
    /// Decides the mazes and the search.
    pub seed: u64,
    /// How many candidates to try, the start included.
    pub trials: usize,
    /// How many mazes a candidate plays if it never drops out.
    pub mazes: usize,
}

impl Study {
    /// The bot, the game and the objective, a line each.
    pub fn in_words(&self) -> [String; 3] {
        let Scenario { bot, family, rooms, motion, jam_gps_after, link } = self.scenario;
        let Settings { pilot, explorer, size, .. } = bot;
        let camera = if bot.camera_only { ", by camera alone" } else { "" };
        let mazes = match self.maps.len() {
            0 => format!("{family} mazes of {rooms} by {rooms} rooms"),
            1 => "runs of the given maze".to_owned(),
            count => format!("runs of the {count} given mazes"),
        };
        let jam = jam_gps_after.map_or(String::new(), |n| format!(", GPS jammed after {n} frames"));
        [
            format!("Bot: the {pilot} pilot and the {explorer} explorer at {size}{camera}."),
            format!("Game: {} {mazes}, seed {}; {motion}{jam}.", self.mazes, self.seed),
            format!("Objective: the fewest {}, at {link}.", self.objective.unit()),
        ]
    }

    /// The first challengers: what the game's stride or else the objective suggests, and the
    /// defaults, which were themselves tuned.
    pub(super) fn guesses(&self) -> [Params; 2] {
        let Settings { pilot, params: start, .. } = self.scenario.bot;
        let [presses_per_cell, presses_per_turn] = self.presses().map(|it| it.round() as i32);
        let suggested = match (pilot, self.objective) {
            (PilotKind::Drunk, _) => Params { presses_per_cell, presses_per_turn, ..start },
            (_, Objective::Keys) => Params { keys_per_wait: Some(1.0), ..start },
            (_, Objective::RoundTrips) => Params { keys_per_wait: Some(10_000.0), ..start },
            (_, Objective::Time) => Params { keys_per_wait: None, ..start },
        };
        [suggested, Params::default()].map(|guess| self.space.cross(start, start, guess))
    }

    /// The search has even seeds and the verdict odd ones, so they share no run.
    pub(super) fn search_mazes(&self) -> Vec<u64> {
        let seeds = seeded_rng(self.seed, "search").random_iter::<u64>();
        seeds.take(self.mazes).map(|seed| seed & !1).collect()
    }

    pub(super) fn verdict_mazes(&self) -> Vec<u64> {
        let seeds = seeded_rng(self.seed, "verdict").random_iter::<u64>();
        seeds.take(FEWEST_VERDICT_MAZES.max(2 * self.mazes)).map(|seed| seed | 1).collect()
    }

    /// Whether the verdict has a maze of the search's. Given mazes come again, and so do tiny ones.
    pub(super) fn repeats_a_maze(&self) -> bool {
        let walls = |seed| self.layout(seed).as_file().terrain;
        let seen: Vec<_> = self.search_mazes().into_iter().map(walls).collect();
        self.verdict_mazes().into_iter().any(|seed| seen.contains(&walls(seed)))
    }

    fn layout(&self, seed: u64) -> Layout {
        match (seed / 2).checked_rem(self.maps.len() as u64) {
            Some(index) => self.maps[index as usize].clone(),
            None => self.scenario.generate(seed),
        }
    }

    /// Plays each of the `mazes`, which are seeds, on all cores. Returns `None` after Ctrl-C.
    pub(super) fn play(&self, params: Params, mazes: &[u64]) -> Option<Vec<Sample>> {
        let Scenario { bot, link, .. } = self.scenario;
        let game = |seed| self.scenario.game(self.layout(seed), seed);
        let harness = Harness::new(game).keys_per_cell(self.keys_per_cell()).with_delays(link);
        let runs = harness.play(mazes.to_vec(), |seed| Bot::new(Settings { params, seed, ..bot }));
        let sample = |Run { won, keys, round_trips, link_seconds, .. }| {
            let microseconds = (link_seconds * 1e6) as u64;
            if won { Sample { won, keys, round_trips, microseconds } } else { self.loss() }
        };
        (!is_interrupted()).then(|| runs.into_iter().map(sample).collect())
    }

    /// All the keys that the largest maze can earn, each sent by itself over the same link.
    fn loss(&self) -> Sample {
        let Scenario { bot: Settings { size, .. }, rooms, motion, link, .. } = self.scenario;
        let cells = self.maps.iter().map(Layout::size).map(|(width, height)| width * height).max();
        let keys = ration(self.keys_per_cell(), cells.unwrap_or(4 * rooms * rooms) as usize);
        let bytes = keys * MOST_BYTES_PER_PIXEL * (size.width * size.height) as u64;
        let pauses = link.pause_every.map_or(0, |every| keys / every) as u32;
        let faults = keys as f32 * (motion.dropped_keys + motion.repeated_keys);
        let time = link.time_for(keys, bytes) + link.pause * pauses + LONG_SILENCE.mul_f32(faults);
        Sample { won: false, keys, round_trips: keys, microseconds: time.as_micros() as u64 }
    }

    fn keys_per_cell(&self) -> u64 {
        (MOVES_PER_NEW_CELL * self.presses().iter().sum::<f32>()) as u64
    }

    /// The mean number of presses that cross a cell, and that make a quarter turn.
    fn presses(&self) -> [f32; 2] {
        let Motion { stride, lost_keys, .. } = self.scenario.motion;
        [1.0 / stride.step, FRAC_PI_2 / stride.turn].map(|presses| presses / (1.0 - lost_keys))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::eval::tune::space::tests::space;
    use crate::maze::geometry::Stride;

    pub const POOR: Params =
        Params { presses_per_cell: 6, presses_per_turn: 3, ..Params::PUBLISHED };

    /// A quick one, of the classic bot.
    pub fn study_from(params: Params) -> Study {
        let bot = Settings { params, size: Settings::default().size, ..Settings::classic() };
        Study {
            scenario: Scenario { bot, rooms: 4, ..Scenario::default() },
            recordings: Vec::new(),
            maps: Vec::new(),
            objective: Objective::Keys,
            space: space(PilotKind::Drunk, &[]).unwrap(),
            seed: 0,
            trials: 9,
            mazes: 12,
        }
    }

    #[test]
    fn the_first_challenger_suits_the_games_stride() {
        let mut study = study_from(Params::PUBLISHED);
        study.scenario.motion.stride = Stride { step: 0.2, turn: 0.3 };
        let [guess, tuned] = study.guesses();
        assert_eq!((guess.presses_per_cell, guess.presses_per_turn), (5, 5));
        assert_eq!(tuned.realign_above, Params::default().realign_above);
        assert_eq!(tuned.most_blind_keys, Params::PUBLISHED.most_blind_keys);
    }

    #[test]
    fn the_first_challenger_prices_a_wait_as_the_objective_does() {
        let mut study = study_from(Params { keys_per_wait: Some(16.0), ..Params::default() });
        study.scenario.bot.pilot = PilotKind::Reckon;
        study.space = space(PilotKind::Reckon, &[]).unwrap();
        for (objective, price) in [
            (Objective::Keys, Some(1.0)),
            (Objective::Time, None),
            (Objective::RoundTrips, Some(10_000.0)),
        ] {
            study.objective = objective;
            assert_eq!(study.guesses()[0].keys_per_wait, price);
        }
    }

    #[test]
    fn time_counts_pauses_silences_and_a_narrow_link() {
        let seconds = |change: fn(&mut Scenario)| {
            let mut study = study_from(Params::PUBLISHED);
            study.scenario.rooms = 8;
            change(&mut study.scenario);
            let seconds = Objective::Time.costs(&study.play(Params::PUBLISHED, &[1]).unwrap())[0];
            assert!(seconds < Objective::Time.costs(&[study.loss()])[0]);
            seconds
        };
        let clean = seconds(|_| ());
        assert!(seconds(|it| it.motion.dropped_keys = 0.1) > 2.0 * clean);
        assert!(seconds(|it| it.link.mbits = Some(1.0)) > 20.0 * clean);
        let pausing = seconds(|it| {
            it.link.pause_every = 20.try_into().ok();
            it.link.pause = Duration::from_secs(2);
        });
        assert!(pausing > clean + 8.0);
    }

    #[test]
    fn mazes_are_unseen_only_if_they_were() {
        let mut study = study_from(Params::PUBLISHED);
        study.scenario.rooms = 11;
        assert!(!study.repeats_a_maze());
        study.maps = vec![study.layout(0)];
        assert!(study.repeats_a_maze());
        study.maps.clear();
        study.scenario.rooms = 2;
        assert!(study.repeats_a_maze());
    }

    #[test]
    fn a_pilot_that_cannot_turn_a_corner_loses_at_a_high_cost() {
        let mut study = study_from(Params::PUBLISHED);
        study.scenario.rooms = 6;
        let blind = "presses_per_turn = 16\nnudge = 4\nmisses_before_very_drunk = 50";
        let runs = study.play(Params::PUBLISHED.with_toml(blind).unwrap(), &[1]).unwrap();
        assert_eq!(Objective::Keys.costs(&runs), [(20.0 + 144.0) * 82.0]);
    }
}
