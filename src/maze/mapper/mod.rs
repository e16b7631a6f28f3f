//! From the traffic of a run to its map, pose and trail. Live runs and replays share it.
//!
//! ```text
//! bytes ─▶ screen ─▶ perception ─▶ map ─▶ tracking ─▶ FrameEvent
//!          pixels    GPS, depths   grid   key, pose
//! ```
//!
//! With the GPS, each frame's window goes on the map, and the pose is then found on that. A frame
//! that jumps or contradicts the map is not believed, and three such in a row start a new map. By
//! the camera alone, the pose comes first.
//!
//! A [`Mapper`] needs no bot. Tell it what was sent, and give it what came back:
//!
//! ```
//! use mazebot::{Cell, Game, Layout, Mapper, MazeGame, Motion};
//!
//! let corridor: Layout = "######\n#S..E#\n######".parse()?;
//! let mut game = MazeGame::new(corridor, Motion::EXACT, 0);
//! let mut mapper = Mapper::default();
//! let mut output = Vec::new();
//! game.greet(&mut output);
//! for write in ["19\n", "20\n", "wwww"] {
//!     let mut input = write.as_bytes();
//!     mapper.sent(input, None);
//!     while !input.is_empty() {
//!         game.answer(&mut input, &mut output);
//!     }
//!     let mut unread = &output[..];
//!     while mapper.next_event(&mut unread).is_some() {}
//!     output.clear();
//! }
//! assert_eq!(mapper.position(), Some(Cell::new(2, 1)));
//! assert_eq!(mapper.pose().map(|pose| pose.x), Some(2.5));
//! assert!(mapper.map().is_wall(Cell::new(2, 0)));
//! # Ok::<(), mazebot::BadMap>(())
//! ```

mod camera;
mod chart;
mod event;
mod findings;
mod trail;

use std::sync::Arc;

use tracing::info;

use super::geometry::{Cell, Direction, Pose};
use super::map::Map;
use super::perception::{Gps, Observation, Reader, ScreenEvent};
use super::tracking::{Ledger, Tracker};
use crate::conversation::Reason;
pub use camera::CameraMapper;
pub use chart::{Chart, Movement};
pub use event::FrameEvent;
pub use trail::{Stretch, Tally, Trail};

/// One odd frame is a glitch. This many in a row are the truth, and the map was wrong.
const ODD_FRAMES_TO_START_OVER: u32 = 3;

/// What has become of the frames so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counters {
    /// Frames that could be read.
    pub frames: u64,
    /// Frames that could not.
    pub garbled: u64,
    /// Frames that were read, but not believed.
    pub disbelieved: u64,
    /// Frames since the last one that was believed.
    pub unseen: u32,
    /// Times that the map was thrown away.
    pub fresh_starts: u32,
}

/// All that the screen and the keys have told so far: the map, the pose and the latest frame.
///
/// The [module](self) has an example.
#[derive(Default)]
pub struct Mapper {
    /// The screen, and what the server has said since the win.
    pub reader: Reader,
    /// The map, and the player's place and past on it.
    pub chart: Chart,
    /// What the camera has added to the present map.
    pub camera: CameraMapper,
    /// What has become of the frames so far.
    pub counters: Counters,
    frame: Option<FrameEvent>,
    /// Frames in a row that jumped or contradicted the map.
    odd_frames: u32,
}

impl Mapper {
    /// Takes note of one write to the server.
    ///
    /// Before the first frame, a write answers a prompt or is meant for a shell. But a capture may
    /// begin in the middle of a game: with keys, before the server has shown anything.
    pub fn sent(&mut self, bytes: &[u8], reason: Option<Reason>) {
        let is_blank = self.reader.screen.cursor_row() == 0 && self.reader.screen.row(0).is_empty();
        let are_keys = self.frame.is_some() || (is_blank && !bytes.iter().any(u8::is_ascii_digit));
        self.chart.tracker.ledger.enter(if are_keys { bytes } else { &[] }, reason);
    }

    /// Consumes the server's `bytes` up to the end of the next event, and takes that in. Returns
    /// `None` if the bytes run out first.
    pub fn next_event(&mut self, bytes: &mut &[u8]) -> Option<ScreenEvent> {
        self.reader.next_event(bytes).inspect(|event| self.take_in(event))
    }

    /// Says that no more bytes will come, which may complete one more event.
    pub fn finish(&mut self) -> Option<ScreenEvent> {
        self.reader.finish().inspect(|event| self.take_in(event))
    }

    /// Says that bytes are missing here, so that halves of two frames are not taken for one.
    pub fn skip(&mut self) {
        if !self.has_won() {
            self.reader.skip();
            self.chart.has_gap = true;
            self.chart.tracker.ledger.skip();
        }
    }

    /// Forgets the map, but neither the pose nor the trail. The next frame begins a new one.
    pub fn start_over(&mut self) {
        self.chart.start_over();
        self.camera = CameraMapper::default();
        self.odd_frames = 0;
        self.counters.fresh_starts += 1;
    }

    /// Forgets walls of the camera's that close the way to the exit, the least sure first, so that
    /// they are looked at again from beside them. Says whether there were any.
    pub fn reopen_the_way(&mut self) -> bool {
        self.chart.is_by_camera() && self.camera.reopen_the_way(&mut self.chart.map)
    }

