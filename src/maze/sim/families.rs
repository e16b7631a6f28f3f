//! Maze generators. Rooms lie at odd coordinates, with passages carved between them.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;
use strum::{Display, EnumString, VariantArray};

use super::layout::Layout;
use crate::maze::geometry::{Cell, Direction, Grid};
use crate::rng::{Rng, seeded_rng};

/// A kind of generated maze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
pub enum Family {
    /// The original's kind
    #[default]
    HuntAndKill,
    /// The original's kind, mirrored along its diagonal
    Transposed,
    /// A recursive backtracker's long, winding corridors
    Backtracker,
    /// Loops everywhere, and no dead end
    Braided,
    /// Corridors between open halls
    Halls,
}

impl Family {
    /// How many rooms a side can have.
    pub const ROOMS: RangeInclusive<i32> = 2..=250;
    /// The rooms along each side of the original's mazes.
    pub const ORIGINAL_ROOMS: i32 = 41;

    /// A maze of `rooms` by `rooms`, from the top left room to the bottom right one. The same seed
    /// gives the same maze in every release.
    ///
    /// # Panics
    /// If `rooms` is not within [`Family::ROOMS`].
    pub fn generate(self, rooms: i32, seed: u64) -> Layout {
        assert!(Self::ROOMS.contains(&rooms), "{rooms} rooms are not within {:?}", Self::ROOMS);
        let side = 2 * rooms + 1;
        let open = Grid::from_fn(side, side, |cell| cell == Cell::START);
        let mut maze = Generator { open, rng: seeded_rng(seed, "maze") };
        match self {
            Self::HuntAndKill | Self::Transposed => maze.hunt_and_kill(),
            Self::Backtracker | Self::Braided | Self::Halls => maze.backtrack(),
        }
        match self {
            Self::Transposed => maze.transpose(),
            Self::Braided => maze.braid(),
            Self::Halls => maze.clear_halls(rooms),
            Self::HuntAndKill | Self::Backtracker => {}
        }
        Layout::corner_to_corner(&maze.open, &mut maze.rng)
    }
}

/// A maze under construction.
struct Generator {
    open: Grid<bool>,
    rng: Rng,
}

impl Generator {
    /// Walks until stuck, and goes on from the first room in reading order that it can.
    fn hunt_and_kill(&mut self) {
        for start in self.rooms() {
            while self.ways_to_fresh_rooms(start, Direction::East).next().is_some() {
                let mut room = start;
                loop {
                    let first_try = Direction::ALL[self.rng.random_range(0..4_u32) as usize];
                    let Some(way) = self.ways_to_fresh_rooms(room, first_try).next() else { break };
                    room = self.carve(room, way);
                }
            }
        }
    }

    /// Walks until stuck, and goes on from the latest room that it can.
    fn backtrack(&mut self) {
        let mut path = vec![Cell::START];
        while let Some(room) = path.pop() {
            let ways: Vec<_> = self.ways_to_fresh_rooms(room, Direction::East).collect();
            if let Some(&way) = ways.choose(&mut self.rng) {
                path.extend([room, self.carve(room, way)]);
            }
        }
    }

    /// Opens one more door in each dead end.
    fn braid(&mut self) {
        for room in self.rooms() {
            let is_shut = |&way: &Direction| !self.open[room.step(way)];
            let mut shut: Vec<_> = Direction::ALL.into_iter().filter(is_shut).collect();
            if shut.len() == 3 {
                shut.retain(|&way| self.open.get(room.ahead(way, 2)).is_some());
                let way = *shut.choose(&mut self.rng).expect("every room has two neighbours");
                self.carve(room, way);
            }
        }
    }

    /// Clears rectangles of 2 to 7 rooms a side, one for every hundred rooms.
    fn clear_halls(&mut self, rooms: i32) {
        for _ in 0..1 + rooms * rooms / 100 {
            let mut span = || {
                let length = self.rng.random_range(2..=7).min(rooms);
                let first = self.rng.random_range(0..=rooms - length);
                2 * first + 1..2 * (first + length)
            };
            let (columns, rows) = (span(), span());
            for y in rows {
                columns.clone().for_each(|x| self.open[Cell::new(x, y)] = true);
            }
        }
    }

    fn transpose(&mut self) {
        let side = self.open.width();
        self.open = Grid::from_fn(side, side, |cell| self.open[Cell::new(cell.y, cell.x)]);
    }

    fn rooms(&self) -> impl Iterator<Item = Cell> + use<> {
        self.open.cells().filter(|cell| cell.x % 2 == 1 && cell.y % 2 == 1)
    }

    /// The ways from `room` to rooms that no passage reaches yet, clockwise from `first`.
    fn ways_to_fresh_rooms(&self, room: Cell, first: Direction) -> impl Iterator<Item = Direction> {
        let ways = (0..4).map(move |quarters| first.turned_right(quarters));
        ways.filter(move |&way| self.open.get(room.ahead(way, 2)) == Some(false))
    }

    /// Opens the door and the room that lie this `way`, and returns that room.
    fn carve(&mut self, room: Cell, way: Direction) -> Cell {
        self.open[room.step(way)] = true;
        self.open[room.ahead(way, 2)] = true;
        room.ahead(way, 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::map::DistanceField;

    fn floor(layout: &Layout) -> impl Iterator<Item = Cell> {
        layout.cells.cells().filter(|&cell| !layout.is_wall(cell))
    }

    fn dead_ends(layout: &Layout) -> usize {
        let walls = |cell: Cell| cell.neighbours().iter().filter(|&&n| layout.is_wall(n)).count();
        floor(layout).filter(|&cell| walls(cell) == 3).count()
    }

    #[test]
    fn a_seed_names_one_maze_for_good() {
        let layout = Family::HuntAndKill.generate(4, 1225);
        let row = |y| (0..9).map(|x| layout.cells[Cell { x, y }].to_string()).collect::<String>();
        assert_eq!(
            (1..8).map(row).collect::<Vec<_>>().join(" "),
            "100000001 103065301 103040001 106750281 100040501 157040501 100080001"
        );
    }

    #[test]
    fn a_family_has_one_name() {
        assert_eq!(Family::HuntAndKill.to_string(), "hunt-and-kill");
        for family in <Family as strum::VariantArray>::VARIANTS {
            assert_eq!(family.to_string().parse(), Ok(*family));
        }
    }

    #[test]
    fn every_maze_is_connected_and_only_braids_and_halls_have_loops() {
        for (&family, rooms) in
            <Family as strum::VariantArray>::VARIANTS.iter().flat_map(|f| [(f, 2), (f, 41)])
        {
            let layout = family.generate(rooms, 7);
            let reached =
                DistanceField::over(&layout.cells, Cell::START, None, |c| !layout.is_wall(c));
            let (count, perfect) = (floor(&layout).count(), (2 * rooms * rooms - 1) as usize);
            assert_eq!(reached.cells().len(), count, "{family:?}");
            assert_eq!(count > perfect, [Family::Braided, Family::Halls].contains(&family));
        }
    }

    #[test]
    fn hunt_and_kill_has_as_many_dead_ends_as_the_original_and_a_braid_has_none() {
        let total: usize = (0..100).map(|s| dead_ends(&Family::HuntAndKill.generate(41, s))).sum();
        assert!((14_000..14_600).contains(&total), "{total}");
        assert_eq!(dead_ends(&Family::Braided.generate(41, 0)), 0);
    }
}
