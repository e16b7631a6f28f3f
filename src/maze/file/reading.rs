//! How a file was read, and the maze that can be played from it.

use super::drawing::{Drawing, edge};
use super::{BadMap, Ends, MazeFile, check_size, read_any};
use crate::maze::geometry::{Cell, Grid};
use crate::maze::map::{DistanceField, Terrain};

/// A maze in its file's coordinates. It may yet lack a start or an exit.
pub struct Reading {
    drawing: Drawing,
    chosen: Ends,
}

impl Reading {
    /// `wall` names the wall's symbols, or an image's `black` or `white`.
    pub fn of(bytes: &[u8], chosen: Ends, wall: Option<&str>) -> Result<Self, BadMap> {
        let mut drawing = read_any(bytes, chosen, wall)?;
        if wall.is_some() && !matches!(drawing.kind, "grid" | "image") {
            drawing
                .notes
                .push("--wall is not used, since this format says what its walls are".into());
        }
        Ok(Self { drawing, chosen })
    }

    pub fn of_generated(maze: MazeFile) -> Self {
        let drawing = Drawing::new("generated", maze.terrain, &[]);
        let drawing = Drawing { starts: vec![maze.start], goals: vec![maze.exit], ..drawing };
        Self { drawing, chosen: Ends::default() }
    }

    pub fn kind(&self) -> &'static str {
        self.drawing.kind
    }

    pub fn terrain(&self) -> &Grid<Terrain> {
        &self.drawing.terrain
    }

    /// What was skipped or assumed.
    pub fn notes(&self) -> Vec<String> {
        let ends = [(self.chosen.from, "start", "--from"), (self.chosen.to, "exit", "--to")];
        let assumed = ends.iter().zip(&self.drawing.assumed_ends).filter_map(
            |((chosen, end, flag), what)| {
                let what = what.as_ref().filter(|_| chosen.is_none())?;
                Some(format!("the {end} is taken to be {what}; {flag} chooses another"))
            },
        );
        self.drawing.notes.iter().cloned().chain(assumed).collect()
    }

    /// The start and the exit.
    pub fn ends(&self) -> Result<[Cell; 2], BadMap> {
        let start = match self.chosen.from {
            Some(from) => self.locate(from, "start")?,
            None => self.only_start()?,
        };
        let exit = match self.chosen.to {
            Some(to) => self.locate(to, "exit")?,
            None => self.nearest_goal(start)?,
        };
        for (cell, end) in [(start, "start"), (exit, "exit")] {
            if !self.drawing.is_floor(cell) {
                return Err(self.drawing.fault(cell, format!("the {end} {cell} is in a wall")));
            }
        }
        if start == exit {
            let cause = "the start and the exit are the same cell";
            return Err(self.drawing.fault(start, cause.into()));
        }
        Ok([start, exit])
    }

    /// A shortest route, with both ends.
    pub fn route(&self, [start, exit]: [Cell; 2]) -> Option<Vec<Cell>> {
        self.walks_from(start).route_to(exit)
    }

    /// What `--from` and `--to` call `cell`, if they count rooms and it is one.
    pub fn room_at(&self, cell: Cell) -> Option<Cell> {
        let is_room = self.drawing.counts_rooms && cell.x % 2 == 1 && cell.y % 2 == 1;
        is_room.then(|| Cell::new(cell.x / 2, (self.terrain().height() - 1 - cell.y) / 2))
    }

    /// The maze to play, in the game's coordinates.
    pub fn maze(&self) -> Result<MazeFile, BadMap> {
        let [start, exit] = self.ends()?;
        let is_open = edge(self.terrain()).any(|cell| self.drawing.is_floor(cell));
        let (terrain, colours) = (self.terrain().clone(), self.drawing.colours.clone());
        let maze = MazeFile { terrain, colours, start, exit };
        if is_open { enclose(&maze) } else { Ok(maze) }
    }

    fn walks_from(&self, start: Cell) -> DistanceField {
        DistanceField::over(self.terrain(), start, None, |cell| self.drawing.is_floor(cell))
    }

    /// Where the cell lies that the file's own numbering calls `named`.
    fn locate(&self, named: Cell, end: &str) -> Result<Cell, BadMap> {
        let (scale, height) = (1 + i32::from(self.drawing.counts_rooms), self.terrain().height());
        let last = Cell::new(self.terrain().width() / scale - 1, height / scale - 1);
        if !(0..=last.x).contains(&named.x) || !(0..=last.y).contains(&named.y) {
            let cause = format!("the {end} {named} is outside the maze, which ends at {last}");
            return Err(BadMap::new(cause));
        }
        let room = Cell::new(2 * named.x + 1, height - 2 - 2 * named.y);
        Ok(if self.drawing.counts_rooms { room } else { named })
    }

    fn only_start(&self) -> Result<Cell, BadMap> {
        match self.drawing.starts[..] {
            [start] => Ok(start),
            [] => Err(self.lacks("start", "--from")),
            [_, second, ..] => {
                let count = self.drawing.starts.len();
                let cause = format!("{count} starts are marked; choose one with --from");
                Err(self.drawing.fault(second, cause))
            }
        }
    }

    /// The goal that the shortest walk leads to, or the first if none can be reached.
    fn nearest_goal(&self, start: Cell) -> Result<Cell, BadMap> {
        match self.drawing.goals[..] {
            [] => Err(self.lacks("exit", "--to")),
            [goal] => Ok(goal),
            ref goals => {
                let walks = self.walks_from(start);
                let steps = |goal: &Cell| walks.distance(*goal).filter(|&steps| steps > 0);
                let reached = goals.iter().copied().filter(|goal| steps(goal).is_some());
                Ok(reached.min_by_key(steps).unwrap_or(goals[0]))
            }
        }
    }

    fn lacks(&self, end: &str, flag: &str) -> BadMap {
        let is_unmarked = self.drawing.starts.is_empty() && self.drawing.goals.is_empty();
        BadMap::new(match is_unmarked && self.chosen == Ends::default() {
            true => "no start or exit is marked, and the outer wall has not just two openings; \
                     choose them with --from X,Y and --to X,Y"
                .into(),
            false => format!("no {end} is marked; choose one with {flag} X,Y"),
        })
    }
}

/// Adds a wall all round, which moves every cell by one.
fn enclose(maze: &MazeFile) -> Result<MazeFile, BadMap> {
    let (width, height) = (maze.terrain.width() + 2, maze.terrain.height() + 2);
    check_size(width as usize, height as usize)?;
    let moved = |cell: Cell| maze.terrain.get(cell.offset(-1, -1)).unwrap_or(Terrain::Wall);
    Ok(MazeFile {
        terrain: Grid::from_fn(width, height, moved),
        colours: None,
        start: maze.start.offset(1, 1),
        exit: maze.exit.offset(1, 1),
    })
}
