//! Where to go next.

mod coverage;
mod frontier;
mod gaps;
mod left_hand;
mod scout;
mod tremaux;

use serde::{Deserialize, Serialize};

use super::geometry::Cell;
use super::map::Map;
use super::mapper::Reason;
pub use coverage::Coverage;
pub use frontier::Frontier;
pub use gaps::leg_through_gaps;
use scout::Scout;
use tremaux::Tremaux;

/// Chooses where to go while no route to the exit is known. Once one is, the bot takes it.
///
/// ```
/// use mazebot::{Cell, Explorer, Leg, Map};
///
/// /// Walks east until it meets a wall, and then gives up.
/// struct Eastward;
///
/// impl Explorer for Eastward {
///     fn next_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg> {
///         let east = Cell::new(here.x + 1, here.y);
///         (!map.is_wall(east)).then(|| Leg::along(vec![here, east]))
///     }
/// }
///
/// let mut map: Map = "##### #..#E #####".parse()?;
/// let leg = Eastward.next_leg(Cell::new(1, 1), &mut map).unwrap();
/// assert_eq!(leg.cells(), [Cell::new(1, 1), Cell::new(2, 1)]);
/// assert!(Eastward.next_leg(Cell::new(2, 1), &mut map).is_none());
/// # Ok::<(), mazebot::BadMap>(())
/// ```
pub trait Explorer: Send + Sync {
    /// Where to walk next from `here`, or `None` if the exit cannot be reached.
    ///
    /// The map is mutable only for [`Map::fill_dead_ends`] and [`Map::seal`].
    fn next_leg(&mut self, here: Cell, map: &mut Map) -> Option<Leg>;

    /// Takes note of a step to a neighbouring cell, whether or not it was meant.
    fn walked(&mut self, _from: Cell, _to: Cell, _map: &mut Map) {}

    /// Starts from `here`: on the first frame, after a jump, and after a person has steered.
    fn restart(&mut self, _here: Cell) {}
}

/// The built-in explorers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum ExplorerKind {
    /// Decide at the edge of the known map, between all untried branches at once
    Scout,
    /// Trémaux's walk, cell by cell, the branch nearest the exit first.
    #[serde(alias = "nearest-exit")]
    Tremaux,
}

impl std::fmt::Display for ExplorerKind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl ExplorerKind {
    pub fn build(self) -> Box<dyn Explorer> {
        match self {
            Self::Scout => Box::new(Scout::default()),
            Self::Tremaux => Box::new(Tremaux::default()),
        }
    }
}

/// A route, and how far along it to go before the explorer is asked again.
#[derive(Clone, Debug)]
pub struct Leg {
    pub cells: Vec<Cell>,
    /// The number of steps after which there will be something new to decide on.
    pub look_after: usize,
    pub reason: Reason,
}

impl Leg {
    /// All of a route: the bot's own cell, and then at least one more, each beside the last.
    pub fn along(cells: Vec<Cell>) -> Self {
        Self { look_after: cells.len().saturating_sub(1), cells, reason: Reason::Explore }
    }

    /// The route, from the bot's own cell on. It has at least two cells when a pilot gets it.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// What makes this no route from `here`, if anything does.
    pub fn fault(&self, here: Cell, map: &Map) -> Option<String> {
        let fault_in_step = |&[from, to]: &[Cell; 2]| {
            let fault = match from.direction_to(to) {
                None => "is not beside it",
                Some(_) if to.x < 0 || to.y < 0 => "is outside the maze",
                Some(_) => map.is_wall(to).then_some("is a wall")?,
            };
            Some(format!("goes from {from} to {to}, which {fault}"))
        };
        match self.cells[..] {
            [first, ..] if first != here => Some(format!("begins at {first}, and not at {here}")),
            [] | [_] => Some(format!("has no cell to go to from {here}")),
            _ => self.cells.array_windows().find_map(fault_in_step),
        }
    }
}
