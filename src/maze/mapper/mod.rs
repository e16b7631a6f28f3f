//! From the traffic of a run to its map, pose and trail. Live runs and replays share it.

mod camera;
mod event;
mod findings;
mod frames;
mod trail;

use std::sync::Arc;

use super::geometry::{Cell, Direction, Key, Pose};
use super::map::Map;
use super::perception::{Observation, Reader, ScreenEvent};
use super::tracking::{Ledger, Tracker};
use crate::conversation::Reason;
use crate::reward::Reward;
use crate::screen::Screen;
use camera::CameraMap;
pub use event::FrameEvent;
pub use trail::{Circles, Detour, Tally, Trail};

/// What the server has just shown. The details are in the [`Mapper`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    WidthPrompt,
    HeightPrompt,
    Frame,
    Garbled,
    Won,
}

/// How the player's cell changed with the latest frame.
#[derive(Clone, Default)]
pub enum Movement {
    #[default]
    Stayed,
    /// Along these cells, both ends included. A cut corner counts as the two steps round it.
    Walked(Vec<Cell>),
    /// To a cell that no known floor leads to.
    Jumped,
}

/// What has become of the frames so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counters {
    pub frames: u64,
    pub garbled: u64,
    pub disbelieved: u64,
    /// Frames since the last one that was believed.
    pub unseen: u32,
    pub fresh_starts: u32,
    /// Frames whose keys followed an atlas entry.
    pub by_atlas: u64,
}

/// All that decides what a mapper makes of the traffic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Config {
    /// Decides the particle filter's random numbers.
    pub seed: u64,
    /// Whether the pose is worth a particle filter's time, where reckoning cannot give it.
    pub needs_pose: bool,
    /// Whether to read nothing inside the GPS box but its `end:` line.
    pub ignores_gps: bool,
}

/// All that the screen and the keys have told so far: the map, the pose and the latest frame.
///
/// ```
/// use mazebot::{Cell, Replay};
///
/// let mut replay = Replay::open(std::fs::File::open("recordings/default.cast.zst")?)?;
/// replay.next().unwrap()?;
/// let mapper = replay.mapper();
/// assert_eq!(mapper.position(), Some(Cell::new(1, 1)));
/// assert!(mapper.map().is_wall(Cell::new(1, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Mapper {
    config: Config,
    reader: Reader,
    ledger: Ledger,
    map: Map,
    tracker: Tracker,
    trail: Trail,
    movement: Movement,
    counters: Counters,
    won: bool,
    frame: Option<FrameEvent>,
    /// The last frame that was believed.
    seen: Option<Arc<Observation>>,
    position: Option<Cell>,
    camera: CameraMap,
    /// Frames in a row that jumped or contradicted the map.
    odd_frames: u32,
    frames_are_missing: bool,
}

impl std::fmt::Debug for Mapper {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Mapper")
            .field("position", &self.position())
            .field("pose", &self.pose())
            .finish_non_exhaustive()
    }
}

impl Mapper {
    /// The maze, as far as it has been seen.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The player's cell, once a frame has been believed.
    pub fn position(&self) -> Option<Cell> {
        self.position
    }

    /// Where the player stands and faces, if that is tracked and fits the latest frame.
    pub fn pose(&self) -> Option<Pose> {
        self.tracker.fits().then(|| self.tracker.pose())
    }

    /// The latest frame that could be read.
    pub fn frame(&self) -> Option<&FrameEvent> {
        self.frame.as_ref()
    }

    pub fn seen(&self) -> Option<&Observation> {
        self.seen.as_deref()
    }

    /// For an explorer's virtual walls.
    pub fn map_mut(&mut self) -> &mut Map {
        &mut self.map
    }

