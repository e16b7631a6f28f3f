//! When the bot gives up, and what it may then say of the cause.

use tracing::debug;

use crate::conversation::{Defeat, Outcome};
use crate::maze::mapper::Mapper;

const MOST_FRESH_STARTS: u32 = 20;
/// How many new maps the camera may begin before the bot calls itself lost.
const CAMERA_RETRIES: u32 = 6;
const MOST_BLANK_IN_A_ROW: u32 = 3;
const MOST_UNREADABLE_IN_A_ROW: u32 = 1000;

/// Notices a run that cannot go on as it is.
#[derive(Default)]
pub struct Watchdog {
    /// The map's revision or, by camera, the cells stood on; and the frames since that changed.
    progress: usize,
    frames_without_progress: usize,
    /// How many cells the camera's last map had, if all were stood on.
    cells_last_covered: Option<usize>,
}

impl Watchdog {
    pub fn follow(&mut self, mapper: &Mapper) {
        let progress = if mapper.goes_by_camera() {
            mapper.camera.stood_on.len()
        } else {
            mapper.map().revision()
        };
        self.frames_without_progress += 1;
        if std::mem::replace(&mut self.progress, progress) != progress {
            self.reset();
        }
    }

    pub fn reset(&mut self) {
        self.frames_without_progress = 0;
    }

    pub fn check(&self, mapper: &Mapper) -> Result<(), Defeat> {
        let is_blind = mapper.goes_by_camera() && mapper.counters.unseen > MOST_BLANK_IN_A_ROW;
        let why = if is_blind {
            "the GPS box is blank, and the screen is too small to go on by the camera: \
             try --camera-only, which asks for a larger one"
        } else if mapper.counters.unseen > MOST_UNREADABLE_IN_A_ROW {
            "the frames hold no GPS box that can be read"
        } else if mapper.counters.fresh_starts > MOST_FRESH_STARTS {
            "the GPS box keeps contradicting itself"
        } else if self.is_stuck() {
            "the keys get the player nowhere"
        } else {
            return Ok(());
        };
        Err(Defeat::new(Outcome::BadScreen, why))
    }

    /// Starts over if `defeat` may only be the camera's mistake, and otherwise returns it.
    pub fn begin_a_new_map(&mut self, defeat: Defeat, mapper: &mut Mapper) -> Result<(), Defeat> {
        let cells = mapper.camera.stood_on.len();
        let may_be_mistaken = match defeat.0 {
            // One wrong wall may close the only way, so a second map must agree.
            Outcome::NoRoute => {
                !mapper.chart.has_reckoned_exactly()
                    && self.cells_last_covered.replace(cells) != Some(cells)
            }
            _ => self.is_stuck(),
        };
        if !mapper.goes_by_camera() || !may_be_mistaken {
            return Err(defeat);
        } else if mapper.counters.fresh_starts >= CAMERA_RETRIES {
            let why = "the bot is lost: none of the maps that it made by camera led to the exit";
            return Err(Defeat::new(Outcome::Lost, why));
        }
        debug!("the camera's map leads nowhere: starting over");
        mapper.start_over();
        self.reset();
        Ok(())
    }

    fn is_stuck(&self) -> bool {
        // Enough to walk back through everything known, however clumsily.
        self.frames_without_progress > 4000 + 40 * self.progress
    }
}
