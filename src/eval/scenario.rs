//! A bot, a game and a link to play many mazes with, and how a recording tells them.

use std::f32::consts::FRAC_PI_2;
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::analysis::LinkFigures;
use crate::maze::{Alignment, Direction, Family, FrameEvent, Key, Layout, Map, Mapper, MazeGame};
use crate::maze::{Motion, Params, Pose, ScreenSize, Settings, Silhouette, Stride};
use crate::recording::{BuiltInGame, Fault, Replay};
use crate::transport::memory::Delays;

/// More would not make any estimate better.
const MOST_FRAMES: usize = 20_000;
/// Finding the pose with no key to go by may take a search of the whole cell.
const MOST_FRAMES_WITHOUT_KEY: usize = 600;
/// Of steps, and of turns.
const FEWEST_PRESSES: usize = 30;
/// Two servers whose strides differ by more than this share are not the same.
const SAME_STRIDE: f32 = 0.1;
/// In radians: half the original's turn. Nearer to straight, no press can do any good.
const ASKEW: f32 = 0.125;

/// Who plays what, and over which link.
#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    /// Each maze gives it a seed of its own.
    pub bot: Settings,
    /// The kind of maze to generate.
    pub family: Family,
    /// Rooms along each side of a generated maze.
    pub rooms: i32,
    /// What a key does.
    pub motion: Motion,
    /// The frames after which the GPS goes blank.
    pub jam_gps_after: Option<u64>,
    /// The simulated link.
    pub link: Delays,
}

/// The default bot in the original's kind of game, on loopback.
impl Default for Scenario {
    fn default() -> Self {
        Self {
            bot: Settings::default(),
            family: Family::default(),
            rooms: Family::ORIGINAL_ROOMS,
            motion: Motion::EXACT,
            jam_gps_after: None,
            link: Delays::default(),
        }
    }
}

impl Scenario {
    /// This scenario, changed to what `recordings` tell: the first one's bot and mazes, and the
    /// mean of their motions and links.
    pub fn like(mut self, recordings: &[Calibration]) -> Self {
        let Some(first) = recordings.first() else { return self };
        let stranger = Settings { size: first.size.unwrap_or(self.bot.size), ..self.bot };
        self.bot = Settings { seed: 0, ..first.bot.unwrap_or(stranger) };
        self.rooms = ((first.reach + 1) / 2).clamp(*Family::ROOMS.start(), *Family::ROOMS.end());
        if let Some(BuiltInGame { family, jam_gps_after, .. }) = &first.built_in {
            self.family = family.as_deref().and_then(|it| it.parse().ok()).unwrap_or(self.family);
            self.jam_gps_after = *jam_gps_after;
        }
        self.motion = joint_motion(recordings).unwrap_or(self.motion);
        self.link = joint_link(recordings).unwrap_or(self.link);
        self
    }

    /// The maze that `seed` decides.
    pub fn generate(&self, seed: u64) -> Layout {
        self.family.generate(self.rooms, seed)
    }

    /// The built-in game on that `layout`.
    pub fn game(&self, layout: impl Into<Arc<Layout>>, seed: u64) -> MazeGame {
        MazeGame::new(layout, self.motion, seed).jam_gps_after(self.jam_gps_after)
    }

    /// That game's settings, for a recording's header. A `map` file replaces the generated mazes.
    pub fn noted(&self, map: Option<&Path>) -> BuiltInGame {
        BuiltInGame {
            map: map.and_then(Path::file_name).map(|name| name.display().to_string()),
            family: map.is_none().then(|| self.family.to_string()),
            rooms: map.is_none().then_some(self.rooms),
            motion: self.motion,
            jam_gps_after: self.jam_gps_after,
        }
    }
}

/// What one recording tells of its run.
#[derive(Default)]
pub struct Calibration {
    /// The file's own name, without its folder.
    name: String,
    /// The bot that played, if it was ours.
    pub bot: Option<Settings>,
    built_in: Option<BuiltInGame>,
    size: Option<ScreenSize>,
    /// The largest coordinate of the player or the exit, which tells the maze's size.
    reach: i32,
    link: LinkFigures,
    /// The fault at which the reading stopped.
    damage: Option<String>,
    frames: usize,
    frames_without_key: usize,
    frames_unexplained: usize,
    has_camera: bool,
    /// The tracker's estimate after each key, and how many of those keys were turns.
    estimates: Vec<Motion>,
    turns: usize,
    /// Each look down a passage from a heading that is askew, and whether the way back is right.
    askew_views: Vec<(Silhouette, bool)>,
}