    fn take_in(&mut self, event: &ScreenEvent) {
        self.chart.movement = Movement::Stayed;
        match event {
            ScreenEvent::WidthPrompt | ScreenEvent::HeightPrompt => {}
            ScreenEvent::Frame(seen) => self.take_frame(seen),
            ScreenEvent::Garbled => {
                self.counters.garbled += 1;
                self.counters.unseen += 1;
                self.chart.tracker.follow(None, &self.chart.map);
            }
            ScreenEvent::Won => self.take_win(),
        }
    }

    fn take_frame(&mut self, seen: &Arc<Observation>) {
        let gps = seen.gps.as_ref();
        let believed = gps.map_or(seen.camera.size.suits_the_camera(), |gps| self.believes(gps));
        let key = match gps {
            _ if !believed => self.chart.tracker.follow(None, &self.chart.map),
            Some(gps) => self.chart.follow_gps(gps, seen),
            None => self.camera.follow(seen, &mut self.chart),
        };
        if believed {
            self.chart.seen = Some(seen.clone());
            self.chart.has_gap = false;
        }
        let write = key.and(self.ledger().latest_write());
        let mut frame = FrameEvent {
            number: self.counters.frames + 1,
            key: key.map(char::from),
            batch: write.map(|write| write.number),
            reason: write.and_then(|write| write.reason),
            pose: self.pose(),
            believed,
            bumped: false,
            position: gps.map(|gps| gps.position).or(self.position().filter(|_| believed)),
            arrow: gps.map_or_else(|| self.arrow(), |gps| gps.arrow),
            seen: seen.clone(),
        };
        let is_bump = |before| frame.is_bump(before, self.tracker().motion(), self.map());
        frame.bumped = self.frame().is_some_and(is_bump);
        self.counters.frames += 1;
        self.counters.disbelieved += u64::from(!believed);
        self.counters.unseen = if believed { 0 } else { self.counters.unseen + 1 };
        self.chart.trail.count(&frame, !matches!(self.chart.movement, Movement::Stayed));
        self.frame = Some(frame);
    }

    fn believes(&mut self, gps: &Gps) -> bool {
        let is_odd = self.chart.is_at_odds_with(gps, self.counters.unseen);
        self.odd_frames = if is_odd { self.odd_frames + 1 } else { 0 };
        if self.odd_frames == ODD_FRAMES_TO_START_OVER {
            info!(position = %gps.position, "the screen contradicts the map: starting over");
            self.start_over();
        }
        self.odd_frames == 0
    }

    /// The winning key draws no frame, so its step is added here.
    fn take_win(&mut self) {
        let by_camera = self.goes_by_camera() && self.chart.is_by_camera();
        if let Some(frame) = self.frame.as_mut().filter(|_| by_camera) {
            self.camera.anchor_at_the_exit(&mut self.chart);
            frame.position = self.chart.position;
            frame.pose = frame.pose.map(|_| self.chart.tracker.pose());
        }
        self.chart.walk_to(self.chart.map.exit());
    }

    /// The maze, as far as it has been seen.
    pub fn map(&self) -> &Map {
        &self.chart.map
    }

    /// The player's cell on the map, once a frame has been believed.
    pub fn position(&self) -> Option<Cell> {
        self.chart.position
    }

    /// The player's cell in the latest frame, in the game's own coordinates. It is for reports: it
    /// reads the GPS even where that is ignored. Returns `None` if the camera's belief is all that
    /// there is, and nothing has confirmed it.
    pub fn known_position(&self) -> Option<Cell> {
        let frame = self.frame()?;
        frame.seen.shown_position().or(frame.position.filter(|_| !self.camera.is_floating))
    }

    /// Where the player stands and faces, if that is tracked and fits the latest frame.
    pub fn pose(&self) -> Option<Pose> {
        self.tracker().fits().then(|| self.tracker().pose())
    }

    /// The GPS arrow of the last frame that was believed, or the one that it would have shown.
    pub fn arrow(&self) -> Direction {
        let gps = self.chart.seen.as_ref().and_then(|seen| seen.gps.as_ref());
        gps.map_or_else(|| Direction::of_arrow(self.tracker().pose().heading), |gps| gps.arrow)
    }

    /// The latest frame that could be read.
    pub fn frame(&self) -> Option<&FrameEvent> {
        self.frame.as_ref()
    }

    /// The keys that were sent, and how far their frames have come.
    pub fn ledger(&self) -> &Ledger {
        &self.chart.tracker.ledger
    }

    /// The pose however vague it is, and what a key does.
    pub fn tracker(&self) -> &Tracker {
        &self.chart.tracker
    }

    /// Where the player has been.
    pub fn trail(&self) -> &Trail {
        &self.chart.trail
    }

    /// Whether the server has announced the win.
    pub fn has_won(&self) -> bool {
        self.reader.has_won
    }

    /// Whether the latest frame came without the GPS, so that the map and the position are beliefs.
    pub fn goes_by_camera(&self) -> bool {
        self.frame().is_some_and(|frame| frame.seen.gps.is_none())
    }

    /// Whether what the map says of `cell` came from the GPS, from exact poses, or from many
    /// frames. A map that [floats](CameraMapper::is_floating) may have it in the wrong place all
    /// the same.
    pub fn is_sure_of(&self, cell: Cell) -> bool {
        let is_doubtful = self.chart.is_by_camera() && !self.chart.has_reckoned_exactly();
        !is_doubtful || self.camera.occupancy.is_sure_of(cell)
    }
}

#[cfg(test)]
mod tests;
