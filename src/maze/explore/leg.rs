//! What an explorer is asked, and what it answers.

use crate::conversation::Reason;
use crate::maze::geometry::Cell;
use crate::maze::map::Map;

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
/// assert_eq!(leg.cells, [Cell::new(1, 1), Cell::new(2, 1)]);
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

/// A route, and how far along it to go before the explorer is asked again.
#[derive(Clone, Debug)]
pub struct Leg {
    /// The route, from the bot's own cell on. It has at least two cells when a pilot gets it.
    pub cells: Vec<Cell>,
    /// The number of steps after which there will be something new to decide on.
    pub look_after: usize,
    /// Why the bot goes this way.
    pub reason: Reason,
    /// The map that the route was chosen on, if an atlas has added to what the screen has shown.
    pub assumed_map: Option<Map>,
}

impl Leg {
    /// All of a route: the bot's own cell, and then at least one more, each beside the last.
    pub fn along(cells: Vec<Cell>) -> Self {
        let look_after = cells.len().saturating_sub(1);
        Self { cells, look_after, reason: Reason::Explore, assumed_map: None }
    }

    /// What makes this no route from `here`, in words. Returns `None` if it is one.
    pub fn fault(&self, here: Cell, map: &Map) -> Option<String> {
        let fault_in_step = |&[from, to]: &[Cell; 2]| {
            let fault = match from.direction_to(to) {
                None => "is not beside it",
                Some(_) if to.x < 0 || to.y < 0 => "is outside the maze",
                Some(_) if map.is_wall(to) => "is a wall",
                Some(_) => return None,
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
