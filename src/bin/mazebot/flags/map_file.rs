//! Opening a maze file, and the flags that say what it does not.

use std::path::Path;

use crate::files;
use crate::status::BadInput;
use crate::streams;
use mazebot::maze::file::{Ends, MazeFile, Reading};
use mazebot::maze::geometry::Cell;
use mazebot::maze::sim::Layout;

const LARGEST_MIB: u64 = 4;

/// A command that takes these puts its map files in the group `map_file`.
#[derive(clap::Args)]
pub struct EndsArgs {
    /// Start here, in the map file's own cells, counted from 0
    #[arg(long, value_name = "X,Y", requires = "map_file", value_parser = cell)]
    from: Option<Cell>,
    /// Put the exit here, in the map file's own cells, counted from 0
    #[arg(long, value_name = "X,Y", requires = "map_file", value_parser = cell)]
    to: Option<Cell>,
    /// The wall's symbols, where the map file does not tell; in an image, `black` or `white`
    #[arg(long, value_name = "SYMBOL", requires = "map_file", allow_hyphen_values = true)]
    wall: Option<String>,
}

impl EndsArgs {
    /// These flags as a command line has them, each after a space.
    pub fn flags(&self) -> String {
        let end = |flag, cell: Option<Cell>| cell.map(|Cell { x, y }| format!(" --{flag} {x},{y}"));
        let wall =
            self.wall.iter().flat_map(|it| shlex::try_quote(it)).map(|it| format!(" --wall {it}"));
        end("from", self.from).into_iter().chain(end("to", self.to)).chain(wall).collect()
    }

    /// Reads a maze to play, and tells the user what was skipped or assumed.
    pub fn read_map(&self, path: &Path) -> Result<Layout, BadInput> {
        let reading = self.reading_of(path)?;
        for note in reading.notes() {
            streams::remark(&format!("{}: {note}", path.display()));
        }
        reading.maze().map(Layout::of_file).map_err(|fault| BadInput::in_file(path, fault))
    }

    pub fn reading_of(&self, path: &Path) -> Result<Reading, BadInput> {
        let (bytes, ends) =
            (files::read_bytes(path, LARGEST_MIB)?, Ends { from: self.from, to: self.to });
        Reading::of(&bytes, ends, self.wall.as_deref())
            .map_err(|fault| BadInput::in_file(path, fault))
    }
}

pub fn read(path: &Path, ends: Ends) -> Result<MazeFile, BadInput> {
    let bytes = files::read_bytes(path, LARGEST_MIB)?;
    MazeFile::read(&bytes, ends).map_err(|fault| BadInput::in_file(path, fault))
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let number = |text: &str| text.trim().parse::<u16>().ok().map(i32::from);
    let cell = text.split_once(',').and_then(|(x, y)| Some(Cell::new(number(x)?, number(y)?)));
    cell.ok_or("expected X,Y, like 3,0")
}