    pub fn screen(&self) -> &Screen {
        self.reader.screen()
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    pub fn movement(&self) -> &Movement {
        &self.movement
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    pub fn has_won(&self) -> bool {
        self.won
    }

    /// What the server has said since the win.
    pub fn reward(&self) -> &Reward {
        self.reader.reward()
    }

    pub fn flag(&self) -> Option<&str> {
        self.reward().flag()
    }

    /// The keys of the latest frame's batch that have yet to draw theirs.
    pub fn keys_ahead(&self) -> impl Iterator<Item = Key> {
        self.ledger.keys_ahead().filter_map(Key::from_byte)
    }

    /// Whether the server has shown words that this game would not have, and no frame.
    pub fn is_another_game(&self) -> bool {
        self.frame.is_none() && self.reader.shows_something_else()
    }

    /// The GPS arrow of the last frame that was believed, or the one that it would have shown.
    pub fn arrow(&self) -> Direction {
        match self.seen().and_then(|seen| seen.gps.as_ref()) {
            Some(gps) => gps.arrow,
            None => Direction::of_arrow(self.tracker.pose().heading),
        }
    }

    /// Whether the latest frame came without the GPS.
    pub fn goes_by_camera(&self) -> bool {
        self.frame().is_some_and(|frame| frame.seen.gps.is_none())
    }

    /// Whether anything has come after the first frame, which needs no key.
    pub fn has_had_an_answer(&self) -> bool {
        self.counters.frames + self.counters.garbled > 1
    }
}

/// Taking in the traffic.
impl Mapper {
    pub fn new(config: Config) -> Self {
        let mut mapper = Self::default();
        mapper.configure(config);
        mapper
    }

    pub fn config(&self) -> Config {
        self.config
    }

    pub fn configure(&mut self, config: Config) {
        self.config = config;
        self.reader.ignores_gps = config.ignores_gps;
        self.tracker.configure(config.seed, config.needs_pose);
    }

    /// Consumes the server's `bytes` up to the end of the next event, or all of them.
    pub fn next_event(&mut self, bytes: &mut &[u8]) -> Option<Event> {
        loop {
            let shown = self.reader.next_event(bytes)?;
            if let Some(event) = self.take_in(shown) {
                return Some(event);
            }
        }
    }

    /// Says that no more bytes will come, which may complete one more event.
    pub fn finish(&mut self) -> Option<Event> {
        self.reader.finish().and_then(|shown| self.take_in(shown))
    }

    /// Takes note of one write to the server. Before the first frame, it answers a prompt.
    pub fn sent(&mut self, bytes: &[u8], reason: Option<Reason>) {
        self.ledger.enter(if self.frame.is_some() { bytes } else { &[] }, reason);
    }

    /// Goes on with the terminal of the game before, as a multiplexer's redrawing needs.
    pub fn take_screen_from(&mut self, before: &mut Self) {
        self.reader.take_screen_from(&mut before.reader);
    }

    /// Says that bytes are missing here, so that halves of two frames are not taken for one.
    pub fn skip(&mut self) {
        if !self.won {
            (self.reader, self.frames_are_missing) = (Reader::default(), true);
            self.configure(self.config);
            self.ledger.skip();
        }
    }

    fn take_in(&mut self, shown: ScreenEvent) -> Option<Event> {
        self.movement = Movement::Stayed;
        Some(match shown {
            ScreenEvent::WidthPrompt => Event::WidthPrompt,
            ScreenEvent::HeightPrompt => Event::HeightPrompt,
            ScreenEvent::Frame(seen) => {
                self.take_frame(seen.into());
                Event::Frame
            }
            ScreenEvent::Garbled => {
                self.counters.garbled += 1;
                self.counters.unseen += 1;
                self.tracker.follow(None, &self.map, &mut self.ledger);
                Event::Garbled
            }
            ScreenEvent::Won => {
                self.won = true;
                if self.goes_by_camera() && self.position.is_some() {
                    self.anchor_at_the_exit();
                }
                // The winning key draws no frame.
                self.move_to(self.map.exit());
                Event::Won
            }
        })
    }
}
