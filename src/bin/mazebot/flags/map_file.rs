//! The flags that say what a maze file does not.

use std::path::Path;

use crate::console::{self, BadInput};
use crate::files;
use mazebot::maze::file::{Drawing, LARGEST_FILE, MazeFile};
use mazebot::maze::{Cell, Layout};

/// A command that takes these puts its map files in the group `map_file`.
#[derive(Default, clap::Args)]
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
        let drawing = self.drawing_of(path)?;
        for note in &drawing.notes {
            console::remark(&format!("{}: {note}", path.display()));
        }
        drawing.maze().map(Layout::of_file).map_err(|fault| BadInput::in_file(path, fault))
    }

    /// Reads a file that may be compressed. One byte past the limit is enough to name the fault.
    pub fn drawing_of(&self, path: &Path) -> Result<Drawing, BadInput> {
        let bytes = files::read_up_to(path, LARGEST_FILE as u64 + 1)?;
        let ends = [self.from, self.to];
        Drawing::read(&bytes, ends, self.wall.as_deref()).map_err(|it| BadInput::in_file(path, it))
    }
}

/// Reads a maze as its file has it, and says nothing.
pub fn read(path: &Path) -> Result<MazeFile, BadInput> {
    EndsArgs::default().drawing_of(path)?.maze().map_err(|fault| BadInput::in_file(path, fault))
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let number = |text: &str| text.trim().parse::<u16>().ok().map(i32::from);
    let cell = text.split_once(',').and_then(|(x, y)| Some(Cell::new(number(x)?, number(y)?)));
    cell.ok_or("expected X,Y, like 3,0")
}