/// Why a recording gives no step, turn or noise.
const NO_KEYS: &str = "it holds no keys (`mazebot run --record` keeps them)";
const TOO_SHORT: &str = "it has too few steps or too few turns";
const UNEXPLAINED: &str = "its keys do not explain its frames";
const NO_CAMERA: &str = "its screen is too small to show the camera";

impl Calibration {
    /// Reads the game that `mazebot replay` would choose in the file at `path`, from `source`.
    pub fn read(path: &Path, source: impl Read + Send + 'static) -> Result<Self, Fault> {
        let (_, read, _) = Replay::open(source)?.choose(None, Self::of_game)?;
        if read.frames == 0 {
            let empty = "holds no frame of the maze game; `mazebot run --record FILE` makes one";
            return Err(Fault::Refused(read.damage.unwrap_or(empty.to_owned())));
        }
        Ok(Self { name: path.file_name().unwrap_or_default().display().to_string(), ..read })
    }

    fn of_game(replay: &mut Replay) -> Result<Self, Fault> {
        let mut read = Self::default();
        let mut last_pose = None;
        // After a gap, no key can be matched with its frame.
        while read.frames < MOST_FRAMES
            && read.frames_without_key <= MOST_FRAMES_WITHOUT_KEY
            && let Some(frame) = replay.next().transpose()?
            && replay.warnings().is_empty()
        {
            read.follow(&frame, last_pose, replay.mapper());
            last_pose = frame.pose;
        }
        let record = &replay.record;
        read.bot = record.bot().copied();
        read.built_in = record.header.as_ref().and_then(|header| header.built_in.clone());
        read.link = LinkFigures::of(record);
        read.damage = record.warnings.first().cloned();
        read.has_camera = record.has_camera();
        Ok(read)
    }

    fn follow(&mut self, frame: &FrameEvent, last_pose: Option<Pose>, mapper: &Mapper) {
        let (camera, exit) = (&frame.seen.camera, frame.seen.exit);
        let here = frame.position().unwrap_or(exit);
        self.size = Some(camera.size);
        self.reach = self.reach.max(here.x).max(here.y).max(exit.x).max(exit.y);
        self.frames += 1;
        self.frames_without_key += usize::from(frame.key.is_none());
        if let Some(key) = frame.action() {
            self.estimates.push(mapper.tracker().motion());
            self.turns += usize::from(key.is_turn());
        }
        let Some(pose) = frame.pose else {
            self.frames_unexplained += 1;
            return;
        };
        if let Some((key, before)) = frame.action().zip(last_pose) {
            // A turn must not move the player, nor a step turn it, by more than tracking errors do.
            let turned_only = Pose { heading: pose.heading, ..before };
            let stray = turned_only.gap(if key.is_turn() { pose } else { before });
            self.frames_unexplained += usize::from(stray > 0.15);
        }
        if let Some(needs_right_turn) = is_askew_to_the_left(pose, mapper.map()) {
            self.askew_views.push((camera.silhouette(), needs_right_turn));
        }
    }

    /// The built-in game states its motion. Any other server's is the tracker's estimate.
    fn motion(&self) -> Result<Motion, &'static str> {
        if let Some(stated) = self.built_in.as_ref().and_then(BuiltInGame::motion) {
            return Ok(stated);
        }
        // The tracker is still learning at first, so later estimates weigh more.
        let weights = (1..).map(|age| age * age);
        let estimate = blend(self.estimates.iter().copied().zip(weights)).ok_or(NO_KEYS)?;
        let strays = self.frames_unexplained + self.frames_without_key;
        let [lost_keys, dropped_keys, repeated_keys] = self.link.faults();
        if self.turns.min(self.estimates.len() - self.turns) < FEWEST_PRESSES {
            Err(TOO_SHORT)
        } else if !self.has_camera && estimate != Motion::EXACT {
            Err(NO_CAMERA)
        } else if 10 * strays > self.frames || estimate.lost_keys > 0.6 {
            Err(UNEXPLAINED)
        } else {
            Ok(Motion { lost_keys, dropped_keys, repeated_keys, ..estimate })
        }
    }

    /// Whether the two are of servers whose keys go different distances.
    pub fn contradicts(&self, other: &Self) -> bool {
        let (Ok(one), Ok(other)) = (self.motion(), other.motion()) else { return false };
        let gap = |key| (other.stride.of(key) / one.stride.of(key) - 1.0).abs();
        Key::ALL.iter().any(|&key| gap(key) > SAME_STRIDE)
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} frames", self.name, self.frames)?;
        if let Some(damage) = &self.damage {
            write!(f, ", up to a fault ({damage})")?;
        }
        if let Some(link) = joint_link(std::slice::from_ref(self)) {
            write!(f, "; {link}")?;
        }
        match self.motion() {
            Ok(Motion::EXACT) => write!(f, "; every move is exactly the original server's."),
            Ok(motion) => write!(f, "; {motion}."),
            Err(why) => write!(f, "; {why}, so give --step, --turn and --drift if you know them."),
        }
    }
}

/// The recorded server's motion, or `None` if no recording tells it. Longer ones weigh more.
pub fn joint_motion(recordings: &[Calibration]) -> Option<Motion> {
    blend(recordings.iter().filter_map(|it| Some((it.motion().ok()?, it.frames))))
}

/// A link that delays as the recorded ones do on average, or `None` if none has times.
pub fn joint_link(recordings: &[Calibration]) -> Option<Delays> {
    let mean = |figure: fn(&Calibration) -> Option<f64>| {
        let told: Vec<f64> = recordings.iter().filter_map(figure).collect();
        Some(super::stats::mean(&told)).filter(|mean| mean.is_finite())
    };
    let pauses_a_key = mean(|it| Some(it.link.pauses? as f64 / it.frames as f64));
    let pause =
        mean(|it| Some(it.link.paused_seconds? / it.link.pauses.filter(|&n| n > 0)? as f64));
    let millis = |millis: f64| Duration::from_millis(millis.round() as u64);
    Some(Delays {
        round_trip: millis(mean(|it| it.link.rtt_ms)?),
        mbits: mean(|it| it.link.mbits),
        pause_every: pause.and(pauses_a_key).and_then(|rate| (rate.recip() as u64).try_into().ok()),
        pause: millis(1e3 * pause.unwrap_or_default()),
        ..Delays::default()
    })
}

/// The weighted mean, to three decimals. Returns `None` if there are no `motions`.
fn blend(motions: impl Iterator<Item = (Motion, usize)> + Clone) -> Option<Motion> {
    let total = motions.clone().map(|(_, weight)| weight as f64).reduce(|a, b| a + b)?;
    let mean = |part: fn(Motion) -> f32| {
        let sum: f64 = motions.clone().map(|(m, weight)| f64::from(part(m)) * weight as f64).sum();
        ((sum / total * 1000.0).round() / 1000.0) as f32
    };
    Some(Motion {
        stride: Stride { step: mean(|m| m.stride.step), turn: mean(|m| m.stride.turn) },
        drift: mean(|m| m.drift),
        lost_keys: mean(|m| m.lost_keys),
        dropped_keys: mean(|m| m.dropped_keys),
        repeated_keys: mean(|m| m.repeated_keys),
    })
}

/// Returns `None` if the player faces a wall, or is as good as straight.
fn is_askew_to_the_left(pose: Pose, map: &Map) -> Option<bool> {
    let quarters = (pose.heading / FRAC_PI_2).round();
    let ahead = pose.cell().step(Direction::ALL[quarters.rem_euclid(4.0) as usize]);
    let askew = pose.heading - quarters * FRAC_PI_2;
    (askew.abs() > ASKEW && map.is_floor(ahead)).then_some(askew < 0.0)
}

/// In how many of the recorded views that are askew the rule for a missed cell turns the right way,
/// the wrong way, and not at all.
///
/// It is no measure of `params`: a turn away from a near wall can be wrong by heading and still
/// save keys. So only `tune --json` shows it.
pub fn turn_counts(params: &Params, recordings: &[Calibration]) -> [usize; 3] {
    let mut counts = [0; 3];
    let with_a_camera = recordings.iter().filter(|it| it.has_camera);
    for (walls, needs_right_turn) in with_a_camera.flat_map(|it| &it.askew_views) {
        match Alignment::of(walls, 1, params).correction.presses() {
            0 => counts[2] += 1,
            turn if (turn > 0) == *needs_right_turn => counts[0] += 1,
            _ => counts[1] += 1,
        }
    }
    counts
}

#[cfg(test)]
mod tests;
